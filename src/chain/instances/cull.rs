//! The instance pass, which fills the list of survivors. It goes by slots, or in a large scene by blocks and cells.

use crate::{
    chain::{
        common::{Conditions, GpuScene, ListLayout, Phase, Planner, Settings, Shader, Size},
        upload::sources::{Piece, for_each_piece},
    },
    gpu::{self, CELL, COUNT_BINS, MAX_FUSED_BINS, MAX_FUSED_WORKGROUPS, SLOTS_PER_ROUND, ViewRecord, WIDE},
    plan::Role,
    scene::Layout,
};

/// Blocks are tested once the scene has this many times `cell_threshold` places. Below that, their tests cost more
/// than they save.
const BLOCK_THRESHOLD: u64 = 32;
/// The fewest cells that are worth a workgroup.
const CELLS_PER_WORKGROUP: u32 = 4;
/// Each workgroup of a fused kernel adds to every bin's counter. Past this many adds, a second dispatch is quicker.
const MAX_FUSED_ADDS: u32 = 1 << 16;
/// One thread writes the commands of all a mesh's parts, one after another.
const MAX_FUSED_PARTS: u32 = 8;
/// Counters that each thread may have to reset.
const MAX_FUSED_RESETS: u32 = 64;

/// Its memory is the start of the view's lists.
#[derive(Clone, Copy, Debug, Default)]
pub struct InstancePass {
    /// The words that a list of these bins counts in.
    pub list_counters: u32,
    tests_blocks: bool,
}

impl InstancePass {
    /// Call it before any other pass takes from `lists`. The kernels expect the survivors' list at offset 0.
    pub fn prepare(&mut self, settings: &Settings, scene: GpuScene<'_>, lists: &mut ListLayout, view: &mut ViewRecord) {
        let (slots, layouts) = (scene.buffers.slot_capacity, &scene.summary.layouts);
        view.bin_count = scene.bin_count();
        let needed = view.bin_count.max(2 * scene.summary.mesh_room);
        let bins = needed.next_power_of_two();
        // In a large scene few bins are contended, so each gets a cache line. Elsewhere that only costs clearing.
        view.bin_stride = (8192 / bins).clamp(2, if slots < SLOTS_PER_ROUND { 8 } else { 32 });
        let rank_room = layouts.details.largest_bin.min(slots).next_power_of_two();
        view.bin_scale = if bins <= (1 << 31) / rank_room { rank_room } else { 0 };
        self.list_counters = COUNT_BINS + needed.next_multiple_of(bins.div_ceil(16)) * view.bin_stride;
        (view.drawn_counters, view.drawn_queue) = (lists.take_counters(self.list_counters), lists.take_entries(slots));
        (view.queue_size, view.drawn_queue_size) = (slots, slots);

        // A bit for each cell and block, and a list of blocks, in whole cache lines.
        let blocks = scene.buffers.cell_room.blocks;
        view.cell_bits = lists.take_counters(((blocks * CELL + blocks).div_ceil(32) + blocks).next_multiple_of(32));
        let places = u64::from(scene.summary.cells.cells * CELL);
        self.tests_blocks = places >= BLOCK_THRESHOLD * u64::from(settings.cell_threshold);
        view.flags |= u32::from(self.tests_blocks) * gpu::TEST_BLOCKS;
    }

    pub fn plan(&self, planner: &mut Planner<'_>, phase: &Phase<'_>) {
        let summary = phase.scene.summary;
        if phase.scene.has_cells() {
            self.plan_cells(planner, phase);
        } else if let Some(source) = phase.scene.unread_source {
            for_each_piece(planner, [&summary.sources[source]], phase.scene, |planner, Piece { record, bindings }| {
                let records = [(Role::Sources, planner.plan.uniforms([record], 1))];
                let threads = summary.slot_count.div_ceil(gpu::MAX_ROUNDS).max(phase.cull.record.counter_words / 16);
                phase.with(&bindings).with(&records).dispatch(planner, Shader::CullSource, threads);
            });
        } else if phase.is_early() {
            let most_rounds = if planner.settings.tuned { gpu::MAX_ROUNDS } else { 1 };
            let threads = summary.slot_count.div_ceil((summary.slot_count / SLOTS_PER_ROUND).clamp(1, most_rounds));
            phase.dispatch(planner, Shader::CullEarly, threads.max(phase.cull.record.counter_words / 16));
        } else {
            phase.dispatch(planner, Shader::CullLate, summary.instance_count);
        }
    }

    fn plan_cells(&self, planner: &mut Planner<'_>, phase: &Phase<'_>) {
        let blocks = phase.scene.summary.cells.blocks;
        if planner.settings.tuned {
            // An odd number, or some workgroups would get only the ends of blocks, which are empty. In the late phase a
            // second row of them takes the instances that were deferred one by one.
            let rows = 1 + phase.constants.phase;
            let across = planner.persistent_workgroups((blocks * CELL / CELLS_PER_WORKGROUP).into()).div_ceil(rows);
            return phase.dispatch(planner, Shader::CullCells, Size::Workgroups([(across - 1) | 1, rows]));
        }
        if self.tests_blocks {
            phase.dispatch(planner, Shader::CullBlocks, blocks);
            planner.barrier();
        }
        phase.dispatch(planner, Shader::CullCells, blocks * CELL * gpu::THREADS_PER_CELL);
    }

    /// The workgroups of a fused kernel, if the scene is small enough for one to write batches of that layout.
    pub fn fused_workgroups(&self, planner: &Planner<'_>, phase: &Phase<'_>, layout: &Layout) -> Option<u32> {
        let (workgroups, bins) = (phase.constants.slot_count.div_ceil(WIDE).max(1), phase.scene.bin_count());
        let is_small = workgroups <= planner.settings.device.max_workgroups.min(MAX_FUSED_WORKGROUPS)
            && bins <= MAX_FUSED_BINS
            && workgroups * bins <= MAX_FUSED_ADDS
            && layout.most_parts <= MAX_FUSED_PARTS
            && (!phase.is_early() || phase.cull.record.counter_words <= workgroups * WIDE * MAX_FUSED_RESETS);
        let is_plain = !phase.scene.has_cells() && phase.scene.unread_source.is_none();
        (is_small && is_plain && phase.can_run(planner, fused_shader(phase))).then_some(workgroups)
    }

    /// Whether its kernel binds an output, and writes the list of one in the batches form.
    pub fn binds_output(&self, planner: &Planner<'_>, phase: &Phase<'_>) -> bool {
        let is_fused =
            (phase.conditions | planner.settings.conditions()).contains(Conditions::FUSED | Conditions::ONE_CAMERA);
        phase.scene.unread_source.is_some() || (is_fused && phase.scene.has_cells())
    }

    /// Whether that kernel can write the commands of that layout too.
    pub fn can_write_commands(&self, phase: &Phase<'_>, layout: &Layout) -> bool {
        phase.scene.has_cells()
            && phase.constants.slot_count < gpu::ARRIVAL
            && phase.scene.bin_count() <= WIDE
            && layout.most_parts <= MAX_FUSED_PARTS
    }

    /// Culls, and writes the output that `phase` has bound.
    pub fn plan_fused(&self, planner: &mut Planner<'_>, phase: &Phase<'_>, workgroups: u32) {
        planner.barrier_after_host();
        phase.dispatch(planner, fused_shader(phase), Size::Workgroups([workgroups, 1]));
    }
}

fn fused_shader(phase: &Phase<'_>) -> Shader {
    if phase.is_early() { Shader::CullEarlyFused } else { Shader::CullLateFused }
}
