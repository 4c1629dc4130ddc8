// Legal requests that the CPU's memory cannot hold: under a cap, and at each large allocation in turn.
#include "limits.h"

#include <math.h>

#define STARVES(call) FAILS(call, OUT_OF_MEMORY, "memory")

static const uint32_t triangle[2] = {0, 3};
static const float sphere[4] = {0, 0, 0, 1};

static cullis_mesh_desc meshlet_mesh(uint32_t count) {
    static cullis_meshlets meshlets;
    cullis_mesh_desc desc = cube_desc();
    meshlets = (cullis_meshlets){sizeof meshlets, .count = count, .index_ranges = {triangle, .repeat = 1},
                                 .spheres = {sphere, .repeat = 1}};
    desc.meshlets = &meshlets;
    return desc;
}

// A flat grid of `side` x `side` squares.
static cullis_build_desc grid(uint32_t side, cullis_build_flags flags) {
    const uint32_t row = side + 1;
    float(*positions)[3] = zeros(sizeof *positions * row * row);
    uint32_t *indices = zeros(24 * (size_t)side * side), *next = indices;
    for (uint32_t at = 0; at < row * row; at++) {
        positions[at][0] = at % row, positions[at][1] = at / row;
        if (at % row == side || at / row == side) continue;
        memcpy(next, (uint32_t[]){at, at + 1, at + row + 1, at, at + row + 1, at + row}, 24), next += 6;
    }
    return (cullis_build_desc){sizeof(cullis_build_desc), flags, .positions.data = positions, .indices = indices,
                               row * row, 6 * side * side};
}

static void the_largest_requests_run_out_under_a_cap(void) {
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}};
    cullis_mesh_desc meshlets = meshlet_mesh(CULLIS_MAX_MESHLETS);
    cullis_build_desc build = grid(1500, 0);
    cullis_built_meshlets* built;
    uint64_t made;
    POISON(made), POISON(built), leave_the_device(), cap_memory(16 * MIB);
    STARVES(cullis_scene_reserve(scene, CULLIS_MAX_INSTANCES, CULLIS_MAX_MESHES));
    STARVES(cullis_instances_create(scene, CULLIS_MAX_INSTANCES - 4, &data, &made));
    STARVES(cullis_mesh_create(scene, &meshlets, &made));
    STARVES(cullis_mesh_replace(scene, cube, &meshlets));
    STARVES(cullis_meshlets_build(&build, &built));
    UNWRITTEN(made), UNWRITTEN(built), return_to_the_device();
}

static void a_commit_runs_out_under_a_cap_and_keeps_its_edits(void) {
    enum { MANY = 1500000 };
    const double behind[3] = {0, 0, 50};
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}, .translations = {behind, .repeat = 1}};
    cullis_layout before = layout_of(NULL);
    cullis_instance first;
    leave_the_device();
    OK(cullis_instances_create(scene, MANY, &data, &first));
    cap_memory(4 * MIB);
    STARVES(cullis_scene_commit(scene));
    EQUAL(layout_of(NULL).sizes.instances, before.sizes.instances);
    lift_memory_cap();
    OK(cullis_scene_commit(scene));
    CHECK(layout_of(NULL).sizes.instances >= 4 * (MANY + 4));
    OK(cullis_instances_destroy(scene, first, MANY));
    return_to_the_device();
}

// Smaller ones are not sized by the input.
enum { LARGE = 64 << 10 };

// What an attempt allocated and kept is not allocated again, so each turn is tried twice.
#define SWEEP(call)                                                                                                    \
    for (uint32_t attempt = 0;; attempt++) {                                                                           \
        CHECK(attempt < 1000);                                                                                         \
        refuse_block(1 + attempt / 2, LARGE);                                                                          \
        const cullis_result result = call;                                                                             \
        const int was_refused = block_was_refused();                                                                   \
        refuse_block(0, 0);                                                                                            \
        check_result(result, was_refused ? CULLIS_OUT_OF_MEMORY : CULLIS_OK, "memory", #call, __FILE__, __LINE__);     \
        if (result != CULLIS_OK) continue;                                                                             \
        CHECK(attempt > 0);                                                                                            \
        break;                                                                                                         \
    }

static void each_large_allocation_of_an_edit_fails_in_turn(void) {
    enum { MANY = 100000 };
    const double behind[3] = {0, 0, 50};
    const float distances[2] = {0, 1000};
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}, .translations = {behind, .repeat = 1}};
    cullis_instance_data more = {sizeof more, .distances = {distances, .repeat = 1}};
    cullis_instance_data origins = {sizeof origins, .distance_origins = {behind, .repeat = 1}};
    cullis_source source = {sizeof source, CULLIS_MATRIX_ROWS_3X4, {1, 0, 48 * MANY}, .bounds = {2, 0, 28 * MANY}};
    cullis_mesh_desc meshlets = meshlet_mesh(20000), parts = cube_desc();
    cullis_instance first;
    cullis_mesh mesh;
    cullis_group_map map;
    void* nothing = zeros(MIB);
    parts.parts = nothing, parts.part_count = 20000;
    leave_the_device();
    SWEEP(cullis_scene_reserve(scene, MANY / 2, 10000));
    SWEEP(cullis_instances_create(scene, MANY, &data, &first));
    EQUAL(CULLIS_SLOT(first), 4);
    SWEEP(cullis_instances_patch(scene, first, MANY, &more));
    SWEEP(cullis_instances_patch(scene, first, MANY, &origins));
    SWEEP(cullis_instances_set_source(scene, first, MANY, &source));
    OK(cullis_instances_set_source(scene, first, MANY, NULL));
    SWEEP(cullis_group_map_create(scene, nothing, CULLIS_MAX_GROUPS, &map));
    SWEEP(cullis_mesh_create(scene, &parts, &mesh));
    cullis_instance user = add_at(scene, mesh, 0, 0, 50, 1);
    SWEEP(cullis_scene_commit(scene));
    SWEEP(cullis_mesh_replace(scene, mesh, &meshlets));
    // A commit does not copy meshlets, so it needs something else that is large.
    OK(cullis_instances_patch(scene, first, MANY, &data));
    SWEEP(cullis_scene_commit(scene));
    SWEEP(cullis_scene_attach(scene, context));
    EQUAL(settled(), SEEN);
    CHECK(statistics().instances == MANY + 5 && statistics().rejected_frustum == MANY + 2);
    OK(cullis_instances_destroy(scene, user, 1));
}

static void each_large_allocation_of_a_replayed_frame_fails_in_turn(void) {
    enum { MANY = 20000 };
    cullis_mesh_desc parts = cube_desc();
    cullis_layout layout = CULLIS_INIT(cullis_layout);
    cullis_output output = CULLIS_INIT(cullis_output);
    cullis_cull large = cull;
    cullis_mesh mesh;
    parts.parts = zeros(sizeof(cullis_part) * MANY), parts.part_count = MANY, large.outputs = &output;
    leave_the_device();
    OK(cullis_mesh_create(scene, &parts, &mesh));
    cullis_instance user = add_at(scene, mesh, 0, 0, 50, 1);
    OK(cullis_scene_commit(scene));
    OK(cullis_scene_layout(scene, &output, &layout));
    output.commands = (cullis_buffer_range){1, 0, layout.sizes.commands};
    output.instances = (cullis_buffer_range){2, 0, layout.sizes.instances};
    OK(cullis_frame_begin(roomy, NULL));
    SWEEP(cullis_cull_early(&large, 1, NULL));
    OK(cullis_frame_end(roomy));
    OK(cullis_instances_destroy(scene, user, 1));
    OK(cullis_mesh_destroy(scene, mesh));
    return_to_the_device();
}

// A disc whose triangles all share its centre.
static cullis_build_desc fan(uint32_t count) {
    float(*positions)[3] = zeros(sizeof *positions * (count + 1));
    uint32_t(*indices)[3] = zeros(sizeof *indices * count);
    for (uint32_t at = 0; at < count; at++) {
        positions[at][0] = cosf(6.2831853f * at / count), positions[at][1] = sinf(6.2831853f * at / count);
        indices[at][0] = count, indices[at][1] = at, indices[at][2] = (at + 1) % count;
    }
    return (cullis_build_desc){sizeof(cullis_build_desc), CULLIS_BUILD_LOD, .positions.data = positions,
                               .indices = indices[0], count + 1, 3 * count};
}

// Says whether it failed at a cap of 1 MiB. A small build may fit in what the allocator has kept.
static int build_under_rising_caps(cullis_build_desc desc) {
    cullis_meshlets meshlets = CULLIS_INIT(cullis_meshlets);
    cullis_built_meshlets* built;
    const long blocks = live_blocks();
    size_t cap = MIB / 4;
    for (cullis_result result; cap_memory(cap), (result = cullis_meshlets_build(&desc, &built)); cap += MIB / 4) {
        CHECK(result == CULLIS_OUT_OF_MEMORY && cap < MIB + 1000 * (size_t)desc.index_count);
    }
    lift_memory_cap();
    OK(cullis_built_meshlets_get(built, &meshlets));
    CHECK((meshlets.index_count > desc.index_count) == (desc.flags != 0));
    cullis_built_meshlets_destroy(built);
    EQUAL(live_blocks(), blocks);
    return cap > MIB;
}

static void a_build_fails_or_finishes_under_every_cap(void) {
    int failed = build_under_rising_caps(grid(200, 0));
    failed += build_under_rising_caps(grid(60, CULLIS_BUILD_LOD));
    failed += build_under_rising_caps(fan(4000));
    CHECK(failed);
}

static uint32_t refuse_once_begun(void* nth, float fraction) {
    if (fraction == 0) refuse_block(*(uint32_t*)nth, 1);
    return 0;
}

// meshoptimizer's are among them.
static void each_allocation_of_a_build_fails_in_turn(void) {
    cullis_build_desc desc = grid(24, CULLIS_BUILD_LOD);
    cullis_built_meshlets* built;
    const long blocks = live_blocks();
    uint32_t nth = 1;
    // The grid is large enough for two groups. Squashed to a line, it is quick to measure.
    for (uint32_t at = 0; at < desc.position_count; at++) ((float(*)[3])desc.positions.data)[at][1] = 0;
    desc.progress = refuse_once_begun, desc.user_data = &nth;
    for (cullis_result result; (result = cullis_meshlets_build(&desc, &built)); nth++)
        CHECK(result == CULLIS_OUT_OF_MEMORY && block_was_refused() && live_blocks() == blocks);
    CHECK(!block_was_refused() && nth > 100);
    refuse_block(0, 0);
    cullis_built_meshlets_destroy(built);
}

void exhaustion_tests(void) {
    RUN_IN_CHILD(the_largest_requests_run_out_under_a_cap);
    RUN_IN_CHILD(a_commit_runs_out_under_a_cap_and_keeps_its_edits);
    RUN_IN_CHILD(each_large_allocation_of_an_edit_fails_in_turn);
    RUN_IN_CHILD(each_large_allocation_of_a_replayed_frame_fails_in_turn);
    RUN_IN_CHILD(a_build_fails_or_finishes_under_every_cap);
    RUN_IN_CHILD(each_allocation_of_a_build_fails_in_turn);
}
