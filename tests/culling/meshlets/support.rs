//! A shape, an output, a frame and a check that several of the meshlet tests share.

use crate::support::{target::Target, walls::paint_wall, *};
use cullis::{Form, Output, OutputSizes};

/// The first `seen` meshlets are in view, and as many more are not.
pub fn half_seen(seen: u32) -> Shape {
    let x = |index: u32| index as f32 / seen as f32 + if index < seen { 0.0 } else { 50.0 };
    Shape::quads((0..2 * seen).map(|index| at(x(index), 0.0, -10.0)))
}

pub fn target<'r>(world: &World<'r>, form: Form, resize: impl Fn(&mut OutputSizes)) -> Target<'r> {
    Target::sized(world.rig, &world.scene, Output { form, ..Output::default() }, 4, resize)
}

/// A frame in which the left half is found early, and the right half late.
pub fn in_two_phases(viewer: &mut Viewer, outputs: &[Output]) -> cullis::Statistics {
    let half = viewer.depth.host.size()[0] / 2;
    paint_wall(viewer, 5.0, |x, _, _| x < half);
    viewer.stages(outputs, |_, _| {});
    paint_wall(viewer, 5.0, |_, _, _| true);
    viewer.stages(outputs, |_, _| {})
}

#[track_caller]
pub fn assert_among<T: Ord + std::fmt::Debug>(found: &[T], all: &[T]) {
    assert_eq!(found.iter().find(|pair| all.binary_search(pair).is_err()), None, "it should not be drawn");
}
