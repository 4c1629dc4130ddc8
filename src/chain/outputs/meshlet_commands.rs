//! The meshlet commands form: an entry and a command for every visible meshlet.

use super::{
    meshlet_draws,
    ranges::{PerRange, UNUSED, Unit, each},
    spec::{DrawRange, Spec},
};
use crate::gpu::{FORM_COMMANDS, START_SENT};

pub const SPEC: Spec = Spec {
    name: "meshlet commands",
    ranges: PerRange {
        commands: each(Unit::Entry, 20),
        instances: each(Unit::Entry, 8),
        counts: each(Unit::DrawRange, 4),
        ..UNUSED
    },
    // A counted draw takes its offset from the CPU.
    short_start: START_SENT,
    draw_range: |target, layout, shares, index| {
        let range = meshlet_draws::draw_range(target, layout, shares, index);
        DrawRange { first_command: range.first_entry, command_count: range.entry_capacity, ..range }
    },
    describe: |planner, phase, job| meshlet_draws::describe(planner, phase, job, FORM_COMMANDS),
    ..meshlet_draws::COMMON
};
