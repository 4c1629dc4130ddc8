// The outputs, and the rows of the tables that say where their draws go.

import package::meshlets::layouts::MESHLETS_TOTALS;

struct RangeRow {
    // Of the range that has this row's number as its id: x with a command a batch, y with a command an instance.
    first_command: vec2<u32>,
    // Of the range that has it as its index.
    id: u32,
    padding: u32,
}

const PHASE_EARLY: u32 = 1u;
const PHASE_LATE: u32 = 2u;

// An output's scratch memory: this word, a total for each id of a draw range, then a place in its range for each batch.
const SCRATCH_INSTANCES_NEEDED: u32 = 0u;
const SCRATCH_TOTALS: u32 = 1u;

// A report is the COUNT_TOTALS counters, then one word from each reporting workgroup. The greatest of those is the
// room needed: instances for the batches form, else commands.
const REPORT_INSTANCES_NEEDED: u32 = 11u;
const REPORT_PARTS: u32 = 12u;
const MAX_REPORTERS: u32 = 32u;

struct BucketRow {
    // NONE if the output skips it.
    range: u32,
    // The next of the same range, or NONE.
    next_bucket: u32,
    most_triangles: u32,
    padding: u32,
}

// A meshlet range's start and size if every range gets all that it can fill.
struct MeshletRangeRow {
    start: u32,
    size: u32,
    first_bucket: u32,
    padding: u32,
}

// Where a range's entries start: as its row says, as the CPU says in this frame, or after other ranges' entries.
const START_FIXED: u32 = 0u;
const START_SENT: u32 = 1u;
const START_POOLED: u32 = 2u;

const FORM_LIST: u32 = 0u;
const FORM_COMMANDS: u32 = 1u;
const FORM_INDICES: u32 = 2u;
const INDEX_SHIFT: u32 = 11u;

// A meshlet output's scratch memory: the triangles and the entries in all; four words a bucket like its counters,
// saying where those meshlets and triangles start; then each range's first entry and its room.
const SCRATCH_TRIANGLES: u32 = 0u;
const SCRATCH_ENTRIES: u32 = 1u;
const SCRATCH_BUCKETS: u32 = 2u;

// Its report has the meshlet counters' totals from REPORT_PARTS on, and then the visible meshlets of each range. In
// the indices form, the triangles of each follow.
const REPORT_RANGES: u32 = 49u;
const_assert REPORT_RANGES == REPORT_PARTS + MESHLETS_TOTALS;

// Whether gathered instances have a previous transform, and whether the scene keeps those yet.
const PREVIOUS_NONE: u32 = 0u;
const PREVIOUS_AS_NOW: u32 = 1u;
const PREVIOUS_KEPT: u32 = 2u;

// One output in one phase. What the batches and the meshlet list read is in the first 64 bytes.
struct OutputRecord {
    // The phases that it holds, and those of them that this phase has to write, as LIST bits.
    held: u32,
    written: u32,
    // All ones if firstInstance is used, else zero.
    first_instance_mask: u32,
    // 1 if the list has a fade after each instance.
    fades: u32,
    // Each of the host's ranges is bound from an aligned offset, `skip` words before the part that was lent. Its room
    // is in elements.
    commands_skip: u32,
    commands_room: u32,
    instances_skip: u32,
    instances_room: u32,
    batch_count: u32,
    range_count: u32,
    // Where its table has a RangeRow or a MeshletRangeRow for each range, and a BucketRow for each bucket.
    range_rows: u32,
    bucket_rows: u32,
    // The workgroups that write a part of the report.
    reporters: u32,
    // For meshlets: a FORM value, the entries of a task, and 1 if the starts are in scratch memory.
    form: u32,
    entries_per_task: u32,
    is_placed: u32,

    counts_skip: u32,
    counts_room: u32,
    draw_map_skip: u32,
    draw_map_room: u32,
    indices_skip: u32,
    triangles_room: u32,
    gathered_skip: u32,
    payload_skip: u32,
    // Words a slot, and slots.
    payload_words: u32,
    payload_room: u32,
    // 1 for a command an instance, else 0: the component of a RangeRow to use.
    per_instance: u32,
    // How many commands there are to blank where no draw was packed; zero if the host reads the counts.
    blank_commands: u32,
    // Where scratch memory has the sums that keep things in order: of the batches' draws, or zero, and of the meshlet
    // ranges' triangles and entries.
    draw_sums: u32,
    triangle_sums: u32,
    entry_sums: u32,
    // For meshlets: a START value.
    start: u32,
    // For the forms that go by a bit for each slot: their words, and 1 if they follow the one part of the report.
    bit_words: u32,
    reads_back: u32,
    // Where the late phase's bits start, if they are kept apart; and where the words' counts are, or zero.
    late_bits: u32,
    bit_counts: u32,
    skip_layers: u32,
    // One past the highest id of a draw range.
    range_ids: u32,
    // A PREVIOUS value.
    previous: u32,
    // For a packed list: where the counts of the bins are, after its own copy of the table.
    bin_counts: u32,
}
