//! A mesh with discrete LODs, and a view that chooses among them.

use super::{meshlet_viewer::Kept, *};
use cullis::{Camera, Detail};

/// A cube that reaches 0.05 from its centre, whose LOD n is in group n. It takes the thresholds after the first.
pub fn ladder(thresholds: &[f32]) -> Mesh {
    let lod = |(group, &threshold): (u32, &f32)| {
        // Each level is smaller, so that drawing the wrong one shows in the depth.
        let corners = Shape::cube().positions.into_iter().map(|at| at.map(|it| it * (0.05 - 0.002 * group as f32)));
        (threshold, vec![Shape { group, ..Shape::new(corners.collect(), Shape::cube().indices) }])
    };
    Mesh::with_lods((0..).zip([&0.0].into_iter().chain(thresholds)).map(lod))
}

/// The groups that a slot's ordinary parts are drawn in, sorted.
pub fn levels(kept: &Kept, slot: u32) -> Vec<u32> {
    let mut groups = Vec::from_iter(kept.parts.iter().filter(|(draw, _)| draw.value == slot).map(|it| it.0.group));
    groups.sort_unstable();
    groups
}

/// It allows a pixel of error, and keeps things however small they are.
pub fn viewer<'r>(world: &World<'r>, camera: Camera) -> Viewer<'r> {
    let mut viewer = Viewer::new(world, camera);
    (viewer.cull.detail, viewer.cull.no_exact_size) = (Some(Detail::default()), true);
    viewer
}
