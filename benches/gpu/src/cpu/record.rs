//! Recording a frame of a scene that has not changed.

use super::medians;
use crate::backdrop::Backdrop;
use crate::spots::{Rig, Spots};
use crate::timing::Culler;
use crate::{Result, figure::Figure, instances, meter, options::Options, ours::Ours, timing::Timer, work::Work};

const SMALL: u32 = 1000;
/// A sample is the mean of the frames in one command buffer.
const FRAMES_PER_SAMPLE: i32 = 10;
const WARM_UP: u32 = 3;

/// A large scene against a small one.
pub fn measure(timer: Timer, count: u32, options: &Options) -> Result<Figure> {
    let (fields, backdrop) = ([SMALL, count].map(instances::field), Backdrop::empty());
    let depth = backdrop.depth(timer.gpu, timer.size);
    let open = |at: usize| Ours::new(timer.gpu, Work { instances: &fields[at], ..Work::default() }, &depth, options);
    let mut scenes = [open(0)?, open(1)?];

    let ([small_us, large_us], allocations) = take_turns(&timer, scenes.each_mut().map(|it| it as _))?;

    let mut uploaded = 0;
    for (ours, field) in scenes.iter_mut().zip(&fields) {
        ours.start_profile();
        timer.play(ours, 1 - timer.frames as i32..1)?;
        uploaded += ours.end_profile()?.iter().map(|frame| frame.uploaded_bytes).sum::<u64>();
        ours.check_open(field)?;
    }
    Ok(Figure::new(large_us / small_us)
        .with("small_us", small_us)
        .with("large_us", large_us)
        .with_at_most("allocations", allocations as f64, 0.0)
        .with_at_most("uploaded_bytes", uploaded as f64, 0.0))
}

/// Hundreds of lights against the camera.
pub fn measure_lights(timer: Timer, count: u32, options: &Options) -> Result<Figure> {
    let work = Work { instances: &instances::field(count), ..Work::default() };
    let mut camera = Ours::new(timer.gpu, work, &Backdrop::empty().depth(timer.gpu, timer.size), options)?;
    let [mut still, mut moving] =
        [Spots::new(&timer, work, Rig::Shared, options)?, Spots::new(&timer, work, Rig::Moving, options)?];
    let ([camera_us, lights_us, moving_us], allocations) = take_turns(&timer, [&mut camera, &mut still, &mut moving])?;
    camera.check_open(work.instances).and(still.check()).and(moving.check())?;
    Ok(Figure::new(lights_us / camera_us)
        .with("camera_us", camera_us)
        .with("lights_us", lights_us)
        .with("moving_lights_us", moving_us)
        .with_at_most("allocations", allocations as f64, 0.0))
}

/// The time that each takes to record a frame, and the allocations of all after the warm-up. They take turns, so that
/// the state of the machine affects them alike.
fn take_turns<const N: usize>(timer: &Timer, mut cullers: [&mut dyn Culler; N]) -> Result<([f64; N], u64)> {
    let mut allocations = Vec::new();
    let times = medians(WARM_UP, timer.frames.div_ceil(2), || {
        let mut times = [0.0; N];
        for (culler, time) in cullers.iter_mut().zip(&mut times) {
            meter::take();
            timer.play(*culler, 1 - FRAMES_PER_SAMPLE..1)?;
            let usage = meter::take();
            allocations.push(usage.allocations);
            *time = usage.us() / f64::from(FRAMES_PER_SAMPLE);
        }
        Ok(times)
    })?;
    Ok((times, allocations[N * WARM_UP as usize..].iter().sum()))
}
