// The words that each form writes, and the layouts and accesses that describe them.
#include "support/world.h"

static uint32_t commands[WORDS], list[WORDS], counts[WORDS], draw_map[WORDS];
static cullis_batch batches[3];

// Three batches in one range: the cube's with slot 0 visible, an empty one, and one with slots 5 and 6.
static void cull_three_batches(cullis_form form, cullis_output_flags flags) {
    cullis_part part = {7, 9, -2, 0};
    cullis_mesh_desc desc = cube_desc();
    cullis_mesh unseen, seen;
    desc.parts = &part;
    OK(cullis_mesh_create(scene, &desc, &unseen));
    OK(cullis_mesh_create(scene, &desc, &seen));
    add_at(scene, unseen, 0, 0, 10, 1);
    add_at(scene, seen, -1, 0, -3, 0.5f);
    add_at(scene, seen, 1, 0, -3, 0.5f);
    outputs[1].form = form, outputs[1].flags = flags, cull.output_count = 2;
    if (form != CULLIS_FORM_BATCHES) outputs[1].counts = new_buffer(), outputs[1].draw_map = new_buffer();
    EQUAL(settled(), SEEN | 0x60);
    read_words(outputs[1].commands, commands);
    read_words(outputs[1].instances, list);
    if (form != CULLIS_FORM_BATCHES) read_words(outputs[1].counts, counts), read_words(outputs[1].draw_map, draw_map);
    OK(cullis_scene_batches(scene, &outputs[1], batches, 3, sizeof batches[0]));
    CHECK(batches[0].mesh == cube && batches[1].mesh == unseen && batches[2].mesh == seen);
}

static void batches_have_a_command_each(void) {
    cull_three_batches(CULLIS_FORM_BATCHES, 0);
    const uint32_t expected[15] = {36, 1, 0, 0, 0, 9, 0, 7, (uint32_t)-2, 0, 9, 2, 7, (uint32_t)-2, 0};
    CHECK(memcmp(commands, expected, sizeof expected) == 0);
    cullis_output_sizes sizes = layout_of(&outputs[1]).sizes, needed = statistics().needed[1];
    CHECK(sizes.commands == 60 && !sizes.counts && !sizes.draw_map);
    CHECK(needed.commands == 60 && needed.instances == 4 * (batches[2].first_instance + 2));
}

static void first_instance_points_into_the_list(void) {
    cullis_device_info info = CULLIS_INIT(cullis_device_info);
    OK(cullis_context_info(context, &info));
    if (!(info.flags & CULLIS_DEVICE_FIRST_INSTANCE)) return;
    cull_three_batches(CULLIS_FORM_BATCHES, CULLIS_OUTPUT_FIRST_INSTANCE);
    CHECK(commands[14] != 0 && commands[14] == batches[2].first_instance);
    EQUAL(bits_of(list + commands[14], 2), 0x60);
}

static void compact_batches_leave_out_the_empty_one(void) {
    cull_three_batches(CULLIS_FORM_COMPACT_BATCHES, 0);
    EQUAL(counts[0], 2);
    for (uint32_t i = 0; i < 2; i++)
        EQUAL(bits_of(list + draw_map[2 * i], commands[5 * i + 1]), draw_map[2 * i + 1] == 2 ? 0x60 : SEEN);
    EQUAL(draw_map[1] + draw_map[3], 2);
    cullis_output_sizes needed = statistics().needed[1];
    CHECK(needed.commands == 40 && needed.counts == 4 && needed.draw_map == 16);
}

static void compact_instances_have_a_command_each(void) {
    cull_three_batches(CULLIS_FORM_COMPACT_INSTANCES, 0);
    EQUAL(counts[0], 3);
    EQUAL(bits_of(list, 3), SEEN | 0x60);
    for (uint32_t i = 0; i < 3; i++) {
        CHECK(commands[5 * i] == (list[i] ? 9u : 36u) && commands[5 * i + 1] == 1);
        CHECK(draw_map[2 * i] == i && draw_map[2 * i + 1] == (list[i] ? 2u : 0u));
    }
}

static void gathered_instances_have_a_transform_and_a_payload(void) {
    typedef struct {
        float rows[12];
        uint32_t payload[2];
    } element;
    const uint32_t payloads[5][2] = {{10, 11}, {12, 13}, {14, 15}, {16, 17}, {18, 19}};
    // Slots 0, 4 and 5, the last of which is past the end of the payloads.
    const element expected[3] = {{{0.5f, 0, 0, -1, 0, 0.5f, 0, 0, 0, 0, 0.5f, -3}, {10, 11}},
                                 {{0.25f, 0, 0, 1, 0, 0.25f, 0, 1, 0, 0, 0.25f, -4}, {18, 19}},
                                 {{0.25f, 0, 0, -1, 0, 0.25f, 0, 2, 0, 0, 0.25f, -4}, {0, 0}}};
    add_at(scene, cube, 2, 1, -4, 0.25f);
    add_at(scene, cube, 0, 2, -4, 0.25f);
    outputs[0].gathered = new_buffer(), outputs[0].payload = new_buffer(), outputs[0].payload_size = sizeof payloads[0];
    outputs[0].payload.size = sizeof payloads;
    OK(cullis_buffer_write(context, outputs[0].payload.buffer, 0, sizeof payloads, payloads));
    camera.origin[0] = 1, cull.flags = CULLIS_CULL_STABLE_ORDER;
    EQUAL(settled(), SEEN | 0x30);
    read_words(outputs[0].gathered, list);
    CHECK(memcmp(list, expected, sizeof expected) == 0);
    EQUAL(statistics().needed[0].gathered, sizeof expected);
    EQUAL(layout_of(outputs).sizes.gathered, layout_of(outputs).sizes.instances / 4 * sizeof(element));

    OK(cullis_frame_begin(context, NULL));
#define BAD_GATHER(change, words)                                                                                      \
    WITH(outputs[0], change, cullis_cull_early(&cull, 1, NULL), INVALID_ARGUMENT, words)
    BAD_GATHER(payload_size = 6, "outputs[0].payload_size is 6");
    BAD_GATHER(payload_size = 1028, "outputs[0].payload_size is 1028");
    BAD_GATHER(payload_size = 0, "payload and payload_size together");
    BAD_GATHER(payload = outputs[0].gathered, "outputs[0].payload is in the buffer of gathered");
    BAD_GATHER(form = CULLIS_FORM_COMPACT_INSTANCES, "outputs[0].gathered is given");
}

static void vertex_offsets_reach_the_commands_of_one_instance(void) {
    const int32_t offsets[4] = {-7, 1, 2, 3};
    cullis_instance_data data = {sizeof data, .vertex_offsets.data = offsets};
    outputs[1].form = CULLIS_FORM_COMPACT_INSTANCES, cull.output_count = 2;
    EQUAL(column(CULLIS_COLUMN_VERTEX_OFFSETS, list, 0), 0);
    OK(cullis_instances_patch_list(scene, ids, 4, 0, &data));
    EQUAL(settled(), SEEN);
    read_words(outputs[1].commands, commands);
    CHECK(commands[1] == 1 && commands[3] == (uint32_t)-7 && commands[6] == 0);
    read_words(outputs[0].commands, commands);
    EQUAL(commands[3], 0);
    column(CULLIS_COLUMN_VERTEX_OFFSETS, list, sizeof offsets);
    CHECK(memcmp(list, offsets, sizeof offsets) == 0);
}

static void ranges_follow_groups_windings_and_maps(void) {
    cullis_part parts[2] = {{0, 3, 0, 1}, {3, 3, 0, 2}};
    cullis_mesh_desc desc = cube_desc();
    cullis_mesh mesh;
    desc.parts = parts, desc.part_count = 2;
    OK(cullis_mesh_create(scene, &desc, &mesh));
    add_at(scene, mesh, 0, 0, -3, -0.5f);
    OK(cullis_group_set(scene, 0, CULLIS_GROUP_TWO_SIDED));
    uint32_t groups[3] = {CULLIS_SKIP_GROUP, 9, 9};
    OK(cullis_group_map_create(scene, groups, 3, &outputs[1].group_map));
    cull.output_count = 2;
    EQUAL(settled(), SEEN | 16);
    EQUAL(drawn(&outputs[1]), 16);

    cullis_draw_range ranges[3];
    const cullis_draw_range merged = {9, CULLIS_RANGE_MIRRORED, 0, 2, 0, 0};
    const cullis_draw_range plain[3] = {{0, CULLIS_RANGE_TWO_SIDED, 0, 1, 0, 0},
                                        {1, CULLIS_RANGE_MIRRORED, 1, 1, 0, 0},
                                        {2, CULLIS_RANGE_MIRRORED, 2, 1, 0, 0}};
    OK(cullis_scene_draw_ranges(scene, NULL, ranges, 3, sizeof ranges[0]));
    CHECK(layout_of(NULL).range_count == 3 && memcmp(ranges, plain, sizeof plain) == 0);
    OK(cullis_scene_draw_ranges(scene, &outputs[1], ranges, 1, sizeof ranges[0]));
    CHECK(memcmp(ranges, &merged, sizeof merged) == 0);
    OK(cullis_scene_batches(scene, NULL, batches, 3, sizeof batches[0]));
    CHECK(batches[2].mesh == mesh && batches[2].part == 1 && batches[2].range == 2);
}

static cullis_access accesses[CULLIS_MAX_ACCESSES];

// The flags with which a stage uses a resource, or zero.
static uint32_t use_of(cullis_stage stage, cullis_resource resource, uint64_t buffer) {
    uint32_t count, flags = 0;
    OK(cullis_stage_accesses(stage, outputs, 3, accesses, COUNT(accesses), sizeof accesses[0], &count));
    while (count--)
        if (accesses[count].resource == resource && accesses[count].range.buffer == buffer)
            flags |= accesses[count].flags;
    return flags;
}

static void stages_tell_what_they_use(void) {
    enum { R = CULLIS_ACCESS_READ, W = CULLIS_ACCESS_WRITE, T = CULLIS_ACCESS_TRANSFER };
    const cullis_stage stages[4] = {CULLIS_STAGE_UPLOAD, CULLIS_STAGE_EARLY, CULLIS_STAGE_PYRAMID, CULLIS_STAGE_LATE};
    const cullis_resource own[4] = {CULLIS_RESOURCE_SCENE, CULLIS_RESOURCE_SURVIVORS, CULLIS_RESOURCE_PYRAMID,
                                    CULLIS_RESOURCE_DEPTH};
    const uint32_t own_uses[4][4] = {{R | W | T, 0, 0, 0}, {R, R | W, R, 0}, {0, 0, R | W, R}, {R, R | W, R, 0}};
    const uint32_t lent_uses[4][3] = {{0, 0, 0}, {W, W, 0}, {0, 0, 0}, {R | W, 0, W}};
    outputs[1].list = CULLIS_LIST_EARLY, outputs[2].list = CULLIS_LIST_LATE;
    for (int stage = 0; stage < 4; stage++) {
        for (int i = 0; i < 4; i++) EQUAL(use_of(stages[stage], own[i], 0), own_uses[stage][i]);
        for (int i = 0; i < 3; i++)
            EQUAL(use_of(stages[stage], CULLIS_RESOURCE_BUFFER, outputs[i].instances.buffer), lent_uses[stage][i]);
    }
}

static void the_most_outputs_take_the_most_accesses(void) {
    cullis_output most[CULLIS_MAX_OUTPUTS + 1];
    for (uint32_t i = 0; i < COUNT(most); i++)
        most[i] = (cullis_output){sizeof most[i],           CULLIS_FORM_COMPACT_BATCHES,
                                  .commands = new_buffer(), .instances = new_buffer(),
                                  .counts = new_buffer(),   .draw_map = new_buffer()};
    uint32_t count;
    for (uint32_t i = 0; i < COUNT(most); i++) most[i].indices = most[i].gathered = most[i].payload = most[i].counts;
    OK(cullis_stage_accesses(CULLIS_STAGE_LATE, most, CULLIS_MAX_OUTPUTS, accesses, COUNT(accesses), sizeof accesses[0],
                             &count));
    EQUAL(count, CULLIS_MAX_ACCESSES);
    for (uint32_t i = 0; i < COUNT(most); i++)
        most[i].indices = most[i].gathered = most[i].payload = (cullis_buffer_range){0};
    cull.outputs = most, cull.output_count = CULLIS_MAX_OUTPUTS;
    most[7].instances.size = 0;
    frame();
    EQUAL(statistics().overflowed, 1 << 7);
    cull.output_count++;
    OK(cullis_frame_begin(context, NULL));
    FAILS(cullis_cull_early(&cull, 1, NULL), LIMIT_EXCEEDED, "output_count is 9");
}

static void buffers_start_as_zeros_and_take_writes(void) {
    cullis_buffer_range range = new_buffer();
    uint32_t words[2] = {5, 6};
    CHECK(range.offset == 0 && range.size == 4 * WORDS);
    OK(cullis_buffer_write(context, range.buffer, 8, sizeof words, words));
    OK(cullis_buffer_write(context, range.buffer, 0, 0, NULL));
    OK(cullis_buffer_read(context, range.buffer, 0, 0, NULL));
    read_words(range, list);
    CHECK(!list[0] && !list[1] && list[2] == 5 && list[3] == 6 && all_bytes(list, 16, sizeof list, 0));
    CHECK(wall.format == CULLIS_FORMAT_R32F && wall.width == SIDE && wall.height == SIDE && wall.samples <= 1);
}

static void an_empty_scene_needs_no_buffers(void) {
    OK(cullis_instances_destroy_list(scene, ids, 4, 0));
    OK(cullis_mesh_destroy(scene, cube));
    OK(cullis_scene_commit(scene));
    cullis_layout layout = layout_of(NULL);
    CHECK(layout.version && !layout.batch_count && !layout.sizes.commands && !layout.sizes.instances);
    OK(cullis_scene_batches(scene, NULL, NULL, 0, sizeof(cullis_batch)));
    outputs[1] = (cullis_output)CULLIS_INIT(cullis_output);
    outputs[2].form = CULLIS_FORM_COMPACT_INSTANCES;
    OK(cullis_buffer_create(context, 0, &outputs[2].commands));
    cull.output_count = 3;
    EQUAL(settled(), 0);
    CHECK(statistics().frame && !statistics().overflowed);
}

void output_tests(void) {
    RUN(batches_have_a_command_each);
    RUN(first_instance_points_into_the_list);
    RUN(compact_batches_leave_out_the_empty_one);
    RUN(compact_instances_have_a_command_each);
    RUN(gathered_instances_have_a_transform_and_a_payload);
    RUN(vertex_offsets_reach_the_commands_of_one_instance);
    RUN(ranges_follow_groups_windings_and_maps);
    RUN(stages_tell_what_they_use);
    RUN(the_most_outputs_take_the_most_accesses);
    RUN(buffers_start_as_zeros_and_take_writes);
    RUN(an_empty_scene_needs_no_buffers);
}
