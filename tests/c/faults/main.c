// The library on a host's device that fails it.
#include "support/rig.h"

static void frames_in_flight_have_a_limit(void) {
    OK(cullis_context_create(&context_desc, &context));
    fill_scene();
    EQUAL(frame(), SEEN | OCCLUDED);
    VkCommandBuffer commands = begin_commands();
    cap_memory(64 * MIB);
    for (uint32_t number = 2; number <= CULLIS_MAX_FRAMES_IN_FLIGHT; number++) {
        OK(cullis_frame_begin(context, NULL));
        if (number == CULLIS_MAX_FRAMES_IN_FLIGHT) OK(cullis_scene_upload(scene, commands));
        OK(cullis_frame_end(context));
    }
    OK(cullis_frame_begin(context, NULL));
    FAILS(cullis_cull_early(&cull, 1, commands), LIMIT_EXCEEDED, "4096 frames are in flight");
    lift_memory_cap();
    OK(cullis_frames_finished(context, 1));
    OK(cullis_cull_early(&cull, 1, commands));
    OK(cullis_cull_late(&cull, 1, commands));
    OK(cullis_frame_end(context));
    submit_and_wait(commands);
    EQUAL(drawn(), SEEN);
}

// The library trusts the least limits that Vulkan guarantees, so this makes it panic deep inside a stage.
static void a_panic_stops_at_the_boundary(void) {
    driver.has_no_workgroups = 1;
    OK(cullis_context_create(&context_desc, &context));
    fill_scene();
    VkCommandBuffer commands = begin_commands();
    OK(cullis_frame_begin(context, NULL));
    FAILS(cullis_cull_early(&cull, 1, commands), INTERNAL_ERROR, "internal error: ");

    // Nothing is left locked, and the scene is whole.
    cullis_context* broken = context;
    driver.has_no_workgroups = 0;
    OK(cullis_frame_abandon(broken));
    OK(cullis_context_create(&context_desc, &context));
    OK(cullis_scene_attach(scene, context));
    cullis_context_destroy(broken);
    EQUAL(frame(), SEEN | OCCLUDED);
    EQUAL(frame(), SEEN);
}

int main(void) {
    RUN_IN_CHILD(frames_in_flight_have_a_limit);
    RUN(a_panic_stops_at_the_boundary);
    loader_tests();
    memory_tests();
    recovery_tests();
    loss_tests();
    return 0;
}
