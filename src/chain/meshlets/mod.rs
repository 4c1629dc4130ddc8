//! The meshlet pass of a phase: a dispatch for each level of the trees, and one for the leaves. Where it can, one
//! fused kernel takes the last level, the leaves and an output together.

pub mod queues;

use super::common::{GpuScene, ListLayout, MeshletNeeds, Phase, Planner, Shader, Size};
use crate::{
    gpu::{self, BUCKET_STRIDE, COUNT_BINS, Queues, SPAN, ViewRecord, WIDE},
    plan::Region,
};
use queues::QueueSizes;

/// Each reads a dozen counters, which with many threads takes longer than a whole cull.
const MAX_RESTART_THREADS: u32 = 1 << 13;
/// About as many as a large GPU holds at once. More would only cost time to launch, in every frame.
const MAX_DEPTH_FIRST_THREADS: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct MeshletPass {
    pub visits: Option<Region>,
    may_overflow: bool,
}

impl MeshletPass {
    pub fn prepare(
        &mut self,
        planner: &mut Planner<'_>,
        scene: GpuScene<'_>,
        (needs, budget): (&MeshletNeeds, u32),
        lists: &mut ListLayout,
        view: &mut ViewRecord,
    ) {
        let layouts = &scene.summary.layouts;
        let sizes = QueueSizes::new(layouts, needs, budget, planner.settings.device.max_binding);
        planner.make_room(&mut self.visits, sizes.bytes());
        (self.may_overflow, view.queues, view.maps) = (sizes.may_overflow, sizes.queues, needs.maps);
        view.drawn_leaves = if needs.sorted { sizes.sorted } else { sizes.queues.leaves };
        view.bucket_count = layouts.by_map[0].meshlets.buckets.len() as u32;
        view.meshlet_counters = lists.take_counters(COUNT_BINS + view.bucket_count.next_power_of_two() * BUCKET_STRIDE);
        view.flags |=
            u32::from(needs.all_skip) * gpu::SKIP_GROUPS + u32::from(layouts.details.has_graphs) * gpu::TEST_CUT;
    }

    /// Whether its last kernel could write an output. One that may have to start again cannot.
    pub fn can_write_output(&self, planner: &Planner<'_>, phase: &Phase<'_>) -> bool {
        !self.may_overflow && phase.can_run(planner, Shader::CullMeshletsFused)
    }

    pub fn plan(&self, planner: &mut Planner<'_>, phase: &Phase<'_>) {
        let (summary, queues) = (phase.scene.summary, phase.cull.record.queues);
        let (details, instances) = (&summary.layouts.details, u64::from(summary.instance_count));
        let branches = details.branches.min(queues.branches.into()) * u64::from(SPAN);
        let (levels, fuses) = (details.height.max(1), phase.can_run(planner, Shader::CullMeshletsFused));
        for depth in 0..levels - u32::from(fuses) {
            let roots = if depth == 0 { instances } else { 0 };
            phase.at(depth).dispatch(planner, Shader::CullNodes, Size::Threads(branches + roots));
            planner.barrier();
        }
        if fuses {
            let threads = details.leaves * u64::from(SPAN) + instances;
            let size = Size::Workgroups([planner.persistent_workgroups(threads.div_ceil(WIDE.into())), 1]);
            phase.at(levels - 1).dispatch(planner, Shader::CullMeshletsFused, size);
        } else {
            let team = if planner.settings.tuned { SPAN.into() } else { 1 };
            phase.dispatch(
                planner,
                Shader::CullMeshlets,
                Size::Threads(details.leaves.min(queues.leaves.into()) * team),
            );
        }
        if self.may_overflow {
            // Both dispatches end at once unless a queue was full.
            let Queues { leaves, split_shift, .. } = queues;
            planner.barrier();
            phase.dispatch(planner, Shader::RestartMeshlets, (leaves / gpu::LEAVES_PER_CHAIN).min(MAX_RESTART_THREADS));
            planner.barrier();
            let threads = (instances << split_shift).min(MAX_DEPTH_FIRST_THREADS);
            phase.dispatch(planner, Shader::CullDepthFirst, Size::Threads(threads));
        }
    }
}
