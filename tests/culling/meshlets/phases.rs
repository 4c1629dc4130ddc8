//! Two phases in views that have both meshlets and ordinary parts.

use crate::support::{target::of_form, walls::paint_wall, *};
use cullis::{Cull, ErrorKind, Form, GroupFlags, InstanceFlags, List, Occlusion, Output};

#[test]
fn nothing_is_deferred_if_only_bits_or_transparent_things_have_a_late_list() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.compound(Mesh::of([Shape::quad(), Shape::sheet(2, 2), Shape { group: 1, ..Shape::quad() }]));
        world.set_group(1, GroupFlags::BACK_TO_FRONT);
        let [behind, _] = [-20.0, 20.0].map(|z| world.add(mesh, scaled(4.0, [0.0, 0.0, z])));
        for drawn in [Form::Batches, Form::MeshletList] {
            for other in [Form::Visibility, Form::BackToFront] {
                let targets =
                    [Output { list: List::Early, ..of_form(drawn) }, of_form(other)].map(|it| world.target(it));
                let viewer = Viewer::new(&world, camera(64, 64));
                let [_, it] = [false, true].map(|open| {
                    paint_wall(&viewer, 10.0, |_, _, _| open);
                    viewer.fill(&targets)
                });
                assert_eq!([it.deferred, it.drawn_early, it.rejected_frustum], [0, 1, 1], "{drawn:?}, {other:?}");
                if drawn.is_meshlets() {
                    assert_eq!(targets[0].pairs(), crate::support::meshlet_viewer::whole([behind], 4));
                } else {
                    assert_eq!(targets[0].values(), [behind]);
                }
            }
        }
    });
}

#[test]
fn a_late_list_for_one_kind_of_part_and_not_the_other_is_refused() {
    each_rig(|rig| {
        let Crowd { world, .. } = Crowd::new(rig, 40);
        let viewer = Viewer::new(&world, camera(64, 64));
        let forms = [Form::Batches, Form::MeshletList];
        for (early, lacks) in [(0, "none for the ordinary parts"), (1, "none for the meshlets")] {
            let lists = [0, 1].map(|at| if at == early { List::Early } else { List::All });
            let targets = [0, 1].map(|at| world.target(Output { list: lists[at], ..of_form(forms[at]) }));
            let outputs = &targets.each_ref().map(|it| it.output);
            rig.frame(|recorder| {
                let mut early =
                    |occlusion| viewer.view.cull_early(&Cull { outputs, occlusion, ..viewer.cull }, recorder.library());
                crate::support::errors::refused(early(Occlusion::TwoPhase), ErrorKind::InvalidArgument, lacks);
                early(Occlusion::Off).unwrap();
            });
            let it = viewer.view.statistics().unwrap().unwrap();
            assert!(it.meshlets.drawn_early != 0 && it.rejected_frustum != 0, "{it:?}");
        }
    });
}

#[test]
fn the_layouts_version_follows_the_room_that_a_meshlet_output_is_lent() {
    each_rig(|rig| {
        let Crowd { world, .. } = Crowd::new(rig, 40);
        let whole = world.target(of_form(Form::MeshletList)).output;
        let [all, less, again] = [whole.instances.size, 400, 400].map(|size| {
            let output = Output { instances: cullis::BufferRange { size, ..whole.instances }, ..whole };
            world.scene.layout(&output).map(|it| (it.version(), Vec::from_iter(it.ranges()))).unwrap()
        });
        assert!(all.0 != less.0 && all.1 != less.1 && less == again, "{all:?} {less:?}");
    });
}

#[test]
fn meshlets_under_hidden_nodes_are_counted() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let sheet = world.mesh(&Shape::sheet(40, 40));
        world.add(sheet, scaled(19.0, [0.0, 0.0, -20.0]));
        let mut viewer = Viewer::new(&world, camera(128, 128));
        for open in [20, 128] {
            paint_wall(&viewer, 10.0, |x, _, _| x < open);
            viewer.frame_parts(&world);
            let it = viewer.frame_parts(&world).statistics.meshlets;
            assert_eq!(it.drawn_early + it.drawn_late + it.rejected_occlusion + it.occluded_together, 1600, "{it:?}");
            assert_eq!(it.occluded_together != 0, open == 20, "{it:?}");
        }
    });
}

#[test]
fn a_small_scene_with_one_output_of_each_kind_loses_no_pixel_as_a_door_opens() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let meshes = [
            Mesh::of([Shape::cube()]),
            Mesh::of([Shape::ball(2, 0.1)]),
            Mesh::of([Shape::quad(), Shape::ball(1, 0.0).moved(Vec3::Y * 2.0)]),
        ]
        .map(|mesh| world.compound(mesh));
        let door = world.add(meshes[0], between([-3.0, -3.0, -5.1], [3.0, 3.0, -5.0]));
        for (mesh, y) in meshes.into_iter().zip([-4.0, 0.0, 3.0]) {
            [[0.0, -20.0], [16.0, -20.0], [0.0, 20.0]].into_iter().for_each(|[x, z]| _ = world.add(mesh, at(x, y, z)));
        }
        for lending in [Lending::Phases, Lending::Whole] {
            let mut viewer = Viewer::new(&world, camera(96, 96));
            viewer.lending = lending;
            let counts = [false, false, true, true].map(|open| {
                world.edit(door, |it| it.flags.set(InstanceFlags::HIDDEN, open));
                let it = viewer.draw_parts(&world).statistics;
                (it.drawn_early, it.drawn_late, it.meshlets.drawn_late != 0)
            });
            assert_eq!(counts, [(7, 0, false), (4, 0, false), (3, 3, true), (6, 0, false)], "{lending:?}");
        }
    });
}
