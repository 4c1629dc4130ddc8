//! Keeps the previous transforms.
//!
//! A slot's two transforms differ only if the last upload moved it. So an upload first makes them the same for those
//! slots, then sends what has changed, and last makes them the same for the instances that have no motion.

use super::{
    deltas::SPARE_STEPS,
    runs::Teams,
    sources::{Piece, for_each_piece},
};
use crate::{
    chain::common::{Conditions, GpuScene, Planner, SceneBuffers, Shader, Size},
    error::Result,
    gpu::{MotionConstants, NONE},
    plan::{Bindings, Region, Role, Scope},
    scene::{Commit, Delta, Field, PlacedSource, Summary},
};
use std::{ops::Range, sync::Arc};

/// A list of runs, and the size of their teams as a power of two.
type Runs = (Region, u32);

/// What the last upload moved.
#[derive(Clone, Debug, Default)]
pub struct Motion {
    has_moved_all: bool,
    /// They stay on the GPU, in `list`, so a scene that has come to rest sends nothing.
    runs: Option<Runs>,
    pub list: Option<Region>,
    sources: Option<Arc<Vec<PlacedSource>>>,
}

impl Motion {
    pub fn has_moved(&self) -> bool {
        self.has_moved_all || self.runs.is_some() || self.sources.is_some()
    }

    /// A frame that has run was then abandoned. It has written over the list. If it kept the buffers, it has also caught
    /// up, and doing so again would take its transforms for the previous ones.
    pub fn note_overrun(&mut self, has_caught_up: bool) {
        self.has_moved_all = !has_caught_up && self.has_moved();
        (self.runs, self.sources) = (None, None);
    }

    /// Comes before any transform is written.
    pub fn catch_up(&self, planner: &mut Planner<'_>, summary: &Summary, buffers: &SceneBuffers) -> Result<()> {
        let (ours, sources) = (Scope::KERNELS | Scope::COPIES, self.sources.as_deref().map_or(&[][..], |it| it));
        planner.plan.steps.try_reserve(2 * sources.len() + SPARE_STEPS)?;
        if self.has_moved_all {
            copy_slots(planner, 0..summary.slot_count, buffers);
        } else {
            if let Some(runs) = self.runs {
                keep_listed(planner, runs, summary, buffers);
                planner.plan.barrier(Scope::KERNELS, ours);
            }
            sources
                .iter()
                .for_each(|it| copy_slots(planner, it.slots.start..it.slots.end.min(summary.slot_count), buffers));
        }
        if self.has_moved_all || !sources.is_empty() {
            planner.plan.barrier(Scope::COPIES, ours);
        }
        Ok(())
    }

    /// Part of the transfer. Returns the runs that have no motion.
    pub fn note(&mut self, planner: &mut Planner<'_>, commit: &Commit) -> Result<Option<Runs>> {
        let (summary, moved) = (&commit.summary, commit.delta(Field::Transform));
        self.has_moved_all = moved.indices().len() > summary.slot_count as usize / 2;
        self.sources = (!summary.sources.is_empty()).then(|| summary.sources.clone());
        self.runs = None;
        if let Some((staged, shift)) = if self.has_moved_all { None } else { stage_runs(planner, moved)? } {
            let list = planner.outgrow(&mut self.list, staged.size).words(0, staged.size / 4);
            planner.plan.copy(staged, list);
            self.runs = Some((list, shift));
        }
        stage_runs(planner, commit.delta(Field::Motion))
    }
}

/// Comes after all transforms have been written.
pub fn stop_motion(planner: &mut Planner<'_>, runs: Option<Runs>, scene: GpuScene<'_>) {
    let GpuScene { summary, buffers, .. } = scene;
    for_each_piece(planner, summary.sources.iter(), scene, |planner, Piece { record, bindings }| {
        let (alive_skip, alive_stride) = (record.alive_skip, record.alive_stride);
        let own = MotionConstants {
            count: record.count,
            first_slot: record.first_slot,
            alive_skip,
            alive_stride,
            ..Default::default()
        };
        planner.after_others();
        keep(planner, own, &bindings, summary, buffers);
    });
    if let Some(runs) = runs {
        planner.after_others();
        keep_listed(planner, runs, summary, buffers);
    }
}

fn stage_runs(planner: &mut Planner<'_>, delta: &Delta) -> Result<Option<Runs>> {
    let Some(teams) = Teams::new(std::iter::once(delta)) else { return Ok(None) };
    Ok(Some((planner.plan.staging.copy(teams.most_runs, teams.runs(delta))?, teams.shift)))
}

fn copy_slots(planner: &mut Planner<'_>, slots: Range<u32>, buffers: &SceneBuffers) {
    for (field, previous) in [Field::Transform, Field::LowTranslation].into_iter().zip(buffers.previous) {
        if let Some((from, to)) = buffers.column(field).zip(previous).filter(|_| !slots.is_empty()) {
            let [first, words] = [slots.start, slots.len() as u32].map(|count| u64::from(count) * field.width() as u64);
            planner.plan.copy(from.words(first, words), to.words(first, words));
        }
    }
}

fn keep_listed(planner: &mut Planner<'_>, (list, team_shift): Runs, summary: &Summary, buffers: &SceneBuffers) {
    let own = MotionConstants { count: (list.size / 4) as u32, team_shift, first_slot: NONE, ..Default::default() };
    keep(planner, own, &[(Role::Indices, list)], summary, buffers);
}

fn keep(
    planner: &mut Planner<'_>,
    own: MotionConstants,
    bound: &[(Role, Region)],
    summary: &Summary,
    buffers: &SceneBuffers,
) {
    let low_translations = buffers.sections.low_translations;
    let constants = MotionConstants { slot_count: summary.slot_count, low_translations, ..own };
    let [transforms, lows] = buffers.previous_bindings();
    // A binding that may be written cannot share a stand-in with one that is read, and the spheres are not bound.
    let lows = if low_translations == 0 { (Role::PreviousLows, buffers.spheres.words(0, 4).stand_in()) } else { lows };
    let rest = [transforms, lows, (Role::Indices, buffers.stand_in()), (Role::SourceAlive, buffers.stand_in())];
    let (scene, threads) = (buffers.bindings(), Size::Threads(u64::from(own.count) << own.team_shift));
    let shader = (Shader::KeepPrevious, Conditions::empty());
    planner.dispatch(shader, threads, &constants, &Bindings::new(&scene).with(&rest).with(bound));
}
