// What the CPU shares with the kernels of a bundle.

// What differs between the views of a bundle. The kernels read it as rows, in `views.wesl`.
struct BundledView {
    planes: array<vec4<f32>, 6>,
    to_clip: mat4x4<f32>,
    error_scale: vec4<f32>,
    error_floor: vec4<f32>,
    eye: vec3<f32>,
    lowest: f32,
    eye_low: vec3<f32>,
    margin: f32,
    pixel_scale: vec2<f32>,
    pixel_bias: vec2<f32>,
    sample_positions: vec4<u32>,

    sample_count: u32,
    min_pixels: f32,
    plane_error: f32,
    extra_count: u32,

    detail_eye: vec3<f32>,
    per_distance: f32,
    detail_eye_low: vec3<f32>,
    constant: f32,

    size_scale: f32,
    skip_flags: u32,
    depth_planes: u32,
    // The extra planes of all the views follow their records.
    first_extra_row: u32,

    flags: u32,
    skip_layers: u32,
    instances_skip: u32,
    instances_room: u32,

    commands_skip: u32,
    commands_room: u32,
    counts_skip: u32,
    counts_room: u32,

    draw_map_skip: u32,
    draw_map_room: u32,
    blank_commands: u32,
    picks_lods: u32,
}

const VIEW_ROWS: u32 = 23u;

// Each view has these counters: the totals, the room that its list and its commands need, one for each bin, and one for
// each id of a draw range. Its report is the first VIEW_TOTALS.
const VIEW_ENTRIES_NEEDED: u32 = 11u;
const VIEW_COMMANDS_NEEDED: u32 = 12u;
const VIEW_TOTALS: u32 = 16u;

// The counter of a bin is the place of its next instance in the list. This one is past any list.
const NO_PLACE: u32 = 0x40000000u;

// A survivor that waits is the counter of its bin, its rank there, and its slot. The buffer's first word counts them.
const WAITING_WORDS: u32 = 3u;

// In the plain kernel.
const THREADS_PER_PIECE: u32 = 16u;

// What the views have in common, besides a ViewRecord and an OutputRecord.
struct BundleRecord {
    view_count: u32,
    // The counters of one view.
    stride: u32,
    // The blocks of the scene. Without cells, each 4,096 slots stand for one.
    blocks: u32,
    // Of the records and the extra planes.
    words: u32,

    is_packed: u32,
    is_compact: u32,
    // Where the DetailRows start in their binding, or NONE. They are copied to after the counters.
    first_detail_word: u32,
    // The threads that `finish_bundle` has for each view.
    finishers: u32,

    // For packed lists: where the survivors wait for their places, in the counters' buffer, and how many can.
    waiting: u32,
    waiting_room: u32,
    padding: vec2<u32>,
}
