//! The back-to-front form: as compact instances, for the groups that are drawn farthest first.

use super::{
    compact_instances, draws,
    spec::{Source, Spec},
};
use crate::{
    chain::{common::Shader, order::sort::sort},
    gpu::COUNT_SORTED_DRAWS,
};

pub const SPEC: Spec = Spec {
    name: "back-to-front",
    source: Source::Sorted,
    write: |planner, phase, job| {
        let (cull, counter) = (phase.cull, COUNT_SORTED_DRAWS + phase.constants.output);
        draws::place(planner, phase, job);
        if cull.is_reused {
            // No cull kernel has turned to fresh counters.
            planner.barrier();
            planner.fill_words(cull.lists, cull.record.counters + counter, 1, 0);
        }
        let keys = (Shader::KeyDraws, phase.scene.summary.instance_count);
        let sorted = sort(planner, phase, keys, counter, job.layout.instance_commands as u32);
        draws::emit(planner, &sorted, job, Shader::EmitSorted);
    },
    ..compact_instances::SPEC
};
