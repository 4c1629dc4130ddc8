//! The batches form: a command for every batch, always in the same place.

use super::{
    draws,
    ranges::{Amounts, PerRange, UNUSED, Unit, each, optional},
    spec::{Scratch, Spec},
};
use crate::{chain::common::Shader, gpu::REPORT_PARTS};

pub const SPEC: Spec = Spec {
    name: "batches",
    ranges: PerRange {
        commands: each(Unit::Batch, 20),
        instances: each(Unit::Entry, 4),
        gathered: optional(Unit::Entry, 48),
        ..UNUSED
    },
    scratch: |_, _, _| Scratch::default(),
    can_fuse: |target, _| !target.fades && !target.packed && target.ranges.gathered.buffer == 0,
    describe: |planner, _, job| {
        // A fused kernel has its own number.
        if job.record.reporters == 0 {
            job.record.reporters = draws::reporters(planner, job.record.batch_count);
        }
        Ok(REPORT_PARTS + job.record.reporters)
    },
    write: |planner, phase, job| draws::emit(planner, phase, job, Shader::EmitBatches),
    read: |report, words, _| {
        let needed = Amounts { entries: draws::most_reported(words), ..report.target.full };
        (needed, !report.target.holds(needed))
    },
    ..draws::DEFAULTS
};
