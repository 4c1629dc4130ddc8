// The visible list, and meshes that are only culled.
#include "support/world.h"

static uint32_t list[WORDS];

static cullis_visible_dispatch dispatch_of(const cullis_output* output) {
    cullis_visible_dispatch found;
    OK(cullis_buffer_read(context, output->commands.buffer, 0, sizeof found, &found));
    read_words(output->instances, list);
    return found;
}

static uint64_t listed(const cullis_output* output) {
    const uint32_t count = dispatch_of(output).count;
    return bits_of(list, count);
}

static void the_visible_list_goes_by_phase_and_then_by_slot(void) {
    outputs[1].form = CULLIS_FORM_VISIBLE_LIST, outputs[1].entries_per_task = 2, cull.output_count = 2;
    add_at(scene, cube, 0, 0, -3, 0.5f);
    settled();
    EQUAL(listed(&outputs[1]), SEEN | 16);
    set_wall(5, 0), frame();
    const cullis_visible_dispatch expected = {{2, 1, 1}, 3}, found = dispatch_of(&outputs[1]);
    CHECK(memcmp(&found, &expected, sizeof found) == 0 && list[0] == 0 && list[1] == 4 && list[2] == 3);
    const cullis_layout layout = layout_of(&outputs[1]);
    CHECK(layout.sizes.commands == sizeof found && layout.sizes.instances >= 4 * 5 && !layout.range_count);
}

static void a_short_visible_list_counts_what_fits(void) {
    outputs[1].form = CULLIS_FORM_VISIBLE_LIST, outputs[1].instances.size = 4, cull.output_count = 2;
    EQUAL(frame(), SEEN | OCCLUDED);
    EQUAL(listed(&outputs[1]), SEEN);
    CHECK(statistics().overflowed == 2 && statistics().needed[1].instances == 8);
    OK(cullis_frame_begin(context, NULL));
    WITH(outputs[1], commands.size = 12, cullis_cull_early(&cull, 1, NULL), INVALID_ARGUMENT, "commands holds 12");
    WITH(outputs[1], flags = CULLIS_OUTPUT_FADES, cullis_cull_early(&cull, 1, NULL), INVALID_ARGUMENT, "fades");
    WITH(outputs[1], entries_per_task = 65537, cullis_cull_early(&cull, 1, NULL), LIMIT_EXCEEDED, "entries_per_task");
}

static void lights_without_parts_are_listed_apart_and_not_drawn(void) {
    cullis_mesh_desc desc = {sizeof desc, .bounds = cube_desc().bounds};
    cullis_instance_data data = {sizeof data, .layers = {&(uint32_t){2}, .repeat = 1}};
    cullis_mesh light;
    OK(cullis_mesh_create(scene, &desc, &light));
    const cullis_instance lights[2] = {add_at(scene, light, 0, 0, 10, 1), add_at(scene, light, 0, 0, -3, 1)};
    OK(cullis_instances_patch_list(scene, lights, 2, 0, &data));
    outputs[1].form = CULLIS_FORM_VISIBLE_LIST, outputs[1].skip_layers = 1;
    outputs[2] =
        (cullis_output){sizeof outputs[2], CULLIS_FORM_VISIBILITY, .instances = new_buffer(), .skip_layers = 2};
    cull.output_count = 3;
    EQUAL(settled(), SEEN);
    EQUAL(layout_of(NULL).batch_count, 1);
    EQUAL(listed(&outputs[1]), 32);
    read_words(outputs[2].instances, list);
    EQUAL(list[0], SEEN);
}

void visible_tests(void) {
    RUN(the_visible_list_goes_by_phase_and_then_by_slot);
    RUN(a_short_visible_list_counts_what_fits);
    RUN(lights_without_parts_are_listed_apart_and_not_drawn);
}
