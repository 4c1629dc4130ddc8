#include "gpu/buffer.h"

#include <cstring>

Buffer::Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, bool mapped)
    : device_(device), size_(size) {
    VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
    info.size = size;
    info.usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    handle_ = device.create(cleanup_, "vkCreateBuffer", vkCreateBuffer, vkDestroyBuffer, info);

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device.handle, handle_, &needs);
    constexpr VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkDeviceMemory memory = mapped
                                      ? device.allocate(cleanup_, needs, mappable, VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
                                      : device.allocate(cleanup_, needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindBufferMemory(device.handle, handle_, memory, 0), "vkBindBufferMemory");
    if (mapped) check(vkMapMemory(device.handle, memory, 0, VK_WHOLE_SIZE, 0, &mapping_), "vkMapMemory");
}

void Buffer::upload(const void* from, size_t size) const {
    const Buffer staging(device_, size, 0, true);
    std::memcpy(staging.mapping_, from, size);
    device_.run([&](VkCommandBuffer commands) {
        const VkBufferCopy region{0, 0, size};
        vkCmdCopyBuffer(commands, staging.handle_, handle_, 1, &region);
    });
}

void Buffer::download(void* into, size_t size) const {
    read_back(device_, into, size, [&](VkCommandBuffer commands, VkBuffer staging) {
        const VkBufferCopy region{0, 0, size};
        vkCmdCopyBuffer(commands, handle_, staging, 1, &region);
    });
}

void Buffer::read_back(const Device& device, void* into, size_t size,
                       const std::function<void(VkCommandBuffer, VkBuffer)>& record_copy) {
    const Buffer staging(device, size, 0, true);
    device.run([&](VkCommandBuffer commands) { record_copy(commands, staging.handle_); });
    std::memcpy(into, staging.mapping_, size);
}
