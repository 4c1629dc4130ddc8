@group(0) @binding(SOURCE_BINDING) var source: texture_2d<f32>;

// The least of the 2 x 2 texels around `uv`, for a device with no min-reduction sampler.
fn farthest(uv: vec2<f32>, level: f32) -> f32 {
    let mip = i32(clamp(level, 0.0, f32(textureNumLevels(source) - 1u)));
    // Lavapipe answers a size query for one lane's level only.
    let size = vec2<f32>(textureDimensions(source) >> vec2(u32(mip)));
    let low = vec2<i32>(clamp(uv * size - 0.5, vec2(0.0), size - 1.0));
    let high = vec2<i32>(clamp(uv * size + 0.5, vec2(0.0), size - 1.0));
    return min(
        min(textureLoad(source, low, mip).x, textureLoad(source, vec2(high.x, low.y), mip).x),
        min(textureLoad(source, high, mip).x, textureLoad(source, vec2(low.x, high.y), mip).x),
    );
}
