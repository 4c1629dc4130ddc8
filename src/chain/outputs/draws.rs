//! What the forms have in common that draw the ordinary parts of instances.

use super::{
    command_shares::{CommandShares, Shares},
    ranges::{Amounts, UNUSED, Unit},
    spec::{DrawRange, Job, OutputReport, Scratch, Source, Spec, Target},
};
use crate::{
    chain::{
        common::{Phase, Planner, Shader, Size},
        order::sums::{sum_up, sums_size},
    },
    error::Result,
    gpu::{MAX_REPORTERS, NARROW, REPORT_INSTANCES_NEEDED, REPORT_PARTS, SCRATCH_TOTALS, START_FIXED},
    scene::{Layout, Summary},
};

/// What a form has unless it says otherwise. It suits those whose commands are packed at the start of their ranges.
pub const DEFAULTS: Spec = Spec {
    name: "",
    source: Source::Ranked,
    ranges: UNUSED,
    has_tasks: false,
    can_read_back: false,
    max_entries: u32::MAX as u64,
    short_start: START_FIXED,
    full,
    draw_range,
    scratch,
    can_fuse: |_, _| false,
    describe,
    write: |_, _, _| {},
    read,
};

/// With a command a batch.
pub fn full(_: &Summary, layout: &Layout) -> Amounts {
    let (batches, ranges) = (layout.batch_count.into(), layout.ranges.len() as u64);
    Amounts { batches, ranges, commands: batches, entries: layout.list_size.into(), ..Amounts::default() }
}

/// Then the list runs beside the commands.
fn is_per_instance(target: &Target) -> bool {
    target.spec.ranges.instances.is_some_and(|it| it.unit == Unit::Command)
}

fn draw_range(target: &Target, layout: &Layout, _: Option<&Shares>, index: usize) -> DrawRange {
    let (range, at) = (layout.ranges[index], usize::from(is_per_instance(target)));
    let (first_command, command_count) = (range.first_command[at], range.command_count[at]);
    let (group, mirrored, two_sided) = (range.group, range.mirrored, range.two_sided);
    DrawRange { group, mirrored, two_sided, first_command, command_count, ..DrawRange::default() }
}

/// The words of scratch memory that come before the sums of stable order.
fn placing_words(layout: &Layout) -> u32 {
    SCRATCH_TOTALS + layout.range_ids + layout.batch_count
}

/// There is room for a batch and a range for each mesh that has been reserved, so that adding those needs no buffer.
fn scratch(target: &Target, summary: &Summary, is_stable: bool) -> Scratch {
    let layout = target.layout(summary);
    let words = placing_words(layout) + u32::from(is_stable) * sums_size(layout.batch_count);
    let zeroed = SCRATCH_TOTALS + layout.range_ids;
    Scratch { words: words.max(SCRATCH_TOTALS + 2 * summary.mesh_room), zeroed }
}

fn describe(planner: &mut Planner<'_>, phase: &Phase<'_>, job: &mut Job<'_>) -> Result<u32> {
    let (target, record) = (&job.report.target, &mut job.record);
    (record.range_rows, record.range_ids) = (phase.scene.group_section(target.map), job.layout.range_ids);
    record.per_instance = is_per_instance(target).into();
    // Late survivors go after the early ones of their bin, so only a list by batch can be added to.
    record.written = if is_per_instance(target) { record.held } else { record.written };
    record.blank_commands = if target.ranges.counts.buffer == 0 { target.room.commands } else { 0 };
    record.draw_sums =
        u32::from(phase.cull.is_stable && target.spec.source == Source::Ranked) * placing_words(job.layout);
    record.reporters = reporters(planner, record.range_count);
    Ok(REPORT_PARTS + record.reporters)
}

/// The workgroups that report on so many batches or ranges.
pub fn reporters(planner: &Planner<'_>, count: u32) -> u32 {
    planner.workgroups(count.into(), NARROW).min(MAX_REPORTERS)
}

/// Gives each batch its place in its range, and writes the counts.
pub fn place(planner: &mut Planner<'_>, phase: &Phase<'_>, Job { record, scratch, .. }: &Job<'_>) {
    phase.dispatch(planner, Shader::PlaceDraws, record.batch_count);
    if record.draw_sums != 0 {
        sum_up(planner, *scratch, record.draw_sums, record.batch_count);
        phase.dispatch(planner, Shader::OrderDraws, record.batch_count);
    }
    planner.barrier();
    phase.dispatch(planner, Shader::EmitCounts, Size::Workgroups([record.reporters, 1]));
}

/// Writes the commands and the list with `shader`, and gathers the instances if the host asks for that.
pub fn emit(planner: &mut Planner<'_>, phase: &Phase<'_>, job: &Job<'_>, shader: Shader) {
    let instances = phase.scene.summary.instance_count;
    phase.dispatch(planner, shader, instances.max(job.record.batch_count).max(job.record.blank_commands));
    if job.report.target.ranges.gathered.buffer != 0 {
        phase.with(&phase.scene.buffers.previous_bindings()).dispatch(planner, Shader::EmitGathered, instances);
    }
}

/// The greatest of a report's parts.
pub fn most_reported(words: &[u32]) -> u64 {
    words[REPORT_PARTS as usize..].iter().copied().max().unwrap_or(0).into()
}

fn read(OutputReport { target, .. }: &OutputReport, words: &[u32], _: &mut CommandShares) -> (Amounts, bool) {
    let entries = words[REPORT_INSTANCES_NEEDED as usize].into();
    let needed = Amounts { commands: most_reported(words), entries, ..target.full };
    (needed, !target.holds(needed))
}
