// The replay calls: their bad input, and what their steps say. tests/replay runs the steps.
#include "support/world.h"

enum { COMMANDS_TAG = 1001, LIST_TAG, DEPTH_TAG };

static const cullis_replay least = CULLIS_INIT(cullis_replay);
static cullis_context* replayed;

// Replaces the test's scene and view with those of a context for replay.
static void use_replay(void) {
    cullis_context_desc desc = {sizeof desc, CULLIS_CONTEXT_CHECK_PLANS, .replay = &least};
    cullis_mesh_desc mesh = cube_desc();
    after_test();
    cullis_context_destroy(replayed);
    OK(cullis_context_create(&desc, &replayed));
    OK(cullis_scene_create(replayed, &scene));
    OK(cullis_view_create(scene, NULL, &view));
    OK(cullis_mesh_create(scene, &mesh, &cube));
    add_four(scene, cube, ids);
    outputs[0].commands = (cullis_buffer_range){COMMANDS_TAG, 0, 20};
    outputs[0].instances = (cullis_buffer_range){LIST_TAG, 260, 400};
    wall.image = DEPTH_TAG, cull.view = view;
}

static void record(void) {
    OK(cullis_frame_begin(replayed, NULL));
    OK(cullis_cull_early(&cull, 1, NULL));
    OK(cullis_cull_late(&cull, 1, NULL));
    OK(cullis_frame_end(replayed));
}

static int next(cullis_step* step) {
    POISON_SIZED(*step);
    OK(cullis_replay_next(replayed, step));
    return step->kind != CULLIS_STEP_KIND_NONE;
}

static void a_bad_replay_description_is_refused(void) {
    cullis_replay replay = least;
    cullis_vulkan vulkan = CULLIS_INIT(cullis_vulkan);
    cullis_context_desc desc = {sizeof desc, .replay = &replay};
    cullis_context* made;
    POISON(made);
    WITH(replay, size = 0, cullis_context_create(&desc, &made), INVALID_ARGUMENT, "replay.size is 0");
    WITH(replay, flags = 8, cullis_context_create(&desc, &made), INVALID_ARGUMENT, "replay.flags");
    WITH(replay, subpixel_bits = 24, cullis_context_create(&desc, &made), INVALID_ARGUMENT, "subpixel_bits is 24");
    WITH(replay, max_buffer_bytes = 4096, cullis_context_create(&desc, &made), INVALID_ARGUMENT, "bytes is 4096");
    WITH(replay, viewport_bits = 24, cullis_context_create(&desc, &made), INVALID_ARGUMENT, "viewport_bits is 24");
    WITH(desc, vulkan = &vulkan, cullis_context_create(&desc, &made), INVALID_ARGUMENT, "both given");
    UNWRITTEN(made);

    const uint32_t flags[][2] = {{0, 0},
                                 {CULLIS_REPLAY_TUNED_KERNELS, CULLIS_DEVICE_TUNED_KERNELS},
                                 {CULLIS_REPLAY_FIRST_INSTANCE, CULLIS_DEVICE_FIRST_INSTANCE}};
    for (uint32_t i = 0; i < COUNT(flags); i++) {
        cullis_device_info info = CULLIS_INIT(cullis_device_info);
        replay.flags = flags[i][0];
        OK(cullis_context_create(&desc, &made));
        OK(cullis_context_info(made, &info));
        cullis_context_destroy(made);
        EQUAL(info.flags, flags[i][1]);
    }
}

static void bad_questions_about_kernels_are_refused(void) {
    const uint32_t count = cullis_kernel_count();
    cullis_kernel_info about;
    cullis_binding_info row;
    uint64_t bytes;
    uint32_t code[4];
    POISON_SIZED(about), POISON_SIZED(row), POISON(bytes), POISON(code);
    FAILS(cullis_kernel_describe(count, &about), INVALID_ARGUMENT, "kernel is");
    FAILS(cullis_kernel_describe(0, NULL), INVALID_ARGUMENT, "info is null");
    WITH(about, size = 0, cullis_kernel_describe(0, &about), INVALID_ARGUMENT, "info.size is 0");
    FAILS(cullis_kernel_binding(count, 0, &row), INVALID_ARGUMENT, "kernel is");
    FAILS(cullis_kernel_binding(0, 13, &row), INVALID_ARGUMENT, "binding is 13");
    FAILS(cullis_kernel_binding(0, 0, NULL), INVALID_ARGUMENT, "info is null");
    FAILS(cullis_kernel_code(UINT32_MAX, 0, NULL, 0, &bytes), INVALID_ARGUMENT, "kernel is 4294967295");
    FAILS(cullis_kernel_code(0, 4, NULL, 0, &bytes), INVALID_ARGUMENT, "language is 4");
    FAILS(cullis_kernel_code(0, 0, code, sizeof code, &bytes), INVALID_ARGUMENT, "capacity is 16");
    FAILS(cullis_kernel_code(0, 0, NULL, 1 << 24, &bytes), INVALID_ARGUMENT, "code is null");
    FAILS(cullis_kernel_code(0, 0, NULL, 0, NULL), INVALID_ARGUMENT, "bytes is null");
    UNWRITTEN_SIZED(about), UNWRITTEN_SIZED(row), UNWRITTEN(bytes), UNWRITTEN(code);
}

static int code_has(cullis_language language, const char* words) {
    static char code[1 << 20];
    uint64_t bytes;
    OK(cullis_kernel_code(0, language, code, sizeof code - 1, &bytes));
    code[bytes] = 0;
    return strstr(code, words) != NULL;
}

static void each_language_is_the_one_that_it_is_named(void) {
    CHECK(code_has(CULLIS_LANGUAGE_SPIRV, "\x03\x02\x23\x07"));
    CHECK(code_has(CULLIS_LANGUAGE_HLSL, "[numthreads("));
    CHECK(code_has(CULLIS_LANGUAGE_MSL, "kernel void main_("));
    CHECK(code_has(CULLIS_LANGUAGE_WGSL, "@compute"));
}

static void a_refused_call_takes_no_step_and_delivers_nothing(void) {
    static const uint32_t zeros[4096];
    cullis_step step, read_back = {0};
    POISON_SIZED(step);
    FAILS(cullis_replay_next(context, &step), UNSUPPORTED, "not made for replay");
    FAILS(cullis_replay_deliver(context, 1, zeros, 4), UNSUPPORTED, "not made for replay");
    use_replay();
    OK(cullis_context_prewarm(replayed, 0));
    FAILS(cullis_replay_next(NULL, &step), INVALID_ARGUMENT, "context is null");
    FAILS(cullis_replay_next(replayed, NULL), INVALID_ARGUMENT, "step is null");
    WITH(step, size = 0, cullis_replay_next(replayed, &step), INVALID_ARGUMENT, "step.size is 0");
    UNWRITTEN_SIZED(step);
    uint32_t prepared[2] = {0};
    while (next(&step)) prepared[0] += step.kind == CULLIS_STEP_KIND_PREPARE;
    use_replay();
    OK(cullis_context_prewarm(replayed, 0));
    while (next(&step)) prepared[1] += step.kind == CULLIS_STEP_KIND_PREPARE;
    CHECK(prepared[0] > 0 && prepared[0] == prepared[1]);

    FAILS(cullis_replay_deliver(replayed, 1, zeros, 4), INVALID_ARGUMENT, "ticket is 1");
    record();
    while (next(&step))
        if (step.kind == CULLIS_STEP_KIND_READ_BACK) read_back = step;
    const uint64_t ticket = read_back.ticket, bytes = read_back.bytes;
    CHECK(bytes > 0 && bytes < sizeof zeros);
    FAILS(cullis_replay_deliver(NULL, ticket, zeros, bytes), INVALID_ARGUMENT, "context is null");
    FAILS(cullis_replay_deliver(replayed, ticket, NULL, bytes), INVALID_ARGUMENT, "data is null");
    FAILS(cullis_replay_deliver(replayed, ticket + 1, zeros, bytes), INVALID_ARGUMENT, "which no step had");
    FAILS(cullis_replay_deliver(replayed, ticket, zeros, bytes + 4), INVALID_ARGUMENT, "bytes were given");
    FAILS(cullis_replay_deliver(replayed, ticket, zeros, UINT64_MAX), INVALID_ARGUMENT, "bytes is");
    cullis_statistics found = CULLIS_INIT(cullis_statistics);
    OK(cullis_view_statistics(view, &found));
    EQUAL(found.frame, 0);
    FAILS(cullis_buffer_create(replayed, 4, &outputs[1].commands), UNSUPPORTED, "context");
}

static void tags_come_back_with_their_ranges_and_access(void) {
    use_replay();
    record();
    uint32_t seen = 0;
    for (cullis_step step; next(&step);) {
        for (uint32_t i = 0; i < step.resource_count; i++) {
            const cullis_step_resource it = step.resources[i];
            cullis_binding_info row = CULLIS_INIT(cullis_binding_info);
            OK(cullis_kernel_binding(step.kernel, i, &row));
            EQUAL(it.access, row.access);
            if (it.owner == CULLIS_OWNER_LIBRARY) continue;
            CHECK(it.owner == CULLIS_OWNER_HOST && it.id >= COMMANDS_TAG && it.id <= DEPTH_TAG);
            EQUAL(it.access, it.id == DEPTH_TAG ? CULLIS_BINDING_USE_DEPTH : CULLIS_BINDING_USE_WRITE);
            if (it.id == LIST_TAG) CHECK(it.offset == 260 && it.bytes > 0 && it.bytes <= 400);
            seen |= 1u << (it.id - COMMANDS_TAG);
        }
    }
    EQUAL(seen, 7);
}

static void an_abandoned_frame_leaves_only_what_must_be_made(void) {
    use_replay();
    record();
    OK(cullis_frame_abandon(replayed));
    uint32_t kinds = 0;
    for (cullis_step step; next(&step);) kinds |= 1u << step.kind;
    EQUAL(kinds & ~(1u << CULLIS_STEP_KIND_RELEASE), 1u << CULLIS_STEP_KIND_PREPARE |
                                                         1u << CULLIS_STEP_KIND_CREATE_STORAGE |
                                                         1u << CULLIS_STEP_KIND_CREATE_UNIFORM);
}

void replay_tests(void) {
    RUN(a_bad_replay_description_is_refused);
    RUN(bad_questions_about_kernels_are_refused);
    RUN(each_language_is_the_one_that_it_is_named);
    RUN(a_refused_call_takes_no_step_and_delivers_nothing);
    RUN(tags_come_back_with_their_ranges_and_access);
    RUN(an_abandoned_frame_leaves_only_what_must_be_made);
    cullis_context_destroy(replayed);
}
