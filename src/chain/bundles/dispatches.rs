//! Cuts the chosen views into bundles, and adds the dispatches of each.

use super::members::Bundles;
use crate::{
    chain::{
        common::{Conditions, GpuScene, Planner, Shader, Size},
        cull::Cull,
        outputs::output::Output,
        workspace::BundleMemory,
    },
    error::Result,
    gpu::{
        self, BundleRecord, BundledView, CELL, COUNT_BINS, Constants, MAX_EXTRA_PLANES, MAX_WAVE, NONE, OutputRecord,
        VIEW_ROWS, VIEW_TOTALS, ViewRecord, WAITING_WORDS,
    },
    limits::MAX_OUTPUTS,
    plan::{ALIGNMENT, Bindings, BufferRange, Region, Role},
    scene::{Layout, Section},
};
use arrayvec::ArrayVec;
use std::ops::Range;

const _: () = assert!(size_of::<BundledView>() == 16 * VIEW_ROWS as usize);

/// Bundles that run side by side.
const WAVE: usize = 8;
/// The most that the counters of one take, unless it has only one view.
const COUNTER_BYTES: u64 = 4 << 20;
/// The most survivors of packed lists that wait for their places. With more, the bundle is culled twice.
const MOST_WAITING: u64 = 1 << 17;
const ROLES: [Role; 4] = [Role::Commands, Role::Instances, Role::Counts, Role::DrawMap];

/// Some members, and in each of their buffers the bytes from the first that any of them writes to the last.
struct Bundle {
    members: Range<usize>,
    spans: [Range<u64>; 4],
}

/// The bytes that may be written of each range, in the order of [`ROLES`].
fn written(output: &Output, record: &BundledView) -> [Range<u64>; 4] {
    let commands = record.commands_room.max(record.blank_commands);
    let all = [
        (output.commands, 20 * u64::from(commands)),
        (output.instances, 4 * u64::from(record.instances_room)),
        (output.counts, 4 * u64::from(record.counts_room)),
        (output.draw_map, 8 * u64::from(record.draw_map_room)),
    ];
    all.map(|(range, bytes)| range.offset..range.offset + bytes)
}

fn stride_of(scene: GpuScene<'_>, layout: &Layout) -> u32 {
    (VIEW_TOTALS + scene.bin_count() + layout.range_ids).next_multiple_of(8)
}

impl Bundles {
    /// Bundles run side by side unless they have a buffer in common, since their spans may then overlap.
    #[inline(never)]
    pub fn plan(
        &mut self,
        planner: &mut Planner<'_>,
        scene: GpuScene<'_>,
        culls: &[Cull<'_>],
        memory: &mut Vec<BundleMemory>,
    ) -> Result<()> {
        let mut next = 0;
        while next < self.members.len() {
            planner.after_others();
            let (mut starts, mut buffers) = (ArrayVec::<_, WAVE>::new(), ArrayVec::<[u64; 4], WAVE>::new());
            while let Some(first) = self.members.get(next).filter(|_| !starts.is_full()) {
                if first.key.buffers.iter().any(|it| *it != 0 && buffers.as_flattened().contains(it)) {
                    break;
                }
                buffers.push(first.key.buffers);
                let map = scene.summary.layouts.find(culls[first.index].outputs[0].group_map)?;
                let bundle =
                    self.longest_from(next, planner, stride_of(scene, &scene.summary.layouts.by_map[map]), culls);
                next = bundle.members.end;
                memory.resize(memory.len().max(starts.len() + 1), BundleMemory::default());
                let own = &mut memory[starts.len()];
                starts.push(planner.plan.steps.len());
                self.plan_bundle(planner, (scene, map), culls, bundle, own)?;
            }
            planner.plan.interleave(&mut starts);
        }
        Ok(())
    }

    /// As many members with one key as the bindings hold.
    fn longest_from(&self, start: usize, planner: &Planner<'_>, stride: u32, culls: &[Cull<'_>]) -> Bundle {
        let binding = planner.settings.device.max_binding;
        let by_counters = COUNTER_BYTES.min(binding / 2) / (4 * u64::from(stride));
        let most = by_counters.min(binding / (16 * u64::from(VIEW_ROWS + MAX_EXTRA_PLANES)));
        let ranges_of = |at: usize| written(&culls[self.members[at].index].outputs[0], &self.records[at]);
        let mut bundle = Bundle { members: start..start + 1, spans: ranges_of(start) };
        let alike = (start + 1..self.members.len()).take_while(|&at| self.members[at].key == self.members[start].key);
        for at in alike.take(most.saturating_sub(1) as usize) {
            let mut spans = ranges_of(at);
            for (span, all) in spans.iter_mut().zip(&bundle.spans).filter(|(_, all)| !all.is_empty()) {
                *span = if span.is_empty() { all.clone() } else { span.start.min(all.start)..span.end.max(all.end) };
            }
            if spans.iter().any(|span| span.end - span.start + ALIGNMENT > binding) {
                break;
            }
            bundle = Bundle { members: start..at + 1, spans };
        }
        bundle
    }

    /// Completes the records, given where each range is bound from, and stages them.
    fn stage(
        &mut self,
        planner: &mut Planner<'_>,
        members: Range<usize>,
        bound: [u64; 4],
        culls: &[Cull<'_>],
    ) -> Result<Region> {
        let (records, members) = (&mut self.records[members.clone()], &self.members[members]);
        let (first_plane, rows) = (records[0].first_extra_row, records.len() as u32 * VIEW_ROWS);
        let mut planes = first_plane as usize..first_plane as usize;
        for (record, member) in records.iter_mut().zip(members) {
            let ranges = written(&culls[member.index].outputs[0], record);
            [record.commands_skip, record.instances_skip, record.counts_skip, record.draw_map_skip] =
                std::array::from_fn(|at| (ranges[at].start.saturating_sub(bound[at]) / 4) as u32);
            record.first_extra_row = rows + planes.len() as u32;
            planes.end += record.extra_count as usize;
        }
        planner
            .plan
            .staging
            .copy_slices([bytemuck::cast_slice(records), bytemuck::cast_slice(&self.extra_planes[planes])])
    }

    #[inline(never)]
    fn plan_bundle(
        &mut self,
        planner: &mut Planner<'_>,
        (scene, map): (GpuScene<'_>, usize),
        culls: &[Cull<'_>],
        Bundle { members, spans }: Bundle,
        memory: &mut BundleMemory,
    ) -> Result<()> {
        let (key, output) = (self.members[members.start].key, &culls[self.members[members.start].index].outputs[0]);
        let (layout, bins, views) = (&scene.summary.layouts.by_map[map], scene.bin_count(), members.len() as u32);
        let (stand_ins, _) = planner.make_room(&mut memory.stand_ins, ROLES.len() as u64 * ALIGNMENT);
        let lent: [_; 4] = std::array::from_fn(|at| {
            let (offset, size) = (spans[at].start, spans[at].end - spans[at].start);
            let region = planner.lent(BufferRange { buffer: key.buffers[at], offset, size }, size);
            (ROLES[at], region.unwrap_or(stand_ins.words(at as u64 * ALIGNMENT / 4, 4).stand_in()))
        });
        let staged = self.stage(planner, members.clone(), lent.map(|(_, region)| region.offset), culls)?;
        let report = planner.plan.readback(views * VIEW_TOTALS);
        for (nth, member) in (0..).zip(&mut self.members[members.clone()]) {
            member.report.first_word = report.offset as u32 / 4 + nth * VIEW_TOTALS;
            member.report.has_cells = scene.has_cells();
        }

        let picks_lods = self.records[members.clone()].iter().any(|record| record.picks_lods != 0);
        let (details, detail_words) = (4 * scene.tables[0].start(Section::Details), u32::from(picks_lods) * 4 * bins);
        let first_detail_word = if map == 0 { details } else { details % (ALIGNMENT as u32 / 4) };
        let details = (picks_lods && map != 0).then(|| {
            scene.tables[0]
                .buffer
                .words((details - first_detail_word).into(), (first_detail_word + detail_words).into())
        });
        let (stride, binding) = (stride_of(scene, layout), planner.settings.device.max_binding);
        let waiting = COUNT_BINS + views * stride + detail_words;
        let listed: u64 = self.records[members].iter().map(|record| u64::from(record.instances_room)).sum();
        let spare = (binding / 4).saturating_sub(waiting.into()) / u64::from(WAITING_WORDS);
        let record = BundleRecord {
            view_count: views,
            stride,
            waiting,
            waiting_room: u32::from(output.packed) * listed.min(spare).min(MOST_WAITING) as u32,
            padding: [0; 2],
            blocks: match scene.summary.cells.blocks {
                0 => scene.summary.slot_count.div_ceil(CELL * CELL).max(1),
                blocks => blocks,
            },
            words: (staged.size / 4) as u32,
            is_packed: output.packed.into(),
            is_compact: key.is_compact.into(),
            first_detail_word: if picks_lods { first_detail_word } else { NONE },
            finishers: VIEW_TOTALS.max(u32::from(key.is_compact) * layout.batch_count),
        };
        let common_output = OutputRecord {
            first_instance_mask: if output.first_instance { u32::MAX } else { 0 },
            range_count: layout.ranges.len() as u32,
            range_rows: scene.group_section(map),
            ..OutputRecord::default()
        };
        let counter_bytes = 4 * u64::from(waiting + WAITING_WORDS * record.waiting_room);
        planner.check_binding("the counters of the views take", counter_bytes)?;
        // Rounded up, so that a few more lights or planes seldom need a new buffer.
        let (records, _) = planner.make_room(&mut memory.records, staged.size.next_power_of_two().min(binding));
        let (counters, _) = planner.make_room(&mut memory.counters, counter_bytes.next_power_of_two().min(binding));
        let common_view = ViewRecord { bin_count: bins, ..ViewRecord::default() };
        let own = [
            (Role::Bundles, planner.plan.uniforms([record], 1)),
            (Role::Views, planner.plan.uniforms([common_view], MAX_WAVE as usize)),
            (Role::Outputs, planner.plan.uniforms([common_output], MAX_OUTPUTS)),
            (Role::Values, staged),
            (Role::Indices, details.unwrap_or(scene.buffers.stand_in())),
            (Role::Destination, records),
            (Role::Records, records),
            (Role::Lists, counters),
            (Role::Tables, scene.tables[map].buffer),
            (Role::Report, report),
        ];
        let of_scene = scene.buffers.bindings();
        let bindings = Bindings::new(&of_scene);
        add_dispatches(
            planner,
            &record,
            Constants { progress: details.is_some().into(), ..scene.buffers.constants(scene.summary) },
            &bindings.with(&lent).with(&own),
        );
        Ok(())
    }
}

fn add_dispatches(planner: &mut Planner<'_>, bundle: &BundleRecord, constants: Constants, bindings: &Bindings<'_>) {
    let cells = u64::from(bundle.view_count) * u64::from(bundle.blocks * CELL);
    // An odd number, or some workgroups would get only the ends of blocks, which are empty.
    let culling = match planner.settings.tuned {
        true => Size::Workgroups([(planner.persistent_workgroups(cells / 4) - 1) | 1, 1]),
        false => Size::Threads(cells * u64::from(gpu::THREADS_PER_PIECE)),
    };
    let run = |planner: &mut Planner<'_>, shader, size: Size, progress| {
        planner.dispatch((shader, Conditions::empty()), size, &Constants { progress, ..constants }, bindings);
    };
    let counters = bundle.view_count * bundle.stride;
    run(planner, Shader::BeginBundle, counters.max(bundle.words).into(), constants.progress);
    planner.barrier_after_host();
    run(planner, Shader::CullBundle, culling, 0);
    planner.barrier();
    run(planner, Shader::EmitBundle, counters.into(), 0);
    planner.barrier();
    if bundle.is_packed != 0 {
        run(planner, Shader::CullBundle, culling, 1);
        planner.barrier();
    }
    run(planner, Shader::FinishBundle, (bundle.view_count * bundle.finishers).into(), 0);
}
