// As draw.hlsl.

struct Meshlet {
    first_vertex: u32,
    first_corner: u32,
    vertex_count: u32,
    triangle_count: u32,
    base_vertex: u32,
}

struct Gathered {
    transform: cullis_packed_transform,
    payload: u32,
}

struct Constants {
    projection: mat4x4<f32>,
    origin_high: vec3<f32>,
    mode: u32,
    origin_low: vec3<f32>,
    base: u32,
    entries_per_task: u32,
    fades: u32,
    relative: u32,
    draw_id: u32,
}

struct Vertex {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat) fade: f32,
}

@group(0) @binding(0) var<storage> transforms: array<cullis_transform>;
@group(0) @binding(1) var<storage> low: array<f32>;
@group(0) @binding(2) var<storage> slots: array<u32>;
@group(0) @binding(3) var<storage> fading: array<cullis_fading_instance>;
@group(0) @binding(4) var<storage> entries: array<cullis_meshlet_entry>;
@group(0) @binding(5) var<storage> draws: array<cullis_meshlet_draw>;
@group(0) @binding(6) var<storage> draw_map: array<cullis_mapped_draw>;
@group(0) @binding(7) var<storage> positions: array<vec4<f32>>;
@group(0) @binding(8) var<storage> meshlets: array<Meshlet>;
@group(0) @binding(9) var<storage> vertices: array<u32>;
@group(0) @binding(10) var<storage> corners: array<u32>;
@group(0) @binding(11) var<storage> gathered: array<Gathered>;
var<immediate> constants: Constants;

const NOWHERE = Vertex(vec4(2.0, 2.0, 2.0, 1.0), 1.0);

fn project(slot: u32, vertex: u32, fade: f32) -> Vertex {
    var position = positions[vertex].xyz;
    if constants.relative == 0u {
        position = cullis_transform_point(transforms[slot], position);
    } else {
        let own = vec3(low[3u * slot], low[3u * slot + 1u], low[3u * slot + 2u]);
        let transform = transforms[slot];
        position = cullis_transform_relative(transform, own, constants.origin_high, constants.origin_low, position);
    }
    return Vertex(constants.projection * vec4(position, 1.0), fade);
}

fn project_element(element: u32, vertex: u32) -> Vertex {
    if constants.fades == 0u {
        return project(slots[element], vertex, 1.0);
    }
    return project(fading[element].instance, vertex, fading[element].fade);
}

fn project_gathered(element: u32, vertex: u32) -> Vertex {
    if gathered[element].payload != ~slots[element] {
        return NOWHERE;
    }
    let transform = cullis_unpack_transform(gathered[element].transform);
    return Vertex(constants.projection * vec4(cullis_transform_point(transform, positions[vertex].xyz), 1.0), 1.0);
}

fn project_if_visible(slot: u32, vertex: u32) -> Vertex {
    if !cullis_is_visible(slots[cullis_visibility_word(slot)], slot) {
        return NOWHERE;
    }
    return project(slot, vertex, 1.0);
}

fn project_vertex(entry: cullis_meshlet_entry, vertex: u32) -> Vertex {
    let meshlet = meshlets[entry.meshlet];
    return project(entry.instance, meshlet.base_vertex + vertices[meshlet.first_vertex + vertex], 1.0);
}

fn project_corner(entry: cullis_meshlet_entry, corner: u32) -> Vertex {
    let meshlet = meshlets[entry.meshlet];
    if corner >= 3u * meshlet.triangle_count {
        return NOWHERE;
    }
    return project_vertex(entry, corners[meshlet.first_corner + corner]);
}

fn project_task(draw: cullis_meshlet_draw, instance: u32, corner: u32) -> Vertex {
    let group = instance / constants.entries_per_task;
    let in_span = instance % constants.entries_per_task;
    if group >= draw.task_counts.x * draw.task_counts.y {
        return NOWHERE;
    }
    let id = vec2(group % draw.task_counts.x, group / draw.task_counts.x);
    let span = cullis_task_entries(draw, id, constants.entries_per_task);
    if in_span >= span.count {
        return NOWHERE;
    }
    return project_corner(entries[span.first + in_span], corner);
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let base = constants.base;
    switch constants.mode {
        case ELEMENT_AT_INSTANCE: {
            return project_element(instance, vertex);
        }
        case ELEMENT_OF_BATCH: {
            return project_element(cullis_batch_element(base, instance), vertex);
        }
        case ELEMENT_OF_COMPACT: {
            return project_element(cullis_compact_element(draw_map[base + constants.draw_id], instance), vertex);
        }
        case GATHERED_AT_INSTANCE: {
            return project_gathered(instance, vertex);
        }
        case SLOT_IF_VISIBLE: {
            return project_if_visible(instance, vertex);
        }
        case ENTRY_AT_INSTANCE: {
            return project(entries[instance].instance, vertex, 1.0);
        }
        case ENTRY_OF_COMMAND: {
            return project(entries[cullis_command_entry(base, constants.draw_id)].instance, vertex, 1.0);
        }
        case ENTRY_PULLED: {
            return project_corner(entries[cullis_pulled_entry(draws[base], instance)], vertex);
        }
        case ENTRY_OF_TASK: {
            return project_task(draws[base], instance, vertex);
        }
        case INDEX_OF_VERTEX: {
            return project_vertex(entries[cullis_index_entry(vertex)], cullis_index_vertex(vertex));
        }
        case INDEX_OF_CORNER: {
            return project_corner(entries[cullis_index_entry(vertex)], cullis_index_vertex(vertex));
        }
        default: {
            return NOWHERE;
        }
    }
}

@fragment
fn fragment_main(vertex: Vertex) {
    if !cullis_fade_keeps(vertex.fade, cullis_dither(vec2<u32>(vertex.position.xy))) {
        discard;
    }
}
