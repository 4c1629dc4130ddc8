// Contexts: their features and self-tests, moving a scene between them, and what belongs to another.
#include "support/world.h"

static cullis_device_info info_of(cullis_context* of) {
    cullis_device_info info = CULLIS_INIT(cullis_device_info);
    OK(cullis_context_info(of, &info));
    return info;
}

static void a_self_test_passes_beside_a_cull(void) {
    EQUAL(info_of(context).self_test, CULLIS_SELF_TEST_NOT_RUN);
    frame();
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(&cull, 1, NULL));
    FAILS(cullis_context_self_test(context, 0, &cull), INVALID_ARGUMENT, "command_buffer");
    OK(cullis_context_self_test(context, CULLIS_FEATURE_OCCLUSION, NULL));
    OK(cullis_cull_late(&cull, 1, NULL));
    OK(cullis_frame_end(context));
    OK(cullis_context_wait(context));
    EQUAL(info_of(context).self_test, CULLIS_SELF_TEST_PASSED);
    EQUAL(drawn(outputs), SEEN);
}

// Hands back zeros for all that the kernels should have written.
static void replay_without_running(cullis_context* replayed) {
    static const char nothing[1 << 20];
    for (cullis_step step = CULLIS_INIT(cullis_step); OK(cullis_replay_next(replayed, &step)), step.kind;) {
        if (step.kind != CULLIS_STEP_KIND_READ_BACK) continue;
        CHECK(step.bytes <= sizeof nothing);
        OK(cullis_replay_deliver(replayed, step.ticket, nothing, step.bytes));
    }
}

static void wrong_answers_fall_back_and_then_fail(void) {
    const cullis_self_test verdicts[2] = {CULLIS_SELF_TEST_FELL_BACK, CULLIS_SELF_TEST_FAILED};
    cullis_context* replayed = replay_context(CULLIS_REPLAY_TUNED_KERNELS);
    OK(cullis_frame_begin(replayed, NULL));
    OK(cullis_context_self_test(replayed, 0, NULL));
    OK(cullis_frame_abandon(replayed));
    EQUAL(info_of(replayed).self_test, CULLIS_SELF_TEST_NOT_RUN);
    for (int i = 0; i < 2; i++) {
        OK(cullis_frame_begin(replayed, NULL));
        EQUAL(info_of(replayed).flags & CULLIS_DEVICE_TUNED_KERNELS, i == 0);
        OK(cullis_context_self_test(replayed, 0, NULL));
        FAILS(cullis_context_self_test(replayed, 0, NULL), INVALID_STATE, "last self-test");
        OK(cullis_frame_end(replayed));
        EQUAL(info_of(replayed).self_test, CULLIS_SELF_TEST_PENDING);
        replay_without_running(replayed);
        EQUAL(info_of(replayed).self_test, verdicts[i]);
    }
    cullis_context_destroy(replayed);
}

static void attaching_commits_and_forgets_the_history(void) {
    cullis_context* other = replay_context(0);
    EQUAL(settled(), SEEN);
    cullis_instance added = add_at(scene, cube, 1, 0, -3, 0.5f);
    OK(cullis_scene_attach(scene, other));
    cullis_context_destroy(other);
    OK(cullis_scene_attach(scene, context));
    EQUAL(statistics().frame, 0);
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(&cull, 1, NULL));
    OK(cullis_frame_end(context));
    EQUAL(drawn(outputs), SEEN | OCCLUDED | 1 << CULLIS_SLOT(added));

    OK(cullis_instances_destroy(scene, added, 1));
    OK(cullis_scene_attach(scene, context)); // where it already is
    EQUAL(settled(), SEEN);
}

static void a_scene_stays_if_the_other_device_is_too_small(void) {
    const cullis_replay replay = CULLIS_INIT(cullis_replay);
    cullis_context_desc desc = {sizeof desc, .replay = &replay, .max_binding_bytes = 131072};
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}};
    cullis_context* small;
    cullis_instance first;
    OK(cullis_context_create(&desc, &small));
    uint32_t count = info_of(small).max_instances;
    OK(cullis_instances_create(scene, count, &data, &first));
    OK(cullis_instances_destroy(scene, first, count));
    frame();
    FAILS(cullis_scene_attach(scene, small), LIMIT_EXCEEDED, "slots");
    cullis_context_destroy(small);
    check_unchanged();
}

static void ids_of_another_kind_are_refused(void) {
    const uint64_t buffer = outputs[0].commands.buffer;
    cullis_group_map map;
    OK(cullis_group_map_create(scene, NULL, 0, &map));
    const uint64_t all[5] = {cube, ids[0], map, buffer, wall.image};
    frame();
    for (int i = 0; i < 5; i++) {
        if (i != 0) FAILS(cullis_mesh_destroy(scene, all[i]), INVALID_ID, "mesh");
        if (i != 1) FAILS(cullis_instances_destroy(scene, all[i], 1), INVALID_ID, "first");
        if (i != 2) FAILS(cullis_group_map_destroy(scene, all[i]), INVALID_ID, "group_map");
        if (i != 3) FAILS(cullis_buffer_destroy(context, all[i]), INVALID_ID, "buffer");
        if (i != 4) FAILS(cullis_image_destroy(context, all[i]), INVALID_ID, "image");
    }
    check_unchanged();
}

static void what_is_another_contexts_is_refused(void) {
    static const float texels[SIDE * SIDE];
    cullis_mesh_desc desc = cube_desc();
    cullis_context* other;
    cullis_scene* other_scene;
    cullis_mesh other_mesh;
    cullis_buffer_range range;
    cullis_depth depth = CULLIS_INIT(cullis_depth);
    cullis_explanation why = CULLIS_INIT(cullis_explanation);
    cullis_cull both[2] = {cull, cull};
    OK(cullis_context_create(NULL, &other));
    OK(cullis_buffer_create(other, 4 * WORDS, &range));
    OK(cullis_image_create(other, SIDE, SIDE, texels, &depth));
    OK(cullis_scene_create(other, &other_scene));
    OK(cullis_mesh_create(other_scene, &desc, &other_mesh));
    OK(cullis_view_create(other_scene, NULL, &both[1].view));
    cullis_instance foreign = add_at(other_scene, other_mesh, 0, 0, -3, 1);
    both[1].outputs = &outputs[1], frame();

    FAILS(cullis_view_explain(view, foreign, &why), INVALID_ID, "instance");
    FAILS(cullis_buffer_destroy(context, range.buffer), INVALID_ID, "buffer");
    FAILS(cullis_image_destroy(context, depth.image), INVALID_ID, "image");
    OK(cullis_frame_begin(context, NULL));
    FAILS(cullis_scene_upload(other_scene, NULL), INVALID_STATE, "no frame is open");
    FAILS(cullis_cull_early(&both[1], 1, NULL), INVALID_ID, "outputs[0].commands.buffer");
    FAILS(cullis_cull_early(both, 2, NULL), INVALID_ARGUMENT, "another scene");
    WITH(outputs[0], commands = range, cullis_cull_early(&cull, 1, NULL), INVALID_ID, "outputs[0].commands.buffer");
    OK(cullis_cull_early(&cull, 1, NULL));
    FAILS(cullis_cull_late(both, 2, NULL), INVALID_ARGUMENT, "another scene");
    WITH(cull, depths = &depth, cullis_cull_late(&cull, 1, NULL), INVALID_ID, "image");
    OK(cullis_cull_late(&cull, 1, NULL));
    OK(cullis_frame_end(context));
    cullis_view_destroy(both[1].view), cullis_scene_destroy(other_scene), cullis_context_destroy(other);
    check_unchanged();
}

static uint32_t kernels_for(cullis_feature_flags features) {
    cullis_context* replayed = replay_context(CULLIS_REPLAY_TUNED_KERNELS);
    uint32_t count = 0;
    OK(cullis_context_prewarm(replayed, features));
    for (cullis_step step = CULLIS_INIT(cullis_step); OK(cullis_replay_next(replayed, &step)), step.kind;)
        count += step.kind == CULLIS_STEP_KIND_PREPARE;
    return cullis_context_destroy(replayed), count;
}

static void all_features_are_those_that_have_names(void) {
    CHECK(kernels_for(CULLIS_FEATURE_ALL) > kernels_for(0));
    EQUAL(kernels_for(CULLIS_FEATURE_ALL), kernels_for(2 * CULLIS_FEATURE_STREAMING - 1));
}

void context_tests(void) {
    RUN(all_features_are_those_that_have_names);
    RUN(a_self_test_passes_beside_a_cull);
    RUN(wrong_answers_fall_back_and_then_fail);
    RUN(attaching_commits_and_forgets_the_history);
    RUN(a_scene_stays_if_the_other_device_is_too_small);
    RUN(ids_of_another_kind_are_refused);
    RUN(what_is_another_contexts_is_refused);
}
