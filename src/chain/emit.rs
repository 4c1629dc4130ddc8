//! Writes a view's survivors into the host's buffers, in each output's form.

use super::{
    Form, List, Planner, Resident,
    output::{ELEMENT_SIZES, Target},
    report::OutputReport,
};
use crate::{
    gpu::{EmitConstants, LIST_EARLY, LIST_LATE, Lists, MAX_REPORTERS, NARROW, REPORT_PARTS, SCRATCH_TOTALS},
    limits::MAX_OUTPUTS,
    plan::{ALIGNMENT, Bindings, Kernel, Region, Resource, Role, Scope},
    scene::{Layout, Summary},
};
use arrayvec::ArrayVec;

const ROLES: [Role; 4] = [Role::Commands, Role::Instances, Role::Counts, Role::DrawMap];
/// A stand-in for each range of each output, to bind where the host lends nothing. They have a buffer to themselves,
/// since wgpu refuses one that a dispatch binds both for writing and as read-only.
pub(super) const STAND_INS: u64 = ALIGNMENT * (ROLES.len() * MAX_OUTPUTS) as u64;

/// The outputs that one phase writes.
pub(super) struct Emission<'a> {
    pub scene: Resident<'a>,
    pub targets: &'a [Target],
    /// `LIST_EARLY` or `LIST_LATE`.
    pub phase: u32,
    pub lists: Lists,
    /// The scene's buffers, and the view's counters and queue.
    pub bindings: Bindings,
    pub scratch: Region,
    pub stand_ins: Region,
}

/// Enough for the layouts as they are, and for a batch and a range for each mesh that has been reserved.
pub(super) fn scratch_size(targets: &[Target], summary: &Summary) -> u64 {
    let reserved = (4 * u64::from(SCRATCH_TOTALS + 2 * summary.mesh_room)).next_multiple_of(ALIGNMENT);
    let compact = targets.iter().filter(|target| target.output.form != Form::Batches);
    compact.map(|target| target_scratch_size(target, &summary.layouts.by_map[target.map]).max(reserved)).sum()
}

fn target_scratch_size(target: &Target, layout: &Layout) -> u64 {
    let words = SCRATCH_TOTALS as usize + layout.ranges.len() + layout.batches.len();
    if target.output.form == Form::Batches { 0 } else { (4 * words as u64).next_multiple_of(ALIGNMENT) }
}

/// One output's dispatches, less the kernels.
pub(super) struct Job {
    form: Form,
    pub constants: EmitConstants,
    pub bindings: Bindings,
}

impl Emission<'_> {
    /// Each output of this phase: its index, its layout and its scratch memory.
    pub fn outputs(&self) -> impl Iterator<Item = (usize, &Target, &Layout, Region)> {
        let mut start = 0;
        let all = self.targets.iter().enumerate().map(move |(index, target)| {
            let layout = &self.scene.summary.layouts.by_map[target.map];
            let words = target_scratch_size(target, layout) / 4;
            start += words;
            (index, target, layout, self.scratch.words(start - words, words))
        });
        all.filter(|(_, target, ..)| self.held(target) & self.phase != 0)
    }

    fn held(&self, target: &Target) -> u32 {
        match target.output.list {
            List::All => LIST_EARLY | self.phase,
            List::Early => LIST_EARLY,
            List::Late => LIST_LATE,
        }
    }
}

impl Planner<'_> {
    /// A job for each output of the phase. In a fused kernel every workgroup reports.
    pub(super) fn jobs(&mut self, emission: &Emission<'_>, fused_groups: Option<u32>) -> ArrayVec<Job, MAX_OUTPUTS> {
        emission.outputs().map(|output| self.job(emission, output, fused_groups)).collect()
    }

    /// Zeroes what compact outputs count in. It runs beside the cull kernel, and so needs no barrier of its own.
    pub(super) fn reset_scratch(&mut self, emission: &Emission<'_>) {
        for (_, _, layout, scratch) in emission.outputs().filter(|(_, target, ..)| target.output.form != Form::Batches)
        {
            self.fill(scratch.words(0, u64::from(SCRATCH_TOTALS) + layout.ranges.len() as u64), 0);
        }
    }

    /// Outputs do not depend on each other, so all of them share each barrier.
    pub(super) fn emit(&mut self, jobs: &[Job], instance_count: u32) {
        if jobs.is_empty() {
            return;
        }
        // The host may still be drawing from these buffers. Waiting here, not earlier, lets the cull overlap that.
        self.plan.barrier(Scope::KERNELS | self.host(), Scope::KERNELS);

        let compact = || jobs.iter().filter(|job| job.form != Form::Batches);
        for Job { constants, bindings, .. } in compact() {
            self.plan.dispatch(
                Kernel::PlaceDraws,
                self.groups(constants.batch_count.into(), NARROW),
                constants,
                bindings,
            );
        }
        if compact().next().is_some() {
            self.plan.barrier(Scope::KERNELS, Scope::KERNELS);
        }
        for Job { form, constants, bindings } in jobs {
            let items = instance_count.max(constants.batch_count).max(constants.blank_commands);
            let kernel = match form {
                Form::Batches => Kernel::EmitBatches,
                Form::CompactBatches => Kernel::EmitCompactBatches,
                Form::CompactInstances => Kernel::EmitCompactInstances,
            };
            self.plan.dispatch(kernel, self.groups(items.into(), NARROW), constants, bindings);
        }
        for Job { constants, bindings, .. } in compact() {
            self.plan.dispatch(Kernel::EmitCounts, [constants.reporters, 1], constants, bindings);
        }
    }

    fn job(
        &mut self,
        emission: &Emission<'_>,
        (index, target, layout, scratch): (usize, &Target, &Layout, Region),
        fused_groups: Option<u32>,
    ) -> Job {
        let output = &target.output;
        let (batch_count, range_count) = (layout.batches.len() as u32, layout.ranges.len() as u32);
        let reported = if output.form == Form::Batches { batch_count } else { range_count };
        let reporters = fused_groups.unwrap_or(self.groups(reported.into(), NARROW)[0].min(MAX_REPORTERS));
        let report = self.plan.readback(REPORT_PARTS + reporters);
        self.report.outputs.push(OutputReport { index, target: *target, words: report, batch_count, range_count });

        let table = emission.scene.tables.buffers[target.map].expect("the upload makes a table for every layout");
        let mut bindings = emission.bindings.with(Role::Tables, table).with(Role::Report, report);
        if output.form != Form::Batches {
            bindings = bindings.with(Role::Scratch, scratch);
        }
        let mut skips = [0; 4];
        for (at, (_, range)) in output.ranges().enumerate() {
            let skip = range.offset % self.settings.device.binding_alignment;
            let region = match u64::from(target.room[at]) * ELEMENT_SIZES[at] {
                0 => emission.stand_ins.words((index * ROLES.len() + at) as u64 * ALIGNMENT / 4, 1),
                size => Region {
                    resource: Resource::Lent(range.buffer),
                    offset: range.offset - skip,
                    size: skip + size,
                    skip,
                },
            };
            bindings = bindings.with(ROLES[at], region);
            skips[at] = skip as u32 / 4;
        }

        let held = emission.held(target);
        let per_instance = output.form == Form::CompactInstances;
        let constants = EmitConstants {
            lists: emission.lists,
            commands_skip: skips[0],
            commands_room: target.command_room(),
            instances_skip: skips[1],
            instances_room: target.room[1],
            counts_skip: skips[2],
            counts_room: target.room[2],
            draw_map_skip: skips[3],
            draw_map_room: target.room[3],
            held,
            // Late survivors go after the early ones of their bin, so a list by batch only has to be added to.
            written: if per_instance { held } else { emission.phase },
            user_values: emission.scene.buffers.sections.user_values,
            first_instance_mask: if output.first_instance { u32::MAX } else { 0 },
            batch_rows: layout.batch_rows,
            batch_count,
            range_rows: layout.range_rows,
            range_count,
            per_instance: per_instance.into(),
            blank_commands: if output.form != Form::Batches && output.counts.buffer == 0 { target.room[0] } else { 0 },
            reporters,
            padding: 0,
        };
        Job { form: output.form, constants, bindings }
    }
}
