// The fuzz targets. With a null `own` they replay, and need no GPU. Otherwise they use that device, and leave it with
// no frame open.
#pragma once

#include "device.hpp"

using Target = void(Input& in, const std::shared_ptr<Device>& own);

// Sequences of calls, held to a model of the scene.
Target fuzz_calls;
// Meshlets that are imported, replaced, instanced and culled.
Target fuzz_meshlets;
// Pages of random graphs that come and go, held to a model of what is resident.
Target fuzz_pages;
// Awkward meshes that are built under a cap on the heap, checked and imported.
Target fuzz_builder;
