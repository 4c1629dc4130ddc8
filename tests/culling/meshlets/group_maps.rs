//! What a group takes from the group that a map leads it to.

use crate::support::{target::of_form, *};
use cullis::{Form, GroupFlags, Occlusion, Output};

#[test]
fn a_group_that_is_drawn_as_a_two_sided_one_with_no_parts_keeps_its_back_faces() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.compound(Mesh::of([Shape::sheet(2, 2), Shape::quad()]));
        world.add(mesh, at(0.0, 0.0, -5.0) * Mat4::from_rotation_y(3.0));
        world.set_group(7, GroupFlags::TWO_SIDED);
        let mut viewer = Viewer::new(&world, camera(64, 64));
        viewer.cull.occlusion = Occlusion::Off;
        for (group, two_sided) in [(7, true), (8, false)] {
            let group_map = world.scene.create_group_map(&[group]).unwrap();
            let targets =
                [Form::MeshletList, Form::Batches].map(|form| world.target(Output { group_map, ..of_form(form) }));
            let rejected = viewer.fill(&targets).meshlets.rejected_cone;
            assert_eq!((targets[0].pairs().len(), rejected), if two_sided { (4, 0) } else { (0, 4) });
            for target in &targets {
                assert_eq!(
                    Vec::from_iter(target.layout.ranges().map(|it| (it.group, it.two_sided))),
                    [(group, two_sided)]
                );
            }
        }
    });
}
