// What Host.cs needs besides the C tests' Vulkan host.
#include "../c/support/vulkan/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// There is no leaving a test through managed frames.
void check_equal(uint64_t actual, uint64_t expected, const char* text, const char* file, int line) {
    if (actual == expected) return;
    fprintf(stderr, "%s:%d: %s is %llu\n", file, line, text, (unsigned long long)actual);
    abort();
}

static int is_lost;

static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                                       const VkComputePipelineCreateInfo* infos,
                                                       const VkAllocationCallbacks* callbacks, VkPipeline* made) {
    return is_lost ? VK_ERROR_DEVICE_LOST : vkCreateComputePipelines(device, cache, count, infos, callbacks, made);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load_for_device(VkDevice device, const char* name) {
    if (strcmp(name, "vkCreateComputePipelines") == 0) return (PFN_vkVoidFunction)create_pipelines;
    return vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load(VkInstance instance, const char* name) {
    if (strcmp(name, "vkGetDeviceProcAddr") == 0) return (PFN_vkVoidFunction)load_for_device;
    return vkGetInstanceProcAddr(instance, name);
}

// While it is lost, no pipeline can be made through the_loader().
void lose_device(int lost) { is_lost = lost; }
Host* the_host(void) { return &host; }
PFN_vkGetInstanceProcAddr the_loader(void) { return load; }
uint32_t count_validation_messages(void) { return validation_messages; }

VkDeviceMemory allocate_memory(VkDeviceSize size, uint32_t type, void** mapped) {
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, size, type};
    VkDeviceMemory memory;
    VK(vkAllocateMemory(host.device, &info, NULL, &memory));
    if (mapped) VK(vkMapMemory(host.device, memory, 0, size, 0, mapped));
    return memory;
}

void free_memory(VkDeviceMemory memory) { vkFreeMemory(host.device, memory, NULL); }
