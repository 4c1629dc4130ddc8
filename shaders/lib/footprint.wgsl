// Where an instance's box falls in clip space and on the screen, allowing for rounding here and in the host.

#include "instance.wgsl"

struct ClipBox {
    center: vec4<f32>,
    x: vec4<f32>,
    y: vec4<f32>,
    z: vec4<f32>,
    error: vec4<f32>,
}

fn to_clip(instance: Instance, camera: Projection) -> ClipBox {
    // The floats must cancel before their low parts are added. The max changes no value; it keeps a compiler from
    // regrouping the sum.
    let offset = max(instance.translation - camera.eye, vec3(camera.lowest))
        + (instance.low_translation - camera.eye_low);
    let m = instance.linear;
    let rotate = mat3x4(camera.to_clip[0], camera.to_clip[1], camera.to_clip[2]);
    return ClipBox(
        rotate * (offset + m * instance.bounds.center) + camera.to_clip[3],
        rotate * (m[0] * instance.bounds.extents.x),
        rotate * (m[1] * instance.bounds.extents.y),
        rotate * (m[2] * instance.bounds.extents.z),
        camera.error_scale * (largest(abs(offset)) + reach(instance)) + camera.error_floor,
    );
}

struct Footprint {
    // False for a box that reaches the plane of the eye: it may cover any pixel, at any depth.
    bounded: bool,
    low: vec2<f32>,
    high: vec2<f32>,
    // No fragment of the instance has a greater depth key.
    nearest: f32,
}

fn divide(point: vec4<f32>) -> vec3<f32> {
    return point.xyz * (1.0 / point.w);
}

fn footprint(box: ClipBox, camera: Projection, overhang: f32) -> Footprint {
    let least_w = box.center.w - abs(box.x.w) - abs(box.y.w) - abs(box.z.w) - box.error.w;
    if least_w <= box.error.w {
        return Footprint();
    }

    // In front of the eye, x / w, y / w and z / w all take their extremes at corners.
    var low = vec3(3.0e38);
    var high = vec3(-3.0e38);
    for (var side = 0u; side < 4u; side++) {
        let edge = box.center + select(box.x, -box.x, (side & 1u) != 0u) + select(box.y, -box.y, (side & 2u) != 0u);
        let a = divide(edge + box.z);
        let b = divide(edge - box.z);
        low = min(low, min(a, b));
        high = max(high, max(a, b));
    }
    let error = (box.error.xyz + max(abs(low), abs(high)) * box.error.w) * (1.0 / least_w);
    let margin = camera.margin + overhang;
    return Footprint(
        true,
        (low.xy - error.xy) * camera.pixel_scale + camera.pixel_bias - margin,
        (high.xy + error.xy) * camera.pixel_scale + camera.pixel_bias + margin,
        // With depth clamping, what lies past the far plane is drawn on it.
        max(high.z + error.z, 0.0) * camera.key_scale + camera.key_bias,
    );
}
