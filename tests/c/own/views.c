// Shadow views, views with several cameras, and several views in one call.
#include "support/world.h"

// Two more slots: high over what the camera sees, and ahead of an eye that is 10 to its right.
enum { ABOVE = 16, RIGHT = 32 };

static cullis_camera sun, eyes[2];
static cullis_shadow shadow;

static void set_up(void) {
    add_at(scene, cube, 0, 50, -10, 1);
    add_at(scene, cube, 10, 0, -3, 0.5f);
    // Straight down from y = 32 to -32, with a texel a unit.
    sun = (cullis_camera){sizeof sun, .viewport = {.width = SIDE, .height = SIDE},
                          .view = {[0] = 1, [6] = 1, [9] = -1, [15] = 1},
                          .projection = {[0] = 1 / 32.0f, [5] = 1 / 32.0f, [10] = -1 / 64.0f, [14] = 0.5f, [15] = 1}};
    shadow = (cullis_shadow){sizeof shadow, .viewer = &camera};
    eyes[0] = eyes[1] = camera, eyes[1].view[12] = -10;
}

static cullis_cull sun_cull(const cullis_output* output) {
    return (cullis_cull){sizeof cull, CULLIS_CULL_NO_EXACT_SIZE, view, &sun, output,
                         .occlusion = CULLIS_OCCLUSION_OFF, .shadow = &shadow};
}

static void a_shadow_view_keeps_casters_whose_shadows_are_seen(void) {
    const uint64_t casters = SEEN | TINY | OCCLUDED | ABOVE;
    set_up(), cull = sun_cull(outputs);
    EQUAL(frame(), casters);
    EQUAL(statistics().rejected_frustum, 2);
    // RIGHT is 4 from a place that the camera sees, and OUTSIDE 9.
    shadow.filter_radius = 6;
    EQUAL(frame(), casters | RIGHT);
    shadow.filter_radius = 0, shadow.receiver_margin = 6;
    EQUAL(frame(), casters | RIGHT);
    shadow.receiver_margin = 0, shadow.flags = CULLIS_SHADOW_NO_RECEIVERS;
    EQUAL(frame(), casters | RIGHT | OUTSIDE);
    shadow.flags = 0, shadow.viewer = NULL;
    EQUAL(frame(), casters | RIGHT | OUTSIDE);
    cull.shadow = NULL;
    EQUAL(frame(), SEEN | TINY | OCCLUDED | RIGHT | OUTSIDE);
}

static void shadow_flags_part_the_two_kinds_of_view(void) {
    const uint32_t flags[4] = {CULLIS_INSTANCE_NO_SHADOWS, 0, 0, CULLIS_INSTANCE_SHADOWS_ONLY};
    cullis_instance_data data = {sizeof data, .flags = {.data = flags}};
    OK(cullis_instances_patch_list(scene, ids, 4, 0, &data));
    set_up(), cull.occlusion = CULLIS_OCCLUSION_OFF;
    EQUAL(frame(), SEEN);
    cull = sun_cull(outputs);
    EQUAL(frame(), TINY | OCCLUDED | ABOVE);
    EQUAL(statistics().rejected_layers, 1);
}

static void frame_together(cullis_cull culls[3], cullis_depth second_eye) {
    second_eye.camera_index = 1;
    const cullis_depth both[2] = {second_eye, wall};
    culls[2].depths = both, culls[2].depth_count = 2;
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(culls, 3, NULL));
    WITH(culls[2], depth_count = 1, cullis_cull_late(culls, 3, NULL), INVALID_STATE, "camera 0");
    WITH(culls[2], depth_count = UINT32_MAX, cullis_cull_late(culls, 3, NULL), LIMIT_EXCEEDED, "depth_count");
    OK(cullis_cull_late(culls, 3, NULL));
    OK(cullis_frame_end(context));
}

static void a_camera_a_sun_and_two_eyes_in_one_call(void) {
    cullis_view* views[3] = {view};
    set_up();
    OK(cullis_scene_commit(scene));
    for (int i = 1; i < 3; i++) OK(cullis_view_create(scene, NULL, &views[i]));
    cullis_cull culls[3] = {
        cull, sun_cull(&outputs[1]), {sizeof cull, 0, views[2], eyes, &outputs[2], .camera_count = 2}};
    culls[1].view = views[1];
    frame_together(culls, wall);
    frame_together(culls, wall);
    EQUAL(drawn(&outputs[0]), SEEN);
    EQUAL(drawn(&outputs[1]), SEEN | TINY | OCCLUDED | ABOVE);
    EQUAL(drawn(&outputs[2]), SEEN | RIGHT);

    // Only the second eye's wall goes.
    set_wall(5, 0);
    cullis_depth open = wall;
    set_wall(5, SIDE);
    frame_together(culls, open);
    EQUAL(drawn(&outputs[0]), SEEN);
    EQUAL(drawn(&outputs[2]), SEEN | RIGHT | OCCLUDED);
    cullis_statistics stereo = CULLIS_INIT(cullis_statistics);
    EQUAL(statistics().drawn_late, 0);
    OK(cullis_view_statistics(views[2], &stereo));
    CHECK(stereo.drawn_early == 2 && stereo.drawn_late == 1);
    cullis_view_destroy(views[1]), cullis_view_destroy(views[2]);
}

static void the_most_views_and_cameras_fit_a_call(void) {
    static cullis_view* views[CULLIS_MAX_VIEWS];
    static cullis_cull culls[CULLIS_MAX_VIEWS];
    static cullis_output lists[CULLIS_MAX_VIEWS];
    static uint32_t changed[CULLIS_MAX_VIEWS];
    cullis_camera cameras[CULLIS_MAX_CAMERAS];
    cull.occlusion = CULLIS_OCCLUSION_OFF;
    for (uint32_t i = 0; i < COUNT(views); i++) {
        OK(cullis_view_create(scene, NULL, &views[i]));
        lists[i] = (cullis_output){sizeof lists[i], .commands = new_buffer(), .instances = new_buffer()};
        culls[i] = cull, culls[i].view = views[i], culls[i].outputs = &lists[i], culls[i].min_pixels = i % 2 ? 6 : 0;
    }
    for (uint32_t i = 0; i < COUNT(cameras); i++) cameras[i] = camera;
    cameras[CULLIS_MAX_CAMERAS - 1].view[14] = -13;
    culls[0].cameras = cull.cameras = cameras, cull.camera_count = CULLIS_MAX_CAMERAS;
    EQUAL(frame(), SEEN | OUTSIDE | OCCLUDED);

    OK(cullis_frame_begin(context, NULL));
    WITH(cull, camera_count++, cullis_cull_early(&cull, 1, NULL), LIMIT_EXCEEDED, "camera_count is 17");
    FAILS(cullis_cull_early(culls, COUNT(views) + 1, NULL), LIMIT_EXCEEDED, "count is 1025");
    FAILS(cullis_cull_late(culls, COUNT(views) + 1, NULL), LIMIT_EXCEEDED, "count is 1025");
    WITH(culls[0], camera_count = 2, cullis_cull_early(culls, COUNT(views), NULL), LIMIT_EXCEEDED,
         "cameras");
    OK(cullis_cull_early(culls, COUNT(views), NULL));
    culls[5].skip_layers = 1;
    FAILS(cullis_cull_changed(culls, COUNT(views), NULL), INVALID_ARGUMENT, "changed");
    OK(cullis_cull_changed(culls, COUNT(views), changed));
    for (uint32_t i = 0; i < COUNT(views); i++) EQUAL(changed[i], i == 5);
    OK(cullis_frame_end(context));
    for (uint32_t i = 0; i < COUNT(views); i++) {
        EQUAL(drawn(&lists[i]), i % 2 ? SEEN : SEEN | OCCLUDED);
        cullis_view_destroy(views[i]);
    }
}

static void one_bad_view_refuses_a_whole_call(void) {
    struct {
        cullis_cull culls[2];
    } in = {{cull, sun_cull(&outputs[1])}};
    cullis_scene* other;
    cullis_view* foreign;
    uint32_t words[WORDS];
    set_up();
    OK(cullis_view_create(scene, NULL, &in.culls[1].view));
    OK(cullis_scene_create(context, &other));
    OK(cullis_view_create(other, NULL, &foreign));
    OK(cullis_frame_begin(context, NULL));
#define BAD_CALL(value, change, words)                                                                                 \
    WITH(value, change, cullis_cull_early(in.culls, 2, NULL), INVALID_ARGUMENT, words)
    BAD_CALL(in, culls[1].view = NULL, "culls[1].view is null");
    BAD_CALL(in, culls[1].view = view, "view 1 repeats view 0");
    BAD_CALL(in, culls[1].view = foreign, "another scene");
    BAD_CALL(in, culls[1].outputs = outputs, "overlaps view 0's outputs[0]");
    BAD_CALL(in, culls[1].min_pixels = -1, "view 1");
    BAD_CALL(shadow, flags = 2, "shadow.flags");
    BAD_CALL(shadow, filter_radius = -1, "shadow.filter_radius");
    BAD_CALL(shadow, receiver_margin = -1, "shadow.receiver_margin");
    shadow.viewer = eyes;
    BAD_CALL(eyes[0], samples = 3, "shadow.viewer: camera.samples");
    BAD_CALL(eyes[0], reserved = 1, "shadow.viewer: camera.reserved");
    FAILS(cullis_cull_early(in.culls, 0, NULL), INVALID_ARGUMENT, "count is 0");
    FAILS(cullis_cull_late(in.culls, 2, NULL), INVALID_STATE, "no early stage");
    read_words(outputs[0].commands, words);
    CHECK(all_bytes(words, 0, sizeof words, 0));
    OK(cullis_cull_early(in.culls, 2, NULL));
    EQUAL(drawn(outputs), SEEN | OCCLUDED);
    cullis_view_destroy(in.culls[1].view), cullis_view_destroy(foreign), cullis_scene_destroy(other);
}

void view_tests(void) {
    RUN(a_shadow_view_keeps_casters_whose_shadows_are_seen);
    RUN(shadow_flags_part_the_two_kinds_of_view);
    RUN(a_camera_a_sun_and_two_eyes_in_one_call);
    RUN(the_most_views_and_cameras_fit_a_call);
    RUN(one_bad_view_refuses_a_whole_call);
}
