// The header's values are written apart from the code that acts on them, so each is pinned by what it does.
#include "support/world.h"

static void the_version_is_the_headers(void) {
    EQUAL(cullis_version(), CULLIS_VERSION);
    EQUAL(CULLIS_MAKE_VERSION(1, 2, 3), 0x010203);
}

static void two_phases_draw_what_comes_into_sight_at_once(void) {
    outputs[0].list = CULLIS_LIST_ALL, outputs[1].list = CULLIS_LIST_EARLY, outputs[2].list = CULLIS_LIST_LATE;
    cull.output_count = 3, cull.occlusion = CULLIS_OCCLUSION_TWO_PHASE;
    EQUAL(statistics().frame, 0);
    EQUAL(frame(), SEEN | OCCLUDED);
    EQUAL(frame(), SEEN);
    cullis_statistics before = statistics();
    CHECK(before.instances == 4 && before.rejected_frustum == 1 && before.rejected_size == 1);
    CHECK(before.rejected_occlusion == 1 && before.deferred == 1 && before.drawn_early == 1 && !before.drawn_late);
    CHECK(!before.uploaded_bytes && !before.overflowed && !before.rejected_layers);

    set_wall(5, 0);
    EQUAL(frame(), SEEN | OCCLUDED);
    EQUAL(drawn(&outputs[1]), SEEN);
    EQUAL(drawn(&outputs[2]), OCCLUDED);
    cullis_statistics after = statistics();
    CHECK(after.frame == before.frame + 1 && after.drawn_late == 1 && !after.rejected_occlusion);
}

static void occlusion_can_be_off_or_a_frame_late(void) {
    cull.occlusion = CULLIS_OCCLUSION_OFF;
    EQUAL(settled(), SEEN | OCCLUDED);
    cull.occlusion = CULLIS_OCCLUSION_LAST_FRAME;
    EQUAL(settled(), SEEN);
    set_wall(5, 0);
    EQUAL(frame(), SEEN);
    EQUAL(frame(), SEEN | OCCLUDED);
}

static uint64_t with_instance_flags(uint32_t flags) {
    cullis_instance_data data = {sizeof data, .flags = {&flags, .repeat = 1}};
    OK(cullis_instances_patch_list(scene, ids, 4, 0, &data));
    return settled();
}

static void each_instance_flag_skips_its_own_test(void) {
    EQUAL(with_instance_flags(CULLIS_INSTANCE_HIDDEN), 0);
    EQUAL(statistics().rejected_layers, 4);
    EQUAL(with_instance_flags(CULLIS_INSTANCE_NO_FRUSTUM), SEEN | OUTSIDE);
    EQUAL(with_instance_flags(CULLIS_INSTANCE_NO_SIZE), SEEN | TINY);
    EQUAL(with_instance_flags(CULLIS_INSTANCE_NO_OCCLUSION), SEEN | OCCLUDED);
    EQUAL(with_instance_flags(CULLIS_INSTANCE_NEVER_CULL), SEEN | OUTSIDE | TINY | OCCLUDED);
    EQUAL(with_instance_flags(CULLIS_INSTANCE_NEVER_CULL | CULLIS_INSTANCE_HIDDEN), 0);
    EQUAL(with_instance_flags(0), SEEN);
}

static void each_cull_flag_and_field_has_its_effect(void) {
    cull.flags = CULLIS_CULL_CAMERA_CUT;
    EQUAL(settled(), SEEN | OCCLUDED);
    cull.flags = CULLIS_CULL_NO_EXACT_SIZE;
    EQUAL(settled(), SEEN | TINY);
    cull.flags = CULLIS_CULL_NO_FRUSTUM;
    EQUAL(settled(), SEEN | OUTSIDE);
    cull.flags = CULLIS_CULL_KEEP_ALL;
    EQUAL(settled(), SEEN | OUTSIDE | TINY | OCCLUDED);

    uint32_t layers[4] = {1, 2, 3, 0};
    cullis_instance_data data = {sizeof data, .layers = {.data = layers}};
    OK(cullis_instances_patch_list(scene, ids, 4, 0, &data));
    cull.skip_layers = 1;
    EQUAL(frame(), OUTSIDE | TINY);
}

static void a_frozen_view_keeps_its_camera_and_pyramid(void) {
    EQUAL(settled(), SEEN);
    cull.flags = CULLIS_CULL_FREEZE, camera.origin[2] = 13, set_wall(5, 0);
    EQUAL(settled(), SEEN);
    cull.flags = 0;
    EQUAL(frame(), SEEN | OUTSIDE | OCCLUDED);
}

static void weighing_counts_triangles(void) {
    add_at(scene, cube, 1, 0, -20, 1);
    EQUAL(settled(), SEEN);
    CHECK(!statistics().triangles_drawn && !statistics().triangles_occluded);
    cull.flags = CULLIS_CULL_WEIGH;
    EQUAL(frame(), SEEN);
    CHECK(statistics().triangles_drawn == 12 && statistics().triangles_occluded == 24);
}

static void draw_distances_have_two_ends(void) {
    float distances[2] = {0, 10};
    cullis_instance_data data = {sizeof data, .distances = {distances, .repeat = 1}};
    cull.occlusion = CULLIS_OCCLUSION_OFF;
    OK(cullis_instances_patch_list(scene, ids, 4, 0, &data));
    EQUAL(frame(), SEEN);
    distances[0] = 5, distances[1] = 0;
    OK(cullis_instances_patch_list(scene, ids, 4, 0, &data));
    EQUAL(frame(), OCCLUDED);
    EQUAL(statistics().rejected_distance, 2);
}

static void a_distance_origin_can_be_set_and_reset(void) {
    const float distances[2] = {0, 10};
    const double origins[4][3] = {{0, 50, 0}, {0}, {0}, {0, 9, 0}};
    cullis_instance_data data = {sizeof data, .distances = {distances, .repeat = 1}, .distance_origins.data = origins};
    cullis_instance_data reset = {sizeof reset, .reset = CULLIS_RESET_DISTANCE_ORIGIN};
    cull.occlusion = CULLIS_OCCLUSION_OFF;
    OK(cullis_instances_patch_list(scene, ids, 4, 0, &data));
    EQUAL(frame(), OCCLUDED);
    OK(cullis_instances_patch_list(scene, ids, 4, 0, &reset));
    EQUAL(frame(), SEEN);
}

static void each_clip_plane_clips(void) {
    cull.occlusion = CULLIS_OCCLUSION_OFF;
    for (int i = 0; i < CULLIS_MAX_CLIP_PLANES; i++) {
        camera = basic_camera();
        camera.clip_planes[i][2] = i % 2 ? 1 : -1, camera.clip_planes[i][3] = i % 2 ? 10 : -10;
        EQUAL(frame(), i % 2 ? SEEN : OCCLUDED);
    }
}

static void min_pixels_drops_what_is_small(void) {
    cull.occlusion = CULLIS_OCCLUSION_OFF, cull.min_pixels = 6;
    EQUAL(frame(), SEEN);
    EQUAL(statistics().rejected_size, 2);
}

static void lines_and_points_are_never_too_small(void) {
    cullis_mesh_desc desc = cube_desc();
    desc.flags = CULLIS_MESH_LINES_OR_POINTS;
    OK(cullis_mesh_replace(scene, cube, &desc));
    EQUAL(settled(), SEEN | TINY);
}

static void own_bounds_can_be_set_and_reset(void) {
    cullis_bounds ahead = {{-1, -1, -14}, {1, 1, -13}, 0};
    cullis_instance_data set = {sizeof set, .bounds = {.data = &ahead}};
    cullis_instance_data reset = {sizeof reset, .reset = CULLIS_RESET_BOUNDS};
    OK(cullis_instances_patch(scene, ids[1], 1, &set));
    EQUAL(settled(), SEEN | OUTSIDE);
    OK(cullis_instances_patch(scene, ids[1], 1, &reset));
    EQUAL(settled(), SEEN);
}

static void camera_flags_of_the_rasteriser(void) {
    camera.flags = CULLIS_CAMERA_REVERSED_DEPTH | CULLIS_CAMERA_CUSTOM_SAMPLES;
    EQUAL(settled(), SEEN | TINY);
    camera.flags = CULLIS_CAMERA_REVERSED_DEPTH | CULLIS_CAMERA_CONSERVATIVE;
    EQUAL(settled(), SEEN | TINY | OCCLUDED);
}

static void y_up_turns_the_depth_image_over(void) {
    enum { ABOVE = 16, BELOW = 32 };
    add_at(scene, cube, 0, 10, -20, 1);
    add_at(scene, cube, 0, -10, -20, 1);
    set_wall(5, SIDE / 2);
    EQUAL(settled() & (ABOVE | BELOW), BELOW);
    camera.flags |= CULLIS_CAMERA_Y_UP;
    EQUAL(settled() & (ABOVE | BELOW), ABOVE);
}

static void camera_flags_of_the_depth_range(void) {
    // Orthographic, with clip depth -z / 15: 0.2 for SEEN, -0.67 for OUTSIDE and 1.33 for OCCLUDED.
    const float projection[16] = {[0] = 0.1f, [5] = 0.1f, [10] = -1 / 15.0f, [15] = 1};
    memcpy(camera.projection, projection, sizeof projection);
    cull.occlusion = CULLIS_OCCLUSION_OFF;
    camera.flags = 0;
    EQUAL(frame(), SEEN);
    camera.flags = CULLIS_CAMERA_DEPTH_MINUS_ONE_TO_ONE;
    EQUAL(frame(), SEEN | OUTSIDE);
    camera.flags = CULLIS_CAMERA_DEPTH_CLAMP;
    EQUAL(frame(), SEEN | OUTSIDE | OCCLUDED);
}

static void the_cameras_origin_and_margins_arrive(void) {
    camera.pixel_margin = 1;
    EQUAL(settled(), SEEN | TINY);
    camera.pixel_margin = 0, camera.depth_margin = 0.5f;
    EQUAL(settled(), SEEN | OCCLUDED);
    camera.depth_margin = 0, camera.origin[2] = 13;
    EQUAL(settled(), OUTSIDE);
}

// The wall holds 0.02, which with reversed depth is 98% of the way. What it may hide starts 19 away.
static void the_depth_encoding_says_where_the_wall_is(void) {
    camera.depth_encoding = CULLIS_DEPTH_ENCODING_LINEAR, camera.depth_far = 19.2f;
    EQUAL(settled(), SEEN);
    camera.depth_near = 18;
    EQUAL(settled(), SEEN | OCCLUDED);
    camera.depth_near = 0, camera.depth_far = 20;
    EQUAL(settled(), SEEN | OCCLUDED);
    camera.depth_encoding = CULLIS_DEPTH_ENCODING_LOGARITHMIC;
    EQUAL(settled(), SEEN);
    camera.depth_factor = 0.01f;
    EQUAL(settled(), SEEN | OCCLUDED);
}

static void only_a_timed_frame_has_times(void) {
    cullis_device_info info = CULLIS_INIT(cullis_device_info);
    OK(cullis_context_info(context, &info));
    CHECK(info.name[0] && info.max_instances >= 1 << 20);
    frame();
    cullis_statistics plain = statistics();
    CHECK(plain.uploaded_bytes && !plain.upload_ns && !plain.early_ns && !plain.pyramid_ns && !plain.late_ns);

    cullis_frame timed = {sizeof timed, CULLIS_FRAME_TIMED, .number = plain.frame + 10};
    add_at(scene, cube, 0, 0, 10, 1);
    OK(cullis_scene_commit(scene));
    OK(cullis_frame_begin(context, &timed));
    OK(cullis_cull_early(&cull, 1, NULL));
    OK(cullis_cull_late(&cull, 1, NULL));
    OK(cullis_frame_end(context));
    cullis_statistics found = statistics();
    EQUAL(found.frame, timed.number);
    CHECK(!plain.occlusion_ns && found.occlusion_ns >= found.pyramid_ns + found.late_ns);
    EQUAL(found.upload_ns && found.early_ns && found.pyramid_ns && found.late_ns,
          !!(info.flags & CULLIS_DEVICE_TIMESTAMPS));
}

void constant_tests(void) {
    RUN(the_version_is_the_headers);
    RUN(two_phases_draw_what_comes_into_sight_at_once);
    RUN(occlusion_can_be_off_or_a_frame_late);
    RUN(each_instance_flag_skips_its_own_test);
    RUN(each_cull_flag_and_field_has_its_effect);
    RUN(a_frozen_view_keeps_its_camera_and_pyramid);
    RUN(weighing_counts_triangles);
    RUN(draw_distances_have_two_ends);
    RUN(a_distance_origin_can_be_set_and_reset);
    RUN(each_clip_plane_clips);
    RUN(min_pixels_drops_what_is_small);
    RUN(lines_and_points_are_never_too_small);
    RUN(own_bounds_can_be_set_and_reset);
    RUN(camera_flags_of_the_rasteriser);
    RUN(y_up_turns_the_depth_image_over);
    RUN(camera_flags_of_the_depth_range);
    RUN(the_cameras_origin_and_margins_arrive);
    RUN(the_depth_encoding_says_where_the_wall_is);
    RUN(only_a_timed_frame_has_times);
}
