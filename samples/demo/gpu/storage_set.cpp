#include "gpu/storage_set.h"

#include "text.h"

VkDescriptorSetLayout make_storage_layout(const Device& device, Cleanup& owner, uint32_t count) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (uint32_t binding = 0; binding < count; binding++)
        bindings.push_back({binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT, nullptr});
    VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO};
    info.bindingCount = count;
    info.pBindings = bindings.data();
    return device.create(owner, "vkCreateDescriptorSetLayout", vkCreateDescriptorSetLayout,
                         vkDestroyDescriptorSetLayout, info);
}

VkDescriptorSet make_storage_set(const Device& device, Cleanup& owner, std::initializer_list<const Buffer*> buffers) {
    const VkDescriptorPoolSize room{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, uint32_t(buffers.size())};
    VkDescriptorPoolCreateInfo pool{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO};
    pool.maxSets = pool.poolSizeCount = 1;
    pool.pPoolSizes = &room;

    const VkDescriptorSetLayout layout = make_storage_layout(device, owner, room.descriptorCount);
    VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO};
    info.descriptorPool =
        device.create(owner, "vkCreateDescriptorPool", vkCreateDescriptorPool, vkDestroyDescriptorPool, pool);
    info.descriptorSetCount = 1;
    info.pSetLayouts = &layout;
    VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET};
    check(vkAllocateDescriptorSets(device.handle, &info, &write.dstSet), "vkAllocateDescriptorSets");

    write.descriptorCount = 1;
    write.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    for (const Buffer* buffer : buffers) {
        if (const uint32_t limit = device.properties.limits.maxStorageBufferRange; buffer->size() > limit)
            fail("the scene has too many instances for this device: they need a storage buffer of ",
                 with_commas(buffer->size()), " bytes, and maxStorageBufferRange is ", with_commas(limit));
        const VkDescriptorBufferInfo range{buffer->handle(), 0, VK_WHOLE_SIZE};
        write.pBufferInfo = &range;
        vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
        write.dstBinding++;
    }
    return write.dstSet;
}
