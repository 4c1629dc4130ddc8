//! The meshlet indices form: an entry for every visible meshlet, their triangles, and a command for each range.

use super::{
    meshlet_draws,
    ranges::{PerRange, UNUSED, Unit, each},
    spec::Spec,
};
use crate::{
    chain::common::{Shader, Size},
    gpu::{FORM_INDICES, INDEX_SHIFT},
};

/// Threads that a meshlet can keep busy with its indices.
const THREADS_PER_MESHLET: u64 = 32;

pub const SPEC: Spec = Spec {
    name: "meshlet indices",
    ranges: PerRange {
        commands: each(Unit::DrawRange, 20),
        instances: each(Unit::Entry, 8),
        indices: each(Unit::Triangle, 12),
        ..UNUSED
    },
    // An index of all ones may restart the primitive.
    max_entries: (u32::MAX >> INDEX_SHIFT) as u64,
    scratch: |target, summary, _| meshlet_draws::scratch(target, summary),
    can_fuse: |_, _| false,
    describe: |planner, phase, job| meshlet_draws::describe(planner, phase, job, FORM_INDICES),
    write: |planner, phase, job| {
        meshlet_draws::write(planner, phase, job);
        let threads = meshlet_draws::threads(phase, &job.report) * THREADS_PER_MESHLET;
        phase.dispatch(planner, Shader::EmitIndices, Size::Threads(threads));
    },
    ..meshlet_draws::COMMON
};
