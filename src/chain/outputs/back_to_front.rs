//! The back-to-front form: as compact instances, for the groups that are drawn farthest first.

use super::{
    compact_instances, draws,
    spec::{Source, Spec},
};
use crate::{
    chain::{
        common::Shader,
        order::{keys, sort::Sort},
    },
    gpu::COUNT_SORTED_DRAWS,
    plan::Role,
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
            planner.fill_words(phase.bindings.get(Role::Lists), cull.record.counters + counter, 1, 0);
        }
        let summary = phase.scene.summary;
        let (maker, room) = ((Shader::KeyDraws, summary.instance_count), job.layout.instance_commands.max(1) as u32);
        let digits = keys::of_draws(summary, job.layout);
        let sorted = Sort { maker, counter, room, has_gaps: false, digits, bin_scale: None }.plan(planner, phase);
        planner.barrier();
        draws::emit(planner, &sorted, job, Shader::EmitSorted);
    },
    ..compact_instances::SPEC
};
