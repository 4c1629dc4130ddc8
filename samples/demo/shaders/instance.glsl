#include "cullis/cullis.glsl"

// Mirrors GpuInstance in draw/scene_buffers.h.
struct Instance {
    cullis_transform transform;
    vec3 translation_low; // what rounding the translation to floats lost
    uint paint;
};
