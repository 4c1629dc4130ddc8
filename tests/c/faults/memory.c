// Host and device memory run out at each allocation in turn.
#include "support/rig.h"

// Tries `call` until it has had all that it asks for. After each failure comes `between`.
#define SWEEP_WITH(call, between)                                                                                      \
    for (begin_sweep();; between) {                                                                                    \
        const uint32_t recorded = driver.commands;                                                                     \
        begin_attempt();                                                                                               \
        const cullis_result result = call;                                                                             \
        const int failed = end_attempt();                                                                              \
        check_result(result, failed ? CULLIS_OUT_OF_MEMORY : CULLIS_OK, failed ? driver.blamed : "", #call, __FILE__,  \
                     __LINE__);                                                                                        \
        if (!failed) break;                                                                                            \
        EQUAL(driver.commands, recorded);                                                                              \
    }
#define SWEEP(call) SWEEP_WITH(call, (void)0)

static uint64_t swept_frame(void) {
    VkCommandBuffer commands = begin_commands();
    SWEEP(cullis_scene_commit(scene));
    SWEEP(cullis_frame_begin(context, &next_frame));
    SWEEP(cullis_cull_early(&cull, 1, commands));
    SWEEP(cullis_cull_late(&cull, 1, commands));
    SWEEP(cullis_frame_end(context));
    submit_and_wait(commands);
    return drawn();
}

// Adds `count` instances, of which only the last is in sight, and gives its bit.
static uint64_t grow(uint32_t count) {
    static const double behind[3] = {0, 0, 50};
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}, .translations = {behind, .repeat = 1}};
    cullis_instance first;
    OK(cullis_instances_create(scene, count, &data, &first));
    data.user_values.data = &(uint32_t){40}, data.translations.data = (const double[]){0, 0, -3};
    OK(cullis_instances_patch(scene, first + count - 1, 1, &data));
    OK(cullis_scene_commit(scene));
    return (uint64_t)1 << 40;
}

static int with_allocator;
static VkResult error;

static void open_context(void) {
    vulkan = faulty_vulkan(with_allocator), driver.error = error;
    SWEEP_WITH(cullis_context_create(&context_desc, &context), CHECK(!context));
    fill_scene();
}

static void each_allocation_fails_in_turn(void) {
    cullis_statistics found = CULLIS_INIT(cullis_statistics);
    open_context();
    EQUAL(swept_frame(), SEEN | OCCLUDED);
    EQUAL(swept_frame(), SEEN);
    SWEEP(cullis_context_prewarm(context, CULLIS_FEATURE_COMPACT | CULLIS_FEATURE_LODS));
    add_meshlets();
    EQUAL(swept_frame(), SEEN);
    EQUAL(meshlets_drawn(), SEEN);
    const uint64_t added = grow(20000);
    EQUAL(swept_frame(), SEEN | added);
    EQUAL(meshlets_drawn(), SEEN);

    OK(cullis_frames_finished(context, 4));
    OK(cullis_view_statistics(cull.view, &found));
    CHECK(found.frame == 4 && found.instances == 20005 && found.rejected_occlusion == 1 && found.early_ns);
    for (Kind kind = 0; kind < KINDS; kind++) {
        int is_direct = kind == KIND_vkAllocateMemory || kind == KIND_vkMapMemory;
        EQUAL(driver.failures[kind] == 0, with_allocator ? is_direct : kind == KIND_allocate);
    }
}

// Ends the frame or abandons it, by turns, and begins another.
static void give_up_the_frame(void) {
    static int abandons;
    if ((abandons = !abandons)) OK(cullis_frame_abandon(context));
    else OK(cullis_frame_end(context));
    OK(cullis_frame_begin(context, &next_frame));
}

// All in one frame, so it ends only if a try that fails gives back what it took.
static void each_allocation_of_a_self_test_fails_in_turn(void) {
    open_context();
    VkCommandBuffer commands = begin_commands();
    OK(cullis_frame_begin(context, &next_frame));
    SWEEP_WITH(cullis_context_self_test(context, CULLIS_FEATURE_OCCLUSION, commands),
               EQUAL(self_test_verdict(), CULLIS_SELF_TEST_NOT_RUN));
    OK(cullis_frame_end(context));
    submit_and_wait(commands);
    EQUAL(frame(), SEEN | OCCLUDED);
    EQUAL(self_test_verdict(), CULLIS_SELF_TEST_PASSED);
    CHECK(driver.failures[with_allocator ? KIND_allocate : KIND_vkAllocateMemory]);
}

static void a_host_may_give_up_each_frame_that_fails(void) {
    open_context();
    EQUAL(frame(), SEEN | OCCLUDED);
    const uint64_t added = grow(20000);
    VkCommandBuffer commands = begin_commands();
    OK(cullis_frame_begin(context, &next_frame));
    SWEEP_WITH(cullis_cull_early(&cull, 1, commands), give_up_the_frame());
    OK(cullis_cull_late(&cull, 1, commands));
    OK(cullis_frame_end(context));
    submit_and_wait(commands);
    EQUAL(drawn(), SEEN | added);
    CHECK(driver.failures[KIND_vkCreateBuffer] > 1);
}

static void bad_answers_of_the_allocator_are_refused_and_given_back(void) {
    vulkan = faulty_vulkan(1);
    OK(cullis_context_create(&context_desc, &context));
    fill_scene();
    VkCommandBuffer commands = begin_commands();
    OK(cullis_frame_begin(context, NULL));
    for (driver.answer = NO_MEMORY; driver.answer <= UNMAPPED; driver.answer++)
        FAILS(cullis_cull_early(&cull, 1, commands), INVALID_ARGUMENT, "vulkan.allocate gave");
    CHECK(!driver.commands && !driver.live[KIND_allocate] && !driver.live[KIND_vkCreateBuffer]);
    OK(cullis_frame_end(context));
    driver.answer = GOOD;
    EQUAL(frame(), SEEN | OCCLUDED);
}

void memory_tests(void) {
    with_allocator = 0, error = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    run_test("device_memory_runs_out_at_each_allocation", each_allocation_fails_in_turn);
    run_test("device_memory_runs_out_in_a_self_test", each_allocation_of_a_self_test_fails_in_turn);
    RUN(a_host_may_give_up_each_frame_that_fails);
    error = VK_ERROR_OUT_OF_HOST_MEMORY;
    run_test("host_memory_runs_out_at_each_allocation", each_allocation_fails_in_turn);
    with_allocator = 1;
    run_test("the_hosts_allocator_runs_out_at_each_allocation", each_allocation_fails_in_turn);
    run_test("the_hosts_allocator_runs_out_in_a_self_test", each_allocation_of_a_self_test_fails_in_turn);
    RUN(bad_answers_of_the_allocator_are_refused_and_given_back);
}
