//! Small scenes that the tests of several subjects share.

use super::*;

/// A door, a box behind it, and a wall with a box that stays hidden: slots 0 to 3.
pub fn doorway<'r>(rig: &'r Rig) -> (World<'r>, Viewer<'r>) {
    let mut world = World::new(rig);
    let cube = world.mesh(&Shape::cube());
    world.add(cube, between([-2.0, -2.0, -5.1], [2.0, 2.0, -5.0]));
    world.add(cube, at(0.0, 0.0, -20.0));
    world.add(cube, between([-60.0, -60.0, -31.0], [60.0, 60.0, -30.0]));
    world.add(cube, at(25.0, 0.0, -50.0));
    let viewer = Viewer::new(&world, camera(128, 128));
    (world, viewer)
}

/// Parts in three groups, with meshlets of several sizes and both kinds. Slot 1 is mirrored, and on the right.
pub fn assorted(rig: &Rig) -> (World<'_>, Viewer<'_>) {
    let mut world = World::new(rig);
    let mesh = world.compound(Mesh::of([
        Shape::ball(3, 0.0).with_own_vertices(),
        Shape { group: 2, ..Shape::sheet(32, 9).split(512).moved(Vec3::Y * 2.5) },
        Shape { group: 1, ..Shape::sheet(14, 14).split(124).with_own_vertices().moved(Vec3::Y * -2.5) },
        Shape::sheet(5, 1).split(3).moved(Vec3::X * 2.5),
    ]));
    world.add(mesh, at(-6.0, 0.0, -12.0));
    world.add(mesh, at(6.0, 0.0, -12.0) * Mat4::from_scale(vec3(-1.0, 1.0, 1.0)));
    world.add(mesh, at(0.0, 0.0, 12.0));
    world.scene.commit().unwrap();
    let viewer = Viewer::new(&world, camera(128, 128));
    (world, viewer)
}
