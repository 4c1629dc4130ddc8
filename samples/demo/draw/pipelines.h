#pragma once

#include "gpu/device.h"
#include "scene.h"

/// Where a surface's colour comes from: itself, its instance's mark, its meshlet's number or level of detail, the phase
/// that drew it, its slot, which `slot_in` reads back, or its page.
enum class Shading : uint32_t { Lit, Marks, Meshlets, Lods, Phases, Slots, Pages };
/// What a list holds: slots, pairs of a slot and a meshlet, or all slots with the absent among them.
enum class Entries : uint32_t { Slots, Meshlets, AllSlots };

/// What shaders/constants.glsl declares.
struct Constants {
    glm::mat4 clip_from_relative;
    glm::vec3 eye_high;
    float haze;
    glm::vec3 eye_low;
    Shading shading;
    Entries entries;
    VkBool32 late;
};
constexpr VkShaderStageFlags constant_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

/// The render passes, and a pipeline for each group and winding.
class Pipelines {
    Cleanup cleanup_;

public:
    Pipelines(const Device& device, bool shadows, uint32_t samples);

    VkPipelineLayout layout{};
    VkRenderPass clearing_pass{}, continuing_pass{}, shadow_pass{};
    VkPipeline sky{};
    /// Indexed by group, then by whether the transform mirrors. There are casters only with shadows.
    VkPipeline surfaces[group_count][2]{}, casters[group_count][2]{};
};
