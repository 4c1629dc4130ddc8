//! A packed list, in which each bin's instances follow those of the bins before.
//!
//! The output gets a copy of its table with those offsets, from which its form writes as usual.

use super::spec::{Job, Target};
use crate::{
    chain::{
        common::{GpuScene, Phase, Planner, Shader},
        order::sums::{sum_up, sums_size},
    },
    gpu::OutputRecord,
    plan::{ALIGNMENT, Region, Role},
};

fn table_words(target: &Target, scene: GpuScene<'_>) -> u64 {
    scene.tables[target.map].buffer.size / 4
}

/// Of the copy, and after it the sums of the bins.
pub fn words(target: &Target, scene: GpuScene<'_>) -> u64 {
    if !target.packed {
        return 0;
    }
    (table_words(target, scene) + u64::from(sums_size(scene.bin_count()))).next_multiple_of(ALIGNMENT / 4)
}

pub fn describe(scene: GpuScene<'_>, Job { record, report, layout, .. }: &mut Job<'_>) {
    // Late survivors move the early ones of the later bins.
    record.written = record.held;
    record.bin_counts = table_words(&report.target, scene) as u32;
    (record.range_rows, record.range_ids) = (scene.group_section(report.target.map), layout.range_ids);
}

pub fn plan(planner: &mut Planner<'_>, phase: &Phase<'_>, record: &OutputRecord, table: Region) {
    let (bins, bound) = (phase.scene.bin_count(), [(Role::Scratch, table)]);
    phase.with(&bound).dispatch(planner, Shader::CountBins, bins);
    sum_up(planner, table, record.bin_counts, bins);
    phase.with(&bound).dispatch(planner, Shader::PackBins, bins.max(record.batch_count));
    planner.barrier();
}
