#pragma once

#include "cull/view.h"
#include "fate.h"

/// What became of each instance and of the meshlets in the last frame of `view`, whose camera and image these must be.
/// `meshlets` is how many there were to cull: the scene's, or with LOD the cut's.
/// cullis::View::explain() answers for one instance a frame, and for no meshlet, so this compares lists instead.
Fates explain_last_frame(Library& library, const View& view, const Scene& scene, const std::vector<Car>& cars,
                         uint64_t meshlets, const Camera& camera, Size image);
