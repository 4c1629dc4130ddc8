struct Samples {
    values: array<f32>,
}

struct Constants {
    width: u32,
    samples: u32,
    // The one that the pipeline's sample mask lets through.
    sample_index: u32,
}

@group(0) @binding(0) var<storage, read> source: Samples;
var<immediate> constants: Constants;

// One triangle that covers the viewport.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @builtin(frag_depth) f32 {
    let pixel = vec2<u32>(position.xy);
    return source.values[(pixel.y * constants.width + pixel.x) * constants.samples + constants.sample_index];
}
