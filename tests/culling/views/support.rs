//! A scene that shows a flipped axis, and what a camera keeps of a scene.

use crate::support::*;
use cullis::Camera;

/// Lopsided on both axes, so that a flip shows. Gives what is visible.
pub fn lopsided(world: &mut World) -> Vec<u32> {
    let cube = world.mesh(&Shape::cube());
    let wall = between([0.0, 0.0, -10.1], [9.0, 9.0, -10.0]);
    let seen = [wall, at(-12.0, 12.0, -30.0), at(12.0, -12.0, -30.0), scaled(0.3, [2.0, 2.0, -5.0])];
    let seen = seen.map(|transform| world.add(cube, transform));
    let (behind_wall, behind_eye, too_near) =
        (at(13.0, 13.0, -30.0), at(0.0, 0.0, 10.0), scaled(0.01, [0.0, 0.0, -0.05]));
    let (right, above, too_far) =
        (at(40.0, 0.0, -30.0), at(0.0, 40.0, -30.0), scaled(100.0, [-500.0, -500.0, -1500.0]));
    for transform in [behind_wall, behind_eye, too_near, right, above, too_far] {
        world.add(cube, transform);
    }
    seen.into()
}

/// What a view keeps once it has a history, with nothing visible lost.
#[track_caller]
pub fn drawn(world: &World, camera: Camera) -> Vec<u32> {
    let mut viewer = Viewer::new(world, camera);
    viewer.draw(world);
    viewer.draw(world).all
}
