//! Looks points of a camera's frustum up in two shadow maps, in doubles. It shares nothing with the library.

use super::{rng::Draw, *};
use cullis::{Camera, CameraFlags, Shadow};
use fastrand::Rng;
use glam::{DMat4, DVec2, Vec3Swizzles, dvec2, dvec3};

fn to_clip(camera: &Camera) -> DMat4 {
    camera.posed(Mat4::IDENTITY).vulkan_matrix().as_dmat4() * Mat4::from_cols_array(&camera.view).as_dmat4()
}

/// A point of the frustum in world space, less the origin. Most are on a face, an edge or a corner.
fn receiver(from_clip: &DMat4, rng: &mut Rng) -> Option<DVec3> {
    let [x, y] = [(); 2].map(|()| rng.within(-1.6..1.6).clamp(-1.0, 1.0).into());
    // Under perspective, nearly all of the frustum has a depth that is close to one end.
    let z = f64::from(if rng.bool() { rng.within(-0.3..1.0).max(0.0) } else { rng.magnitude(1e-4..1.0) });
    let point = *from_clip * dvec3(x, y, if rng.bool() { z } else { 1.0 - z }).extend(1.0);
    (point.w > 1e-7).then(|| point.truncate() / point.w)
}

/// Of the comparisons that the host's filter makes for so many points: how many find a shadow in `whole`, and how many
/// go the other way in what `light` last drew.
pub fn compare(light: &Viewer, whole: &[f32], shadow: &Shadow, points: u32) -> [u32; 2] {
    let (seer, camera) = (shadow.viewer.unwrap(), light.drawn_with.unwrap_or(light.cull.camera));
    let (from_clip, to_clip, viewport) = (to_clip(&seer).inverse(), to_clip(&camera), camera.vulkan_viewport());
    let half = dvec2(viewport.width.into(), viewport.height.into()) / 2.0;
    let (centre, size) = (dvec2(viewport.x.into(), viewport.y.into()) + half, light.depth.host.size().map(f64::from));
    let away = if camera.flags.contains(CameraFlags::REVERSED_DEPTH) { -1.0 } else { 1.0 };
    let (mut rng, mut shadowed, mut wrong) = (Rng::with_seed(1), 0, 0);
    for _ in 0..points {
        let Some(point) = receiver(&from_clip, &mut rng) else { continue };
        let moved = (rng.vector(1.0).normalize_or_zero() * shadow.receiver_margin).as_dvec3();
        let clip = to_clip * (point + moved + DVec3::from(seer.origin) - DVec3::from(camera.origin)).extend(1.0);
        let place = clip.truncate() / clip.w;
        let (texel, reach) = (centre + place.xy() * half, f64::from(shadow.filter_radius) + 0.5);
        if clip.w <= 0.0 || texel.abs().max_element() > 1e6 {
            continue;
        }
        let depth = f64::from(viewport.min_depth) + place.z * f64::from(viewport.max_depth - viewport.min_depth);
        // The four texels of each bilinear tap.
        let [first, end] = [texel - reach, texel + reach + 1.0]
            .map(|at| at.clamp(DVec2::ZERO, size.into()).to_array().map(|at| at as u32));
        for at in (first[1]..end[1]).flat_map(|y| (first[0]..end[0]).map(move |x| light.depth.host.index(x, y, 0))) {
            let is_shadowed = |map: &[f32]| map[at] != camera.far_depth() && away * (depth - f64::from(map[at])) > 0.0;
            shadowed += u32::from(is_shadowed(whole));
            wrong += u32::from(is_shadowed(whole) != is_shadowed(&light.drawn));
        }
    }
    [shadowed, wrong]
}
