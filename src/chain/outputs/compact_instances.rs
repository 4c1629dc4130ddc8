//! The compact instances form: a command for every part of every visible instance.

use super::{
    draws,
    ranges::{Amounts, PerRange, UNUSED, Unit, each, optional},
    spec::Spec,
};
use crate::chain::common::Shader;

pub const SPEC: Spec = Spec {
    name: "compact instances",
    ranges: PerRange {
        commands: each(Unit::Command, 20),
        instances: each(Unit::Command, 4),
        counts: optional(Unit::DrawRange, 4),
        draw_map: optional(Unit::Command, 8),
        ..UNUSED
    },
    full: |summary, layout| Amounts { commands: layout.instance_commands, ..draws::full(summary, layout) },
    write: |planner, phase, job| {
        draws::place(planner, phase, job);
        draws::emit(planner, phase, job, Shader::EmitCompactInstances);
    },
    ..draws::DEFAULTS
};
