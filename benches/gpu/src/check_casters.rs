//! What a shadow view must keep, found by following each caster's shadow into the camera's frustum.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use crate::camera::Camera;
use crate::check::{Fill, GUARD_PIXELS, Sight, Verdict};
use crate::lights::{FILTER_TEXELS, Light};

pub struct Casters {
    light: Light,
    /// Around what the map holds, and around what the camera sees.
    own: Vec<Vec4>,
    receivers: Vec<Vec4>,
    /// How far a culler may widen either, in metres.
    slack: f32,
}

impl Casters {
    pub fn new(light: Light, camera: &Camera) -> Self {
        let map = light.map(camera);
        let mut own = planes(map.projection * map.view);
        if let Light::Cascade(_) = light {
            own.pop();
        }
        let slack = 2.0 * (FILTER_TEXELS + GUARD_PIXELS) * map.texel_metres;
        Self { light, own, receivers: map.receivers.map(|it| planes(it * camera.view)).unwrap_or_default(), slack }
    }

    /// Whether `point` is in the map and its shadow is seen, with every plane moved out by `grow`.
    fn casts(&self, point: Vec3, grow: f32) -> bool {
        let (along, inside) = (self.ray_to(point).normalize(), |plane: &Vec4| plane.dot(point.extend(1.0)) + grow);
        if self.own.iter().any(|plane| inside(plane) < 0.0) {
            return false;
        }
        let (mut enters, mut leaves) = (0f32, f32::MAX);
        for plane in &self.receivers {
            let rate = plane.xyz().dot(along);
            let crosses = -inside(plane) / rate;
            if rate.is_sign_positive() {
                enters = enters.max(crosses);
            } else {
                leaves = leaves.min(crosses);
            }
        }
        enters <= leaves
    }
}

impl Sight for Casters {
    fn verdict(&self, position: Vec3, radius: f32, fill: Fill) -> Verdict {
        let shrink = match fill {
            Fill::Solid => 0.0,
            Fill::Unknown => radius,
        };
        if !self.casts(position, 2.0 * radius + self.slack) {
            Verdict::Outside
        } else if self.casts(position, -shrink) {
            Verdict::Visible
        } else {
            Verdict::Either
        }
    }

    fn ray_to(&self, point: Vec3) -> Vec3 {
        self.light.ray_to(point)
    }
}

/// They face inwards. That of depth 0 is last, unless it is at infinity.
fn planes(to_clip: Mat4) -> Vec<Vec4> {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
    let finite = [w + x, w - x, w + y, w - y, w - z, z].into_iter().filter(|plane| plane.xyz() != Vec3::ZERO);
    finite.map(|plane| plane / plane.xyz().length()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::camera::EYE;

    #[test]
    fn a_caster_counts_by_where_its_shadow_falls() {
        let casters = Casters::new(Light::Cascade([15.0, 50.0]), &Camera::at(0, [1920, 1080]));
        let seen = EYE + Vec3::NEG_Z * 30.0;
        let verdict = |metres: f32| casters.verdict(seen + casters.ray_to(seen).normalize() * metres, 1.0, Fill::Solid);
        assert_eq!([-500.0, 0.0, 60.0].map(verdict), [Verdict::Visible, Verdict::Visible, Verdict::Outside]);
    }
}
