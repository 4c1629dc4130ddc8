// Whole frames of hosts that were built against an older or a newer header.
#include "support/world.h"

#include <stdlib.h>

// A copy of a struct in a block of exactly `size` bytes, with zeros in those that this version does not know.
static void* resized(const void* value, uint32_t size) {
    static void* block;
    uint32_t known = *(const uint32_t*)value;
    free(block);
    block = malloc(size < 4 ? 4 : size);
    memset(block, 0, size);
    memcpy(block, value, size < known ? size : known);
    return memcpy(block, &size, 4);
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

// Each of these would be refused if it were read.
static void the_fields_that_came_after_1_0_are_not_read_at_its_sizes(void) {
    cullis_instance_data data = {offsetof(cullis_instance_data, distance_origins), .distance_origins = {ids, 1},
                                 .vertex_offsets = {ids, 1}};
    OK(cullis_instances_patch(scene, ids[0], 1, &data));
    WITH(data, size = sizeof data, cullis_instances_patch(scene, ids[0], 1, &data), INVALID_ARGUMENT, "stride");
    outputs[0].size = offsetof(cullis_output, skip_layers), outputs[0].skip_layers = outputs[0].reserved = 1;
    EQUAL(settled(), SEEN);
}

static void an_array_of_outputs_steps_by_their_sizes(void) {
    const uint32_t sizes[2] = {offsetof(cullis_output, counts), sizeof(cullis_output) + 16};
    outputs[1].list = CULLIS_LIST_LATE;
    for (int which = 0; which < 2; which++) {
        uint64_t packed[3 * (sizeof(cullis_output) + 16) / 8];
        for (uint32_t i = 0; i < 3; i++)
            memcpy((char*)packed + i * sizes[which], resized(&outputs[i], sizes[which]), sizes[which]);
        cull.outputs = (const void*)packed, cull.output_count = 3;
        EQUAL(settled(), SEEN);
        CHECK(drawn(&outputs[1]) == 0 && drawn(&outputs[2]) == SEEN);
    }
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
    CHECK(words[0] == cube && !words[3] && words[4] == cube && all_bytes(words, 64, sizeof words, 0xA5));
    CHECK(batches[1].lod == 0 && batches[1].index == 1);
    uint32_t count;
    POISON(words);
    OK(cullis_scene_changed_batches(scene, NULL, 0, batches, 2, 8, &count));
    CHECK(count == 2 && words[0] == cube && words[1] == cube && all_bytes(words, 16, sizeof words, 0xA5));
    OK(cullis_scene_changed_batches(scene, NULL, 0, batches, 2, 40, &count));
    CHECK(words[0] == cube && !words[4] && words[5] == cube && !words[9]);
    POISON(words);
    OK(cullis_scene_accesses(scene, (void*)words, 1, 40, &count));
    CHECK(count == 1 && all_bytes(words, 8, 40, 0) && all_bytes(words, 40, sizeof words, 0xA5));
}

void size_tests(void) {
    RUN(fields_past_a_short_size_are_zero);
    RUN(the_fields_that_came_after_1_0_are_not_read_at_its_sizes);
    RUN(an_array_of_outputs_steps_by_their_sizes);
    RUN(arrays_of_culls_and_cameras_step_by_their_sizes);
    RUN(returned_arrays_take_the_hosts_stride);
}
