// Gathers the instances that a cull kept for one level of one mesh into that level's MultiMesh.
#version 450

layout(local_size_x = 64) in;

struct Record {
    vec4 rows[3];
    vec4 color;
    vec4 custom;
    vec4 previous_rows[3];
};

layout(set = 0, binding = 0, std430) restrict readonly buffer Commands { uint commands[]; };
layout(set = 0, binding = 1, std430) restrict readonly buffer List { uint list[]; };
layout(set = 0, binding = 2, std430) restrict readonly buffer Records { Record records[]; };
layout(set = 0, binding = 3, std430) restrict writeonly buffer Instances { vec4 instances[]; };
layout(set = 0, binding = 4, std430) restrict writeonly buffer Draws { uint draws[]; };

layout(push_constant, std430) uniform Constants {
    // One batch for each winding. A MultiMesh draws both alike.
    uvec2 batches;
    uvec2 firsts;
    uint capacity;
    uint surfaces;
    // Where this frame's instances start, and the last frame's. They differ only for motion vectors.
    uint current;
    uint previous;
    uint has_colors;
    uint has_custom;
    uvec2 padding;
} constants;

const uint NONE = 0xffffffffu;
const uint COMMAND_WORDS = 5u;
const uint INSTANCE_COUNT = 1u;

uint count_of(uint batch) {
    return batch == NONE ? 0u : commands[batch * COMMAND_WORDS + INSTANCE_COUNT];
}

void store(uint index, vec4 rows[3], Record record) {
    uint at = index * (3u + constants.has_colors + constants.has_custom);
    instances[at] = rows[0];
    instances[at + 1u] = rows[1];
    instances[at + 2u] = rows[2];
    if (constants.has_colors != 0u) {
        instances[at + 3u] = record.color;
    }
    if (constants.has_custom != 0u) {
        instances[at + 3u + constants.has_colors] = record.custom;
    }
}

void main() {
    uint threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    uint split = count_of(constants.batches.x);
    uint count = min(split + count_of(constants.batches.y), constants.capacity);
    for (uint i = gl_GlobalInvocationID.x; i < constants.surfaces; i += threads) {
        draws[i * COMMAND_WORDS + INSTANCE_COUNT] = count;
    }
    for (uint i = gl_GlobalInvocationID.x; i < count; i += threads) {
        Record record = records[list[i < split ? constants.firsts.x + i : constants.firsts.y + i - split]];
        store(constants.current + i, record.rows, record);
        if (constants.previous != constants.current) {
            store(constants.previous + i, record.previous_rows, record);
        }
    }
}
