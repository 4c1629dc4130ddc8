@group(0) @binding(SOURCE_BINDING) var source: texture_2d<f32>;
@group(0) @binding(SOURCE_BINDING + 1) var least: sampler;

// The least of the 2 x 2 texels around `uv`, in one fetch through a min-reduction sampler.
fn farthest(uv: vec2<f32>, level: f32) -> f32 {
    return textureSampleLevel(source, least, uv, level).x;
}
