// A closed mesh to make meshlets of: a unit ball about the origin, counter-clockwise from outside.
#ifndef BALL_H
#define BALL_H

#include "basics.h"

enum { RINGS = 20, SEGMENTS = 40, BALL_VERTICES = (RINGS + 1) * (SEGMENTS + 1), BALL_INDICES = 6 * RINGS * SEGMENTS };

// The first and last vertices of a ring are at one position, with a seam in `uv` between them.
typedef struct ball_vertex {
    float uv[2], position[3];
} ball_vertex;

extern ball_vertex ball_vertices[BALL_VERTICES];
extern uint32_t ball_indices[BALL_INDICES];

// Fills those arrays, and describes them to the builder.
cullis_build_desc make_ball(void);

#endif
