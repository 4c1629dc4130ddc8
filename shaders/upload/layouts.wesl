// The constants of the kernels that move words, and what there is to refit.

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
