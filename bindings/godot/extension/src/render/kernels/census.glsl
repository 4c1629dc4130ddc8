// Counts what became of each source's instances. A row of workgroups takes a source.

layout(local_size_x = 64) in;

// Mesa 26's software driver crashes on another binding, since this buffer is read only inside nested loops.
layout(binding = 0, std430) restrict readonly buffer Planes { uint planes[]; };
layout(binding = 1, std430) restrict readonly buffer Sources { Source sources[]; };
layout(binding = 2, std430) restrict buffer Tallies { uint tallies[]; };

// But for the first, masks of planes.
layout(push_constant, std430) uniform Constants {
    uint plane_words;
    uint early;
    uint late;
    uint in_frustum;
    uint large_enough;
    uint padding[3];
} constants;

uint any_of(uint mask, uint word) {
    uint found = 0u;
    for (; mask != 0u; mask &= mask - 1u) {
        found |= planes[(ALIVE + uint(findLSB(mask))) * constants.plane_words + word];
    }
    return found;
}

shared uint sums[TALLY_WORDS];

void add(uint counter, uint mask) {
    if (mask != 0u) {
        atomicAdd(sums[counter], uint(bitCount(mask)));
    }
}

void count(uint word, uint first_level, uint last_level, uint caster_planes) {
    uint early = any_of(constants.early, word);
    uint drawn = early | any_of(constants.late, word);
    uint in_view = drawn | any_of(constants.large_enough, word);
    uint in_frustum = any_of(constants.in_frustum, word);
    uint near = 0u;
    for (uint level = first_level; level <= last_level; level++) {
        uint own = planes[level * constants.plane_words + word];
        near |= own;
        add(TALLY_IN_VIEW + level, own & in_view);
        add(TALLY_HIDDEN + level, own & in_view & ~drawn);
    }
    add(TALLY_EARLY, near & early);
    add(TALLY_LATE, near & drawn & ~early);
    add(TALLY_TOO_FAR, any_of(1u, word) & in_frustum & ~near);
    add(TALLY_TOO_SMALL, near & in_frustum & ~in_view);
    add(TALLY_CASTERS, near & any_of(caster_planes, word));
}

void main() {
    uint job = gl_WorkGroupID.y;
    uint thread = gl_LocalInvocationID.x;
    uint first = sources[job].first_slot / 32u;
    uint end = first + ((sources[job].flags & SHOWN) != 0u ? (sources[job].count + 31u) / 32u : 0u);
    uvec3 own = uvec3(sources[job].first_level, sources[job].last_level, sources[job].caster_planes);
    if (thread < TALLY_WORDS) {
        sums[thread] = 0u;
    }
    barrier();
    for (uint word = first + gl_GlobalInvocationID.x; word < end; word += 64u * gl_NumWorkGroups.x) {
        count(word, own.x, own.y, own.z);
    }
    barrier();
    if (thread < TALLY_WORDS && sums[thread] != 0u) {
        atomicAdd(tallies[job * TALLY_WORDS + thread], sums[thread]);
    }
}
