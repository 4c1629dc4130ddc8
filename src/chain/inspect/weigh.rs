//! Counts the triangles of the instances that were drawn and hidden.

use super::statistics::Statistics;
use crate::{
    chain::common::{Phase, Planner, Shader, Size},
    gpu::{self, MAX_REPORTERS, NARROW},
    plan::{Region, Role},
};

/// Its memory is in the read-back.
#[derive(Clone, Copy, Debug)]
pub struct WeighPass {
    pub words: Region,
}

impl WeighPass {
    pub fn plan(planner: &mut Planner<'_>, phase: &Phase<'_>) -> Self {
        let workgroups = planner.workgroups(phase.scene.summary.instance_count.into(), NARROW).min(8 * MAX_REPORTERS);
        let words = planner.plan.readback(workgroups * gpu::WEIGHT_WORDS);
        planner.barrier();
        phase.with(&[(Role::Report, words)]).dispatch(planner, Shader::Weigh, Size::Workgroups([workgroups, 1]));
        Self { words }
    }

    pub fn read(words: &[u32], statistics: &mut Statistics) {
        let [early, late, deferred] = [gpu::WEIGHT_EARLY, gpu::WEIGHT_LATE, gpu::WEIGHT_DEFERRED].map(|which| {
            let parts = words.chunks(gpu::WEIGHT_WORDS as usize).map(|part| &part[2 * which as usize..]);
            parts.map(|part| u64::from(part[0]) | u64::from(part[1]) << 32).fold(0, u64::saturating_add)
        });
        (statistics.triangles_drawn, statistics.triangles_occluded) =
            (early.saturating_add(late), deferred.saturating_sub(late));
    }
}
