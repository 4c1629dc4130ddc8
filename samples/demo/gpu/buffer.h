#pragma once

#include "gpu/device.h"

/// A buffer in the device's memory. Uploads and downloads wait for the GPU.
class Buffer {
public:
    Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage) : Buffer(device, size, usage, false) {}

    template <typename Item>
    Buffer(const Device& device, const std::vector<Item>& items, VkBufferUsageFlags usage)
        : Buffer(device, items.size() * sizeof(Item), usage) {
        upload(items);
    }

    template <typename Item>
    void upload(const std::vector<Item>& items, size_t first = 0) const {
        upload(items.data(), first * sizeof(Item), items.size() * sizeof(Item));
    }

    template <typename Item>
    std::vector<Item> download() const {
        return download<Item>(0, size_ / sizeof(Item));
    }

    template <typename Item>
    std::vector<Item> download(size_t first, size_t count) const {
        std::vector<Item> items(count);
        download(items.data(), first * sizeof(Item), count * sizeof(Item));
        return items;
    }

    /// Copies `size` bytes to `into` from a staging buffer, which `record_copy` fills.
    static void read_back(const Device& device, void* into, size_t size,
                          const std::function<void(VkCommandBuffer, VkBuffer staging)>& record_copy);

    VkBuffer handle() const { return handle_; }
    VkDeviceSize size() const { return size_; }

private:
    Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, bool mapped);
    void upload(const void* from, size_t offset, size_t size) const;
    void download(void* into, size_t offset, size_t size) const;

    const Device& device_;
    Cleanup cleanup_;
    VkBuffer handle_{};
    VkDeviceSize size_;
    void* mapping_ = nullptr;
};
