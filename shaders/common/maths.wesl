// Arithmetic that many kernels need.

// One-dimensional kernels stride over their work, so any number of workgroups finishes any job.
struct Stride {
    first: u32,
    step: u32,
}

fn stride(id: vec3<u32>, workgroups: vec3<u32>, width: u32) -> Stride {
    return Stride(id.x, workgroups.x * width);
}

// `firstLeadingBit` of a value that is not zero. Unity's translator of HLSL gets that function wrong.
fn floor_log2(value: u32) -> u32 {
    return 31u - firstTrailingBit(reverseBits(value));
}

const ULP: f32 = 1.1920929e-7;

fn largest(v: vec3<f32>) -> f32 {
    return max(v.x, max(v.y, v.z));
}

// Short of where its square overflows.
fn bounded_length(v: vec3<f32>) -> f32 {
    return min(length(v), 1.0e19);
}

// How many of `count` elements from `first` on there is room for.
fn fitting(first: u32, count: u32, room: u32) -> u32 {
    return min(count, room - min(first, room));
}

// The room that `count` elements from `first` on take.
fn needed(first: u32, count: u32) -> u32 {
    return select(first + count, 0u, count == 0u);
}

// An index that is not constant would put the vector in memory.
fn component(v: vec4<u32>, index: u32) -> u32 {
    return select(select(v.x, v.y, index == 1u), select(v.z, v.w, index == 3u), index >= 2u);
}
