//! What a frame of many views with every feature costs the host, once it is prewarmed and steady.

use super::support::{SIFTED, ViewPair};
use crate::support::watch::{each_watched, watch};
use crate::support::{heap::allocations, target::of_form, *};
use cullis::{Cull, Depth, Form, Frame, GroupFlags, Output, View};

#[test]
fn prewarmed_frames_of_many_views_make_no_pipeline_and_steady_ones_allocate_nothing() {
    each_watched(false, |rig, _| {
        let most = cullis::Features::all() - cullis::Features::MANY_VIEWS - cullis::Features::CELLS;
        rig.context.prewarm(most).unwrap();
        let without_sifting = watch(|watch| watch.pipelines);
        rig.context.prewarm(cullis::Features::MANY_VIEWS | most).unwrap();
        let pipelines = watch(|watch| watch.pipelines);
        assert!(pipelines > without_sifting);

        let mut crowd = Crowd::new(rig, 100);
        crowd.scatter(SIFTED / 13, 1);
        crowd.world.set_group(1, GroupFlags::BACK_TO_FRONT);
        crowd.world.scene.commit().unwrap();
        let mut pairs = Vec::from_iter((0..13).map(|number| ViewPair::varied(&crowd.world, number)));
        pairs[3].wanted = vec![Output { read_back: true, ..of_form(Form::Visibility) }, of_form(Form::BackToFront)];
        pairs[4].viewer.cull.stable_order = true;
        pairs[4].wanted.push(of_form(Form::MeshletIndices));
        for (number, pair) in pairs.iter_mut().enumerate() {
            pair.viewer.cull.camera = Optics::reaching(0.4, 0.4).camera(48, 48);
            pair.wander(number, &mut crowd.rng);
            pair.lend(&crowd.world);
        }
        let (mut outputs, room) = (Vec::from_iter(pairs.iter().map(|pair| pair.outputs(0))), rig.buffer(4800));
        outputs[1][0].gathered = room.all;
        let mut culls =
            Vec::from_iter(pairs.iter().zip(&outputs).map(|(pair, outputs)| Cull { outputs, ..pair.viewer.cull }));
        let (eye, views) = ([culls[2].camera], Vec::from_iter(pairs.iter().map(|pair| &pair.viewer.view)));
        culls[0].more_cameras = &eye;

        views[1].explain(Some(crowd.world.id(0))).unwrap();

        let mut counts = Vec::with_capacity(6);
        for _ in 0..6 {
            let mut recorder = rig.recorder();
            recorder.host();
            let before = (allocations(), watch(|watch| watch.requests));
            rig.context.begin_frame(&Frame { latency: 1, timed: true, ..Frame::default() }).unwrap();
            View::cull_early_together(&views, &culls, recorder.library()).unwrap();
            pairs.iter().for_each(|pair| pair.viewer.build_pyramids(&pair.viewer.view, 0, &mut recorder));
            views[0]
                .build_pyramid(&Depth { camera_index: 1, ..pairs[2].viewer.depth.depth }, recorder.library())
                .unwrap();
            View::cull_late_together(&views, &[], recorder.library()).unwrap();
            rig.context.end_frame().unwrap();
            views[3].visibility(|_, _| ()).unwrap();
            counts.push((allocations() - before.0, watch(|watch| watch.requests) - before.1));
            drop(recorder.submit());
        }
        assert_ne!(counts[0].0, 0, "allocations are not being counted");
        assert_eq!((&counts[4..], watch(|watch| watch.pipelines)), (&[(0, 0); 2][..], pipelines), "{counts:?}");
        let statistics = views[0].statistics().unwrap().unwrap();
        assert!(statistics.drawn_early != 0 && statistics.rejected_occlusion != 0, "{statistics:?}");
    });
}
