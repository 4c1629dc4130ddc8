//! The memory that an instance takes. Fixed costs drop out of the difference between a scene and one of half its size.

use super::SETTLING_FRAMES;
use crate::backdrop::Backdrop;
use crate::{Result, figure::Figure, instances, meter, options::Options, ours::Ours};
use crate::{tally::Tally, timing::Timer, work::Work};

const MOST_CPU_BYTES: f64 = 128.0;
const MOST_VIEW_BYTES: f64 = 8.0;

/// The value is the scene's bytes on the GPU.
pub fn measure(timer: Timer, count: u32, options: &Options) -> Result<Figure> {
    let slopes = |spare_views, apart| -> Result<[f64; 2]> {
        let work = Work { spare_views, apart, ..Work::default() };
        let [half, whole] = [held(timer, count / 2, work, options)?, held(timer, count, work, options)?];
        Ok([0, 1].map(|side| (whole[side] - half[side]) / f64::from(count - count / 2)))
    };
    let (one, two, together) = (slopes(0, true)?, slopes(1, true)?, slopes(1, false)?);
    let [gpu, cpu] = [0, 1].map(|side| one[side] - (two[side] - one[side]));
    let a_view = |[gpu_with, cpu_with]: [f64; 2]| (gpu_with - gpu + cpu_with - cpu) / 2.0;
    // Adding zero turns a negative zero positive.
    let tenths = |bytes: f64| (bytes * 10.0).round() / 10.0 + 0.0;
    Ok(Figure::new(tenths(gpu))
        .with("gpu_bytes", tenths(gpu))
        .with_at_most("cpu_bytes", tenths(cpu), MOST_CPU_BYTES)
        .with_at_most("view_bytes", tenths(a_view(two)), MOST_VIEW_BYTES)
        .with("view_in_a_shared_call_bytes", tenths(a_view(together))))
}

/// The bytes that the library holds on the GPU and on the CPU, with the open field reserved for and in a steady state.
fn held(timer: Timer, count: u32, work: Work, options: &Options) -> Result<[f64; 2]> {
    let (instances, depth) = (&instances::field(count), Backdrop::empty().depth(timer.gpu, timer.size));
    let tally = Tally::new(timer.gpu);
    meter::take();
    let mut ours = Ours::new(timer.gpu, Work { instances, tally: Some(&tally), ..work }, &depth, options)?;
    for step in 1 - SETTLING_FRAMES..1 {
        timer.play(&mut ours, step..step + 1)?;
    }
    let held = [tally.bytes() as f64, meter::take().bytes as f64];
    ours.check_open(instances)?;
    Ok(held)
}
