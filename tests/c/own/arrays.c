// Bulk data: strides, repeats, unaligned values and matrix layouts.
#include "support/world.h"

static void each_matrix_layout_gives_the_same_rows(void) {
    const float rows[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    const struct {
        cullis_matrix layout;
        float values[16];
    } cases[4] = {{CULLIS_MATRIX_ROWS_3X4, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}},
                  {CULLIS_MATRIX_COLUMNS_3X4, {1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 12}},
                  {CULLIS_MATRIX_ROWS_4X4, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0, 0, 0, 1}},
                  {CULLIS_MATRIX_COLUMNS_4X4, {1, 5, 9, 0, 2, 6, 10, 0, 3, 7, 11, 0, 4, 8, 12, 1}}};
    for (int i = 0; i < 4; i++) {
        // Two of each, tightly packed, which also pins the layout's size.
        size_t size = i < 2 ? 48 : 64;
        char packed[1 + 128];
        memcpy(packed + 1, cases[i].values, size), memcpy(packed + 1 + size, cases[i].values, size);
        cullis_instance_data data = {sizeof data, cases[i].layout, {&cube, .repeat = 1}, .transforms.data = packed + 1};
        cullis_instance first;
        OK(cullis_instances_create(scene, 2, &data, &first));
        EQUAL(CULLIS_SLOT(first), 4 + 2 * i);
    }
    cullis_buffer_range range;
    float found[12][12];
    OK(cullis_scene_commit(scene));
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_scene_upload(scene, NULL));
    OK(cullis_scene_buffer(scene, CULLIS_COLUMN_TRANSFORMS, &range));
    CHECK(range.size >= sizeof found);
    OK(cullis_buffer_read(context, range.buffer, range.offset, sizeof found, found));
    for (int slot = 4; slot < 12; slot++) CHECK(memcmp(found[slot], rows, sizeof rows) == 0);
    cullis_buffer_range none;
    POISON(none);
    FAILS(cullis_scene_buffer(scene, 5, &none), INVALID_ARGUMENT, "column is 5");
    UNWRITTEN(none);
    OK(cullis_scene_buffer(scene, CULLIS_COLUMN_LOW_TRANSLATIONS, &none));
    EQUAL(none.size, 0);
    FAILS(cullis_buffer_write(context, range.buffer, 0, 4, rows), INVALID_ARGUMENT, "buffer");
    FAILS(cullis_buffer_destroy(context, range.buffer), INVALID_ARGUMENT, "buffer");
    OK(cullis_frame_end(context));

    // A double translation is the float in the transform plus its low part.
    const double far_away[3] = {1e7 + 0.25, -1e7 - 0.375, 0.5};
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}, .translations.data = far_away};
    cullis_instance last;
    cullis_buffer_range low_range;
    float high[12], low[3];
    OK(cullis_instances_create(scene, 1, &data, &last));
    OK(cullis_scene_commit(scene));
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_scene_upload(scene, NULL));
    OK(cullis_scene_buffer(scene, CULLIS_COLUMN_TRANSFORMS, &range));
    OK(cullis_scene_buffer(scene, CULLIS_COLUMN_LOW_TRANSLATIONS, &low_range));
    OK(cullis_buffer_read(context, range.buffer, range.offset + CULLIS_SLOT(last) * sizeof high, sizeof high, high));
    OK(cullis_buffer_read(context, low_range.buffer, low_range.offset + CULLIS_SLOT(last) * 12, sizeof low, low));
    for (int axis = 0; axis < 3; axis++) CHECK((double)high[4 * axis + 3] + low[axis] == far_away[axis]);
    OK(cullis_frame_end(context));
}

static void every_array_takes_an_odd_stride_and_address(void) {
    enum { MESH = 1, ROWS = 9, PLACE = 57, LAYERS = 81, FLAGS = 85, USER = 89, BOUNDS = 93, STRIDE = 123 };
    unsigned char bytes[6][STRIDE];
    memset(bytes, 0xFF, sizeof bytes);
    for (uint32_t i = 0; i < 6; i++) {
        // Instances 1 to 4 are each culled by another array.
        float rows[12] = {[0] = 0.5f, [5] = 0.5f, [10] = 0.5f};
        double place[3] = {0, 0, i == 1 ? 3 : -3};
        uint32_t layers = i != 2, flags = i == 3 ? CULLIS_INSTANCE_HIDDEN : 0, user = 40 + i;
        cullis_bounds bounds = {{i == 4 ? 99 : -1, -1, -1}, {100, 1, 1}, 0};
        memcpy(bytes[i] + MESH, &cube, 8), memcpy(bytes[i] + ROWS, rows, 48), memcpy(bytes[i] + PLACE, place, 24);
        memcpy(bytes[i] + LAYERS, &layers, 4), memcpy(bytes[i] + FLAGS, &flags, 4), memcpy(bytes[i] + USER, &user, 4);
        memcpy(bytes[i] + BOUNDS, &bounds, sizeof bounds);
    }
#define AT(offset) {(unsigned char*)bytes + (offset), STRIDE, 0}
    cullis_instance_data data = {sizeof data, CULLIS_MATRIX_ROWS_3X4, AT(MESH), AT(ROWS), AT(PLACE),
                                 AT(LAYERS), AT(FLAGS), AT(USER), AT(BOUNDS), .reset = 0};
    cullis_instance first;
    OK(cullis_instances_create(scene, 6, &data, &first));
    memset(bytes, 0xFF, sizeof bytes); // no pointer is kept
    EQUAL(settled(), SEEN | 1ull << 40 | 1ull << 45);
}

static void a_repeated_value_ignores_the_stride(void) {
    double place[3] = {0, 0, -3};
    cullis_instance_data data = {sizeof data, .translations = {place, 4096, 7}};
    OK(cullis_instances_patch_list(scene, ids, 4, 0, &data));
    EQUAL(settled(), SEEN | OUTSIDE | OCCLUDED);
}

static void lists_of_ids_take_a_stride(void) {
    unsigned char bytes[1 + 3 * 11];
    memcpy(bytes + 1, &ids[3], 8), memcpy(bytes + 12, &ids[1], 8), memcpy(bytes + 23, &ids[3], 8);
    const cullis_instance* list = (const void*)(bytes + 1);
    double places[3][3] = {{0, 0, 9}, {0, 0, -3}, {0, 0, -4}};
    cullis_instance_data data = {sizeof data, .translations = {.data = places}};
    OK(cullis_instances_patch_list(scene, list, 3, 11, &data));
    EQUAL(settled(), SEEN | OUTSIDE | OCCLUDED);
    OK(cullis_instances_destroy_list(scene, list, 2, 11));
    EQUAL(settled(), SEEN);
}

static void parts_take_a_stride(void) {
    const cullis_part parts[2] = {{1, 3, 5, 0}, {2, 6, 7, 1}};
    unsigned char bytes[1 + 2 * 19];
    memcpy(bytes + 1, &parts[0], 16), memcpy(bytes + 20, &parts[1], 16);
    cullis_mesh_desc desc = cube_desc();
    desc.parts = (const void*)(bytes + 1), desc.part_count = 2, desc.part_stride = 19;
    OK(cullis_mesh_replace(scene, cube, &desc));
    EQUAL(settled(), SEEN);
    uint32_t commands[WORDS], expected[10] = {3, 1, 1, 5, 0, 6, 1, 2, 7, 0};
    read_words(outputs[0].commands, commands);
    CHECK(memcmp(commands, expected, sizeof expected) == 0);
}

static void ranges_of_ids_are_consecutive_and_may_be_empty(void) {
    double places[3][3] = {{0, 0, -3}, {0, 0, -3}, {0, 0, 9}};
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}, .translations = {.data = places}};
    cullis_instance first;
    OK(cullis_instances_create(scene, 3, &data, &first));
    OK(cullis_instances_patch(scene, first + 1, 2, &data));
    OK(cullis_instances_destroy(scene, first, 1));
    OK(cullis_instances_patch(scene, 0, 0, &data));
    OK(cullis_instances_patch_list(scene, NULL, 0, 0, &data));
    OK(cullis_instances_destroy(scene, 0, 0));
    OK(cullis_instances_destroy_list(scene, NULL, 0, 0));
    EQUAL(settled(), SEEN | 0x60);
}

void array_tests(void) {
    RUN(each_matrix_layout_gives_the_same_rows);
    RUN(every_array_takes_an_odd_stride_and_address);
    RUN(a_repeated_value_ignores_the_stride);
    RUN(lists_of_ids_take_a_stride);
    RUN(parts_take_a_stride);
    RUN(ranges_of_ids_are_consecutive_and_may_be_empty);
}
