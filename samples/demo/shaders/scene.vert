#version 450
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"

// Mirrors GpuInstance in draw/scene_buffers.cpp.
struct Instance {
    mat3x4 rows; // the fourth of each row is the translation, rounded to a float
    vec3 translation_low; // what that rounding lost
    uint paint;
};

layout(set = 0, binding = 0) readonly buffer Instances { Instance instances[]; };
layout(set = 0, binding = 1) readonly buffer Marks { uint marks[]; };
// Cullis's list of visible slots, or the reference's list of them all.
layout(set = 1, binding = 0) readonly buffer Slots { uint slots[]; };

layout(location = 0) in vec3 position;
layout(location = 1) in uint surface;

layout(location = 0) out vec3 relative;
layout(location = 1) out vec3 local;
layout(location = 2) out vec3 colour;
layout(location = 3) flat out uint finish;

// The culled and the unculled depth are compared bit for bit.
invariant gl_Position;

const uint plain = 0, first_painted_finish = 2;

vec3 linear_colour(uint srgb) { return pow(unpackUnorm4x8(srgb).bgr, vec3(2.2)); }

void main() {
    uint slot = slots[gl_InstanceIndex];
    Instance instance = instances[slot];

    vec3 translation_high = vec3(instance.rows[0].w, instance.rows[1].w, instance.rows[2].w);
    precise vec3 offset = (translation_high - eye_high) + (instance.translation_low - eye_low);
    relative = vec4(position, 0) * instance.rows + offset;
    gl_Position = clip_from_relative * vec4(relative, 1);
    gl_PointSize = 1;

    local = position;
    finish = surface >> 24;
    colour = linear_colour(surface);
    if (marked) {
        // Some of the surface's own brightness stays, so that streets and roofs can be told apart.
        colour = linear_colour(marks[slot]) * (0.3 + 0.9 * sqrt(colour.g));
        finish = plain;
    } else if (finish >= first_painted_finish) {
        colour *= linear_colour(instance.paint);
    }
}
