#pragma once

#include "camera.h"
#include "scene.h"

/// A path that starts in the middle of `scene`, spirals out, and ends with the whole scene just inside the view.
CameraPath tour_of(const Scene& scene, Size image);
