//! The sizes of the queues in which a view visits the spans of its meshlet trees.
//!
//! A full queue costs time and no geometry: the phase is done again depth first, which stores only the leaves that keep
//! a meshlet. So whatever the budget, there is a leaf, and a record to sort, for each entry that the outputs can hold.

use crate::{
    chain::common::MeshletNeeds,
    gpu::{LEAVES_PER_CHAIN, Queues},
    limits::MAX_MESHLET_BUDGET,
    scene::Layouts,
};

const LEAST_DEFAULT_BUDGET: u32 = 1 << 16;
/// A sort needs room for what overflows an output too, or it is chance that picks the survivors.
const SORTING_BUDGET: u32 = 4;
pub const BYTES_PER_VISIT: u64 = 16;
/// A visit in either phase, and its part of the hash table, rounded up.
const BYTES_PER_LEAF: u64 = 2 * BYTES_PER_VISIT + 6;
/// Depth first, a thread takes about this many leaves of the largest tree.
const LEAVES_PER_THREAD: u32 = 4;

pub struct QueueSizes {
    pub queues: Queues,
    /// The meshlets that can be sorted.
    pub sorted: u32,
    /// The scene has more spans than some queue holds.
    pub may_overflow: bool,
}

impl QueueSizes {
    /// `binding` is the most bytes that they may take.
    pub fn new(layouts: &Layouts, needs: &MeshletNeeds, budget: u32, binding: u64) -> Self {
        let factor = if needs.sorted { SORTING_BUDGET } else { 1 };
        let (details, default) = (&layouts.details, needs.largest.max(LEAST_DEFAULT_BUDGET).saturating_mul(factor));
        let budget = u64::from(if budget == 0 { default.min(MAX_MESHLET_BUDGET) } else { budget });
        // Rounded up, so that a growing scene seldom needs a new buffer.
        let sized = |needed: u64, most: u64| needed.min(most).next_power_of_two().min(most) as u32;

        // The leaves come first in the binding, since only they are needed to lose nothing.
        // A sort has no more room than they have, so it is full whenever they are.
        let wanted = budget.max(needs.most_kept).min((binding - binding / 16) / BYTES_PER_LEAF);
        let leaves = sized(details.leaves, wanted);
        let for_nodes = budget.min((binding - u64::from(leaves) * BYTES_PER_LEAF) / (2 * BYTES_PER_VISIT) - 1);
        let nodes = if details.branches == 0 { 0 } else { details.leaves + details.branches };
        let queues = Queues {
            leaves,
            branches: sized(details.branches, for_nodes),
            deferred: sized(nodes, for_nodes),
            split_shift: (details.largest_tree / LEAVES_PER_THREAD).next_power_of_two().ilog2(),
        };
        let may_overflow = details.leaves > leaves.into() || nodes > queues.deferred.into();
        Self { queues, sorted: sized(layouts.by_map[0].meshlets.entries, wanted), may_overflow }
    }

    pub fn bytes(&self) -> u64 {
        let Queues { leaves, branches, deferred, .. } = self.queues;
        let table_words = if self.may_overflow { leaves + leaves / LEAVES_PER_CHAIN + 1 } else { 0 };
        BYTES_PER_VISIT * u64::from(2 * leaves + branches + deferred + table_words.div_ceil(4))
    }
}
