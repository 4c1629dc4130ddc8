// A generated city: a grid of blocks, the same on every run.
#pragma once

#include "camera.h"
#include "scene.h"

Scene make_city();

/// A drive along the street through the middle of the city.
Camera city_camera(double time);
