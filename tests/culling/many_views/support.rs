//! Views that are culled together, each beside a twin that is culled by itself.

use crate::support::target::{FORMS, GUARD, Target, assert_same, of_form};
use crate::support::{meshlet_target::MESHLET_FORMS, rng::Draw, walls::paint_wall, *};
use cullis::{BufferRange, Cull, Detail, Form, List, Occlusion, Output, Shadow, Statistics, View};
use fastrand::Rng;

/// Slots times views from which one pass reads the slots for all the views.
pub const SIFTED: u32 = 1 << 18;

/// A view that is culled with others in one call, and its twin that is culled alone.
pub struct ViewPair<'r> {
    pub viewer: Viewer<'r>,
    pub wanted: Vec<Output>,
    /// The view's, then the twin's.
    pub targets: [Vec<Target<'r>>; 2],
    pub most_list_bytes: u64,
    /// While the view writes to shared buffers, in place of its targets.
    shared: Option<Vec<Output>>,
    twin: View,
}

impl<'r> ViewPair<'r> {
    pub fn new(world: &World<'r>, camera: cullis::Camera, wanted: Vec<Output>) -> Self {
        let (viewer, twin) = (Viewer::new(world, camera), View::new(&world.scene, &Default::default()).unwrap());
        paint_wall(&viewer, 1.0, |_, _, _| true);
        Self { viewer, wanted, targets: Default::default(), most_list_bytes: u64::MAX, shared: None, twin }
    }

    /// Each number has another mix of settings and outputs.
    pub fn varied(world: &World<'r>, number: usize) -> Self {
        let ordinary = of_form(FORMS[number / 2 % 3]);
        let wanted = match number % 4 {
            0 => vec![ordinary, of_form(MESHLET_FORMS[number / 4 % 3])],
            1 => vec![of_form(Form::Batches)],
            2 => vec![Output { list: List::Early, ..ordinary }, Output { list: List::Late, ..ordinary }],
            _ => vec![ordinary],
        };
        let mut pair = Self::new(world, camera(48, 48), wanted);
        let cull = &mut pair.viewer.cull;
        cull.skip_layers = [0, 1, 6, 0, 4][number % 5];
        cull.detail = (number % 3 != 1).then_some(Detail { hysteresis: 0.3, ..Detail::default() });
        cull.occlusion = [Occlusion::Off, Occlusion::LastFrame].get((number + 2) % 7).copied().unwrap_or_default();
        cull.shadow = (number % 6 == 3).then_some(Shadow { viewer: Some(camera(64, 64)), ..Shadow::default() });
        (cull.stable_order, cull.weigh, cull.no_frustum) = (matches!(number, 28 | 36), number % 9 == 2, number == 13);
        pair
    }

    /// Moves each eye near the origin, and gives it a wall with a gap elsewhere.
    pub fn wander(&mut self, number: usize, rng: &mut Rng) {
        let ahead = Rng::with_seed(number as u64).vector(100.0);
        let mut wander = |eye: &mut Viewer, ahead| {
            eye.cull.camera = eye.cull.camera.looking(rng.vector(1.0), ahead);
            let gap = rng.u32(0..40);
            paint_wall(eye, 10.0, |x, _, _| (gap..gap + 8).contains(&x));
        };
        wander(&mut self.viewer, ahead);
        self.viewer.eyes.iter_mut().for_each(|eye| wander(eye, ahead.cross(Vec3::Y)));
    }

    /// Makes the targets again if the scene's layout has changed.
    pub fn lend(&mut self, world: &World<'r>) {
        let version = world.scene.layout(&Output::default()).unwrap().version();
        if self.targets[0].first().is_none_or(|target| target.layout.version() != version) {
            let most = self.most_list_bytes;
            let target =
                |&wanted| Target::sized(world.rig, &world.scene, wanted, 4, |it| it.instances = it.instances.min(most));
            self.targets = [(); 2].map(|()| self.wanted.iter().map(target).collect());
        }
    }

    pub fn outputs(&self, side: usize) -> Vec<Output> {
        let shared = self.shared.clone().filter(|_| side == 0);
        shared.unwrap_or_else(|| self.targets[side].iter().map(|target| target.output).collect())
    }

    #[track_caller]
    fn assert_like_twin(&self, at: usize) -> Statistics {
        let [ours, theirs] = [&self.viewer.view, &self.twin].map(|view| view.statistics().unwrap().unwrap());
        assert_eq!(ours, theirs, "view {at} of the call");
        let is_whole = ours.overflowed == 0;
        for (ours, theirs) in self.targets[0].iter().zip(&self.targets[1]) {
            if !is_whole {
                assert_eq!(ours.draws().len(), theirs.draws().len(), "view {at} of the call");
                assert!(ours.values().iter().all(|&value| value != GUARD), "view {at} draws what was not written");
            } else if ours.output.form.is_meshlets() {
                assert_same(&ours.entries(), &theirs.entries(), (at, ours.output));
            } else {
                assert_same(&ours.draws(), &theirs.draws(), (at, ours.output));
            }
        }
        ours
    }
}

/// All the stages of the views in two calls, then those of each twin.
pub fn record(pairs: &[&ViewPair], recorder: &mut Recorder) {
    let lent = Vec::from_iter(pairs.iter().map(|pair| (pair.outputs(0), pair.viewer.more_cameras())));
    let culls = pairs.iter().zip(&lent).map(|(pair, (outputs, more_cameras))| Cull {
        outputs,
        more_cameras,
        ..pair.viewer.cull
    });
    let (culls, mut views) = (Vec::from_iter(culls), Vec::from_iter(pairs.iter().map(|pair| &pair.viewer.view)));
    View::cull_early_together(&views, &culls, recorder.library()).unwrap();
    let depths = Vec::from_iter(pairs.iter().rev().map(|pair| pair.viewer.depths()));
    views.reverse();
    View::cull_late_together(&views, &Vec::from_iter(depths.iter().map(Vec::as_slice)), recorder.library()).unwrap();
    for (pair, cull) in pairs.iter().zip(culls) {
        pair.twin.cull_early(&Cull { outputs: &pair.outputs(1), ..cull }, recorder.library()).unwrap();
        pair.viewer.build_pyramids(&pair.twin, 0, recorder);
        pair.twin.cull_late(None, recorder.library()).unwrap();
    }
}

/// Commits, and lends the chosen pairs their targets.
pub fn choose<'a, 'r>(world: &World<'r>, pairs: &'a mut [ViewPair<'r>], chosen: &[usize]) -> Vec<&'a ViewPair<'r>> {
    world.scene.commit().unwrap();
    chosen.iter().for_each(|&at| pairs[at].lend(world));
    chosen.iter().map(|&at| &pairs[at]).collect()
}

/// A frame of the chosen pairs in that order. Each must have the lists and the statistics of its twin.
#[track_caller]
pub fn frame<'r>(world: &World<'r>, pairs: &mut [ViewPair<'r>], chosen: &[usize]) -> Vec<Statistics> {
    let pairs = choose(world, pairs, chosen);
    world.rig.frame(|recorder| record(&pairs, recorder));
    pairs.iter().enumerate().map(|(at, pair)| pair.assert_like_twin(at)).collect()
}

/// The same, with the outputs of all in 1 buffer, or in 4: one for each kind of range.
#[track_caller]
pub fn shared_frame<'r>(
    world: &World<'r>,
    pairs: &mut [ViewPair<'r>],
    chosen: &[usize],
    buffers: usize,
) -> Vec<Statistics> {
    choose(world, pairs, chosen);
    let size = |target: &Target| target.buffer.host.size();
    let all = chosen.iter().flat_map(|&at| &pairs[at].targets[0]).map(size).sum();
    let (shared, mut start) = (Vec::from_iter((0..buffers).map(|_| world.rig.buffer(all))), 0);
    for &at in chosen {
        let moved = pairs[at].targets[0].iter().map(|target| {
            let mut output = target.output;
            let ranges = [&mut output.commands, &mut output.instances, &mut output.counts, &mut output.draw_map];
            for (range, to) in ranges.into_iter().zip(shared.iter().cycle()).filter(|(it, _)| it.buffer != 0) {
                *range = BufferRange { buffer: to.all.buffer, offset: start + range.offset, ..*range };
            }
            start += size(target);
            output
        });
        pairs[at].shared = Some(moved.collect());
    }
    world.rig.frame(|recorder| record(&Vec::from_iter(chosen.iter().map(|&at| &pairs[at])), recorder));

    let each = Vec::from_iter(shared.iter().map(|buffer| buffer.host.read::<u32>()));
    let mut words = (0..each[0].len()).map(|at| each.iter().map(|it| it[at]).find(|&it| it != GUARD).unwrap_or(GUARD));
    for &at in chosen {
        pairs[at].shared = None;
        for target in &pairs[at].targets[0] {
            target.buffer.host.write(0, &Vec::from_iter(words.by_ref().take(size(target) as usize / 4)));
        }
    }
    chosen.iter().map(|&at| pairs[at].assert_like_twin(at)).collect()
}
