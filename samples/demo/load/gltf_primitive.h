#pragma once

#include "load/gltf_document.h"
#include "scene.h"

/// Adds a primitive's rest pose to `scene` as a mesh. Returns its index, or nothing if it has nothing to draw.
std::optional<uint32_t> add_primitive(Scene& scene, const Gltf& gltf, const Json& primitive);
