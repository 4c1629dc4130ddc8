//! Recording a frame of a scene that has not changed, in a large scene against a small one.

use super::medians;
use crate::backdrop::Backdrop;
use crate::{Result, figure::Figure, instances, meter, options::Options, ours::Ours, timing::Timer, work::Work};

const SMALL: u32 = 1000;
/// A sample is the mean of the frames in one command buffer.
const FRAMES_PER_SAMPLE: i32 = 10;
const WARM_UP: u32 = 3;

pub fn measure(timer: Timer, count: u32, options: &Options) -> Result<Figure> {
    let (fields, backdrop) = ([SMALL, count].map(instances::field), Backdrop::empty());
    let depth = backdrop.depth(timer.gpu, timer.size);
    let open = |at: usize| Ours::new(timer.gpu, Work { instances: &fields[at], ..Work::default() }, &depth, options);
    let mut scenes = [open(0)?, open(1)?];

    // The scenes take turns, so that the state of the machine affects them alike.
    let mut allocations = Vec::new();
    let [small_us, large_us] = medians(WARM_UP, timer.frames.div_ceil(2), || {
        let mut record = |ours: &mut Ours| -> Result<f64> {
            meter::take();
            timer.play(ours, 1 - FRAMES_PER_SAMPLE..1)?;
            let usage = meter::take();
            allocations.push(usage.allocations);
            Ok(usage.us() / f64::from(FRAMES_PER_SAMPLE))
        };
        Ok([record(&mut scenes[0])?, record(&mut scenes[1])?])
    })?;
    let allocations: u64 = allocations[scenes.len() * WARM_UP as usize..].iter().sum();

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
