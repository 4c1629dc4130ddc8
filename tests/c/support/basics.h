// The camera, mesh and instances that every test starts from.
#ifndef BASICS_H
#define BASICS_H

#include "check.h"

#define SIDE 64
// The depth of something this far ahead.
#define DEPTH_AT(distance) (0.1f / (distance))

// The bits of the slots that add_four() fills, named after what becomes of each behind a wall 5 ahead.
enum { SEEN = 1, OUTSIDE = 2, TINY = 4, OCCLUDED = 8 };

// 90 degrees along -Z with world +Y towards row 0, reversed depth and no far plane.
cullis_camera basic_camera(void);
// A cube from -1 to 1 with one part, in group 0.
cullis_mesh_desc cube_desc(void);
// The same with two LODs, of which only the second is resident. Its part has 12 indices, and its error is 1.
cullis_mesh_desc streamed_cube_desc(void);
cullis_instance add_at(cullis_scene* scene, cullis_mesh mesh, float x, float y, float z, float scale);
void add_four(cullis_scene* scene, cullis_mesh mesh, cullis_instance ids[4]);
// A bit for each value in a list, none of which may repeat.
uint64_t bits_of(const uint32_t* list, uint32_t count);

#endif
