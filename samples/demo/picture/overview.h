#pragma once

#include "draw/reference.h"
#include "fate.h"
#include "picture/canvas.h"

/// The scene from above, each instance in the colour of its fate, with the frustum of `camera` and a legend.
Canvas draw_overview(const Renderer& renderer, const Reference& reference, const Scene& scene,
                     const std::vector<Car>& cars, const Fates& fates, const Camera& camera, Size image);
