//! The output pass. It binds each output, and has its form write it.

use super::{
    command_shares::CommandShares,
    needs::needs_of,
    output::Output,
    packing,
    ranges::{PerRange, RANGE_COUNT, Unit},
    spec::{Job, List, OutputReport, Source, Target},
    target,
};
use crate::{
    chain::common::{GpuScene, Needs, Occlusion, Phase, Planner},
    error::{Result, ensure},
    gpu::{Constants, OutputRecord, PHASE_EARLY, PHASE_LATE, PREVIOUS_AS_NOW, PREVIOUS_KEPT, PREVIOUS_NONE},
    limits::MAX_OUTPUTS,
    plan::{ALIGNMENT, Capabilities, Region, Role},
    scene::{Layout, Summary},
};
use arrayvec::ArrayVec;
use std::cell::RefCell;

const ROLES: [Role; RANGE_COUNT] =
    [Role::Commands, Role::Instances, Role::Counts, Role::DrawMap, Role::HostIndices, Role::Gathered];
/// One for each range, to bind where the host lends nothing, and two for the form.
const STAND_INS_PER_OUTPUT: usize = RANGE_COUNT + 2;

#[derive(Clone, Debug, Default)]
pub struct OutputPass {
    targets: ArrayVec<Target, MAX_OUTPUTS>,
    pub memory: OutputMemory,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct OutputMemory {
    pub scratch: Option<Region>,
    /// These have their own buffers, since wgpu refuses one that a dispatch binds both for writing and as read-only.
    pub stand_ins: Option<Region>,
    pub packed_tables: Option<Region>,
}

/// The outputs of one phase that come after the instance pass, or those that come after the meshlet pass.
pub struct Outputs<'a> {
    pub pass: &'a OutputPass,
    pub of_meshlets: bool,
    pub reports: &'a mut ArrayVec<OutputReport, MAX_OUTPUTS>,
    pub shares: &'a RefCell<CommandShares>,
}

impl OutputPass {
    /// Checks a cull's outputs, and takes them in place of the last.
    #[inline(never)]
    pub fn set(&mut self, outputs: &[Output], summary: &Summary, device: &Capabilities) -> Result<()> {
        let count = outputs.len();
        ensure!(count != 0, InvalidArgument, "outputs is empty; a cull needs at least one");
        ensure!(count <= MAX_OUTPUTS, Limit, "outputs holds {count}; a cull takes at most {MAX_OUTPUTS}");
        self.targets.clear();
        for (index, output) in outputs.iter().enumerate() {
            let target = target::check(output, summary, device);
            self.targets.push(target.map_err(|error| error.about(format_args!("outputs[{index}]")))?);
        }
        let read_back = outputs.iter().filter(|output| output.read_back).count();
        ensure!(read_back <= 1, InvalidArgument, "outputs has {read_back} that are read back; a view keeps one");
        Ok(())
    }

    pub fn needs(&self, summary: &Summary, occlusion: Occlusion, is_stable: bool) -> Result<Needs> {
        needs_of(&self.targets, summary, occlusion, is_stable)
    }

    pub fn prepare(&mut self, planner: &mut Planner<'_>, scene: GpuScene<'_>, is_stable: bool) -> Result<()> {
        let words: u64 = self.targets.iter().map(|target| scratch_words(target, scene.summary, is_stable)).sum();
        planner.make_room(&mut self.memory.scratch, (4 * words).max(16).next_power_of_two());
        planner.make_room(&mut self.memory.stand_ins, ALIGNMENT * (STAND_INS_PER_OUTPUT * MAX_OUTPUTS) as u64);
        let words: u64 = self.targets.iter().map(|target| packing::words(target, scene)).sum();
        if words != 0 {
            planner.check_binding("the tables of the packed lists take", 4 * words)?;
            planner.make_room(&mut self.memory.packed_tables, 4 * words);
        }
        Ok(())
    }

    /// For a fused kernel that has no output to write.
    pub fn unbound(&self, planner: &mut Planner<'_>) -> [(Role, Region); 5] {
        let [a, b, c, d] = std::array::from_fn(|at| self.stand_in(0, at));
        let blank = planner.plan.uniforms([OutputRecord::default()], MAX_OUTPUTS);
        [(Role::Outputs, blank), (Role::Commands, a), (Role::Instances, b), (Role::Counts, c), (Role::Report, d)]
    }

    fn stand_in(&self, output: usize, which: usize) -> Region {
        let first = (output * STAND_INS_PER_OUTPUT + which) as u64 * ALIGNMENT / 4;
        self.memory.stand_ins.expect("the pass has been prepared").words(first, 4).stand_in()
    }

    fn scratch(&self, phase: &Phase<'_>, index: usize) -> Region {
        let words = |target| scratch_words(target, phase.scene.summary, phase.cull.is_stable);
        let first = self.targets[..index].iter().map(words).sum();
        self.memory.scratch.expect("the pass has been prepared").words(first, words(&self.targets[index]))
    }

    fn packed_table(&self, scene: GpuScene<'_>, index: usize) -> Option<Region> {
        let words = |target| packing::words(target, scene);
        let tables = self.memory.packed_tables.filter(|_| self.targets[index].packed)?;
        Some(tables.words(self.targets[..index].iter().map(words).sum(), words(&self.targets[index])))
    }
}

fn scratch_words(target: &Target, summary: &Summary, is_stable: bool) -> u64 {
    u64::from((target.spec.scratch)(target, summary, is_stable).words).next_multiple_of(ALIGNMENT / 4)
}

/// The phases that an output holds once this one has written it, as `PHASE_` bits.
fn held(target: &Target, phase: &Phase<'_>) -> u32 {
    match target.list {
        List::All if phase.is_early() => u32::from(target.spec.source != Source::Sorted) * PHASE_EARLY,
        List::All => PHASE_EARLY | PHASE_LATE,
        List::Early => PHASE_EARLY,
        List::Late => PHASE_LATE,
    }
}

impl<'a> Outputs<'a> {
    fn targets<'b>(&self, phase: &'b Phase<'b>) -> impl Iterator<Item = (usize, &'a Target)> + Clone + use<'a, 'b> {
        let (all, of_meshlets) = (self.pass.targets.iter().enumerate(), self.of_meshlets);
        all.filter(move |(_, it)| {
            (it.spec.source == Source::Meshlets) == of_meshlets && held(it, phase) & 1 << phase.constants.phase != 0
        })
    }

    /// The index and the layout of the only one, if a fused kernel can write that.
    pub fn fusable<'b>(&self, phase: &Phase<'b>) -> Option<(usize, &'b Layout)> {
        let mut all = self.targets(phase);
        let (index, target) = all.next().filter(|_| all.next().is_none())?;
        let layout = target.layout(phase.scene.summary);
        (target.spec.can_fuse)(target, layout).then_some((index, layout))
    }

    /// Zeroes what they count in. It runs beside the cull kernels, and so needs no barrier of its own.
    pub fn reset(&self, planner: &mut Planner<'_>, phase: &Phase<'_>) {
        for (index, target) in self.targets(phase) {
            let zeroed = (target.spec.scratch)(target, phase.scene.summary, phase.cull.is_stable).zeroed;
            if zeroed != 0 {
                planner.fill(self.pass.scratch(phase, index).words(0, zeroed.into()), 0);
            }
        }
    }

    /// Outputs do not depend on each other, so they share their barriers. Those that sort take turns, after the rest.
    pub fn write(&mut self, planner: &mut Planner<'_>, phase: &Phase<'_>) -> Result<()> {
        let (all, mut starts) = (self.targets(phase), ArrayVec::<_, MAX_OUTPUTS>::new());
        if all.clone().next().is_some() {
            // Waiting for the host here, not earlier, lets the cull overlap its drawing.
            planner.barrier_after_host();
        }
        for (index, target) in all.clone().filter(|(_, it)| it.spec.source != Source::Sorted) {
            starts.push(planner.plan.steps.len());
            self.bind(planner, phase, index, None, target.spec.write)?;
        }
        planner.plan.interleave(&mut starts);
        let mut sorted = all.filter(|(_, it)| it.spec.source == Source::Sorted);
        sorted.try_for_each(|(index, target)| self.bind(planner, phase, index, None, target.spec.write))
    }

    /// Calls `write` with a phase that has the output's record and buffers. `fused_reporters` are the parts of the
    /// report of a fused instance kernel that writes it.
    #[inline(never)]
    pub fn bind(
        &mut self,
        planner: &mut Planner<'_>,
        phase: &Phase<'_>,
        index: usize,
        fused_reporters: Option<u32>,
        write: impl FnOnce(&mut Planner<'_>, &Phase<'_>, &Job<'_>),
    ) -> Result<()> {
        let (pass, view, unread) = (self.pass, &phase.cull.record, phase.scene.buffers.stand_in());
        let target = &pass.targets[index];
        let (ranges, uses, room) = (target.ranges.into_array(), target.uses().into_array(), target.room.into_array());
        let lent: [_; RANGE_COUNT] = std::array::from_fn(|at| {
            let region = planner.lent(ranges[at], uses[at].map_or(0, |it| it.bytes * u64::from(room[at])));
            (ROLES[at], region.unwrap_or(pass.stand_in(index, at)))
        });
        let payload = planner.lent(target.payload, u64::from(target.payload_room) * u64::from(target.payload_size));
        let skips = PerRange::from_array(lent.map(|(_, region)| region.skip as u32 / 4));
        let list_unit = target.spec.ranges.instances.map_or(Unit::Entry, |it| it.unit);
        let record = OutputRecord {
            held: held(target, phase),
            written: 1 << phase.constants.phase,
            first_instance_mask: if target.first_instance { u32::MAX } else { 0 },
            fades: target.fades.into(),
            commands_skip: skips.commands,
            commands_room: target.room_for(Unit::Command),
            instances_skip: skips.instances,
            instances_room: target.room_for(list_unit).min(target.room.instances),
            batch_count: target.full.batches as u32,
            range_count: target.full.ranges as u32,
            reporters: fused_reporters.unwrap_or(0),
            counts_skip: skips.counts,
            counts_room: target.room.counts,
            draw_map_skip: skips.draw_map,
            draw_map_room: target.room.draw_map,
            indices_skip: skips.indices,
            triangles_room: target.room.indices,
            gathered_skip: skips.gathered,
            payload_skip: payload.map_or(0, |region| region.skip as u32 / 4),
            payload_words: target.payload_size / 4,
            payload_room: target.payload_room,
            previous: match phase.scene.buffers.previous[0] {
                _ if !target.previous => PREVIOUS_NONE,
                None => PREVIOUS_AS_NOW,
                Some(_) => PREVIOUS_KEPT,
            },
            skip_layers: target.skip_layers,
            ..OutputRecord::default()
        };
        let (frame, held, leaves) = (phase.cull.frame, record.held, view.queues.leaves);
        let sorted = phase.cull.needs.meshlets.is_some_and(|it| it.sorted).then_some(view.drawn_leaves);
        let mut job = Job {
            record,
            report: OutputReport { index, target: *target, frame, words: unread, held, leaves, sorted, shares: None },
            layout: target.layout(phase.scene.summary),
            scratch: pass.scratch(phase, index),
            starts: unread,
            stand_ins: [0, 1].map(|which| pass.stand_in(index, RANGE_COUNT + which)),
            shares: self.shares,
        };
        let words = (target.spec.describe)(planner, phase, &mut job)?;
        let packed_table = pass.packed_table(phase.scene, index);
        if packed_table.is_some() {
            packing::describe(phase.scene, &mut job);
        }
        job.report.words = planner.plan.readback(words);

        let own = [
            (Role::Outputs, planner.plan.uniforms([job.record], MAX_OUTPUTS)),
            (Role::Tables, phase.scene.tables[target.map].buffer),
            (Role::Report, job.report.words),
            (Role::Scratch, if job.scratch.size == 0 { unread } else { job.scratch }),
            (Role::Payload, payload.unwrap_or(unread)),
            (Role::Starts, job.starts),
        ];
        let phase = Phase { constants: Constants { output: index as u32, ..phase.constants }, ..*phase };
        let phase = phase.with(&lent);
        let phase = phase.with(&own);
        packed_table.inspect(|&table| packing::plan(planner, &phase, &job.record, table));
        write(planner, &phase.with(packed_table.map(|table| (Role::Tables, table)).as_slice()), &job);
        self.reports.push(job.report);
        Ok(())
    }
}
