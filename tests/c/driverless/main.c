// A machine with no Vulkan driver.
#define _DEFAULT_SOURCE
#include "../support/basics.h"
#include "../support/child.h"

#include <stdlib.h>

static const char* const variables[2] = {"VK_ICD_FILENAMES", "VK_DRIVER_FILES"};
static char* saved[2];

void before_test(void) {
    for (int i = 0; i < 2; i++) {
        saved[i] = getenv(variables[i]) ? strdup(getenv(variables[i])) : NULL;
        CHECK(setenv(variables[i], "/nonexistent/driver.json", 1) == 0);
    }
}

void after_test(void) {}

static void bring_the_driver_back(void) {
    for (int i = 0; i < 2; i++) CHECK((saved[i] ? setenv(variables[i], saved[i], 1) : unsetenv(variables[i])) == 0);
}

static void only_the_own_device_needs_a_driver(void) {
    const cullis_replay replay = CULLIS_INIT(cullis_replay);
    cullis_mesh_desc desc = cube_desc();
    cullis_context *own, *replayed;
    cullis_scene* scene;
    cullis_mesh cube;
    cullis_instance ids[4];
    cullis_camera camera = basic_camera();
    cullis_output output = {sizeof output, .form = CULLIS_FORM_VISIBILITY};
    cullis_cull cull = {sizeof cull, .cameras = &camera, .outputs = &output};
    uint32_t bits;
    POISON(own);
    FAILS(cullis_context_create(NULL, &own), DEVICE_FAILED, "driver");
    UNWRITTEN(own);

    OK(cullis_context_create(&(cullis_context_desc){sizeof(cullis_context_desc), .replay = &replay}, &replayed));
    OK(cullis_scene_create(replayed, &scene));
    OK(cullis_view_create(scene, NULL, &cull.view));
    OK(cullis_mesh_create(scene, &desc, &cube));
    add_four(scene, cube, ids);

    bring_the_driver_back();
    OK(cullis_context_create(NULL, &own));
    OK(cullis_scene_attach(scene, own));
    OK(cullis_buffer_create(own, sizeof bits, &output.instances));
    OK(cullis_frame_begin(own, NULL));
    OK(cullis_cull_early(&cull, 1, NULL));
    OK(cullis_frame_end(own));
    OK(cullis_buffer_read(own, output.instances.buffer, 0, sizeof bits, &bits));
    EQUAL(bits, SEEN | OCCLUDED);
    cullis_view_destroy(cull.view), cullis_scene_destroy(scene);
    cullis_context_destroy(own), cullis_context_destroy(replayed);
}

int main(void) {
    RUN_IN_CHILD(only_the_own_device_needs_a_driver);
    return 0;
}
