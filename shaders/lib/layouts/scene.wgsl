// The scene's arrays, and their upload.

// A slot's first attribute word: its bin (mesh * 2 + mirrored) under its flags. A free slot's word is zero.
const SLOT_BIN: u32 = 0x007fffffu;
const SLOT_LIVE: u32 = 0x00800000u;
const SLOT_OWN_BOUNDS: u32 = 0x01000000u;
const SLOT_HIDDEN: u32 = 0x02000000u;
const SLOT_NO_FRUSTUM: u32 = 0x04000000u;
const SLOT_NO_SIZE: u32 = 0x08000000u;
const SLOT_NO_OCCLUSION: u32 = 0x10000000u;
const SLOT_NO_CONE: u32 = 0x20000000u;
const SLOT_NO_SHADOWS: u32 = 0x40000000u;
const SLOT_SHADOWS_ONLY: u32 = 0x80000000u;

// Where the optional sections of the attribute buffer start, in words. Zero means absent: the first section, two
// words a slot (bin and flags, layers), is always there.
struct Sections {
    // One word a slot: the user value XOR the slot, so that zeroed memory means "the slot itself".
    user_values: u32,
    // Three words a slot: what a double translation holds beyond its float.
    low_translations: u32,
    // Seven words a slot: centre, half extents, radius.
    own_bounds: u32,
    // Two words a slot: the least distance at which it is drawn, and the first at which it is not, or zero.
    distances: u32,
}

struct MeshRecord {
    center: vec3<f32>,
    radius: f32,
    extents: vec3<f32>,
    // How many pixels the rasteriser may stray outside the geometry: not zero for lines and points.
    overhang: f32,
}

// A run to refit is its first slot or place, under its length less one.
const RUN_SHIFT: u32 = 28u;

struct RefitConstants {
    sections: Sections,
    cells: CellShape,
    // Runs, or if `everything` is set, slots or places.
    count: u32,
    everything: u32,
    // The runs are of slots that have only moved, then of other slots, of places, and of the places of cells.
    first_renewed: u32,
    first_by_place: u32,
    first_by_cell: u32,
    // A run has 2 to this power threads, and no more elements.
    team_shift: u32,
    // In the plain kernel for cells, the second of its two dispatches.
    fits_blocks: u32,
    padding: u32,
}

struct ScatterConstants {
    // Words in all, and words an element.
    words: u32,
    width: u32,
    padding: vec2<u32>,
}

struct FillConstants {
    first: u32,
    words: u32,
    value: u32,
    padding: u32,
}

struct CopyConstants {
    words: u32,
    unused: u32,
    padding: vec2<u32>,
}
