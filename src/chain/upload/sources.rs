//! Reads the instances that have a source from the host's buffers.

use crate::{
    chain::common::{Conditions, Planner, SceneBuffers, Shader},
    gpu::SourceRecord,
    plan::{ALIGNMENT, Bindings, Region, Role},
    scene::{Matrix, Summary},
};

/// As much of a source as one dispatch can bind.
pub struct Piece {
    pub record: SourceRecord,
    pub bindings: [(Role, Region); 3],
}

/// Calls `each` with every piece of the scene's sources.
pub fn for_each_piece(
    planner: &mut Planner<'_>,
    summary: &Summary,
    buffers: &SceneBuffers,
    mut each: impl FnMut(&mut Planner<'_>, Piece),
) {
    for source in summary.sources.iter() {
        // Its last instances may have been destroyed, and their slots given up.
        let count = source.slots.end.min(summary.slot_count) - source.slots.start;
        let widest = source.arrays.iter().map(|array| array.stride).fold(1, u32::max);
        let most = ((planner.settings.device.max_binding - ALIGNMENT) / u64::from(widest)).min(count.into()) as u32;
        for first in (0..count).step_by(most as usize) {
            let ranges = source.arrays.map(|array| array.range(first..count.min(first + most)));
            let regions = ranges.map(|range| planner.lent(range, range.size).unwrap_or(buffers.stand_in()));
            let [transforms_skip, bounds_skip, alive_skip] = regions.map(|region| region.skip as u32 / 4);
            let [transforms_stride, bounds_stride, alive_stride] = source.arrays.map(|array| array.stride / 4);
            let [row_step, column_step] = match source.matrix {
                _ if transforms_stride == 0 => [0, 0],
                Matrix::Rows3x4 | Matrix::Rows4x4 => [4, 1],
                Matrix::Columns3x4 => [1, 3],
                Matrix::Columns4x4 => [1, 4],
            };
            let record = SourceRecord {
                first_slot: source.slots.start + first,
                count: most.min(count - first),
                row_step,
                column_step,
                transforms_skip,
                transforms_stride,
                bounds_skip,
                bounds_stride,
                alive_skip,
                alive_stride,
                padding: [0; 2],
            };
            let roles = [Role::SourceTransforms, Role::SourceBounds, Role::SourceAlive];
            each(planner, Piece { record, bindings: std::array::from_fn(|at| (roles[at], regions[at])) });
        }
    }
}

pub fn read_sources(planner: &mut Planner<'_>, summary: &Summary, buffers: &SceneBuffers) {
    let (constants, scene) = (buffers.constants(summary), buffers.bindings());
    for_each_piece(planner, summary, buffers, |planner, Piece { record, bindings }| {
        let records = [(Role::Sources, planner.plan.uniforms([record], 1))];
        planner.after_others();
        let shader = (Shader::ReadSource, Conditions::empty());
        planner.dispatch(shader, record.count, &constants, &Bindings::new(&scene).with(&bindings).with(&records));
    });
}
