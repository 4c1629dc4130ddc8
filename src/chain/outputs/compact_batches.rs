//! The compact batches form: a command for every batch with something to draw.

use super::{
    draws,
    ranges::{PerRange, Unit, each, optional},
    spec::Spec,
};
use crate::chain::common::Shader;

pub const SPEC: Spec = Spec {
    name: "compact batches",
    ranges: PerRange {
        commands: each(Unit::Command, 20),
        instances: each(Unit::Entry, 4),
        counts: optional(Unit::DrawRange, 4),
        draw_map: optional(Unit::Command, 8),
        indices: None,
        gathered: optional(Unit::Entry, 48),
    },
    write: |planner, phase, job| {
        draws::place(planner, phase, job);
        draws::emit(planner, phase, job, Shader::EmitCompactBatches);
    },
    ..draws::DEFAULTS
};
