//! What only the Rust API can get wrong. The C tests cover the checks that both share.

use crate::support::model::{Model, Place, cull};
use crate::support::{errors::refused, target::Target, *};
use cullis::{
    Bounds, BufferRange, Commands, Cull, Depth, ErrorKind::*, Form, InstanceData, InstanceFlags, Output, Selection,
    Strided, Transforms,
};

#[test]
fn arrays_that_are_too_short_change_nothing() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, 9);
        model.check();
        let (scene, first) = (&model.scene, model.items[&0].id);
        let (meshes, rows, bounds) = ([model.meshes[0].0], [Place::Outside.rows(0.0, true)], [Bounds::default()]);
        let good = InstanceData {
            meshes: Some(Strided::repeat(&meshes[0])),
            flags: Some(Strided::repeat(&InstanceFlags::HIDDEN)),
            ..InstanceData::default()
        };
        for (name, data) in [
            ("meshes", InstanceData { meshes: Some((&meshes).into()), ..good }),
            ("transforms", InstanceData { transforms: Some(Transforms::Rows3x4((&rows).into())), ..good }),
            ("translations", InstanceData { translations: Some(Strided::new(&[0; 47], 24)), ..good }),
            ("layers", InstanceData { layers: Some(Strided::new(&[0; 3], 0)), ..good }),
            ("flags", InstanceData { flags: Some(Strided::new(&[0; 4], usize::MAX)), ..good }),
            ("user_values", InstanceData { user_values: Some((&[1]).into()), ..good }),
            ("bounds", InstanceData { bounds: Some((&bounds).into()), ..good }),
        ] {
            refused(scene.create_instances(2, &data), InvalidArgument, name);
            refused(scene.patch_instances(Selection::Range(first, 2), &data), InvalidArgument, name);
        }
        refused(scene.destroy_instances(Selection::List((&[first]).into(), 2)), InvalidArgument, "ids");
        refused(scene.destroy_instances(Selection::List(Strided::repeat(&first), u32::MAX)), Limit, "count");
        refused(scene.destroy_instances(Selection::Range(first, 10)), InvalidId, "count");
        refused(scene.create_instances(u32::MAX, &good), Limit, "count");
        assert_eq!(model.check().uploaded_bytes, 0);
    });
}

#[test]
fn a_refused_stage_keeps_the_upload_and_the_history() {
    each_rig_and_replay(|rig| {
        let mut model = Model::mixed(rig, 30);
        model.check();
        model.add(0, 300, Place::mixed);
        model.scene.commit().unwrap();
        let (target, expected) = (Target::of_form(rig, &model.scene, Form::CompactBatches), model.expected());
        let good = target.output;
        rig.frame(|recorder| {
            let mut early = |cull: &Cull| model.view.cull_early(cull, recorder.library());
            refused(early(&cull(&[])), InvalidArgument, "outputs");
            refused(early(&cull(&[good; 9])), Limit, "outputs");
            refused(early(&cull(&[good; 2])), InvalidArgument, "overlaps");
            let counts = BufferRange { size: 0, ..good.counts };
            refused(early(&cull(&[Output { counts, ..good }])), InvalidArgument, "outputs[0].counts");
            let commands = BufferRange { offset: good.commands.offset + 1, ..good.commands };
            refused(early(&cull(&[Output { commands, ..good }])), InvalidArgument, "outputs[0].commands.offset");
            refused(
                early(&Cull { camera_cut: true, min_pixels: -1.0, ..cull(&[good]) }),
                InvalidArgument,
                "min_pixels",
            );
            if !rig.gpu.features().multi_draw {
                refused(early(&cull(&[Output { first_instance: true, ..good }])), Unsupported, "firstInstance");
            }
            if !rig.backend.is_own() && !rig.backend.is_replay() {
                refused(
                    model.view.cull_early(&cull(&[good]), Commands::default()),
                    InvalidArgument,
                    "command_buffer is null",
                );
                refused(rig.context.create_buffer(4), Unsupported, "context");
            } else if rig.backend.is_own() {
                refused(rig.context.create_image(2, 2, &[0.0; 3]), InvalidArgument, "values");
            }

            model.view.cull_early(&cull(&[good]), recorder.library()).unwrap();
            let small = Depth { width: 32, ..model.depth.depth };
            refused(model.view.cull_late(Some(&small), recorder.library()), InvalidArgument, "depth");
            refused(rig.context.end_frame(), InvalidState, "late stage");
            model.view.cull_late(Some(&model.depth.depth), recorder.library()).unwrap();
        });
        assert_eq!(target.draws(), expected);
        assert_eq!(model.check().uploaded_bytes, 0);
    });
}

#[test]
fn a_refused_call_does_not_choose_the_commit_that_its_frame_sees() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let seen = world.add(cube, at(0.0, 0.0, -10.0));
        world.add(cube, at(0.0, 0.0, 10.0));
        let map = world.scene.create_group_map(&[]).unwrap();
        let view = cullis::View::new(&world.scene, &Default::default()).unwrap();
        let lists = rig.frame(|recorder| {
            refused(view.cull_early(&Cull::default(), recorder.library()), InvalidArgument, "outputs");
            refused(
                world.scene.layout(&cullis::Output { group_map: map, ..Default::default() }),
                InvalidId,
                "group map",
            );
            world.scene.commit().unwrap();
            let lists = Lists::new(rig, &world.scene);
            let cull = Cull { camera: camera(64, 64), outputs: &lists.outputs, ..Cull::default() };
            view.cull_early(&cull, recorder.library()).unwrap();
            lists
        });
        assert_eq!(lists.slots(cullis::List::All), [seen]);
    });
}

#[test]
fn more_meshes_than_a_binding_holds_are_refused_and_the_most_work() {
    let options = cullis::ContextOptions { max_binding_bytes: 1 << 17, ..Default::default() };
    each_rig_with(Setup { options, ..Setup::default() }, |rig| {
        let (mut world, most) = (World::new(rig), rig.context.info().max_meshes);
        refused(world.scene.reserve(0, most + 1), Limit, "meshes");
        world.scene.reserve(0, most).unwrap();
        let meshes: Vec<_> = (0..most).map(|_| world.mesh(&Shape::quad())).collect();
        let desc = cullis::MeshDesc { parts: &[Default::default()], ..Default::default() };
        refused(world.scene.create_mesh(&desc), Limit, "mesh");
        for &mesh in &meshes {
            world.add(mesh, at(0.0, 0.0, 10.0));
        }
        let seen = world.add(meshes[most as usize - 1], at(0.0, 0.0, -10.0));
        assert_eq!(Viewer::new(&world, camera(64, 64)).draw(&world).all, [seen]);
    });
}
