#include "ball.h"

#include <math.h>

ball_vertex ball_vertices[BALL_VERTICES];
uint32_t ball_indices[BALL_INDICES];

cullis_build_desc make_ball(void) {
    const float pi = 3.14159265f;
    uint32_t* next = ball_indices;
    for (uint32_t at = 0; at < BALL_VERTICES; at++) {
        uint32_t ring = at / (SEGMENTS + 1), segment = at % (SEGMENTS + 1), below = at + SEGMENTS + 1;
        float down = pi * ring / RINGS, around = 2 * pi * (segment % SEGMENTS) / SEGMENTS;
        float radius = ring % RINGS ? sinf(down) : 0;
        ball_vertices[at] = (ball_vertex){{(float)segment / SEGMENTS, (float)ring / RINGS},
                                          {radius * cosf(around), cosf(down), radius * sinf(around)}};
        if (ring == RINGS || segment == SEGMENTS) continue;
        const uint32_t square[6] = {at, at + 1, below + 1, at, below + 1, below};
        memcpy(next, square, sizeof square);
        next += 6;
    }
    return (cullis_build_desc){sizeof(cullis_build_desc),
                               .positions = {ball_vertices[0].position, .stride = sizeof(ball_vertex)},
                               .indices = ball_indices, .position_count = BALL_VERTICES, .index_count = BALL_INDICES};
}
