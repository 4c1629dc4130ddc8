// Records frames, and prints each library that the process then has loaded. It links no graphics API.
//
// With an argument it opens the library's own device instead, which shows that a graphics API would be seen.
#define _GNU_SOURCE
#include "../../samples/replay/fail.h"
#include "../../samples/replay/host.h"
#include "../../samples/replay/yard.h"

#include <link.h>
#include <stdio.h>

static int print_library(struct dl_phdr_info* info, size_t size, void* user) {
    (void)size, (void)user;
    if (*info->dlpi_name) puts(info->dlpi_name);
    return 0;
}

static void record_frames(cullis_context* context) {
    const Yard yard = yard_create(context);
    cullis_view* view;
    check(cullis_view_create(yard.scene, NULL, &view));
    check(cullis_context_prewarm(context, CULLIS_FEATURE_OCCLUSION | CULLIS_FEATURE_MESHLETS));
    const cullis_output outputs[2] = {
        {sizeof *outputs, .commands = {1, 0, 4096}, .instances = {2, 0, 1 << 20}},
        {sizeof *outputs, CULLIS_FORM_MESHLET_LIST, .commands = {3, 0, 4096}, .instances = {4, 0, 1 << 20}}};
    const cullis_depth depth = {sizeof depth, .image = 5, .width = WIDTH, .height = HEIGHT};
    for (uint32_t frame = 1; frame <= 3; frame++) {
        const cullis_camera camera = yard_camera(frame);
        const cullis_cull cull = {sizeof cull, .view = view, .cameras = &camera,
                                  .outputs = outputs, .output_count = 2, .depths = &depth};
        yard_advance(&yard, frame);
        check(cullis_frame_begin(context, NULL));
        check(cullis_cull_early(&cull, 1, NULL));
        check(cullis_cull_late(&cull, 1, NULL));
        check(cullis_frame_end(context));
        cullis_step step = CULLIS_INIT(cullis_step);
        uint32_t dispatches = 0;
        do {
            check(cullis_replay_next(context, &step));
            dispatches += step.kind == CULLIS_STEP_KIND_DISPATCH;
        } while (step.kind != CULLIS_STEP_KIND_NONE);
        if (dispatches == 0) fail("Frame %u has no dispatch.", (unsigned)frame);
    }
    cullis_view_destroy(view);
    cullis_scene_destroy(yard.scene);
}

int main(int count, char** arguments) {
    (void)arguments;
    const cullis_replay replay = CULLIS_INIT(cullis_replay);
    const cullis_context_desc desc = {sizeof desc, .replay = count == 1 ? &replay : NULL};
    cullis_context* context;
    check(cullis_context_create(&desc, &context));
    if (desc.replay) record_frames(context);
    dl_iterate_phdr(print_library, NULL);
    cullis_context_destroy(context);
    return 0;
}
