// Uses every name of the 1.0 include, with its type.
#include "cullis/cullis.hlsl"

// Another value of the constant takes an index out of range.
static const uint only[1] = {0u};
static const uint index_shift_is_11 = only[CULLIS_INDEX_SHIFT == 11u ? 0 : 1];

RWStructuredBuffer<cullis_mapped_draw> mapped : register(u0);
RWStructuredBuffer<cullis_fading_instance> fading : register(u1);
RWStructuredBuffer<cullis_meshlet_entry> entries : register(u2);
RWStructuredBuffer<cullis_meshlet_draw> draws : register(u3);
RWStructuredBuffer<cullis_entry_span> spans : register(u4);
RWStructuredBuffer<cullis_transform> transforms : register(u5);
RWStructuredBuffer<cullis_packed_transform> gathered : register(u6);

[numthreads(1, 1, 1)]
void main() {
    uint word = cullis_batch_element(mapped[0].first_element, mapped[0].batch) + cullis_compact_element(mapped[1], 1u);
    if (cullis_fade_keeps(fading[0].fade, cullis_dither(uint2(1u, 2u)))) word += fading[0].instance;
    word += cullis_pulled_entry(draws[0], entries[0].instance) + cullis_command_entry(1u, entries[0].meshlet);
    spans[0] = cullis_task_entries(draws[0], uint2(1u, 0u), 32u);
    word += cullis_index_entry(spans[0].first) + cullis_index_vertex(spans[0].count);
    cullis_meshlet_draw copy = {draws[0].vertex_count,   draws[0].entry_count, draws[0].first_vertex,
                                draws[0].first_instance, draws[0].task_counts, draws[0].first_entry};
    draws[1] = copy;
    transforms[1] = cullis_unpack_transform(gathered[0]);
    float3 place = cullis_translation(transforms[0]) + transforms[0].rows[2].xyz * gathered[0].values[11];
    place = cullis_transform_vector(transforms[0], place) + cullis_transform_point(transforms[0], place);
    transforms[1].rows[0].xyz = cullis_transform_relative(transforms[0], place, place, place, place);
    if (cullis_is_visible(cullis_visibility_word(word), 3u)) entries[1].meshlet = index_shift_is_11;
}
