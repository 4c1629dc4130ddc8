//! Calls of several views that are refused, and change none of them.

use super::support::{ViewPair, choose, frame};
use crate::support::{errors::refused, target::of_form, walls::paint_wall, *};
use cullis::{Camera, Cull, Depth, ErrorKind::*, Form, Shadow, View};

#[test]
fn a_refused_call_changes_none_of_its_views() {
    each_rig(|rig| {
        let (mut crowd, other) = (Crowd::new(rig, 200), World::new(rig));
        let mut pairs = [(); 3].map(|()| ViewPair::new(&crowd.world, camera(48, 48), vec![of_form(Form::Batches)]));
        pairs.iter().for_each(|pair| paint_wall(&pair.viewer, 10.0, |x, _, _| x < 24));
        frame(&crowd.world, &mut pairs, &[0, 1, 2]);
        crowd.scatter(50, 4);
        let chosen = choose(&crowd.world, &mut pairs, &[0, 1, 2]);
        let (outputs, views) = ([0, 1, 2].map(|at| chosen[at].outputs(0)), [0, 1, 2].map(|at| &chosen[at].viewer.view));
        // Had any of these been taken up, its view would have lost its history.
        let good = outputs.each_ref().map(|outputs| Cull { outputs, camera_cut: true, ..chosen[0].viewer.cull });
        let (stranger, eyes) = (View::new(&other.scene, &Default::default()).unwrap(), [good[0].camera; 16]);
        let broken = Camera { view: [f32::NAN; 16], ..eyes[0] };
        let lit = |shadow| Cull { shadow: Some(shadow), ..good[2] };
        rig.frame(|recorder| {
            let mut early =
                |views: &[&View], culls: &[Cull]| View::cull_early_together(views, culls, recorder.library());
            refused(early(&[], &[]), InvalidArgument, "views is empty");
            refused(early(&[views[0]; 1025], &vec![good[0]; 1025]), Limit, "1025");
            refused(early(&views, &good[..2]), InvalidArgument, "culls");
            refused(early(&[views[0], views[1], views[0]], &good), InvalidArgument, "view 2 repeats view 0");
            refused(early(&[views[0], views[1], &stranger], &good), InvalidArgument, "another scene");
            for (last, kind, words) in [
                (Cull { outputs: &[], ..good[2] }, InvalidArgument, "view 2: outputs"),
                (good[0], InvalidArgument, "overlap"),
                (Cull { camera: broken, ..good[2] }, InvalidArgument, "view 2: camera.view"),
                (Cull { more_cameras: &[broken], ..good[2] }, InvalidArgument, "camera 1: camera.view"),
                (Cull { more_cameras: &eyes, ..good[2] }, Limit, "17 cameras"),
                (
                    Cull { camera: Camera { clip_planes: [[f32::NAN; 4]; 8], ..eyes[0] }, ..good[2] },
                    InvalidArgument,
                    "clip_planes",
                ),
                (lit(Shadow { viewer: Some(broken), ..Shadow::default() }), InvalidArgument, "shadow.viewer"),
                (lit(Shadow { filter_radius: -1.0, ..Shadow::default() }), InvalidArgument, "filter_radius"),
                (lit(Shadow { receiver_margin: f32::NAN, ..Shadow::default() }), InvalidArgument, "receiver_margin"),
            ] {
                refused(early(&views, &[good[0], good[1], last]), kind, words);
            }
            refused(View::cull_late_together(&views, &[], recorder.library()), InvalidState, "no early stage");
        });
        let many = Vec::from_iter((0..65).map(|_| View::new(&crowd.world.scene, &Default::default()).unwrap()));
        let targets = Vec::from_iter(many.iter().map(|_| crowd.world.target(of_form(Form::Batches))));
        let lent = Vec::from_iter(targets.iter().map(|it| [it.output]));
        let culls = Vec::from_iter(lent.iter().map(|outputs| Cull { outputs, more_cameras: &eyes[1..], ..good[0] }));
        let call =
            |recorder: &mut Recorder| View::cull_early_together(&Vec::from_iter(&many), &culls, recorder.library());
        refused(rig.frame(call), Limit, "1040 cameras");
        let all = frame(&crowd.world, &mut pairs, &[0, 1, 2]);
        assert!(all.iter().all(|it| it.rejected_occlusion != 0 && it.drawn_early != 0), "{all:?}");
    });
}

#[test]
fn the_late_stage_of_a_call_needs_every_pyramid_of_every_camera() {
    each_rig(|rig| {
        let crowd = Crowd::new(rig, 200);
        let mut pairs = [(); 2].map(|()| ViewPair::new(&crowd.world, camera(48, 48), vec![of_form(Form::Batches)]));
        pairs[1].viewer.eyes.push(Viewer::new(&crowd.world, camera(48, 48)));
        pairs.iter().flat_map(|pair| pair.viewer.each_eye()).for_each(|eye| paint_wall(eye, 10.0, |_, _, _| false));
        let whole = frame(&crowd.world, &mut pairs, &[0, 1]);
        pairs.iter().flat_map(|pair| pair.viewer.each_eye()).for_each(|eye| paint_wall(eye, 10.0, |_, _, _| true));
        let (views, outputs) = (pairs.each_ref().map(|it| &it.viewer.view), pairs.each_ref().map(|it| it.outputs(0)));
        let (cull, depth) = (pairs[0].viewer.cull, pairs[0].viewer.depth.depth);
        let culls = [
            Cull { outputs: &outputs[0], ..cull },
            Cull { outputs: &outputs[1], more_cameras: &[cull.camera], ..cull },
        ];
        rig.frame(|recorder| {
            View::cull_early_together(&views, &culls, recorder.library()).unwrap();
            refused(View::cull_early_together(&views, &culls, recorder.library()), InvalidState, "late stage");
            views.iter().for_each(|view| view.build_pyramid(&depth, recorder.library()).unwrap());
            refused(View::cull_late_together(&views, &[], recorder.library()), InvalidState, "camera 1");
            let mut late = |depths: &[&[Depth]]| View::cull_late_together(&views, depths, recorder.library());
            refused(late(&[&[depth]]), InvalidArgument, "depths holds 1, and views 2");
            refused(late(&[&[], &[depth; 2]]), InvalidArgument, "view 1: depths has two");
            refused(rig.context.end_frame(), InvalidState, "late");
            refused(
                views[1].build_pyramid(&Depth { camera_index: 2, ..depth }, recorder.library()),
                InvalidArgument,
                "depth.camera_index",
            );
            pairs[1].viewer.build_pyramids(views[1], 1, recorder);
            View::cull_late_together(&views, &[], recorder.library()).unwrap();
        });
        for (view, whole) in views.into_iter().zip(whole) {
            let now = view.statistics().unwrap().unwrap();
            assert!(now.drawn_late != 0 && now.drawn_early + now.drawn_late == whole.drawn_early, "{now:?}");
        }
    });
}
