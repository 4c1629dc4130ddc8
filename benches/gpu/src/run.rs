//! Sets a row up, and measures and checks both sides on it.

use cullis_test_host::{Gpu, vk};

use crate::backdrop::Backdrop;
use crate::baseline::Baseline;
use crate::camera::Camera;
use crate::check::Expected;
use crate::ours::Ours;
use crate::rows::Task;
use crate::timing::{Culler, Timed, Timer, Times};
use crate::{Result, instances, options::Options};

const SCREEN: [u32; 2] = [1920, 1080];
const WALL_METRES: f32 = 150.0;

/// One culler's result on a row.
pub struct Side {
    pub times: Times,
    /// How many instances the last frame drew early, and late.
    pub drawn: [usize; 2],
}

pub struct Measurement {
    pub instances: usize,
    pub ours: Side,
    pub baseline: Side,
    /// The library's own name and time for each pass, if they were asked for.
    pub passes: Vec<(&'static str, f64)>,
}

pub enum Outcome {
    Measured(Measurement),
    /// The device is too small.
    Skipped(String),
    Failed(String),
}

pub fn run(gpu: &Gpu, task: Task, options: &Options) -> Outcome {
    if let Task::Open(count) | Task::Wall(count) = task
        && let Some(reason) = too_small(gpu, count)
    {
        return Outcome::Skipped(reason);
    }
    measure(gpu, task, options).map_or_else(|error| Outcome::Failed(error.to_string()), Outcome::Measured)
}

fn too_small(gpu: &Gpu, count: u32) -> Option<String> {
    let (binding, all) = Baseline::bytes_needed(count);
    let heaps = gpu.memory_properties().memory_heaps_as_slice().iter();
    let local = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL)).map(|heap| heap.size).max();
    let needs = [
        ("a storage binding", binding, gpu.properties().limits.max_storage_buffer_range.into()),
        // The sides run in turn. Twice the baseline's memory holds either, with its outputs and its uploads.
        ("device memory", 2 * all, local.unwrap_or(0)),
    ];
    let (what, needed, limit) = needs.into_iter().find(|&(_, needed, limit)| needed > limit)?;
    Some(format!("needs {what} of {} MiB; this device has {} MiB", needed >> 20, limit >> 20))
}

fn measure(gpu: &Gpu, task: Task, options: &Options) -> Result<Measurement> {
    let (size, timed, backdrop, instances) = match task {
        Task::Pyramid(size) => (size, Timed::Pyramid, Backdrop::panels(), instances::probes(&Camera::at(0, size))),
        Task::Open(count) => (SCREEN, Timed::Frame, Backdrop::empty(), instances::field(count)),
        Task::Wall(count) => (SCREEN, Timed::Frame, Backdrop::wall(WALL_METRES), instances::field(count)),
    };
    let depth = backdrop.depth(gpu, size);
    let expected = Expected::new(&instances, &backdrop, &Camera::at(0, size));
    let timer = Timer { gpu, size, timed, frames: options.frames };
    let side = |name: &str, culler: &mut dyn Culler| -> Result<Side> {
        let times = timer.measure(culler)?;
        let drawn = culler.drawn()?;
        expected.check(&drawn.concat()).map_err(|wrong| format!("{name} {wrong}"))?;
        Ok(Side { times, drawn: drawn.map(|slots| slots.len()) })
    };

    let baseline = side("the baseline", &mut Baseline::new(gpu, &instances, &depth))?;
    let ours = side("the library", &mut Ours::new(gpu, &instances, &depth, options.plain, false)?)?;
    let mut passes = Vec::new();
    if options.passes {
        // The library's timestamps cost time, so they get a run of their own.
        let mut profiled = Ours::new(gpu, &instances, &depth, options.plain, true)?;
        timer.measure(&mut profiled)?;
        passes = profiled.pass_times(options.frames)?;
    }
    if let Some(message) = gpu.take_messages().first() {
        return Err(format!("validation failed: {message}").into());
    }
    Ok(Measurement { instances: instances.len(), ours, baseline, passes })
}
