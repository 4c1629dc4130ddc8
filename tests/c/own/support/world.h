// What each test on the library's own device is given: a new scene with the four basic instances, and a cull of it.
#ifndef WORLD_H
#define WORLD_H

#include "../../support/basics.h"
#include "../../support/heap.h"

#define WORDS 256
// Whether `context` is. If not, it is on Vulkan.
#ifndef ON_D3D12
#define ON_D3D12 0
#endif

extern cullis_context* context;
extern cullis_scene* scene;
extern cullis_view* view;
extern cullis_mesh cube;
extern cullis_instance ids[4];
extern cullis_camera camera;
// Each has commands and instances, of WORDS words. The cull uses the first.
extern cullis_output outputs[3];
extern cullis_cull cull;
extern cullis_depth wall;

// Replaces `wall` with one at this distance over its first `rows` rows.
void set_wall(float distance, uint32_t rows);
cullis_buffer_range new_buffer(void);
void read_words(cullis_buffer_range range, uint32_t words[WORDS]);
// A bit for each value that an output in the batches form draws.
uint64_t drawn(const cullis_output* output);
// Commits, runs a frame with both stages, and gives what the first output draws.
uint64_t frame(void);
// The second of two frames, in which occlusion has a history.
uint64_t settled(void);
// Commits, runs a frame with only an upload, and reads the first bytes of a column. It gives the column's size.
uint64_t column(cullis_column which, void* values, uint64_t bytes);
// For a scene that has had a frame, and only failed calls since.
void check_unchanged(void);
cullis_statistics statistics(void);
cullis_layout layout_of(const cullis_output* output);
// A mesh with the cube's bounds, whose one part is these meshlets.
cullis_mesh mesh_of(const cullis_meshlets* meshlets);
// Makes the second output a meshlet list, and gives a bit for each meshlet in it once settled.
uint64_t meshlets_drawn(void);
// On a device that holds all that the library can.
cullis_context* replay_context(cullis_replay_flags flags);

void constant_tests(void);
void output_tests(void);
void source_tests(void);
void motion_tests(void);
void visible_tests(void);
void streaming_tests(void);
void lod_tests(void);
void meshlet_tests(void);
void page_tests(void);
void builder_tests(void);
void view_tests(void);
void sorted_tests(void);
void inspect_tests(void);
void replay_tests(void);
void array_tests(void);
void null_tests(void);
void size_tests(void);
void error_tests(void);
void order_tests(void);
void zero_tests(void);
void growable_tests(void);
void unknown_tests(void);
void overflow_tests(void);
void context_tests(void);

#endif
