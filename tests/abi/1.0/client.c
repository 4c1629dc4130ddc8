// A program written for 1.0, which pins the words of each form for ordinary parts. Never edit it to suit the library.
//
// How much room a batch gets is the library's choice, so places in a buffer come from the layout.
#include <cullis.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define OK(call) require((call) == CULLIS_OK, NULL, __LINE__)
// HOLDS(range, first word, words...)
#define HOLDS(range, at, ...)                                                                                          \
    holds(range, at, (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / 4, __LINE__)

enum { SIDE = 256, ROOM = 16 };
enum { BODY, TRIM, GLASS, UNSEEN };
// The slots. FAR is behind the first frame's wall, and OCCLUDED behind the second's too.
enum { NEAR, BEHIND, FAR, OCCLUDED, MIRRORED, NEAR_GLASS, GLASS_BEHIND, FAR_GLASS, UNSEEN_BEHIND, SLOTS };
enum { FAR_VALUE = 77 };
// The bits of some floats.
#define ONE 0x3F800000u
#define MINUS_ONE 0xBF800000u
#define MINUS_THREE 0xC0400000u
#define MINUS_TEN 0xC1200000u

static cullis_context* context;
static cullis_scene* scene;

// 90 degrees along -Z, from one unit up.
static const cullis_camera camera = {sizeof camera,
                                     CULLIS_CAMERA_REVERSED_DEPTH,
                                     .view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                                     .projection = {[0] = 1, [5] = -1, [11] = -1, [14] = 0.1f},
                                     .origin = {0, 1, 0},
                                     .viewport = {.width = SIDE, .height = SIDE}};

static void require(int condition, const char* text, int line) {
    if (condition) return;
    fprintf(stderr, "client.c:%d: %s\n", line, text ? text : cullis_last_error());
    exit(1);
}

static void holds(cullis_buffer_range range, uint32_t at, const uint32_t* expected, size_t count, int line) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        char text[64];
        OK(cullis_buffer_read(context, range.buffer, range.offset + 4 * (at + i), 4, &word));
        sprintf(text, "word %u is %#x, not %#x", (unsigned)i, (unsigned)word, (unsigned)expected[i]);
        require(word == expected[i], text, line);
    }
}

static cullis_mesh add_mesh(const cullis_part* parts, uint32_t count) {
    const cullis_mesh_desc desc = {sizeof desc, .bounds = {{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}, 0},
                                   .parts = parts, .part_count = count};
    cullis_mesh mesh;
    OK(cullis_mesh_create(scene, &desc, &mesh));
    return mesh;
}

static void fill_scene(void) {
    const cullis_mesh box = add_mesh((cullis_part[]){{6, 36, -2, BODY}, {42, 12, 5, TRIM}}, 2);
    const cullis_mesh pane = add_mesh(&(cullis_part){60, 6, 3, GLASS}, 1);
    const cullis_mesh unseen = add_mesh(&(cullis_part){70, 3, 0, UNSEEN}, 1);
    OK(cullis_group_set(scene, GLASS, CULLIS_GROUP_BACK_TO_FRONT));

    const cullis_mesh meshes[SLOTS] = {box, box, box, box, box, pane, pane, pane, unseen};
    const float z[SLOTS] = {-3, 10, -10, -40, -3, -3, 10, -4, 10};
    float columns[SLOTS][16] = {{0}};
    for (int i = 0; i < SLOTS; i++) {
        columns[i][0] = i == MIRRORED ? -1 : 1;
        columns[i][5] = columns[i][10] = columns[i][15] = 1;
        columns[i][14] = z[i];
    }
    const cullis_instance_data all = {sizeof all, CULLIS_MATRIX_COLUMNS_4X4, .meshes = {.data = meshes},
                                      .transforms = {.data = columns}};
    cullis_instance first;
    OK(cullis_instances_create(scene, SLOTS, &all, &first));
    REQUIRE(CULLIS_SLOT(first) == NEAR);
    const uint32_t value = FAR_VALUE;
    const cullis_instance_data named = {sizeof named, .user_values = {.data = &value}};
    OK(cullis_instances_patch(scene, first + FAR, 1, &named));
    OK(cullis_scene_commit(scene));
}

// Filled with a pattern, so that a zero is one that the library wrote.
static cullis_buffer_range buffer_of(uint64_t size) {
    cullis_buffer_range range = {0};
    if (!size) return range;
    void* pattern = malloc(size);
    OK(cullis_buffer_create(context, size, &range));
    OK(cullis_buffer_write(context, range.buffer, 0, size, memset(pattern, 0xA5, size)));
    free(pattern);
    return range;
}

static cullis_output lend(cullis_output output) {
    cullis_layout layout = CULLIS_INIT(cullis_layout);
    output.size = sizeof output;
    OK(cullis_scene_layout(scene, &output, &layout));
    output.commands = buffer_of(layout.sizes.commands);
    output.instances = buffer_of(layout.sizes.instances);
    output.counts = buffer_of(layout.sizes.counts);
    output.draw_map = buffer_of(layout.sizes.draw_map);
    if (output.payload_size) output.gathered = buffer_of(layout.sizes.gathered);
    return output;
}

static cullis_output lend_form(cullis_form form, cullis_list list, cullis_output_flags flags) {
    return lend((cullis_output){.form = form, .list = list, .flags = flags});
}

// Where an output has the one batch of a group and winding.
typedef struct {
    uint32_t range, command, batch, element;
} Place;

static Place place_of(const cullis_output* output, uint32_t group, cullis_range_flags flags) {
    cullis_layout layout = CULLIS_INIT(cullis_layout);
    cullis_draw_range ranges[ROOM];
    cullis_batch batches[ROOM];
    OK(cullis_scene_layout(scene, output, &layout));
    OK(cullis_scene_draw_ranges(scene, output, ranges, ROOM, sizeof *ranges));
    OK(cullis_scene_batches(scene, output, batches, ROOM, sizeof *batches));
    for (uint32_t i = 0; i < layout.batch_count; i++) {
        const cullis_draw_range range = ranges[batches[i].range];
        if (range.group == group && range.flags == flags)
            return (Place){batches[i].range, range.first_command, i, batches[i].first_instance};
    }
    REQUIRE(!"the layout has that batch");
    return (Place){0};
}

static void cull_before_a_wall(cullis_cull cull, float distance) {
    static float values[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) values[i] = 0.1f / distance;
    cullis_depth depth = CULLIS_INIT(cullis_depth);
    OK(cullis_image_create(context, SIDE, SIDE, values, &depth));
    cull.depths = &depth;
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(&cull, 1, NULL));
    OK(cullis_cull_late(&cull, 1, NULL));
    OK(cullis_frame_end(context));
    OK(cullis_context_wait(context));
}

static void check_batches(const cullis_output* it) {
    const Place body = place_of(it, BODY, 0), trim = place_of(it, TRIM, 0);
    const Place mirrored = place_of(it, BODY, CULLIS_RANGE_MIRRORED);
    HOLDS(it->commands, 5 * body.batch, 36, 2, 6, -2, 0);
    HOLDS(it->commands, 5 * trim.batch, 12, 2, 42, 5, 0);
    HOLDS(it->commands, 5 * mirrored.batch, 36, 1, 6, -2, 0);
    HOLDS(it->commands, 5 * place_of(it, UNSEEN, 0).batch + 1, 0);
    HOLDS(it->instances, body.element, NEAR, FAR_VALUE);
    HOLDS(it->instances, trim.element, NEAR, FAR_VALUE);
    HOLDS(it->instances, mirrored.element, MIRRORED);
    HOLDS(it->gathered, 13 * body.element, ONE, 0, 0, 0, 0, ONE, 0, MINUS_ONE, 0, 0, ONE, MINUS_THREE, 500);
    HOLDS(it->gathered, 13 * (body.element + 1), ONE, 0, 0, 0, 0, ONE, 0, MINUS_ONE, 0, 0, ONE, MINUS_TEN, 502);
}

static void check_compact_batches(const cullis_output* it) {
    const Place trim = place_of(it, TRIM, 0), mirrored = place_of(it, TRIM, CULLIS_RANGE_MIRRORED);
    HOLDS(it->counts, trim.range, 1);
    HOLDS(it->counts, place_of(it, UNSEEN, 0).range, 0);
    HOLDS(it->commands, 5 * trim.command, 12, 2, 42, 5, trim.element);
    HOLDS(it->commands, 5 * mirrored.command, 12, 1, 42, 5, mirrored.element);
    HOLDS(it->draw_map, 2 * mirrored.command, mirrored.element, mirrored.batch);
    HOLDS(it->instances, trim.element, NEAR, FAR_VALUE);
    HOLDS(it->instances, mirrored.element, MIRRORED);
}

static void check_compact_instances(const cullis_output* it) {
    const Place trim = place_of(it, TRIM, 0);
    HOLDS(it->counts, trim.range, 2);
    HOLDS(it->counts, place_of(it, UNSEEN, 0).range, 0);
    HOLDS(it->commands, 5 * trim.command, 12, 1, 42, 5, trim.command, 12, 1, 42, 5, trim.command + 1);
    HOLDS(it->draw_map, 2 * trim.command, trim.command, trim.batch, trim.command + 1, trim.batch);
    HOLDS(it->instances, trim.command, NEAR, FAR_VALUE);
}

static void check_back_to_front(const cullis_output* it) {
    const Place glass = place_of(it, GLASS, 0);
    HOLDS(it->counts, glass.range, 2);
    HOLDS(it->commands, 5 * glass.command, 6, 1, 60, 3, 0, 6, 1, 60, 3, 0);
    HOLDS(it->instances, glass.command, FAR_GLASS, NEAR_GLASS);
}

static void check_phase(const cullis_output* it, uint32_t only) {
    const Place body = place_of(it, BODY, 0);
    HOLDS(it->commands, 5 * body.batch, 36, 1, 6, -2, 0);
    HOLDS(it->instances, body.element, only);
}

// It has no `counts`, so a command that is not used draws nothing.
static void check_fades(const cullis_output* it) {
    HOLDS(it->instances, 2 * place_of(it, BODY, 0).element, NEAR, ONE, FAR_VALUE, ONE);
    HOLDS(it->commands, 5 * place_of(it, UNSEEN, 0).command + 1, 0);
}

static void every_form_has_its_words(cullis_view* view) {
    const uint32_t payloads[] = {500, 501, 502};
    const cullis_buffer_range payload = buffer_of(sizeof payloads);
    OK(cullis_buffer_write(context, payload.buffer, 0, sizeof payloads, payloads));
    cullis_output outputs[] = {
        lend((cullis_output){.form = CULLIS_FORM_BATCHES, .payload = payload, .payload_size = 4}),
        lend_form(CULLIS_FORM_COMPACT_BATCHES, CULLIS_LIST_ALL, CULLIS_OUTPUT_FIRST_INSTANCE),
        lend_form(CULLIS_FORM_COMPACT_INSTANCES, CULLIS_LIST_ALL, CULLIS_OUTPUT_FIRST_INSTANCE),
        lend_form(CULLIS_FORM_BACK_TO_FRONT, CULLIS_LIST_ALL, 0),
        lend_form(CULLIS_FORM_BATCHES, CULLIS_LIST_EARLY, 0),
        lend_form(CULLIS_FORM_BATCHES, CULLIS_LIST_LATE, 0),
        lend_form(CULLIS_FORM_COMPACT_BATCHES, CULLIS_LIST_ALL, CULLIS_OUTPUT_FADES),
        lend_form(CULLIS_FORM_VISIBILITY, CULLIS_LIST_ALL, CULLIS_OUTPUT_READ_BACK)};
    outputs[6].counts = (cullis_buffer_range){0};
    const cullis_cull cull = {sizeof cull, CULLIS_CULL_STABLE_ORDER, view, &camera, outputs, .output_count = 8};
    cull_before_a_wall(cull, 6);
    cull_before_a_wall(cull, 20);

    check_batches(&outputs[0]);
    check_compact_batches(&outputs[1]);
    check_compact_instances(&outputs[2]);
    check_back_to_front(&outputs[3]);
    check_phase(&outputs[4], NEAR);
    check_phase(&outputs[5], FAR_VALUE);
    check_fades(&outputs[6]);
    const uint32_t kept = 1 << NEAR | 1 << FAR | 1 << MIRRORED | 1 << NEAR_GLASS | 1 << FAR_GLASS;
    HOLDS(outputs[7].instances, 0, kept);
    uint32_t bits;
    uint64_t frame;
    OK(cullis_view_visibility(view, &bits, 1, &frame));
    REQUIRE(bits == kept && frame == 2);

    cullis_statistics found = CULLIS_INIT(cullis_statistics);
    OK(cullis_view_statistics(view, &found));
    REQUIRE(found.frame == 2 && found.instances == SLOTS && !found.overflowed);
    REQUIRE(found.rejected_frustum == 3 && found.rejected_occlusion == 1 && found.drawn_early + found.drawn_late == 5);
}

// Copies the first `size` bytes of a struct, as a caller would have it whose header ended there.
static void shorten(void* to, const void* from, uint32_t size) {
    memcpy(to, from, size);
    memcpy(to, &size, sizeof size);
}

// What lies past each struct is a pattern that the library would refuse.
static void shorter_structs_take_the_defaults(cullis_view* view) {
    cullis_camera old_camera;
    cullis_output old_outputs[2];
    cullis_cull old_cull;
    memset(&old_camera, 0xFF, sizeof old_camera);
    memset(old_outputs, 0xFF, sizeof old_outputs);
    memset(&old_cull, 0xFF, sizeof old_cull);

    const cullis_output outputs[] = {lend_form(CULLIS_FORM_BATCHES, CULLIS_LIST_ALL, 0),
                                     lend_form(CULLIS_FORM_VISIBILITY, CULLIS_LIST_ALL, 0)};
    const uint32_t output_size = offsetof(cullis_output, counts);
    for (int i = 0; i < 2; i++) shorten((char*)old_outputs + i * output_size, &outputs[i], output_size);
    shorten(&old_camera, &camera, offsetof(cullis_camera, samples));
    const cullis_cull cull = {sizeof cull, CULLIS_CULL_STABLE_ORDER, view, &old_camera, old_outputs,
                              .output_count = 2, .occlusion = CULLIS_OCCLUSION_OFF};
    shorten(&old_cull, &cull, offsetof(cullis_cull, skip_layers));
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(&old_cull, 1, NULL));
    OK(cullis_frame_end(context));
    OK(cullis_context_wait(context));

    const Place body = place_of(old_outputs, BODY, 0);
    HOLDS(outputs[0].commands, 5 * body.batch, 36, 3, 6, -2, 0);
    HOLDS(outputs[0].instances, body.element, NEAR, FAR_VALUE, OCCLUDED);
    HOLDS(outputs[1].instances, 0, (1 << SLOTS) - 1 - (1 << BEHIND | 1 << GLASS_BEHIND | 1 << UNSEEN_BEHIND));

    cullis_statistics found, untouched;
    memset(&found, 0xFF, sizeof found);
    untouched = found;
    const uint32_t size = found.size = offsetof(cullis_statistics, rejected_size);
    OK(cullis_view_statistics(view, &found));
    REQUIRE(found.size == size && found.instances == SLOTS && found.rejected_frustum == 3);
    REQUIRE(!memcmp((char*)&found + size, (char*)&untouched + size, sizeof found - size));
}

int main(void) {
    REQUIRE(cullis_version() >> 16 == 1 && cullis_version() >= CULLIS_VERSION);
    cullis_view* view;
    OK(cullis_context_create(NULL, &context));
    OK(cullis_scene_create(context, &scene));
    OK(cullis_view_create(scene, NULL, &view));
    fill_scene();
    every_form_has_its_words(view);
    shorter_structs_take_the_defaults(view);
    cullis_view_destroy(view);
    cullis_scene_destroy(scene);
    cullis_context_destroy(context);
    return 0;
}
