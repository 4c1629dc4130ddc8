// The device is lost, and the same scene and view go on with another.
#include "support/rig.h"

static void cull_for_a_while(void) {
    OK(cullis_context_create(&context_desc, &context));
    fill_scene(), add_meshlets();
    EQUAL(frame(), SEEN | OCCLUDED);
    EQUAL(frame(), SEEN);
}

static void check_lost(VkCommandBuffer commands) {
    const uint32_t recorded = driver.commands;
    FAILS(cullis_cull_early(&cull, 1, commands), DEVICE_LOST, "device has been lost");
    driver.is_lost = 0; // a driver need not say so twice
    FAILS(cullis_cull_early(&cull, 1, commands), DEVICE_LOST, "device has been lost");
    FAILS(cullis_scene_upload(scene, commands), DEVICE_LOST, "device has been lost");
    FAILS(cullis_context_self_test(context, 0, commands), DEVICE_LOST, "device has been lost");
    EQUAL(driver.commands, recorded);
}

// The old context goes with its frame still open.
static void recover(uint64_t more) {
    cullis_statistics found = CULLIS_INIT(cullis_statistics);
    close_device();
    open_device();
    FAILS(cullis_cull_early(&cull, 1, begin_commands()), INVALID_STATE, "context has been destroyed");
    OK(cullis_context_create(&context_desc, &context));
    OK(cullis_scene_attach(scene, context));
    OK(cullis_view_statistics(cull.view, &found));
    EQUAL(found.frame, 0);
    EQUAL(frame(), SEEN | OCCLUDED | more);
    EQUAL(meshlets_drawn(), SEEN | OCCLUDED);
    EQUAL(frame(), SEEN | more);
    EQUAL(meshlets_drawn(), SEEN);
    OK(cullis_instances_destroy(scene, ids[0], 1));
    EQUAL(frame(), more);
}

static void lost_while_the_scene_grows(void) {
    cull_for_a_while();
    cullis_instance added = add_at(scene, cube, 1, 0, -3, 0.5f);
    OK(cullis_scene_reserve(scene, 100000, 0));
    OK(cullis_scene_commit(scene));
    OK(cullis_frame_begin(context, &next_frame));
    driver.is_lost = 1;
    check_lost(begin_commands());
    recover((uint64_t)1 << CULLIS_SLOT(added));
}

static void lost_while_a_frame_runs(void) {
    cullis_statistics found = CULLIS_INIT(cullis_statistics);
    cull_for_a_while();
    driver.is_lost = 1;
    OK(cullis_frame_begin(context, &next_frame));
    OK(cullis_view_statistics(cull.view, &found));
    EQUAL(found.frame, 1); // what the second left cannot be trusted
    check_lost(begin_commands());
    recover(0);
}

static void lost_while_prewarming(void) {
    cull_for_a_while();
    OK(cullis_frame_begin(context, &next_frame));
    driver.is_lost = 1;
    FAILS(cullis_context_prewarm(context, CULLIS_FEATURE_ORDER), DEVICE_LOST, "vkCreateComputePipelines");
    check_lost(begin_commands());
    recover(0);
}

void loss_tests(void) {
    RUN(lost_while_the_scene_grows);
    RUN(lost_while_a_frame_runs);
    RUN(lost_while_prewarming);
}
