#include "gpu/storage_set.h"

#include "text.h"

namespace {

using Bindings = std::vector<VkDescriptorSetLayoutBinding>;

Bindings storage_bindings(uint32_t count) {
    constexpr VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_COMPUTE_BIT;
    Bindings bindings;
    for (uint32_t binding = 0; binding < count; binding++)
        bindings.push_back({binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, stages});
    return bindings;
}

Bindings image_bindings() {
    constexpr VkShaderStageFlags stages = VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;
    return {{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, stages},
            {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, stages}};
}

VkDescriptorSetLayout make_layout(const Device& device, Cleanup& owner, const Bindings& bindings) {
    VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO};
    info.bindingCount = uint32_t(bindings.size());
    info.pBindings = bindings.data();
    return device.create(owner, "vkCreateDescriptorSetLayout", vkCreateDescriptorSetLayout,
                         vkDestroyDescriptorSetLayout, info);
}

VkDescriptorSet make_set(const Device& device, Cleanup& owner, const Bindings& bindings) {
    std::vector<VkDescriptorPoolSize> room;
    for (const VkDescriptorSetLayoutBinding& binding : bindings) room.push_back({binding.descriptorType, 1});
    VkDescriptorPoolCreateInfo pool{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO};
    pool.maxSets = 1;
    pool.poolSizeCount = uint32_t(room.size());
    pool.pPoolSizes = room.data();

    const VkDescriptorSetLayout layout = make_layout(device, owner, bindings);
    VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO};
    info.descriptorPool =
        device.create(owner, "vkCreateDescriptorPool", vkCreateDescriptorPool, vkDestroyDescriptorPool, pool);
    info.descriptorSetCount = 1;
    info.pSetLayouts = &layout;
    VkDescriptorSet set{};
    check(vkAllocateDescriptorSets(device.handle, &info, &set), "vkAllocateDescriptorSets");
    return set;
}

void write_buffer(const Device& device, VkDescriptorSet set, uint32_t binding, const Buffer& buffer) {
    const VkDescriptorBufferInfo range{buffer.handle(), 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, binding, 0, 1};
    write.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    write.pBufferInfo = &range;
    vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
}

} // namespace

VkDescriptorSetLayout make_storage_layout(const Device& device, Cleanup& owner, uint32_t count) {
    return make_layout(device, owner, storage_bindings(count));
}

VkDescriptorSet make_storage_set(const Device& device, Cleanup& owner, std::initializer_list<const Buffer*> buffers) {
    const VkDescriptorSet set = make_set(device, owner, storage_bindings(uint32_t(buffers.size())));
    uint32_t binding = 0;
    for (const Buffer* buffer : buffers) {
        if (const uint32_t limit = device.properties.limits.maxStorageBufferRange; buffer->size() > limit)
            fail("the scene is too large for this device: it needs a storage buffer of ", with_commas(buffer->size()),
                 " bytes, and maxStorageBufferRange is ", with_commas(limit));
        write_buffer(device, set, binding++, *buffer);
    }
    return set;
}

VkDescriptorSetLayout make_image_layout(const Device& device, Cleanup& owner) {
    return make_layout(device, owner, image_bindings());
}

VkDescriptorSet make_image_set(const Device& device, Cleanup& owner, const Image& depth, const Buffer& buffer) {
    const VkSamplerCreateInfo nearest{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    const VkDescriptorImageInfo image{
        device.create(owner, "vkCreateSampler", vkCreateSampler, vkDestroySampler, nearest), depth.view(),
        Image::depth_read_by_shaders.layout};
    const VkDescriptorSet set = make_set(device, owner, image_bindings());
    VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 1};
    write.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    write.pImageInfo = &image;
    vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
    write_buffer(device, set, 1, buffer);
    return set;
}
