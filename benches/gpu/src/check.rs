//! Holds a visible set against bounds worked out on the CPU, so that a wrong result never gets a time.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, vec3};
use rayon::prelude::*;

use crate::backdrop::Backdrop;
use crate::camera::{Camera, EYE, NEAR};
use crate::instances::Instance;
use crate::timing::Entry;

/// In normalised device coordinates: more than a texel of either pyramid, and than the camera turns in a frame.
const SCREEN_SLACK: f32 = 0.015;
/// As a share of a distance: more than a frame's turn changes it by.
const DISTANCE_SLACK: f32 = 0.01;

/// A culler may widen the frustum by a pixel or so, for the rasteriser's sake. Far away that is more than a radius.
pub const GUARD_PIXELS: f32 = 2.0;

/// Fewer are not worth another thread.
pub const MIN_PER_JOB: usize = 4096;

/// What any culler must do with an instance or a meshlet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Visible,
    Outside,
    Hidden,
    FacingAway,
    /// Of another level of detail.
    Replaced,
    /// Too near an edge to say.
    Either,
}

pub struct Expected(Vec<Verdict>);

impl Expected {
    pub fn new(instances: &[Instance], backdrop: &Backdrop, camera: &Camera) -> Self {
        Self::by(&Judge::new(backdrop, camera), instances, 0)
    }

    /// The slots before `first` are not judged.
    pub fn by(sight: &dyn Sight, instances: &[Instance], first: usize) -> Self {
        let verdicts = instances[first..].par_iter().map(|it| sight.verdict(it.position, it.radius, Fill::Solid));
        Self(rayon::iter::repeat_n(Verdict::Either, first).chain(verdicts).collect())
    }

    /// Checks a frame's early and late lists together.
    pub fn check(&self, drawn: &[Entry]) -> Result<(), String> {
        hold(&self.0, drawn, 0, "slot")
    }
}

/// Holds the numbers of what was `drawn`, which are at index `at` of the entries, to the verdict on each.
pub fn hold(verdicts: &[Verdict], drawn: &[Entry], at: usize, noun: &str) -> Result<(), String> {
    let seen = Vec::from_iter(verdicts.iter().map(|_| AtomicU8::new(0)));
    drawn.par_iter().with_min_len(MIN_PER_JOB).map(|entry| entry[at]).try_for_each(|number| {
        match seen.get(number as usize).map(|seen| seen.swap(1, Relaxed)) {
            Some(0) => Ok(()),
            Some(_) => Err(format!("drew {noun} {number} twice")),
            None => Err(format!("drew {noun} {number}, which does not exist")),
        }
    })?;
    let is_wrong = |&number: &usize| match (verdicts[number], seen[number].load(Relaxed) != 0) {
        (Verdict::Visible, seen) => !seen,
        (Verdict::Either, _) => false,
        (_, seen) => seen,
    };
    let wrong: Vec<usize> = (0..verdicts.len()).into_par_iter().with_min_len(MIN_PER_JOB).filter(is_wrong).collect();
    let Some((&number, more)) = wrong.split_first() else { return Ok(()) };
    let did = if verdicts[number] == Verdict::Visible { "lost" } else { "drew" };
    Err(format!("{did} {noun} {number}, which is clearly {:?}; {} more are wrong", verdicts[number], more.len()))
}

/// Where in its sphere the geometry is.
#[derive(Clone, Copy)]
pub enum Fill {
    Solid,
    Unknown,
}

/// A view, as the CPU works it out.
pub trait Sight: Sync {
    fn verdict(&self, position: Vec3, radius: f32, fill: Fill) -> Verdict;
    /// From the eye, or the light, to `point`.
    fn ray_to(&self, point: Vec3) -> Vec3;
}

pub struct Judge<'a> {
    to_eye: Mat4,
    tangents: Vec2,
    /// The inward normals of the frustum's sides.
    sides: [Vec3; 4],
    /// The width of the guard a metre ahead.
    guard: f32,
    backdrop: &'a Backdrop,
}

impl<'a> Judge<'a> {
    pub fn new(backdrop: &'a Backdrop, camera: &Camera) -> Self {
        let tangents = camera.tangents();
        let (x, y) = (tangents.x, tangents.y);
        let sides = [vec3(1.0, 0.0, x), vec3(-1.0, 0.0, x), vec3(0.0, 1.0, y), vec3(0.0, -1.0, y)].map(Vec3::normalize);
        let guard = GUARD_PIXELS * 2.0 * y / camera.size[1] as f32;
        Self { to_eye: camera.to_eye(), tangents, sides, guard, backdrop }
    }

    fn on_screen(&self, point: Vec3) -> Vec2 {
        point.xy() / (point.z * self.tangents)
    }

    fn shows(&self, point: Vec3) -> bool {
        let at = self.on_screen(point);
        point.z > NEAR
            && at.abs().max_element() < 1.0
            && point.z * (1.0 + DISTANCE_SLACK) < self.backdrop.distances_around(at, SCREEN_SLACK).x
    }

    fn hides(&self, center: Vec3, radius: f32) -> bool {
        let nearest = center.z - radius;
        if nearest <= NEAR {
            return false;
        }
        let half_size = radius * (1.0 + center.xy().length() / center.z) / (nearest * self.tangents.y);
        // The texels that a pyramid test reads reach a few times the size of a bound past it.
        let reach = 4.0 * half_size + SCREEN_SLACK;
        nearest * (1.0 - DISTANCE_SLACK) > self.backdrop.distances_around(self.on_screen(center), reach).y
    }
}

impl Sight for Judge<'_> {
    fn verdict(&self, position: Vec3, radius: f32, fill: Fill) -> Verdict {
        let center = self.to_eye.transform_point3(position);
        let inside = self.sides.map(|normal| (normal.dot(center), normal));
        let (margin, normal) = inside.into_iter().reduce(|a, b| if a.0 < b.0 { a } else { b }).expect("four sides");
        // A culler may judge by the mesh's box, whose corners are 1.73 radii out.
        let outer_radius = 2.0 * radius;
        let inwards = match fill {
            Fill::Solid => 0.9 * radius,
            Fill::Unknown => -radius,
        };
        if margin < -outer_radius - self.guard * center.z.abs() {
            Verdict::Outside
        } else if self.shows(center + normal * inwards) {
            Verdict::Visible
        } else if self.hides(center, outer_radius) {
            Verdict::Hidden
        } else {
            Verdict::Either
        }
    }

    fn ray_to(&self, point: Vec3) -> Vec3 {
        point - EYE
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::instances::{field, probes};

    fn slots(expected: &Expected, verdict: Verdict) -> Vec<Entry> {
        (0..).zip(&expected.0).filter(|&(_, &found)| found == verdict).map(|(slot, _)| [slot, 0]).collect()
    }

    #[test]
    fn every_kind_of_wrong_list_is_refused() {
        let expected = Expected::new(&field(40_000), &Backdrop::wall(150.0), &Camera::at(0, [1920, 1080]));
        let visible = slots(&expected, Verdict::Visible);
        assert!((1_650..1_850).contains(&visible.len()), "{} are visible", visible.len());
        assert!(slots(&expected, Verdict::Either).len() < 400);
        assert_eq!(expected.check(&visible), Ok(()));

        assert!(expected.check(&visible[1..]).is_err());
        let [outside, hidden] = [Verdict::Outside, Verdict::Hidden].map(|verdict| slots(&expected, verdict)[0]);
        for extra in [visible[0], outside, hidden, [40_000, 0]] {
            assert!(expected.check(&[&visible[..], &[extra]].concat()).is_err());
        }
    }

    #[test]
    fn probes_test_a_pyramid_both_ways() {
        let camera = Camera::at(0, [1920, 1080]);
        let expected = Expected::new(&probes(&camera), &Backdrop::panels(), &camera);
        assert!([Verdict::Visible, Verdict::Hidden].iter().all(|&verdict| slots(&expected, verdict).len() > 1_000));
    }
}
