//! A view that the host declares unchanged.

use crate::support::target::{FORMS, GUARD, Target, of_form};
use crate::support::{cells::with_cells, meshlet_target::MESHLET_FORMS, walls::paint_wall, *};
use cullis::{Cull, Detail, Form, Frame, GroupFlags, Occlusion};

fn half_walled<'r>(world: &World<'r>) -> Viewer<'r> {
    let mut viewer = Viewer::new(world, camera(64, 64));
    (viewer.cull.detail, viewer.cull.meshlet_budget, viewer.cull.unchanged) = (Some(Detail::default()), 1000, true);
    paint_wall(&viewer, 1.0, |x, _, _| x >= 32);
    viewer
}

/// What an output draws, in an order that does not depend on the cull.
fn contents(target: &Target) -> Vec<[u32; 2]> {
    let mut pairs = match target.output.form {
        Form::Visibility => Vec::from_iter(target.words()[1].iter().zip(0..).map(|(&bits, word)| [word, bits])),
        form if form.is_meshlets() => Vec::from_iter(target.entries_in_order().iter().map(|it| [it.value, it.meshlet])),
        _ => Vec::from_iter(target.draws().iter().map(|it| [it.value, it.part[1]])),
    };
    pairs.sort_unstable();
    pairs
}

fn every_form_is_written_again(rig: &Rig) {
    let Crowd { mut world, .. } = Crowd::new(rig, 300);
    world.set_group(1, GroupFlags::BACK_TO_FRONT);
    let forms = FORMS.into_iter().chain(MESHLET_FORMS).chain([Form::BackToFront, Form::Visibility]);
    for (form, stable_order) in forms.zip([false, true].into_iter().cycle()) {
        let mut viewer = half_walled(&world);
        viewer.cull.stable_order = stable_order;
        let [culled, reused] = [(); 2].map(|()| world.target(of_form(form)));
        let settled = [(); 3].map(|()| {
            culled.buffer.host.fill(GUARD);
            viewer.fill([&culled])
        });
        assert!(settled.iter().all(|it| !it.reused) && settled[2].rejected_occlusion != 0, "{form:?}");

        // A cull would now find nothing, so what comes out was not culled.
        paint_wall(&viewer, 1.0, |_, _, _| false);
        for _ in 0..2 {
            let (found, mut expected) = (viewer.fill([&reused]), settled[2]);
            (expected.frame, expected.reused) = (found.frame, true);
            assert_eq!(found, expected, "{form:?}");
            assert!(!contents(&culled).is_empty() && contents(&reused) == contents(&culled), "{form:?}");
            assert!(!stable_order || reused.all_words() == culled.all_words(), "{form:?}");
        }
    }
}

#[test]
fn the_last_result_goes_to_new_buffers_in_every_form() {
    each_rig(every_form_is_written_again);
}

#[test]
fn a_scene_with_cells_is_reused_likewise() {
    each_rig_with(with_cells(), every_form_is_written_again);
}

#[test]
fn the_result_stays_when_reserving_room_makes_the_views_buffers_grow() {
    each_rig(|rig| {
        let Crowd { world, .. } = Crowd::new(rig, 40);
        let mut viewer = Viewer::new(&world, camera(64, 64));
        (viewer.cull.occlusion, viewer.cull.unchanged) = (Occlusion::Off, true);
        let target = world.target(of_form(Form::Visibility));
        let (reused, before) = ([(); 2].map(|()| viewer.fill([&target]).reused), contents(&target));
        world.scene.reserve(60_000, 0).and_then(|()| world.scene.commit()).unwrap();
        let after = viewer.fill([&target]);
        assert_eq!((reused, after.reused, contents(&target)), ([false, true], true, before));
        assert!(after.drawn_early != 0 && after.rejected_frustum != 0, "{after:?}");
    });
}

#[test]
fn reused_frames_lose_no_pixel_and_any_change_ends_them() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let [wall, hidden, _] =
            [at(0.0, 0.0, -3.0), at(0.0, 0.0, -30.0), at(9.0, 0.0, -11.0)].map(|it| world.add(cube, it));
        let mut viewer = Viewer::new(&world, camera(64, 64));
        viewer.cull.unchanged = true;
        type Change<'a> = &'a dyn Fn(&mut World, &mut Viewer);
        let changes: [Change; 8] = [
            &|_, _| {},
            &|_, viewer| viewer.cull.camera = camera(64, 64).posed(at(0.1, 0.0, 0.0)),
            &|_, viewer| viewer.cull.skip_layers = 2,
            &|world, _| _ = world.add(cube, at(-9.0, 0.0, -11.0)),
            &|world, _| world.replace_mesh(cube, &Shape::cube()),
            &|_, viewer| viewer.lending = Lending::Whole,
            &|_, viewer| viewer.cull.occlusion = Occlusion::LastFrame,
            &|world, viewer| {
                let lists = Lists::new(rig, &world.scene);
                rig.context.begin_frame(&Frame::default()).unwrap();
                let cull = Cull { outputs: lists.lent(viewer.lending), ..viewer.cull };
                viewer.view.cull_early(&cull, rig.recorder().library()).unwrap();
                rig.context.abandon_frame().unwrap();
            },
        ];
        for (number, change) in changes.into_iter().enumerate() {
            change(&mut world, &mut viewer);
            let frames = [(); 4].map(|()| viewer.draw(&world));
            assert_eq!(frames.each_ref().map(|it| it.statistics.reused), [false, false, false, true], "{number}");
            assert!(frames[3].keeps(wall) && !frames[3].keeps(hidden));
        }

        viewer.cull.occlusion = Occlusion::Off;
        assert_eq!([(); 2].map(|()| viewer.draw(&world).statistics.reused), [false, true]);
        world.remove(wall);
        assert!(!viewer.draw(&world).keeps(wall));
        viewer.cull.unchanged = false;
        assert!(!viewer.draw(&world).statistics.reused);
    });
}
