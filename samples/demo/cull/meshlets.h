#pragma once

#include "cull/api.h"
#include "scene.h"

#include <map>

/// One mesh's meshlets, as the library built them. Without streaming, they are needed only until it has the mesh.
struct MeshMeshlets {
    /// Owns the arrays of `arrays`.
    cullis::BuiltMeshlets built;
    cullis::Meshlets arrays;
    /// Where their indices are among the scene's.
    uint32_t first_index;
};

/// By mesh. A mesh that is not in it is drawn whole.
using BuiltMeshlets = std::map<uint32_t, MeshMeshlets>;

/// Builds meshlets for every mesh of triangles, with a cluster LOD graph if asked. It adds their indices to the
/// scene's, and with `stream` a pool for that share of their pages.
BuiltMeshlets build_meshlets(Scene& scene, bool lod, std::optional<float> stream);
