#pragma once

#include "gpu/device.h"
#include "scene.h"

/// What shaders/constants.glsl declares.
struct Constants {
    glm::mat4 clip_from_relative;
    glm::vec3 eye_high;
    float haze;
    glm::vec3 eye_low;
    VkBool32 marked;
};
constexpr VkShaderStageFlags constant_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

/// The render passes, and a pipeline for each group and winding.
class Pipelines {
    Cleanup cleanup_;

public:
    explicit Pipelines(const Device& device);

    VkPipelineLayout layout{};
    VkRenderPass clearing_pass{}, continuing_pass{};
    VkPipeline sky{};
    /// Indexed by group, then by whether the transform mirrors.
    VkPipeline surfaces[group_count][2]{};
};
