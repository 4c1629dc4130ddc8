//! Holds a list of meshlets against frustum, cone and LOD tests made on the CPU. Nothing is hidden in these rows.

use cullis::{Detail, LodGroup, NO_LOD_GROUP};
use glam::{Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use crate::backdrop::Backdrop;
use crate::camera::{Camera, EYE};
use crate::check::{Fill, Judge, MIN_PER_JOB, Sight, Verdict, hold};
use crate::instances::Instance;
use crate::timing::Entry;

/// A culler may round its cones outwards by this much of their sine.
const CONE_SLACK: f32 = 0.05;
/// Pixels by which rounding and snapping may move a vertex, with room to spare for a culler's coarse heights.
const SNAP_PIXELS: f32 = 0.01;
/// Radians allowed for rounding, for each time that a meshlet's radius goes into its instance's.
const ROUNDING_TURN: f32 = 4e-4;
/// As a share of the error allowed.
const ERROR_SLACK: f32 = 0.05;
/// With more meshlets in a scene than this, only the near instances and a sample of the others have theirs judged.
const MOST_JUDGED: usize = 1 << 24;
const NEAR_METRES: f32 = 40.0;

#[derive(Clone, Copy, Default)]
pub struct Shape<'a> {
    pub spheres: &'a [[f32; 4]],
    pub cones: &'a [[f32; 4]],
    /// The least height of each meshlet's triangles. It is empty if the cones are only declared.
    pub heights: &'a [f32],
    /// These three are empty without cluster LOD.
    pub lod_groups: &'a [LodGroup],
    pub parents: &'a [u32],
    pub sources: &'a [u32],
}

pub struct ExpectedMeshlets<'a> {
    pub shape: Shape<'a>,
    pub instances: &'a [Instance],
    pub camera: Camera,
    pub detail: Detail,
}

impl ExpectedMeshlets<'_> {
    /// Checks a frame's early and late lists together.
    pub fn check(&self, drawn: &[Entry]) -> Result<(), String> {
        self.check_by(&Judge::new(&Backdrop::empty(), &self.camera), drawn)
    }

    pub fn check_by(&self, judge: &dyn Sight, drawn: &[Entry]) -> Result<(), String> {
        let mut drawn = drawn.to_vec();
        drawn.par_sort_unstable();
        let by_slot = Vec::from_iter(drawn.chunk_by(|a, b| a[0] == b[0]));
        let whole = |instance: &Instance| judge.verdict(instance.position, instance.radius, Fill::Unknown);
        let verdicts: Vec<Verdict> = self.instances.par_iter().map(whole).collect();
        hold(&verdicts, &Vec::from_iter(by_slot.iter().map(|entries| entries[0])), 0, "slot")?;

        let step = (self.instances.len() * self.shape.spheres.len()).div_ceil(MOST_JUDGED);
        by_slot.into_par_iter().try_for_each(|entries| {
            let slot = entries[0][0] as usize;
            let instance = &self.instances[slot];
            if !slot.is_multiple_of(step) && instance.position.distance(EYE) >= NEAR_METRES {
                return Ok(());
            }
            let meshlets = (0..self.shape.spheres.len()).into_par_iter().with_min_len(MIN_PER_JOB);
            let verdicts: Vec<Verdict> = meshlets.map(|meshlet| self.verdict(judge, instance, meshlet)).collect();
            hold(&verdicts, entries, 1, "meshlet").map_err(|wrong| format!("in slot {slot}, {wrong}"))
        })
    }

    fn verdict(&self, judge: &dyn Sight, instance: &Instance, meshlet: usize) -> Verdict {
        let (center, radius) = place(instance, self.shape.spheres[meshlet].into());
        let pixel = center.distance(EYE) * 2.0 * self.camera.tangents().y / self.camera.size[1] as f32;
        let snapping =
            self.shape.heights.get(meshlet).map_or(0.0, |height| SNAP_PIXELS * pixel / (height * instance.radius));
        let turn = 2.0 * snapping + ROUNDING_TURN * instance.radius / radius;
        let verdicts = [
            self.by_level(instance, meshlet),
            by_cone(instance, self.shape.cones[meshlet].into(), judge.ray_to(center), radius, turn),
            judge.verdict(center, radius, Fill::Unknown),
        ];
        let rejection = verdicts.into_iter().find(|verdict| !matches!(verdict, Verdict::Visible | Verdict::Either));
        rejection.unwrap_or(if verdicts.contains(&Verdict::Either) { Verdict::Either } else { Verdict::Visible })
    }

    fn by_level(&self, instance: &Instance, meshlet: usize) -> Verdict {
        if self.shape.lod_groups.is_empty() {
            return Verdict::Visible;
        }
        let fine_enough = |groups: &[u32], without: bool| match groups[meshlet] {
            NO_LOD_GROUP => Some(without),
            group => self.is_fine_enough(instance, &self.shape.lod_groups[group as usize]),
        };
        match (fine_enough(self.shape.sources, true), fine_enough(self.shape.parents, false)) {
            (Some(false), _) | (_, Some(true)) => Verdict::Replaced,
            (Some(true), Some(false)) => Verdict::Visible,
            _ => Verdict::Either,
        }
    }

    /// Whether the group's simplification may be drawn, if that is clear.
    fn is_fine_enough(&self, instance: &Instance, group: &LodGroup) -> Option<bool> {
        let (center, radius) = place(instance, Vec3::from(group.center).extend(group.radius));
        let allowed_a_metre = self.detail.pixels * 2.0 * self.camera.tangents().y / self.camera.size[1] as f32;
        let needs_metres = group.error * instance.radius / allowed_a_metre;
        let distance = center.distance(EYE);
        // The library may grow the sphere.
        if needs_metres * (1.0 + ERROR_SLACK) < distance - 2.0 * radius {
            Some(true)
        } else {
            let least = needs_metres * (1.0 - self.detail.cone_bias - ERROR_SLACK);
            (group.error == f32::MAX || least > distance).then_some(false)
        }
    }
}

fn place(instance: &Instance, sphere: Vec4) -> (Vec3, f32) {
    (instance.position + instance.rotation * sphere.xyz() * instance.radius, sphere.w * instance.radius)
}

/// `turn` is the angle by which rounding and snapping may turn a triangle.
fn by_cone(instance: &Instance, cone: Vec4, from_eye: Vec3, radius: f32, turn: f32) -> Verdict {
    let away = (instance.rotation * cone.xyz()).dot(from_eye.normalize());
    if away < cone.w {
        Verdict::Visible
    } else if away > cone.w + CONE_SLACK + turn + 3.0 * radius / from_eye.length() {
        Verdict::FacingAway
    } else {
        Verdict::Either
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ball::{Ball, SIDE};
    use crate::{camera::SWAY_STEPS, instances::in_view};

    const MESHLETS: u32 = SIDE * SIDE;

    #[test]
    fn balls_stay_in_view_and_wrong_lists_are_refused() {
        let (ball, backdrop, camera) = (Ball::new(SIDE), Backdrop::empty(), Camera::swaying(0, [1920, 1080]));
        let instances = in_view(256, &camera);
        let turned = Judge::new(&backdrop, &Camera::swaying(SWAY_STEPS, camera.size));
        assert!(instances.iter().all(|ball| turned.verdict(ball.position, 1.0, Fill::Unknown) == Verdict::Visible));

        let expected =
            ExpectedMeshlets { shape: ball.shape(), instances: &instances, camera, detail: Detail::default() };
        let judge = Judge::new(&backdrop, &camera);
        let with = |verdict: Verdict| -> Vec<Entry> {
            let all = (0..256).flat_map(|slot| (0..MESHLETS).map(move |meshlet| [slot, meshlet]));
            all.filter(|&[slot, at]| expected.verdict(&judge, &instances[slot as usize], at as usize) == verdict)
                .collect()
        };
        let visible = with(Verdict::Visible);
        assert!((0.59..0.61).contains(&(visible.len() as f32 / (256 * MESHLETS) as f32)), "{}", visible.len());
        assert_eq!(expected.check(&visible), Ok(()));

        assert!(expected.check(&visible[1..]).is_err());
        assert!(expected.check(&Vec::from_iter(visible.iter().copied().filter(|entry| entry[0] != 7))).is_err());
        for extra in [visible[0], with(Verdict::FacingAway)[0], [0, MESHLETS], [256, 0]] {
            assert!(expected.check(&[&visible[..], &[extra]].concat()).is_err());
        }
    }
}
