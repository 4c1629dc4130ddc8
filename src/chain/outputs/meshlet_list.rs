//! The meshlet list form: an entry for every visible meshlet, and a draw and task counts for each range.

use super::{
    meshlet_draws,
    ranges::{PerRange, UNUSED, Unit, each},
    spec::Spec,
};
use crate::gpu::FORM_LIST;

pub const SPEC: Spec = Spec {
    name: "meshlet list",
    ranges: PerRange { commands: each(Unit::DrawRange, 32), instances: each(Unit::Entry, 8), ..UNUSED },
    has_tasks: true,
    describe: |planner, phase, job| meshlet_draws::describe(planner, phase, job, FORM_LIST),
    ..meshlet_draws::COMMON
};
