// Stable order and depth order.
#include "support/world.h"

static uint32_t list[WORDS];

// With SEEN, which is 3 ahead, the slots in sight from near to far are 5, 0, 6 and 7 together, and 4.
static void add_a_row(void) {
    add_at(scene, cube, 0, 0, -4.5f, 0.25f);
    add_at(scene, cube, 0, 0, -2, 0.25f);
    add_at(scene, cube, 1, 0, -3.5f, 0.25f);
    add_at(scene, cube, -1, 0, -3.5f, 0.25f);
}

static void check_list(const cullis_output* output, const uint32_t* expected, uint32_t count) {
    read_words(output->instances, list);
    for (uint32_t i = 0; i < count; i++) EQUAL(list[i], expected[i]);
}

static void stable_order_is_by_slot_even_on_overflow(void) {
    const uint32_t by_slot[5] = {0, 4, 5, 6, 7};
    add_a_row();
    cull.flags = CULLIS_CULL_STABLE_ORDER, cull.output_count = 2, outputs[1].instances.size = 12;
    EQUAL(settled(), SEEN | 0xF0);
    check_list(&outputs[0], by_slot, 5);
    check_list(&outputs[1], by_slot, 3);
    EQUAL(drawn(&outputs[1]), SEEN | 0x30);
    EQUAL(statistics().overflowed, 2);
}

static void front_to_back_sorts_a_batch(void) {
    add_a_row();
    OK(cullis_group_set(scene, 0, CULLIS_GROUP_FRONT_TO_BACK));
    cull.flags = CULLIS_CULL_STABLE_ORDER;
    EQUAL(settled(), SEEN | 0xF0);
    check_list(outputs, (uint32_t[]){5, 0, 6, 7, 4}, 5);
}

static void back_to_front_has_both_phases_in_a_form_of_its_own(void) {
    cullis_layout layout = CULLIS_INIT(cullis_layout);
    uint32_t words[WORDS];
    add_a_row();
    outputs[1].form = CULLIS_FORM_BACK_TO_FRONT, outputs[1].counts = new_buffer();
    FAILS(cullis_scene_layout(scene, &outputs[1], &layout), INVALID_STATE, "no committed group");
    OK(cullis_group_set(scene, 0, CULLIS_GROUP_BACK_TO_FRONT));
    cull.flags = CULLIS_CULL_STABLE_ORDER, cull.output_count = 2;
    EQUAL(settled(), 0);
    read_words(outputs[1].counts, words);
    EQUAL(words[0], 5);
    check_list(&outputs[1], (uint32_t[]){4, 6, 7, 0, 5}, 5);

    set_wall(5, 0), frame();
    EQUAL(statistics().drawn_late, 1);
    read_words(outputs[1].counts, words);
    EQUAL(words[0], 6);
    check_list(&outputs[1], (uint32_t[]){3, 4, 6, 7, 0, 5}, 6);
    read_words(outputs[1].commands, words);
    for (uint32_t i = 0; i < 6; i++) CHECK(words[5 * i] == 36 && words[5 * i + 1] == 1);

    OK(cullis_frame_begin(context, NULL));
    WITH(outputs[1], list = CULLIS_LIST_LATE, cullis_cull_early(&cull, 1, NULL), INVALID_ARGUMENT,
         "outputs[1].list");
}

void sorted_tests(void) {
    RUN(stable_order_is_by_slot_even_on_overflow);
    RUN(front_to_back_sorts_a_batch);
    RUN(back_to_front_has_both_phases_in_a_form_of_its_own);
}
