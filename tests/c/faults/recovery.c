// After memory has run out, a host destroys what did not fit and goes on. Real kernels must then find the scene right.
#include "support/rig.h"

#include "../support/heap.h"

enum { LEVEL = 300000 };

static void open_context(void) {
    cullis_context_desc desc = context_desc;
    vulkan = faulty_vulkan(1), desc.flags = CULLIS_CONTEXT_CHECK_PLANS;
    OK(cullis_context_create(&desc, &context));
    fill_scene();
    frame();
}

static cullis_instance add_level(uint32_t count) {
    static const double behind[3] = {0, 0, 50};
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}, .translations = {behind, .repeat = 1}};
    cullis_instance first;
    OK(cullis_instances_create(scene, count, &data, &first));
    return first;
}

static void a_frame_runs_out(void) {
    OK(cullis_scene_commit(scene));
    OK(cullis_frame_begin(context, &next_frame));
    EQUAL(cullis_cull_early(&cull, 1, begin_commands()), CULLIS_OUT_OF_MEMORY);
    OK(cullis_frame_end(context));
}

static void a_level_that_the_gpu_cannot_hold_is_destroyed(void) {
    open_context();
    driver.largest_allocation = MIB;
    const cullis_instance level = add_level(LEVEL);
    a_frame_runs_out();
    OK(cullis_instances_destroy(scene, level, LEVEL));
    EQUAL(frame(), SEEN);
}

// There is no room to send again what was there before.
static void a_scene_that_cannot_grow_goes_on_in_its_buffers(void) {
    open_context();
    add_level(LEVEL);
    EQUAL(frame(), SEEN);
    driver.largest_allocation = 8 * MIB;
    const cullis_instance more = add_level(100);
    a_frame_runs_out();
    OK(cullis_instances_destroy(scene, more, 100));
    EQUAL(frame(), SEEN);
}

static void a_scene_too_large_for_a_view_shrinks(void) {
    open_context();
    const cullis_instance level = add_level(LEVEL);
    const VkCommandBuffer commands = begin_commands();
    OK(cullis_scene_commit(scene));
    OK(cullis_frame_begin(context, &next_frame));
    OK(cullis_scene_upload(scene, commands));
    OK(cullis_frame_end(context));
    submit_and_wait(commands);
    driver.largest_allocation = MIB;
    a_frame_runs_out();
    OK(cullis_instances_destroy(scene, level, LEVEL));
    EQUAL(frame(), SEEN);
}

static void a_reserve_that_the_gpu_cannot_hold_is_given_up(void) {
    open_context();
    driver.largest_allocation = MIB;
    OK(cullis_scene_reserve(scene, LEVEL, LEVEL));
    a_frame_runs_out();
    EQUAL(frame(), SEEN);
}

static void meshes_that_the_gpu_cannot_hold_are_destroyed(void) {
    enum { MESHLETS = 60000, MESHES = 50000 };
    static cullis_mesh meshes[MESHES];
    static float spheres[MESHLETS][4];
    for (uint32_t i = 0; i < MESHLETS; i++) spheres[i][2] = i == 9 ? -3 : 10, spheres[i][3] = 0.5f;
    const cullis_meshlets meshlets = {sizeof meshlets, .count = MESHLETS, .spheres.data = spheres,
                                      .index_ranges = {(uint32_t[]){0, 3}, .repeat = 1}};
    cullis_mesh_desc plain = cube_desc(), large = plain;
    large.bounds = (cullis_bounds){{-30, -30, -30}, {30, 30, 30}, 0}, large.meshlets = &meshlets;
    open_context();
    add_meshlets();
    frame();
    driver.largest_allocation = MIB;
    for (uint32_t i = 0; i < MESHES; i++) OK(cullis_mesh_create(scene, i ? &plain : &large, &meshes[i]));
    a_frame_runs_out();
    for (uint32_t i = 0; i < MESHES; i++) OK(cullis_mesh_destroy(scene, meshes[i]));
    EQUAL(frame(), SEEN);
    EQUAL(meshlets_drawn(), SEEN);

    // This time a later mesh keeps the place of the rows, which are never sent. The same rows then come again.
    cullis_meshlets few = meshlets;
    few.count = 1, plain.meshlets = &few;
    OK(cullis_mesh_create(scene, &large, &meshes[0]));
    OK(cullis_mesh_create(scene, &plain, &meshes[1]));
    a_frame_runs_out();
    OK(cullis_mesh_destroy(scene, meshes[0]));
    driver.largest_allocation = 0;
    frame();
    OK(cullis_mesh_create(scene, &large, &meshes[0]));
    add_at(scene, meshes[0], 0, 0, 0, 1);
    frame();
    EQUAL(meshlets_drawn(), SEEN | 1 << 9);
}

// The instances of a block are alike. Those in sight are listed under its tag, or without one under their slots.
typedef struct {
    cullis_instance first;
    uint32_t count, tag;
    int is_seen;
} Block;

enum { BLOCKS = 8, LARGEST_BLOCK = 5000, FIRST_TAG = 1 << 30, LIST_WORDS = 4 * BLOCKS * LARGEST_BLOCK + 64 };

static uint32_t random_below(uint32_t end) {
    static uint64_t state = 1;
    return (uint32_t)((state = state * 6364136223846793005u + 1442695040888963407u) >> 33) % end;
}

// Few values, so that a slot often gets again what it had when it was last destroyed.
static Block add_block(void) {
    static const double ahead[3] = {0, 0, -3}, behind[3] = {0, 0, 50};
    static const cullis_bounds reaching_ahead = {{-1, -1, -54}, {1, 1, -52}, 0};
    static const float only_near[2] = {0, 1};
    const uint32_t sizes[3] = {3, 1500, LARGEST_BLOCK}, way = random_below(4);
    Block block = {0, sizes[random_below(3)], random_below(3) * FIRST_TAG, way < 2};
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}};
    data.translations = (cullis_array){way % 2 ? behind : ahead, .repeat = 1};
    if (way == 1) data.bounds = (cullis_array){&reaching_ahead, .repeat = 1};
    if (way == 2) data.distances = (cullis_array){only_near, .repeat = 1};
    if (block.tag) data.user_values = (cullis_array){&block.tag, .repeat = 1};
    OK(cullis_instances_create(scene, block.count, &data, &block.first));
    return block;
}

static void check_list(const Block* blocks, const uint32_t* list, uint32_t count) {
    uint64_t sum = 0, expected_sum = 0, expected_count = 0;
    for (uint32_t i = 0; i < count; i++) sum += list[i];
    for (const Block* block = blocks; block < blocks + BLOCKS; block++)
        for (uint32_t i = 0; block->is_seen && i < block->count; i++)
            expected_count++, expected_sum += block->tag ? block->tag : CULLIS_SLOT(block->first) + i;
    EQUAL(count, expected_count);
    EQUAL(sum, expected_sum);
}

static void random_edits_and_failures_leave_the_scene_right(void) {
    Block blocks[BLOCKS] = {{0}};
    uint32_t *words, failures[2] = {0}, frames = 0;
    open_context();
    OK(cullis_instances_destroy_list(scene, ids, 4, 0));
    const uint64_t buffer = (uint64_t)mapped_buffer(256 + 4 * LIST_WORDS, &words);
    const cullis_output output = {sizeof output, .commands = {buffer, 0, 256},
                                  .instances = {buffer, 256, 4 * LIST_WORDS}};
    cull.outputs = &output, cull.occlusion = CULLIS_OCCLUSION_OFF;
    for (int turn = 0; turn < 600; turn++) {
        for (uint32_t edits = random_below(4); edits; edits--) {
            Block* block = &blocks[random_below(BLOCKS)];
            if (block->count) OK(cullis_instances_destroy(scene, block->first, block->count));
            *block = block->count ? (Block){0} : add_block();
        }
        refuse_block(random_below(3) ? 0 : 1 + random_below(3), 64 << 10);
        const cullis_result committed = cullis_scene_commit(scene);
        failures[0] += block_was_refused(), refuse_block(0, 0);
        CHECK(committed == CULLIS_OK || committed == CULLIS_OUT_OF_MEMORY);
        if (committed != CULLIS_OK || !random_below(4)) continue;

        const VkCommandBuffer commands = begin_commands();
        driver.largest_allocation = random_below(2);
        OK(cullis_frame_begin(context, &next_frame));
        const cullis_result culled = cullis_cull_early(&cull, 1, commands);
        CHECK(culled == CULLIS_OK || (culled == CULLIS_OUT_OF_MEMORY && driver.largest_allocation));
        OK(cullis_frame_end(context));
        failures[1] += culled != CULLIS_OK;
        if (culled != CULLIS_OK || !random_below(8)) {
            OK(cullis_frame_abandon(context));
            continue;
        }
        submit_and_wait(commands);
        check_list(blocks, words + 64, words[1]), frames++;
    }
    CHECK(failures[0] > 20 && failures[1] > 20 && frames > 200);
}

void recovery_tests(void) {
    RUN(a_level_that_the_gpu_cannot_hold_is_destroyed);
    RUN(a_scene_that_cannot_grow_goes_on_in_its_buffers);
    RUN(a_scene_too_large_for_a_view_shrinks);
    RUN(a_reserve_that_the_gpu_cannot_hold_is_given_up);
    RUN(meshes_that_the_gpu_cannot_hold_are_destroyed);
    RUN(random_edits_and_failures_leave_the_scene_right);
}
