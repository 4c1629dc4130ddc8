// What graphics and compute pipelines are both made of.
#pragma once

#include "gpu/device.h"

template <size_t words>
VkShaderModule make_shader(const Device& device, Cleanup& owner, const uint32_t (&code)[words]) {
    const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, sizeof code, code};
    return device.create(owner, "vkCreateShaderModule", vkCreateShaderModule, vkDestroyShaderModule, info);
}

inline VkPipelineShaderStageCreateInfo shader_stage(VkShaderStageFlagBits stage, VkShaderModule shader,
                                                    const VkSpecializationInfo& specialization) {
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, shader, "main", &specialization};
}

inline VkPipeline make_compute_pipeline(const Device& device, Cleanup& owner, VkShaderModule shader,
                                        VkPipelineLayout layout, const VkSpecializationInfo& specialization = {}) {
    VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
    info.stage = shader_stage(VK_SHADER_STAGE_COMPUTE_BIT, shader, specialization);
    info.layout = layout;
    VkPipeline pipeline{};
    check(vkCreateComputePipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "vkCreateComputePipelines");
    owner.add([handle = device.handle, pipeline] { vkDestroyPipeline(handle, pipeline, nullptr); });
    return pipeline;
}

inline VkPipelineLayout make_pipeline_layout(const Device& device, Cleanup& owner,
                                             const std::vector<VkDescriptorSetLayout>& sets,
                                             const VkPushConstantRange& constants) {
    const VkPipelineLayoutCreateInfo info{
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, uint32_t(sets.size()), sets.data(), 1, &constants};
    return device.create(owner, "vkCreatePipelineLayout", vkCreatePipelineLayout, vkDestroyPipelineLayout, info);
}
