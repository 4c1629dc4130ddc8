// Each CULLIS_MAX_ limit. One past it is refused under a cap that leaves no room to start on the request.
// tests/c/run holds this to the header. Frames in flight need a host's device, and are in tests/c/faults.
#include "limits.h"

#define PAST(call, words) FAILS(call, LIMIT_EXCEEDED, words)
#define PAST_WITH(value, change, call, words) WITH(value, change, call, LIMIT_EXCEEDED, words)

static const uint32_t triangle[2] = {0, 3};
static const float sphere[4] = {0, 0, 0, 1};

static void one_past_a_limit_of_the_scene(void) {
    cullis_device_info info = CULLIS_INIT(cullis_device_info);
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}};
    cullis_meshlets halves[2] = {
        {sizeof halves[0], .count = 1, .index_ranges = {triangle, .repeat = 1}, .spheres = {sphere, .repeat = 1}}};
    cullis_mesh_desc desc = cube_desc();
    void* nothing = zeros(8 * (size_t)(CULLIS_MAX_INSTANCES + 1));
    uint64_t made;
    desc.parts = nothing, desc.lods = nothing, halves[1] = halves[0], POISON(made);
    leave_the_device(), cap_memory(4 * MIB);
    OK(cullis_context_info(roomy, &info));
    CHECK(info.max_instances == CULLIS_MAX_INSTANCES && info.max_meshes == CULLIS_MAX_MESHES);

    PAST(cullis_scene_reserve(scene, CULLIS_MAX_INSTANCES + 1, 0), "instances is 67108865");
    PAST(cullis_instances_create(scene, CULLIS_MAX_INSTANCES - 3, &data, &made), "count is 67108861");
    PAST(cullis_instances_patch_list(scene, nothing, CULLIS_MAX_INSTANCES + 1, 0, &data), "count is 67108865");
    PAST(cullis_instances_destroy_list(scene, nothing, CULLIS_MAX_INSTANCES + 1, 0), "count is 67108865");
    PAST(cullis_scene_reserve(scene, CULLIS_MAX_INSTANCES, CULLIS_MAX_MESHES + 1), "meshes is 1048577");
    PAST_WITH(desc, part_count = CULLIS_MAX_PARTS + 1, cullis_mesh_create(scene, &desc, &made), "parts holds 1048577");
    PAST_WITH(desc, lod_count = CULLIS_MAX_LODS + 1, cullis_mesh_create(scene, &desc, &made), "lods holds 17");
    PAST(cullis_group_set(scene, CULLIS_MAX_GROUPS, 0), "group is 65536");
    PAST(cullis_group_reserve_commands(scene, CULLIS_MAX_GROUPS, 0, 1), "group is 65536");
    PAST(cullis_group_map_create(scene, nothing, CULLIS_MAX_GROUPS + 1, &made), "groups holds 65537");
    desc.meshlets = halves, desc.part_count = 2;
    PAST_WITH(halves[1], count = CULLIS_MAX_MESHLETS + 1, cullis_mesh_create(scene, &desc, &made), "count is 16777217");
    PAST_WITH(halves[1], count = CULLIS_MAX_MESHLETS, cullis_mesh_replace(scene, cube, &desc), "16777217 in all");
    desc.flags = CULLIS_MESH_STREAMED, halves[1].pages = nothing;
    PAST_WITH(halves[1], page_count = CULLIS_MAX_PAGES + 1, cullis_mesh_create(scene, &desc, &made), "4194305 pages");
    UNWRITTEN(made), return_to_the_device();
}

static void the_small_limits_of_a_scene_can_be_reached(void) {
    static const uint8_t corners[3 * (CULLIS_MAX_MESHLET_TRIANGLES + 1)];
    cullis_meshlet largest = {0, 0, CULLIS_MAX_MESHLET_VERTICES, CULLIS_MAX_MESHLET_TRIANGLES};
    cullis_meshlets one = {sizeof one, .count = 1, .meshlets.data = &largest, .triangles = corners,
                           .triangle_bytes = sizeof corners, .spheres.data = sphere};
    cullis_lod lods[CULLIS_MAX_LODS];
    cullis_mesh_desc desc = cube_desc();
    void* nothing = zeros(4 * CULLIS_MAX_GROUPS);
    uint64_t made;
    leave_the_device(), cap_memory(64 * MIB);
    desc.parts = nothing, desc.meshlets = &one;
    OK(cullis_mesh_create(scene, &desc, &made));
    PAST_WITH(largest, triangle_count++, cullis_mesh_create(scene, &desc, &made), "513");
    PAST_WITH(largest, vertex_count++, cullis_mesh_create(scene, &desc, &made), "257");

    for (uint32_t i = 0; i < COUNT(lods); i++) lods[i] = (cullis_lod){1, (float)i};
    desc.meshlets = NULL, desc.lods = lods, desc.lod_count = desc.part_count = COUNT(lods);
    OK(cullis_mesh_create(scene, &desc, &made));
    OK(cullis_group_set(scene, CULLIS_MAX_GROUPS - 1, CULLIS_GROUP_TWO_SIDED));
    for (int i = 0; i < CULLIS_MAX_GROUP_MAPS; i++)
        OK(cullis_group_map_create(scene, nothing, CULLIS_MAX_GROUPS, &outputs[0].group_map));
    PAST(cullis_group_map_create(scene, NULL, 0, &made), "group map: the limit is 64");
    return_to_the_device();
}

static void a_scene_can_be_filled_with_parts_and_with_meshes(void) {
    cullis_mesh_desc one = cube_desc(), most = one;
    cullis_mesh last, made;
    most.parts = zeros(sizeof(cullis_part) * CULLIS_MAX_PARTS), most.part_count = CULLIS_MAX_PARTS - 1;
    leave_the_device(), cap_memory(1024 * MIB);
    OK(cullis_mesh_create(scene, &most, &last));
    PAST(cullis_mesh_create(scene, &one, &made), "other meshes have 1048576");
    OK(cullis_mesh_destroy(scene, last));
    for (uint32_t count = 1; count < CULLIS_MAX_MESHES; count++) OK(cullis_mesh_create(scene, &one, &last));
    PAST(cullis_mesh_create(scene, &one, &made), "1048576");
    OK(cullis_mesh_destroy(scene, last));
    OK(cullis_mesh_create(scene, &one, &made));
    return_to_the_device();
}

static void a_scene_can_be_filled_with_sources(void) {
    enum { MANY = CULLIS_MAX_SOURCES + 3 };
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}};
    const cullis_buffer_range range = {1, 0, 4 * CULLIS_MAX_SOURCE_STRIDE};
    cullis_source source = {sizeof source, CULLIS_MATRIX_ROWS_3X4, range, range, .alive = range};
    cullis_instance first;
    uint32_t count;
    source.transforms_stride = source.bounds_stride = source.alive_stride = CULLIS_MAX_SOURCE_STRIDE;
    leave_the_device(), cap_memory(64 * MIB);
    OK(cullis_instances_create(scene, MANY, &data, &first));
#define SET_THREE cullis_instances_set_source(scene, first, 3, &source)
    PAST_WITH(source, transforms_stride += 4, SET_THREE, "source.transforms_stride is 65540");
    PAST_WITH(source, bounds_stride += 4, SET_THREE, "source.bounds_stride is 65540");
    PAST_WITH(source, alive_stride += 4, SET_THREE, "source.alive_stride is 65540");
    OK(SET_THREE);
    for (uint32_t i = 3; i < MANY - 1; i++) OK(cullis_instances_set_source(scene, first + i, 1, &source));
    PAST(cullis_instances_set_source(scene, first + MANY - 1, 1, &source), "1025 sources");
    // Taking the middle out of one makes two.
    PAST(cullis_instances_set_source(scene, first + 1, 1, NULL), "1025 sources");
    OK(SET_THREE);
    OK(cullis_scene_commit(scene));
    OK(cullis_scene_accesses(scene, NULL, 0, 0, &count));
    EQUAL(count, 1 + 3 * CULLIS_MAX_SOURCES);
    OK(cullis_frame_begin(roomy, NULL));
    OK(cullis_scene_upload(scene, NULL));
    OK(cullis_frame_end(roomy));
    OK(cullis_instances_destroy(scene, first + 3, 1));
    OK(cullis_instances_set_source(scene, first + MANY - 1, 1, &source));
    OK(cullis_instances_destroy(scene, first, 3));
    OK(cullis_instances_destroy(scene, first + 4, MANY - 4));
    return_to_the_device();
}

static void a_context_can_be_filled_with_views_and_with_scenes(void) {
    static cullis_view* views[CULLIS_MAX_HANDLES + 1];
    static cullis_scene* scenes[CULLIS_MAX_HANDLES + 1];
    cullis_scene* other;
    OK(cullis_scene_create(context, &other));
    leave_the_device(), cap_memory(2048 * MIB);
    for (uint32_t i = 1; i < CULLIS_MAX_HANDLES; i++) OK(cullis_view_create(scene, NULL, &views[i]));
    PAST(cullis_view_create(scene, NULL, views), "view: the limit is 65536");
    OK(cullis_view_create(other, NULL, &views[CULLIS_MAX_HANDLES]));
    PAST(cullis_scene_attach(other, roomy), "view: the limit is 65536");
    for (uint32_t i = 0; i < COUNT(views); i++) cullis_view_destroy(views[i]);

    for (uint32_t i = 1; i < CULLIS_MAX_HANDLES; i++) OK(cullis_scene_create(roomy, &scenes[i]));
    PAST(cullis_scene_create(roomy, scenes), "scene: the limit is 65536");
    PAST(cullis_scene_attach(other, roomy), "scene: the limit is 65536");
    for (uint32_t i = 0; i < COUNT(scenes); i++) cullis_scene_destroy(scenes[i]);
    OK(cullis_scene_attach(other, roomy));
    cullis_scene_destroy(other), return_to_the_device();
}

// tests/c/own culls with the most views, cameras and outputs.
static void one_past_a_limit_of_a_cull(void) {
    cullis_view_desc desc = {sizeof desc, CULLIS_MAX_DEPTH_SIZE, CULLIS_MAX_DEPTH_SIZE};
    cullis_depth largest = {sizeof largest, .image = 1, CULLIS_MAX_DEPTH_SIZE, CULLIS_MAX_DEPTH_SIZE};
    cullis_camera wide = camera;
    cullis_cull big = cull;
    wide.viewport.width = wide.viewport.height = CULLIS_MAX_DEPTH_SIZE, big.cameras = &wide, big.depths = &largest;
    leave_the_device(), cap_memory(4 * MIB);
    PAST_WITH(desc, max_width++, cullis_view_create(scene, &desc, &big.view), "max_width");
    PAST(cullis_image_create(context, CULLIS_MAX_DEPTH_SIZE + 1, 1, sphere, &largest), "width");
    OK(cullis_view_create(scene, &desc, &big.view));
    OK(cullis_frame_begin(roomy, NULL));
    PAST(cullis_cull_early(&big, CULLIS_MAX_VIEWS + 1, NULL), "count is 1025");
    PAST_WITH(big, camera_count = CULLIS_MAX_CAMERAS + 1, cullis_cull_early(&big, 1, NULL), "camera_count is 17");
    PAST_WITH(big, output_count = CULLIS_MAX_OUTPUTS + 1, cullis_cull_early(&big, 1, NULL), "output_count is 9");
    PAST_WITH(big, meshlet_budget = (1 << 24) + 1, cullis_cull_early(&big, 1, NULL), "meshlet_budget is 16777217");
    OK(cullis_cull_early(&big, 1, NULL));
    PAST(cullis_cull_late(&big, CULLIS_MAX_VIEWS + 1, NULL), "count is 1025");
    PAST_WITH(big, depth_count = CULLIS_MAX_CAMERAS + 1, cullis_cull_late(&big, 1, NULL), "depth_count is 17");
    PAST_WITH(largest, width++, cullis_cull_late(&big, 1, NULL), "16385");
    PAST_WITH(largest, height++, cullis_view_build_pyramid(big.view, &largest, NULL), "16385");
    OK(cullis_cull_late(&big, 1, NULL));
    PAST_WITH(wide, viewport.width++, cullis_cull_early(&big, 1, NULL), "viewport");
    OK(cullis_frame_end(roomy));
    cullis_view_destroy(big.view), return_to_the_device();
}

void limit_tests(void) {
    RUN_IN_CHILD(one_past_a_limit_of_the_scene);
    RUN_IN_CHILD(the_small_limits_of_a_scene_can_be_reached);
    RUN_IN_CHILD(a_scene_can_be_filled_with_parts_and_with_meshes);
    RUN_IN_CHILD(a_scene_can_be_filled_with_sources);
    RUN_IN_CHILD(a_context_can_be_filled_with_views_and_with_scenes);
    RUN_IN_CHILD(one_past_a_limit_of_a_cull);
}
