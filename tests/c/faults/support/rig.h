// What each test of a faulty driver is given: a device, and a cull for the scene that it makes there.
#ifndef RIG_H
#define RIG_H

#include "../../support/child.h"
#include "driver.h"

extern cullis_vulkan vulkan;
// Of that device.
extern const cullis_context_desc context_desc;
extern cullis_context* context;
extern cullis_scene* scene;
extern cullis_mesh cube;
extern cullis_instance ids[4];
// Its second output, which it does not count at first, is a meshlet list.
extern cullis_cull cull;
// Timed, and begun once the last has finished.
extern const cullis_frame next_frame;

// Makes the device, the outputs and a wall 5 ahead.
void open_device(void);
// Destroys the context and the device, and checks that nothing was left on it.
void close_device(void);
// Makes the scene with the four basic instances, and its view.
void fill_scene(void);
// Adds an instance of five meshlets, of which the first four fare as the basic instances do and the fifth faces away.
void add_meshlets(void);
// A bit for each slot that the first output draws, and for each meshlet that the second does.
uint64_t drawn(void);
uint64_t meshlets_drawn(void);
// Commits, runs a frame with both stages, and gives what is drawn.
uint64_t frame(void);
cullis_self_test self_test_verdict(void);

void loader_tests(void);
void memory_tests(void);
void recovery_tests(void);
void loss_tests(void);

#endif
