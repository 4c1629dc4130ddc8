// Counts, strides and offsets whose sums or products overflow, and ranges that do not suit their outputs.
#include "../support/ball.h"
#include "support/world.h"

// Any two values from here run past the end of the address space.
#define TOP ((const void*)(UINTPTR_MAX - 3))

static void arrays_that_no_memory_holds_are_not_read(void) {
    cullis_instance_data data = {sizeof data, .matrix = CULLIS_MATRIX_ROWS_3X4};
    cullis_instance_data none = CULLIS_INIT(cullis_instance_data);
    cullis_mesh_desc mesh = cube_desc();
    cullis_build_desc ball = make_ball();
    cullis_built_meshlets* built;
    uint64_t made;
    POISON(built), POISON(made), frame();
#define WRAPS(array)                                                                                                   \
    WITH(data, array.data = TOP, cullis_instances_patch_list(scene, ids, 2, 0, &data), INVALID_ARGUMENT,               \
         #array " has 2 values")
    WRAPS(meshes);
    WRAPS(transforms);
    WRAPS(translations);
    WRAPS(layers);
    WRAPS(flags);
    WRAPS(user_values);
    WRAPS(bounds);
    WRAPS(distances);
    FAILS(cullis_instances_patch_list(scene, TOP, 2, 0, &none), INVALID_ARGUMENT, "ids has 2 values");
    FAILS(cullis_instances_destroy_list(scene, TOP, 2, UINT32_MAX), INVALID_ARGUMENT, "no memory holds");
    FAILS(cullis_instances_patch(scene, UINT64_MAX, 2, &none), INVALID_ID, "first");
    FAILS(cullis_instances_patch(scene, ids[3], CULLIS_MAX_INSTANCES, &none), INVALID_ID, "count");
    FAILS(cullis_group_map_create(scene, TOP, 2, &made), INVALID_ARGUMENT, "groups has 2 values");
    WITH(mesh, parts = TOP, cullis_mesh_create(scene, &mesh, &made), INVALID_ARGUMENT, "no memory holds");
    mesh.lods = (const cullis_lod[]){{UINT32_MAX, 0}, {2, 1}}, mesh.lod_count = 2; // one part, modulo 2^32
    FAILS(cullis_mesh_create(scene, &mesh, &made), INVALID_ARGUMENT, "lods");
    ball.position_count = ball.positions.stride = UINT32_MAX;
    FAILS(cullis_meshlets_build(&ball, &built), INVALID_ARGUMENT, "positions has 4294967295 values");
    UNWRITTEN(built), UNWRITTEN(made), check_unchanged();
}

static void meshlets_cannot_wrap_into_their_arrays(void) {
    const float positions[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const uint8_t triangles[3] = {0, 1, 2};
    struct {
        cullis_meshlet meshlet;
        uint32_t corners[3], range[2];
        cullis_meshlets all;
    } in = {{0, 0, 3, 1}, {0, 1, 2}, {0, 3}, .all = {0}};
    cullis_mesh_desc desc = cube_desc();
    desc.meshlets = &in.all, frame();
#define WRAPPED(change, result, words) WITH(in, change, cullis_mesh_replace(scene, cube, &desc), result, words)
    in.all = (cullis_meshlets){sizeof in.all, .count = 1, .meshlets.data = &in.meshlet, .vertices = in.corners,
                               triangles, 3, 3, .position_count = 3, .positions.data = positions};
    WRAPPED(meshlet.vertex_offset = UINT32_MAX, INVALID_ARGUMENT, "meshlet 0");
    WRAPPED(meshlet.triangle_offset = UINT32_MAX - 2, INVALID_ARGUMENT, "meshlet 0");
    WRAPPED(meshlet.triangle_count = 0x55555556, LIMIT_EXCEEDED, "meshlet 0"); // two corners, modulo 2^32
    WRAPPED(corners[2] = UINT32_MAX, INVALID_ARGUMENT, "meshlet 0");
    in.all = (cullis_meshlets){sizeof in.all, .count = 1, .index_ranges.data = in.range, .indices = in.corners,
                               .index_count = 3, .position_count = 3, .positions.data = positions};
    WRAPPED(range[0] = UINT32_MAX - 2, INVALID_ARGUMENT, "meshlet 0");
    WRAPPED(corners[2] = UINT32_MAX, INVALID_ARGUMENT, "meshlet 0");
    in.all.position_count = UINT32_MAX;
    WRAPPED(all.positions.stride = UINT32_MAX, INVALID_ARGUMENT, "no memory holds");
    check_unchanged();
}

static void results_with_bad_strides_are_not_written(void) {
    const uint32_t strides[] = {0, 2, 34, 4100, 1u << 31, UINT32_MAX};
    uint64_t room[64];
    uint32_t count;
    POISON(room), POISON(count), frame();
    for (const uint32_t* it = strides; it < strides + COUNT(strides); it++) {
        FAILS(cullis_scene_batches(scene, NULL, (void*)room, UINT32_MAX, *it), INVALID_ARGUMENT, "stride is");
        FAILS(cullis_scene_draw_ranges(scene, NULL, (void*)room, UINT32_MAX, *it), INVALID_ARGUMENT, "stride is");
        FAILS(cullis_stage_accesses(0, outputs, 1, (void*)room, UINT32_MAX, *it, &count), INVALID_ARGUMENT,
              "stride is");
    }
    FAILS(cullis_buffer_read(context, outputs[0].commands.buffer, UINT64_MAX - 3, 8, room), INVALID_ARGUMENT, "offset");
    FAILS(cullis_buffer_write(context, outputs[0].commands.buffer, UINT64_MAX - 3, 8, room), INVALID_ARGUMENT,
          "offset");
    UNWRITTEN(room), UNWRITTEN(count), check_unchanged();
}

static void frame_numbers_do_not_wrap(void) {
    cullis_context* other = replay_context(0);
    OK(cullis_frame_begin(other, &(cullis_frame){sizeof(cullis_frame), .number = UINT64_MAX, .latency = UINT32_MAX}));
    OK(cullis_frame_end(other));
    FAILS(cullis_frame_begin(other, NULL), INVALID_ARGUMENT, "frame.number");
    cullis_context_destroy(other);
}

#define BAD_RANGE(value, change, words) WITH(value, change, cullis_cull_early(&cull, 1, NULL), INVALID_ARGUMENT, words)

static void each_range_is_checked_alone_and_against_the_others(void) {
    cullis_output *compact = &outputs[1], *meshlets = &outputs[2];
    compact->form = CULLIS_FORM_COMPACT_BATCHES, compact->payload_size = 4;
    meshlets->form = CULLIS_FORM_MESHLET_INDICES, cull.output_count = 3;
    const struct {
        cullis_buffer_range* range;
        const char* name;
    } all[] = {{&compact->commands, "outputs[1].commands"},   {&compact->instances, "outputs[1].instances"},
               {&compact->counts, "outputs[1].counts"},       {&compact->draw_map, "outputs[1].draw_map"},
               {&compact->gathered, "outputs[1].gathered"},   {&compact->payload, "outputs[1].payload"},
               {&meshlets->instances, "outputs[2].instances"}, {&meshlets->indices, "outputs[2].indices"}};
    for (uint32_t i = 0; i < COUNT(all); i++) *all[i].range = new_buffer(), all[i].range->size = 512;
    OK(cullis_frame_begin(context, NULL));
    for (uint32_t i = 0; i < COUNT(all); i++) {
        cullis_buffer_range* range = all[i].range;
        BAD_RANGE(*range, offset = 2, all[i].name);
        BAD_RANGE(*range, offset = 516, all[i].name);
        BAD_RANGE(*range, offset = UINT64_MAX - 255, all[i].name);
        BAD_RANGE(*range, size = UINT64_MAX, all[i].name);
        // It shares its first 8 bytes with the end of the other.
        range->offset = 504;
        for (uint32_t other = 0; other < i; other++) BAD_RANGE(*range, buffer = all[other].range->buffer, all[i].name);
        range->offset = 0;
    }
    BAD_RANGE(meshlets->instances, offset = 4, "outputs[2].instances");
    BAD_RANGE(compact->counts, size = 3, "outputs[1].counts holds");
    for (uint32_t i = 0; i < COUNT(all); i++) {
        uint32_t words[WORDS];
        read_words(*all[i].range, words);
        CHECK(all_bytes(words, 0, sizeof words, 0));
    }
    OK(cullis_frame_end(context));
    EQUAL(settled(), SEEN);
}

void overflow_tests(void) {
    RUN(arrays_that_no_memory_holds_are_not_read);
    RUN(meshlets_cannot_wrap_into_their_arrays);
    RUN(results_with_bad_strides_are_not_written);
    RUN(frame_numbers_do_not_wrap);
    RUN(each_range_is_checked_alone_and_against_the_others);
}
