#include "host.h"

#include "fail.h"
#include "gpu.h"
#include "replayer.h"

#include <string.h>

enum { MAX_LENT = 16 };

static Way way;
static cullis_context* context;
static Replayer* replayer;
static uint64_t frame_number;
static DepthImage depth;
// The id of the frame's depth on the library's own device.
static uint64_t own_depth;
static struct {
    cullis_buffer_range range;
    Buffer buffer;
} lent[MAX_LENT];
static uint32_t lent_count;

cullis_context* host_open(const HostOptions* options) {
    way = options->way;
    cullis_context_desc desc = options->desc;
    cullis_replay replay;
    cullis_vulkan vulkan;
    if (way != WAY_OWN) {
        gpu_open(options->validates);
        depth = gpu_depth(WIDTH, HEIGHT);
    }
    if (way == WAY_REPLAY) {
        replayer = replayer_create(options->kernels);
        replay = replayer_device();
        desc.replay = &replay;
    } else if (way == WAY_VULKAN) {
        vulkan = (cullis_vulkan){sizeof vulkan,
                                 .instance = gpu.instance,
                                 .physical_device = gpu.physical,
                                 .device = gpu.device,
                                 .get_instance_proc_addr = (cullis_function)vkGetInstanceProcAddr,
                                 .queue_families = &gpu.family,
                                 .queue_family_count = 1};
        desc.vulkan = &vulkan;
    }
    check(cullis_context_create(&desc, &context));
    return context;
}

static void free_lent(void) {
    for (uint32_t i = 0; i < lent_count; i++) {
        if (way == WAY_OWN)
            check(cullis_buffer_destroy(context, lent[i].range.buffer));
        else
            gpu_destroy_buffer(&lent[i].buffer);
    }
    if (own_depth) check(cullis_image_destroy(context, own_depth));
    own_depth = lent_count = 0;
}

void host_close(void) {
    free_lent();
    cullis_context_destroy(context);
    if (way == WAY_REPLAY) replayer_destroy(replayer);
    if (way != WAY_OWN) {
        gpu_destroy_depth(&depth);
        gpu_close();
    }
}

cullis_buffer_range host_buffer(uint64_t bytes) {
    if (lent_count == MAX_LENT) fail("A frame has more than %d buffers.", MAX_LENT);
    if (way == WAY_OWN) {
        check(cullis_buffer_create(context, bytes, &lent[lent_count].range));
    } else {
        lent[lent_count].buffer = gpu_buffer(bytes, BUFFER_MAPPED);
        lent[lent_count].range = (cullis_buffer_range){(uint64_t)lent[lent_count].buffer.handle, 0, bytes};
    }
    return lent[lent_count++].range;
}

cullis_depth host_depth(const float* values) {
    cullis_depth described = {sizeof described, .image = (uint64_t)depth.view, .width = WIDTH, .height = HEIGHT};
    if (way == WAY_OWN) {
        check(cullis_image_create(context, WIDTH, HEIGHT, values, &described));
        own_depth = described.image;
    } else {
        gpu_write_depth(&depth, values);
    }
    return described;
}

void* host_read(cullis_buffer_range range) {
    void* bytes = reallocate(NULL, range.size);
    if (way == WAY_OWN) {
        check(cullis_buffer_read(context, range.buffer, 0, range.size, bytes));
        return bytes;
    }
    uint32_t i = 0;
    while (lent[i].range.buffer != range.buffer) i++;
    return memcpy(bytes, lent[i].buffer.mapped, range.size);
}

void host_begin_frame(void) {
    free_lent();
    const cullis_frame frame = {sizeof frame, .number = ++frame_number};
    check(cullis_frame_begin(context, &frame));
}

cullis_command_buffer host_commands(void) { return way == WAY_VULKAN ? gpu.commands : NULL; }

void host_stage_recorded(void) {
    if (way == WAY_REPLAY) replayer_run_all(replayer, context);
}

void host_end_frame(void) {
    check(cullis_frame_end(context));
    if (way == WAY_OWN)
        check(cullis_context_wait(context));
    else
        gpu_finish();
    if (way == WAY_REPLAY) replayer_finished(replayer, context);
    if (way == WAY_VULKAN) check(cullis_frames_finished(context, frame_number));
}
