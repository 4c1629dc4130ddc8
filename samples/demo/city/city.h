// A generated city: a grid of blocks, the same on every run.
#pragma once

#include "camera.h"
#include "scene.h"

/// With `traffic` every street has cars for the GPU to drive. Without, one street has a few that the CPU moves.
Scene make_city(bool traffic);

/// A drive along the street through the middle of the city.
Camera city_camera(double time);
