#include "host.h"

#include <stdio.h>
#include <stdlib.h>

Host host;
uint32_t validation_messages;

static VkDebugUtilsMessengerEXT messenger;
static VkCommandPool pool;
static struct {
    VkBuffer buffer;
    VkImage image;
    VkImageView view;
    VkDeviceMemory memory;
} resources[16];
static uint32_t resource_count;

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) {
    (void)severity, (void)types, (void)user;
    printf("  %s\n", data->pMessage);
    validation_messages++;
    return VK_FALSE;
}

static void open_instance(void) {
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const char* extensions[2] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    uint32_t validates = !getenv("CULLIS_TEST_NO_LAYER");
    VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, .enabledValidationFeatureCount = 1,
                                        &synchronization};
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 validates ? &features : NULL,
                                 0,
                                 &application,
                                 validates,
                                 &layer,
                                 1 + validates,
                                 extensions};
    VK(vkCreateInstance(&info, NULL, &host.instance));
    VkDebugUtilsMessengerCreateInfoEXT listen = {VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                 .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                    VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                 VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, on_message};
    PFN_vkVoidFunction create = vkGetInstanceProcAddr(host.instance, "vkCreateDebugUtilsMessengerEXT");
    VK(((PFN_vkCreateDebugUtilsMessengerEXT)create)(host.instance, &listen, NULL, &messenger));
}

static void open_device(uint32_t has_addresses) {
    open_instance();
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(host.instance, &count, &host.physical) >= VK_SUCCESS && count == 1);
    VkQueueFamilyProperties families[16];
    count = COUNT(families);
    vkGetPhysicalDeviceQueueFamilyProperties(host.physical, &count, families);
    for (host.family = 0; !(families[host.family].queueFlags & VK_QUEUE_GRAPHICS_BIT);) CHECK(++host.family < count);
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, host.family, 1, &priority};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, &queue};
    const char* extension = VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME;
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES, .bufferDeviceAddress = VK_TRUE};
    if (has_addresses)
        info.pNext = &addresses, info.enabledExtensionCount = 1, info.ppEnabledExtensionNames = &extension;
    VK(vkCreateDevice(host.physical, &info, NULL, &host.device));
    vkGetDeviceQueue(host.device, host.family, 0, &host.queue);
}

void open_host(void) { open_device(0); }

void open_host_with_addresses(void) { open_device(1); }

void close_host(void) {
    vkDestroyDevice(host.device, NULL); // the layer reports whatever was leaked
    PFN_vkVoidFunction destroy = vkGetInstanceProcAddr(host.instance, "vkDestroyDebugUtilsMessengerEXT");
    ((PFN_vkDestroyDebugUtilsMessengerEXT)destroy)(host.instance, messenger, NULL);
    vkDestroyInstance(host.instance, NULL);
}

static void full_barrier(VkCommandBuffer commands, const VkImageMemoryBarrier* image) {
    VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                           VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, NULL, !!image, image);
}

VkCommandBuffer begin_commands(void) {
    VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0, host.family};
    if (!pool) VK(vkCreateCommandPool(host.device, &pool_info, NULL, &pool));
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pool, 0, 1};
    VkCommandBuffer commands;
    VK(vkAllocateCommandBuffers(host.device, &info, &commands));
    VK(vkBeginCommandBuffer(commands,
                            &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    full_barrier(commands, NULL);
    return commands;
}

void submit_and_wait(VkCommandBuffer commands) {
    full_barrier(commands, NULL);
    VK(vkEndCommandBuffer(commands));
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, &commands};
    VK(vkQueueSubmit(host.queue, 1, &info, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(host.queue));
}

// Memory for the next resource.
static VkDeviceMemory memory_for(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(host.physical, &types);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (types.memoryTypes[type].propertyFlags & flags) != flags)
        CHECK(++type < types.memoryTypeCount);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
    CHECK(resource_count < COUNT(resources));
    VK(vkAllocateMemory(host.device, &info, NULL, &resources[resource_count].memory));
    return resources[resource_count].memory;
}

VkBuffer mapped_buffer(VkDeviceSize size, uint32_t** words) {
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VkBuffer buffer;
    VkMemoryRequirements needs;
    void* mapped;
    VK(vkCreateBuffer(host.device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(host.device, buffer, &needs);
    VkDeviceMemory memory =
        memory_for(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(host.device, buffer, memory, 0));
    VK(vkMapMemory(host.device, memory, 0, size, 0, &mapped));
    *words = memset(mapped, 0xA5, size);
    return resources[resource_count++].buffer = buffer;
}

VkImage depth_image(uint32_t samples, float value, VkImageView* view) {
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              VK_FORMAT_D32_SFLOAT,
                              {SIDE, SIDE, 1},
                              1,
                              1,
                              samples,
                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                       VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
    VkImage image;
    VkMemoryRequirements needs;
    VK(vkCreateImage(host.device, &info, NULL, &image));
    vkGetImageMemoryRequirements(host.device, image, &needs);
    VK(vkBindImageMemory(host.device, image, memory_for(needs, 0), 0));
    VkImageSubresourceRange all = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};
    VkImageViewCreateInfo view_info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image, VK_IMAGE_VIEW_TYPE_2D,
                                       info.format, .subresourceRange = all};
    VK(vkCreateImageView(host.device, &view_info, NULL, view));
    resources[resource_count].view = *view, resources[resource_count++].image = image;

    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    NULL,
                                    0,
                                    VK_ACCESS_TRANSFER_WRITE_BIT,
                                    VK_IMAGE_LAYOUT_UNDEFINED,
                                    VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    VK_QUEUE_FAMILY_IGNORED,
                                    VK_QUEUE_FAMILY_IGNORED,
                                    image,
                                    all};
    VkCommandBuffer commands = begin_commands();
    full_barrier(commands, &barrier);
    vkCmdClearDepthStencilImage(commands, image, barrier.newLayout, &(VkClearDepthStencilValue){value, 0}, 1, &all);
    barrier.srcAccessMask = barrier.dstAccessMask, barrier.dstAccessMask = VK_ACCESS_SHADER_READ_BIT;
    barrier.oldLayout = barrier.newLayout, barrier.newLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;
    full_barrier(commands, &barrier);
    submit_and_wait(commands);
    return image;
}

void free_resources(void) {
    vkDestroyCommandPool(host.device, pool, NULL);
    for (uint32_t i = 0; i < resource_count; i++) {
        vkDestroyImageView(host.device, resources[i].view, NULL);
        vkDestroyImage(host.device, resources[i].image, NULL);
        vkDestroyBuffer(host.device, resources[i].buffer, NULL);
        vkFreeMemory(host.device, resources[i].memory, NULL);
    }
    memset(resources, 0, sizeof resources);
    pool = VK_NULL_HANDLE, resource_count = 0;
}
