// Mirrors Constants in draw/pipelines.h.
layout(push_constant) uniform Constants {
    mat4 clip_from_relative;
    vec3 eye_high;
    float haze;
    vec3 eye_low;
    uint shading;
    uint listed;
    bool late;
};
const uint by_light = 0, by_marks = 1, by_meshlets = 2, by_lods = 3, by_phases = 4, by_slots = 5, by_pages = 6;
const uint visible_slots = 0, visible_meshlets = 1, all_slots = 2;

// Colours are linear; the sRGB attachment encodes them.
const vec3 horizon = vec3(0.72, 0.79, 0.86);
