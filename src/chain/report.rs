//! Statistics, and how they are read from what a plan sends back.

use super::{Form, OutputSizes, output::Target};
use crate::{
    gpu::{self, REPORT_INSTANCES_NEEDED, REPORT_PARTS},
    limits::MAX_OUTPUTS,
    plan::{MAX_PASSES, Region},
};
use arrayvec::ArrayVec;
use std::ffi::CStr;

/// What one cull did. Each instance is counted once, under the first test that rejected it or the stage that drew it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The frame that the cull was in.
    pub frame: u64,
    /// Instances in the scene.
    pub instances: u32,
    /// Hidden, or on no layer that the view draws.
    pub rejected_layers: u32,
    /// Outside the frustum.
    pub rejected_frustum: u32,
    /// Covering no sample, or under the pixel threshold.
    pub rejected_size: u32,
    /// Behind other things.
    pub rejected_occlusion: u32,
    /// Kept by the early stage.
    pub drawn_early: u32,
    /// Kept by the late stage.
    pub drawn_late: u32,
    /// Left by the early stage to the late one, which drew or rejected each.
    pub deferred: u32,
    /// Bit n is set if output n had too little room, and so lacks some draws.
    pub overflowed: u32,
    /// The least sizes with which each output would have held its draws.
    pub needed: [OutputSizes; MAX_OUTPUTS],
    /// Scene data sent to the GPU in that frame.
    pub uploaded_bytes: u64,
    /// GPU time of the scene's upload, if the frame was timed.
    pub upload_ns: u64,
    /// GPU time of the early stage, if the frame was timed.
    pub early_ns: u64,
    /// GPU time of all the pyramid builds, if the frame was timed.
    pub pyramid_ns: u64,
    /// GPU time of the late stage, if the frame was timed.
    pub late_ns: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    Upload,
    Early,
    Pyramid,
    Late,
}

impl Pass {
    pub(super) fn label(self) -> &'static CStr {
        match self {
            Self::Upload => c"cullis upload",
            Self::Early => c"cullis early",
            Self::Pyramid => c"cullis pyramid",
            Self::Late => c"cullis late",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OutputReport {
    pub index: usize,
    pub target: Target,
    pub words: Region,
    pub batch_count: u32,
    pub range_count: u32,
}

/// What a plan's timers and read-back hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub passes: ArrayVec<Pass, MAX_PASSES>,
    pub(super) outputs: ArrayVec<OutputReport, MAX_OUTPUTS>,
}

impl Report {
    /// The time of a pass, or zero.
    pub fn time(&self, pass: Pass, nanoseconds: &[u64]) -> u64 {
        self.passes.iter().zip(nanoseconds).find(|(timed, _)| **timed == pass).map_or(0, |(_, time)| *time)
    }

    /// Adds what came back to the statistics of the cull so far. Says whether that included the counts.
    pub fn read(&self, readback: &[u32], nanoseconds: &[u64], statistics: &mut Statistics) -> bool {
        statistics.early_ns += self.time(Pass::Early, nanoseconds);
        statistics.pyramid_ns += self.time(Pass::Pyramid, nanoseconds);
        statistics.late_ns += self.time(Pass::Late, nanoseconds);
        for output in &self.outputs {
            let words = &readback[output.words.offset as usize / 4..][..output.words.size as usize / 4];
            read_totals(words, statistics);
            output.read_room(words, statistics);
        }
        !self.outputs.is_empty()
    }
}

/// The arithmetic saturates, since a host that misreports its finished frames makes the words anything at all.
fn read_totals(words: &[u32], statistics: &mut Statistics) {
    let [early, deferred, late, layers, size, occlusion] = [
        gpu::COUNT_EARLY,
        gpu::COUNT_DEFERRED,
        gpu::COUNT_LATE,
        gpu::COUNT_LAYERS,
        gpu::COUNT_SIZE,
        gpu::COUNT_OCCLUSION,
    ]
    .map(|which| words[which as usize]);
    *statistics = Statistics {
        rejected_layers: layers,
        rejected_frustum: [early, deferred, layers, size, occlusion]
            .into_iter()
            .fold(statistics.instances, u32::saturating_sub),
        rejected_size: size,
        rejected_occlusion: occlusion.saturating_add(deferred.saturating_sub(late)),
        drawn_early: early,
        drawn_late: late,
        deferred,
        ..*statistics
    };
}

impl OutputReport {
    fn read_room(&self, words: &[u32], statistics: &mut Statistics) {
        let most = words[REPORT_PARTS as usize..].iter().copied().max().unwrap_or(0);
        let needed = match self.target.output.form {
            Form::Batches => [self.batch_count, most, 0, 0],
            Form::CompactBatches => [most, words[REPORT_INSTANCES_NEEDED as usize], self.range_count, most],
            Form::CompactInstances => [most, most, self.range_count, most],
        };
        let overflowed = needed[0] > self.target.command_room() || needed[1] > self.target.room[1];
        statistics.needed[self.index] = OutputSizes::of(needed.map(u64::from));
        statistics.overflowed |= u32::from(overflowed) << self.index;
    }
}
