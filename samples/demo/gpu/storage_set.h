#pragma once

#include "gpu/buffer.h"

/// A layout of `count` storage buffers for the vertex shader, at bindings 0 and up.
VkDescriptorSetLayout make_storage_layout(const Device& device, Cleanup& owner, uint32_t count);

/// A set that holds `buffers`, compatible with that layout.
VkDescriptorSet make_storage_set(const Device& device, Cleanup& owner, std::initializer_list<const Buffer*> buffers);
