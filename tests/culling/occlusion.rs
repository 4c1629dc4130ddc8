//! Kinds of occlusion fault that have shipped in real engines.

use crate::rig::*;

#[test]
fn a6_what_a_deleted_door_hid_is_drawn_in_that_frame() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let door = world.add(cube, between([-2.0, -2.0, -5.1], [2.0, 2.0, -5.0]));
        let hidden = world.add(cube, at(0.0, 0.0, -20.0));
        let mut viewer = Viewer::new(&world, camera(128, 128));
        assert_eq!(viewer.draw(&world).early, [door, hidden]);
        assert_eq!(viewer.draw(&world).all, [door]);

        world.remove(door);
        let culled = viewer.draw(&world);
        assert_eq!((culled.early, culled.late), (vec![], vec![hidden]));
    });
}
