// Bad values: each gets its result, is named in the message, and changes nothing.
#include "support/world.h"

#include <math.h>

static void bad_contexts_views_and_frames(void) {
    cullis_context_desc desc = {sizeof desc, .replay = &(cullis_replay)CULLIS_INIT(cullis_replay)};
    cullis_view_desc view_desc = CULLIS_INIT(cullis_view_desc);
    cullis_frame next = CULLIS_INIT(cullis_frame);
    cullis_context* made;
    cullis_view* made_view;
    POISON(made), POISON(made_view), frame();
    uint64_t last = statistics().frame;
    WITH(desc, flags = 16, cullis_context_create(&desc, &made), INVALID_ARGUMENT, "desc.flags");
    WITH(desc, max_binding_bytes = 131071, cullis_context_create(&desc, &made), INVALID_ARGUMENT, "max_binding_bytes");
    WITH(view_desc, max_height = 16385, cullis_view_create(scene, &view_desc, &made_view), LIMIT_EXCEEDED,
         "max_height");
    FAILS(cullis_context_prewarm(context, 1u << 31), INVALID_ARGUMENT, "features");
    WITH(next, flags = 2, cullis_frame_begin(context, &next), INVALID_ARGUMENT, "frame.flags");
    WITH(next, reserved = 1, cullis_frame_begin(context, &next), INVALID_ARGUMENT, "frame.reserved");
    WITH(next, number = last, cullis_frame_begin(context, &next), INVALID_ARGUMENT, "frame.number");
    OK(cullis_frames_finished(context, last + 1)); // a host may count frames in which it began none
    UNWRITTEN(made), UNWRITTEN(made_view), check_unchanged();
    EQUAL(statistics().frame, last + 1);
}

static void bad_meshes_and_groups(void) {
    cullis_part part = {.index_count = 3};
    cullis_mesh_desc desc = cube_desc();
    uint64_t made;
    uint32_t groups[2] = {0, 65536};
    desc.parts = &part, POISON(made), frame();
#define BAD_MESH(value, change, result, words)                                                                         \
    WITH(value, change, cullis_mesh_create(scene, &desc, &made), result, words);                                       \
    WITH(value, change, cullis_mesh_replace(scene, cube, &desc), result, words)
    BAD_MESH(desc, flags = 8, INVALID_ARGUMENT, "desc.flags");
    BAD_MESH(desc, bounds.min[1] = 2, INVALID_ARGUMENT, "bounds");
    BAD_MESH(desc, bounds.max[0] = INFINITY, INVALID_ARGUMENT, "bounds");
    BAD_MESH(desc, bounds.radius = -1, INVALID_ARGUMENT, "bounds.radius");
    BAD_MESH(desc, margin = NAN, INVALID_ARGUMENT, "margin");
    BAD_MESH(desc, parts = NULL, INVALID_ARGUMENT, "parts is null");
    BAD_MESH(desc, part_count = UINT32_MAX, LIMIT_EXCEEDED, "parts");
    BAD_MESH(desc, part_stride = 15, INVALID_ARGUMENT, "stride");
    BAD_MESH(part, group = 65536, LIMIT_EXCEEDED, "parts[0].group");
    BAD_MESH(part, first_index = UINT32_MAX, INVALID_ARGUMENT, "parts[0]");
    cullis_lod lod = {.part_count = 1};
    desc.lods = &lod, desc.lod_count = 1;
    BAD_MESH(desc, lods = NULL, INVALID_ARGUMENT, "lods is null");
    BAD_MESH(desc, part_count = 0, INVALID_ARGUMENT, "parts holds 0");
    BAD_MESH(desc, lod_count = 17, LIMIT_EXCEEDED, "lods");
    BAD_MESH(desc, lod_stride = 7, INVALID_ARGUMENT, "lods has the stride 7");
    BAD_MESH(lod, part_count = 2, INVALID_ARGUMENT, "lods");
    FAILS(cullis_mesh_destroy(scene, cube), INVALID_STATE, "mesh has 4 instances");
    FAILS(cullis_group_set(scene, 65536, 0), LIMIT_EXCEEDED, "group is 65536");
    FAILS(cullis_group_set(scene, 0, 8), INVALID_ARGUMENT, "group_flags");
    FAILS(cullis_group_set(scene, 0, CULLIS_GROUP_FRONT_TO_BACK | CULLIS_GROUP_BACK_TO_FRONT), INVALID_ARGUMENT,
          "both");
    FAILS(cullis_group_map_create(scene, groups, 2, &made), LIMIT_EXCEEDED, "groups[1]");
    FAILS(cullis_group_map_create(scene, groups, UINT32_MAX, &made), LIMIT_EXCEEDED, "groups");
    FAILS(cullis_scene_reserve(scene, UINT32_MAX, 0), LIMIT_EXCEEDED, "instances");
    FAILS(cullis_scene_reserve(scene, 1000, UINT32_MAX), LIMIT_EXCEEDED, "meshes");
    UNWRITTEN(made), check_unchanged();

    for (int i = 0; i < 64; i++) OK(cullis_group_map_create(scene, groups, 1, &made));
    FAILS(cullis_group_map_create(scene, groups, 1, &made), LIMIT_EXCEEDED, "64");
    outputs[0].group_map = made;
    EQUAL(frame(), SEEN);
}

static void one_bad_value_refuses_a_whole_call(void) {
    // The first value of each array is good, and would show if it were applied.
    struct {
        cullis_mesh meshes[2];
        float matrices[2][16];
        double places[2][3];
        uint32_t flags[2];
        cullis_bounds bounds[2];
        float distances[2][2];
    } in = {{cube, cube}, {{[15] = 1}, {[15] = 1}}, .flags = {CULLIS_INSTANCE_HIDDEN}};
    double origins[2][3] = {{0}};
    cullis_instance_data data = {sizeof data,
                                 CULLIS_MATRIX_COLUMNS_4X4,
                                 .meshes.data = in.meshes,
                                 .transforms.data = in.matrices,
                                 .translations.data = in.places,
                                 .flags.data = in.flags,
                                 .bounds.data = in.bounds,
                                 .distances.data = in.distances,
                                 .distance_origins.data = origins,
                                 .vertex_offsets.data = (int32_t[]){0, -1}};
    cullis_instance made;
    POISON(made), frame();
#define BAD_DATA(value, change, result, words)                                                                         \
    WITH(value, change, cullis_instances_create(scene, 2, &data, &made), result, words);                               \
    WITH(value, change, cullis_instances_patch_list(scene, ids, 2, 0, &data), result, words)
    BAD_DATA(in, meshes[1] = 0, INVALID_ID, "meshes[1]");
    BAD_DATA(in, matrices[1][12] = NAN, INVALID_ARGUMENT, "transforms[1]");
    BAD_DATA(in, matrices[1][0] = 2e12f, INVALID_ARGUMENT, "transforms[1]");
    BAD_DATA(in, matrices[1][3] = 5, INVALID_ARGUMENT, "transforms[1]");
    BAD_DATA(in, places[1][2] = INFINITY, INVALID_ARGUMENT, "translations[1]");
    BAD_DATA(in, flags[1] = 128, INVALID_ARGUMENT, "flags[1]");
    BAD_DATA(in, distances[1][0] = -1, INVALID_ARGUMENT, "distances[1]");
    BAD_DATA(in, distances[1][1] = NAN, INVALID_ARGUMENT, "distances[1]");
    BAD_DATA(in, bounds[1].min[0] = 1, INVALID_ARGUMENT, "bounds[1]");
    for (int i = 0; i < 2; i++) {
        origins[1][i] = i ? NAN : 2e18;
        FAILS(cullis_instances_patch_list(scene, ids, 2, 0, &data), INVALID_ARGUMENT, "distance_origins[1]");
        origins[1][i] = 0;
    }
    BAD_DATA(data, distance_origins.stride = 16, INVALID_ARGUMENT, "distance_origins");
    BAD_DATA(data, vertex_offsets.stride = 2, INVALID_ARGUMENT, "vertex_offsets");
    BAD_DATA(data, matrix = 0, INVALID_ARGUMENT, "data.matrix");
    BAD_DATA(data, matrix = 5, INVALID_ARGUMENT, "data.matrix");
    BAD_DATA(data, reset = 8, INVALID_ARGUMENT, "data.reset");
    BAD_DATA(data, reset = CULLIS_RESET_DISTANCE_ORIGIN, INVALID_ARGUMENT, "reset of the distance origin");
    BAD_DATA(data, reset = CULLIS_RESET_BOUNDS, INVALID_ARGUMENT, "reset");
    BAD_DATA(data, reserved = 1, INVALID_ARGUMENT, "data.reserved");
    BAD_DATA(data, transforms.stride = 48, INVALID_ARGUMENT, "transforms");
    FAILS(cullis_instances_create(scene, 0, &data, &made), INVALID_ARGUMENT, "count is 0");
    FAILS(cullis_instances_create(scene, UINT32_MAX, &data, &made), LIMIT_EXCEEDED, "count");
    FAILS(cullis_instances_destroy_list(scene, ids, 2, 4), INVALID_ARGUMENT, "ids");
    FAILS(cullis_instances_destroy_list(scene, ids, UINT32_MAX, 0), LIMIT_EXCEEDED, "count");
    cullis_instance twice[3] = {ids[0], ids[1], ids[0]};
    FAILS(cullis_instances_destroy_list(scene, twice, 3, 0), INVALID_ARGUMENT, "ids[2]");
    UNWRITTEN(made), check_unchanged();
}

static void stale_null_and_foreign_ids_are_refused(void) {
    cullis_mesh_desc desc = cube_desc();
    cullis_scene* other;
    uint64_t meshes[3] = {0}, instances[3] = {0}, maps[3] = {0}, made;
    uint32_t hidden = CULLIS_INSTANCE_HIDDEN;
    OK(cullis_scene_create(context, &other));
    for (int i = 1; i < 3; i++) {
        cullis_scene* owner = i == 1 ? scene : other;
        OK(cullis_mesh_create(owner, &desc, &meshes[i]));
        OK(cullis_group_map_create(owner, NULL, 0, &maps[i]));
        instances[i] = add_at(owner, meshes[i], 0, 0, -3, 1);
    }
    OK(cullis_instances_destroy(scene, instances[1], 1));
    OK(cullis_mesh_destroy(scene, meshes[1]));
    OK(cullis_group_map_destroy(scene, maps[1]));
    // Their places are taken again.
    OK(cullis_mesh_create(scene, &desc, &made));
    OK(cullis_group_map_create(scene, NULL, 0, &made));
    OK(cullis_instances_destroy(scene, ids[1], 1));
    cullis_instance replaced = add_at(scene, cube, 0, 0, 10, 1);
    CHECK(CULLIS_SLOT(replaced) == 1 && replaced != ids[1]);
    instances[1] = ids[1];
    frame();

    for (int i = 0; i < 3; i++) {
        cullis_instance_data hide = {sizeof hide, .flags = {&hidden, .repeat = 1}};
        cullis_instance_data remesh = {sizeof remesh, .meshes = {.data = &meshes[i]}};
        cullis_layout layout = CULLIS_INIT(cullis_layout);
        cullis_instance list[2] = {ids[0], instances[i]};
        FAILS(cullis_mesh_replace(scene, meshes[i], &desc), INVALID_ID, "mesh");
        FAILS(cullis_mesh_destroy(scene, meshes[i]), INVALID_ID, "mesh");
        FAILS(cullis_instances_create(scene, 1, &remesh, &made), INVALID_ID, "meshes[0]");
        FAILS(cullis_instances_patch(scene, instances[i], 1, &hide), INVALID_ID, "first");
        FAILS(cullis_instances_destroy(scene, instances[i], 1), INVALID_ID, "first");
        FAILS(cullis_instances_patch_list(scene, list, 2, 0, &hide), INVALID_ID, "ids[1]");
        FAILS(cullis_instances_destroy_list(scene, list, 2, 0), INVALID_ID, "ids[1]");
        FAILS(cullis_group_map_destroy(scene, maps[i]), INVALID_ID, "group_map");
        if (i)
            WITH(outputs[0], group_map = maps[i], cullis_scene_layout(scene, outputs, &layout), INVALID_ID,
                 "group_map");
    }
    FAILS(cullis_instances_destroy(scene, ids[0], 2), INVALID_ID, "count is 2");
    FAILS(cullis_instances_destroy(scene, ids[0], UINT32_MAX), INVALID_ID, "count");
    cullis_scene_destroy(other);
    check_unchanged();
}

static void bad_culls_write_nothing(void) {
    cullis_buffer_range stale = new_buffer();
    uint32_t words[WORDS];
    OK(cullis_buffer_destroy(context, stale.buffer));
    OK(cullis_frame_begin(context, NULL));
#define BAD_CULL(value, change, result, words) WITH(value, change, cullis_cull_early(&cull, 1, NULL), result, words)
    BAD_CULL(cull, flags = 1u << 31, INVALID_ARGUMENT, "cull.flags");
    BAD_CULL(cull, occlusion = 3, INVALID_ARGUMENT, "cull.occlusion");
    BAD_CULL(cull, reserved = 1, INVALID_ARGUMENT, "culls[0].reserved");
    BAD_CULL(cull, min_pixels = NAN, INVALID_ARGUMENT, "min_pixels");
    BAD_CULL(camera, flags = 65, INVALID_ARGUMENT, "camera.flags");
    BAD_CULL(camera, flags &= ~CULLIS_CAMERA_REVERSED_DEPTH, INVALID_ARGUMENT, "REVERSED_DEPTH");
    BAD_CULL(camera, reserved = 1, INVALID_ARGUMENT, "camera.reserved");
    BAD_CULL(camera, view[13] = NAN, INVALID_ARGUMENT, "camera.view[13]");
    BAD_CULL(camera, view[15] = 0, INVALID_ARGUMENT, "camera.view");
    BAD_CULL(camera, projection[0] = 0, INVALID_ARGUMENT, "camera.projection");
    BAD_CULL(camera, origin[1] = INFINITY, INVALID_ARGUMENT, "camera.origin");
    BAD_CULL(camera, viewport.width = -1, INVALID_ARGUMENT, "camera.viewport");
    BAD_CULL(camera, viewport.y = 16384, LIMIT_EXCEEDED, "camera.viewport");
    BAD_CULL(camera, viewport.max_depth = NAN, INVALID_ARGUMENT, "camera.viewport");
    BAD_CULL(camera, samples = 3, INVALID_ARGUMENT, "camera.samples");
    BAD_CULL(camera, pixel_margin = -1, INVALID_ARGUMENT, "camera.pixel_margin");
    BAD_CULL(camera, depth_margin = NAN, INVALID_ARGUMENT, "camera.depth_margin");
    BAD_CULL(camera, depth_encoding = CULLIS_DEPTH_ENCODING_LINEAR, INVALID_ARGUMENT, "camera.depth_encoding");
    BAD_CULL(camera, depth_far = 100, INVALID_ARGUMENT, "depth_far 100");
    BAD_CULL(camera, clip_planes[7][0] = NAN, INVALID_ARGUMENT, "camera.clip_planes[7]");
    BAD_CULL(camera, clip_planes[0][3] = 1, INVALID_ARGUMENT, "camera.clip_planes[0]");
    BAD_CULL(cull, meshlet_budget = UINT32_MAX, LIMIT_EXCEEDED, "meshlet_budget");
    cullis_detail detail = CULLIS_INIT(cullis_detail);
    cull.detail = &detail;
    BAD_CULL(detail, pixels = -1, INVALID_ARGUMENT, "detail.pixels");
    BAD_CULL(detail, bias = 33, INVALID_ARGUMENT, "detail.bias");
    BAD_CULL(detail, reference_height = NAN, INVALID_ARGUMENT, "detail.reference_height");
    BAD_CULL(detail, hysteresis = 2, INVALID_ARGUMENT, "detail.hysteresis");
    BAD_CULL(detail, fade = 2, INVALID_ARGUMENT, "detail.fade");
    BAD_CULL(detail, cone_bias = 2, INVALID_ARGUMENT, "detail.cone_bias");
    BAD_CULL(detail, reserved = 1, INVALID_ARGUMENT, "detail.reserved");
    cull.output_count = 2;
    BAD_CULL(outputs[1], indices = outputs[2].commands, INVALID_ARGUMENT, "outputs[1].indices");
    BAD_CULL(outputs[1], entries_per_task = 2, INVALID_ARGUMENT, "outputs[1].entries_per_task");
    BAD_CULL(outputs[1], form = 9, INVALID_ARGUMENT, "outputs[1].form");
    BAD_CULL(outputs[1], list = 3, INVALID_ARGUMENT, "outputs[1].list");
    BAD_CULL(outputs[1], flags = 32, INVALID_ARGUMENT, "outputs[1].flags");
    BAD_CULL(outputs[1], skip_layers = 1, INVALID_ARGUMENT, "outputs[1].skip_layers");
    BAD_CULL(outputs[1], flags = CULLIS_OUTPUT_READ_BACK, INVALID_ARGUMENT, "outputs[1] is read back");
    BAD_CULL(outputs[1], form = CULLIS_FORM_VISIBILITY, INVALID_ARGUMENT, "outputs[1].commands is given");
    BAD_CULL(outputs[1], group_map = 1, INVALID_ID, "outputs[1].group_map");
    BAD_CULL(outputs[1], commands.buffer = 0, INVALID_ARGUMENT, "outputs[1].commands.buffer");
    BAD_CULL(outputs[1], commands = stale, INVALID_ID, "outputs[1].commands.buffer");
    BAD_CULL(outputs[1], commands.size = 16, INVALID_ARGUMENT, "outputs[1].commands holds 16 bytes");
    BAD_CULL(outputs[1], instances.offset = 2, INVALID_ARGUMENT, "outputs[1].instances.offset");
    BAD_CULL(outputs[1], instances.offset = 4, INVALID_ARGUMENT, "outputs[1].instances.size");
    BAD_CULL(outputs[1], instances.offset = UINT64_MAX - 3, INVALID_ARGUMENT, "outputs[1].instances");
    BAD_CULL(outputs[1], counts = outputs[2].commands, INVALID_ARGUMENT, "outputs[1].counts");
    BAD_CULL(outputs[1], instances = outputs[0].commands, INVALID_ARGUMENT, "outputs[1].instances overlaps");
    FAILS(cullis_cull_early(&cull, 1, words), INVALID_ARGUMENT, "command_buffer");
    read_words(outputs[0].commands, words);
    CHECK(all_bytes(words, 0, sizeof words, 0));
    OK(cullis_cull_early(&cull, 1, NULL));
    EQUAL(drawn(outputs), SEEN | OCCLUDED);
}

static void bad_depth_leaves_the_late_stage_to_be_recorded(void) {
    const float texel = 0;
    cullis_depth small = CULLIS_INIT(cullis_depth), stale = wall;
    OK(cullis_image_create(context, 1, 1, &texel, &small));
    frame();
    set_wall(5, 0);
    OK(cullis_image_destroy(context, stale.image));
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(&cull, 1, NULL));
#define BAD_DEPTH(change, result, words)                                                                               \
    WITH(wall, change, cullis_view_build_pyramid(view, &wall, NULL), result, words);                                   \
    WITH(wall, change, cullis_cull_late(&cull, 1, NULL), result, words)
    BAD_DEPTH(format = 4, INVALID_ARGUMENT, "depth.format");
    BAD_DEPTH(format = CULLIS_FORMAT_D16, INVALID_ARGUMENT, "depth");
    BAD_DEPTH(image = 0, INVALID_ARGUMENT, "depth.image");
    BAD_DEPTH(image = stale.image, INVALID_ID, "depth.image");
    BAD_DEPTH(width = 16385, LIMIT_EXCEEDED, "depth");
    BAD_DEPTH(width = SIDE + 1, INVALID_ARGUMENT, "depth");
    BAD_DEPTH(samples = 4, INVALID_ARGUMENT, "depth.samples");
    BAD_DEPTH(camera_index = 1, INVALID_ARGUMENT, "camera_index is 1");
    BAD_DEPTH(reserved = 1, INVALID_ARGUMENT, "depth.reserved");
    WITH(cull, depths = &small, cullis_cull_late(&cull, 1, NULL), INVALID_ARGUMENT, "camera.viewport");
    OK(cullis_cull_late(&cull, 1, NULL));
    OK(cullis_frame_end(context));
    EQUAL(drawn(outputs), SEEN | OCCLUDED);
}

static void bad_buffers_images_and_stages(void) {
    uint64_t buffer = outputs[0].commands.buffer, words[4];
    cullis_buffer_range range;
    cullis_depth depth;
    cullis_access access;
    const float texel = 0;
    uint32_t count;
    POISON(words), POISON(range), POISON_SIZED(depth), POISON(access), POISON(count);
    FAILS(cullis_buffer_create(context, UINT64_MAX, &range), LIMIT_EXCEEDED, "size");
    FAILS(cullis_buffer_read(context, buffer, 2, 4, words), INVALID_ARGUMENT, "offset is 2");
    FAILS(cullis_buffer_read(context, buffer, 0, 6, words), INVALID_ARGUMENT, "size is 6");
    FAILS(cullis_buffer_read(context, buffer, 4 * WORDS, 4, words), INVALID_ARGUMENT, "size is 4");
    FAILS(cullis_buffer_write(context, buffer, 4 * WORDS - 4, 8, words), INVALID_ARGUMENT, "size is 8");
    FAILS(cullis_buffer_write(context, buffer, 0, UINT64_MAX, words), INVALID_ARGUMENT, "size");
    OK(cullis_buffer_destroy(context, buffer));
    FAILS(cullis_buffer_destroy(context, buffer), INVALID_ID, "buffer");
    FAILS(cullis_buffer_read(context, buffer, 0, 4, words), INVALID_ID, "buffer");
    FAILS(cullis_buffer_write(context, buffer, 0, 4, words), INVALID_ID, "buffer");
    FAILS(cullis_buffer_native(context, buffer, words), INVALID_ID, "buffer");
    FAILS(cullis_image_destroy(context, 0), INVALID_ID, "image");
    FAILS(cullis_image_create(context, 0, 1, &texel, &depth), INVALID_ARGUMENT, "width");
    FAILS(cullis_image_create(context, 1, 16385, &texel, &depth), LIMIT_EXCEEDED, "height");
    FAILS(cullis_image_import(context, &(cullis_native_image){32, .format = 4}, &depth), INVALID_ARGUMENT, "format");
    FAILS(cullis_stage_accesses(4, outputs, 1, &access, 1, sizeof access, &count), INVALID_ARGUMENT, "stage is 4");
    FAILS(cullis_stage_accesses(1, outputs, 1, &access, 1, sizeof access, &count), INVALID_ARGUMENT, "capacity is 1");
    UNWRITTEN(words), UNWRITTEN(range), UNWRITTEN_SIZED(depth), UNWRITTEN(access), UNWRITTEN(count);

    OK(cullis_context_wait(context));
    CHECK(strstr(cullis_last_error(), "capacity is 1")); // a success leaves the message
}

void error_tests(void) {
    RUN(bad_contexts_views_and_frames);
    RUN(bad_meshes_and_groups);
    RUN(one_bad_value_refuses_a_whole_call);
    RUN(stale_null_and_foreign_ids_are_refused);
    RUN(bad_culls_write_nothing);
    RUN(bad_depth_leaves_the_late_stage_to_be_recorded);
    RUN(bad_buffers_images_and_stages);
}
