//! Moving a scene to another context, as after a lost device.

use crate::support::model::{Model, Place, cube, cull};
use crate::support::{cells::with_cells, *};
use cullis::{
    Commands, Context, ContextOptions, ErrorKind, Frame, InstanceData, Output, Part, Scene, Strided, Transforms, View,
};

#[test]
fn a_scene_goes_from_device_to_device_with_every_column_and_with_or_without_cells() {
    let rigs = [(Backend::Vulkan, with_cells()), (Backend::Own, Setup::default()), (Backend::Replay, with_cells())]
        .map(|(backend, setup)| Rig::open(backend, setup));
    let mut model = Model::mixed(&rigs[0], 3000);
    let other = model.add_mesh(&[1, 2]);
    model.translate(&[0, 1, 2999], Place::Seen);
    model.name(&[3, 6], 77_777);
    model.displace(&[9], true);
    model.check();
    for (step, rig) in (0..).zip(rigs.iter().cycle().skip(1).take(4)) {
        // One edit is committed and never uploaded, one is in an abandoned frame, and one is not committed.
        model.hide(&[12 + 3 * step], true);
        model.abandon();
        model.set_mesh(&[30 + 3 * step], other);
        model.scene.commit().unwrap();
        model.remove([100 + step]);
        model.move_to(rig);
        assert_eq!(model.view.statistics().unwrap(), None);
        assert!(model.check().uploaded_bytes > 3000 * 48);
        let still = model.check();
        assert!(still.uploaded_bytes == 0 && still.rejected_occlusion != 0 && still.drawn_early != 0, "{still:?}");
        model.put(&[200 + step], Place::Seen, true);
        assert!(model.check().uploaded_bytes < 1000);
    }
    rigs.iter().for_each(|rig| rig.gpu.assert_clean());
}

#[test]
fn meshlets_and_lods_come_along_and_the_old_context_may_be_gone() {
    each_rig(|rig| {
        let Crowd { world, .. } = Crowd::new(rig, 200);
        let mut viewer = Viewer::new(&world, camera(64, 64));
        viewer.cull.detail = Some(cullis::Detail::default());
        let before = viewer.draw_parts(&world).statistics;
        world.scene.attach(&without_a_device(ContextOptions::default())).unwrap();
        assert_eq!(viewer.view.statistics().unwrap_err().kind(), ErrorKind::InvalidState);
        world.scene.attach(&rig.context).unwrap();
        let after = viewer.draw_parts(&world).statistics;
        assert!(after.meshlets.drawn_early != 0 && after.rejected_frustum != 0, "{after:?}");
        assert_eq!((after.meshlets, after.drawn_early), (before.meshlets, before.drawn_early));
    });
}

#[test]
fn a_device_that_is_too_small_is_refused_and_the_scene_stays() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, 3000);
        model.check();
        let small = without_a_device(ContextOptions { max_binding_bytes: 1 << 17, ..Default::default() });
        let error = model.scene.attach(&small).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("3000 slots"), "{error}");
        let still = model.check();
        assert!(still.uploaded_bytes == 0 && still.rejected_occlusion != 0, "{still:?}");
    });
}

#[test]
fn the_loss_of_the_librarys_own_device_is_an_error_and_the_scene_survives_it() {
    let Rig { context: lost, .. } = Rig::open(Backend::Own, Setup::default());
    let scene = Scene::new(&lost).unwrap();
    let mesh = scene.create_mesh(&cube(&[Part { index_count: 36, ..Part::default() }])).unwrap();
    let rows = [Place::Outside, Place::Seen].map(|place| place.rows(0.0, false));
    let transforms = Some(Transforms::Rows3x4((&rows).into()));
    let data = InstanceData { meshes: Some(Strided::repeat(&mesh)), transforms, ..InstanceData::default() };
    scene.create_instances(2, &data).and_then(|_| scene.commit()).unwrap();
    let view = View::new(&scene, &Default::default()).unwrap();
    let lend = |context: &Context| {
        let [commands, instances] = [20, 16].map(|size| context.create_buffer(size).unwrap());
        Output { commands, instances, ..Output::default() }
    };
    let frame = |context: &Context, output: Output| {
        context.begin_frame(&Frame::default()).unwrap();
        let culled = view.cull_early(&cull(&[output]), Commands::default());
        context.end_frame().unwrap();
        let mut words = [0u8; 8];
        culled.and_then(|()| context.read_buffer(output.commands.buffer, 4, &mut words[..4]))?;
        context.read_buffer(output.instances.buffer, 0, &mut words[4..]).map(|()| [words[0], words[4]])
    };
    let output = lend(&lost);
    assert_eq!(frame(&lost, output), Ok([1, 1]));

    lost.wgpu_device().unwrap().0.destroy();
    let failures = [lost.wait().err(), frame(&lost, output).err(), lost.create_buffer(4).err()];
    assert_eq!(failures.map(|error| error.map(|it| it.kind())), [Some(ErrorKind::DeviceLost); 3]);
    drop(lost);

    let rig = Rig::open(Backend::Own, Setup::default());
    scene.attach(&rig.context).unwrap();
    assert_eq!(frame(&rig.context, lend(&rig.context)), Ok([1, 1]));
}

#[test]
fn a_scene_that_is_more_than_one_staging_buffer_arrives_whole() {
    each_rig(|rig| {
        const COUNT: u32 = 1_200_000;
        let scene = Scene::new(&rig.context).unwrap();
        let mesh = scene.create_mesh(&cube(&[Part { index_count: 36, ..Part::default() }])).unwrap();
        let seen = [7, COUNT - 1];
        let places = (0..COUNT).map(|slot| if seen.contains(&slot) { Place::Seen } else { Place::Outside });
        let (rows, values) = (Vec::from_iter(places.map(|it| it.rows(0.0, false))), Vec::from_iter(5..COUNT + 5));
        let data = InstanceData {
            meshes: Some(Strided::repeat(&mesh)),
            transforms: Some(Transforms::Rows3x4((&rows).into())),
            user_values: Some((&values).into()),
            ..InstanceData::default()
        };
        scene.create_instances(COUNT, &data).and_then(|_| scene.commit()).unwrap();
        let view = View::new(&scene, &Default::default()).unwrap();
        let target = crate::support::target::Target::of_form(rig, &scene, cullis::Form::Batches);
        rig.frame(|recorder| view.cull_early(&cull(&[target.output]), recorder.library()).unwrap());
        assert!(view.statistics().unwrap().unwrap().uploaded_bytes > 64 << 20);
        assert_eq!(target.values(), seen.map(|slot| slot + 5));
    });
}
