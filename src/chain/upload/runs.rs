//! Lists of what has changed, as runs of consecutive slots or places. A team of threads takes each run.

use crate::{gpu::RUN_SHIFT, scene::Delta};

const MAX_RUN: usize = 1 << (32 - RUN_SHIFT);

/// How some deltas are cut into runs.
#[derive(Clone, Copy)]
pub struct Teams {
    /// A team has 2 to this power threads.
    pub shift: u32,
    /// There are at most so many runs.
    pub most_runs: usize,
}

impl Teams {
    /// `None` if nothing has changed.
    pub fn new<'a>(deltas: impl Iterator<Item = &'a Delta> + Clone) -> Option<Self> {
        let changed: usize = deltas.clone().map(|delta| delta.indices().len()).sum();
        let joins = deltas.flat_map(|delta| delta.indices().windows(2)).filter(|pair| pair[0] + 1 == pair[1]);
        let unbroken = changed - joins.count();
        let shift = changed.checked_div(unbroken)?.min(MAX_RUN).ilog2();
        Some(Self { shift, most_runs: unbroken + (changed >> shift) })
    }

    /// None is longer than its team. A thread that took several elements in turn would hold the whole dispatch up.
    pub fn runs(self, delta: &Delta) -> impl Iterator<Item = u32> {
        let runs = delta.indices().chunk_by(|a, b| a + 1 == *b).flat_map(move |run| run.chunks(1 << self.shift));
        runs.map(|run| run[0] | (run.len() as u32 - 1) << RUN_SHIFT)
    }
}
