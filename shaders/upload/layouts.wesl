// The constants of the kernels that move words, what there is to refit, and sources.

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

struct ScatterConstants {
    // Words in all, and words an element.
    words: u32,
    width: u32,
    padding: vec2<u32>,
}

// A run to refit is its first slot or place, under its length less one.
const RUN_SHIFT: u32 = 28u;

struct RefitRecord {
    // Runs, or if `everything` is set, slots or places.
    count: u32,
    everything: u32,
    // The runs are of slots that have only moved, then of other slots, of places, and of the places of cells.
    first_renewed: u32,
    first_by_place: u32,
    first_by_cell: u32,
    // A run has 2 to this power threads, and no more elements.
    team_shift: u32,
    padding: vec2<u32>,
}

// The limits on a transform's entries and on bounds, and on a translation.
const MAX_SCALE: f32 = 1.0e12;
const MAX_TRANSLATION: f32 = 1.0e18;
// In a source's `alive`: it is there, and has not moved there.
const ALIVE_TELEPORTED: u32 = 2u;

// Slots whose values are in buffers of the host's. Each buffer is bound `skip` words before its first value, and has
// one every `stride` words. A stride of zero is no buffer, and without transforms no instance is there.
struct SourceRecord {
    first_slot: u32,
    count: u32,
    // The words from an entry of a transform to the one below it, and to the one beside it.
    row_step: u32,
    column_step: u32,
    transforms_skip: u32,
    transforms_stride: u32,
    bounds_skip: u32,
    bounds_stride: u32,
    alive_skip: u32,
    alive_stride: u32,
    padding: vec2<u32>,
}

struct MotionConstants {
    // Runs as for a refit, or a source's slots.
    count: u32,
    team_shift: u32,
    // NONE for runs.
    first_slot: u32,
    slot_count: u32,
    // As in Sections and SourceRecord.
    low_translations: u32,
    alive_skip: u32,
    alive_stride: u32,
    padding: u32,
}
