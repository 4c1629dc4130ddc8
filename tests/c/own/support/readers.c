#include "readers.h"

#include "../../support/ball.h"

static cullis_replay replay = CULLIS_INIT(cullis_replay);
static cullis_build_desc triangle;

static cullis_result context_desc(const void* value) {
    cullis_context* made = NULL;
    cullis_result result = cullis_context_create(value, &made);
    return cullis_context_destroy(made), result;
}

static cullis_result vulkan_desc(const void* value) {
    return context_desc(&(cullis_context_desc){sizeof(cullis_context_desc), .vulkan = value});
}

static cullis_result d3d12_desc(const void* value) {
    return context_desc(&(cullis_context_desc){sizeof(cullis_context_desc), .d3d12 = value});
}

static cullis_result replay_desc(const void* value) {
    return context_desc(&(cullis_context_desc){sizeof(cullis_context_desc), .replay = value});
}

static cullis_result view_desc(const void* value) {
    cullis_view* made = NULL;
    cullis_result result = cullis_view_create(scene, value, &made);
    return cullis_view_destroy(made), result;
}

static cullis_result build_desc(const void* value) {
    cullis_built_meshlets* made = NULL;
    cullis_result result = cullis_meshlets_build(value, &made);
    return cullis_built_meshlets_destroy(made), result;
}

static cullis_result attribute(const void* value) {
    cullis_build_desc desc = triangle;
    desc.attributes = value, desc.attribute_count = 1;
    return build_desc(&desc);
}

static cullis_result mesh_desc(const void* value) {
    cullis_mesh made;
    cullis_result result = cullis_mesh_create(scene, value, &made);
    if (result == CULLIS_OK) OK(cullis_mesh_destroy(scene, made));
    return result;
}

static cullis_result meshlets(const void* value) {
    cullis_mesh_desc desc = cube_desc();
    desc.meshlets = value;
    return mesh_desc(&desc);
}

static cullis_result page_desc(const void* value) {
    const cullis_mesh_desc desc = streamed_cube_desc();
    cullis_scene* other;
    cullis_mesh made;
    OK(cullis_scene_create(context, &other));
    OK(cullis_mesh_create(other, &desc, &made));
    cullis_result result = cullis_page_load(other, made, 0, value);
    return cullis_scene_destroy(other), result;
}

static cullis_result instance_data(const void* value) {
    cullis_instance made;
    cullis_result result = cullis_instances_create(scene, 1, value, &made);
    if (result == CULLIS_OK) OK(cullis_instances_destroy(scene, made, 1));
    return result;
}

static cullis_result source(const void* value) {
    cullis_result result = cullis_instances_set_source(scene, ids[0], 1, value);
    if (result == CULLIS_OK) OK(cullis_instances_set_source(scene, ids[0], 1, NULL));
    return result;
}

static cullis_result next_frame(const void* value) {
    cullis_result result = cullis_frame_begin(context, value);
    if (result == CULLIS_OK) OK(cullis_frame_end(context));
    return result;
}

// In a frame that no late stage is owed in, whatever the result.
static cullis_result early(const void* value) {
    OK(cullis_frame_begin(context, NULL));
    cullis_result result = cullis_cull_early(value, 1, NULL);
    if (result == CULLIS_OK) OK(cullis_frame_abandon(context));
    else OK(cullis_frame_end(context));
    OK(cullis_context_wait(context));
    return result;
}

#define PART_OF_A_CULL(field)                                                                                          \
    static cullis_result cull_##field(const void* value) {                                                             \
        cullis_cull changed = cull;                                                                                    \
        changed.field = value;                                                                                         \
        return early(&changed);                                                                                        \
    }
PART_OF_A_CULL(cameras)
PART_OF_A_CULL(outputs)
PART_OF_A_CULL(detail)
PART_OF_A_CULL(shadow)

static cullis_result late(const void* value) {
    cullis_cull changed = cull;
    changed.depths = value;
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(&cull, 1, NULL));
    cullis_result result = cullis_cull_late(&changed, 1, NULL);
    if (result != CULLIS_OK) OK(cullis_cull_late(&cull, 1, NULL));
    OK(cullis_frame_end(context));
    OK(cullis_context_wait(context));
    return result;
}

static cullis_result native_image(const void* value) {
    return cullis_image_import(context, value, &(cullis_depth)CULLIS_INIT(cullis_depth));
}

static cullis_result image_object(const void* value) {
    return cullis_image_import_object(context, value, &(cullis_depth)CULLIS_INIT(cullis_depth));
}

#define READS(type, function, argument, call, result, ...)                                                             \
    static type good_##type;                                                                                           \
    good_##type = __VA_ARGS__, good_##type.size = sizeof(type);                                                        \
    *next++ = (reader){#type, "cullis_" function, argument, &good_##type, call, CULLIS_##result}

const reader* readers(void) {
    static const uint32_t range[2] = {0, 3};
    static const float sphere[4] = {0, 0, 0, 1};
    static reader all[32];
    reader* next = all;
    triangle = make_ball(), triangle.index_count = 3;
    READS(cullis_context_desc, "context_create", "desc", context_desc, OK, (cullis_context_desc){.replay = &replay});
    READS(cullis_replay, "context_create", "replay", replay_desc, OK, replay);
    READS(cullis_view_desc, "view_create", "desc", view_desc, OK, (cullis_view_desc){.max_width = 8, 8});
    READS(cullis_build_desc, "meshlets_build", "desc", build_desc, OK, triangle);
    READS(cullis_build_attribute, "meshlets_build", "attributes[0]", attribute, OK,
          (cullis_build_attribute){.values = triangle.positions, .components = 3});
    READS(cullis_mesh_desc, "mesh_create", "desc", mesh_desc, OK, cube_desc());
    READS(cullis_meshlets, "mesh_create", "meshlets[0]", meshlets, OK,
          (cullis_meshlets){.count = 1, .index_ranges.data = range, .spheres.data = sphere});
    READS(cullis_page_desc, "page_load", "desc", page_desc, OK,
          (cullis_page_desc){.parts = cube_desc().parts, .part_count = 1});
    READS(cullis_instance_data, "instances_create", "data", instance_data, OK,
          (cullis_instance_data){.meshes.data = &cube});
    READS(cullis_source, "instances_set_source", "source", source, OK,
          (cullis_source){.matrix = CULLIS_MATRIX_ROWS_3X4, .transforms = outputs[2].commands});
    READS(cullis_frame, "frame_begin", "frame", next_frame, OK, (cullis_frame){.latency = 2});
    READS(cullis_cull, "cull_early", "culls[0]", early, OK, cull);
    READS(cullis_camera, "cull_early", "cameras[0]", cull_cameras, OK, camera);
    READS(cullis_output, "cull_early", "outputs[0]", cull_outputs, OK, outputs[0]);
    READS(cullis_detail, "cull_early", "detail", cull_detail, OK, (cullis_detail){.pixels = 2});
    READS(cullis_shadow, "cull_early", "shadow", cull_shadow, OK, (cullis_shadow){.viewer = &camera});
    READS(cullis_depth, "cull_late", "depths[0]", late, OK, wall);
    // These four are read, and then refused for want of a device or an image that suits them.
    READS(cullis_vulkan, "context_create", "vulkan", vulkan_desc, INVALID_ARGUMENT, (cullis_vulkan){0});
    READS(cullis_d3d12, "context_create", "d3d12", d3d12_desc, INVALID_ARGUMENT, (cullis_d3d12){0});
    READS(cullis_native_image, "image_import", "image", native_image, INVALID_ARGUMENT,
          (cullis_native_image){.width = 1, 1});
    READS(cullis_image_object, "image_import_object", "image", image_object, INVALID_ARGUMENT,
          (cullis_image_object){.width = 1, 1});
    return all;
}
