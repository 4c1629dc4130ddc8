#include "basics.h"

cullis_camera basic_camera(void) {
    cullis_camera camera = {sizeof camera, CULLIS_CAMERA_REVERSED_DEPTH, .viewport = {.width = SIDE, .height = SIDE},
                            .view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                            .projection = {[0] = 1, [5] = -1, [11] = -1, [14] = 0.1f}};
    return camera;
}

cullis_mesh_desc cube_desc(void) {
    static const cullis_part part = {.index_count = 36};
    cullis_mesh_desc desc = {sizeof desc, .bounds = {{-1, -1, -1}, {1, 1, 1}, 0}, .parts = &part, .part_count = 1};
    return desc;
}

cullis_mesh_desc streamed_cube_desc(void) {
    static const cullis_part parts[2] = {{0, 0, 0, 0}, {36, 12, 0, 0}};
    static const cullis_lod lods[2] = {{1, 0}, {1, 1}};
    cullis_mesh_desc desc = cube_desc();
    desc.flags = CULLIS_MESH_STREAMED;
    desc.parts = parts, desc.lods = lods, desc.part_count = desc.lod_count = 2;
    return desc;
}

cullis_instance add_at(cullis_scene* scene, cullis_mesh mesh, float x, float y, float z, float scale) {
    float rows[12] = {scale, 0, 0, x, 0, scale, 0, y, 0, 0, scale, z};
    cullis_instance_data data = {sizeof data, CULLIS_MATRIX_ROWS_3X4, .meshes.data = &mesh, .transforms.data = rows};
    cullis_instance id;
    OK(cullis_instances_create(scene, 1, &data, &id));
    return id;
}

void add_four(cullis_scene* scene, cullis_mesh mesh, cullis_instance ids[4]) {
    ids[0] = add_at(scene, mesh, 0, 0, -3, 0.5f);
    ids[1] = add_at(scene, mesh, 0, 0, 10, 1);
    ids[2] = add_at(scene, mesh, 0, 0, -3, 0.001f); // on the corner of four pixels
    ids[3] = add_at(scene, mesh, 0, 0, -20, 1);
    OK(cullis_scene_commit(scene));
}

uint64_t bits_of(const uint32_t* list, uint32_t count) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        CHECK(list[i] < 64 && !(bits >> list[i] & 1));
        bits |= (uint64_t)1 << list[i];
    }
    return bits;
}
