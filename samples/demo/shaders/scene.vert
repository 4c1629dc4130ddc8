#version 450
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"
#include "instance.glsl"

layout(constant_id = 2) const bool depth_only = false;

// These two mirror scene.h.
struct Meshlet {
    uint first_index, index_count, first_vertex, level, page;
};
struct Vertex {
    vec3 position;
    uint surface;
};

layout(set = 0, binding = 0) readonly buffer Instances { Instance instances[]; };
layout(set = 0, binding = 1) readonly buffer Marks { uint marks[]; };
layout(set = 0, binding = 2) readonly buffer Meshlets { Meshlet meshlets[]; };
layout(set = 0, binding = 3) readonly buffer Indices { uint indices[]; };
layout(set = 0, binding = 4) readonly buffer Vertices { Vertex vertices[]; };
layout(set = 0, binding = 5) readonly buffer Alive { uint alive[]; };
// Cullis's list of visible slots, or the reference's list of them all.
layout(set = 1, binding = 0) readonly buffer Slots { uint slots[]; };
// The same buffer, when it is Cullis's list of visible meshlets.
layout(set = 1, binding = 0) readonly buffer Entries { cullis_meshlet_entry entries[]; };

layout(location = 0) in vec3 fetched_position;
layout(location = 1) in uint fetched_surface;

layout(location = 0) out vec3 relative;
layout(location = 1) out vec3 local;
layout(location = 2) out vec3 colour;
layout(location = 3) flat out uint finish;
layout(location = 4) flat out vec4 slot_colour;

// The culled and the unculled depth are compared bit for bit.
invariant gl_Position;

const uint plain = 0, first_painted_finish = 2;

vec3 linear_colour(uint srgb) { return pow(unpackUnorm4x8(srgb).bgr, vec3(2.2)); }

// Steps by irrational amounts in hue, saturation and brightness, so that near numbers look far apart.
vec3 colour_of_number(uint number) {
    vec3 tone = vec3(number * uvec3(0x9e3779b9, 0x6a09e667, 0xbb67ae85)) / 4294967296.0;
    vec3 hue = 0.5 + 0.5 * cos(radians(360) * (tone.x + vec3(0, 1, 2) / 3));
    return mix(vec3(1), hue * hue, 0.7 + 0.3 * tone.y) * (0.45 + 0.5 * tone.z);
}

// Blue at full detail, then through green and yellow to red.
vec3 colour_of_level(uint level) {
    vec3 hue = 0.5 + 0.5 * cos(radians(360) * (0.64 - 0.11 * level - vec3(0, 1, 2) / 3));
    return 0.03 + 0.85 * hue * hue;
}

// The slot plus 1: six bits in each colour, which outlast any rounding of sRGB, and eight in alpha.
vec4 colour_of_slot(uint slot) {
    vec3 srgb = vec3((uvec3(slot + 1) >> uvec3(12, 6, 0) & 63) * 4 + 2) / 255;
    vec3 linear = mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), greaterThan(srgb, vec3(0.04045)));
    return vec4(linear, float(slot + 1 >> 18) / 255);
}

void main() {
    uint slot = 0, meshlet_id = 0;
    Vertex vertex = Vertex(fetched_position, fetched_surface);
    if (listed == visible_meshlets) {
        slot = entries[gl_InstanceIndex].instance;
        meshlet_id = entries[gl_InstanceIndex].meshlet;
        // Each entry is drawn with the corners of the largest meshlet. The spare ones all fall on its last.
        Meshlet meshlet = meshlets[meshlet_id];
        uint corner = min(gl_VertexIndex, meshlet.index_count - 1);
        vertex = vertices[meshlet.first_vertex + indices[meshlet.first_index + corner]];
    } else {
        slot = slots[gl_InstanceIndex];
    }
    vec3 position = vertex.position;
    // Only the reference drops the absent, by giving them no area. Cullis must not list them. This comes before the
    // arithmetic, which Mesa otherwise rounds differently in the two draws.
    if (listed == all_slots && alive[slot] == 0) position = vec3(0);
    Instance instance = instances[slot];

    relative = cullis_transform_relative(instance.transform, instance.translation_low, eye_high, eye_low, position);
    gl_Position = clip_from_relative * vec4(relative, 1);
    gl_PointSize = 1;
    if (depth_only) return;

    local = position;
    finish = vertex.surface >> 24;
    colour = linear_colour(vertex.surface);
    slot_colour = shading == by_slots ? colour_of_slot(slot) : vec4(0);
    if (shading == by_marks) {
        // Some of the surface's own brightness stays, so that streets and roofs can be told apart.
        colour = linear_colour(marks[slot]) * (0.3 + 0.9 * sqrt(colour.g));
        finish = plain;
    } else if (shading == by_meshlets) {
        colour = colour_of_number(meshlet_id + slot * 7919);
        finish = plain;
    } else if (shading == by_lods) {
        colour = colour_of_level(listed == visible_meshlets ? meshlets[meshlet_id].level : 0);
        finish = plain;
    } else if (shading == by_pages) {
        uint page = listed == visible_meshlets ? meshlets[meshlet_id].page : 0;
        colour = page == 0 ? vec3(0.3) : colour_of_number(page);
        finish = plain;
    } else if (shading == by_phases) {
        colour = linear_colour(late ? 0xd55e00 : 0xf0e442); // as in fate.h
        finish = plain;
    } else if (finish >= first_painted_finish) {
        colour *= linear_colour(instance.paint);
    }
}
