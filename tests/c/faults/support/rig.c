#include "rig.h"

cullis_vulkan vulkan;
const cullis_context_desc context_desc = {sizeof context_desc, .vulkan = &vulkan, .cell_threshold = 4096};
cullis_context* context;
cullis_scene* scene;
cullis_mesh cube;
cullis_instance ids[4];
cullis_cull cull;
const cullis_frame next_frame = {sizeof next_frame, CULLIS_FRAME_TIMED, .latency = 1};

static cullis_camera camera;
static cullis_output outputs[2];
static cullis_depth wall;
// Each output's commands, and from word 256 its list.
static uint32_t* words[2];

void open_device(void) {
    VkImageView image;
    open_host();
    vulkan = faulty_vulkan(0);
    for (int i = 0; i < 2; i++) {
        uint64_t buffer = (uint64_t)mapped_buffer(2048, &words[i]);
        outputs[i] = (cullis_output){sizeof outputs[i], i ? CULLIS_FORM_MESHLET_LIST : CULLIS_FORM_BATCHES,
                                     .commands = {buffer, 0, 1024}, .instances = {buffer, 1024, 1024}};
    }
    depth_image(1, DEPTH_AT(5), &image);
    wall = (cullis_depth){sizeof wall, .image = (uint64_t)image, SIDE, SIDE};
}

void close_device(void) {
    CHECK(host.device);
    cullis_context_destroy(context), context = NULL;
    free_resources();
    close_host(), host.device = VK_NULL_HANDLE;
    for (int kind = 0; kind < KINDS; kind++) EQUAL(driver.live[kind], 0);
    EQUAL(validation_messages, 0);
}

void before_test(void) {
    validation_messages = 0, driver = (Driver){0};
    begin_sweep();
    open_device();
    camera = basic_camera();
    cull = (cullis_cull){sizeof cull, .cameras = &camera, outputs, &wall};
}

void after_test(void) {
    cullis_view_destroy(cull.view), cullis_scene_destroy(scene), cull.view = NULL, scene = NULL;
    close_device();
}

void fill_scene(void) {
    cullis_mesh_desc mesh = cube_desc();
    OK(cullis_scene_create(context, &scene));
    OK(cullis_view_create(scene, NULL, &cull.view));
    OK(cullis_mesh_create(scene, &mesh, &cube));
    add_four(scene, cube, ids);
}

void add_meshlets(void) {
    const float spheres[5][4] = {{0, 0, -3, 0.5f}, {0, 0, 10, 1}, {0, 0, -3, 0.001f}, {0, 0, -20, 1}, {1, 0, -3, 0.5f}};
    const float cones[5][4] = {[4] = {0, 0, -1, 0.1f}};
    const uint32_t range[2] = {0, 3};
    cullis_meshlets five = {sizeof five, .count = 5, .index_ranges = {range, .repeat = 1}, .spheres.data = spheres,
                            .cones.data = cones};
    cullis_mesh_desc desc = cube_desc();
    cullis_mesh mesh;
    desc.bounds = (cullis_bounds){{-30, -30, -30}, {30, 30, 30}, 0}, desc.meshlets = &five;
    OK(cullis_mesh_create(scene, &desc, &mesh));
    add_at(scene, mesh, 0, 0, 0, 1);
    OK(cullis_scene_commit(scene));
    cull.output_count = 2;
}

uint64_t drawn(void) { return bits_of(words[0] + 256, words[0][1]); }

uint64_t meshlets_drawn(void) {
    uint32_t meshlets[5];
    CHECK(words[1][1] <= COUNT(meshlets));
    for (uint32_t i = 0; i < words[1][1]; i++) meshlets[i] = words[1][256 + 2 * i + 1];
    return bits_of(meshlets, words[1][1]);
}

uint64_t frame(void) {
    VkCommandBuffer commands = begin_commands();
    OK(cullis_scene_commit(scene));
    OK(cullis_frame_begin(context, &next_frame));
    OK(cullis_cull_early(&cull, 1, commands));
    OK(cullis_cull_late(&cull, 1, commands));
    OK(cullis_frame_end(context));
    submit_and_wait(commands);
    return drawn();
}

cullis_self_test self_test_verdict(void) {
    cullis_device_info info = CULLIS_INIT(cullis_device_info);
    OK(cullis_context_info(context, &info));
    return info.self_test;
}
