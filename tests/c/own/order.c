// Calls out of order, and handles destroyed in any.
#include "support/world.h"

static void stages_need_an_open_frame(void) {
    cullis_buffer_range range;
    POISON(range), frame();
    FAILS(cullis_frame_end(context), INVALID_STATE, "no frame is open");
    FAILS(cullis_scene_upload(scene, NULL), INVALID_STATE, "no frame is open");
    FAILS(cullis_cull_early(&cull, 1, NULL), INVALID_STATE, "no frame is open");
    FAILS(cullis_view_build_pyramid(view, &wall, NULL), INVALID_STATE, "no frame is open");
    FAILS(cullis_cull_late(&cull, 1, NULL), INVALID_STATE, "no frame is open");
    FAILS(cullis_scene_buffer(scene, CULLIS_COLUMN_TRANSFORMS, &range), INVALID_STATE, "no frame is open");
    OK(cullis_frame_abandon(context));
    FAILS(cullis_frame_abandon(context), INVALID_STATE, "no frame");
    UNWRITTEN(range);
    EQUAL(settled(), SEEN);
}

static void stages_keep_their_order(void) {
    cullis_buffer_range range;
    frame();
    OK(cullis_frame_begin(context, NULL));
    FAILS(cullis_frame_begin(context, NULL), INVALID_STATE, "still open");
    FAILS(cullis_frames_finished(context, UINT64_MAX), INVALID_ARGUMENT, "still open");
    FAILS(cullis_view_build_pyramid(view, &wall, NULL), INVALID_STATE, "no early stage");
    FAILS(cullis_cull_late(&cull, 1, NULL), INVALID_STATE, "no early stage");
    FAILS(cullis_scene_buffer(scene, CULLIS_COLUMN_TRANSFORMS, &range), INVALID_STATE, "not been uploaded");
    OK(cullis_cull_early(&cull, 1, NULL));
    FAILS(cullis_cull_early(&cull, 1, NULL), INVALID_STATE, "late stage");
    WITH(cull, depths = NULL, cullis_cull_late(&cull, 1, NULL), INVALID_STATE, "depth");
    FAILS(cullis_frame_end(context), INVALID_STATE, "late stage");
    OK(cullis_view_build_pyramid(view, &wall, NULL));
    OK(cullis_cull_late(&(cullis_cull){sizeof cull, .view = view}, 1, NULL));
    FAILS(cullis_cull_late(&cull, 1, NULL), INVALID_STATE, "late stage");
    OK(cullis_view_build_pyramid(view, &wall, NULL));
    OK(cullis_frame_end(context));
    EQUAL(drawn(outputs), SEEN);
}

static void a_group_map_needs_a_commit(void) {
    OK(cullis_group_map_create(scene, NULL, 0, &outputs[0].group_map));
    OK(cullis_frame_begin(context, NULL));
    FAILS(cullis_cull_early(&cull, 1, NULL), INVALID_ID, "commit it first");
    OK(cullis_frame_end(context));
    EQUAL(settled(), SEEN);
}

static void a_frame_can_end_once_a_deferring_view_is_gone(void) {
    frame();
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(&cull, 1, NULL));
    cullis_view_destroy(view), view = NULL;
    OK(cullis_frame_end(context));
}

static void a_frame_can_end_once_a_deferring_views_scene_is_gone(void) {
    frame();
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(&cull, 1, NULL));
    cullis_scene_destroy(scene), scene = NULL;
    FAILS(cullis_cull_late(&cull, 1, NULL), INVALID_STATE, "scene has been destroyed");
    OK(cullis_frame_end(context));
}

static const char* order;

static void handles_are_destroyed_in_order(void) {
    EQUAL(frame(), SEEN | OCCLUDED);
    OK(cullis_frame_begin(context, NULL));
    for (const char* next = order; *next; next++) {
        if (*next == 'c') cullis_context_destroy(context), context = NULL;
        if (*next == 's') cullis_scene_destroy(scene), scene = NULL;
        if (*next == 'v') cullis_view_destroy(view), view = NULL;
        if (view) FAILS(cullis_cull_early(&cull, 1, NULL), INVALID_STATE, "has been destroyed");
        if (scene && !context) FAILS(cullis_scene_upload(scene, NULL), INVALID_STATE, "context has been destroyed");
        if (scene) add_four(scene, cube, ids);
    }
}

void order_tests(void) {
    RUN(stages_need_an_open_frame);
    RUN(stages_keep_their_order);
    RUN(a_group_map_needs_a_commit);
    RUN(a_frame_can_end_once_a_deferring_view_is_gone);
    RUN(a_frame_can_end_once_a_deferring_views_scene_is_gone);
    const char* orders[6] = {"csv", "cvs", "scv", "svc", "vcs", "vsc"};
    for (int i = 0; i < 6; i++) {
        char name[32] = "destroying_in_the_order_";
        order = orders[i];
        run_test(strcat(name, order), handles_are_destroyed_in_order);
    }
}
