// A Vulkan 1.1 device of the test's own with no feature enabled, and a watch on what the library does with it.
#ifndef HOST_H
#define HOST_H

#include "../basics.h"

#include <vulkan/vulkan.h>

#define VK(call) EQUAL(call, VK_SUCCESS)

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    uint32_t family;
} Host;

// The device that the functions below work on.
extern Host host;
// Warnings and errors from the validation layer.
extern uint32_t validation_messages;

void open_host(void);
// The same with `bufferDeviceAddress`, through its extension.
void open_host_with_addresses(void);
void close_host(void);
// Each of these lasts until free_resources().
VkCommandBuffer begin_commands(void);
VkBuffer mapped_buffer(VkDeviceSize size, uint32_t** words);
// SIDE x SIDE of D32, holding `value`, in DEPTH_STENCIL_READ_ONLY_OPTIMAL.
VkImage depth_image(uint32_t samples, float value, VkImageView* view);
void submit_and_wait(VkCommandBuffer commands);
void free_resources(void);

typedef struct {
    uint32_t pipelines, uncached_pipelines, labels, host_barriers, allocations, live_allocations, direct_allocations;
    VkPipelineCache cache;
    int refuse_memory, allocates_addresses;
} Watch;

extern Watch watch;

// The host's device, with a loader and an allocator that count in `watch`.
cullis_vulkan watched_vulkan(void);

#endif
