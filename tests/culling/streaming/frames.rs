//! Pages and the frames that are in flight.

use crate::support::pager::{BALL, FINE, Pager, numbers, resident, tag, viewer, wanted};
use crate::support::target::{Target, of_form};
use crate::support::{errors::refused, *};
use cullis::{ContextOptions, Cull, ErrorKind, Form, Frame, Occlusion};

/// The ball from near by, with all that the view wants. The page is one that it draws and that can go.
fn served<'r>(rig: &'r Rig) -> (World<'r>, Pager, Viewer<'r>, u32) {
    let mut world = World::new(rig);
    let mut pager = Pager::new(&mut world, &*BALL);
    world.add(pager.id, at(0.0, 0.0, -2.0));
    let mut viewer = viewer(&world, camera(200, 200), FINE);
    viewer.frame_parts(&world);
    pager.serve(&mut world, &viewer.view);
    let last = BALL.page_of(*viewer.frame_parts(&world).of(0).last().unwrap());
    for page in (last + 1..BALL.page_count()).rev() {
        _ = pager.evict(&world, page);
    }
    viewer.frame_parts(&world);
    world.scene.released_pages(usize::MAX).unwrap();
    (world, pager, viewer, last)
}

fn released(world: &World) -> Vec<u32> {
    numbers(&world.scene.released_pages(usize::MAX).unwrap())
}

#[test]
fn a_page_is_released_only_when_no_frame_can_draw_it() {
    each_rig_and_replay(|rig| {
        let (mut world, mut pager, viewer, page) = served(rig);
        let targets = [(); 2].map(|()| Target::new(rig, &world.scene, of_form(Form::MeshletList)));
        let draws_it = |target: &Target| target.pairs().iter().any(|pair| BALL.page_of(pair[1]) == page);
        let cull = |target: &Target, recorder: &mut Recorder| {
            let cull = Cull { outputs: &[target.output], occlusion: Occlusion::Off, ..viewer.cull };
            viewer.view.cull_early(&cull, recorder.library()).unwrap();
            rig.context.end_frame().unwrap();
        };

        // The frame has seen the scene with the page, and is recorded only after it has gone.
        let (first, mut recorder) = (rig.context.begin_frame(&Frame::default()).unwrap(), rig.recorder());
        world.scene.layout(&targets[0].output).unwrap();
        pager.evict(&world, page).unwrap();
        assert_eq!(released(&world), [0; 0], "before the commit");
        world.scene.commit().unwrap();
        assert_eq!(released(&world), [0; 0], "while the frame is open");
        cull(&targets[0], &mut recorder);
        drop(recorder.submit());
        // Its culling has finished, but the host's draws may not have.
        assert_eq!(released(&world), [0; 0], "while the frame is in flight");
        refused(pager.try_load(&mut world, page), ErrorKind::InvalidState, "frames in flight may still draw it");

        rig.finished(first);
        let (second, mut recorder) = (rig.context.begin_frame(&Frame::default()).unwrap(), rig.recorder());
        cull(&targets[1], &mut recorder);
        assert_eq!(world.scene.released_pages(0).unwrap(), []);
        let pages = world.scene.released_pages(9).unwrap();
        assert_eq!(
            Vec::from_iter(pages.iter().map(|it| (it.mesh, it.number, it.user_value))),
            [(pager.id, page, tag(page))]
        );
        assert_eq!(released(&world), [0; 0], "it is given once");
        drop(recorder.submit());
        rig.finished(second);
        assert_eq!(targets.each_ref().map(draws_it), [true, false]);
        assert!(numbers(&wanted(&viewer.view)).contains(&page));
        pager.load(&mut world, [page]);
    });
}

#[test]
fn a_host_that_gives_only_its_latency_gets_its_pages_back() {
    let context = without_a_device(ContextOptions::default());
    let scene = cullis::Scene::new(&context).unwrap();
    let part = [cullis::Part::default()];
    let (all, bounds) = (BALL.import(), BALL.bounds);
    let desc = cullis::MeshDesc { bounds, parts: &part, meshlets: &[all], streamed: true, ..Default::default() };
    let mesh = scene.create_mesh(&desc).unwrap();
    let page = cullis::PageDesc { parts: &part, meshlets: &[all.page(1).unwrap()], ..Default::default() };
    scene.load_page(mesh, 1, &page).unwrap();
    let frame = || {
        scene.commit().unwrap();
        context.begin_frame(&Frame { latency: 3, ..Frame::default() }).unwrap();
        scene.layout(&Default::default()).unwrap();
        context.end_frame().unwrap();
        scene.released_pages(9).unwrap().len()
    };
    assert_eq!([frame(), frame()], [0, 0]);
    scene.evict_page(mesh, 1).unwrap();
    assert_eq!([frame(), frame(), frame(), frame()], [0, 0, 1, 0]);
    scene.load_page(mesh, 1, &page).unwrap();
    assert_eq!(frame(), 0);
    scene.destroy_mesh(mesh).unwrap();
    assert_eq!([frame(), frame(), frame(), frame()], [0, 0, 1, 0]);
}

#[test]
fn what_an_abandoned_frame_saw_reaches_the_next() {
    each_rig(|rig| {
        let (world, mut pager, mut viewer, page) = served(rig);
        pager.evict(&world, page).unwrap();
        world.scene.commit().unwrap();
        rig.context.begin_frame(&Frame::default()).unwrap();
        let mut recorder = rig.recorder();
        world.scene.upload(recorder.library()).unwrap();
        drop(recorder);
        rig.context.abandon_frame().unwrap();
        let cut = viewer.draw_parts(&world).of(0);
        assert!(!cut.is_empty() && cut.iter().all(|&meshlet| BALL.page_of(meshlet) != page));
        assert_eq!(released(&world), [page]);
    });
}

#[test]
fn pages_come_along_to_another_context() {
    each_rig(|rig| {
        let (world, mut pager, mut viewer, page) = served(rig);
        pager.evict(&world, page).unwrap();
        viewer.cull.occlusion = Occlusion::Off;
        viewer.lending = Lending::Every;
        let before = viewer.frame_parts(&world).all;
        world.scene.attach(&without_a_device(ContextOptions::default())).unwrap();
        world.scene.attach(&rig.context).unwrap();
        assert_eq!((wanted(&viewer.view), released(&world)), (vec![], vec![page]));
        assert_eq!(viewer.frame_parts(&world).all, before);
        assert!(numbers(&wanted(&viewer.view)).contains(&page));
    });
}

#[test]
fn a_mesh_that_goes_releases_its_pages_and_leaves_no_request() {
    each_rig(|rig| {
        for replaces in [false, true] {
            let (mut world, mut pager, mut viewer, page) = served(rig);
            let (old, loaded) = (pager.id, Vec::from_iter(pager.places.keys().map(|&page| (page, tag(page)))));
            pager.evict(&world, page).unwrap();
            viewer.frame_parts(&world);
            // The new mesh gets the numbers that the view has reported.
            if replaces {
                world.replace_compound(pager.id, pager.mesh.clone());
                pager.places.clear();
            } else {
                world.remove_mesh(pager.id);
                pager = Pager::new(&mut world, &*BALL);
                world.add(pager.id, at(0.0, 0.0, -2.0));
            }
            assert_eq!((wanted(&viewer.view), resident(&viewer.view)), (vec![], vec![]));
            let coarse = viewer.draw_parts(&world).of(0);
            assert!(!coarse.is_empty() && coarse.iter().all(|&meshlet| BALL.page_of(meshlet) == 0));
            assert!(pager.serve(&mut world, &viewer.view).contains(&page));
            let mut gone = world.scene.released_pages(usize::MAX).unwrap();
            gone.sort_by_key(|it| it.number);
            assert!(gone.iter().all(|it| it.mesh == old) && wanted(&viewer.view).is_empty());
            assert_eq!(Vec::from_iter(gone.iter().map(|it| (it.number, it.user_value))), loaded);
            assert!(viewer.draw_parts(&world).of(0).iter().any(|&meshlet| BALL.page_of(meshlet) == page));
        }
    });
}
