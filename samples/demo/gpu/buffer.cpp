#include "gpu/buffer.h"

#include <cstring>

Buffer::Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, bool mapped)
    : device_(device), size_(size) {
    VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
    info.size = size;
    info.usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    VmaAllocationCreateInfo wanted{};
    wanted.usage = VMA_MEMORY_USAGE_AUTO;
    if (mapped) {
        wanted.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT | VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT;
        wanted.usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST;
        wanted.requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    }
    VmaAllocation memory;
    VmaAllocationInfo placed;
    check(vmaCreateBuffer(device.allocator, &info, &wanted, &handle_, &memory, &placed), "vmaCreateBuffer");
    cleanup_.add([this, memory] { vmaDestroyBuffer(device_.allocator, handle_, memory); });
    mapping_ = placed.pMappedData;
}

void Buffer::upload(const void* from, size_t offset, size_t size) const {
    const Buffer staging(device_, size, 0, true);
    std::memcpy(staging.mapping_, from, size);
    device_.run([&](VkCommandBuffer commands) {
        const VkBufferCopy region{0, offset, size};
        vkCmdCopyBuffer(commands, staging.handle_, handle_, 1, &region);
    });
}

void Buffer::download(void* into, size_t offset, size_t size) const {
    read_back(device_, into, size, [&](VkCommandBuffer commands, VkBuffer staging) {
        const VkBufferCopy region{offset, 0, size};
        vkCmdCopyBuffer(commands, handle_, staging, 1, &region);
    });
}

void Buffer::read_back(const Device& device, void* into, size_t size,
                       const std::function<void(VkCommandBuffer, VkBuffer)>& record_copy) {
    const Buffer staging(device, size, 0, true);
    device.run([&](VkCommandBuffer commands) { record_copy(commands, staging.handle_); });
    std::memcpy(into, staging.mapping_, size);
}
