//! Where an output's draws go, and how much room they can take.

use super::{
    command_shares::{CommandShares, Shares},
    output::Output,
    ranges::OutputSizes,
    spec::{DrawRange, Source, Target},
    target::resolve,
};
use crate::{
    error::Result,
    gpu::START_SENT,
    scene::{Batch, Layouts, Summary},
};
use std::sync::Arc;

/// Where the draws of an output go, as of one commit.
#[derive(Clone, Debug)]
pub struct OutputLayout {
    layouts: Arc<Layouts>,
    target: Target,
    /// If the CPU shares the room out.
    shares: Option<Shares>,
}

impl OutputLayout {
    /// `frame` is the open one, if any.
    pub(crate) fn new(summary: &Summary, output: &Output, all: &mut CommandShares, frame: Option<u64>) -> Result<Self> {
        let target = resolve(output, summary).map_err(|error| error.about("output"))?;
        let shares =
            (target.start() == START_SENT).then(|| all.for_host(summary, target.map, target.entry_room(), frame));
        Ok(Self { layouts: summary.layouts.clone(), target, shares: shares.transpose()? })
    }

    /// For one form and group map, it differs whenever anything else here does. It is never zero.
    pub fn version(&self) -> u64 {
        // What the scene's own version does not cover. Both are under 2^32.
        let rest = match (&self.shares, self.target.spec.source) {
            (Some(shares), _) => shares.version.into(),
            (_, Source::Meshlets) => self.target.full.entries.min(self.target.entry_room().into()),
            (_, Source::Survivors) => self.target.full.entries,
            (_, Source::Ranked | Source::Sorted) => 0,
        };
        self.layouts.version ^ rest << 32
    }

    /// Sizes that cannot overflow. In the meshlet forms that is every meshlet of every instance.
    pub fn sizes(&self) -> OutputSizes {
        self.target.sizes(self.target.full)
    }

    /// The multi-draws, sorted by group and winding.
    pub fn ranges(&self) -> impl ExactSizeIterator<Item = DrawRange> {
        let (target, layout) = (&self.target, &self.layouts.by_map[self.target.map]);
        (0..target.full.ranges as usize).map(|at| (target.spec.draw_range)(target, layout, self.shares.as_ref(), at))
    }

    /// The batches. In the batches form, each has the command of its own index. The meshlet forms have none.
    pub fn batches(&self) -> &[Batch] {
        &self.layouts.by_map[self.target.map].batches[..self.target.full.batches as usize]
    }
}
