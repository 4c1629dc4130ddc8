// Reads the outputs of Cullis in a host's HLSL shader. It has no binding: make structured buffers of these structs.
// cullis.glsl and cullis.wgsl have the same names, but for the vertex inputs. docs/shaders.md has examples.
//
// In Direct3D, SV_InstanceID leaves out the command's first instance, and a multi-draw has no draw id. So with
// CULLIS_OUTPUT_FIRST_INSTANCE use the vertex inputs below, and not the functions that take an instance index.

#ifndef CULLIS_HLSL
#define CULLIS_HLSL

// ---- Vertex inputs ----
// For one ExecuteIndirect for each draw range. Set CULLIS_OUTPUT_FIRST_INSTANCE, and bind the range as a vertex buffer
// with D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA and a step rate of 1. Each command then starts at its own elements.
// Make one of these structs a parameter of the vertex shader. Each comment gives the element's format and offset.

// `instances`, with a stride of 4.
struct cullis_instance_input {
    uint instance : CULLIS_INSTANCE; // R32_UINT at 0
};

// `instances` with CULLIS_OUTPUT_FADES, with a stride of 8.
struct cullis_fading_input {
    uint instance : CULLIS_INSTANCE; // R32_UINT at 0
    float fade : CULLIS_FADE;        // R32_FLOAT at 4
};

// `instances` in the meshlet list and the meshlet commands, with a stride of 8.
struct cullis_meshlet_input {
    uint instance : CULLIS_INSTANCE; // R32_UINT at 0
    uint meshlet : CULLIS_MESHLET;   // R32_UINT at 4
};

// `gathered`, with a stride of 48 plus the payload's size. Its rows make a cullis_transform.
struct cullis_gathered_input {
    float4 rows[3] : CULLIS_TRANSFORM; // R32G32B32A32_FLOAT at 0, 16 and 32, with the semantic indices 0, 1 and 2
};

// ---- Instances ----
// An element of `instances` is a uint: a slot, or its user value. On Vulkan with CULLIS_OUTPUT_FIRST_INSTANCE its index
// is SV_InstanceID, and these functions are not needed.

// An element of `draw_map`. A command's is at its range's `first_command` plus its number in the multi-draw.
struct cullis_mapped_draw {
    uint first_element;
    uint batch;
};

// CULLIS_FORM_BATCHES: the index in `instances`, given the batch's `first_instance`.
uint cullis_batch_element(uint first_instance, uint instance_index) {
    return first_instance + instance_index;
}

// The compact forms: the index in `instances`.
uint cullis_compact_element(cullis_mapped_draw draw, uint instance_index) {
    return draw.first_element + instance_index;
}

// ---- Cross-fades ----

// An element of `instances` with CULLIS_OUTPUT_FADES.
struct cullis_fading_instance {
    uint instance;
    float fade;
};

// A 4 x 4 ordered dither, between 0 and 1.
float cullis_dither(uint2 pixel) {
    uint across = pixel.x ^ pixel.y;
    uint rank = (across & 1u) << 3u | (pixel.y & 1u) << 2u | (across & 2u) | (pixel.y & 2u) >> 1u;
    return (float(rank) + 0.5) / 16.0;
}

// Whether to keep a fragment. For any `dither` from 0 up to 1, just one of an instance's two LODs does.
bool cullis_fade_keeps(float fade, float dither) {
    return fade < 0.0 ? dither >= 1.0 + fade : dither < fade;
}

// ---- Meshlets ----

// An element of `instances` in the meshlet forms.
struct cullis_meshlet_entry {
    uint instance; // the slot, or its user value
    uint meshlet;  // its index in the part, plus the part's `first_id`
};

// An element of `commands` in CULLIS_FORM_MESHLET_LIST. There is one for each draw range.
struct cullis_meshlet_draw {
    uint vertex_count;
    uint entry_count;
    uint first_vertex;
    uint first_instance;
    uint3 task_counts;
    uint first_entry;
};

struct cullis_entry_span {
    uint first;
    uint count;
};

// CULLIS_FORM_MESHLET_LIST by vertex pulling: the entry's index. On Vulkan it allows CULLIS_OUTPUT_FIRST_INSTANCE.
// SV_VertexID is a corner of the meshlet. Give one position to all those past its last.
uint cullis_pulled_entry(cullis_meshlet_draw draw, uint instance_index) {
    return draw.first_entry + instance_index - draw.first_instance;
}

// CULLIS_FORM_MESHLET_LIST in a task or mesh shader: the workgroup's entries. The last workgroups may have none.
// `entries_per_task` is the output's, and at least 1.
cullis_entry_span cullis_task_entries(cullis_meshlet_draw draw, uint2 workgroup_id, uint entries_per_task) {
    uint before = min((workgroup_id.y * draw.task_counts.x + workgroup_id.x) * entries_per_task, draw.entry_count);
    cullis_entry_span span = {draw.first_entry + before, min(entries_per_task, draw.entry_count - before)};
    return span;
}

// CULLIS_FORM_MESHLET_COMMANDS: the entry's index, given the range's `first_entry`. On Vulkan with
// CULLIS_OUTPUT_FIRST_INSTANCE it is also SV_InstanceID.
uint cullis_command_entry(uint first_entry, uint draw_id) {
    return first_entry + draw_id;
}

static const uint CULLIS_INDEX_SHIFT = 11u;

// CULLIS_FORM_MESHLET_INDICES: the entry's index, given SV_VertexID.
uint cullis_index_entry(uint vertex_index) {
    return vertex_index >> CULLIS_INDEX_SHIFT;
}

// CULLIS_FORM_MESHLET_INDICES: one of the meshlet's vertices, or of its corners if it was imported without `triangles`.
uint cullis_index_vertex(uint vertex_index) {
    return vertex_index & ((1u << CULLIS_INDEX_SHIFT) - 1u);
}

// ---- Transforms ----

// An element of CULLIS_COLUMN_TRANSFORMS, from cullis_scene_buffer(), which a slot indexes.
struct cullis_transform {
    float4 rows[3];
};

float3 cullis_transform_vector(cullis_transform transform, float3 direction) {
    return float3(dot(transform.rows[0].xyz, direction), dot(transform.rows[1].xyz, direction),
                  dot(transform.rows[2].xyz, direction));
}

float3 cullis_translation(cullis_transform transform) {
    return float3(transform.rows[0].w, transform.rows[1].w, transform.rows[2].w);
}

float3 cullis_transform_point(cullis_transform transform, float3 position) {
    return cullis_transform_vector(transform, position) + cullis_translation(transform);
}

// For double translations: the point less the camera's `origin`, which is split into a float and what that lost.
// `low` is the slot's element of CULLIS_COLUMN_LOW_TRANSLATIONS.
float3 cullis_transform_relative(cullis_transform transform, float3 low, float3 origin_high, float3 origin_low,
                                 float3 position) {
    precise float3 offset = (cullis_translation(transform) - origin_high) + (low - origin_low);
    return cullis_transform_vector(transform, position) + offset;
}

// ---- Gathered instances ----

// The start of an element of `gathered`; your payload follows it. Unlike cullis_transform it is aligned to 4 bytes, so
// a struct of it and a payload of scalars has no padding.
struct cullis_packed_transform {
    float values[12];
};

// The camera's `origin` has already been taken from its translation.
cullis_transform cullis_unpack_transform(cullis_packed_transform gathered) {
    cullis_transform transform;
    for (int row = 0; row < 3; row++) {
        transform.rows[row] = float4(gathered.values[4 * row], gathered.values[4 * row + 1],
                                     gathered.values[4 * row + 2], gathered.values[4 * row + 3]);
    }
    return transform;
}

// ---- Sources ----

// In a source's `alive`: the instance is there, and has no motion in this frame.
static const uint CULLIS_ALIVE_TELEPORTED = 2u;

// ---- Visibility bits ----

// CULLIS_FORM_VISIBILITY: the index in `instances` of the word that has a slot's bit.
uint cullis_visibility_word(uint slot) {
    return slot / 32u;
}

// Whether the view kept the slot, given that word.
bool cullis_is_visible(uint word, uint slot) {
    return (word >> (slot % 32u) & 1u) != 0u;
}

#endif
