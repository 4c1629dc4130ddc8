// The records and buffers that kernels share. The build numbers those that a kernel uses, and makes each read-only and
// plain where that kernel does no more. The CPU binds them by these names.

import package::bundles::views::own_view;
import super::layouts::{MAX_CAMERAS, MAX_WAVE, RECORD_MASK, CameraRecord, Constants, MeshRecord, ViewRecord};

var<immediate> constants: Constants;
// In a bundle each thread holds the camera of the view that it is at.
@if(BUNDLED) var<private> cameras: array<CameraRecord, 1>;
@else var<uniform> cameras: array<CameraRecord, MAX_CAMERAS>;
var<uniform> views: array<ViewRecord, MAX_WAVE>;

fn first_shared() -> u32 {
    return constants.first_record & RECORD_MASK;
}

fn first_record() -> u32 {
    @if(BUNDLED) return 0u;
    @else return first_shared();
}

fn view() -> ViewRecord {
    @if(BUNDLED) return own_view(views[first_shared()]);
    @else return views[first_record()];
}

fn is_on(flag: u32) -> bool {
    return (view().flags & flag) != 0u;
}

// Runtime arrays are wrapped in structs, since synchronization validation does not follow bare ones.
struct Words { at: array<u32> }
struct Atomics { at: array<atomic<u32>> }
struct Rows { at: array<vec4<u32>> }
struct Vectors { at: array<vec4<f32>> }
struct Meshes { at: array<MeshRecord> }

// The scene. Spheres are by slot, or in a scene with cells by place.
var<storage, read_write> transforms: Vectors;
var<storage, read_write> attributes: Words;
var<storage, read_write> previous_transforms: Vectors;
var<storage, read_write> previous_lows: Words;
var<storage, read> meshes: Meshes;
var<storage, read> meshlets: Rows;
var<storage, read> tables: Rows;
var<storage, read_write> spheres: Vectors;
var<storage, read_write> cells: Words;

// The view. A prefilter lists the candidates of all the views of a call.
var<storage, read_write> lists: Atomics;
var<storage, read_write> pyramid: Atomics;
var<storage, read_write> candidates: Atomics;
var<storage, read_write> sort_keys: Rows;
var<storage, read_write> triangle_ranks: Words;
// In the fused kernel one thread queues a leaf, and others cull it.
@if(FUSED) @coherent var<storage, read_write> visits: Rows;
@else var<storage, read_write> visits: Rows;

// An output's own memory, and memory that the CPU reads. Statistics are written straight there, which saves a copy.
var<storage, read_write> scratch: Atomics;
var<storage, read_write> report: Words;

// A word for each slot of a source, in a buffer of the host's.
var<storage, read> source_alive: Words;

// For kernels that move words.
var<storage, read> indices: Words;
var<storage, read> values: Words;
var<storage, read_write> destination: Words;

fn load_scratch(at: u32) -> u32 {
    return atomicLoad(&scratch.at[at]);
}

fn store_scratch(at: u32, value: u32) {
    atomicStore(&scratch.at[at], value);
}
