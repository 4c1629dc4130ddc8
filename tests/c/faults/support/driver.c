#include "driver.h"

Driver driver;

#define AS_NAME(name) #name,
static const char* const names[KINDS] = {FALLIBLE(AS_NAME)};

static struct {
    int is_armed, has_failed, attempts;
    // For each function: what was live when the sweep began, this call's turn, and the first turn yet to fail.
    int live[KINDS], turn[KINDS], next[KINDS];
} sweep;

void begin_sweep(void) {
    memset(&sweep, 0, sizeof sweep);
    memcpy(sweep.live, driver.live, sizeof sweep.live);
}

// What earlier attempts made and kept is not made again, so the turns start after it.
void begin_attempt(void) {
    CHECK(++sweep.attempts < 3000); // or each attempt needs more than the last
    for (int kind = 0; kind < KINDS; kind++) sweep.turn[kind] = driver.live[kind] - sweep.live[kind];
    sweep.turn[KIND_vkCreateShaderModule] = sweep.turn[KIND_vkCreateComputePipelines];
    sweep.turn[KIND_vkBindBufferMemory] = sweep.turn[KIND_vkCreateBuffer];
    sweep.turn[KIND_vkMapMemory] = sweep.turn[KIND_vkAllocateMemory];
    // A failed call's sets stay with its frame, so every attempt needs new pools and their turns would never end.
    sweep.turn[KIND_vkCreateDescriptorPool] = 0;
    sweep.is_armed = 1, sweep.has_failed = 0;
}

int end_attempt(void) { return sweep.is_armed = 0, sweep.has_failed; }

static VkResult verdict(Kind kind) {
    int is_memory = kind == KIND_vkAllocateMemory || kind == KIND_vkMapMemory || kind == KIND_allocate;
    if (driver.is_lost && (kind == KIND_vkCreateComputePipelines || kind == KIND_vkCreateBuffer))
        return VK_ERROR_DEVICE_LOST;
    if (!sweep.is_armed) return VK_SUCCESS;
    if (sweep.has_failed) return driver.error; // so that another memory type does not make up for it
    if (sweep.turn[kind]++ < sweep.next[kind]) return VK_SUCCESS;
    sweep.next[kind] = sweep.turn[kind], sweep.has_failed = 1;
    driver.failures[kind]++, driver.blamed = is_memory ? "GPU allocator has no" : names[kind];
    return driver.error;
}

#define WRAP(result, name, parameters) static VKAPI_ATTR result VKAPI_CALL wrap_##name parameters
#define FAILING(name, made, parameters, arguments)                                                                     \
    WRAP(VkResult, name, parameters) {                                                                                 \
        VkResult result = verdict(KIND_##name);                                                                        \
        if (result == VK_SUCCESS && (result = name arguments) == VK_SUCCESS) driver.live[KIND_##name] += (made);       \
        return result;                                                                                                 \
    }
#define FREEING(name, type, maker)                                                                                     \
    WRAP(void, name, (VkDevice device, type object, const VkAllocationCallbacks* callbacks)) {                         \
        driver.live[KIND_##maker] -= object != VK_NULL_HANDLE;                                                         \
        name(device, object, callbacks);                                                                               \
    }
#define OBJECT(type)                                                                                                   \
    FAILING(vkCreate##type, 1,                                                                                         \
            (VkDevice a, const Vk##type##CreateInfo* b, const VkAllocationCallbacks* c, Vk##type* d), (a, b, c, d))    \
    FREEING(vkDestroy##type, Vk##type, vkCreate##type)
#define COMMAND(name, parameters, arguments)                                                                           \
    WRAP(void, name, parameters) { driver.commands++, name arguments; }

#define OBJECTS(X)                                                                                                     \
    X(Sampler) X(DescriptorSetLayout) X(PipelineLayout) X(ShaderModule) X(DescriptorPool) X(QueryPool) X(Buffer)
OBJECTS(OBJECT)
FAILING(vkCreateComputePipelines, c,
        (VkDevice a, VkPipelineCache b, uint32_t c, const VkComputePipelineCreateInfo* d,
         const VkAllocationCallbacks* e, VkPipeline* f),
        (a, b, c, d, e, f))
FREEING(vkDestroyPipeline, VkPipeline, vkCreateComputePipelines)
FAILING(vkAllocateMemory, 1,
        (VkDevice a, const VkMemoryAllocateInfo* b, const VkAllocationCallbacks* c, VkDeviceMemory* d), (a, b, c, d))
FREEING(vkFreeMemory, VkDeviceMemory, vkAllocateMemory)
FAILING(vkAllocateDescriptorSets, 0, (VkDevice a, const VkDescriptorSetAllocateInfo* b, VkDescriptorSet* c), (a, b, c))
FAILING(vkMapMemory, 0, (VkDevice a, VkDeviceMemory b, VkDeviceSize c, VkDeviceSize d, VkFlags e, void** f),
        (a, b, c, d, e, f))
FAILING(vkBindBufferMemory, 0, (VkDevice a, VkBuffer b, VkDeviceMemory c, VkDeviceSize d), (a, b, c, d))

COMMAND(vkCmdBindDescriptorSets,
        (VkCommandBuffer a, VkPipelineBindPoint b, VkPipelineLayout c, uint32_t d, uint32_t e, const VkDescriptorSet* f,
         uint32_t g, const uint32_t* h),
        (a, b, c, d, e, f, g, h))
COMMAND(vkCmdBindPipeline, (VkCommandBuffer a, VkPipelineBindPoint b, VkPipeline c), (a, b, c))
COMMAND(vkCmdCopyBuffer, (VkCommandBuffer a, VkBuffer b, VkBuffer c, uint32_t d, const VkBufferCopy* e),
        (a, b, c, d, e))
COMMAND(vkCmdDispatch, (VkCommandBuffer a, uint32_t b, uint32_t c, uint32_t d), (a, b, c, d))
COMMAND(vkCmdPipelineBarrier,
        (VkCommandBuffer a, VkFlags b, VkFlags c, VkFlags d, uint32_t e, const VkMemoryBarrier* f, uint32_t g,
         const VkBufferMemoryBarrier* h, uint32_t i, const VkImageMemoryBarrier* j),
        (a, b, c, d, e, f, g, h, i, j))
COMMAND(vkCmdPushConstants, (VkCommandBuffer a, VkPipelineLayout b, VkFlags c, uint32_t d, uint32_t e, const void* f),
        (a, b, c, d, e, f))
COMMAND(vkCmdResetQueryPool, (VkCommandBuffer a, VkQueryPool b, uint32_t c, uint32_t d), (a, b, c, d))
COMMAND(vkCmdWriteTimestamp, (VkCommandBuffer a, VkPipelineStageFlagBits b, VkQueryPool c, uint32_t d), (a, b, c, d))

WRAP(VkResult, vkGetQueryPoolResults,
     (VkDevice a, VkQueryPool b, uint32_t c, uint32_t d, size_t e, void* f, VkDeviceSize g, VkFlags h)) {
    return driver.is_lost ? VK_ERROR_DEVICE_LOST : vkGetQueryPoolResults(a, b, c, d, e, f, g, h);
}

#define ENTRY(name) {#name, (PFN_vkVoidFunction)wrap_##name},
#define ENTRIES(type) ENTRY(vkCreate##type) ENTRY(vkDestroy##type)
static const struct {
    const char* name;
    PFN_vkVoidFunction function;
} wrappers[] = {
    OBJECTS(ENTRIES) ENTRY(vkCreateComputePipelines) ENTRY(vkDestroyPipeline) ENTRY(vkAllocateMemory)
    ENTRY(vkFreeMemory) ENTRY(vkAllocateDescriptorSets) ENTRY(vkMapMemory) ENTRY(vkBindBufferMemory)
    ENTRY(vkCmdBindDescriptorSets) ENTRY(vkCmdBindPipeline) ENTRY(vkCmdCopyBuffer) ENTRY(vkCmdDispatch)
    ENTRY(vkCmdPipelineBarrier) ENTRY(vkCmdPushConstants) ENTRY(vkCmdResetQueryPool) ENTRY(vkCmdWriteTimestamp)
    ENTRY(vkGetQueryPoolResults)
};

static PFN_vkVoidFunction wrapper(const char* name) {
    for (uint32_t i = 0; i < COUNT(wrappers); i++)
        if (!strcmp(name, wrappers[i].name)) return wrappers[i].function;
    return NULL;
}

int is_wrapped(const char* name) { return wrapper(name) != NULL; }

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice device, const char* name) {
    if (driver.lacks && driver.lacks(name)) return NULL;
    return is_wrapped(name) ? wrapper(name) : vkGetDeviceProcAddr(device, name);
}

WRAP(void, vkGetPhysicalDeviceProperties, (VkPhysicalDevice physical, VkPhysicalDeviceProperties* properties)) {
    vkGetPhysicalDeviceProperties(physical, properties);
    if (driver.has_no_workgroups) properties->limits.maxComputeWorkGroupCount[0] = 0;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance, const char* name) {
    if (driver.lacks && driver.lacks(name)) return NULL;
    if (!strcmp(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)device_function;
    if (!strcmp(name, "vkGetPhysicalDeviceProperties")) return (PFN_vkVoidFunction)wrap_vkGetPhysicalDeviceProperties;
    return vkGetInstanceProcAddr(instance, name);
}

// It has the allocator that works.
static cullis_vulkan sound;

static int32_t allocate(void* user_data, const cullis_memory_request* request, cullis_allocation* allocation) {
    if (verdict(KIND_allocate)) return -1;
    if (driver.largest_allocation && request->bytes > driver.largest_allocation) return -1;
    if (driver.answer == NO_MEMORY) return *allocation = (cullis_allocation){0}, 0;
    if (sound.allocate(user_data, request, allocation)) return -1;
    if (driver.answer == MISALIGNED) allocation->offset++;
    if (driver.answer == UNMAPPED) allocation->mapped = NULL;
    return driver.live[KIND_allocate]++, 0;
}

static void release(void* user_data, const cullis_allocation* allocation) {
    if (allocation->memory) driver.live[KIND_allocate]--, sound.free(user_data, allocation);
}

cullis_vulkan faulty_vulkan(int with_allocator) {
    cullis_vulkan vulkan = sound = watched_vulkan();
    vulkan.get_instance_proc_addr = (cullis_function)instance_function;
    vulkan.allocate = with_allocator ? allocate : NULL, vulkan.free = with_allocator ? release : NULL;
    return vulkan;
}
