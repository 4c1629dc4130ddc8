#include "draw/pipelines.h"

#include "gpu/image.h"
#include "gpu/shader.h"
#include "gpu/storage_set.h"
#include "text.h"

#include "scene.frag.h"
#include "scene.vert.h"
#include "sky.frag.h"
#include "sky.vert.h"

namespace {

/// What the pipelines of one kind of pass share. Casters have no fragment shader.
struct Program {
    VkShaderModule vertex, fragment;
    VkRenderPass pass;
    uint32_t samples;
    bool shadows;
};

VkPipelineLayout make_layout(const Device& device, Cleanup& owner) {
    return make_pipeline_layout(device, owner,
                                {make_storage_layout(device, owner, 6), make_storage_layout(device, owner, 1),
                                 make_image_layout(device, owner)},
                                {constant_stages, 0, sizeof(Constants)});
}

/// The attachments are the depth, the colour if there is any, and what several samples of that resolve to. The pass
/// changes no layout: the images place their own barriers.
VkRenderPass make_pass(const Device& device, Cleanup& owner, VkAttachmentLoadOp load, uint32_t samples, bool coloured) {
    std::vector<VkAttachmentDescription> attachments;
    const auto add = [&](VkFormat format, VkImageLayout layout, uint32_t its_samples, VkAttachmentLoadOp its_load) {
        attachments.push_back({0, format, VkSampleCountFlagBits(its_samples), its_load, VK_ATTACHMENT_STORE_OP_STORE,
                               VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_DONT_CARE, layout, layout});
    };
    const VkAttachmentReference depth{0, Image::depth_attachment.layout}, colour{1, Image::colour_attachment.layout},
        resolved{2, colour.layout};
    add(Image::depth_format, depth.layout, samples, load);
    if (coloured) add(Image::colour_format, colour.layout, samples, load);
    if (samples > 1) add(Image::colour_format, colour.layout, 1, VK_ATTACHMENT_LOAD_OP_DONT_CARE);

    VkSubpassDescription subpass{};
    subpass.colorAttachmentCount = coloured;
    subpass.pColorAttachments = &colour;
    subpass.pResolveAttachments = samples > 1 ? &resolved : nullptr;
    subpass.pDepthStencilAttachment = &depth;
    const VkRenderPassCreateInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      nullptr,
                                      0,
                                      uint32_t(attachments.size()),
                                      attachments.data(),
                                      1,
                                      &subpass};
    return device.create(owner, "vkCreateRenderPass", vkCreateRenderPass, vkDestroyRenderPass, info);
}

VkPrimitiveTopology topology_of(std::optional<Group> group) {
    if (group == Group::Points) return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    return group == Group::Lines ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

/// With no group, the pipeline is the sky's: it has no vertices and leaves the depth alone.
VkPipeline make_pipeline(const Device& device, Cleanup& owner, VkPipelineLayout layout, Program program,
                         std::optional<Group> group, bool mirrored) {
    const bool casts = !program.fragment;
    // By constant_id: lit, shadows and depth_only.
    const VkBool32 switches[] = {group && has_triangles(*group), program.shadows, casts};
    const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}};
    const VkSpecializationInfo specialization{3, entries, sizeof switches, switches};
    const VkPipelineShaderStageCreateInfo stages[] = {
        shader_stage(VK_SHADER_STAGE_VERTEX_BIT, program.vertex, specialization),
        shader_stage(VK_SHADER_STAGE_FRAGMENT_BIT, program.fragment, specialization)};

    const VkVertexInputBindingDescription binding{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX};
    const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
        {1, 0, VK_FORMAT_R32_UINT, offsetof(Vertex, surface)}};
    VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    if (group) input = {input.sType, nullptr, 0, 1, &binding, 2, attributes};

    VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO};
    assembly.topology = topology_of(group);
    VkPipelineViewportStateCreateInfo viewport{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO};
    viewport.viewportCount = viewport.scissorCount = 1;
    VkPipelineRasterizationStateCreateInfo raster{VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO};
    raster.depthClampEnable = casts;
    raster.cullMode = group == Group::OneSided ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE;
    raster.frontFace = mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE;
    raster.lineWidth = 1;
    VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO};
    samples.rasterizationSamples = VkSampleCountFlagBits(program.samples);
    VkPipelineDepthStencilStateCreateInfo depth{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
    depth.depthTestEnable = depth.depthWriteEnable = group.has_value();
    depth.depthCompareOp = VK_COMPARE_OP_GREATER;

    VkPipelineColorBlendAttachmentState opaque{};
    opaque.colorWriteMask =
        VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
    VkPipelineColorBlendStateCreateInfo blend{VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO};
    blend.attachmentCount = !casts;
    blend.pAttachments = &opaque;
    const VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2,
                                                   dynamic_states};

    VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO};
    info.stageCount = casts ? 1 : 2;
    info.pStages = stages;
    info.pVertexInputState = &input;
    info.pInputAssemblyState = &assembly;
    info.pViewportState = &viewport;
    info.pRasterizationState = &raster;
    info.pMultisampleState = &samples;
    info.pDepthStencilState = &depth;
    info.pColorBlendState = &blend;
    info.pDynamicState = &dynamic;
    info.layout = layout;
    info.renderPass = program.pass;
    VkPipeline pipeline{};
    check(vkCreateGraphicsPipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "vkCreateGraphicsPipelines");
    owner.add([handle = device.handle, pipeline] { vkDestroyPipeline(handle, pipeline, nullptr); });
    return pipeline;
}

} // namespace

Pipelines::Pipelines(const Device& device, bool shadows, uint32_t samples)
    : layout(make_layout(device, cleanup_)),
      clearing_pass(make_pass(device, cleanup_, VK_ATTACHMENT_LOAD_OP_CLEAR, samples, true)),
      continuing_pass(make_pass(device, cleanup_, VK_ATTACHMENT_LOAD_OP_LOAD, samples, true)),
      shadow_pass(make_pass(device, cleanup_, VK_ATTACHMENT_LOAD_OP_CLEAR, 1, false)) {
    const char* name = device.properties.deviceName;
    if (shadows && !device.features.depthClamp) fail("--shadows needs the depthClamp feature, which ", name, " lacks");
    if (samples > 1 && !device.properties.limits.standardSampleLocations)
        fail("--msaa needs the standard sample locations, which ", name, " lacks");

    Cleanup shaders;
    const Program sky_program{make_shader(device, shaders, sky_vert), make_shader(device, shaders, sky_frag),
                              clearing_pass, samples, false};
    const Program surface{make_shader(device, shaders, scene_vert), make_shader(device, shaders, scene_frag),
                          clearing_pass, samples, shadows};
    const Program caster{surface.vertex, VK_NULL_HANDLE, shadow_pass, 1, false};
    sky = make_pipeline(device, cleanup_, layout, sky_program, std::nullopt, false);
    for (uint32_t group = 0; group < group_count; group++) {
        for (const bool mirrored : {false, true}) {
            surfaces[group][mirrored] = make_pipeline(device, cleanup_, layout, surface, Group(group), mirrored);
            if (shadows)
                casters[group][mirrored] = make_pipeline(device, cleanup_, layout, caster, Group(group), mirrored);
        }
    }
}
