#pragma once

#include "gpu/buffer.h"
#include "gpu/image.h"

/// A layout of `count` storage buffers for vertex and compute shaders, at bindings 0 and up.
VkDescriptorSetLayout make_storage_layout(const Device& device, Cleanup& owner, uint32_t count);

/// A set that holds `buffers`, compatible with that layout.
VkDescriptorSet make_storage_set(const Device& device, Cleanup& owner, std::initializer_list<const Buffer*> buffers);

/// A layout of a depth image and then a storage buffer, for fragment and compute shaders.
VkDescriptorSetLayout make_image_layout(const Device& device, Cleanup& owner);
VkDescriptorSet make_image_set(const Device& device, Cleanup& owner, const Image& depth, const Buffer& buffer);
