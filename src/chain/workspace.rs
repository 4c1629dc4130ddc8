//! The memory that the views of a scene borrow for one early stage.
//!
//! Stages run in the order in which they were recorded. So a view that needs nothing of its early stage later can work
//! in the same memory as the next, and memory does not grow with the views.

use super::{
    common::{GpuScene, ListBuffer, Planner},
    instances::prefilter::Prefilter,
    order::OrderPass,
    outputs::pass::OutputMemory,
};
use crate::{gpu::MAX_WAVE, plan::Region};

/// As many views run side by side as have queues of this many bytes together, and at least the second number.
const QUEUE_BYTES: u64 = 24 << 20;
const LEAST_WORKSPACES: u64 = 3;

/// What the passes of one view work in, but for the pyramid and the last LODs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workspace {
    pub lists: ListBuffer,
    pub visits: Option<Region>,
    pub requests: Option<Region>,
    pub order: OrderPass,
    pub outputs: OutputMemory,
}

impl Workspace {
    pub fn buffers(&self) -> impl Iterator<Item = Region> + use<> {
        let OrderPass { keys, digit_counts, sorted_visits, triangle_ranks } = self.order;
        let OutputMemory { scratch, stand_ins, packed_tables } = self.outputs;
        let (culling, ordering) =
            ([self.lists.buffer, self.visits, self.requests], [keys, digit_counts, sorted_visits, triangle_ranks]);
        culling.into_iter().chain(ordering).chain([scratch, stand_ins, packed_tables]).flatten()
    }
}

/// What one bundle works in.
#[derive(Clone, Copy, Debug, Default)]
pub struct BundleMemory {
    pub records: Option<Region>,
    pub counters: Option<Region>,
    pub stand_ins: Option<Region>,
}

impl BundleMemory {
    pub fn buffers(&self) -> impl Iterator<Item = Region> + use<> {
        [self.records, self.counters, self.stand_ins].into_iter().flatten()
    }
}

#[derive(Debug, Default)]
pub struct Workspaces {
    pub(super) of_views: Vec<Workspace>,
    pub(super) of_bundles: Vec<BundleMemory>,
    pub(super) prefilter: Prefilter,
    /// The scene's, when this memory was taken.
    trims: u32,
}

impl Workspaces {
    /// Unlike a clone, it allocates nothing once it has held as many.
    pub fn copy_from(&mut self, other: &Self) {
        self.of_views.clone_from(&other.of_views);
        self.of_bundles.clone_from(&other.of_bundles);
        (self.prefilter, self.trims) = (other.prefilter, other.trims);
    }

    pub fn buffers(&self) -> impl Iterator<Item = Region> {
        let of_bundles = self.of_bundles.iter().flat_map(BundleMemory::buffers);
        self.of_views.iter().flat_map(Workspace::buffers).chain(of_bundles).chain(self.prefilter.buffer)
    }

    /// Nothing that the GPU holds in them can be trusted.
    pub fn start_again(&mut self) {
        self.of_views.iter_mut().for_each(|workspace| workspace.lists.abandon());
        self.prefilter.abandon();
    }

    /// Releases everything if the scene has given memory back.
    pub(super) fn follow(&mut self, planner: &mut Planner<'_>, scene: GpuScene<'_>) {
        if self.trims != scene.summary.trims {
            self.buffers().for_each(|buffer| planner.plan.release(Some(buffer)));
            *self = Self { trims: scene.summary.trims, ..Self::default() };
        }
    }

    /// How many views can borrow at once.
    pub(super) fn most(scene: GpuScene<'_>) -> usize {
        let each = 8 * u64::from(scene.buffers.slot_capacity.max(1));
        (QUEUE_BYTES / each).clamp(LEAST_WORKSPACES, MAX_WAVE.into()) as usize
    }
}
