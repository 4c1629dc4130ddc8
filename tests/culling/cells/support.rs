//! A field of cubes, and a view from within it.

use crate::support::{rng::Draw, walls::paint_wall, *};
use fastrand::Rng;

/// Cubes about 4 apart on a square of so many a side, in shuffled order.
pub fn field(side: u32, rng: &mut Rng) -> Vec<Mat4> {
    let mut places = Vec::from_iter((0..side * side).map(|square| {
        let [x, z] = [square % side, square / side].map(|at| 4.0 * (at as f32 - side as f32 / 2.0 + rng.f32()));
        scaled(rng.within(0.3..0.8), [x, rng.within(0.0..3.0), z]) * rng.rotation()
    }));
    rng.shuffle(&mut places);
    places
}

/// From the middle of a field, with a wall 30 ahead.
pub fn walled_in<'r>(world: &World<'r>) -> Viewer<'r> {
    let mut viewer = Viewer::new(world, camera(256, 128).posed(at(0.0, 2.0, 0.0)));
    viewer.cull.no_exact_size = true;
    paint_wall(&viewer, 30.0, |_, _, _| false);
    viewer
}
