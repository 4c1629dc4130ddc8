#include "host.h"

Watch watch;

static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                                       const VkComputePipelineCreateInfo* infos,
                                                       const VkAllocationCallbacks* callbacks, VkPipeline* pipelines) {
    watch.pipelines += count, watch.uncached_pipelines += cache != watch.cache;
    return vkCreateComputePipelines(device, cache, count, infos, callbacks, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice device, const VkMemoryAllocateInfo* info,
                                                      const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
    watch.direct_allocations++;
    return vkAllocateMemory(device, info, callbacks, memory);
}

static VKAPI_ATTR void VKAPI_CALL barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                                          VkPipelineStageFlags after, VkDependencyFlags flags, uint32_t count,
                                          const VkMemoryBarrier* memory, uint32_t buffer_count,
                                          const VkBufferMemoryBarrier* buffers, uint32_t image_count,
                                          const VkImageMemoryBarrier* images) {
    watch.host_barriers += !!((before | after) & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    vkCmdPipelineBarrier(commands, before, after, flags, count, memory, buffer_count, buffers, image_count, images);
}

static VKAPI_ATTR void VKAPI_CALL begin_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
    watch.labels++;
    PFN_vkVoidFunction real = vkGetInstanceProcAddr(host.instance, "vkCmdBeginDebugUtilsLabelEXT");
    ((PFN_vkCmdBeginDebugUtilsLabelEXT)real)(commands, label);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice device, const char* name) {
    if (!strcmp(name, "vkCreateComputePipelines")) return (PFN_vkVoidFunction)create_pipelines;
    if (!strcmp(name, "vkAllocateMemory")) return (PFN_vkVoidFunction)allocate_memory;
    if (!strcmp(name, "vkCmdPipelineBarrier")) return (PFN_vkVoidFunction)barrier;
    return vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance, const char* name) {
    if (!strcmp(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)device_function;
    if (!strcmp(name, "vkCmdBeginDebugUtilsLabelEXT")) return (PFN_vkVoidFunction)begin_label;
    return vkGetInstanceProcAddr(instance, name);
}

// Every allocation starts one alignment into its memory, so that a library which ignores the offset is caught.
static int32_t allocate(void* user, const cullis_memory_request* request, cullis_allocation* allocation) {
    Watch* counts = user;
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, request->alignment + request->bytes,
                                 request->memory_type};
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    if (counts->allocates_addresses) info.pNext = &flags;
    VkDeviceMemory memory;
    void* mapped = NULL;
    if (counts->refuse_memory || !(request->memory_type_bits >> request->memory_type & 1)) return 1;
    if (vkAllocateMemory(host.device, &info, NULL, &memory)) return 1;
    if (request->mapped && vkMapMemory(host.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped)) return 1;
    *allocation = (cullis_allocation){(uint64_t)memory, request->alignment, ~(uint64_t)memory,
                                      mapped ? (char*)mapped + request->alignment : NULL};
    counts->allocations++, counts->live_allocations++;
    return 0;
}

static void release(void* user, const cullis_allocation* allocation) {
    ((Watch*)user)->live_allocations -= allocation->handle == ~allocation->memory;
    vkFreeMemory(host.device, (VkDeviceMemory)allocation->memory, NULL);
}

cullis_vulkan watched_vulkan(void) {
    cullis_vulkan vulkan = {sizeof vulkan,
                            .instance = host.instance,
                            .physical_device = host.physical,
                            .device = host.device,
                            .get_instance_proc_addr = (cullis_function)instance_function,
                            .queue_families = &host.family,
                            .queue_family_count = 1,
                            .pipeline_cache = (uint64_t)watch.cache,
                            .allocate = allocate,
                            .free = release,
                            .user_data = &watch};
    return vulkan;
}
