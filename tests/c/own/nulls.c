// Every pointer of every function, as null.
#include "../support/ball.h"
#include "support/world.h"

#define REFUSES(call, name) FAILS(call, INVALID_ARGUMENT, name " is null")

// Room for any result.
static union {
    cullis_scene* scene;
    cullis_view* view;
    cullis_built_meshlets* built;
    uint64_t id;
    uint32_t count;
    cullis_buffer_range range;
    cullis_draw_range draw_range;
    cullis_batch batch;
    cullis_access accesses[CULLIS_MAX_ACCESSES];
} out;

static const float texel = 0;

static void a_null_context_is_refused(void) {
    cullis_device_info info;
    cullis_native_device native;
    cullis_depth depth;
    cullis_native_image image = CULLIS_INIT(cullis_native_image);
    POISON(out), POISON_SIZED(info), POISON_SIZED(native), POISON_SIZED(depth);
    REFUSES(cullis_context_info(NULL, &info), "context");
    REFUSES(cullis_context_prewarm(NULL, 0), "context");
    REFUSES(cullis_context_self_test(NULL, 0, NULL), "context");
    REFUSES(cullis_context_native(NULL, &native), "context");
    REFUSES(cullis_context_wait(NULL), "context");
    REFUSES(cullis_frame_begin(NULL, NULL), "context");
    REFUSES(cullis_frame_end(NULL), "context");
    REFUSES(cullis_frame_abandon(NULL), "context");
    REFUSES(cullis_frames_finished(NULL, 0), "context");
    REFUSES(cullis_scene_create(NULL, &out.scene), "context");
    REFUSES(cullis_buffer_create(NULL, 4, &out.range), "context");
    REFUSES(cullis_buffer_import(NULL, 0, 4, &out.range), "context");
    REFUSES(cullis_buffer_destroy(NULL, 1), "context");
    REFUSES(cullis_buffer_write(NULL, 1, 0, 4, &texel), "context");
    REFUSES(cullis_buffer_read(NULL, 1, 0, 4, &out), "context");
    REFUSES(cullis_buffer_native(NULL, 1, &out.id), "context");
    REFUSES(cullis_image_create(NULL, 1, 1, &texel, &depth), "context");
    REFUSES(cullis_image_import(NULL, &image, &depth), "context");
    REFUSES(cullis_image_destroy(NULL, 1), "context");
    UNWRITTEN(out), UNWRITTEN_SIZED(info), UNWRITTEN_SIZED(native), UNWRITTEN_SIZED(depth);
}

static void a_null_scene_or_view_is_refused(void) {
    cullis_mesh_desc desc = cube_desc();
    cullis_instance_data data = {sizeof data, .meshes = {.data = &cube}};
    cullis_layout layout;
    cullis_statistics found;
    cullis_explanation why;
    cullis_pyramid_level image;
    uint32_t group = 0;
    POISON(out), POISON_SIZED(layout), POISON_SIZED(found), POISON_SIZED(why), POISON_SIZED(image);
    REFUSES(cullis_scene_reserve(NULL, 1, 1), "scene");
    REFUSES(cullis_scene_attach(NULL, context), "scene");
    REFUSES(cullis_scene_commit(NULL), "scene");
    REFUSES(cullis_mesh_create(NULL, &desc, &out.id), "scene");
    REFUSES(cullis_mesh_replace(NULL, cube, &desc), "scene");
    REFUSES(cullis_mesh_destroy(NULL, cube), "scene");
    REFUSES(cullis_group_set(NULL, 0, 0), "scene");
    REFUSES(cullis_group_reserve_commands(NULL, 0, 0, 0), "scene");
    REFUSES(cullis_group_map_create(NULL, &group, 1, &out.id), "scene");
    REFUSES(cullis_group_map_destroy(NULL, 1), "scene");
    REFUSES(cullis_instances_create(NULL, 1, &data, &out.id), "scene");
    REFUSES(cullis_instances_patch(NULL, ids[0], 1, &data), "scene");
    REFUSES(cullis_instances_patch_list(NULL, ids, 1, 0, &data), "scene");
    REFUSES(cullis_instances_destroy(NULL, ids[0], 1), "scene");
    REFUSES(cullis_instances_destroy_list(NULL, ids, 1, 0), "scene");
    REFUSES(cullis_instances_set_source(NULL, ids[0], 1, NULL), "scene");
    REFUSES(cullis_scene_changed_batches(NULL, NULL, 0, NULL, 0, 0, &out.count), "scene");
    REFUSES(cullis_scene_accesses(NULL, NULL, 0, 0, &out.count), "scene");
    REFUSES(cullis_scene_layout(NULL, NULL, &layout), "scene");
    REFUSES(cullis_scene_draw_ranges(NULL, NULL, &out.draw_range, 1, sizeof out.draw_range), "scene");
    REFUSES(cullis_scene_batches(NULL, NULL, &out.batch, 1, sizeof out.batch), "scene");
    REFUSES(cullis_scene_buffer(NULL, CULLIS_COLUMN_TRANSFORMS, &out.range), "scene");
    REFUSES(cullis_scene_upload(NULL, NULL), "scene");
    REFUSES(cullis_view_create(NULL, NULL, &out.view), "scene");
    REFUSES(cullis_cull_early(&(cullis_cull)CULLIS_INIT(cullis_cull), 1, NULL), "culls[0].view");
    REFUSES(cullis_view_build_pyramid(NULL, &wall, NULL), "view");
    REFUSES(cullis_view_statistics(NULL, &found), "view");
    REFUSES(cullis_cull_late((cullis_cull[]){cull, CULLIS_INIT(cullis_cull)}, 2, NULL), "culls[1].view");
    REFUSES(cullis_view_explain(NULL, ids[0], &why), "view");
    REFUSES(cullis_view_visibility(NULL, &group, 1, &out.id), "view");
    REFUSES(cullis_view_copy_pyramid(NULL, 0, 0, NULL, &image, NULL), "view");
    UNWRITTEN(out), UNWRITTEN_SIZED(layout), UNWRITTEN_SIZED(found), UNWRITTEN_SIZED(why), UNWRITTEN_SIZED(image);
    cullis_context_destroy(NULL), cullis_scene_destroy(NULL), cullis_view_destroy(NULL);
}

static void null_input_is_refused(void) {
    cullis_mesh_desc desc = cube_desc();
    cullis_instance_data data = CULLIS_INIT(cullis_instance_data);
    cullis_depth depth;
    POISON(out), POISON_SIZED(depth);
    desc.parts = NULL;
    REFUSES(cullis_mesh_create(scene, NULL, &out.id), "desc");
    REFUSES(cullis_mesh_create(scene, &desc, &out.id), "parts");
    REFUSES(cullis_mesh_replace(scene, cube, NULL), "desc");
    REFUSES(cullis_group_map_create(scene, NULL, 1, &out.id), "groups");
    REFUSES(cullis_instances_create(scene, 1, NULL, &out.id), "data");
    FAILS(cullis_instances_create(scene, 1, &data, &out.id), INVALID_ARGUMENT, "meshes");
    REFUSES(cullis_instances_patch(scene, ids[0], 1, NULL), "data");
    REFUSES(cullis_instances_patch_list(scene, NULL, 1, 0, &data), "ids");
    REFUSES(cullis_instances_patch_list(scene, ids, 1, 0, NULL), "data");
    REFUSES(cullis_instances_destroy_list(scene, NULL, 1, 0), "ids");
    REFUSES(cullis_stage_accesses(0, NULL, 1, out.accesses, COUNT(out.accesses), sizeof(cullis_access), &out.count),
            "outputs[0]");
    REFUSES(cullis_buffer_import(context, 0, 4, &out.range), "vk_buffer");
    REFUSES(cullis_buffer_write(context, outputs[0].commands.buffer, 0, 4, NULL), "data");
    REFUSES(cullis_image_create(context, 1, 1, NULL, &depth), "values");
    REFUSES(cullis_image_import(context, NULL, &depth), "image");
    REFUSES(cullis_image_import(context, &(cullis_native_image)CULLIS_INIT(cullis_native_image), &depth), "vk_image");

    cullis_cull no_camera = cull, no_outputs = cull;
    no_camera.cameras = NULL, no_outputs.outputs = NULL;
    OK(cullis_frame_begin(context, NULL));
    REFUSES(cullis_cull_early(NULL, 1, NULL), "culls[0]");
    REFUSES(cullis_cull_late(NULL, 2, NULL), "culls[0]");
    REFUSES(cullis_cull_early(&no_camera, 1, NULL), "cameras[0]");
    REFUSES(cullis_cull_early(&no_outputs, 1, NULL), "outputs[0]");
    REFUSES(cullis_view_build_pyramid(view, NULL, NULL), "depth");
    OK(cullis_frame_end(context));
    UNWRITTEN(out), UNWRITTEN_SIZED(depth);
    EQUAL(settled(), SEEN);
}

static void a_null_result_is_refused_before_anything_is_made(void) {
    cullis_mesh_desc desc = cube_desc();
    cullis_instance_data data = {sizeof data, .meshes = {.data = &cube}};
    uint64_t version = layout_of(NULL).version;
    uint32_t group = 0;
    POISON(out);
    REFUSES(cullis_context_create(NULL, NULL), "context");
    REFUSES(cullis_context_info(context, NULL), "info");
    REFUSES(cullis_context_native(context, NULL), "native");
    REFUSES(cullis_scene_create(context, NULL), "scene");
    REFUSES(cullis_view_create(scene, NULL, NULL), "view");
    REFUSES(cullis_mesh_create(scene, &desc, NULL), "mesh");
    REFUSES(cullis_group_map_create(scene, &group, 1, NULL), "group_map");
    REFUSES(cullis_instances_create(scene, 1, &data, NULL), "first");
    REFUSES(cullis_scene_layout(scene, NULL, NULL), "layout");
    REFUSES(cullis_scene_draw_ranges(scene, NULL, NULL, 1, sizeof(cullis_draw_range)), "ranges");
    REFUSES(cullis_scene_batches(scene, NULL, NULL, 1, sizeof(cullis_batch)), "batches");
    REFUSES(cullis_scene_changed_batches(scene, NULL, 0, NULL, 1, sizeof(cullis_batch), &out.count), "batches");
    REFUSES(cullis_scene_changed_batches(scene, NULL, 0, &out.batch, 1, sizeof(cullis_batch), NULL), "count");
    REFUSES(cullis_scene_accesses(scene, NULL, 1, sizeof(cullis_access), &out.count), "accesses");
    REFUSES(cullis_scene_accesses(scene, out.accesses, 1, sizeof(cullis_access), NULL), "count");
    REFUSES(cullis_scene_buffer(scene, CULLIS_COLUMN_TRANSFORMS, NULL), "range");
    REFUSES(cullis_view_statistics(view, NULL), "statistics");
    REFUSES(cullis_view_explain(view, ids[0], NULL), "explanation");
    REFUSES(cullis_view_visibility(view, NULL, 1, &out.id), "words");
    REFUSES(cullis_view_visibility(view, &out.count, 1, NULL), "frame");
    REFUSES(cullis_view_copy_pyramid(view, 0, 0, NULL, NULL, NULL), "image");
    REFUSES(cullis_stage_accesses(0, NULL, 0, NULL, COUNT(out.accesses), sizeof(cullis_access), &out.count),
            "accesses");
    REFUSES(cullis_stage_accesses(0, NULL, 0, out.accesses, COUNT(out.accesses), sizeof(cullis_access), NULL), "count");
    REFUSES(cullis_buffer_create(context, 4, NULL), "range");
    REFUSES(cullis_buffer_import(context, 0, 4, NULL), "range");
    REFUSES(cullis_buffer_read(context, outputs[0].commands.buffer, 0, 4, NULL), "data");
    REFUSES(cullis_buffer_native(context, outputs[0].commands.buffer, NULL), "vk_buffer");
    REFUSES(cullis_image_create(context, 1, 1, &texel, NULL), "depth");
    REFUSES(cullis_image_import(context, &(cullis_native_image)CULLIS_INIT(cullis_native_image), NULL), "depth");
    UNWRITTEN(out);
    EQUAL(settled(), SEEN);
    CHECK(statistics().instances == 4 && layout_of(NULL).version == version);
}

// These calls also collect what the device has finished, at whichever moment it does.
static void refusals_leak_nothing_while_the_device_works(void) {
    for (uint32_t round = 0; round < 20; round++) {
        OK(cullis_scene_commit(scene));
        OK(cullis_frame_begin(context, NULL));
        OK(cullis_cull_early(&cull, 1, NULL));
        OK(cullis_cull_late(&cull, 1, NULL));
        OK(cullis_frame_end(context));
        for (uint32_t turn = 0; turn < 200; turn++) {
            REFUSES(cullis_context_info(context, NULL), "info");
            REFUSES(cullis_view_statistics(view, NULL), "statistics");
        }
    }
    EQUAL(drawn(outputs), SEEN);
}

static void the_builder_refuses_nulls(void) {
    cullis_build_desc desc = make_ball();
    cullis_meshlets meshlets;
    POISON(out), POISON_SIZED(meshlets);
    REFUSES(cullis_meshlets_build(NULL, &out.built), "desc");
    REFUSES(cullis_meshlets_build(&desc, NULL), "built");
    REFUSES(cullis_built_meshlets_get(NULL, &meshlets), "built");
    UNWRITTEN(out), UNWRITTEN_SIZED(meshlets);
    OK(cullis_meshlets_build(&desc, &out.built));
    REFUSES(cullis_built_meshlets_get(out.built, NULL), "meshlets");
    const cullis_added_vertex* added;
    uint32_t count;
    POISON(added), POISON(count);
    REFUSES(cullis_built_meshlets_added_vertices(out.built, NULL, &count), "vertices");
    REFUSES(cullis_built_meshlets_added_vertices(out.built, &added, NULL), "count");
    UNWRITTEN(added), UNWRITTEN(count);
    cullis_built_meshlets_destroy(out.built), cullis_built_meshlets_destroy(NULL);
}

void null_tests(void) {
    RUN(a_null_context_is_refused);
    RUN(a_null_scene_or_view_is_refused);
    RUN(null_input_is_refused);
    RUN(a_null_result_is_refused_before_anything_is_made);
    RUN(refusals_leak_nothing_while_the_device_works);
    RUN(the_builder_refuses_nulls);
}
