#pragma once

#include "cull/meshlets.h"
#include "draw/scene_buffers.h"

/// The library's copy of a scene. The instances are created in one call, so an instance's index is its slot.
class CullisScene {
public:
    /// Leaves the scene committed. `scene` must outlive this, and so must `buffers`, where it reads the cars.
    CullisScene(const cullis::Context& context, const Scene& scene, const BuiltMeshlets& meshlets,
                const SceneBuffers& buffers);

    /// Sends the movers' positions, and commits.
    void update_movers(const Scene& scene) const;

    const cullis::Scene& handle() const { return handle_; }
    cullis::Mesh mesh_id(uint32_t mesh) const { return mesh_ids_[mesh]; }
    cullis::Instance instance_in(uint32_t slot) const { return instances_[slot]; }
    const std::vector<Meshlet>& meshlets() const { return meshlets_; }

private:
    const std::vector<Meshlet>& meshlets_;
    cullis::Scene handle_;
    std::vector<cullis::Mesh> mesh_ids_;
    cullis::Instances instances_;
};
