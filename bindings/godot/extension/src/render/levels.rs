//! Which levels of a node have lists. An empty list costs a draw call, and a small node is seldom at more than two.

use super::render_camera::RenderCamera;
use crate::{eye, updates::Shown};
use godot::prelude::*;
use std::ops::RangeInclusive;

/// A level keeps its lists for this many frames after it was last needed.
const PATIENCE: u32 = 30;

#[derive(Default)]
pub struct Levels {
    /// The least and the greatest scale of the instances in the world, once a census has found them.
    scales: Option<[f32; 2]>,
    /// While these stay the same, so do the scales.
    measured: (Basis, Aabb, u32),
    /// Counts their changes.
    pub epoch: u32,
    range: Option<[u32; 2]>,
    frames_too_wide: u32,
}

impl Levels {
    pub fn take_scales(&mut self, epoch: u32, [greatest, least]: [u32; 2]) {
        if epoch == self.epoch && greatest != 0 {
            self.scales = Some([!least, greatest].map(f32::from_bits));
        }
    }

    pub fn range(&self) -> RangeInclusive<u32> {
        let [first, last] = self.range.unwrap_or_default();
        first..=last
    }

    /// `cameras` are all that may come to choose levels in this frame, each with whether it does now.
    pub fn update<'a>(&mut self, shown: &Shown, cameras: impl Iterator<Item = (&'a RenderCamera, bool)>) {
        let coarsest = shown.shape.levels.len() as u32 - 1;
        if coarsest == 0 || shown.appearance.has_hysteresis() {
            return self.range = Some([0, coarsest]);
        }
        let measured = (shown.transform.basis, shown.bounds, shown.visible_count);
        if std::mem::replace(&mut self.measured, measured) != measured {
            (self.scales, self.epoch) = (None, self.epoch.wrapping_add(1));
        }
        let [least, greatest] = self.scales.unwrap_or([0.0, f32::INFINITY]);
        // A scale may have grown since the census. No instance is then coarser than Godot would draw it.
        let greatest = greatest.max(shown.transform.basis.get_scale().abs().to_array().into_iter().fold(0.0, f32::max));
        let (bounds, mut measures) = (shown.transform * shown.bounds, [f32::INFINITY; 2]);
        for (camera, chooses) in cameras {
            let (mut near, mut far) = eye::distances(camera.eye.transform.origin, bounds);
            if shown.shape.by_distance {
                // An instance's origin may be outside its box.
                let reach = greatest * eye::distances(Vector3::ZERO, shown.shape.bounds).0.max(1e-6);
                (near, far) = (near - reach, far + reach);
            } else {
                let error = camera.lod_error() / shown.lod_bias;
                (near, far) = if camera.eye.is_orthogonal() { (1.0, 1.0) } else { (near, far) };
                (near, far) = (error * near / greatest, error * far / least.max(1e-18));
            }
            measures = [measures[0].min(near), if chooses { measures[1].min(far) } else { measures[1] }];
        }
        let level = |measure: f32| shown.shape.thresholds.iter().take_while(|&&it| it <= measure).count() as u32;
        let [first, last] = measures.map(|measure| level(measure).min(coarsest));
        let needed = [if shown.is_probed { 0 } else { first.min(last) }, last];
        let [first, last] = self.range.unwrap_or(needed);
        let wide = [first.min(needed[0]), last.max(needed[1]).min(coarsest)];
        self.frames_too_wide = if wide == needed { 0 } else { self.frames_too_wide + 1 };
        self.range = Some(if self.frames_too_wide > PATIENCE { needed } else { wide });
    }
}
