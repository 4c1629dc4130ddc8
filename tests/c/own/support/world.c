#include "world.h"

cullis_context* context;
cullis_scene* scene;
cullis_view* view;
cullis_mesh cube;
cullis_instance ids[4];
cullis_camera camera;
cullis_output outputs[3];
cullis_cull cull;
cullis_depth wall;

void before_test(void) {
    cullis_context_desc desc = {sizeof desc, .flags = CULLIS_CONTEXT_CHECK_PLANS | ON_D3D12 * CULLIS_CONTEXT_OWN_D3D12};
    if (!context) OK(cullis_context_create(&desc, &context));
    OK(cullis_scene_create(context, &scene));
    OK(cullis_view_create(scene, NULL, &view));
    cullis_mesh_desc mesh = cube_desc();
    OK(cullis_mesh_create(scene, &mesh, &cube));
    add_four(scene, cube, ids);
    camera = basic_camera();
    for (uint32_t i = 0; i < COUNT(outputs); i++)
        outputs[i] = (cullis_output){sizeof outputs[i], .commands = new_buffer(), .instances = new_buffer()};
    cull = (cullis_cull){sizeof cull, .view = view, &camera, outputs, &wall, .output_count = 1};
    set_wall(5, SIDE);
}

void after_test(void) {
    if (context) cullis_frame_abandon(context); // fails, unless the test left a frame about
    cullis_view_destroy(view);
    cullis_scene_destroy(scene);
    view = NULL, scene = NULL;
}

void set_wall(float distance, uint32_t rows) {
    static float values[SIDE * SIDE];
    for (uint32_t i = 0; i < COUNT(values); i++) values[i] = i / SIDE < rows ? DEPTH_AT(distance) : 0;
    wall = (cullis_depth)CULLIS_INIT(cullis_depth);
    OK(cullis_image_create(context, SIDE, SIDE, values, &wall));
}

cullis_buffer_range new_buffer(void) {
    cullis_buffer_range range;
    OK(cullis_buffer_create(context, 4 * WORDS, &range));
    return range;
}

void read_words(cullis_buffer_range range, uint32_t words[WORDS]) {
    OK(cullis_buffer_read(context, range.buffer, 0, 4 * WORDS, words));
}

uint64_t drawn(const cullis_output* output) {
    uint32_t commands[WORDS], list[WORDS];
    cullis_batch batches[16];
    read_words(output->commands, commands);
    read_words(output->instances, list);
    OK(cullis_scene_batches(scene, output, batches, COUNT(batches), sizeof batches[0]));
    uint64_t bits = 0;
    for (uint32_t i = 0, count = layout_of(output).batch_count; i < count; i++) {
        CHECK(commands[5 * i + 1] <= batches[i].instance_capacity);
        bits |= bits_of(list + batches[i].first_instance, commands[5 * i + 1]);
    }
    return bits;
}

uint64_t frame(void) {
    OK(cullis_scene_commit(scene));
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(&cull, 1, NULL));
    OK(cullis_cull_late(&cull, 1, NULL));
    OK(cullis_frame_end(context));
    return drawn(outputs);
}

uint64_t settled(void) {
    frame();
    return frame();
}

uint64_t column(cullis_column which, void* values, uint64_t bytes) {
    cullis_buffer_range range;
    OK(cullis_scene_commit(scene));
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_scene_upload(scene, NULL));
    OK(cullis_scene_buffer(scene, which, &range));
    CHECK(range.size >= bytes);
    if (bytes) OK(cullis_buffer_read(context, range.buffer, range.offset, bytes, values));
    OK(cullis_frame_end(context));
    return range.size;
}

void check_unchanged(void) {
    EQUAL(frame(), SEEN);
    CHECK(statistics().instances == 4 && statistics().uploaded_bytes == 0);
}

cullis_context* replay_context(cullis_replay_flags flags) {
    cullis_replay replay = {sizeof replay, flags, .max_buffer_bytes = (uint64_t)1 << 32};
    cullis_context* made;
    OK(cullis_context_create(&(cullis_context_desc){sizeof(cullis_context_desc), .replay = &replay}, &made));
    return made;
}

cullis_statistics statistics(void) {
    cullis_statistics found = CULLIS_INIT(cullis_statistics);
    OK(cullis_context_wait(context));
    OK(cullis_view_statistics(view, &found));
    return found;
}

cullis_layout layout_of(const cullis_output* output) {
    cullis_layout layout = CULLIS_INIT(cullis_layout);
    OK(cullis_scene_layout(scene, output, &layout));
    return layout;
}

cullis_mesh mesh_of(const cullis_meshlets* meshlets) {
    const cullis_part part = {0};
    cullis_mesh_desc desc = cube_desc();
    cullis_mesh mesh;
    desc.parts = &part, desc.meshlets = meshlets;
    OK(cullis_mesh_create(scene, &desc, &mesh));
    return mesh;
}

uint64_t meshlets_drawn(void) {
    uint32_t commands[WORDS], list[WORDS];
    outputs[1].form = CULLIS_FORM_MESHLET_LIST, cull.output_count = 2;
    settled();
    CHECK(!statistics().overflowed && layout_of(&outputs[1]).range_count == 1);
    read_words(outputs[1].commands, commands);
    read_words(outputs[1].instances, list);
    for (uint32_t i = 0; i < commands[1]; i++) list[i] = list[2 * i + 1];
    return bits_of(list, commands[1]);
}
