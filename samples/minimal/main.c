// Culls a row of cubes on the library's own device, and prints the slots that the camera sees.
#include <cullis.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cullis_result result) {
    if (result != CULLIS_OK) {
        fprintf(stderr, "%s\n", cullis_last_error());
        exit(1);
    }
}

int main(void) {
    cullis_context *context;
    cullis_scene *scene;
    cullis_view *view;
    check(cullis_context_create(NULL, &context));
    check(cullis_scene_create(context, &scene));
    check(cullis_view_create(scene, NULL, &view));

    // Ten cubes in a row, 10 ahead of the eye, from x = -27 to 27.
    cullis_part part = {.index_count = 36};
    cullis_mesh_desc cube = {sizeof cube, .bounds = {.min = {-1, -1, -1}, .max = {1, 1, 1}},
                             .parts = &part, .part_count = 1};
    cullis_mesh mesh;
    check(cullis_mesh_create(scene, &cube, &mesh));
    double places[10][3];
    for (int i = 0; i < 10; i++) places[i][0] = 6 * i - 27, places[i][1] = 0, places[i][2] = -10;
    cullis_instance_data data = {sizeof data, .meshes = {&mesh, .repeat = 1}, .translations = {.data = places}};
    cullis_instance first;
    check(cullis_instances_create(scene, 10, &data, &first));
    check(cullis_scene_commit(scene));

    cullis_output output = CULLIS_INIT(cullis_output);
    cullis_layout layout = CULLIS_INIT(cullis_layout);
    check(cullis_scene_layout(scene, &output, &layout));
    check(cullis_buffer_create(context, layout.sizes.commands, &output.commands));
    check(cullis_buffer_create(context, layout.sizes.instances, &output.instances));

    // 90 degrees along -Z, with reversed depth and no far plane.
    cullis_camera camera = {sizeof camera, CULLIS_CAMERA_REVERSED_DEPTH, .viewport = {.width = 1024, .height = 1024},
                            .view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                            .projection = {[0] = 1, [5] = -1, [11] = -1, [14] = 0.1f}};
    cullis_cull cull = {sizeof cull, .view = view, .cameras = &camera, .outputs = &output};
    check(cullis_frame_begin(context, NULL));
    check(cullis_cull_early(&cull, 1, NULL));
    check(cullis_frame_end(context));

    uint32_t command[5], slots[10]; // indexCount, instanceCount, firstIndex, vertexOffset, firstInstance
    check(cullis_buffer_read(context, output.commands.buffer, 0, sizeof command, command));
    check(cullis_buffer_read(context, output.instances.buffer, 0, sizeof slots, slots));
    for (uint32_t i = 0; i < command[1]; i++) printf("slot %u is visible\n", (unsigned)slots[i]);

    cullis_view_destroy(view);
    cullis_scene_destroy(scene);
    cullis_context_destroy(context);
    return 0;
}
