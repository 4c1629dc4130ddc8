//! Reads the instances that have a source from the host's buffers.

use crate::{
    chain::common::{Conditions, GpuScene, Planner, Settings, Shader},
    gpu::SourceRecord,
    plan::{ALIGNMENT, Bindings, Region, Role},
    scene::{Matrix, PlacedSource, Summary},
};

/// As much of a source as one dispatch can bind.
pub struct Piece {
    pub record: SourceRecord,
    pub bindings: [(Role, Region); 3],
}

/// Calls `each` with every piece of those sources.
pub fn for_each_piece<'a>(
    planner: &mut Planner<'_>,
    sources: impl IntoIterator<Item = &'a PlacedSource>,
    GpuScene { summary, buffers, .. }: GpuScene<'_>,
    mut each: impl FnMut(&mut Planner<'_>, Piece),
) {
    for source in sources {
        // Its last instances may have been destroyed, and their slots given up.
        let count = source.slots.end.min(summary.slot_count) - source.slots.start;
        let most = most_in_piece(planner.settings, source).min(count);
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

fn most_in_piece(settings: &Settings, source: &PlacedSource) -> u32 {
    let widest = source.arrays.iter().map(|array| array.stride).fold(1, u32::max);
    ((settings.device.max_binding - ALIGNMENT) / u64::from(widest)).min(u32::MAX.into()) as u32
}

/// The source that is most of a large scene, if the kernel of a view with one camera can read it as it culls.
pub fn source_for_cull(settings: &Settings, summary: &Summary) -> Option<usize> {
    let can_run = Shader::CullSource.variant(settings.conditions() | Conditions::ONE_CAMERA).is_some();
    let least = settings.cell_threshold.max(summary.slot_count / 2);
    let suits =
        |source: &PlacedSource| (least..=most_in_piece(settings, source)).contains(&(source.slots.len() as u32));
    summary.sources.iter().position(suits).filter(|_| can_run && summary.cells.blocks == 0)
}

/// All but the one that is left to the cull.
pub fn read_sources(planner: &mut Planner<'_>, scene: GpuScene<'_>) {
    let (constants, bound) = (scene.buffers.constants(scene.summary), scene.buffers.bindings());
    let sources = scene.summary.sources.iter().enumerate().filter(|(at, _)| Some(*at) != scene.unread_source);
    for_each_piece(planner, sources.map(|it| it.1), scene, |planner, Piece { record, bindings }| {
        let records = [(Role::Sources, planner.plan.uniforms([record], 1))];
        planner.after_others();
        let shader = (Shader::ReadSource, Conditions::empty());
        planner.dispatch(shader, record.count, &constants, &Bindings::new(&bound).with(&bindings).with(&records));
    });
}
