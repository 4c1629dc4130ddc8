//! What a plan sends back, and how it is read.
//!
//! The arithmetic saturates, since a host that misreports its finished frames makes the words anything at all.

use super::{
    explain::{ExplainPass, Explanation},
    statistics::{MeshletStatistics, Statistics},
    weigh::WeighPass,
};
use crate::{
    chain::{
        common::Label,
        outputs::{
            command_shares::CommandShares,
            spec::{OutputReport, Source},
        },
        pages::{RequestReport, Requests},
    },
    gpu::{self, MAX_TREE_HEIGHT, REPORT_PARTS},
    limits::MAX_OUTPUTS,
    plan::{MAX_LABELS, Region},
};
use arrayvec::ArrayVec;

/// What one view's timers and read-back hold.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub labels: ArrayVec<Label, MAX_LABELS>,
    pub outputs: ArrayVec<OutputReport, MAX_OUTPUTS>,
    pub explain: Option<ExplainPass>,
    pub weigh: Option<WeighPass>,
    pub requests: Option<RequestReport>,
    /// Neither stage of the cull has any. Otherwise the view's last stay until new ones come.
    pub has_no_requests: bool,
    pub totals: Totals,
}

/// What the counters of the instances mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub has_cells: bool,
    pub defers: bool,
    pub is_reused: bool,
}

/// What the plans of one cull have sent back so far.
#[derive(Debug, Default)]
pub struct Received {
    pub statistics: Statistics,
    pub has_counts: bool,
    pub explanation: Option<Explanation>,
    /// The explanation waits for the late stage.
    pub is_deferred: bool,
    /// The newest bits that were read back, which may be of an earlier cull, and their frame.
    pub visibility: (u64, Vec<u32>),
    pub requests: Requests,
}

impl Report {
    /// The time under a label, or zero.
    pub fn time(&self, label: Label, nanoseconds: &[u64]) -> u64 {
        self.labels.iter().zip(nanoseconds).find(|(timed, _)| **timed == label).map_or(0, |(_, time)| *time)
    }

    pub fn read_times(&self, nanoseconds: &[u64], statistics: &mut Statistics) {
        let [early, pyramid, late, meshlets] =
            [Label::Early, Label::Pyramid, Label::Late, Label::Meshlets].map(|label| self.time(label, nanoseconds));
        statistics.early_ns += early;
        statistics.pyramid_ns += pyramid;
        statistics.late_ns += late;
        statistics.meshlets_ns += meshlets;
        statistics.occlusion_ns += pyramid + late + if self.labels.contains(&Label::Early) { 0 } else { meshlets };
    }

    /// Adds what came back to what the cull has received so far.
    pub fn read(&self, readback: &[u32], nanoseconds: &[u64], received: &mut Received, shares: &mut CommandShares) {
        let words_of = |region: Region| &readback[region.offset as usize / 4..][..region.size as usize / 4];
        let (statistics, is_early) = (&mut received.statistics, self.labels.contains(&Label::Early));
        self.read_times(nanoseconds, statistics);
        for output in &self.outputs {
            let words = words_of(output.words);
            self.totals.read(words, is_early, statistics);
            if output.target.spec.source == Source::Meshlets {
                statistics.meshlets = read_meshlet_totals(&words[REPORT_PARTS as usize..], output.sorted.is_some());
            }
            let (needed, overflowed) = (output.target.spec.read)(output, words, shares);
            statistics.needed[output.index] = output.target.sizes(needed);
            statistics.overflowed |= u32::from(overflowed) << output.index;
            if output.target.read_back {
                // Without the memory for them, the last bits stay, under their own frame.
                let ((frame, kept), bits) = (&mut received.visibility, &words[REPORT_PARTS as usize + 1..]);
                if kept.try_reserve(bits.len().saturating_sub(kept.len())).is_ok() {
                    *frame = statistics.frame;
                    bits.clone_into(kept);
                }
            }
            received.has_counts = true;
        }
        if let Some(requests) = self.requests {
            requests.read(words_of(requests.words), statistics.frame, &mut received.requests);
        } else if self.has_no_requests {
            received.requests = Requests::default();
        } else if self.totals.is_reused {
            received.requests.reports.iter_mut().for_each(|report| report.frame = statistics.frame);
        }
        if let Some(weigh) = self.weigh {
            WeighPass::read(words_of(weigh.words), statistics);
        }
        // The late stage's explanation counts only for what the early one deferred.
        let awaited = received.explanation.filter(|_| received.is_deferred).map(|it| it.instance);
        if let Some(ExplainPass { instance, words }) =
            self.explain.filter(|it| is_early || awaited == Some(it.instance))
        {
            let found: gpu::ExplanationRecord = bytemuck::pod_read_unaligned(bytemuck::cast_slice(words_of(words)));
            received.explanation = Some(Explanation::new(statistics.frame, instance, &found));
            received.is_deferred = found.verdict == gpu::COUNT_DEFERRED;
        }
    }
}

impl Totals {
    pub fn read(&self, words: &[u32], is_early: bool, statistics: &mut Statistics) {
        let word = |which: u32| words[which as usize];
        let [early, deferred, late] = [gpu::COUNT_EARLY, gpu::COUNT_DEFERRED, gpu::COUNT_LATE].map(word);
        let [layers, distance, size] = [gpu::COUNT_LAYERS, gpu::COUNT_DISTANCE, gpu::COUNT_SIZE].map(word);
        let (mut together, mut visited) = (0, statistics.instances);
        if self.has_cells {
            together = word(gpu::COUNT_TOGETHER + u32::from(self.defers && !is_early));
            visited = word(gpu::COUNT_VISITED);
        }
        let occlusion = word(gpu::COUNT_OCCLUSION).saturating_add(together);
        *statistics = Statistics {
            rejected_layers: layers,
            rejected_distance: distance,
            rejected_frustum: [early, deferred, layers, distance, size, occlusion]
                .into_iter()
                .fold(statistics.instances, u32::saturating_sub),
            rejected_size: size,
            rejected_occlusion: occlusion.saturating_add(deferred.saturating_sub(late)),
            drawn_early: early,
            drawn_late: late,
            deferred: deferred.saturating_add(if self.defers { occlusion } else { 0 }),
            visited,
            occluded_together: together,
            reused: self.is_reused,
            ..*statistics
        };
    }
}

fn read_meshlet_totals(totals: &[u32], is_sorted: bool) -> MeshletStatistics {
    let total = |which: u32| totals[which as usize];
    let sum = |first: u32, count: u32| (first..first + count).map(total).fold(0, u32::saturating_add);
    let [early, late] = [0, MAX_TREE_HEIGHT].map(|first| sum(gpu::MESHLETS_BRANCHES + first, MAX_TREE_HEIGHT));
    let (drawn_early, drawn_late) = (total(gpu::MESHLETS_KEPT), total(gpu::MESHLETS_KEPT + 1));
    let records = if is_sorted { drawn_early.max(drawn_late) } else { 0 };
    let queued = [sum(gpu::MESHLETS_LEAVES, 2), early, late, total(gpu::MESHLETS_DEFERRED)];
    MeshletStatistics {
        drawn_early,
        drawn_late,
        triangles: total(gpu::MESHLETS_EARLY_TRIANGLES).wrapping_add(total(gpu::MESHLETS_LATE_TRIANGLES)),
        rejected_lod: total(gpu::MESHLETS_LOD),
        rejected_frustum: total(gpu::MESHLETS_FRUSTUM),
        rejected_cone: total(gpu::MESHLETS_CONE),
        rejected_size: total(gpu::MESHLETS_SIZE),
        rejected_occlusion: total(gpu::MESHLETS_OCCLUSION),
        occluded_together: total(gpu::MESHLETS_UNDER_HIDDEN),
        budget_needed: queued.into_iter().fold(records, u32::max),
    }
}
