//! The order pass, for stable order and depth order. It sorts keys, and from them writes the ranks that the output
//! kernels go by. It also ranks triangles, for the outputs that list those.

pub mod keys;
pub mod sort;
pub mod sums;

use super::{
    common::{Needs, Phase, Planner, Shader},
    meshlets::queues::BYTES_PER_VISIT,
};
use crate::{
    error::Result,
    gpu::{self, ViewRecord},
    plan::{Region, Role},
};
use sort::{Counts, Sort};
use sums::{sum_up, sums_size};

/// A key in each half of the buffer.
const BYTES_PER_KEY: u64 = 32;

#[derive(Clone, Copy, Debug, Default)]
pub struct OrderPass {
    /// For every sort in turn.
    pub keys: Option<Region>,
    pub digit_counts: Option<Region>,
    /// A visit for each sorted meshlet. The outputs read these in place of the leaves.
    pub sorted_visits: Option<Region>,
    pub triangle_ranks: Option<Region>,
}

impl OrderPass {
    pub fn prepare(&mut self, planner: &mut Planner<'_>, needs: &Needs, view: &mut ViewRecord) -> Result<()> {
        let (is_sorted, has_triangles) = needs.meshlets.map_or((false, false), |it| (it.sorted, it.triangles));
        // It goes by the queue's capacity, so that it does not grow with each instance.
        let instances = u32::from(needs.sorted_instances) * view.drawn_queue_size;
        let keys = needs.sorted_draws.max(instances.max(u32::from(is_sorted) * view.drawn_leaves).into());
        if keys != 0 {
            planner.check_binding("sorting takes", keys * BYTES_PER_KEY)?;
            planner.make_room(&mut self.keys, keys * BYTES_PER_KEY);
            planner.make_room(&mut self.digit_counts, Counts::new(keys as u32, planner.settings.tuned).bytes());
        }
        if is_sorted {
            planner.make_room(&mut self.sorted_visits, 2 * BYTES_PER_VISIT * u64::from(view.drawn_leaves));
            view.flags |= gpu::SORTED_MESHLETS;
            view.sorted_triangle_sums = u32::from(has_triangles) * 2 * view.drawn_leaves;
        }
        if is_sorted || has_triangles {
            let words = 2 * view.drawn_leaves + u32::from(is_sorted) * sums_size(view.drawn_leaves);
            planner.make_room(&mut self.triangle_ranks, if has_triangles { 4 * u64::from(words) } else { 4 });
        }
        Ok(())
    }

    pub fn plan_instances(&self, planner: &mut Planner<'_>, phase: &Phase<'_>) {
        let ViewRecord { queue_size, drawn_queue, drawn_queue_size, bin_scale, .. } = phase.cull.record;
        if phase.cull.needs.sorted_instances {
            let (summary, picks) = (phase.scene.summary, drawn_queue_size / queue_size);
            let (threads, by_depth) = (summary.instance_count * picks, phase.cull.needs.instances_by_depth);
            let digits = keys::of_instances(phase.scene.bin_count(), by_depth);
            let sort = Sort {
                maker: (Shader::KeyInstances, threads),
                counter: gpu::COUNT_SORTED_INSTANCES + phase.constants.phase,
                room: summary.slot_count.max(1) * picks,
                has_gaps: true,
                bin_scale: (digits.len() == 1).then_some(if drawn_queue == 0 { bin_scale } else { 0 }),
                digits,
            };
            let sorted = sort.plan(planner, phase);
            if sort.bin_scale.is_none() {
                planner.barrier();
                sorted.dispatch(planner, Shader::RankInstances, threads);
            }
        }
    }

    pub fn plan_meshlets(&self, planner: &mut Planner<'_>, phase: &Phase<'_>) {
        let (view, Some(needs), Some(ranks)) = (&phase.cull.record, phase.cull.needs.meshlets, self.triangle_ranks)
        else {
            return;
        };
        if let Some(visits) = self.sorted_visits.filter(|_| needs.sorted) {
            let (counter, room) = (gpu::COUNT_SORTED_MESHLETS + phase.constants.phase, view.drawn_leaves);
            let maker = (Shader::KeyMeshlets, view.queues.leaves.saturating_mul(gpu::SPAN));
            let digits = keys::of_meshlets(phase.scene.summary, view.bucket_count, needs.by_depth);
            let sorted = Sort { maker, counter, room, has_gaps: false, digits, bin_scale: None }.plan(planner, phase);
            planner.barrier();
            let (bound, threads) = ([(Role::Visits, visits), (Role::Scratch, ranks)], room.max(view.bucket_count));
            sorted.with(&bound).dispatch(planner, Shader::RankMeshlets, threads);
            if needs.triangles {
                sum_up(planner, ranks, view.sorted_triangle_sums, room);
                sorted.with(&bound).dispatch(planner, Shader::RankSortedTriangles, threads);
            }
        } else if needs.triangles {
            let leaves = phase.scene.summary.layouts.details.leaves.min(view.queues.leaves.into());
            planner.barrier();
            phase.dispatch(planner, Shader::RankTriangles, leaves as u32);
        }
    }
}
