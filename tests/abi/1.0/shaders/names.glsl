// Uses every name of the 1.0 include, with its type.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cullis/cullis.glsl"

const uint index_shift_is_11[CULLIS_INDEX_SHIFT == 11u ? 1 : -1] = uint[](0u);

layout(std430, binding = 0) buffer Data {
    cullis_mapped_draw mapped[2];
    cullis_fading_instance fading[2];
    cullis_meshlet_entry entries[2];
    cullis_meshlet_draw draws[2];
    cullis_entry_span spans[2];
    cullis_transform transforms[2];
    cullis_packed_transform gathered[2];
    vec3 point;
    uint word;
};

void main() {
    word = cullis_batch_element(mapped[0].first_element, mapped[0].batch) + cullis_compact_element(mapped[1], 1u);
    if (cullis_fade_keeps(fading[0].fade, cullis_dither(uvec2(1u, 2u)))) word += fading[0].instance;
    word += cullis_pulled_entry(draws[0], entries[0].instance) + cullis_command_entry(1u, entries[0].meshlet);
    spans[0] = cullis_task_entries(draws[0], uvec2(1u, 0u), 32u);
    word += cullis_index_entry(spans[0].first) + cullis_index_vertex(spans[0].count);
    draws[1] = cullis_meshlet_draw(draws[0].vertex_count, draws[0].entry_count, draws[0].first_vertex,
                                   draws[0].first_instance, draws[0].task_counts, draws[0].first_entry);
    transforms[1] = cullis_unpack_transform(gathered[0]);
    point = cullis_transform_vector(transforms[0], point) + cullis_transform_point(transforms[0], point);
    point += cullis_translation(transforms[0]) + transforms[0].rows[2].xyz * gathered[0].values[11];
    point = cullis_transform_relative(transforms[0], point, vec3(1.0), vec3(0.0), point);
    if (cullis_is_visible(cullis_visibility_word(word), 3u)) word = index_shift_is_11[0];
}
