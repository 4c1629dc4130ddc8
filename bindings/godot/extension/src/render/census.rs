//! Counts what became of each node's instances, for statistics and to judge whether occlusion pays.

use super::{
    gpu::{Buffer, Mailbox, Pipeline, Set},
    kernels::Tally,
    views::Written,
};
use crate::{
    Result,
    updates::{Counts, Loads, NodeReport, Shape, WorldReport},
};
use godot::prelude::*;
use parking_lot::Mutex;
use std::sync::Arc;

/// The most workgroups that share a node.
const MAX_GROUPS: u32 = 16;
const SLOTS_PER_GROUP: u32 = 64 * 32 * 4;

/// A node, as it was when it was counted.
pub struct Counted {
    pub id: InstanceId,
    pub job: usize,
    pub instances: u32,
    pub epoch: u32,
    pub shape: Arc<Shape>,
    pub report: Arc<Mutex<NodeReport>>,
}

pub struct Question {
    pub nodes: Vec<Counted>,
    pub pixels: u64,
}

pub struct Census {
    pub tallies: Buffer,
    set: Set,
    answers: Mailbox<Question>,
}

impl Census {
    pub fn new() -> Result<Self> {
        Ok(Self {
            tallies: Buffer::new(size_of::<Tally>() as u64, false)?,
            set: Set::default(),
            answers: Mailbox::new(),
        })
    }

    /// Before the sources are read, which finds their scales.
    pub fn begin(&mut self, jobs: usize) -> Result<()> {
        let size = (jobs * size_of::<Tally>()) as u64;
        if size > self.tallies.size {
            self.tallies = Buffer::new(size, false)?;
        }
        self.tallies.clear()
    }

    /// `buffers` are the planes and the sources' jobs.
    pub fn take(
        &mut self,
        (kernel, buffers, plane_words): (&Pipeline, [Rid; 2], u32),
        written: Written,
        question: Question,
    ) -> Result<()> {
        let Some(jobs) = question.nodes.iter().map(|node| node.job + 1).max() else { return Ok(()) };
        let most = question.nodes.iter().map(|node| node.instances).max().unwrap_or(0);
        let constants = [plane_words, written.early, written.late, written.in_frustum, written.large_enough, 0, 0, 0];
        let groups = [most.div_ceil(SLOTS_PER_GROUP).clamp(1, MAX_GROUPS), jobs as u32, 1];
        let resources = [buffers[0], buffers[1], self.tallies.rid()];
        kernel.dispatch(&mut self.set, &resources, bytemuck::bytes_of(&constants), groups)?;
        self.answers.ask(self.tallies.rid(), (jobs * size_of::<Tally>()) as u64, question)
    }

    /// Reports what has come back, and shows `on_node` each node's tally.
    pub fn collect(&self, report: &Mutex<WorldReport>, mut on_node: impl FnMut(&Counted, &Tally)) {
        for (Question { nodes, pixels }, bytes) in self.answers.take() {
            let (tallies, mut loads) =
                (bytemuck::pod_collect_to_vec::<u8, Tally>(&bytes), Loads { pixels, ..Loads::default() });
            for node in &nodes {
                let tally = &tallies[node.job];
                let load = |counts: &[u32; 16]| -> u64 {
                    node.shape
                        .levels
                        .iter()
                        .zip(counts)
                        .map(|(level, &count)| u64::from(level.load) * u64::from(count))
                        .sum()
                };
                loads.in_view += load(&tally.in_view);
                loads.hidden += load(&tally.hidden);
                let &Tally { early, late, too_far, too_small, casters, .. } = tally;
                let (instances, hidden) = (node.instances, tally.hidden.iter().sum());
                let outside = instances.saturating_sub(early + late + too_far + too_small + hidden);
                node.report.lock().counts =
                    Counts { instances, early, late, outside, too_far, too_small, hidden, casters };
                on_node(node, tally);
            }
            let mut report = report.lock();
            loads.hidden = loads.hidden.max(report.loads.map_or(0, |unread| unread.hidden));
            report.loads = Some(loads);
        }
    }
}
