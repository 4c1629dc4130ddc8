//! The order in which an output is drawn, and the depths that it should follow.

use crate::support::{target::Target, *};
use std::collections::BTreeMap;

/// A slot and a meshlet, or zero, for each draw of each batch or range of meshlets, in the order in which it is drawn.
pub type Runs = BTreeMap<Run, Vec<[u32; 2]>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    pub group: u32,
    pub mirrored: bool,
    pub part: [u32; 3],
}

pub fn runs(target: &Target) -> Runs {
    let mut runs = Runs::new();
    let mut add = |group, mirrored, part, pair| runs.entry(Run { group, mirrored, part }).or_default().push(pair);
    if target.output.form.is_meshlets() {
        target.entries_in_order().iter().for_each(|it| add(it.group, it.mirrored, [0; 3], [it.value, it.meshlet]));
    } else {
        target.draws_in_order().iter().for_each(|(it, _)| add(it.group, it.mirrored, it.part, [it.value, 0]));
    }
    runs
}

/// The runs of the early and late lists. Each of the whole list must be the early one and then the late one.
#[track_caller]
pub fn phases(targets: &[Target; 3]) -> [Runs; 2] {
    let [early, late, all] = targets.each_ref().map(runs);
    let mut joined = early.clone();
    late.iter().for_each(|(run, pairs)| joined.entry(*run).or_default().extend(pairs));
    assert_eq!(all, joined, "{:?}", targets[0].output.form);
    [early, late]
}

/// Of a point of an instance's mesh: its distance from the eye, or without perspective along the view.
pub fn depth(world: &World, viewer: &Viewer, slot: u32, point: Vec3) -> f64 {
    let (instance, camera) = (world.instances[&slot].1, &viewer.cull.camera);
    let seen = (Mat4::from_cols_array(&camera.view) * instance.transform).transform_point3(point).as_dvec3();
    if camera.eye().w == 0.0 { -seen.z } else { seen.length() }
}

/// The share of their depths by which instances, and meshlets, may be out of order.
pub const ROUNDING: f64 = 1e-5;
pub const MESHLET_ROUNDING: f64 = 1.0 / 4096.0 + ROUNDING;

pub fn ascends(rounding: f64, depths: impl Iterator<Item = f64>) -> bool {
    depths.is_sorted_by(|a, b| *a <= b + rounding * b.abs())
}

/// With perspective and without, neither at the origin.
pub fn cameras() -> [cullis::Camera; 2] {
    let flat = Optics { orthographic: true, ..Optics::reaching(25.0, 25.0) };
    [camera(64, 64), flat.camera(64, 64)].map(|it| it.looking(vec3(2.0, 1.0, 3.0), vec3(0.0, 0.0, -10.0)))
}
