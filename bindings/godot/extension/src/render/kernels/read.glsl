// Reads the instances of users' MultiMeshes. Gives each a box in the world for the library to cull, and a level.

layout(local_size_x = 64) in;

layout(binding = 0, std430) restrict readonly buffer Sources { Source sources[]; };
// A position, and the error that is allowed at a distance of 1. That is negative if distance does not count.
layout(binding = 1, std430) restrict readonly buffer Cameras { vec4 cameras[]; };
layout(binding = 2, std430) restrict buffer Records { Record records[]; };
layout(binding = 3, std430) restrict buffer Previous { Record previous[]; };
// Each takes the cube from -1 to 1 to an instance's box.
layout(binding = 4, std430) restrict writeonly buffer Boxes { vec4 boxes[]; };
layout(binding = 5, std430) restrict writeonly buffer Planes { uint planes[]; };
layout(binding = 6, std430) restrict buffer Tallies { uint tallies[]; };
#define DECLARE(n) layout(binding = 7 + n, std430) readonly buffer Instances##n { uvec4 instances##n[]; };
EACH_SEAT(DECLARE)

// Eight roundings of a float: those of Godot's product of two transforms, and of ours.
const float ROUNDING = 1.0 / 2097152.0;

shared uint bits[2u * ALIVE + 2u];

Record load(uint seat, uint index, uint flags) {
    Record record;
    switch (seat) {
#define LOAD(n) case uint(n): LOAD_RECORD(instances##n, index, flags, record) break;
    EACH_SEAT(LOAD)
    }
    return record;
}

// Godot does not tell which half of a doubled buffer is current. But settle.glsl leaves both equal to the record, so
// a half that differs from it now is the newer.
Record read(uint seat, uint index, uint slot, uint count, uint flags) {
    if ((flags & REPEATED) != 0u) {
        return records[slot];
    }
    Record record = load(seat, index, flags);
    if ((flags & DOUBLED) != 0u) {
        Record second = load(seat, count + index, flags);
        if ((flags & SEEDED) != 0u ? same(second, previous[slot]) : same(record, records[slot])) {
            record = second;
        }
    }
    if ((flags & (KEEPS_PREVIOUS | DOUBLED)) != 0u) {
        previous[slot] = (flags & FRESH) != 0u ? record : records[slot];
    }
    records[slot] = record;
    return record;
}

mat3 absolute(mat3 m) {
    return mat3(abs(m[0]), abs(m[1]), abs(m[2]));
}

float scale_of(mat3 m) {
    return sqrt(max(dot(m[0], m[0]), max(dot(m[1], m[1]), dot(m[2], m[2]))));
}

mat4x3 upright(vec3 center, vec3 extent) {
    return mat4x3(vec3(extent.x, 0.0, 0.0), vec3(0.0, extent.y, 0.0), vec3(0.0, 0.0, extent.z), center);
}

// A shader's margin may be meant in the mesh's units, the node's or the world's. The box holds all three.
mat4x3 box_of(uint job, mat3 basis, vec3 origin, float node_scale, float slack) {
    vec3 center = origin + basis * sources[job].center.xyz;
    vec3 extent = sources[job].extent.xyz;
    float margin = sources[job].center.w;
    float world_margin = margin * max(node_scale, 1.0);
    float scale = scale_of(basis);
    vec2 radii = sources[job].radii;
    if (radii != vec2(0.0)) {
        return upright(origin, vec3(max(radii.x, radii.y * scale) + max(world_margin, 2.0 * margin * scale) + slack));
    }
    mat3 cofactors = mat3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]));
    float volume = abs(dot(basis[0], cofactors[0]));
    if (volume <= 1e-4 * length(basis[0]) * length(basis[1]) * length(basis[2]) || volume < 1e-18) {
        return upright(center, absolute(basis) * (extent + margin) + world_margin + slack);
    }
    vec3 per_unit = vec3(length(cofactors[0]), length(cofactors[1]), length(cofactors[2])) / volume;
    extent += max(vec3(margin), world_margin * per_unit) + slack * per_unit;
    return mat4x3(basis[0] * extent.x, basis[1] * extent.y, basis[2] * extent.z, center);
}

// As Godot chooses for a MeshInstance3D, by the camera that needs the most. ALIVE if it draws nothing.
uint level_of(uint job, mat3 basis, vec3 origin, float scale) {
    vec3 center = origin + basis * sources[job].center.xyz;
    vec3 extent = absolute(basis) * sources[job].extent.xyz;
    float nearest = 3e38;
    float allowed = 3e38;
    for (uint left = sources[job].lod_cameras; left != 0u; left &= left - 1u) {
        vec4 camera = cameras[findLSB(left)];
        nearest = min(nearest, distance(camera.xyz, origin));
        float gap = length(max(abs(camera.xyz - center) - extent, 0.0));
        allowed = min(allowed, camera.w < 0.0 ? -camera.w : camera.w * gap);
    }
    float measure = (sources[job].flags & BY_DISTANCE) != 0u ? nearest : allowed * sources[job].lod_scale / max(scale, 1e-18);
    uint level = 0u;
    while (level < 15u && sources[job].thresholds[level] <= min(measure, 1e38)) {
        level++;
    }
    if (level >= sources[job].empty_level || nearest >= sources[job].extent.w) {
        return ALIVE;
    }
    return clamp(level, sources[job].first_level, sources[job].last_level);
}

void place(uint job, uint slot, Record record) {
    mat4x3 node = transpose(mat3x4(sources[job].node[0], sources[job].node[1], sources[job].node[2]));
    mat4x3 local = transpose(mat3x4(
        uintBitsToFloat(record.rows[0]), uintBitsToFloat(record.rows[1]), uintBitsToFloat(record.rows[2])));
    mat3 basis = mat3(node) * mat3(local);
    vec3 origin = mat3(node) * local[3] + node[3];
    vec3 reach = abs(local[3]) + absolute(mat3(local)) * (abs(sources[job].center.xyz) + sources[job].extent.xyz);
    float slack = ROUNDING * length(abs(node[3]) + absolute(mat3(node)) * reach);
    mat4x3 own = box_of(job, basis, origin, scale_of(mat3(node)), slack);
    if (sources[job].lift != 0.0) {
        own = upright(own[3], absolute(mat3(own)) * vec3(1.0) + abs(node[1]) * sources[job].lift);
    }
    mat3x4 box = transpose(own);
    boxes[3u * slot] = box[0];
    boxes[3u * slot + 1u] = box[1];
    boxes[3u * slot + 2u] = box[2];

    float scale = scale_of(basis);
    uint level = level_of(job, basis, origin, scale);
    atomicOr(bits[2u * level + (slot >> 5 & 1u)], 1u << (slot & 31u));
    atomicOr(bits[2u * ALIVE + (slot >> 5 & 1u)], 1u << (slot & 31u));
    if ((sources[job].flags & COUNTED) != 0u && scale > 0.0) {
        uint word = floatBitsToUint(scale);
        if (word > tallies[job * TALLY_WORDS]) atomicMax(tallies[job * TALLY_WORDS], word);
        if (~word > tallies[job * TALLY_WORDS + 1u]) atomicMax(tallies[job * TALLY_WORDS + 1u], ~word);
    }
}

void main() {
    Seat seat = find_seat();
    uint job = constants.first_job + seat.index;
    uint thread = gl_LocalInvocationID.x;
    uint count = sources[job].count;
    uint flags = sources[job].flags;
    uint plane = thread >> 1;
    bool writes = plane == ALIVE || (plane >= sources[job].first_level && plane <= sources[job].last_level);
    for (uint first = seat.group * BLOCK; first < count; first += seat.groups * BLOCK) {
        if (plane <= ALIVE) {
            bits[thread] = 0u;
        }
        barrier();
        uint index = first + thread;
        uint slot = sources[job].first_slot + index;
        Record record;
        if (index < count) {
            record = read(seat.index, index, slot, count, flags);
        }
        if (index < sources[job].visible_count) {
            place(job, slot, record);
        } else {
            // The library hides an instance whose transform is not finite.
            boxes[3u * slot] = uintBitsToFloat(uvec4(0x7f800000u));
        }
        barrier();
        if (writes) {
            planes[plane * constants.plane_words + (sources[job].first_slot + first) / 32u + (thread & 1u)] = bits[thread];
        }
    }
}
