//! Upkeep: fits the spheres of the instances that changed, and then the bounds of their cells and blocks.

use super::runs::Teams;
use crate::{
    chain::common::{Conditions, Planner, SceneBuffers, Shader, Size},
    error::Result,
    gpu::{CELL, Constants, NARROW, NONE, RefitRecord},
    plan::{Bindings, Region, Role},
    scene::{Commit, Field},
};

/// A list of this many bytes is copied to the GPU with the rest, so that the kernel does not wait for the bus.
const LONG_LIST: u64 = 1 << 14;

/// What has to be fitted, and the list of it unless that is everything.
pub struct Refit {
    constants: Constants,
    record: RefitRecord,
    runs: Option<Region>,
}

impl Refit {
    /// Part of the transfer. `is_blank` says that the buffers have no bounds yet, and `room` is for a long list.
    pub fn list(
        planner: &mut Planner<'_>,
        commit: &Commit,
        buffers: &SceneBuffers,
        is_blank: bool,
        room: &mut Option<Region>,
    ) -> Result<Self> {
        let (summary, constants) = (&commit.summary, buffers.constants(&commit.summary));
        let (delta, has_cells) = (|field| commit.delta(field), summary.cells.blocks != 0);
        // New instances are in both alike.
        let moved = Some(Field::Transform).filter(|&it| delta(it).indices() != delta(Field::Info).indices());
        let [members, cell_members] = [Field::Members, Field::CellMembers].map(|it| has_cells.then_some(it));
        let lists = [moved, Some(Field::Info), Some(Field::OwnBounds), members, cell_members].map(|it| it.map(delta));
        let changes = lists.map(|list| list.map_or(0, |delta| delta.indices().len()));

        let count = if has_cells { summary.cells.cells * CELL } else { summary.slot_count };
        let mut record = RefitRecord { count, first_by_cell: NONE, ..Default::default() };
        if commit.refit_everything || is_blank || changes.iter().any(|&it| it > summary.slot_count as usize / 2) {
            return Ok(Self { constants, record: RefitRecord { everything: 1, ..record }, runs: None });
        }
        let Some(teams) = Teams::new(lists.into_iter().flatten()) else {
            return Ok(Self { constants, record: RefitRecord { count: 0, ..record }, runs: None });
        };
        let mut counts = [0; 5];
        let listed = lists
            .iter()
            .enumerate()
            .flat_map(|(at, list)| list.iter().flat_map(move |it| teams.runs(it)).map(move |it| (at, it)));
        let mut runs = planner.plan.staging.copy(
            teams.most_runs,
            listed.map(|(at, run)| {
                counts[at] += 1;
                run
            }),
        )?;
        let first = |list: usize| counts[..list].iter().sum::<u32>();
        (record.first_renewed, record.first_by_place, record.first_by_cell) = (first(1), first(3), first(4));
        record.count = first(5);
        record.team_shift = teams.shift;
        if runs.size >= LONG_LIST {
            let nearer = planner.outgrow(room, runs.size).words(0, runs.size / 4);
            planner.plan.copy(std::mem::replace(&mut runs, nearer), nearer);
        }
        Ok(Self { constants, record, runs: Some(runs) })
    }

    pub fn has_work(&self) -> bool {
        self.record.count != 0 || self.record.everything != 0
    }

    /// It also fits the cells that a source has marked.
    pub fn plan(&self, planner: &mut Planner<'_>, buffers: &SceneBuffers) {
        let Self { constants, record, runs } = *self;
        let (blocks, scene) = (constants.cells.blocks, buffers.bindings());
        let records = planner.plan.uniforms([record], 1);
        let own = [(Role::Indices, runs.unwrap_or(buffers.stand_in())), (Role::Refits, records)];
        let (scene, cells) = (Bindings::new(&scene), if blocks == 0 { Conditions::empty() } else { Conditions::CELLS });
        if self.has_work() {
            let threads = Size::Threads(u64::from(record.count) << record.team_shift);
            planner.after_others();
            planner.dispatch((Shader::Refit, cells), threads, &constants, &scene.with(&own));
        }
        // The tuned kernel has a workgroup a block. The plain one has a thread a cell, and then a thread a block.
        let per_block: &[u32] = if planner.settings.tuned { &[NARROW] } else { &[CELL, 1] };
        for (progress, threads) in (0..).zip(per_block).filter(|_| blocks != 0) {
            let constants = Constants { progress, ..constants };
            planner.after_others();
            planner.dispatch((Shader::FitCells, cells), blocks * threads, &constants, &scene.with(&own));
        }
    }
}
