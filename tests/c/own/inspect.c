// What a host can ask of a view: visibility bits, why an instance was culled, and the pyramid.
#include "support/world.h"

#include <math.h>

static void visibility_bits_reach_a_buffer_and_the_cpu(void) {
    uint32_t words[WORDS], back[4];
    uint64_t from;
    // Slot 36 alone is in sight.
    for (int slot = 4; slot < 40; slot++) add_at(scene, cube, 0, 0, slot == 36 ? -3 : 10, 0.5f);
    outputs[1] = (cullis_output){sizeof outputs[1], CULLIS_FORM_VISIBILITY, .instances = new_buffer()};
    outputs[2] = (cullis_output){sizeof outputs[2], CULLIS_FORM_VISIBILITY, .flags = CULLIS_OUTPUT_READ_BACK};
    cull.output_count = 2, POISON(back), settled(), statistics();
    OK(cullis_view_visibility(view, back, 3, &from));
    CHECK(from == 0 && all_bytes(back, 0, 12, 0));
    read_words(outputs[1].instances, words);
    CHECK(words[0] == SEEN && words[1] == 1 << 4 && layout_of(&outputs[1]).sizes.instances == 8);

    cull.output_count = 3, POISON(back), set_wall(5, 0), frame();
    uint64_t last = statistics().frame;
    OK(cullis_view_visibility(view, back, 1, &from));
    CHECK(from == last && back[0] == (SEEN | OCCLUDED) && all_bytes(back, 4, 16, 0xA5));
    OK(cullis_view_visibility(view, back, 3, &from));
    CHECK(back[1] == 1 << 4 && back[2] == 0 && all_bytes(back, 12, 16, 0xA5));

    OK(cullis_frame_begin(context, NULL));
    WITH(outputs[1], flags = CULLIS_OUTPUT_READ_BACK, cullis_cull_early(&cull, 1, NULL), INVALID_ARGUMENT,
         "2 that are read back");
}

static cullis_explanation why;

// Asks, runs a frame, and asks again.
static cullis_fate fate_of(cullis_instance instance) {
    POISON_SIZED(why);
    OK(cullis_view_explain(view, instance, &why));
    frame();
    uint64_t last = statistics().frame;
    OK(cullis_view_explain(view, instance, &why));
    EQUAL(why.frame, last);
    return why.fate;
}

static int near(float value, float expected) { return fabsf(value - expected) <= 0.02f * fabsf(expected); }

static void an_explanation_has_the_numbers_compared(void) {
    POISON_SIZED(why), frame();
    OK(cullis_view_explain(view, ids[3], &why));
    CHECK(why.fate == CULLIS_FATE_ABSENT && all_bytes(&why, 4, sizeof why, 0));
    EQUAL(fate_of(ids[3]), CULLIS_FATE_OCCLUSION);
    EQUAL(why.flags, CULLIS_EXPLANATION_PLANE | CULLIS_EXPLANATION_RECTANGLE | CULLIS_EXPLANATION_DEPTHS);
    CHECK(near(why.distance, 20) && why.plane_distance > 0 && why.camera_index == 0);
    CHECK(near(why.nearest_depth, DEPTH_AT(19)) && near(why.occluder_depth, DEPTH_AT(5)));
    for (int i = 0; i < 4; i++) CHECK(near(why.rectangle[i], SIDE / 2 * (i < 2 ? 18 : 20) / 19.0f));

    EQUAL(fate_of(ids[2]), CULLIS_FATE_SIZE);
    EQUAL(why.flags, CULLIS_EXPLANATION_PLANE | CULLIS_EXPLANATION_RECTANGLE);
    EQUAL(fate_of(ids[1]), CULLIS_FATE_FRUSTUM);
    CHECK(why.flags == CULLIS_EXPLANATION_PLANE && why.plane == 5 && why.plane_distance < -8);
    camera.clip_planes[3][2] = -1, camera.clip_planes[3][3] = -10;
    EQUAL(fate_of(ids[0]), CULLIS_FATE_FRUSTUM);
    CHECK(why.plane == 6 && near(why.plane_distance, -6.5f));
}

static void each_other_fate_is_told(void) {
    const float distances[2] = {4, 0};
    cullis_instance_data data = {sizeof data, .distances = {.data = distances}};
    EQUAL(fate_of(ids[0]), CULLIS_FATE_DRAWN_EARLY);
    set_wall(5, 0);
    EQUAL(fate_of(ids[3]), CULLIS_FATE_DRAWN_LATE);
    OK(cullis_instances_patch(scene, ids[0], 1, &data));
    EQUAL(fate_of(ids[0]), CULLIS_FATE_DISTANCE);
    cull.skip_layers = 1;
    EQUAL(fate_of(ids[0]), CULLIS_FATE_LAYERS);
    OK(cullis_view_explain(view, 0, &why));
    CHECK(all_bytes(&why, 4, sizeof why, 0));

    OK(cullis_instances_destroy(scene, ids[0], 1));
    POISON_SIZED(why);
    FAILS(cullis_view_explain(view, ids[0], &why), INVALID_ID, "instance");
    UNWRITTEN_SIZED(why);
}

static void an_explanation_names_the_camera_that_saw_it(void) {
    cullis_camera cameras[2] = {camera, camera};
    cameras[1].view[14] = -13;
    cull.cameras = cameras, cull.camera_count = 2, cull.occlusion = CULLIS_OCCLUSION_OFF;
    EQUAL(fate_of(ids[1]), CULLIS_FATE_DRAWN_EARLY);
    EQUAL(why.camera_index, 1);
}

static void each_level_of_the_pyramid_can_be_copied(void) {
    cullis_buffer_range range;
    cullis_pyramid_level image, sized = CULLIS_INIT(cullis_pyramid_level);
    static float texels[SIDE * SIDE];
    OK(cullis_buffer_create(context, sizeof texels, &range));
    POISON_SIZED(image), set_wall(5, SIDE / 2);
    FAILS(cullis_view_copy_pyramid(view, 0, 0, &range, &image, NULL), INVALID_STATE, "no frame is open");
    frame();
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_view_copy_pyramid(view, 0, 0, NULL, &sized, NULL));
    FAILS(cullis_view_copy_pyramid(view, 1, 0, &range, &image, NULL), INVALID_STATE, "camera 1");
    FAILS(cullis_view_copy_pyramid(view, 0, sized.levels, &range, &image, NULL), INVALID_ARGUMENT, "level is");
    WITH(range, size = 4, cullis_view_copy_pyramid(view, 0, 0, &range, &image, NULL), INVALID_ARGUMENT,
         "range holds 4");
    UNWRITTEN_SIZED(image);
    CHECK(sized.levels > 1);
    for (uint32_t level = 0; level < sized.levels; level++) {
        OK(cullis_view_copy_pyramid(view, 0, level, &range, &image, NULL));
        CHECK(image.texel_size == sized.texel_size << level && image.levels == sized.levels);
        CHECK(image.width == SIDE / image.texel_size && image.height == image.width);
        OK(cullis_buffer_read(context, range.buffer, 0, sizeof texels, texels));
        for (uint32_t i = 0; i < image.width * image.height; i++)
            CHECK(near(texels[i], i / image.width < image.height / 2 ? DEPTH_AT(5) : 0));
    }
    OK(cullis_frame_end(context));
}

void inspect_tests(void) {
    RUN(visibility_bits_reach_a_buffer_and_the_cpu);
    RUN(an_explanation_has_the_numbers_compared);
    RUN(each_other_fate_is_told);
    RUN(an_explanation_names_the_camera_that_saw_it);
    RUN(each_level_of_the_pyramid_can_be_copied);
}
