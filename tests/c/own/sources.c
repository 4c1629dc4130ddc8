// Instances whose values come from the host's buffers.
#include "support/world.h"

#include <math.h>

// The bits of the three instances that have a source.
enum { A = 16, B = 32, C = 64 };

static struct particle {
    uint32_t alive;
    float rows[12];
    cullis_bounds bounds;
} particles[3];

static cullis_source source;
static cullis_instance first;

static uint64_t written(void) {
    OK(cullis_buffer_write(context, source.transforms.buffer, 0, sizeof particles, particles));
    return frame();
}

// Each was given a place behind the eye, and its source has it ahead.
static void add_particles(void) {
    const double behind[3] = {0, 0, 10};
    const cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1},
                                       .translations = {behind, .repeat = 1}};
    const uint64_t buffer = new_buffer().buffer;
    const uint32_t stride = sizeof particles[0];
    for (int i = 0; i < 3; i++)
        particles[i] = (struct particle){1, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -3}, cube_desc().bounds};
    source = (cullis_source){sizeof source,
                             CULLIS_MATRIX_ROWS_3X4,
                             {buffer, offsetof(struct particle, rows), 2 * stride + 48},
                             {buffer, offsetof(struct particle, bounds), 2 * stride + 28},
                             {buffer, offsetof(struct particle, alive), 2 * stride + 4},
                             stride,
                             stride,
                             stride,
                             0};
    OK(cullis_instances_create(scene, 3, &data, &first));
    OK(cullis_instances_set_source(scene, first, 3, &source));
    EQUAL(written(), SEEN | OCCLUDED | A | B | C);
}

static void each_array_of_a_source_is_read_in_every_frame(void) {
    add_particles();
    particles[0].rows[11] = 10;
    EQUAL(written(), SEEN | B | C);
    particles[1].bounds = (cullis_bounds){{99, 0, 0}, {100, 1, 1}, 0};
    EQUAL(written(), SEEN | C);
    particles[2].alive = 0;
    EQUAL(written(), SEEN);
    particles[2].alive = CULLIS_ALIVE_TELEPORTED;
    EQUAL(written(), SEEN | C);
    EQUAL(statistics().uploaded_bytes, 0);
}

static void each_matrix_layout_of_a_source_gives_the_same_rows(void) {
    const float rows[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    const float matrices[4][16] = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
                                   {1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 12},
                                   {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, NAN, NAN, NAN, NAN},
                                   {1, 5, 9, NAN, 2, 6, 10, NAN, 3, 7, 11, NAN, 4, 8, 12, NAN}};
    const cullis_matrix layouts[4] = {CULLIS_MATRIX_ROWS_3X4, CULLIS_MATRIX_COLUMNS_3X4, CULLIS_MATRIX_ROWS_4X4,
                                      CULLIS_MATRIX_COLUMNS_4X4};
    const uint64_t buffer = new_buffer().buffer;
    float found[4][12];
    OK(cullis_buffer_write(context, buffer, 0, sizeof matrices, matrices));
    for (uint32_t i = 0; i < 4; i++) {
        source = (cullis_source){sizeof source, layouts[i], .transforms = {buffer, 64 * i, i < 2 ? 48 : 64}};
        OK(cullis_instances_set_source(scene, ids[i], 1, &source));
    }
    column(CULLIS_COLUMN_TRANSFORMS, found, sizeof found);
    for (uint32_t i = 0; i < 4; i++) CHECK(memcmp(found[i], rows, sizeof rows) == 0);
}

static void values_that_are_not_valid_make_an_instance_absent(void) {
    float found[7][12];
    add_particles();
    particles[0].rows[3] = NAN, particles[1].bounds.max[0] = INFINITY;
    EQUAL(written(), SEEN | C);
    EQUAL(statistics().rejected_layers, 2);
    column(CULLIS_COLUMN_TRANSFORMS, found, sizeof found);
    CHECK(all_bytes(found, 4 * 48, 6 * 48, 0) && found[6][11] == -3);
}

static void a_null_source_brings_back_the_given_values(void) {
    add_particles();
    OK(cullis_instances_set_source(scene, first + 1, 1, NULL));
    EQUAL(frame(), SEEN | A | C);
    particles[2].alive = 0;
    EQUAL(written(), SEEN | A);
}

static void a_source_is_lost_with_its_context(void) {
    add_particles();
    OK(cullis_scene_attach(scene, context));
    EQUAL(settled(), SEEN);
    OK(cullis_instances_set_source(scene, first, 3, &source));
    EQUAL(settled(), SEEN | A | B | C);
}

static void the_scene_tells_what_its_upload_reads(void) {
    cullis_access found[5];
    uint32_t count;
    OK(cullis_scene_accesses(scene, NULL, 0, 0, &count));
    EQUAL(count, 1);
    add_particles(), POISON(found), POISON(count);
    FAILS(cullis_scene_accesses(scene, found, 3, sizeof found[0], &count), INVALID_ARGUMENT, "capacity is 3");
    FAILS(cullis_scene_accesses(scene, found, 4, 6, &count), INVALID_ARGUMENT, "stride is 6");
    UNWRITTEN(found), UNWRITTEN(count);
    OK(cullis_scene_accesses(scene, found, COUNT(found), sizeof found[0], &count));
    const cullis_access expected[4] = {
        {CULLIS_RESOURCE_SCENE, .flags = CULLIS_ACCESS_READ | CULLIS_ACCESS_WRITE | CULLIS_ACCESS_TRANSFER},
        {CULLIS_RESOURCE_BUFFER, CULLIS_ACCESS_READ, source.transforms},
        {CULLIS_RESOURCE_BUFFER, CULLIS_ACCESS_READ, source.bounds},
        {CULLIS_RESOURCE_BUFFER, CULLIS_ACCESS_READ, source.alive}};
    CHECK(count == 4 && memcmp(found, expected, sizeof expected) == 0);
    UNWRITTEN(found[4]);
}

static void a_bad_source_leaves_the_old_one(void) {
    add_particles();
#define BAD_SOURCE(change, words)                                                                                      \
    WITH(source, change, cullis_instances_set_source(scene, first, 3, &source), INVALID_ARGUMENT, words)
    BAD_SOURCE(matrix = 0, "source.matrix is 0");
    BAD_SOURCE(matrix = CULLIS_MATRIX_ROWS_4X4, "source.transforms holds 208 bytes; 3 instances need 224");
    BAD_SOURCE(transforms.buffer = 0, "source.transforms.buffer is null");
    BAD_SOURCE(bounds.buffer = 0, "source.bounds.buffer is null");
    BAD_SOURCE(alive.offset = 2, "source.alive.offset is 2");
    BAD_SOURCE(alive.offset = UINT64_MAX - 3, "source.alive has");
    BAD_SOURCE(bounds.size--, "source.bounds holds 187 bytes");
    BAD_SOURCE(transforms_stride = 44, "source.transforms_stride is 44");
    BAD_SOURCE(bounds_stride = 30, "source.bounds_stride is 30");
    BAD_SOURCE(alive_stride = 2, "source.alive_stride is 2");
    FAILS(cullis_instances_set_source(scene, 0, 1, &source), INVALID_ID, "first");
    FAILS(cullis_instances_set_source(scene, ids[0], 2, &source), INVALID_ID, "first + 1");
    FAILS(cullis_instances_set_source(scene, first, 4, NULL), INVALID_ID, "first + 3");
    FAILS(cullis_instances_set_source(scene, first, UINT32_MAX, NULL), LIMIT_EXCEEDED, "count");
    EQUAL(frame(), SEEN | A | B | C);
    EQUAL(statistics().uploaded_bytes, 0);
}

static void an_upload_refuses_a_source_whose_buffer_is_gone(void) {
    add_particles();
    OK(cullis_buffer_destroy(context, source.transforms.buffer));
    OK(cullis_frame_begin(context, NULL));
    FAILS(cullis_scene_upload(scene, NULL), INVALID_ID, "the source of slot 4: transforms");
    OK(cullis_frame_end(context));
    OK(cullis_instances_set_source(scene, first, 3, NULL));
    EQUAL(settled(), SEEN);
}

void source_tests(void) {
    RUN(each_array_of_a_source_is_read_in_every_frame);
    RUN(each_matrix_layout_of_a_source_gives_the_same_rows);
    RUN(values_that_are_not_valid_make_an_instance_absent);
    RUN(a_null_source_brings_back_the_given_values);
    RUN(a_source_is_lost_with_its_context);
    RUN(the_scene_tells_what_its_upload_reads);
    RUN(a_bad_source_leaves_the_old_one);
    RUN(an_upload_refuses_a_source_whose_buffer_is_gone);
}
