#pragma once

#include "draw/scene_buffers.h"

/// The compute pass that drives the cars. It writes into the buffers that the renderer draws from, and that Cullis
/// reads as a source. In a scene without traffic it does nothing.
class TrafficPass {
public:
    /// `scene` must outlive this.
    TrafficPass(const Device& device, const Scene& scene, const SceneBuffers& buffers);

    /// Puts the cars where they are at the scene's time, for the culls and draws that are recorded after it.
    void record(VkCommandBuffer commands) const;
    /// For reports and pictures: no cull or draw needs this. Waits for the GPU.
    std::vector<Car> read_back() const;

private:
    const Scene& scene_;
    const SceneBuffers& buffers_;
    std::optional<Buffer> routes_;
    Cleanup cleanup_;
    VkDescriptorSet set_{};
    VkPipelineLayout layout_{};
    VkPipeline pipeline_{};
};
