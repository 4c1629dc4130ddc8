//! The upload pass: grows the scene's buffers, sends what changed, and refits the bounds that it moved.

use super::{
    deltas::{self, SPARE_STEPS},
    growth::{carry_over, grow},
    motion::{Motion, stop_motion},
    refit::Refit,
    sources::read_sources,
    tables::TableUpload,
};
use crate::{
    chain::common::{GpuScene, GpuTable, Label, Planner, SceneBuffers},
    error::Result,
    plan::{Region, Scope, Step},
    scene::{Commit, Field, Section, Summary},
};
use std::ops::Range;

/// All that the GPU holds of a scene.
#[derive(Debug, Default)]
pub struct Upload {
    /// `None` before the first.
    pub buffers: Option<SceneBuffers>,
    /// One for each layout.
    tables: Vec<GpuTable>,
    /// Room for the list of what to refit.
    refit_runs: Option<Region>,
    motion: Motion,
    /// It has run as it was recorded.
    pub is_submitted: bool,
}

impl Upload {
    /// It allocates nothing once it has held as many.
    pub fn copy_from(&mut self, other: &Self) {
        self.tables.clone_from(&other.tables);
        self.is_submitted = other.is_submitted;
        (self.buffers, self.refit_runs, self.motion) = (other.buffers, other.refit_runs, other.motion.clone());
    }

    /// The upload that followed this one has been abandoned.
    pub fn note_abandoned(&mut self, next: &Self) {
        let [ours, theirs] = [&*self, next].map(|upload| upload.buffers.and_then(|it| it.previous[0]));
        if next.is_submitted {
            self.motion.note_overrun(ours == theirs);
        }
    }

    pub fn regions(&self) -> impl Iterator<Item = Region> + Clone {
        let (scene, tables) = (self.buffers.iter().flat_map(SceneBuffers::all), self.tables.iter().map(|it| it.buffer));
        scene.chain(tables).chain(self.refit_runs).chain(self.motion.list)
    }

    pub fn scene<'a>(&'a self, summary: &'a Summary) -> GpuScene<'a> {
        let buffers = self.buffers.as_ref().expect("the upload has been planned");
        GpuScene { summary, buffers, tables: &self.tables, unread_source: None }
    }

    /// Becomes what `old` is once it has the commit, and returns the bytes sent. Buffers that it replaces are not
    /// released: if the frame is abandoned, they are still the ones that hold the scene.
    #[inline(never)]
    pub fn plan(
        &mut self,
        planner: &mut Planner<'_>,
        old: &Self,
        commit: &Commit,
        keeps_previous: bool,
        unread_source: Option<usize>,
    ) -> Result<u64> {
        let summary = &commit.summary;
        self.copy_from(old);
        let mut new = grow(planner, old.buffers, summary, [commit.shrinks_buffers, keeps_previous]);
        let tables = TableUpload::new(planner, commit, &old.tables, &mut self.tables)?;
        [new.sections.coarser_bins, new.sections.batches] =
            [Section::CoarserBins, Section::Batches].map(|section| self.tables[0].start(section));
        self.buffers = Some(new);
        if commit.shrinks_buffers {
            (self.refit_runs, self.motion.list) = (None, None);
        }
        let grew = old.buffers.is_none_or(|old| !old.all().eq(new.all()));
        let changed = commit.deltas.iter().any(|delta| !delta.indices().is_empty()) || commit.meshlets.len() != 0;
        let moves = old.motion.has_moved() || !summary.sources.is_empty();
        if !(grew || changed || moves || commit.refit_everything || tables.has_work(&self.tables)) {
            return Ok(0);
        }

        let ours = Scope::KERNELS | Scope::COPIES;
        planner.begin(Label::Upload);
        // The host's shaders may still be reading the transforms, or writing a source.
        planner.plan.barrier(ours | planner.host(), ours);
        let first_step = planner.plan.steps.len();
        if grew {
            carry_over(planner, old.buffers, &new);
        }
        old.motion.catch_up(planner, summary, &new)?;
        if let Some((vacated, infos)) = commit.vacated.as_ref().zip(new.column(Field::Info)) {
            free_slots(planner, &vacated.slots, summary.slot_count, infos)?;
        }
        tables.plan(planner, &self.tables)?;
        deltas::send_rows(planner, &commit.meshlets, summary.meshlet_rows, new.meshlets)?;
        send_columns(planner, commit, &new)?;
        let still = if keeps_previous { self.motion.note(planner, commit)? } else { None };
        let is_blank = old.buffers.is_none_or(|old| old.cells != new.cells);
        let refit = Refit::list(planner, commit, &new, is_blank, &mut self.refit_runs)?;
        let has_upkeep = refit.has_work() || still.is_some() || summary.sources.len() > unread_source.iter().len();
        if planner.plan.steps.len() == first_step && !summary.sources.is_empty() {
            // The first barrier serves the kernel that reads a source, and that has one after it.
            planner.plan.steps.push(Step::EndLabel);
        } else {
            planner.end(ours);
        }

        if has_upkeep {
            planner.begin(Label::Upkeep);
            planner.plan.steps.try_reserve(4 * summary.sources.len() + SPARE_STEPS)?;
            let scene = GpuScene { unread_source, ..self.scene(summary) };
            read_sources(planner, scene);
            refit.plan(planner, &new);
            if keeps_previous {
                stop_motion(planner, still, scene);
            }
            planner.end(Scope::KERNELS);
        }
        Ok(planner.plan.staging.bytes())
    }
}

fn send_columns(planner: &mut Planner<'_>, commit: &Commit, buffers: &SceneBuffers) -> Result<()> {
    let changed = Field::ALL.into_iter().zip(&commit.deltas).filter(|(_, delta)| !delta.indices().is_empty());
    let (mut columns, mut copied) = (changed.filter_map(|(field, delta)| Some((delta, buffers.column(field)?))), false);
    for (delta, column) in columns.clone() {
        copied |= deltas::copy_long_runs(planner, delta, column)?;
    }
    if copied {
        planner.plan.barrier(Scope::COPIES, Scope::KERNELS);
    }
    columns.try_for_each(|(delta, column)| deltas::scatter_short_runs(planner, delta, column))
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
