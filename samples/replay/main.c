// Culls a few frames of a camera and a sun by replaying the library's steps on Vulkan, and prints what each keeps. The
// built-in backends can run the same frames, for comparison.
#include "fail.h"
#include "host.h"
#include "lists.h"
#include "yard.h"

#include <stdio.h>
#include <string.h>

enum { FRAMES = 6 };

static const char usage[] = "Options:\n"
                            "  --vulkan          have the library record the commands instead\n"
                            "  --own             have the library use its own device instead\n"
                            "  --kernels FOLDER  replay FOLDER/NAME.spv in place of the library's SPIR-V\n"
                            "  --plain           use the plain kernels\n"
                            "  --cells           keep cells, as a large scene does\n"
                            "  --validate        stop at a warning of the validation layer; not with --own\n"
                            "  --members         print what is in each list";

static void print_statistics(cullis_view* view, const char* name) {
    cullis_statistics it = CULLIS_INIT(cullis_statistics);
    check(cullis_view_statistics(view, &it));
    printf("%s frame %u total %u outside %u hidden %u meshlets-outside %u meshlets-backfacing %u meshlets-hidden %u\n",
           name, (unsigned)it.frame, (unsigned)it.instances, (unsigned)it.rejected_frustum,
           (unsigned)it.rejected_occlusion, (unsigned)it.meshlets_rejected_frustum, (unsigned)it.meshlets_rejected_cone,
           (unsigned)it.meshlets_rejected_occlusion);
}

// The views are the camera's and the sun's.
static void run_frame(const Yard* yard, cullis_view* const views[2], uint32_t frame, int members) {
    yard_advance(yard, frame);
    host_begin_frame();
    cullis_output seen[4], casters[2];
    lists_lend(yard->scene, CULLIS_LIST_EARLY, seen);
    lists_lend(yard->scene, CULLIS_LIST_LATE, seen + 2);
    lists_lend(yard->scene, CULLIS_LIST_ALL, casters);

    const cullis_camera camera = yard_camera(frame), sun = yard_sun();
    const cullis_detail detail = CULLIS_INIT(cullis_detail);
    const cullis_shadow shadow = {sizeof shadow, .viewer = &camera, .filter_radius = 1};
    cullis_cull culls[2] = {{sizeof *culls, .view = views[0], .cameras = &camera, .outputs = seen, .output_count = 4,
                             .detail = &detail},
                            {sizeof *culls, .view = views[1], .cameras = &sun, .outputs = casters, .output_count = 2,
                             .detail = &detail, .occlusion = CULLIS_OCCLUSION_OFF, .shadow = &shadow}};
    check(cullis_cull_early(culls, 2, host_commands()));
    host_stage_recorded();
    const cullis_depth depth = host_depth(yard_depth(frame));
    culls[0].depths = &depth;
    check(cullis_cull_late(culls, 1, host_commands()));
    host_stage_recorded();
    host_end_frame();

    print_statistics(views[0], "camera");
    lists_print(yard->scene, seen, "early", members);
    lists_print(yard->scene, seen + 2, "late", members);
    print_statistics(views[1], "sun");
    lists_print(yard->scene, casters, "shadow", members);
}

int main(int count, char** arguments) {
    HostOptions options = {WAY_REPLAY, .desc = CULLIS_INIT(cullis_context_desc)};
    int members = 0;
    for (int i = 1; i < count; i++) {
        const char* it = arguments[i];
        if (!strcmp(it, "--vulkan"))
            options.way = WAY_VULKAN;
        else if (!strcmp(it, "--own"))
            options.way = WAY_OWN;
        else if (!strcmp(it, "--kernels") && i + 1 < count)
            options.kernels = arguments[++i];
        else if (!strcmp(it, "--plain"))
            options.desc.flags |= CULLIS_CONTEXT_PLAIN_KERNELS;
        else if (!strcmp(it, "--cells"))
            options.desc.cell_threshold = 1;
        else if (!strcmp(it, "--validate"))
            options.validates = 1;
        else if (!strcmp(it, "--members"))
            members = 1;
        else
            fail("%s is not an option, or lacks its value.\n%s", it, usage);
    }
    if (options.kernels && options.way != WAY_REPLAY) fail("--kernels is for replay alone.");
    if (options.validates && options.way == WAY_OWN) fail("--validate cannot reach the library's own device.");

    const Yard yard = yard_create(host_open(&options));
    cullis_view* views[2];
    for (int i = 0; i < 2; i++) check(cullis_view_create(yard.scene, NULL, &views[i]));
    for (uint32_t frame = 1; frame <= FRAMES; frame++) run_frame(&yard, views, frame, members);
    for (int i = 0; i < 2; i++) cullis_view_destroy(views[i]);
    cullis_scene_destroy(yard.scene);
    host_close();
    return 0;
}
