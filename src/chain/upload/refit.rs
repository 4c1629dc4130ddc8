//! Upkeep: fits the spheres of the instances that changed, and then the bounds of their cells and blocks.

use crate::{
    chain::common::{Conditions, Label, Planner, SceneBuffers, Shader, Size},
    error::Result,
    gpu::{CELL, Constants, NARROW, NONE, RUN_SHIFT, RefitRecord},
    plan::{Bindings, Region, Role, Scope},
    scene::{Commit, Delta, Field},
};

const MAX_RUN: usize = 1 << (32 - RUN_SHIFT);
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
    ) -> Result<Option<Self>> {
        let (summary, constants) = (&commit.summary, buffers.constants(&commit.summary));
        let (delta, has_cells) = (|field| &commit.deltas[field as usize], summary.cells.blocks != 0);
        // New instances are in both alike.
        let moved = Some(Field::Transform).filter(|&it| delta(it).indices() != delta(Field::Info).indices());
        let [members, cell_members] = [Field::Members, Field::CellMembers].map(|it| has_cells.then_some(it));
        let lists = [moved, Some(Field::Info), Some(Field::OwnBounds), members, cell_members].map(|it| it.map(delta));
        let changes = lists.map(|list| list.map_or(0, |delta| delta.indices().len()));

        let count = if has_cells { summary.cells.cells * CELL } else { summary.slot_count };
        let mut record = RefitRecord { count, first_by_cell: NONE, ..Default::default() };
        if commit.refit_everything || is_blank || changes.iter().any(|&it| it > summary.slot_count as usize / 2) {
            return Ok(Some(Self { constants, record: RefitRecord { everything: 1, ..record }, runs: None }));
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
        let mut runs = planner.plan.staging.copy(
            unbroken + changed / team,
            listed.map(|(at, run)| {
                counts[at] += 1;
                run
            }),
        )?;
        let first = |list: usize| counts[..list].iter().sum::<u32>();
        (record.first_renewed, record.first_by_place, record.first_by_cell) = (first(1), first(3), first(4));
        record.count = first(5);
        record.team_shift = team.ilog2();
        if runs.size >= LONG_LIST {
            let size = runs.size.next_power_of_two();
            let nearer = planner.make_room(room, size).0.words(0, runs.size / 4);
            planner.plan.copy(std::mem::replace(&mut runs, nearer), nearer);
        }
        Ok(Some(Self { constants, record, runs: Some(runs) }))
    }

    pub fn plan(self, planner: &mut Planner<'_>, buffers: &SceneBuffers) {
        let Self { constants, record, runs } = self;
        let (blocks, scene) = (constants.cells.blocks, buffers.bindings());
        let records = planner.plan.uniforms([record], 1);
        let own = [(Role::Indices, runs.unwrap_or(buffers.stand_in())), (Role::Refits, records)];
        let (scene, cells) = (Bindings::new(&scene), if blocks == 0 { Conditions::empty() } else { Conditions::CELLS });
        let threads = Size::Threads(u64::from(record.count) << record.team_shift);
        planner.begin(Label::Upkeep);
        planner.dispatch((Shader::Refit, cells), threads, &constants, &scene.with(&own));
        // The tuned kernel has a workgroup a block. The plain one has a thread a cell, and then a thread a block.
        let per_block: &[u32] = if planner.settings.tuned { &[NARROW] } else { &[CELL, 1] };
        for (progress, threads) in (0..).zip(per_block).filter(|_| blocks != 0) {
            let constants = Constants { progress, ..constants };
            planner.barrier();
            planner.dispatch((Shader::FitCells, cells), blocks * threads, &constants, &scene.with(&own));
        }
        planner.end(Scope::KERNELS);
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
