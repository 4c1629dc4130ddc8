// What the CPU shares with the instance kernels.

// The most slots that one thread of the tuned early kernel takes at a time.
const MAX_ROUNDS: u32 = 4u;
// Below this many slots for each round, more workgroups serve the GPU better than fuller ones.
const SLOTS_PER_ROUND: u32 = 0x20000u;

// Bits of `constants.progress`, for a fused kernel that writes an output's list. Nothing will read the early survivors
// from the queue; and it writes the commands too.
const ONLY_LISTED: u32 = 1u;
const WRITES_COMMANDS: u32 = 2u;
// Such a kernel counts its workgroups in each counter, in steps of this.
const ARRIVAL: u32 = 0x400000u;

// In the plain kernels.
const THREADS_PER_CELL: u32 = 16u;

// The most bins and workgroups of a fused kernel.
const MAX_FUSED_BINS: u32 = 1024u;
const MAX_FUSED_WORKGROUPS: u32 = 256u;

// Fades are multiples of one over this, so that a host's shader can add 1 to them exactly.
const FADE_STEPS: f32 = 65536.0;

// A view's last LOD for a slot, under the number of the cull that chose it.
const STAMP_SHIFT: u32 = 4u;

// What the prefilter knows of a camera.
struct Frustum {
    planes: array<vec4<f32>, 6>,
    eye: vec3<f32>,
    plane_error: f32,
    skip_layers: u32,
    // The list of its view.
    list: u32,
    padding: vec2<u32>,
}

// A list of candidates is these words, then slots. The words are two pairs that are used in turn: its length, and how
// many instances were on no layer of the view.
const CANDIDATES_HEADER: u32 = 4u;

struct PrefilterConstants {
    slot_count: u32,
    frustum_count: u32,
    list_count: u32,
    // In words.
    list_stride: u32,
    // 0 or 2: where this pass's pair is. It zeroes the other.
    pair: u32,
    // Whether any view skips a layer.
    has_layers: u32,
    // Zero. See RECORD_MASK.
    first_frustum: u32,
    padding: u32,
}
