//! Upkeep: fits the spheres of the instances that changed, and then the bounds of their cells and blocks.

use super::{Pass, Planner, SceneBuffers};
use crate::{
    error::Result,
    gpu::{CELL, NARROW, NONE, RUN_SHIFT, RefitConstants},
    plan::{Kernel, Region, Role, Scope},
    scene::{Commit, Delta, Field},
};

const MAX_RUN: usize = 1 << (32 - RUN_SHIFT);
/// A list of this many bytes is copied to the GPU with the rest, so that the kernel does not wait for the bus.
const LONG_LIST: u64 = 1 << 14;

/// What has to be fitted, and the list of it unless that is everything.
pub(super) struct Refit {
    constants: RefitConstants,
    runs: Option<Region>,
}

impl Planner<'_> {
    /// Part of the transfer. `is_blank` says that the buffers have no bounds yet, and `room` is for a long list.
    pub(super) fn list_refit(
        &mut self,
        commit: &Commit,
        buffers: &SceneBuffers,
        is_blank: bool,
        room: &mut Option<Region>,
    ) -> Result<Option<Refit>> {
        let (summary, cells) = (&commit.summary, buffers.cell_shape(&commit.summary));
        let (delta, has_cells) = (|field| &commit.deltas[field as usize], cells.blocks != 0);
        // New instances are in both alike.
        let moved = Some(Field::Transform).filter(|&it| delta(it).indices() != delta(Field::Info).indices());
        let [members, cell_members] = [Field::Members, Field::CellMembers].map(|it| has_cells.then_some(it));
        let lists = [moved, Some(Field::Info), Some(Field::OwnBounds), members, cell_members].map(|it| it.map(delta));
        let changes = lists.map(|list| list.map_or(0, |delta| delta.indices().len()));

        let count = if has_cells { cells.cells * CELL } else { summary.slot_count };
        let mut constants =
            RefitConstants { sections: buffers.sections, cells, count, first_by_cell: NONE, ..Default::default() };
        if commit.refit_everything || is_blank || changes.iter().any(|&it| it > summary.slot_count as usize / 2) {
            return Ok(Some(Refit { constants: RefitConstants { everything: 1, ..constants }, runs: None }));
        }
        let unbroken = lists.iter().flatten().map(|list| runs_in(list)).sum();
        let changed: usize = changes.iter().sum();
        let Some(usual) = changed.checked_div(unbroken) else { return Ok(None) };
        let team = 1 << usual.min(MAX_RUN).ilog2();
        let mut counts = [0; 5];
        let listed = lists
            .iter()
            .enumerate()
            .flat_map(|(at, list)| list.iter().flat_map(move |it| runs(it, team)).map(move |it| (at, it)));
        let mut runs = self.plan.staging.copy(
            unbroken + changed / team,
            listed.map(|(at, run)| {
                counts[at] += 1;
                run
            }),
        )?;
        let first = |list: usize| counts[..list].iter().sum::<u32>();
        (constants.first_renewed, constants.first_by_place, constants.first_by_cell) = (first(1), first(3), first(4));
        constants.count = first(5);
        constants.team_shift = team.ilog2();
        if runs.size >= LONG_LIST {
            let size = runs.size.next_power_of_two();
            let nearer = self.make_room(room, size).0.words(0, runs.size / 4);
            self.plan.copy(std::mem::replace(&mut runs, nearer), nearer);
        }
        Ok(Some(Refit { constants, runs: Some(runs) }))
    }

    pub(super) fn refit(&mut self, Refit { constants, runs }: Refit, buffers: &SceneBuffers) {
        // Without a list none is read, but something must be bound.
        let bindings = buffers.bindings().with(Role::Indices, runs.unwrap_or(buffers.meshes.stand_in()));
        let (groups, blocks) =
            (self.groups(u64::from(constants.count) << constants.team_shift, NARROW), constants.cells.blocks);
        self.begin_pass(Pass::Upkeep);
        if blocks == 0 {
            self.plan.dispatch(Kernel::Refit, groups, &constants, &bindings);
        } else {
            self.plan.dispatch(Kernel::RefitEntries, groups, &constants, &bindings);
            self.plan.barrier(Scope::KERNELS, Scope::KERNELS);
            let kernel = self.settings.refit_kernel();
            if self.settings.tuned {
                self.plan.dispatch(kernel, self.groups(u64::from(blocks * NARROW), NARROW), &constants, &bindings);
            } else {
                self.plan.dispatch(kernel, self.groups(u64::from(blocks * CELL), NARROW), &constants, &bindings);
                self.plan.barrier(Scope::KERNELS, Scope::KERNELS);
                let constants = RefitConstants { fits_blocks: 1, ..constants };
                self.plan.dispatch(kernel, self.groups(blocks.into(), NARROW), &constants, &bindings);
            }
        }
        self.end_pass(Scope::KERNELS);
    }
}

fn runs_in(delta: &Delta) -> usize {
    delta.indices().len() - delta.indices().windows(2).filter(|pair| pair[0] + 1 == pair[1]).count()
}

/// None is longer than its team. A thread that took several elements in turn would hold the whole dispatch up.
fn runs(delta: &Delta, team: usize) -> impl Iterator<Item = u32> {
    let runs = delta.indices().chunk_by(|a, b| a + 1 == *b).flat_map(move |run| run.chunks(team));
    runs.map(|run| run[0] | (run.len() as u32 - 1) << RUN_SHIFT)
}
