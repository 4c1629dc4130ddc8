// Uses every name of the 1.0 include, with its type.

const_assert CULLIS_INDEX_SHIFT == 11u;

struct Data {
    mapped: array<cullis_mapped_draw, 2>,
    fading: array<cullis_fading_instance, 2>,
    entries: array<cullis_meshlet_entry, 2>,
    draws: array<cullis_meshlet_draw, 2>,
    spans: array<cullis_entry_span, 2>,
    transforms: array<cullis_transform, 2>,
    gathered: array<cullis_packed_transform, 2>,
    point: vec3<f32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(1)
fn main() {
    let mapped = data.mapped[0];
    let draw = data.draws[0];
    let transform = data.transforms[0];
    var word: u32 = cullis_batch_element(mapped.first_element, mapped.batch) + cullis_compact_element(mapped, 1u);
    if cullis_fade_keeps(data.fading[0].fade, cullis_dither(vec2(1u, 2u))) {
        word += data.fading[0].instance;
    }
    word += cullis_pulled_entry(draw, data.entries[0].instance) + cullis_command_entry(1u, data.entries[0].meshlet);
    data.spans[0] = cullis_task_entries(draw, vec2(1u, 0u), 32u);
    word += cullis_index_entry(data.spans[0].first) + cullis_index_vertex(data.spans[0].count);
    data.draws[1] = cullis_meshlet_draw(
        draw.vertex_count, draw.entry_count, draw.first_vertex, draw.first_instance, draw.task_counts, draw.first_entry,
    );
    data.transforms[1] = cullis_unpack_transform(data.gathered[0]);
    var place: vec3<f32> = cullis_translation(transform) + transform.rows[2].xyz * data.gathered[0].values[11];
    place = cullis_transform_vector(transform, place) + cullis_transform_point(transform, place);
    if cullis_is_visible(cullis_visibility_word(word), 3u) {
        data.point = cullis_transform_relative(transform, place, vec3(1.0), vec3(0.0), place);
    }
}
