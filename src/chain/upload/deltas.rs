//! Sends the changes of columns: long runs as copies, and the rest through a kernel.

use crate::{
    chain::common::{Planner, Shader},
    error::Result,
    gpu::ScatterConstants,
    plan::{Region, Role, Scope},
    scene::{Delta, LONG_RUN, NewRows},
};
use std::ops::Range;

/// Set aside with the copies, so that the steps after them do not double a long list.
pub const SPARE_STEPS: usize = 64;

/// Says whether there were any.
pub fn copy_long_runs(planner: &mut Planner<'_>, delta: &Delta, column: Region) -> Result<bool> {
    let width = delta.width();
    for run in delta.long_runs() {
        planner.plan.steps.try_reserve(SPARE_STEPS)?;
        let staged = planner.plan.staging.share(delta.values(), std::iter::once(run.start * width..run.end * width))?;
        let first = u64::from(delta.indices()[run.start]) * width as u64;
        planner.plan.copy(staged, column.words(first, staged.size / 4));
    }
    Ok(!delta.long_runs().is_empty())
}

pub fn scatter_short_runs(planner: &mut Planner<'_>, delta: &Delta, column: Region) -> Result<()> {
    let width = delta.width();
    let words = between_long_runs(delta).map(|places| places.start * width..places.end * width);
    let values = planner.plan.staging.share(delta.values(), words)?;
    let indices = between_long_runs(delta).flat_map(|places| &delta.indices()[places]).copied();
    scatter(planner, (indices, values), width as u32, column)
}

/// The same for several columns of one buffer, each with its first row there, in one dispatch.
pub fn scatter_sections<'a>(
    planner: &mut Planner<'_>,
    sections: impl Iterator<Item = (&'a Delta, u32)> + Clone,
    buffer: Region,
) -> Result<()> {
    let runs = sections.flat_map(|(delta, first)| between_long_runs(delta).map(move |places| (delta, first, places)));
    let words = runs.clone().map(|(delta, _, it)| (delta.values(), it.start * delta.width()..it.end * delta.width()));
    let values = planner.plan.staging.share_all(words)?;
    let rows = runs.flat_map(|(delta, first, places)| {
        let height = delta.width() as u32 / 4;
        delta.indices()[places].iter().flat_map(move |index| first + index * height..first + (index + 1) * height)
    });
    scatter(planner, (rows, values), 4, buffer)
}

fn scatter(
    planner: &mut Planner<'_>,
    (indices, values): (impl Iterator<Item = u32>, Region),
    width: u32,
    region: Region,
) -> Result<()> {
    let constants = ScatterConstants { words: (values.size / 4) as u32, width, padding: [0; 2] };
    if constants.words != 0 {
        let indices = planner.plan.staging.copy((constants.words / width) as usize, indices)?;
        let bindings = [(Role::Indices, indices), (Role::Values, values), (Role::Destination, region)];
        planner.run(Shader::Scatter, constants.words, &constants, &bindings);
    }
    Ok(())
}

/// The places of a delta that are in no long run.
fn between_long_runs(delta: &Delta) -> impl Iterator<Item = Range<usize>> + Clone {
    let end = delta.indices().len();
    let long_runs = delta.long_runs().iter().cloned().chain(std::iter::once(end..end));
    long_runs
        .scan(0, |start, run| Some(std::mem::replace(start, run.end)..run.start))
        .filter(|places| !places.is_empty())
}

/// Sends those of the new rows of meshlets that are under `end`. The others have been freed again.
pub fn send_rows(planner: &mut Planner<'_>, new: &NewRows, end: u32, region: Region) -> Result<()> {
    let all = new.iter().filter(|(rows, _)| rows.end <= end);
    let (long, short) = (all.clone().filter(|it| it.0.len() >= LONG_RUN), all.filter(|it| it.0.len() < LONG_RUN));
    for (rows, words) in long.clone() {
        planner.plan.steps.try_reserve(SPARE_STEPS)?;
        let staged = planner.plan.staging.share(words, std::iter::once(0..words.len()))?;
        planner.plan.copy(staged, region.words(4 * u64::from(rows.start), staged.size / 4));
    }
    if long.clone().next().is_some() {
        planner.plan.barrier(Scope::COPIES, Scope::KERNELS);
    }
    let values = planner.plan.staging.share_all(short.clone().map(|(_, words)| (words, 0..words.len())))?;
    scatter(planner, (short.flat_map(|(rows, _)| rows), values), 4, region)
}
