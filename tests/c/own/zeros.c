// Every function with every argument zero, and again with only its handle given. tests/c/run holds the table to the
// header.
#include "../support/ball.h"
#include "support/world.h"

// `h` is null, and then a live handle with which the call gives `result` and `words`.
#define ROW(handle, call, result, words)                                                                               \
    do {                                                                                                               \
        void* h = NULL;                                                                                                \
        FAILS(call, INVALID_ARGUMENT, " is null");                                                                     \
        h = handle;                                                                                                    \
        check_result(call, CULLIS_##result, words, #call, __FILE__, __LINE__);                                         \
    } while (0)
#define CONTEXT(call, result, words) ROW(context, call, result, words)
#define SCENE(call, result, words) ROW(scene, call, result, words)
#define VIEW(call, result, words) ROW(view, call, result, words)
#define ALONE(call, words) FAILS(call, INVALID_ARGUMENT, words)

static void every_function_survives_zeros(void) {
    cullis_build_desc ball = make_ball();
    cullis_built_meshlets* built;
    OK(cullis_meshlets_build(&ball, &built));
    frame();

    CHECK(cullis_version() && cullis_kernel_count() && cullis_last_error());
    cullis_context_destroy(0), cullis_scene_destroy(0), cullis_view_destroy(0), cullis_built_meshlets_destroy(0);
    ALONE(cullis_context_create(0, 0), "context is null");
    ALONE(cullis_meshlets_build(0, 0), "is null");
    ALONE(cullis_meshlets_page(0, 0, 0), "is null");
    ALONE(cullis_view_pages(0, 0, 0, 0, 0, 0, 0), "views is null");
    ALONE(cullis_cull_early(0, 0, 0), "count is 0");
    ALONE(cullis_cull_late(0, 0, 0), "count is 0");
    ALONE(cullis_cull_changed(0, 0, 0), "changed");
    ALONE(cullis_stage_accesses(0, 0, 0, 0, 0, 0, 0), "count is null");
    ALONE(cullis_kernel_describe(0, 0), "info is null");
    ALONE(cullis_kernel_binding(0, 0, 0), "info is null");
    ALONE(cullis_kernel_code(0, 0, 0, 0, 0), "bytes is null");
    ROW(built, cullis_built_meshlets_get(h, 0), INVALID_ARGUMENT, "meshlets is null");
    ROW(built, cullis_built_meshlets_added_vertices(h, 0, 0), INVALID_ARGUMENT, "count is null");
    ALONE(cullis_build_job_run(0, 0), "jobs is null");

    CONTEXT(cullis_context_info(h, 0), INVALID_ARGUMENT, "info is null");
    CONTEXT(cullis_context_prewarm(h, 0), OK, "");
    CONTEXT(cullis_context_self_test(h, 0, 0), INVALID_STATE, "no frame is open");
    CONTEXT(cullis_context_native(h, 0), INVALID_ARGUMENT, "native is null");
    CONTEXT(cullis_context_objects(h, 0), INVALID_ARGUMENT, "objects is null");
    CONTEXT(cullis_context_wait(h), OK, "");
    CONTEXT(cullis_frame_end(h), INVALID_STATE, "no frame is open");
    CONTEXT(cullis_frame_begin(h, 0), OK, "");
    CONTEXT(cullis_frames_finished(h, 0), OK, "");
    CONTEXT(cullis_frame_abandon(h), OK, "");
    CONTEXT(cullis_scene_create(h, 0), INVALID_ARGUMENT, "scene is null");
    CONTEXT(cullis_buffer_create(h, 0, 0), INVALID_ARGUMENT, "range is null");
    CONTEXT(cullis_buffer_import(h, 0, 0, 0), INVALID_ARGUMENT, "range is null");
    CONTEXT(cullis_buffer_import_object(h, 0, 0, 0), INVALID_ARGUMENT, "is null");
    CONTEXT(cullis_buffer_destroy(h, 0), INVALID_ID, "buffer");
    CONTEXT(cullis_buffer_write(h, 0, 0, 0, 0), INVALID_ID, "buffer");
    CONTEXT(cullis_buffer_read(h, 0, 0, 0, 0), INVALID_ID, "buffer");
    CONTEXT(cullis_buffer_native(h, 0, 0), INVALID_ARGUMENT, "vk_buffer is null");
    CONTEXT(cullis_buffer_object(h, 0, 0), INVALID_ARGUMENT, "object is null");
    CONTEXT(cullis_image_create(h, 0, 0, 0, 0), INVALID_ARGUMENT, "depth is null");
    CONTEXT(cullis_image_import(h, 0, 0), INVALID_ARGUMENT, "is null");
    CONTEXT(cullis_image_import_object(h, 0, 0), INVALID_ARGUMENT, "is null");
    CONTEXT(cullis_image_destroy(h, 0), INVALID_ID, "image");
    CONTEXT(cullis_replay_next(h, 0), INVALID_ARGUMENT, "step is null");
    CONTEXT(cullis_replay_deliver(h, 0, 0, 0), UNSUPPORTED, "not made for replay");

    SCENE(cullis_scene_attach(h, 0), INVALID_ARGUMENT, "context is null");
    SCENE(cullis_scene_reserve(h, 0, 0), OK, "");
    SCENE(cullis_scene_commit(h), OK, "");
    SCENE(cullis_scene_buffer(h, 0, 0), INVALID_ARGUMENT, "range is null");
    SCENE(cullis_scene_layout(h, 0, 0), INVALID_ARGUMENT, "layout is null");
    SCENE(cullis_scene_draw_ranges(h, 0, 0, 0, 0), INVALID_ARGUMENT, "capacity is 0");
    SCENE(cullis_scene_batches(h, 0, 0, 0, 0), INVALID_ARGUMENT, "capacity is 0");
    SCENE(cullis_scene_changed_batches(h, 0, 0, 0, 0, 0, 0), INVALID_ARGUMENT, "count is null");
    SCENE(cullis_scene_accesses(h, 0, 0, 0, 0), INVALID_ARGUMENT, "count is null");
    SCENE(cullis_scene_upload(h, 0), INVALID_STATE, "no frame is open");
    SCENE(cullis_mesh_create(h, 0, 0), INVALID_ARGUMENT, "mesh is null");
    SCENE(cullis_mesh_replace(h, 0, 0), INVALID_ARGUMENT, "desc is null");
    SCENE(cullis_mesh_destroy(h, 0), INVALID_ID, "mesh");
    SCENE(cullis_page_load(h, 0, 0, 0), INVALID_ARGUMENT, "desc is null");
    SCENE(cullis_page_evict(h, 0, 0), INVALID_ID, "mesh");
    SCENE(cullis_scene_released_pages(h, 0, 0, 0, 0), INVALID_ARGUMENT, "stride is 0");
    SCENE(cullis_group_set(h, 0, 0), OK, "");
    SCENE(cullis_group_reserve_commands(h, 0, 0, 0), OK, "");
    SCENE(cullis_group_map_create(h, 0, 0, 0), INVALID_ARGUMENT, "group_map is null");
    SCENE(cullis_group_map_destroy(h, 0), INVALID_ID, "group_map");
    SCENE(cullis_instances_create(h, 0, 0, 0), INVALID_ARGUMENT, "is null");
    SCENE(cullis_instances_patch(h, 0, 0, 0), INVALID_ARGUMENT, "data is null");
    SCENE(cullis_instances_patch_list(h, 0, 0, 0, 0), INVALID_ARGUMENT, "data is null");
    SCENE(cullis_instances_set_source(h, 0, 0, 0), OK, "");
    SCENE(cullis_instances_destroy(h, 0, 0), OK, "");
    SCENE(cullis_instances_destroy_list(h, 0, 0, 0), OK, "");
    SCENE(cullis_view_create(h, 0, 0), INVALID_ARGUMENT, "view is null");

    VIEW(cullis_view_build_pyramid(h, 0, 0), INVALID_ARGUMENT, "depth is null");
    VIEW(cullis_view_statistics(h, 0), INVALID_ARGUMENT, "statistics is null");
    VIEW(cullis_view_explain(h, 0, 0), INVALID_ARGUMENT, "explanation is null");
    VIEW(cullis_view_visibility(h, 0, 0, 0), INVALID_ARGUMENT, "words is null");
    VIEW(cullis_view_copy_pyramid(h, 0, 0, 0, 0, 0), INVALID_ARGUMENT, "image is null");

    cullis_built_meshlets_destroy(built);
    check_unchanged();
}

void zero_tests(void) { RUN(every_function_survives_zeros); }
