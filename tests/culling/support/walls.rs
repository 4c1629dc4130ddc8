//! Walls that are painted into the depth buffer, with gaps.

use super::*;

/// Paints a wall at `distance`, but for the samples that are `open`.
pub fn paint_wall(viewer: &Viewer, distance: f32, open: impl Fn(u32, u32, u32) -> bool) {
    let (wall, far) = (viewer.cull.camera.depth_at(distance), viewer.cull.camera.far_depth());
    viewer.paint(|x, y, sample| if open(x, y, sample) { far } else { wall });
}

/// A whole wall hides everything. Once it opens, the late stage finds just `seen`, and from then on the early one.
#[track_caller]
pub fn assert_gap_shows(world: &World, viewer: &mut Viewer, open: impl Fn(u32, u32, u32) -> bool, seen: &[u32]) {
    paint_wall(viewer, 10.0, |_, _, _| false);
    let closed = viewer.settle(world);
    assert_eq!(closed.statistics.rejected_occlusion as usize, world.instances.len(), "{closed:?}");
    paint_wall(viewer, 10.0, open);
    let (opening, opened) = (viewer.frame(world), viewer.frame(world));
    assert_eq!([opening.early, opening.late], [&[], seen], "the frame in which it opens");
    assert_eq!([opened.early, opened.late], [seen, &[]], "the frame after");
}
