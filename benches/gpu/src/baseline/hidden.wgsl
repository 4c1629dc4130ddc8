fn is_hidden(sphere: vec4<f32>) -> bool {
    let nearest = sphere.z - sphere.w;
    if nearest <= constants.near {
        return false;
    }
    // On each axis, the tangents of the angle to the centre less and plus the angle that the radius spans.
    let grazing = sqrt(sphere.xy * sphere.xy + nearest * (sphere.z + sphere.w));
    let across = sphere.xy * grazing;
    let ahead = sphere.z * grazing;
    let low = (across - sphere.w * sphere.z) / (ahead + sphere.w * sphere.xy) * constants.uv_scale;
    let high = (across + sphere.w * sphere.z) / (ahead - sphere.w * sphere.xy) * constants.uv_scale;

    // The 2 x 2 texels around the middle cover a rectangle of up to one texel.
    let texels = (high - low) * SCREEN_TEXELS;
    let middle = saturate(0.5 * (low + high) + 0.5) * SCREEN_TEXELS / PYRAMID_SIZE;
    return constants.near / nearest < farthest(middle, ceil(log2(max(texels.x, texels.y))));
}
