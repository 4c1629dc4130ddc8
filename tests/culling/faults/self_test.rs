//! The self-test, on drivers that are right and on some that are made wrong.

use crate::support::watch::{each_watched, watch};
use crate::support::{model::Model, *};
use cullis::{ErrorKind, Features, Frame, SelfTest};

fn verdict(rig: &Rig, features: Features) -> SelfTest {
    rig.frame(|recorder| {
        rig.context.self_test(features, recorder.library()).unwrap();
        assert_eq!(rig.context.info().self_test, SelfTest::Pending);
    });
    rig.context.info().self_test
}

#[test]
fn it_passes_with_any_features_and_disturbs_no_scene() {
    each_rig_and_replay(|rig| {
        let (mut model, was_tuned) = (Model::mixed(rig, 30), rig.context.info().tuned_kernels);
        model.check();
        for features in [Features::empty(), Features::MESHLETS | Features::CELLS, Features::all()] {
            assert_eq!(verdict(rig, features), SelfTest::Passed, "{features:?}");
        }
        assert_eq!((rig.context.info().tuned_kernels, model.check().rejected_occlusion), (was_tuned, 10));
    });
}

#[test]
fn it_needs_an_open_frame_and_is_forgotten_with_an_abandoned_one() {
    each_rig_and_replay(|rig| {
        let record = || rig.context.self_test(Features::empty(), rig.recorder().library()).map_err(|it| it.kind());
        assert_eq!(record(), Err(ErrorKind::InvalidState));
        rig.context.begin_frame(&Frame::default()).unwrap();
        assert_eq!((record(), record()), (Ok(()), Err(ErrorKind::InvalidState)));
        rig.context.abandon_frame().unwrap();
        assert_eq!(rig.context.info().self_test, SelfTest::NotRun);
        assert_eq!(verdict(rig, Features::empty()), SelfTest::Passed);
    });
}

#[test]
fn a_broken_driver_with_wide_workgroups_gets_the_plain_kernels_and_then_culls_rightly() {
    each_watched(true, |rig, _| {
        let (was_tuned, mut model) = (rig.context.info().tuned_kernels, Model::mixed(rig, 300));
        model.check();
        watch(|watch| watch.drops_wide_dispatches = true);
        let first = if was_tuned { SelfTest::FellBack } else { SelfTest::Passed };
        assert_eq!((verdict(rig, Features::OCCLUSION), rig.context.info().tuned_kernels), (first, false));
        if was_tuned {
            model.forget_history();
        }
        model.check();
        assert_eq!(model.check().rejected_occlusion, 100);
        let live = watch(|watch| watch.live.len());
        assert_eq!((verdict(rig, Features::OCCLUSION), rig.context.info().tuned_kernels), (SelfTest::Passed, false));
        assert_eq!(watch(|watch| watch.live.len()), live, "the self-test keeps memory");
    });
}

#[test]
fn a_broken_driver_is_caught_whichever_one_kernel_it_does_not_run() {
    let twins = ["cull_", "prefilter", "pick_lods", "pyramid", "fit_cells", "sort"];
    // The first four read images, and the last has no twin.
    let untested =
        ["pyramid", "pyramid_multisampled", "pyramid_plain", "pyramid_plain_multisampled", "cull_depth_first"];
    let mut rig = Rig::open(Backend::Replay, Setup::default());
    let names = cullis::kernels().map(|kernel| kernel.name());
    let names =
        Vec::from_iter(names.filter(|it| twins.iter().any(|twin| it.starts_with(twin)) && !untested.contains(it)));
    assert!(names.len() > 20, "{names:?}");
    for name in names {
        let plain_kernels = name.contains("plain") || ["pyramid_level", "cull_blocks"].contains(&name);
        rig.replay_anew(Setup {
            options: cullis::ContextOptions { plain_kernels, ..Default::default() },
            ..Setup::default()
        });
        rig.replayer().skipped = name;
        let right = if plain_kernels { SelfTest::Failed } else { SelfTest::FellBack };
        assert_eq!(verdict(&rig, Features::all()), right, "{name}");
    }
}

#[test]
fn a_broken_driver_does_not_pass_on_the_answers_of_an_earlier_test() {
    let rig = Rig::open(Backend::Replay, Setup::default());
    assert_eq!(verdict(&rig, Features::empty()), SelfTest::Passed);
    rig.replayer().skipped = "*";
    assert_eq!(verdict(&rig, Features::empty()), SelfTest::FellBack);
}
