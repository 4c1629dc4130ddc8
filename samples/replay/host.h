// One interface to the library's three ways onto a GPU, so that the same frames can run on each.
#ifndef HOST_H
#define HOST_H

#include <cullis.h>

enum { WIDTH = 320, HEIGHT = 180 };

typedef enum { WAY_REPLAY, WAY_VULKAN, WAY_OWN } Way;

typedef struct {
    Way way;
    int validates;
    // See replayer_create().
    const char* kernels;
    // All but the device.
    cullis_context_desc desc;
} HostOptions;

cullis_context* host_open(const HostOptions* options);
void host_close(void);

// A buffer that lasts until the frame after this one begins.
cullis_buffer_range host_buffer(uint64_t bytes);
// Makes WIDTH x HEIGHT values the frame's depth.
cullis_depth host_depth(const float* values);
// The bytes of a buffer, once its frame has ended. The caller frees them.
void* host_read(cullis_buffer_range range);

void host_begin_frame(void);
// What to give a stage, and what to call after it.
cullis_command_buffer host_commands(void);
void host_stage_recorded(void);
// Waits until the frame has finished and its statistics have come.
void host_end_frame(void);

#endif
