//! Runs a culler's frames between timestamps. Both sides go through here, so they are timed alike.

use std::ops::{Add, Range};
use std::time::{Duration, Instant};

use cullis_test_host::{Access, Commands, Gpu, Submission, Timestamps};

use crate::options::{FRAMES_TO_QUOTE, Options};
use crate::{Result, camera::Camera, clocks};

pub const SCREEN: [u32; 2] = [1920, 1080];

/// Enough that few of them follow a pause.
pub const FRAMES_PER_SUBMIT: usize = 50;
/// Less for a run too short to quote.
const WARM_UP: Duration = Duration::from_millis(100);

pub struct Frame {
    /// Counts from 1. When it starts again, every frame before has finished.
    pub number: u64,
    /// The newest frame that the GPU has finished, or 0.
    pub finished: u64,
    pub camera: Camera,
}

/// A slot, and one of its meshlets or 0.
pub type Entry = [u32; 2];

/// A two-phase culler. Each stage ends with the barrier that the next stage, and the host's draws, need.
pub trait Culler {
    /// Whatever this records is not timed.
    fn begin(&mut self, frame: &Frame, commands: &mut Commands) -> Result<()>;
    fn early(&mut self, commands: &mut Commands) -> Result<()>;
    /// In a culler that does not build it in its late stage.
    fn pyramid(&mut self, _: &mut Commands) -> Result<()> {
        Ok(())
    }
    fn late(&mut self, commands: &mut Commands) -> Result<()>;
    /// Follows the early and the late stage, in a culler whose meshlet passes are not part of those.
    fn meshlets(&mut self, _late: bool, _: &mut Commands) -> Result<()> {
        Ok(())
    }
    /// What the last frame's early and late lists draw.
    fn drawn(&self) -> Result<[Vec<Entry>; 2]>;
    /// What each of its shadow views draws.
    fn casters(&self) -> Result<Vec<Vec<Entry>>> {
        Ok(Vec::new())
    }
}

/// Which stages stand between the timestamps. All are run.
#[derive(Clone, Copy, PartialEq)]
pub enum Timed {
    Frame,
    Early,
    Pyramid,
    Meshlets,
}

type Stage = fn(&mut dyn Culler, &mut Commands) -> Result<()>;

/// A frame, in order.
const STAGES: [Stage; 5] = [
    |culler, commands| culler.early(commands),
    |culler, commands| culler.meshlets(false, commands),
    |culler, commands| culler.pyramid(commands),
    |culler, commands| culler.late(commands),
    |culler, commands| culler.meshlets(true, commands),
];

impl Timed {
    /// The first and last of each run of `STAGES` that is timed.
    fn spans(self) -> &'static [[usize; 2]] {
        match self {
            Self::Frame => &[[0, 4]],
            Self::Early => &[[0, 1]],
            Self::Pyramid => &[[2, 2]],
            Self::Meshlets => &[[1, 1], [4, 4]],
        }
    }
}

#[derive(Clone, Copy)]
pub struct Times {
    pub p10_us: f64,
    pub median_us: f64,
    pub p90_us: f64,
}

impl Times {
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let [p10_us, median_us, p90_us] = [10, 50, 90].map(|percent| samples[samples.len() * percent / 100]);
        Self { p10_us, median_us, p90_us }
    }
}

/// For two parts of a frame that were timed apart.
impl Add for Times {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            p10_us: self.p10_us + other.p10_us,
            median_us: self.median_us + other.median_us,
            p90_us: self.p90_us + other.p90_us,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Timer<'a> {
    pub gpu: &'a Gpu,
    pub size: [u32; 2],
    /// The camera at a step.
    pub path: fn(i32, [u32; 2]) -> Camera,
    pub timed: Timed,
    pub frames: u32,
}

impl<'a> Timer<'a> {
    /// Of whole frames, with the camera turning.
    pub fn new(gpu: &'a Gpu, options: &Options) -> Self {
        Self { gpu, size: SCREEN, path: Camera::at, timed: Timed::Frame, frames: options.frames }
    }

    /// That of the frame which is checked.
    pub fn last_camera(&self) -> Camera {
        (self.path)(0, self.size)
    }

    /// Runs a frame at each of the camera's `steps`, and waits for them.
    pub fn play(&self, culler: &mut dyn Culler, steps: Range<i32>) -> Result<()> {
        self.run(culler, 0, steps).map(drop)
    }

    /// Warms a culler up, then times it on the frames that end with the camera at step 0.
    pub fn measure(&self, culler: &mut dyn Culler) -> Result<Times> {
        self.measure_by(|finished, steps| self.run(culler, finished, steps))
    }

    /// The same, with another function in place of [`Timer::run`].
    pub fn measure_by(&self, mut run: impl FnMut(u64, Range<i32>) -> Result<Vec<f64>>) -> Result<Times> {
        let first = 1 - self.frames as i32;
        let lead_in = first - self.frames.min(2 * FRAMES_PER_SUBMIT as u32) as i32..first;
        // The first frame uploads and compiles, which must not count towards the warm-up.
        let mut finished = run(0, lead_in.start - 1..lead_in.start)?.len() as u64;
        let (start, warm_up) = (Instant::now(), WARM_UP * self.frames.min(FRAMES_TO_QUOTE) / FRAMES_TO_QUOTE);
        while finished == 1 || start.elapsed() < warm_up {
            finished += run(finished, lead_in.clone())?.len() as u64;
        }
        // The timed frames follow others with no pause.
        Ok(Times::of(run(finished, lead_in.start..1)?.split_off(lead_in.len())))
    }

    /// The time of a frame at each of the camera's `steps`.
    fn run(&self, culler: &mut dyn Culler, mut finished: u64, steps: Range<i32>) -> Result<Vec<f64>> {
        let steps: Vec<i32> = steps.collect();
        let stamps = 2 * self.timed.spans().len();
        let timestamps = self.gpu.timestamps((stamps * steps.len()) as u32).ok_or("the device has no timestamps")?;
        let (mut number, mut index) = (finished, 0);
        let mut in_flight: Option<(Submission, u64)> = None;
        for batch in steps.chunks(FRAMES_PER_SUBMIT) {
            let mut commands = self.gpu.commands();
            for &step in batch {
                number += 1;
                culler.begin(&Frame { number, finished, camera: (self.path)(step, self.size) }, &mut commands)?;
                self.record(culler, &mut commands, &timestamps, index)?;
                index += stamps as u32;
            }
            clocks::keep_up(self.gpu);
            if let Some((previous, last)) = in_flight.replace((commands.submit(), number)) {
                previous.wait();
                finished = last;
            }
        }
        drop(in_flight);
        let frame_us = |frame: &[f64]| frame.chunks(2).map(|pair| pair[1] - pair[0]).sum();
        Ok(timestamps.read_us().chunks(stamps).map(frame_us).collect())
    }

    fn record(
        &self,
        culler: &mut dyn Culler,
        commands: &mut Commands,
        timestamps: &Timestamps,
        mut index: u32,
    ) -> Result<()> {
        let spans = self.timed.spans();
        for (at, stage) in STAGES.iter().enumerate() {
            if spans.iter().any(|span| span[0] == at) {
                // Nothing from before may still be running, or it would be timed, or hide what is.
                commands.barrier(Access::ALL, Access::ALL);
                commands.timestamp(timestamps, index);
            }
            stage(culler, commands)?;
            if spans.iter().any(|span| span[1] == at) {
                commands.timestamp(timestamps, index + 1);
                commands.barrier(Access::ALL, Access::ALL);
                index += 2;
            }
        }
        commands.barrier(Access::ALL, Access::ALL);
        Ok(())
    }
}
