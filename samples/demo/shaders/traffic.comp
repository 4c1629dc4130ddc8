// Writes each car's transform and alive word, a thread a car. In each cycle of the lights a car drives one block.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "instance.glsl"

layout(local_size_x = 64) in;

// Mirrors Route in scene.h.
struct Route {
    vec3 start;
    float first_stop;
    vec3 heading;
    float departure;
    float handedness, absent_share, absent_phase, padding;
};

layout(set = 0, binding = 0) readonly buffer Routes { Route routes[]; };
layout(set = 0, binding = 1) buffer Instances { Instance instances[]; };
layout(set = 0, binding = 2) writeonly buffer Alive { uint alive[]; };
// Mirrors Job in draw/traffic_pass.cpp.
layout(push_constant) uniform Job {
    uint first_slot, count;
    float lane_length, junction_pitch, cycles;
};

const uint absent = 0, present = 1;
// In cycles: how long a car takes from one queue to the next, and from one of its absences to the next.
const float driving_share = 0.4, absence_period = 1.3;

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    Route route = routes[gl_GlobalInvocationID.x];
    uint slot = first_slot + gl_GlobalInvocationID.x;

    float since_departure = cycles - route.departure;
    float blocks = floor(since_departure) + smoothstep(0, driving_share, fract(since_departure));
    vec3 position = route.start + route.heading * mod(route.first_stop + blocks * junction_pitch, lane_length);

    // No car reverses, so one that is behind its last place has wrapped around, or the clock has. The metre is for
    // rounding.
    bool jumped = dot(position - cullis_translation(instances[slot].transform), route.heading) < -1;
    bool away = fract(cycles / absence_period + route.absent_phase) < route.absent_share;
    alive[slot] = away ? absent : jumped ? CULLIS_ALIVE_TELEPORTED : present;

    // An absent car keeps a true transform, so the comparison would see it if the library listed it.
    vec3 up = vec3(0, 1, 0), side = route.handedness * cross(up, route.heading);
    mat3x4 rows = transpose(mat4x3(side, up, route.heading, position));
    instances[slot].transform = cullis_transform(vec4[](rows[0], rows[1], rows[2]));
    instances[slot].translation_low = vec3(0);
}
