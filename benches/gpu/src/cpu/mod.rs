//! The rows about the CPU's time, and about memory. They count only what [`meter`](crate::meter) sees.

mod churn;
mod commits;
mod memory;
mod patch;
mod record;
mod stream;

use crate::{Result, figure::Figure, options::Options, timing::Timer};

/// Frames that are run one at a time, for the library to give back what only the first upload needed.
pub const SETTLING_FRAMES: i32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chore {
    Record,
    PatchRange,
    PatchScatter,
    Churn,
    Stream,
    Commits,
    Memory,
    Lights,
    LightsMemory,
}

/// `count` is the instances of the row's largest scene.
pub fn measure(timer: Timer, count: u32, chore: Chore, options: &Options) -> Result<Figure> {
    match chore {
        Chore::Record => record::measure(timer, count, options),
        Chore::PatchRange => patch::measure_range(timer, count, options),
        Chore::PatchScatter => patch::measure_scatter(timer, count, options),
        Chore::Churn => churn::measure(timer, count, options),
        Chore::Stream => stream::measure(timer, count, options),
        Chore::Commits => commits::measure(timer, count, options),
        Chore::Lights => record::measure_lights(timer, count, options),
        Chore::LightsMemory => crate::spots::measure_memory(timer, count, options),
        Chore::Memory => memory::measure(timer, count, options),
    }
}

/// The median of each of a sample's numbers over `repeats` samples, after `warm_up` that are not counted.
fn medians<const N: usize>(
    warm_up: u32,
    repeats: u32,
    mut sample: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let samples: Vec<_> = (0..warm_up + repeats).map(|_| sample()).collect::<Result<_>>()?;
    let column = |at: usize| samples[warm_up as usize..].iter().map(|sample| sample[at]).collect();
    Ok(std::array::from_fn(|at| crate::timing::Times::of(column(at)).median_us))
}
