//! The visibility form: a bit for each slot, in the host's buffer or on the CPU.

use super::{
    draws,
    ranges::{Amounts, PerRange, UNUSED, Unit, each},
    spec::{Scratch, Source, Spec},
};
use crate::{chain::common::Shader, gpu::REPORT_PARTS};

pub const SPEC: Spec = Spec {
    name: "visibility",
    source: Source::Survivors,
    ranges: PerRange { instances: each(Unit::Entry, 4), ..UNUSED },
    can_read_back: true,
    // Enough for every slot that the scene has ever used or reserved.
    full: |summary, _| Amounts { entries: summary.most_slots.div_ceil(32).into(), ..Amounts::default() },
    scratch: |target, _, _| {
        let words = target.full.entries.max(1) as u32;
        Scratch { words, zeroed: words }
    },
    describe: |_, _, job| {
        let target = &job.report.target;
        (job.record.bit_words, job.record.reads_back) = (target.full.entries as u32, target.read_back.into());
        Ok(REPORT_PARTS + 1 + job.record.reads_back * job.record.bit_words)
    },
    write: |planner, phase, job| {
        // The bits are set in scratch memory, since the host's buffer takes no atomics.
        phase.dispatch(planner, Shader::MarkVisible, phase.scene.summary.instance_count);
        planner.barrier();
        phase.dispatch(planner, Shader::EmitVisible, job.record.bit_words);
    },
    read: |report, words, _| {
        let needed = Amounts { entries: words[REPORT_PARTS as usize].into(), ..Amounts::default() };
        (needed, !report.target.holds(needed))
    },
    ..draws::DEFAULTS
};
