// What the CPU and all kernels lay out alike. The build turns each `layouts.wesl` into Rust.

const NONE: u32 = 0xffffffffu;

// Workgroup widths. Every Vulkan device runs NARROW; only the tuned kernels ask for WIDE.
const NARROW: u32 = 128u;
const WIDE: u32 = 256u;

// The cameras, and so the views, that run side by side; the cameras of a view; and its outputs.
const MAX_WAVE: u32 = 32u;
const MAX_CAMERAS: u32 = 16u;
const MAX_OUTPUTS: u32 = 8u;

// What differs between the dispatches of a stage, and the shape of the scene. All else is in records.
struct Constants {
    sections: Sections,
    cells: CellShape,
    slot_count: u32,
    // Which of the view's outputs the dispatch writes, or NONE.
    output: u32,
    // 0 for early and 1 for late.
    phase: u32,
    // For a kernel that runs several times in a row, how far it has got: the depth in a tree. Others say what it means.
    progress: u32,
    // The counter that says how many keys a sort has, given room, and that room.
    sort_counter: u32,
    sort_room: u32,
    // Zero. See RECORD_MASK.
    first_record: u32,
    padding: u32,
}

// A dispatch is given arrays of the views, cameras and outputs that it serves. They start at the index
// `constants.first_record & RECORD_MASK`, which is zero. A GPU reads them faster if it knows that, but Mesa 22's
// software driver then compiles the kernel again for each new camera. So in SPIR-V this is specialization constant 0,
// which is zero unless a backend says otherwise. Its value here only has to be unique.
const RECORD_MASK: u32 = 0x5ec1a11du;

// A slot's first attribute word: its bin (mesh * 2 + mirrored) under its flags. A free slot's word is zero.
const SLOT_BIN: u32 = 0x001fffffu;
// Its transform comes from a buffer of the host's; and in this frame that has no instance for it.
const SLOT_SOURCED: u32 = 0x00200000u;
const SLOT_ABSENT: u32 = 0x00400000u;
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
    // Six words a slot: the point that those are measured from, in two floats. The first three words are inverted, so
    // that zero means the instance's own origin.
    distance_origins: u32,
    vertex_offsets: u32,
    // In the table of each layout, in rows: where the bins of coarser LODs start, and the batches.
    coarser_bins: u32,
    batches: u32,
}

struct MeshRecord {
    center: vec3<f32>,
    radius: f32,
    extents: vec3<f32>,
    // How many pixels the rasteriser may stray outside the geometry: not zero for lines and points.
    overhang: f32,
}

// A cell has this many places for instances, and a block as many for cells.
const CELL: u32 = 64u;

// With cells, the buffer of spheres is in the order of places. After those it has two rows for each place of a cell and
// then for each block: the least corner and the cell's number, and the greatest corner and how many instances can be
// drawn. That count is negative if occlusion may not hide them together.
//
// The buffer of cells has each place's slot, then each place's first attribute word, and then the sections below, of
// `cell_room` words each but for the last. Slots, cells and places are stored plus one, so that zero is none.
struct CellShape {
    place_room: u32,
    cell_room: u32,
    // Zero in a scene without cells.
    cells: u32,
    blocks: u32,
}

// The cell at each place of the blocks, and the place of each cell.
const SECTION_CELL_MEMBERS: u32 = 0u;
const SECTION_CELL_PLACES: u32 = 1u;
// Not zero where the bounds must be fitted again, by the place of a cell and by block.
const SECTION_STALE_CELLS: u32 = 2u;
const SECTION_STALE_BLOCKS: u32 = 3u;
// The place of each slot.
const SECTION_PLACES: u32 = 4u;

// In a place's copy of the attribute word, where SLOT_LIVE would be: occlusion may not hide it with its cell.
const PLACE_APART: u32 = 0x00800000u;

// A list's counters: these words, then an early and a late count for each bin. The first are also verdicts, of which
// an instance gets the least that any of the view's cameras gives.
const COUNT_EARLY: u32 = 0u;
const COUNT_DEFERRED: u32 = 1u;
const COUNT_LATE: u32 = 2u;
const COUNT_OCCLUSION: u32 = 3u;
const COUNT_SIZE: u32 = 4u;
const COUNT_DISTANCE: u32 = 5u;
const COUNT_LAYERS: u32 = 6u;
const COUNT_VERDICTS: u32 = 7u;
// With cells: what the early phase deferred one by one, since the late one adds its cells' survivors to those; what was
// read one by one; and what either phase hid with its cell.
const COUNT_RETESTS: u32 = 7u;
const COUNT_VISITED: u32 = 8u;
const COUNT_TOGETHER: u32 = 9u;
const COUNT_TOTALS: u32 = 11u;
const COUNT_BLOCKS: u32 = 11u;
// The keys of each sort: instances of either phase, meshlets of either phase, then one for each output.
const COUNT_SORTED_INSTANCES: u32 = 12u;
const COUNT_SORTED_MESHLETS: u32 = 14u;
const COUNT_SORTED_DRAWS: u32 = 16u;
// For the fused meshlet kernel of either phase: the leaves that it queued, and its workgroups that have finished.
const COUNT_FUSED_LEAVES: u32 = 24u;
const COUNT_FUSED_ARRIVALS: u32 = 26u;
const COUNT_BINS: u32 = 64u;

const DETAIL_BY_SIZE: u32 = 0x200u;
const DETAIL_FADES: u32 = 0x400u;
// The mesh streams its LODs. This is the finest that is drawn, and has the row of their LodPageRows for its threshold.
const DETAIL_STREAMS_LODS: u32 = 0x2000u;
const COARSER_SHIFT: u32 = 16u;

// What a bin is as an LOD, and its tree of meshlets.
struct DetailRow {
    root: u32,
    // The root's length and SPAN_IS_LEAF, then the DETAIL flags, then how many LODs are coarser.
    shape: u32,
    threshold: f32,
    // The coarser LODs have the bins from this one on. In the table it counts from the first of all such bins.
    next_bin: u32,
}

// Some part is drawn front to back, under any group map.
const BIN_BY_DEPTH: u32 = 1u;
// The mesh's parts with meshlets differ in their groups.
const BIN_LISTS_GROUPS: u32 = 2u;
const BIN_GROUPS_SHIFT: u32 = 2u;

// A layout's table has a BinRow for each bin, first those of the finest LODs, and then two rows for each batch.
struct BinRow {
    list_offset: u32,
    first_batch: u32,
    // Of one instance, at full detail if the bin has coarser LODs.
    triangles: u32,
    // The BIN flags. Above them is the group of the mesh's meshlets, or the row of `meshlets` that lists their groups.
    flags: u32,
}

// In the table, marks a batch's bin as one that counts from the first of the coarser LODs.
const COARSER_BIN: u32 = 0x80000000u;

struct BatchRow {
    index_count: u32,
    first_index: u32,
    vertex_offset: u32,
    // The next batch of the same bin, or NONE.
    next_batch: u32,
    bin: u32,
    list_offset: u32,
    // The id of its draw range. Unlike the index, that stays when other ranges come and go.
    range: u32,
    // For the CPU alone.
    previous_batch: u32,
}

// The room in a view's queues of spans. They hold visits, a row each: early leaves, late leaves, branches, then
// deferred branches. A leaf has the same place in both phases. Where they can fill up, a hash table follows them.
struct Queues {
    leaves: u32,
    branches: u32,
    deferred: u32,
    // Depth first, at most 2 to this power threads share a tree.
    split_shift: u32,
}

// The bits of ViewRecord.flags.
const TEST_FRUSTUM: u32 = 1u;
// Meshlets that are drawn back to front wait for the late phase.
const HOLD_BACK: u32 = 2u;
const TEST_HISTORY: u32 = 4u;
const DEFER_HIDDEN: u32 = 8u;
const TEST_CONES: u32 = 16u;
// The history is this frame's pyramid.
const HISTORY_IS_CURRENT: u32 = 32u;
// Some mesh has a cluster LOD graph.
const TEST_CUT: u32 = 64u;
// Cells and blocks take the occlusion test.
const TEST_CELL_OCCLUSION: u32 = 128u;
// Blocks are tested before their cells.
const TEST_BLOCKS: u32 = 256u;
// The group map of every meshlet output skips some group.
const SKIP_GROUPS: u32 = 512u;
const STABLE_ORDER: u32 = 1024u;
// Each meshlet that is drawn has a visit of its own, and those are in order.
const SORTED_MESHLETS: u32 = 2048u;
// There is no history. Instances that are small on the screen count as hidden, so the rest are the early occluders.
const GUESS_OCCLUDERS: u32 = 4096u;
// Every camera has one sample, at the centre of each pixel.
const CENTERED_SAMPLES: u32 = 8192u;

// One view in one phase. Each pass fills in its own fields. What the instance kernels read is in the first 64 bytes.
struct ViewRecord {
    // In the view's buffer of lists: the set of counters in use, the set that the early kernel zeroes for the next
    // cull, and how many words of that it zeroes.
    counters: u32,
    next_counters: u32,
    counter_words: u32,
    flags: u32,
    // The survivors' list. See List.
    bin_stride: u32,
    bin_scale: u32,
    queue_size: u32,
    bin_count: u32,
    // The list of what is drawn: the survivors', or that of the LOD pass.
    drawn_counters: u32,
    drawn_queue: u32,
    drawn_queue_size: u32,
    skip_layers: u32,
    // See PyramidShape.
    tiles_across: u32,
    tiles: u32,
    // Where the counters have a bit for each cell and block that was deferred, and after those the list of blocks.
    cell_bits: u32,
    // Where the length of the view's list of candidates is, or NONE to take every slot.
    candidates: u32,

    queues: Queues,
    meshlet_counters: u32,
    bucket_count: u32,
    // The room in each phase for the visits that the meshlet outputs are written from.
    drawn_leaves: u32,
    // For the compacted index buffer: where the sums of the sorted meshlets' triangles are. Else zero.
    sorted_triangle_sums: u32,
    // The group maps of the meshlet outputs, a bit each.
    maps: vec2<u32>,
    // Where the first table has a DetailRow for each bin, and a DrawGroupRow for each group, or zero.
    detail_rows: u32,
    group_rows: u32,
    // The number of this cull. Zero without hysteresis.
    lod_stamp: u32,
    // The slot to explain, or NONE.
    watched: u32,
    // The pages of the scene, and the room for those that the view needs.
    page_count: u32,
    page_room: u32,
    // What the host subtracts from translations, in two floats, and the least float.
    origin: vec3<f32>,
    lowest: f32,
    origin_low: vec3<f32>,
    // The room in each queue of visits to pages. Zero if the view draws no meshlets.
    page_visit_room: u32,
    // The same in the last frame that culled the view.
    previous_origin: vec3<f32>,
    padding_a: u32,
    previous_origin_low: vec3<f32>,
    padding_b: u32,
}

// Depth that the host's shaders write. At a share t of the way to its far end, w is near + unit * t, or with octaves
// near + unit * (2^(octaves * t) - 1). All zero for the projection's own depth.
struct DepthCurve {
    near: f32,
    unit: f32,
    octaves: f32,
    // Added to t, for rounding, the format's step and the host's margin.
    slack: f32,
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
    // The least float. See `offset_from`.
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
    // Makes a key into a depth, and back: 1 for reversed depth, else -1.
    key_sign: f32,
    // Where the camera's pyramid starts in the view's buffer, in words, and its upper levels from there.
    pyramid_start: u32,
    pyramid_upper: u32,
    // With a curve, the projection onto a pyramid has 1 for z, so its keys are 1 / w.
    curve: DepthCurve,
}

// Where the lines of sight meet: a point held in two floats, or without perspective a direction.
struct Eye {
    high: vec3<f32>,
    // 1 for a point, else 0.
    is_point: f32,
    low: vec3<f32>,
    padding_a: u32,
    // Zero for a point.
    towards: vec3<f32>,
    padding_b: u32,
}

// An error is accepted if it is under per_distance * distance + constant. At full detail both are zero.
struct DetailView {
    eye: Eye,
    per_distance: f32,
    constant: f32,
    // Makes that error into the threshold of an LOD that goes by size.
    size_scale: f32,
    hysteresis: f32,
    fade: f32,
    cone_bias: f32,
    // The error that has a priority of 1, for each unit of distance or without perspective at any.
    unit_error: f32,
    padding: u32,
}

const MAX_CLIP_PLANES: u32 = 8u;
const MAX_EXTRA_PLANES: u32 = 20u;
const FAR_PLANE: u32 = 1u;
const NEAR_PLANE: u32 = 2u;
// The far plane rounds too much to be a unit plane. It is scaled down, and the close tests of it are in clip space.
const LOOSE_FAR_PLANE: u32 = 4u;

// The host's rounding and the rasteriser's snapping draw a vertex as if it had moved in the world, by at most
// per_magnitude * m + floor + snap * d. Its coordinates about the eye are at most m, and d is its distance from the
// eye, or without perspective 1.
struct Displacement {
    per_magnitude: f32,
    floor: f32,
    snap: f32,
    padding: u32,
}

// One of a view's cameras.
struct CameraRecord {
    // Unit planes about the eye, facing inwards.
    planes: array<vec4<f32>, 6>,
    projection: Projection,
    // That of the camera as it was when its pyramid was built.
    history: Projection,
    // A byte a sample: x and y in sixteenths of a pixel.
    sample_positions: vec4<u32>,
    // Zero turns the exact size test off.
    sample_count: u32,
    min_pixels: f32,
    // Rounding error of a plane's distance, for each unit of distance from the eye.
    plane_error: f32,
    // The pixels that a unit covers where w is 1, across or down, whichever is less.
    focal_length: f32,
    eye: Eye,
    displacement: Displacement,
    // Unit planes about the eye, near and far, between which the rasteriser clips nothing.
    unclipped: array<vec4<f32>, 2>,
    detail: DetailView,
    // How many the view has.
    count: u32,
    // The SLOT flags that the view does not draw.
    skip_flags: u32,
    // Those of FAR_PLANE and NEAR_PLANE that clip, and LOOSE_FAR_PLANE.
    depth_planes: u32,
    extra_count: u32,
    // The host's clip planes, then those around the casters whose shadows can be seen. Like `planes`.
    extra_planes: array<vec4<f32>, MAX_EXTRA_PLANES>,
}

// A pyramid texel of level 0 covers 4 x 4 pixels, and one of level TILE_LEVEL covers a tile of 64 x 64.
const TEXEL_SHIFT: u32 = 2u;
const TILE_LEVEL: u32 = 4u;
// The words of a tile's own levels: 256 + 64 + 16 + 4 + 1. After those of all tiles, each texel of level 0 has a split.
const TILE_WORDS: u32 = 341u;

struct PyramidShape {
    // How many tiles there is room for, in a row and in all. They fix the layout, whatever the viewport.
    tiles_across: u32,
    tiles: u32,
    // Where the levels above TILE_LEVEL start, in words. There are two copies, used in turn.
    upper: u32,
    padding: u32,
}
