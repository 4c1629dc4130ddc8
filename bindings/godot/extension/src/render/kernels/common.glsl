// What the addon's kernels share. The text before this defines SEAT_COUNT and EACH_SEAT.

// A plane has a bit for each slot. The first 16 say which level a slot draws. A mask of planes counts from ALIVE.
const uint ALIVE = 16u;
const uint BLOCK = 64u;

const uint HAS_COLORS = 1u;
const uint HAS_CUSTOM = 2u;
// The source has two halves, and Godot writes them in turn.
const uint DOUBLED = 4u;
// Its slots hold nothing of the last frame.
const uint FRESH = 8u;
// `previous` holds what the CPU knows of it.
const uint SEEDED = 16u;
// It has been read in this frame already.
const uint REPEATED = 32u;
const uint BY_DISTANCE = 64u;
const uint SHOWN = 128u;
const uint KEEPS_PREVIOUS = 256u;
const uint COUNTED = 512u;

// As bits, so that a NaN equals itself.
struct Record {
    uvec4 rows[3];
    uvec4 color;
    uvec4 custom;
};

// A user's MultiMesh.
struct Source {
    vec4 node[3];
    // Of the mesh's box. The last are the margin of a shader and the draw distance.
    vec4 center;
    vec4 extent;
    vec2 radii;
    float lod_scale;
    uint lod_cameras;
    uint first_slot;
    uint count;
    uint visible_count;
    uint flags;
    // The levels that have lists, and the one that draws nothing.
    uint first_level;
    uint last_level;
    uint empty_level;
    uint caster_planes;
    float thresholds[15];
    // How far a shader may move an instance along the node's Y axis, besides the margin.
    float lift;
};

// The words of what a census counts of a source. First come the bits of its greatest scale, and the complement of its
// least one's. The last two have a word for each level.
const uint TALLY_EARLY = 2u;
const uint TALLY_LATE = 3u;
const uint TALLY_TOO_FAR = 4u;
const uint TALLY_TOO_SMALL = 5u;
const uint TALLY_CASTERS = 6u;
const uint TALLY_IN_VIEW = 7u;
const uint TALLY_HIDDEN = 23u;
const uint TALLY_WORDS = 39u;

uint stride_of(uint flags) {
    return 3u + uint(bitCount(flags & (HAS_COLORS | HAS_CUSTOM)));
}

bool same(Record a, Record b) {
    return a.rows[0] == b.rows[0] && a.rows[1] == b.rows[1] && a.rows[2] == b.rows[2] && a.color == b.color
        && a.custom == b.custom;
}

#define LOAD_RECORD(data, index, flags, record) { \
    uint at = (index) * stride_of(flags); \
    record.rows[0] = data[at]; \
    record.rows[1] = data[at + 1u]; \
    record.rows[2] = data[at + 2u]; \
    record.color = record.custom = uvec4(0u); \
    if ((flags & HAS_COLORS) != 0u) record.color = data[at + 3u]; \
    if ((flags & HAS_CUSTOM) != 0u) record.custom = data[at + stride_of(flags) - 1u]; \
}

#define STORE_RECORD(data, index, flags, record) { \
    uint at = (index) * stride_of(flags); \
    data[at] = record.rows[0]; \
    data[at + 1u] = record.rows[1]; \
    data[at + 2u] = record.rows[2]; \
    if ((flags & HAS_COLORS) != 0u) data[at + 3u] = record.color; \
    if ((flags & HAS_CUSTOM) != 0u) data[at + stride_of(flags) - 1u] = record.custom; \
}
