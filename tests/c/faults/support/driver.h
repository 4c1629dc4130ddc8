// A loader and an allocator between the library and the real driver. They count, and fail on request.
#ifndef DRIVER_H
#define DRIVER_H

#include "../../support/vulkan/host.h"

// Each function that can fail.
#define FALLIBLE(X)                                                                                                    \
    X(vkCreateSampler) X(vkCreateDescriptorSetLayout) X(vkCreatePipelineLayout) X(vkCreateShaderModule)                \
    X(vkCreateComputePipelines) X(vkCreateDescriptorPool) X(vkAllocateDescriptorSets) X(vkCreateQueryPool)             \
    X(vkCreateBuffer) X(vkAllocateMemory) X(vkMapMemory) X(vkBindBufferMemory) X(allocate)
#define AS_KIND(name) KIND_##name,
typedef enum { FALLIBLE(AS_KIND) KINDS } Kind;

typedef enum { GOOD, NO_MEMORY, MISALIGNED, UNMAPPED } Answer;

typedef struct {
    // What each function made that has not been destroyed, and how often it was made to fail.
    int live[KINDS], failures[KINDS];
    // Recorded by the library.
    uint32_t commands;
    // What a call that is made to fail returns.
    VkResult error;
    // What the library's message should name after that.
    const char* blamed;
    // Pipelines, buffers and query results give VK_ERROR_DEVICE_LOST.
    int is_lost;
    // The device claims that it can dispatch none, which Vulkan forbids.
    int has_no_workgroups;
    // Of the allocator.
    Answer answer;
    // If not zero, the allocator refuses more bytes than this at once.
    uint64_t largest_allocation;
    // If set, the functions for which it is true are not found.
    int (*lacks)(const char* name);
} Driver;

extern Driver driver;

cullis_vulkan faulty_vulkan(int with_allocator);
// Whether the driver can fail or count that function.
int is_wrapped(const char* name);

// A sweep is a series of attempts at one call. In each, the first allocation fails that has not yet had its turn.
void begin_sweep(void);
void begin_attempt(void);
// Whether one failed.
int end_attempt(void);

#endif
