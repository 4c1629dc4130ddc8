// Everything that the CPU and the kernels both lay out. The build turns these constants and structs into Rust.

const NONE: u32 = 0xffffffffu;

// Workgroup widths. Every Vulkan device runs NARROW; only the tuned kernels ask for WIDE.
const NARROW: u32 = 128u;
const WIDE: u32 = 256u;
// The most slots that one thread of the tuned early kernel takes at a time.
const MAX_ROUNDS: u32 = 4u;

// A slot's first attribute word: its bin (mesh * 2 + mirrored) under its flags. A free slot's word is zero.
const SLOT_BIN: u32 = 0x007fffffu;
const SLOT_LIVE: u32 = 0x00800000u;
const SLOT_OWN_BOUNDS: u32 = 0x01000000u;
const SLOT_HIDDEN: u32 = 0x02000000u;
const SLOT_NO_FRUSTUM: u32 = 0x04000000u;
const SLOT_NO_SIZE: u32 = 0x08000000u;
const SLOT_NO_OCCLUSION: u32 = 0x10000000u;

// Where the optional sections of the attribute buffer start, in words. Zero means absent: the first section, two
// words a slot (bin and flags, layers), is always there.
struct Sections {
    // One word a slot: the user value XOR the slot, so that zeroed memory means "the slot itself".
    user_values: u32,
    // Three words a slot: what a double translation holds beyond its float.
    low_translations: u32,
    // Seven words a slot: centre, half extents, radius.
    own_bounds: u32,
    padding: u32,
}

struct MeshRecord {
    center: vec3<f32>,
    radius: f32,
    extents: vec3<f32>,
    // How many pixels the rasteriser may stray outside the geometry: not zero for lines and points.
    overhang: f32,
}

// One camera, from eye-relative space to pixels and depth keys.
//
// Clip space here is the same for every host convention: x and y run from -w to w across the viewport and its
// margin, and z from 0 at the far plane to w at the near one.
struct Projection {
    to_clip: mat4x4<f32>,
    // A point whose coordinates are at most m is within error_scale * m + error_floor of where the host's own
    // float arithmetic puts it in clip space.
    error_scale: vec4<f32>,
    error_floor: vec4<f32>,
    eye: vec3<f32>,
    // The least float. See `to_clip`.
    lowest: f32,
    eye_low: vec3<f32>,
    // Sub-pixel snapping, and the host's margin, in pixels.
    margin: f32,
    // Pixels are counted from the first one of the viewport.
    pixel_scale: vec2<f32>,
    pixel_bias: vec2<f32>,
    last_pixel: vec2<f32>,
    // A depth key grows towards the eye. The bias holds the depth format's rounding.
    key_scale: f32,
    key_bias: f32,
    // The most that w changes for each unit of distance.
    w_slope: f32,
    padding_a: u32,
    padding_b: vec2<u32>,
}

const TEST_FRUSTUM: u32 = 1u;
const TEST_DEPTH_PLANES: u32 = 2u;
const TEST_HISTORY: u32 = 4u;
const DEFER_HIDDEN: u32 = 8u;

struct EarlyView {
    // Unit planes about the eye, facing inwards.
    planes: array<vec4<f32>, 6>,
    camera: Projection,
    history: Projection,
    // A byte a sample: x and y in sixteenths of a pixel.
    sample_positions: vec4<u32>,
    // Zero turns the exact size test off.
    sample_count: u32,
    min_pixels: f32,
    // Rounding error of a plane's distance, for each unit of distance from the eye.
    plane_error: f32,
    padding: u32,
}

// A pyramid texel of level 0 covers 4 x 4 pixels, and one of level TILE_LEVEL covers a tile of 64 x 64.
const TEXEL_SHIFT: u32 = 2u;
const TILE_LEVEL: u32 = 4u;

struct PyramidShape {
    // How many tiles there is room for, in a row and in all. They fix the layout, whatever the viewport.
    tiles_across: u32,
    tiles: u32,
    // Where the levels above TILE_LEVEL start, in words. There are two copies, used in turn.
    upper: u32,
    padding: u32,
}

// A set of counters: these words, then an early and a late count for each bin.
const COUNT_EARLY: u32 = 0u;
const COUNT_DEFERRED: u32 = 1u;
const COUNT_LATE: u32 = 2u;
const COUNT_LAYERS: u32 = 3u;
const COUNT_SIZE: u32 = 4u;
const COUNT_OCCLUSION: u32 = 5u;
const COUNT_TOTALS: u32 = 6u;
const COUNT_BINS: u32 = 32u;

// The most bins and workgroups of a fused kernel.
const MAX_FUSED_BINS: u32 = 1024u;
const MAX_FUSED_GROUPS: u32 = 256u;

// A view's counters and queue. The queue holds (slot, rank in its bin): early survivors from the front, deferred
// slots from the back. A slot is in it at most once, so it is never full.
struct Lists {
    counters: u32,
    bin_stride: u32,
    queue_size: u32,
    // Where a bin and a rank fit in 31 bits, an entry holds bin * bin_scale + rank, which spares the output kernels a
    // scattered read. A power of two, or zero where they do not fit.
    bin_scale: u32,
}

struct CullConstants {
    sections: Sections,
    lists: Lists,
    pyramid: PyramidShape,
    slot_count: u32,
    rounds: u32,
    tests: u32,
    skip_layers: u32,
    // The other set of counters, which the early kernel zeroes for the next cull.
    next_counters: u32,
    next_counters_size: u32,
    // The output that a fused kernel writes. See EmitConstants.
    commands_skip: u32,
    instances_skip: u32,
    instances_room: u32,
    held: u32,
    first_instance_mask: u32,
    batch_rows: u32,
    // Zero. The view is read at this index because Mesa 22 compiles a kernel again for each new value of a uniform
    // whose address is constant.
    view: u32,
    padding_a: u32,
    padding_b: vec2<u32>,
}

struct PyramidConstants {
    shape: PyramidShape,
    // The viewport in the depth image: its first pixel, and its last one counted from there.
    origin: vec2<u32>,
    last_pixel: vec2<u32>,
    inverse_size: vec2<f32>,
    // Makes a depth into a key: 1 for reversed depth, else -1.
    key_sign: f32,
    samples: u32,
    // The highest level to build; for the plain kernel, the only one.
    level: u32,
    // The other copy of the upper levels, which the tuned kernel resets for the next build.
    next_upper: u32,
    upper_size: u32,
    padding: u32,
}

// The rows of a layout table: a BinRow a bin, then two rows a batch, then a RangeRow a draw range.
struct BinRow {
    list_offset: u32,
    first_batch: u32,
    padding: vec2<u32>,
}

struct BatchRow {
    index_count: u32,
    first_index: u32,
    vertex_offset: u32,
    // The next batch of the same bin, or NONE.
    next_batch: u32,
    bin: u32,
    list_offset: u32,
    range: u32,
    padding: u32,
}

// Where a range's commands go: x with a command a batch, y with a command an instance.
struct RangeRow {
    first_command: vec2<u32>,
    command_count: vec2<u32>,
}

const LIST_EARLY: u32 = 1u;
const LIST_LATE: u32 = 2u;

// An output's scratch memory: this word, a total for each draw range, then a place in its range for each batch.
const SCRATCH_INSTANCES_NEEDED: u32 = 0u;
const SCRATCH_TOTALS: u32 = 1u;

// A report is the COUNT_TOTALS counters, then one word from each reporting workgroup. The greatest of those is the
// room needed: instances for the batches form, else commands.
const REPORT_INSTANCES_NEEDED: u32 = 6u;
const REPORT_PARTS: u32 = 7u;
const MAX_REPORTERS: u32 = 32u;

struct EmitConstants {
    lists: Lists,
    // Each of the host's ranges is bound from an aligned offset, `skip` words before the part that was lent. Its room
    // is in elements.
    commands_skip: u32,
    commands_room: u32,
    instances_skip: u32,
    instances_room: u32,
    counts_skip: u32,
    counts_room: u32,
    draw_map_skip: u32,
    draw_map_room: u32,
    // Which survivors the output holds, and which of those this dispatch has to write.
    held: u32,
    written: u32,
    user_values: u32,
    // All ones if firstInstance is used, else zero.
    first_instance_mask: u32,
    batch_rows: u32,
    batch_count: u32,
    range_rows: u32,
    range_count: u32,
    // 1 for a command an instance, else 0: the component of a RangeRow to use.
    per_instance: u32,
    // How many commands there are to blank where no draw was packed; zero if the host reads the counts.
    blank_commands: u32,
    reporters: u32,
    padding: u32,
}

// A span of slots to refit is its first slot, under its length less one.
const SPAN_SHIFT: u32 = 26u;
const SPAN_THREADS: u32 = 8u;

struct RefitConstants {
    sections: Sections,
    // Spans, or slots if `everything` is set.
    count: u32,
    everything: u32,
    padding: vec2<u32>,
}

struct ScatterConstants {
    // Words in all, and words an element.
    words: u32,
    width: u32,
    padding: vec2<u32>,
}

struct FillConstants {
    words: u32,
    value: u32,
    padding: vec2<u32>,
}
