#pragma once

#include "gpu/buffer.h"
#include "scene.h"

/// A position as the sum of two floats. Subtracting the halves apart keeps a far-off scene as precise as a near one.
struct SplitPosition {
    explicit SplitPosition(glm::dvec3 position);
    glm::vec3 high, low;
};

struct GpuInstance {
    glm::vec4 rows[3];
    glm::vec3 translation_low;
    Colour paint;
};
static_assert(sizeof(GpuInstance) == 64, "must match Instance in shaders/instance.glsl");

/// The host's own copy of the scene on the GPU. An instance's index is its slot.
class SceneBuffers {
public:
    SceneBuffers(const Device& device, const Scene& scene);

    /// Uploads the movers' transforms.
    void update_movers(const Scene& scene) const;
    /// Sets the colour that each instance has under Shading::Marks.
    void set_marks(const std::vector<Colour>& marks) const { marks_.upload(marks); }
    void set_indices(uint32_t first, const std::vector<uint32_t>& indices) const { indices_.upload(indices, first); }
    void set_meshlets(uint32_t first, const std::vector<Meshlet>& meshlets) const { meshlets_.upload(meshlets, first); }

    void bind(VkCommandBuffer commands, VkPipelineLayout layout) const;

    /// A GpuInstance for each slot.
    const Buffer& instances() const { return instances_; }
    /// A word for each slot, which is 0 while its instance is absent.
    const Buffer& alive() const { return alive_; }

private:
    const Device& device_;
    Buffer vertices_, indices_, instances_, alive_, marks_, meshlets_;
    Cleanup cleanup_;
    VkDescriptorSet set_{};
};
