// The host's renderer. It draws lists of slots or meshlets, and does not know who made them.
#pragma once

#include "draw/pipelines.h"
#include "draw/scene_buffers.h"
#include "draw/shadow_map.h"
#include "draw/traffic_pass.h"

struct Renderer {
    Renderer(const Device& device, const Scene& scene, bool shadows = false, uint32_t samples = 1)
        : device(device), pipelines(device, shadows, samples), buffers(device, scene), traffic(device, scene, buffers),
          haze(scene.haze), bounds(scene.bounds()), shadows(shadows), samples(samples) {}

    const Device& device;
    const Pipelines pipelines;
    const SceneBuffers buffers;
    const TrafficPass traffic;
    const float haze;
    /// Of all that can be in shadow.
    const Box bounds;
    const bool shadows;
    const uint32_t samples;
};

/// A colour and a depth image to draw into, and the shadows that fall on them.
struct Target {
    Target(const Renderer& renderer, Size size);

    const Renderer& renderer;
    const Size size;
    /// The colour has one sample a pixel, and the depth has the renderer's.
    Image colour, depth;
    /// With several samples, what is drawn into and resolved to `colour`.
    std::optional<Image> unresolved;
    ShadowMap shadow_map;
    VkFramebuffer framebuffer{};

private:
    Cleanup cleanup_;
};

/// The slot in a texel that Shading::Slots drew, or nothing for the sky.
std::optional<uint32_t> slot_in(uint32_t texel);

/// A render pass, which lasts as long as this object does.
class Pass {
public:
    enum Start { Clear, Continue };

    Pass(VkCommandBuffer commands, const Renderer& renderer, Target& target, const Camera& camera, Start start,
         Shading shading = Shading::Lit);
    /// Clears a cascade's tile, and draws depth into it.
    Pass(VkCommandBuffer commands, const Renderer& renderer, ShadowMap& map, const Cascade& cascade);
    Pass(const Pass&) = delete;
    ~Pass() { vkCmdEndRenderPass(commands); }

    /// Sets the list in which the draws that follow look up gl_InstanceIndex.
    void use_list(VkDescriptorSet list, Entries entries, bool late = false) const;
    void use_pipeline(Group group, bool mirrored) const;

    const VkCommandBuffer commands;

private:
    void begin(VkRenderPass pass, VkFramebuffer framebuffer, Viewport area) const;
    void look(const Camera& camera, Size image, Shading shading) const;

    const Renderer& renderer_;
    const bool casts_;
};
