#pragma once

#include "draw/renderer.h"

/// Draws every instance with direct draws. Cullis culls nothing for it, so a fault there cannot hide in both images.
/// The cars' transforms and alive words come from the host's own buffers.
class Reference {
public:
    Reference(const Renderer& renderer, const Scene& scene);

    /// Clears `target`, draws with any shadows, and waits for the GPU.
    void draw(Target& target, const Camera& camera, Shading shading = Shading::Lit) const;

private:
    void draw(const Pass& pass) const;

    struct Draw {
        Group group;
        bool mirrored;
        IndexRange indices;
        uint32_t first_vertex, first_instance, instance_count;
    };

    const Renderer& renderer_;
    Buffer slots_;
    Cleanup cleanup_;
    VkDescriptorSet slot_set_;
    std::vector<Draw> draws_;
};
