// The few GPU calls that an engine offers, on the C tests' Vulkan device, for Device.cs. Every buffer is mapped.
#include "../c/support/vulkan/host.h"

#include <stdlib.h>

enum { MAX_BINDINGS = 16 };

typedef struct {
    void* mapped;
    VkDeviceSize size;
    VkBuffer buffer;
    VkImage image;
    VkImageView view;
    VkFramebuffer framebuffer;
    VkExtent2D extent;
    VkDeviceMemory memory;
} Resource;

typedef struct {
    VkPipeline pipeline;
    VkPipelineLayout layout;
    VkDescriptorSetLayout set_layout;
    uint32_t count;
    VkDescriptorType types[MAX_BINDINGS];
} Pipeline;

static VkCommandBuffer commands;
static VkDescriptorPool sets;
static VkRenderPass depth_pass;
static const VkImageSubresourceRange ALL_DEPTH = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};

void device_open(void) {
    open_host();
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 32768},
                                    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 8192},
                                    {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 256}};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 4096, 3, sizes};
    VK(vkCreateDescriptorPool(host.device, &pool, NULL, &sets));
    VkAttachmentDescription depth = {0, VK_FORMAT_D32_SFLOAT, 1, .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {.pDepthStencilAttachment = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL}};
    VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, .attachmentCount = 1, &depth, 1, &subpass};
    VK(vkCreateRenderPass(host.device, &pass, NULL, &depth_pass));
    commands = begin_commands();
}

// Submits what has been recorded, and waits for it.
void device_finish(void) {
    submit_and_wait(commands);
    free_resources();
    VK(vkResetDescriptorPool(host.device, sets, 0));
    commands = begin_commands();
}

void device_close(void) {
    free_resources();
    vkDestroyDescriptorPool(host.device, sets, NULL);
    vkDestroyRenderPass(host.device, depth_pass, NULL);
    close_host();
}

void device_barrier(VkPipelineStageFlags before, VkPipelineStageFlags after) {
    VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                           VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, before, after, 0, 1, &all, 0, NULL, 0, NULL);
}

static Resource* with_memory(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(host.physical, &types);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (types.memoryTypes[type].propertyFlags & flags) != flags)
        CHECK(++type < types.memoryTypeCount);
    Resource* it = calloc(1, sizeof *it);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
    VK(vkAllocateMemory(host.device, &info, NULL, &it->memory));
    return it;
}

Resource* device_buffer(VkDeviceSize size, VkBufferUsageFlags usage) {
    usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, usage};
    VkBuffer buffer;
    VkMemoryRequirements needs;
    VK(vkCreateBuffer(host.device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(host.device, buffer, &needs);
    Resource* it = with_memory(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(host.device, it->buffer = buffer, it->memory, 0));
    VK(vkMapMemory(host.device, it->memory, 0, it->size = size, 0, &it->mapped));
    memset(it->mapped, 0xA5, size);
    return it;
}

// It stays in the general layout.
Resource* device_depth(uint32_t width, uint32_t height) {
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, VK_FORMAT_D32_SFLOAT,
                              {width, height, 1}, 1, 1, 1,
                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImage image;
    VkMemoryRequirements needs;
    VK(vkCreateImage(host.device, &info, NULL, &image));
    vkGetImageMemoryRequirements(host.device, image, &needs);
    Resource* it = with_memory(needs, 0);
    it->extent = (VkExtent2D){width, height};
    VK(vkBindImageMemory(host.device, it->image = image, it->memory, 0));
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image, VK_IMAGE_VIEW_TYPE_2D,
                                  info.format, .subresourceRange = ALL_DEPTH};
    VK(vkCreateImageView(host.device, &view, NULL, &it->view));
    VkFramebufferCreateInfo target = {
        VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, .renderPass = depth_pass, 1, &it->view, width, height, 1};
    VK(vkCreateFramebuffer(host.device, &target, NULL, &it->framebuffer));
    VkImageMemoryBarrier layout = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                   .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image, ALL_DEPTH};
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &layout);
    return it;
}

void device_destroy(Resource* it) {
    vkDestroyFramebuffer(host.device, it->framebuffer, NULL);
    vkDestroyImageView(host.device, it->view, NULL);
    vkDestroyImage(host.device, it->image, NULL);
    vkDestroyBuffer(host.device, it->buffer, NULL);
    vkFreeMemory(host.device, it->memory, NULL);
    free(it);
}

// Draws depth alone, keeping the greater, of positions that are three floats each.
static void create_graphics(Pipeline* it, const VkPipelineShaderStageCreateInfo* stage, VkFrontFace front) {
    VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = 1, stage,
        &(VkPipelineVertexInputStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL, 0,
            1, &(VkVertexInputBindingDescription){0, 12, VK_VERTEX_INPUT_RATE_VERTEX},
            1, &(VkVertexInputAttributeDescription){0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0}},
        &(VkPipelineInputAssemblyStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                  .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        NULL,
        &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                             .viewportCount = 1, .scissorCount = 1},
        &(VkPipelineRasterizationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                  .cullMode = VK_CULL_MODE_BACK_BIT, front, .lineWidth = 1},
        &(VkPipelineMultisampleStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                .rasterizationSamples = 1},
        &(VkPipelineDepthStencilStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                 .depthTestEnable = 1, 1, VK_COMPARE_OP_GREATER_OR_EQUAL},
        NULL,
        &(VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0, 2, dynamic},
        it->layout, depth_pass};
    VK(vkCreateGraphicsPipelines(host.device, VK_NULL_HANDLE, 1, &info, NULL, &it->pipeline));
}

// With a negative `front` the code is a kernel. Otherwise it is a vertex shader, and that is a VkFrontFace.
Pipeline* device_pipeline(const uint32_t* code, uint32_t bytes, const VkDescriptorType* types, uint32_t count,
                          int32_t front) {
    VkShaderStageFlagBits kind = front < 0 ? VK_SHADER_STAGE_COMPUTE_BIT : VK_SHADER_STAGE_VERTEX_BIT;
    Pipeline* it = calloc(1, sizeof *it);
    VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
    CHECK((it->count = count) <= MAX_BINDINGS);
    for (uint32_t i = 0; i < count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, it->types[i] = types[i], 1, kind, NULL};
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, count, bindings};
    VK(vkCreateDescriptorSetLayout(host.device, &set, NULL, &it->set_layout));
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                         &it->set_layout};
    VK(vkCreatePipelineLayout(host.device, &layout, NULL, &it->layout));
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, bytes, code};
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .pName = "main"}, it->layout};
    VK(vkCreateShaderModule(host.device, &module, NULL, &info.stage.module));
    if (front < 0) VK(vkCreateComputePipelines(host.device, VK_NULL_HANDLE, 1, &info, NULL, &it->pipeline));
    if (front >= 0) create_graphics(it, &info.stage, (VkFrontFace)front);
    vkDestroyShaderModule(host.device, info.stage.module, NULL);
    return it;
}

void device_destroy_pipeline(Pipeline* it) {
    vkDestroyPipeline(host.device, it->pipeline, NULL);
    vkDestroyPipelineLayout(host.device, it->layout, NULL);
    vkDestroyDescriptorSetLayout(host.device, it->set_layout, NULL);
    free(it);
}

static void bind(VkPipelineBindPoint point, const Pipeline* pipeline, Resource* const* bound) {
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, sets, 1,
                                        &pipeline->set_layout};
    VkDescriptorSet set;
    VK(vkAllocateDescriptorSets(host.device, &info, &set));
    for (uint32_t i = 0; i < pipeline->count; i++) {
        VkDescriptorImageInfo image = {VK_NULL_HANDLE, bound[i]->view, VK_IMAGE_LAYOUT_GENERAL};
        VkDescriptorBufferInfo buffer = {bound[i]->buffer, 0, VK_WHOLE_SIZE};
        VkWriteDescriptorSet write = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, i, 0, 1, pipeline->types[i], &image, &buffer, NULL};
        vkUpdateDescriptorSets(host.device, 1, &write, 0, NULL);
    }
    vkCmdBindPipeline(commands, point, pipeline->pipeline);
    vkCmdBindDescriptorSets(commands, point, pipeline->layout, 0, 1, &set, 0, NULL);
}

void device_dispatch(const Pipeline* pipeline, Resource* const* bound, uint32_t x, uint32_t y, uint32_t z) {
    bind(VK_PIPELINE_BIND_POINT_COMPUTE, pipeline, bound);
    vkCmdDispatch(commands, x, y, z);
}

// The viewport is flipped, so that clip +Y is towards row 0 as in Direct3D.
void device_draw(const Resource* target, const Pipeline* pipeline, Resource* const* bound, const Resource* vertices,
                 const Resource* indices, const Resource* command, VkDeviceSize offset) {
    VkRect2D area = {{0, 0}, target->extent};
    VkRenderPassBeginInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, depth_pass, target->framebuffer, area,
                                  0, NULL};
    float width = (float)area.extent.width, height = (float)area.extent.height;
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    bind(VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline, bound);
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, height, width, -height, 0, 1});
    vkCmdSetScissor(commands, 0, 1, &area);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices->buffer, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, indices->buffer, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexedIndirect(commands, command->buffer, offset, 1, 20);
    vkCmdEndRenderPass(commands);
}

void device_upload(const Resource* to, VkDeviceSize offset, const char* data, VkDeviceSize bytes) {
    for (VkDeviceSize at = 0; at < bytes; at += 65536)
        vkCmdUpdateBuffer(commands, to->buffer, offset + at, bytes - at < 65536 ? bytes - at : 65536, data + at);
}

// From the start of a buffer, or all of a depth image.
void device_copy(const Resource* from, const Resource* to, VkDeviceSize bytes) {
    VkBufferImageCopy image = {.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                               .imageExtent = {from->extent.width, from->extent.height, 1}};
    if (from->image) vkCmdCopyImageToBuffer(commands, from->image, VK_IMAGE_LAYOUT_GENERAL, to->buffer, 1, &image);
    if (from->buffer) vkCmdCopyBuffer(commands, from->buffer, to->buffer, 1, &(VkBufferCopy){0, 0, bytes});
}

void device_clear(const Resource* it, float depth) {
    vkCmdClearDepthStencilImage(commands, it->image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearDepthStencilValue){depth, 0}, 1,
                                &ALL_DEPTH);
}
