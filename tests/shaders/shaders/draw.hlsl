// As common.glsl, draw.vert and draw.frag. There is no draw id, and a vertex shader stands in for a task shader.

#include "cullis.hlsl"

struct Meshlet {
    uint first_vertex;
    uint first_corner;
    uint vertex_count;
    uint triangle_count;
    uint base_vertex;
};

// The payload is the complement of the slot.
struct Gathered {
    cullis_packed_transform transform;
    uint payload;
};

[[vk::binding(0)]] StructuredBuffer<cullis_transform> transforms;
[[vk::binding(1)]] StructuredBuffer<float> low;
[[vk::binding(2)]] StructuredBuffer<uint> slots;
[[vk::binding(3)]] StructuredBuffer<cullis_fading_instance> fading;
[[vk::binding(4)]] StructuredBuffer<cullis_meshlet_entry> entries;
[[vk::binding(5)]] StructuredBuffer<cullis_meshlet_draw> draws;
[[vk::binding(6)]] StructuredBuffer<cullis_mapped_draw> draw_map;
[[vk::binding(7)]] StructuredBuffer<float4> positions;
[[vk::binding(8)]] StructuredBuffer<Meshlet> meshlets;
[[vk::binding(9)]] StructuredBuffer<uint> vertices;
[[vk::binding(10)]] StructuredBuffer<uint> corners;
[[vk::binding(11)]] StructuredBuffer<Gathered> gathered;

[[vk::push_constant]] cbuffer Constants {
    column_major float4x4 projection;
    float3 origin_high;
    uint mode;
    float3 origin_low;
    uint base;
    uint entries_per_task;
    uint fades;
    uint relative;
    uint draw_id;
};

struct Vertex {
    float4 position : SV_Position;
    nointerpolation float fade : FADE;
};

Vertex nowhere() {
    Vertex result = {float4(2, 2, 2, 1), 1.0};
    return result;
}

Vertex project(uint slot, uint vertex, float fade) {
    float3 position = positions[vertex].xyz;
    if (relative == 0) {
        position = cullis_transform_point(transforms[slot], position);
    } else {
        float3 own_low = float3(low[3 * slot], low[3 * slot + 1], low[3 * slot + 2]);
        position = cullis_transform_relative(transforms[slot], own_low, origin_high, origin_low, position);
    }
    Vertex result = {mul(projection, float4(position, 1)), fade};
    return result;
}

Vertex project_element(uint element, uint vertex) {
    if (fades == 0) {
        return project(slots[element], vertex, 1);
    }
    return project(fading[element].instance, vertex, fading[element].fade);
}

Vertex project_gathered(uint element, uint vertex) {
    if (gathered[element].payload != ~slots[element]) {
        return nowhere();
    }
    cullis_transform transform = cullis_unpack_transform(gathered[element].transform);
    Vertex result = {mul(projection, float4(cullis_transform_point(transform, positions[vertex].xyz), 1)), 1.0};
    return result;
}

Vertex project_if_visible(uint slot, uint vertex) {
    if (!cullis_is_visible(slots[cullis_visibility_word(slot)], slot)) {
        return nowhere();
    }
    return project(slot, vertex, 1);
}

Vertex project_vertex(cullis_meshlet_entry entry, uint vertex) {
    Meshlet meshlet = meshlets[entry.meshlet];
    return project(entry.instance, meshlet.base_vertex + vertices[meshlet.first_vertex + vertex], 1);
}

Vertex project_corner(cullis_meshlet_entry entry, uint corner) {
    Meshlet meshlet = meshlets[entry.meshlet];
    if (corner >= 3 * meshlet.triangle_count) {
        return nowhere();
    }
    return project_vertex(entry, corners[meshlet.first_corner + corner]);
}

// An instance for each entry that each workgroup of the grid could have.
Vertex project_task(cullis_meshlet_draw draw, uint instance, uint corner) {
    uint group = instance / entries_per_task, in_span = instance % entries_per_task;
    if (group >= draw.task_counts.x * draw.task_counts.y) {
        return nowhere();
    }
    uint2 id = uint2(group % draw.task_counts.x, group / draw.task_counts.x);
    cullis_entry_span span = cullis_task_entries(draw, id, entries_per_task);
    if (in_span >= span.count) {
        return nowhere();
    }
    return project_corner(entries[span.first + in_span], corner);
}

Vertex vertex_main(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    switch (mode) {
    case ELEMENT_AT_INSTANCE:
        return project_element(instance, vertex);
    case ELEMENT_OF_BATCH:
        return project_element(cullis_batch_element(base, instance), vertex);
    case ELEMENT_OF_COMPACT:
        return project_element(cullis_compact_element(draw_map[base + draw_id], instance), vertex);
    case GATHERED_AT_INSTANCE:
        return project_gathered(instance, vertex);
    case SLOT_IF_VISIBLE:
        return project_if_visible(instance, vertex);
    case ENTRY_AT_INSTANCE:
        return project(entries[instance].instance, vertex, 1);
    case ENTRY_OF_COMMAND:
        return project(entries[cullis_command_entry(base, draw_id)].instance, vertex, 1);
    case ENTRY_PULLED:
        return project_corner(entries[cullis_pulled_entry(draws[base], instance)], vertex);
    case ENTRY_OF_TASK:
        return project_task(draws[base], instance, vertex);
    case INDEX_OF_VERTEX:
        return project_vertex(entries[cullis_index_entry(vertex)], cullis_index_vertex(vertex));
    case INDEX_OF_CORNER:
        return project_corner(entries[cullis_index_entry(vertex)], cullis_index_vertex(vertex));
    }
    return nowhere();
}

void fragment_main(Vertex vertex) {
    if (!cullis_fade_keeps(vertex.fade, cullis_dither(uint2(vertex.position.xy)))) {
        discard;
    }
}
