//! What the meshlet forms have in common: a list of entries, in which each draw range has a region.

use super::{
    command_shares::{CommandShares, Shares},
    draws,
    ranges::Amounts,
    sharing,
    spec::{DrawRange, Job, OutputReport, Scratch, Source, Spec, Target},
};
use crate::{
    chain::{
        common::{Phase, Planner, Shader, Size},
        order::sums::{sum_up, sums_size},
    },
    error::Result,
    gpu::{
        self, PHASE_EARLY, REPORT_PARTS, REPORT_RANGES, SCRATCH_BUCKETS, SPAN, START_FIXED, START_POOLED, START_SENT,
    },
    plan::Role,
    scene::{Layout, MAX_ENTRIES, Summary},
};

/// One workgroup of the fused kernel writes the draws of all the ranges.
const MAX_FUSED_RANGES: u64 = 4 * gpu::WIDE as u64;

pub const COMMON: Spec = Spec {
    source: Source::Meshlets,
    max_entries: MAX_ENTRIES,
    short_start: START_POOLED,
    full: |_, Layout { meshlets, .. }| {
        let (ranges, entries, triangles) = (meshlets.ranges.len() as u64, meshlets.entries, meshlets.triangles);
        Amounts { ranges, entries, triangles, ..Amounts::default() }
    },
    draw_range,
    scratch: |target, summary, _| {
        if is_direct(target, target.layout(summary)) { Scratch::default() } else { scratch(target, summary) }
    },
    can_fuse: |target, layout| is_direct(target, layout) && target.map == 0 && target.full.ranges <= MAX_FUSED_RANGES,
    write,
    read,
    ..draws::DEFAULTS
};

/// Every range has a fixed place and one bucket, so entries go straight to their ranks.
fn is_direct(target: &Target, layout: &Layout) -> bool {
    !layout.meshlets.merges && target.start() == START_FIXED
}

/// With one draw for each range.
pub fn draw_range(target: &Target, layout: &Layout, shares: Option<&Shares>, index: usize) -> DrawRange {
    let (range, room) = (layout.meshlets.ranges[index], target.entry_room());
    let (first_entry, entry_capacity) = match shares {
        Some(Shares { starts, .. }) => (starts[index], starts[index + 1] - starts[index]),
        None if target.start() == START_POOLED => (0, room),
        None => (range.row.start, range.row.size.min(room.saturating_sub(range.row.start))),
    };
    let (group, mirrored, two_sided) = (range.group, range.mirrored, range.two_sided);
    DrawRange { group, mirrored, two_sided, first_command: index as u32, command_count: 1, first_entry, entry_capacity }
}

/// The words of scratch memory that come before the sums.
fn starts_words(layout: &Layout) -> u32 {
    SCRATCH_BUCKETS + 4 * layout.meshlets.buckets.len() as u32 + 2 * layout.meshlets.ranges.len() as u32
}

/// It starts with how much of each pool has been taken.
pub fn scratch(target: &Target, summary: &Summary) -> Scratch {
    let has_pool = target.start() == START_POOLED || target.spec.ranges.indices.is_some();
    let words = starts_words(target.layout(summary)) + 2 * sums_size(target.full.ranges as u32);
    Scratch { words, zeroed: u32::from(has_pool) * SCRATCH_BUCKETS }
}

/// `form` is a `FORM_` value.
pub fn describe(planner: &mut Planner<'_>, phase: &Phase<'_>, job: &mut Job<'_>, form: u32) -> Result<u32> {
    let (summary, cull, layout) = (phase.scene.summary, phase.cull, job.layout);
    let (target, record) = (&job.report.target, &mut job.record);
    (record.form, record.start, record.instances_room) = (form, target.start(), target.entry_room());
    let first = phase.scene.group_section(target.map);
    (record.range_rows, record.bucket_rows) = (first + layout.meshlet_range_rows, first + layout.bucket_rows);
    (record.entries_per_task, record.is_placed) = (target.entries_per_task.max(1), (job.scratch.size != 0).into());
    record.triangle_sums = starts_words(layout);
    record.entry_sums = record.triangle_sums + sums_size(record.range_count);
    // In a pool the ranges are packed, so late entries move the early ones.
    record.written = if record.start == START_POOLED { record.held } else { record.written };
    if record.start == START_SENT {
        let room = record.instances_room;
        let shares = job.shares.borrow_mut().for_cull(summary, target.map, room, cull.frame, cull.is_stable)?;
        job.starts = planner.plan.staging.share(&shares.starts, std::iter::once(0..shares.starts.len()))?;
        job.report.shares = Some((shares, summary.layouts.clone()));
    }
    Ok(REPORT_RANGES + record.range_count * (1 + u32::from(form == gpu::FORM_INDICES)))
}

/// The threads that the meshlets to write can keep busy.
pub fn threads(phase: &Phase<'_>, report: &OutputReport) -> u64 {
    let leaves = phase.scene.summary.layouts.details.leaves.min(report.leaves.into());
    report.sorted.map_or(leaves * u64::from(SPAN), u64::from)
}

/// Where entries go straight to their ranks, its two dispatches run side by side.
pub fn write(planner: &mut Planner<'_>, phase: &Phase<'_>, job @ Job { record, .. }: &Job<'_>) {
    let entries = (record.start == START_POOLED).then_some(record.entry_sums);
    let triangles = (record.form == gpu::FORM_INDICES).then_some(record.triangle_sums);
    if job.report.sorted.is_some() && entries.or(triangles).is_some() {
        // The ranges must keep their order in the pools.
        phase.dispatch(planner, Shader::CountRanges, record.range_count);
        entries.into_iter().chain(triangles).for_each(|sums| sum_up(planner, job.scratch, sums, record.range_count));
    }
    // Only one of the two kernels writes commands.
    let (no_commands, no_scratch) = ([(Role::Commands, job.stand_ins[0])], [(Role::Scratch, job.stand_ins[1])]);
    let [placing, emitting]: [&[_]; 2] =
        if record.form == gpu::FORM_COMMANDS { [&no_commands, &[]] } else { [&[], &no_commands] };
    let scratch: &[_] = if record.is_placed == 0 { &no_scratch } else { &[] };
    phase.with(placing).with(scratch).dispatch(planner, Shader::PlaceMeshlets, record.range_count);
    if record.is_placed != 0 {
        planner.barrier();
    }
    phase.with(emitting).dispatch(planner, Shader::EmitMeshlets, Size::Threads(threads(phase, &job.report)));
}

fn read(report: &OutputReport, words: &[u32], all_shares: &mut CommandShares) -> (Amounts, bool) {
    let target = &report.target;
    let (visible, triangles) = words[REPORT_RANGES as usize..].split_at(target.full.ranges as usize);
    let [mut entries, mut triangles] = [visible, triangles].map(|counts| counts.iter().copied().map(u64::from).sum());
    let mut overflowed = entries > u64::from(target.entry_room());
    if let Some((Shares { starts, follow_demand, .. }, layouts)) = &report.shares {
        let layout = &layouts.by_map[target.map];
        let ranges = &layout.meshlets.ranges;
        overflowed = starts.windows(2).zip(visible).any(|(ends, &count)| count > ends[1] - ends[0]);
        let of_all = all_shares.record(layout, target.entry_room(), report.frame, visible);
        entries = match of_all.filter(|_| overflowed) {
            _ if !follow_demand => sharing::room_for_equal_shares(ranges, visible),
            Some(of_all) => of_all,
            None => sharing::room_for(ranges, visible.iter().copied()),
        };
    }

    // More was kept than all the outputs hold, and the ranges count only the part that was stored.
    let held = (0..2).filter(|phase| report.held & PHASE_EARLY << phase != 0);
    let total = |which: u32| words[(REPORT_PARTS + which) as usize];
    let was_cut_short = held.clone().any(|phase| {
        total(gpu::MESHLETS_DEPTH_FIRST_LEAVES + phase) > report.leaves
            || report.sorted.is_some_and(|room| total(gpu::MESHLETS_KEPT + phase) > room)
    });
    if was_cut_short {
        let sum = |[early, late]: [u32; 2]| {
            held.clone().map(|phase| u64::from(total(if phase == 0 { early } else { late }))).sum::<u64>()
        };
        entries = entries.max(sum([gpu::MESHLETS_KEPT, gpu::MESHLETS_KEPT + 1]));
        triangles = sum([gpu::MESHLETS_EARLY_TRIANGLES, gpu::MESHLETS_LATE_TRIANGLES]);
    }
    let lacks_triangles = target.spec.ranges.indices.is_some() && triangles > target.room.indices.into();
    (Amounts { entries, triangles, ..target.full }, overflowed || was_cut_short || lacks_triangles)
}
