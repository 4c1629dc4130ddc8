//! The upload pass: grows the scene's buffers, sends what changed, and refits the bounds that it moved.

use super::{
    growth::{carry_over, grow},
    refit::Refit,
};
use crate::{
    chain::common::{Label, Planner, SceneBuffers, Shader},
    error::Result,
    gpu::ScatterConstants,
    plan::{Region, Role, Scope},
    scene::{Commit, Delta, Field, Layouts},
};
use std::ops::Range;

/// Two bins, a batch and a range: what a table sets aside for each mesh that there is room for.
const TABLE_BYTES_PER_MESH: u64 = 80;
/// Set aside with the copies, so that the steps after them do not double a long list.
const SPARE_STEPS: usize = 64;

#[derive(Debug, Default)]
pub struct Upload {
    /// The layout of each group map on the GPU.
    pub tables: Vec<Option<Region>>,
    /// The version that they hold, or zero.
    version: u64,
    /// Room for the list of what to refit.
    refit_runs: Option<Region>,
}

impl Upload {
    /// It allocates nothing once it has held as many.
    pub fn copy_from(&mut self, other: &Self) {
        self.tables.clone_from(&other.tables);
        (self.version, self.refit_runs) = (other.version, other.refit_runs);
    }

    pub fn buffers(&self) -> impl Iterator<Item = Region> {
        self.tables.iter().chain([&self.refit_runs]).flatten().copied()
    }

    /// What was recorded will not run.
    pub fn abandon(&mut self) {
        self.version = 0;
    }

    /// Returns the buffers that hold the scene afterwards, and the bytes sent. Buffers that growth replaces are not
    /// released: if the frame is abandoned, they are still the ones that hold the scene.
    pub fn plan(
        &mut self,
        planner: &mut Planner<'_>,
        commit: &Commit,
        old: Option<SceneBuffers>,
    ) -> Result<(SceneBuffers, u64)> {
        let summary = &commit.summary;
        let new = grow(planner, old, summary, commit.shrinks_buffers);
        let grew = old.is_none_or(|old| old.all() != new.all());
        let changed = commit.deltas.iter().any(|delta| !delta.indices().is_empty());
        if !(grew || changed || commit.refit_everything || self.version != summary.layouts.version) {
            return Ok((new, 0));
        }

        let ours = Scope::KERNELS | Scope::COPIES;
        planner.begin(Label::Upload);
        // The host's shaders may still be reading the transforms.
        planner.plan.barrier(ours | planner.host(), ours);
        if grew {
            carry_over(planner, old, &new);
        }
        if let Some((vacated, infos)) = commit.vacated.as_ref().zip(new.column(Field::Info)) {
            free_slots(planner, &vacated.slots, summary.slot_count, infos)?;
        }
        self.send_tables(planner, &summary.layouts, new.meshes.size / (4 * Field::Mesh.width() as u64))?;
        let columns = || {
            Field::ALL
                .into_iter()
                .zip(&commit.deltas)
                .filter_map(|(field, delta)| Some((field, delta, new.column(field)?)))
        };
        let mut copied = false;
        for (field, delta, column) in columns() {
            copied |= copy_long_runs(planner, delta, field.width(), column)?;
        }
        if copied {
            planner.plan.barrier(Scope::COPIES, Scope::KERNELS);
        }
        columns().try_for_each(|(field, delta, column)| scatter_short_runs(planner, delta, field.width(), column))?;
        let refit =
            Refit::list(planner, commit, &new, old.is_none_or(|old| old.cells != new.cells), &mut self.refit_runs)?;
        planner.end(ours);
        refit.into_iter().for_each(|refit| refit.plan(planner, &new));
        Ok((new, planner.plan.staging.bytes()))
    }

    fn send_tables(&mut self, planner: &mut Planner<'_>, layouts: &Layouts, mesh_capacity: u64) -> Result<()> {
        let limit = planner.settings.device.max_binding;
        let room = (TABLE_BYTES_PER_MESH * mesh_capacity).min(limit);
        let has_room = self.tables.iter().take(layouts.by_map.len()).flatten().all(|buffer| buffer.size >= room);
        if self.version == layouts.version && has_room {
            return Ok(());
        }
        self.version = layouts.version;
        self.tables.resize(self.tables.len().max(layouts.by_map.len()), None);
        for (layout, buffer) in layouts.by_map.iter().zip(&mut self.tables) {
            let words = layout.table.len();
            let size = 4 * words as u64;
            planner.check_binding("the batches take", size)?;
            let (buffer, _) = planner.make_room(buffer, size.next_power_of_two().clamp(room, limit));
            if words != 0 {
                let staged = planner.plan.staging.share(&layout.table, std::iter::once(0..words))?;
                planner.plan.copy(staged, buffer.words(0, words as u64));
            }
        }
        Ok(())
    }
}

/// No change is sent for the slots that a trimmed scene has vacated.
fn free_slots(planner: &mut Planner<'_>, gaps: &[Range<u32>], slot_count: u32, infos: Region) -> Result<()> {
    let width = Field::Info.width() as u32;
    planner.plan.steps.try_reserve(2 * gaps.len() + SPARE_STEPS)?;
    for gap in gaps.iter().filter(|gap| gap.start < slot_count) {
        planner.fill_words(infos, width * gap.start, width * (gap.end.min(slot_count) - gap.start), 0);
        planner.plan.barrier(Scope::KERNELS, Scope::KERNELS | Scope::COPIES);
    }
    Ok(())
}

fn copy_long_runs(planner: &mut Planner<'_>, delta: &Delta, width: usize, column: Region) -> Result<bool> {
    let before = planner.plan.steps.len();
    planner.plan.steps.try_reserve(delta.long_runs().len() + SPARE_STEPS)?;
    for run in delta.long_runs() {
        let staged = planner.plan.staging.share(delta.values(), std::iter::once(run.start * width..run.end * width))?;
        planner.plan.copy(staged, column.words(u64::from(delta.indices()[run.start]) * width as u64, staged.size / 4));
    }
    Ok(planner.plan.steps.len() != before)
}

fn scatter_short_runs(planner: &mut Planner<'_>, delta: &Delta, width: usize, column: Region) -> Result<()> {
    let words = between_long_runs(delta).map(|places| places.start * width..places.end * width);
    let values = planner.plan.staging.share(delta.values(), words)?;
    if values.size == 0 {
        return Ok(());
    }
    let indices = between_long_runs(delta).flat_map(|places| &delta.indices()[places]).copied();
    let indices = planner.plan.staging.copy(values.size as usize / 4 / width, indices)?;
    let constants = ScatterConstants { words: (values.size / 4) as u32, width: width as u32, padding: [0; 2] };
    let bindings = [(Role::Indices, indices), (Role::Values, values), (Role::Destination, column)];
    planner.run(Shader::Scatter, constants.words, &constants, &bindings);
    Ok(())
}

/// The places of a delta that are in no long run.
fn between_long_runs(delta: &Delta) -> impl Iterator<Item = Range<usize>> {
    let end = delta.indices().len();
    let long_runs = delta.long_runs().iter().cloned().chain(std::iter::once(end..end));
    long_runs
        .scan(0, |start, run| Some(std::mem::replace(start, run.end)..run.start))
        .filter(|places| !places.is_empty())
}
