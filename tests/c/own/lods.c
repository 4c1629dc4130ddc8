// Discrete LODs, and each field of cullis_detail. In the cube that is SEEN, a pixel is an error of 0.133.
#include "support/world.h"

#include <math.h>

enum { FINE = 1, COARSE = 2 };

static cullis_detail detail;
static cullis_batch batches[2];

static void give_the_cube_lods(float threshold, cullis_mesh_flags flags) {
    const cullis_part parts[2] = {{0, 36, 0, 0}, {36, 12, 0, 0}};
    const struct {
        cullis_lod lod;
        float other;
    } lods[2] = {{{1, 0}, NAN}, {{1, threshold}, NAN}};
    cullis_mesh_desc desc = cube_desc();
    desc.flags = flags, desc.parts = parts, desc.part_count = 2;
    desc.lods = &lods[0].lod, desc.lod_count = 2, desc.lod_stride = sizeof lods[0];
    OK(cullis_mesh_replace(scene, cube, &desc));
    detail = (cullis_detail)CULLIS_INIT(cullis_detail);
    cull.detail = &detail;
    frame();
}

static uint32_t lods_drawn(void) {
    uint32_t commands[WORDS];
    EQUAL(frame(), SEEN);
    read_words(outputs[0].commands, commands);
    OK(cullis_scene_batches(scene, outputs, batches, 2, sizeof batches[0]));
    CHECK(batches[0].lod == 0 && batches[1].lod == 1 && batches[1].part == 1 && commands[5] == 12);
    return commands[1] * FINE + commands[6] * COARSE;
}

static void each_measure_of_detail_picks_the_lod(void) {
    OK(cullis_context_prewarm(context, CULLIS_FEATURE_LODS));
    give_the_cube_lods(0.1f, 0);
    EQUAL(lods_drawn(), COARSE);
    detail.pixels = 0.5f;
    EQUAL(lods_drawn(), FINE);
    detail.bias = 1;
    EQUAL(lods_drawn(), COARSE);
    detail.reference_height = 2 * SIDE;
    EQUAL(lods_drawn(), FINE);
    detail.pixels = 100, cull.detail = NULL;
    EQUAL(lods_drawn(), FINE);
}

static void any_camera_can_ask_for_detail_unless_the_first_chooses(void) {
    give_the_cube_lods(0.1f, 0);
    cullis_camera cameras[2] = {camera, camera};
    cameras[1].projection[0] *= 2, cameras[1].projection[5] *= 2;
    cullis_depth depths[2] = {wall, wall};
    depths[1].camera_index = 1;
    cull.cameras = cameras, cull.camera_count = 2, cull.depths = depths, cull.depth_count = 2;
    settled();
    EQUAL(lods_drawn(), FINE);
    detail.flags = CULLIS_DETAIL_FIRST_CAMERA_ONLY;
    EQUAL(lods_drawn(), COARSE);
}

static void thresholds_can_be_sizes(void) {
    // Its sphere takes 0.29 of the height.
    give_the_cube_lods(0.4f, CULLIS_MESH_LODS_BY_SIZE);
    EQUAL(lods_drawn(), COARSE);
    give_the_cube_lods(0.2f, CULLIS_MESH_LODS_BY_SIZE);
    EQUAL(lods_drawn(), FINE);
}

static void hysteresis_holds_an_lod_until_a_cut(void) {
    give_the_cube_lods(0.1f, 0);
    detail.hysteresis = 0.5f, detail.pixels = 0.5f, cull.min_pixels = 6;
    EQUAL(lods_drawn(), FINE);
    detail.pixels = 1;
    EQUAL(lods_drawn(), FINE);
    cull.flags = CULLIS_CULL_CAMERA_CUT;
    EQUAL(lods_drawn(), COARSE);
}

static void a_fade_draws_both_lods_with_a_value_each(void) {
    struct {
        uint32_t slot;
        float fade;
    } list[WORDS / 2];
    give_the_cube_lods(0.1f, 0);
    detail.fade = 1, outputs[1].flags = CULLIS_OUTPUT_FADES, cull.output_count = 2;
    EQUAL(lods_drawn(), FINE | COARSE);
    OK(cullis_buffer_read(context, outputs[1].instances.buffer, 0, sizeof list, list));
    uint32_t fine = batches[0].first_instance, coarse = batches[1].first_instance;
    CHECK(list[fine].slot == 0 && list[coarse].slot == 0);
    CHECK(fabsf(list[fine].fade - 0.666f) < 0.01f && list[coarse].fade == list[fine].fade - 1);
    EQUAL(layout_of(&outputs[1]).sizes.instances, 2 * layout_of(outputs).sizes.instances);
}

void lod_tests(void) {
    RUN(each_measure_of_detail_picks_the_lod);
    RUN(any_camera_can_ask_for_detail_unless_the_first_chooses);
    RUN(thresholds_can_be_sizes);
    RUN(hysteresis_holds_an_lod_until_a_cut);
    RUN(a_fade_draws_both_lods_with_a_value_each);
}
