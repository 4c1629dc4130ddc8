//! Occlusion goes by the pixel, though a texel of the pyramid holds 4 x 4.

use crate::support::{walls::paint_wall, *};

/// In a view of 64 x 64 pixels at one pixel a unit: a box that reaches from `left` to `right`, and covers 3 rows.
fn box_between(world: &mut World, cube: cullis::MeshId, left: f32, right: f32) -> u32 {
    world.add(cube, between([left - 32.0, 0.2, -20.0], [right - 32.0, 2.8, -19.9]))
}

#[test]
fn what_is_beside_a_gap_is_hidden_even_in_the_same_texel() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let spans = [(20.1, 22.9), (21.1, 23.3), (21.1, 23.7), (23.7, 26.0), (23.3, 26.0), (4.0, 22.9), (4.0, 23.7)];
        let slots = spans.map(|(left, right)| box_between(&mut world, cube, left, right));
        let flat = Optics { orthographic: true, ..Optics::reaching(32.0, 32.0) };
        let mut viewer = Viewer::new(&world, flat.camera(64, 64));
        // The centre of the open column is at 23.5.
        paint_wall(&viewer, 10.0, |x, _, _| x == 23);
        assert_eq!(viewer.settle(&world).all, [slots[2], slots[4], slots[6]]);
    });
}
