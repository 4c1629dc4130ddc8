// Imported meshlets: the flags that bear on them, the words of their forms, and what is refused.
#include "support/world.h"

#include <math.h>

// The first four meshlets fare as the four basic instances do, and the fifth faces away.
enum { AWAY = 16, SLOT = 4 };

static struct {
    cullis_meshlet meshlets[5];
    float spheres[5][4], cones[5][4];
    cullis_meshlets all;
} in;
static uint32_t commands[WORDS], list[WORDS], other[WORDS];

static void describe_five(void) {
    static const uint8_t triangles[18] = {0, 1, 2, 2, 1, 3, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 2, 1};
    const cullis_meshlet meshlets[5] = {{0, 0, 4, 2}, {4, 6, 3, 1}, {7, 9, 3, 1}, {10, 12, 3, 1}, {13, 15, 3, 1}};
    const float spheres[5][4] = {{0, 0, -3, 0.5f}, {0, 0, 10, 1}, {0, 0, -3, 0.001f}, {0, 0, -20, 1}, {1, 0, -3, 0.5f}};
    const float cones[5][4] = {[4] = {0, 0, -1, 0.1f}};
    memcpy(in.meshlets, meshlets, sizeof meshlets);
    memcpy(in.spheres, spheres, sizeof spheres);
    memcpy(in.cones, cones, sizeof cones);
    in.all = (cullis_meshlets){sizeof in.all,          .count = 5,           .meshlets.data = in.meshlets,
                               .triangles = triangles, .triangle_bytes = 18, .spheres.data = in.spheres,
                               .cones.data = in.cones};
}

static cullis_mesh_desc desc_of(const cullis_meshlets* meshlets) {
    static const cullis_part part = {100, 18, -2, 0};
    return (cullis_mesh_desc){sizeof(cullis_mesh_desc), .bounds = {{-30, -30, -30}, {30, 30, 30}, 0}, .parts = &part,
                              .part_count = 1, .meshlets = meshlets};
}

static cullis_mesh mesh;

static cullis_instance add_described(void) {
    cullis_mesh_desc desc = desc_of(&in.all);
    OK(cullis_mesh_create(scene, &desc, &mesh));
    return add_at(scene, mesh, 0, 0, 0, 1);
}

static void each_test_of_a_meshlet_has_its_count_and_its_flag(void) {
    OK(cullis_context_prewarm(context, CULLIS_FEATURE_MESHLETS));
    describe_five();
    cullis_instance id = add_described();
    EQUAL(meshlets_drawn(), SEEN);
    EQUAL(drawn(outputs), SEEN);
    cullis_statistics found = statistics();
    CHECK(found.meshlets_drawn_early == 1 && !found.meshlets_drawn_late && found.meshlet_triangles == 2);
    CHECK(found.meshlets_rejected_frustum == 1 && found.meshlets_rejected_size == 1);
    CHECK(found.meshlets_rejected_cone == 1 && found.meshlets_rejected_occlusion == 1);
    CHECK(!found.meshlets_rejected_lod && !found.meshlets_ns && found.meshlet_budget_needed && !found.overflowed);

    cull.flags = CULLIS_CULL_DRAWS_BACK_FACES;
    EQUAL(meshlets_drawn(), SEEN | AWAY);
    cull.flags = 0;
    const uint32_t flags[3] = {CULLIS_INSTANCE_NO_CONE, CULLIS_INSTANCE_NEVER_CULL, 0},
                   kept[3] = {SEEN | AWAY, 31, SEEN};
    for (int i = 0; i < 3; i++) {
        cullis_instance_data data = {sizeof data, .flags.data = &flags[i]};
        OK(cullis_instances_patch(scene, id, 1, &data));
        EQUAL(meshlets_drawn(), kept[i]);
    }
    OK(cullis_group_set(scene, 0, CULLIS_GROUP_TWO_SIDED));
    EQUAL(meshlets_drawn(), SEEN | AWAY);
}

static void too_small_a_budget_is_reported_and_loses_nothing(void) {
    describe_five();
    for (int i = 0; i < 3; i++) add_described();
    outputs[1].form = CULLIS_FORM_MESHLET_LIST, cull.output_count = 2, cull.occlusion = CULLIS_OCCLUSION_OFF;
    outputs[1].instances.size = 6 * sizeof(cullis_meshlet_entry), cull.meshlet_budget = 1;
    // Their bounds are in view, and their meshlets are not.
    for (int i = 0; i < 9; i++) add_at(scene, mesh, 0, 0, 28, 1);
    frame();
    CHECK(!statistics().overflowed && statistics().meshlets_drawn_early == 6);
    CHECK(statistics().meshlet_budget_needed == 12);
}

static void commands_can_be_reserved_for_a_range(void) {
    describe_five();
    cullis_mesh_desc desc = desc_of(&in.all);
    const cullis_part second = {100, 18, -2, 1};
    add_described();
    desc.parts = &second;
    OK(cullis_mesh_create(scene, &desc, &mesh));
    add_at(scene, mesh, 0, 0, 0, 1);
    OK(cullis_group_reserve_commands(scene, 1, 0, 5));
    OK(cullis_scene_commit(scene));
    outputs[1].form = CULLIS_FORM_MESHLET_COMMANDS, outputs[1].instances.size = 6 * sizeof(cullis_meshlet_entry);
    cullis_draw_range ranges[2];
    OK(cullis_scene_draw_ranges(scene, &outputs[1], ranges, 2, sizeof *ranges));
    CHECK(ranges[0].command_count == 1 && ranges[1].first_command == 1 && ranges[1].command_count == 5);
}

static void bounds_are_computed_from_index_ranges_in_either_winding(void) {
    const float positions[3][3] = {{0, 0, -3}, {1, 0, -3}, {0, 1, -3}};
    const uint32_t indices[6] = {0, 1, 2, 0, 2, 1}, ranges[2][2] = {{0, 3}, {3, 3}};
    cullis_meshlets two = {sizeof two,       .count = 2,          .index_ranges.data = ranges, .indices = indices,
                           .index_count = 6, .position_count = 3, .positions.data = positions};
    in.all = two;
    add_described();
    EQUAL(meshlets_drawn(), 1);
    two.flags = CULLIS_MESHLETS_CLOCKWISE;
    cullis_mesh_desc desc = desc_of(&two);
    OK(cullis_mesh_replace(scene, mesh, &desc));
    EQUAL(meshlets_drawn(), 2);
}

static void an_imported_graph_is_cut_and_the_cone_bias_forgives_what_faces_the_eye(void) {
    // Meshlet 1 replaces meshlet 0, and both face the eye. Where they are, a pixel is an error of 0.078.
    const cullis_lod_group group = {{0, 0, -3}, 0.5f, 0.1f};
    const uint32_t parents[2] = {0, CULLIS_NO_LOD_GROUP}, sources[2] = {CULLIS_NO_LOD_GROUP, 0};
    const float facing[4] = {0, 0, 1, 0};
    cullis_detail detail = CULLIS_INIT(cullis_detail);
    describe_five();
    in.all.count = 2, in.all.spheres.repeat = 1, in.all.cones = (cullis_array){facing, .repeat = 1};
    in.all.lod_groups.data = &group, in.all.lod_group_count = 1;
    in.all.parents.data = parents, in.all.sources.data = sources;
    add_described();
    cull.detail = &detail;
    EQUAL(meshlets_drawn(), 1);
    detail.pixels = 2;
    EQUAL(meshlets_drawn(), 2);
    detail.pixels = 1, detail.cone_bias = 1;
    EQUAL(meshlets_drawn(), 2);
}

// Meshlets 0 and 4 are drawn, as 50 and 54. Gives the number of the first's entry.
static uint32_t cull_two(cullis_form form) {
    describe_five();
    in.all.first_id = 50;
    add_described();
    outputs[1].form = form, cull.output_count = 2, cull.flags = CULLIS_CULL_DRAWS_BACK_FACES;
    EQUAL(settled(), SEEN);
    read_words(outputs[1].commands, commands);
    read_words(outputs[1].instances, list);
    cullis_meshlet_entry entries[2];
    memcpy(entries, list, sizeof entries);
    uint32_t first = entries[0].meshlet != 50;
    CHECK(entries[0].instance == SLOT && entries[1].instance == SLOT);
    CHECK(entries[first].meshlet == 50 && entries[!first].meshlet == 54);

    cullis_draw_range range;
    OK(cullis_scene_draw_ranges(scene, &outputs[1], &range, 1, sizeof range));
    CHECK(range.first_entry == 0 && range.entry_capacity >= 5 && layout_of(&outputs[1]).batch_count == 0);
    EQUAL(statistics().needed[1].instances, sizeof entries);
    return first;
}

static void the_list_has_arguments_for_pulling_and_for_tasks(void) {
    const cullis_meshlet_draw expected = {.vertex_count = 6, .entry_count = 2, .task_counts = {1, 1, 1}};
    outputs[1].entries_per_task = 32;
    cull_two(CULLIS_FORM_MESHLET_LIST);
    CHECK(memcmp(commands, &expected, sizeof expected) == 0);
    outputs[1].entries_per_task = 0;
    frame();
    read_words(outputs[1].commands, commands);
    EQUAL(commands[4], 2);
}

static void each_meshlet_has_a_command(void) {
    const uint32_t expected[2][5] = {{6, 1, 100, (uint32_t)-2, 0}, {3, 1, 115, (uint32_t)-2, 0}};
    outputs[1].counts = new_buffer();
    uint32_t first = cull_two(CULLIS_FORM_MESHLET_COMMANDS);
    read_words(outputs[1].counts, other);
    EQUAL(other[0], 2);
    CHECK(!memcmp(commands + 5 * first, expected[0], 20) && !memcmp(commands + 5 * !first, expected[1], 20));
}

static void an_index_holds_an_entry_and_a_vertex(void) {
    const uint32_t expected[2][6] = {{0, 1, 2, 2, 1, 3}, {0, 2, 1}};
    outputs[1].indices = new_buffer();
    uint32_t first = cull_two(CULLIS_FORM_MESHLET_INDICES), taken[2] = {0, 0};
    read_words(outputs[1].indices, other);
    CHECK(commands[0] == 9 && commands[1] == 1 && commands[2] == 0 && commands[3] == 0);
    for (uint32_t i = 0; i < 9; i++) {
        uint32_t entry = other[i] >> CULLIS_INDEX_SHIFT, which = entry != first;
        CHECK(entry < 2 && taken[which] < (which ? 3u : 6u));
        EQUAL(other[i] - (entry << CULLIS_INDEX_SHIFT), expected[which][taken[which]++]);
    }
    EQUAL(statistics().needed[1].indices, 36);
}

static void bad_meshlets_are_named_and_change_nothing(void) {
    cullis_mesh made;
    cullis_mesh_desc desc = desc_of(&in.all);
    describe_five(), add_described(), POISON(made);
#define BAD_MESHLETS(change, result, words)                                                                            \
    WITH(in, change, cullis_mesh_create(scene, &desc, &made), result, words);                                          \
    WITH(in, change, cullis_mesh_replace(scene, mesh, &desc), result, words)
    BAD_MESHLETS(all.flags = 2, INVALID_ARGUMENT, "meshlets[0].flags");
    BAD_MESHLETS(all.page_count = 1, INVALID_ARGUMENT, "meshlets[0].pages is null");
    BAD_MESHLETS(all.count = UINT32_MAX, LIMIT_EXCEEDED, "meshlets[0].count");
    BAD_MESHLETS(all.first_id = UINT32_MAX, INVALID_ARGUMENT, "meshlets[0].first_id");
    BAD_MESHLETS(all.meshlets.data = NULL, INVALID_ARGUMENT, "neither meshlets nor index_ranges");
    BAD_MESHLETS(all.meshlets.stride = 12, INVALID_ARGUMENT, "meshlets[0].meshlets has the stride 12");
    BAD_MESHLETS(all.spheres.data = NULL, INVALID_ARGUMENT, "neither spheres nor");
    BAD_MESHLETS(all.triangles = NULL, INVALID_ARGUMENT, "meshlets[0].triangles is null");
    BAD_MESHLETS(all.vertex_count = 1, INVALID_ARGUMENT, "meshlets[0].vertices is null");
    BAD_MESHLETS(all.index_count = 1, INVALID_ARGUMENT, "meshlets[0].indices is null");
    BAD_MESHLETS(all.position_count = 1, INVALID_ARGUMENT, "meshlets[0].positions is null");
    BAD_MESHLETS(all.lod_group_count = 1, INVALID_ARGUMENT, "meshlets[0].lod_groups is null");
    BAD_MESHLETS(all.triangle_bytes = 17, INVALID_ARGUMENT, "meshlet 4");
    BAD_MESHLETS(meshlets[0].vertex_count = 3, INVALID_ARGUMENT, "meshlet 0");
    BAD_MESHLETS(meshlets[1].triangle_count = CULLIS_MAX_MESHLET_TRIANGLES + 1, LIMIT_EXCEEDED, "meshlet 1");
    BAD_MESHLETS(spheres[2][3] = NAN, INVALID_ARGUMENT, "meshlet 2");
    BAD_MESHLETS(cones[3][0] = INFINITY, INVALID_ARGUMENT, "meshlet 3");
    UNWRITTEN(made);
    EQUAL(meshlets_drawn(), SEEN);
}

void meshlet_tests(void) {
    RUN(each_test_of_a_meshlet_has_its_count_and_its_flag);
    RUN(too_small_a_budget_is_reported_and_loses_nothing);
    RUN(commands_can_be_reserved_for_a_range);
    RUN(bounds_are_computed_from_index_ranges_in_either_winding);
    RUN(an_imported_graph_is_cut_and_the_cone_bias_forgives_what_faces_the_eye);
    RUN(the_list_has_arguments_for_pulling_and_for_tasks);
    RUN(each_meshlet_has_a_command);
    RUN(an_index_holds_an_entry_and_a_vertex);
    RUN(bad_meshlets_are_named_and_change_nothing);
}
