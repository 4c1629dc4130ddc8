// Structs from hosts that were built against an older or a newer header.
#include "../ball.h"
#include "world.h"

#include <stdlib.h>

// A copy of a struct in a block of exactly `size` bytes, with `tail` in those that this version does not know.
static void* resized(const void* value, uint32_t size, int tail) {
    static void* block;
    uint32_t known = *(const uint32_t*)value;
    free(block);
    block = malloc(size < 4 ? 4 : size);
    memset(block, tail, size);
    memcpy(block, value, size < known ? size : known);
    return memcpy(block, &size, 4);
}

// `call` reads the struct through `it`.
#define CHECK_SIZES(value, call, name)                                                                                 \
    do {                                                                                                               \
        void* it = resized(&(value), 0, 0);                                                                            \
        FAILS(call, INVALID_ARGUMENT, name ".size is 0");                                                              \
        it = resized(&(value), sizeof(value) - 1, 0);                                                                  \
        FAILS(call, INVALID_ARGUMENT, name ".size");                                                                   \
        it = resized(&(value), sizeof(value) + 16, 1);                                                                 \
        FAILS(call, UNSUPPORTED, name ".size");                                                                        \
        it = resized(&(value), sizeof(value) + 16, 0);                                                                 \
        OK(call);                                                                                                      \
    } while (0)

static cullis_cull* with_camera(const cullis_camera* other) { return cull.cameras = other, &cull; }

static void input_may_be_longer_only_with_zeros(void) {
    cullis_context_desc context_desc = CULLIS_INIT(cullis_context_desc);
    cullis_view_desc view_desc = CULLIS_INIT(cullis_view_desc);
    cullis_mesh_desc mesh_desc = cube_desc();
    cullis_instance_data data = CULLIS_INIT(cullis_instance_data);
    cullis_frame next = CULLIS_INIT(cullis_frame);
    cullis_layout layout = CULLIS_INIT(cullis_layout);
    cullis_context* other_context;
    cullis_view* other_view;
    CHECK_SIZES(context_desc, cullis_context_create(it, &other_context), "desc");
    cullis_context_destroy(other_context);
    CHECK_SIZES(view_desc, cullis_view_create(scene, it, &other_view), "desc");
    CHECK_SIZES(mesh_desc, cullis_mesh_replace(scene, cube, it), "desc");
    CHECK_SIZES(data, cullis_instances_patch(scene, ids[0], 1, it), "data");
    CHECK_SIZES(outputs[0], cullis_scene_layout(scene, it, &layout), "output");
    CHECK_SIZES(next, cullis_frame_begin(context, it), "frame");
    cull.view = other_view;
    CHECK_SIZES(cull, cullis_cull_early(it, 1, NULL), "culls[0]");
    cull.view = view;
    CHECK_SIZES(camera, cullis_cull_early(with_camera(it), 1, NULL), "cameras[0]");
    CHECK_SIZES(wall, cullis_cull_late((cull.depths = it, &cull), 1, NULL), "depths[0]");
    OK(cullis_frame_end(context));
    cullis_view_destroy(other_view);
    EQUAL(drawn(outputs), SEEN | OCCLUDED);
}

static void fields_past_a_short_size_are_zero(void) {
    uint32_t hidden = CULLIS_INSTANCE_HIDDEN;
    double ahead[3] = {0, 0, -3};
    cullis_instance_data data = {offsetof(cullis_instance_data, layers), .translations = {.data = ahead},
                                 .flags = {.data = &hidden}, .reserved = 1};
    OK(cullis_instances_patch(scene, ids[1], 1, &data));
    cull.skip_layers = 1, cull.size = offsetof(cullis_cull, skip_layers);
    camera.pixel_margin = 1, camera.size = offsetof(cullis_camera, samples);
    EQUAL(settled(), SEEN | OUTSIDE);
}

static void an_array_of_outputs_steps_by_their_sizes(void) {
    const uint32_t sizes[2] = {offsetof(cullis_output, counts), sizeof(cullis_output) + 16};
    outputs[1].list = CULLIS_LIST_LATE;
    for (int which = 0; which < 2; which++) {
        uint64_t packed[3 * (sizeof(cullis_output) + 16) / 8];
        for (uint32_t i = 0; i < 3; i++)
            memcpy((char*)packed + i * sizes[which], resized(&outputs[i], sizes[which], 0), sizes[which]);
        cull.outputs = (const void*)packed, cull.output_count = 3;
        EQUAL(settled(), SEEN);
        CHECK(drawn(&outputs[1]) == 0 && drawn(&outputs[2]) == SEEN);
    }
}

// `call` fills a struct of `type` through `it`.
#define CHECK_FILLS(type, call, name)                                                                                  \
    do {                                                                                                               \
        struct {                                                                                                       \
            type value;                                                                                                \
            char tail[32];                                                                                             \
        } room;                                                                                                        \
        type* it = &room.value;                                                                                        \
        POISON(room), it->size = 0;                                                                                    \
        FAILS(call, INVALID_ARGUMENT, name ".size is 0");                                                              \
        CHECK(all_bytes(&room, 4, sizeof room, 0xA5));                                                                 \
        it->size = 16;                                                                                                 \
        OK(call);                                                                                                      \
        CHECK(it->size == 16 && !all_bytes(&room, 8, 16, 0xA5) && all_bytes(&room, 16, sizeof room, 0xA5));            \
        it->size = sizeof(type) + 16;                                                                                  \
        OK(call);                                                                                                      \
        CHECK(it->size == sizeof(type) + 16 && all_bytes(room.tail, 0, 16, 0) && all_bytes(room.tail, 16, 32, 0xA5));  \
    } while (0)

static void results_fill_as_much_as_their_size(void) {
    const float texel = 0;
    CHECK_FILLS(cullis_device_info, cullis_context_info(context, it), "info");
    CHECK_FILLS(cullis_native_device, cullis_context_native(context, it), "native");
    CHECK_FILLS(cullis_layout, cullis_scene_layout(scene, NULL, it), "layout");
    CHECK_FILLS(cullis_statistics, cullis_view_statistics(view, it), "statistics");
    CHECK_FILLS(cullis_depth, cullis_image_create(context, 1, 1, &texel, it), "depth");
}

static void the_structs_of_meshlets_and_detail_can_grow(void) {
    cullis_build_desc desc = make_ball();
    cullis_build_attribute attribute = {sizeof attribute, .values = desc.positions, .components = 3};
    cullis_meshlets meshlets = CULLIS_INIT(cullis_meshlets);
    cullis_detail detail = CULLIS_INIT(cullis_detail);
    cullis_mesh_desc mesh_desc = cube_desc();
    cullis_built_meshlets* built;
    CHECK_SIZES(desc, cullis_meshlets_build(it, &built), "desc");
    cullis_built_meshlets_destroy(built);
    desc.attribute_count = 1;
    CHECK_SIZES(attribute, cullis_meshlets_build((desc.attributes = it, &desc), &built), "attributes[0]");
    CHECK_FILLS(cullis_meshlets, cullis_built_meshlets_get(built, it), "meshlets");
    cullis_built_meshlets_destroy(built);
    CHECK_SIZES(meshlets, cullis_mesh_replace(scene, cube, (mesh_desc.meshlets = it, &mesh_desc)), "meshlets[0]");
    OK(cullis_frame_begin(context, NULL));
    CHECK_SIZES(detail, cullis_cull_early((cull.detail = it, &cull), 1, NULL), "detail");
    EQUAL(drawn(outputs), SEEN | OCCLUDED);
}

static void the_structs_of_shadows_and_inspection_can_grow(void) {
    cullis_shadow shadow = CULLIS_INIT(cullis_shadow);
    cullis_explanation why = CULLIS_INIT(cullis_explanation);
    OK(cullis_view_explain(view, ids[0], &why));
    frame(), statistics();
    CHECK_FILLS(cullis_explanation, cullis_view_explain(view, ids[0], it), "explanation");
    OK(cullis_frame_begin(context, NULL));
    CHECK_FILLS(cullis_pyramid_level, cullis_view_copy_pyramid(view, 0, 0, NULL, it, NULL), "image");
    cull.occlusion = CULLIS_OCCLUSION_OFF;
    CHECK_SIZES(shadow, cullis_cull_early((cull.shadow = it, &cull), 1, NULL), "shadow");
    cull.shadow = &shadow;
    CHECK_SIZES(camera, cullis_cull_early((shadow.viewer = it, &cull), 1, NULL), "shadow.viewer: camera");
    EQUAL(drawn(outputs), SEEN | OCCLUDED);
}

static void arrays_of_culls_and_cameras_step_by_their_sizes(void) {
    struct {
        cullis_camera value;
        char tail[16];
    } cameras[2] = {{.value = camera}, {.value = camera}};
    struct {
        cullis_cull value;
        char tail[16];
    } culls[2] = {{.value = cull}, {.value = cull}};
    for (int i = 0; i < 2; i++) cameras[i].value.size = sizeof cameras[i], culls[i].value.size = sizeof culls[i];
    cameras[1].value.view[14] = -13;
    culls[1].value.cameras = &cameras[0].value, culls[1].value.camera_count = 2, culls[1].value.outputs = &outputs[1];
    OK(cullis_view_create(scene, NULL, &culls[1].value.view));
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(&culls[0].value, 2, NULL));
    EQUAL(drawn(&outputs[0]), SEEN | OCCLUDED);
    EQUAL(drawn(&outputs[1]), SEEN | OUTSIDE | OCCLUDED);
    cullis_view_destroy(culls[1].value.view);
}

static void returned_arrays_take_the_hosts_stride(void) {
    add_at(scene, cube, 0, 0, -3, -1);
    OK(cullis_scene_commit(scene));
    uint64_t words[10];
    cullis_batch* batches = (void*)words;
    POISON(words);
    FAILS(cullis_scene_batches(scene, NULL, batches, 1, 32), INVALID_ARGUMENT, "capacity is 1");
    FAILS(cullis_scene_batches(scene, NULL, batches, 2, 6), INVALID_ARGUMENT, "stride is 6");
    UNWRITTEN(words);
    OK(cullis_scene_batches(scene, NULL, batches, 2, 8));
    CHECK(words[0] == cube && words[1] == cube && all_bytes(words, 16, sizeof words, 0xA5));
    OK(cullis_scene_batches(scene, NULL, batches, 9, 32));
    CHECK(words[0] == cube && !words[3] && words[4] == cube && !words[7] && all_bytes(words, 64, sizeof words, 0xA5));
}

void size_tests(void) {
    RUN(input_may_be_longer_only_with_zeros);
    RUN(fields_past_a_short_size_are_zero);
    RUN(an_array_of_outputs_steps_by_their_sizes);
    RUN(results_fill_as_much_as_their_size);
    RUN(the_structs_of_meshlets_and_detail_can_grow);
    RUN(the_structs_of_shadows_and_inspection_can_grow);
    RUN(arrays_of_culls_and_cameras_step_by_their_sizes);
    RUN(returned_arrays_take_the_hosts_stride);
}
