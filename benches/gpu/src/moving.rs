//! The rows in which instances move.
//!
//! A frame's time is that of its stages, between the benchmark's timestamps, plus the upkeep that the library reports.
//! The library's timestamps would slow the stages, so the upkeep is read from the frames that follow the timed ones.

use cullis::Statistics;
use cullis_test_host::Commands;

use crate::backdrop::Backdrop;
use crate::baseline::Baseline;
use crate::check::Expected;
use crate::crowd::{Crowd, Motion, Moves};
use crate::setup::{Measurement, Side};
use crate::timing::{Culler, Entry, Frame, Timer, Times};
use crate::{Result, figure::Figure, instances, meter, options::Options, ours::Ours, work::Work};

/// For each timed frame. By default that is 10,000 frames of walking, and as many teleports as there are instances.
const DRIFT_WALKING: u32 = 50;
const DRIFT_TELEPORTING: u32 = 5;

struct Animated<'a> {
    ours: Ours<'a>,
    crowd: Crowd,
    is_moving: bool,
    /// Kept for their storage.
    moves: Vec<Moves>,
}

/// The library at one point of the row.
struct Stage {
    /// With the upkeep.
    side: Side,
    upkeep: Times,
    worst_upkeep_us: f64,
    transfer_us: f64,
    /// The mean of all that the library does on the CPU in a frame, patches included.
    cpu_us: f64,
}

pub fn measure(timer: Timer, count: u32, motion: Motion, options: &Options) -> Result<Measurement> {
    let (field, backdrop) = (instances::field(count), Backdrop::street());
    let depth = backdrop.depth(timer.gpu, timer.size);
    let ours = Ours::new(timer.gpu, Work { instances: &field, ..Work::default() }, &depth, options)?;
    let crowd = Crowd::new(&field, ours.ids.clone(), motion);
    let mut animated = Animated { ours, crowd, is_moving: false, moves: Vec::new() };

    let still = animated.measure(timer, &backdrop)?;
    animated.is_moving = true;
    let fresh = animated.measure(timer, &backdrop)?;
    let (length, hurried) = match motion {
        Motion::Walk => (DRIFT_WALKING * timer.frames, options.drift),
        Motion::Teleport => (DRIFT_TELEPORTING * timer.frames, None),
    };
    let left = length.saturating_sub(animated.crowd.frames);
    let frames = hurried.map_or(left, |frames| frames.min(left));
    let pace = if frames == 0 { 1.0 } else { left as f32 / frames as f32 };
    animated.drift(timer, frames, pace)?;
    let drift_frames = animated.crowd.frames;
    let drifted = animated.measure(timer, &backdrop)?;
    animated.ours.check_transforms(&animated.crowd.instances)?;

    let us = |stage: &Stage| stage.side.times.median_us;
    let mut figure = Figure::new(us(&fresh).max(us(&drifted)) / us(&still)).with("still_us", us(&still));
    for (name, stage) in [("moving", &fresh), ("drifted", &drifted)] {
        figure = figure
            .with(format!("{name}_us"), us(stage))
            .with(format!("{name}_upkeep_us"), stage.upkeep.median_us)
            .with(format!("{name}_worst_upkeep_us"), stage.worst_upkeep_us)
            .with(format!("{name}_transfer_us"), stage.transfer_us)
            .with(format!("{name}_cpu_us"), stage.cpu_us);
    }
    let figure = Some(figure.with("drift_frames", drift_frames.into()).with("drift_pace", pace.into()));

    // The flat design has no upkeep, so it takes the same time whether or not anything moves.
    let instances = &animated.crowd.instances;
    let baseline = options.baseline(|| {
        let mut baseline = Baseline::new(timer.gpu, instances, None, &depth);
        let times = timer.measure(&mut baseline)?;
        let expected = Expected::new(instances, &backdrop, &timer.last_camera());
        Side::checked("the baseline", baseline.drawn()?, times, |drawn| expected.check(drawn))
    })?;
    let worse = if us(&fresh) > us(&drifted) { fresh } else { drifted };
    Ok(Measurement { baseline, figure, ..Measurement::new(field.len(), worse.side) })
}

impl Animated<'_> {
    fn measure(&mut self, timer: Timer, backdrop: &Backdrop) -> Result<Stage> {
        let stages = timer.measure(self)?;
        let expected = Expected::new(&self.crowd.instances, backdrop, &timer.last_camera());
        let side = Side::checked("the library", self.drawn()?, stages, |drawn| expected.check(drawn))?;
        let statistics = Some(self.ours.statistics()?);

        self.ours.start_profile();
        meter::take();
        timer.play(self, 1..1 + timer.frames as i32)?;
        let cpu_us = meter::take().us() / f64::from(timer.frames);
        let profile = self.ours.end_profile()?;
        if self.is_moving && profile.iter().all(|frame| frame.upkeep_ns == 0) {
            return Err("instances moved, and the library reported no time for upkeep".into());
        }
        let us = |ns: fn(&Statistics) -> u64| Vec::from_iter(profile.iter().map(|frame| ns(frame) as f64 / 1e3));
        let upkeep = us(|frame| frame.upkeep_ns);
        let (worst_upkeep_us, upkeep) = (upkeep.iter().copied().fold(0.0, f64::max), Times::of(upkeep));
        let transfer_us = Times::of(us(|frame| frame.upload_ns)).median_us;
        Ok(Stage {
            side: Side { times: stages + upkeep, statistics, ..side },
            upkeep,
            worst_upkeep_us,
            transfer_us,
            cpu_us,
        })
    }

    /// Runs frames that patch, commit and upload but do not cull. Each frame's moves are worked out during the one before.
    fn drift(&mut self, timer: Timer, frames: u32, pace: f32) -> Result<()> {
        let (camera, mut next, mut finished, mut in_flight) = (timer.last_camera(), Vec::new(), 0, None);
        if frames != 0 {
            self.crowd.advance(pace, &mut next);
        }
        for number in 1..=u64::from(frames) {
            std::mem::swap(&mut self.moves, &mut next);
            let mut commands = timer.gpu.commands();
            rayon::in_place_scope(|scope| {
                if number < frames.into() {
                    scope.spawn(|_| self.crowd.advance(pace, &mut next));
                }
                begin(&mut self.ours, &self.moves, &Frame { number, finished, camera }, &mut commands)
            })?;
            self.ours.end_unculled()?;
            if let Some(previous) = in_flight.replace(commands.submit()) {
                previous.wait();
                finished = number - 1;
            }
        }
        Ok(())
    }
}

fn begin(ours: &mut Ours, moves: &[Moves], frame: &Frame, commands: &mut Commands) -> Result<()> {
    moves.iter().try_for_each(|moves| moves.patch(&ours.scene))?;
    ours.begin(frame, commands)?;
    ours.upload(commands)
}

impl Culler for Animated<'_> {
    fn begin(&mut self, frame: &Frame, commands: &mut Commands) -> Result<()> {
        if self.is_moving {
            self.crowd.advance(1.0, &mut self.moves);
        }
        begin(&mut self.ours, &self.moves, frame, commands)
    }

    fn early(&mut self, commands: &mut Commands) -> Result<()> {
        self.ours.early(commands)
    }

    fn pyramid(&mut self, commands: &mut Commands) -> Result<()> {
        self.ours.pyramid(commands)
    }

    fn late(&mut self, commands: &mut Commands) -> Result<()> {
        self.ours.late(commands)
    }

    fn drawn(&self) -> Result<[Vec<Entry>; 2]> {
        self.ours.drawn()
    }
}
