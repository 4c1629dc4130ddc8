// Makes one of each of the library's handles, and destroys them. An argument names a fault to commit on the way.
#include "../../samples/replay/fail.h"
#include "../../samples/replay/gpu.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char* fault = "";

static int commits(const char* name) { return !strcmp(fault, name); }

static void build_meshlets(void) {
    const float positions[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const uint32_t indices[] = {0, 1, 2};
    const cullis_build_desc desc = {sizeof desc, .positions = {.data = positions}, .indices = indices,
                                    .position_count = 3, .index_count = 3};
    cullis_built_meshlets* built;
    check(cullis_meshlets_build(&desc, &built));
    cullis_meshlets arrays = CULLIS_INIT(cullis_meshlets);
    check(cullis_built_meshlets_get(built, &arrays));
    if (!commits("meshlets")) cullis_built_meshlets_destroy(built);
    if (commits("use-after-free")) exit((int)arrays.indices[0]);
}

static void* run(void* unused) {
    gpu_open(0);
    const cullis_vulkan vulkan = {sizeof vulkan,
                                  .instance = gpu.instance,
                                  .physical_device = gpu.physical,
                                  .device = gpu.device,
                                  .get_instance_proc_addr = (cullis_function)vkGetInstanceProcAddr,
                                  .queue_families = &gpu.family,
                                  .queue_family_count = 1};
    const cullis_context_desc desc = {sizeof desc, .vulkan = &vulkan};
    cullis_context* context;
    cullis_scene* scene;
    cullis_view* view;
    check(cullis_context_create(&desc, &context));
    check(cullis_scene_create(context, &scene));
    check(cullis_view_create(scene, NULL, &view));
    Buffer buffer = gpu_buffer(16, BUFFER_STORAGE);
    build_meshlets();

    if (!commits("vulkan-buffer")) gpu_destroy_buffer(&buffer);
    if (!commits("view")) cullis_view_destroy(view);
    if (!commits("scene")) cullis_scene_destroy(scene);
    if (!commits("context")) cullis_context_destroy(context);
    gpu_close();
    return unused;
}

int main(int count, char** arguments) {
    if (count > 1) fault = arguments[1];
    if (commits("overflow")) {
        volatile int most = INT_MAX;
        most += count;
    }
    // A thread's stack goes with it, so no stale copy of a handle can pass for a reference.
    pthread_t thread;
    return pthread_create(&thread, NULL, run, NULL) || pthread_join(thread, NULL);
}
