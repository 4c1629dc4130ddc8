//! Keeps the table of each layout on the GPU. Its sections have room to grow, and move there when they outgrow that.

use super::deltas::{self, SPARE_STEPS};
use crate::{
    chain::common::{GpuTable, Planner},
    error::Result,
    gpu::NONE,
    heap,
    plan::Scope,
    scene::{Commit, Delta, Section, TableChanges},
};

type Rows = [u32; Section::ON_GPU];

const BINS: usize = Section::Bins as usize;
const DETAILS: usize = Section::Details as usize;
const LEAST_ROOM: u32 = 16;

/// What a frame does to the tables.
pub struct TableUpload<'a> {
    old: &'a [GpuTable],
    changes: &'a [TableChanges],
}

impl<'a> TableUpload<'a> {
    /// Fills `new` with the tables that hold the commit. Those that they replace are not released.
    pub fn new(
        planner: &mut Planner<'_>,
        commit: &'a Commit,
        old: &'a [GpuTable],
        new: &mut Vec<GpuTable>,
    ) -> Result<Self> {
        let (count, limit) = (commit.summary.layouts.by_map.len(), planner.settings.device.max_binding / 16);
        let lens = |map: usize| -> Rows {
            let rows = |delta: &Delta| delta.column_len() * delta.width() as u32 / 4;
            std::array::from_fn(|at| commit.tables.get(map).map_or(0, |table| rows(&table.sections[at])))
        };
        // Each mesh that there is room for may have two bins, a batch and a range.
        let reserved = [2, 0, 2, 0, 0, 1].map(|rows| rows * commit.summary.mesh_room);
        let rooms = |map: usize, is_tight: bool| {
            let grown = |map: usize, at: usize| {
                let (room, len) = (old.get(map).map_or(0, |old| old.rooms[at]), lens(map)[at]);
                match len.max(reserved[at]) {
                    _ if is_tight => len,
                    needed if commit.shrinks_buffers && needed <= room / 2 => needed.max(LEAST_ROOM).min(room),
                    needed if needed <= room => room,
                    needed => needed.max(room + room / 2).max(LEAST_ROOM),
                }
            };
            // The kernels take every table to have the first one's room for bins, and its details to have that too.
            let [bins, coarser] = [grown(0, BINS), grown(0, BINS + 1)];
            let details = u32::from(lens(map)[DETAILS] != 0 || old.get(map).is_some_and(|old| old.rooms[DETAILS] != 0));
            let [batches, groups] = [Section::Batches, Section::Groups].map(|section| grown(map, section as usize));
            [bins, coarser, batches, details * bins, details * coarser, groups]
        };
        let total = |rooms: Rows| rooms.into_iter().map(u64::from).sum::<u64>();
        let is_tight = (0..count).any(|map| total(rooms(map, false)) > limit);

        new.clear();
        heap::reserve(new, count)?;
        for map in 0..count {
            let rooms = rooms(map, is_tight);
            planner.check_binding("the batches take", 16 * total(rooms))?;
            let kept = old.get(map).filter(|old| old.rooms == rooms).map(|old| old.buffer);
            let buffer = kept.unwrap_or_else(|| planner.plan.create(16 * total(rooms).max(1)));
            new.push(GpuTable { buffer, rooms, lens: lens(map) });
        }
        Ok(Self { old, changes: &commit.tables })
    }

    pub fn has_work(&self, new: &[GpuTable]) -> bool {
        let mut deltas = self.changes.iter().flat_map(|table| &table.sections[..Section::ON_GPU]);
        deltas.any(|delta| !delta.indices().is_empty())
            || !self.old.iter().map(|it| (it.buffer, it.lens)).eq(new.iter().map(|it| (it.buffer, it.lens)))
    }

    /// The tables share their barriers.
    pub fn plan(&self, planner: &mut Planner<'_>, new: &[GpuTable]) -> Result<()> {
        planner.plan.steps.try_reserve(new.len() * 3 * Section::ON_GPU + SPARE_STEPS)?;
        let pairs = || new.iter().enumerate().map(|(map, new)| (self.old.get(map), new));
        round(planner, |planner| {
            pairs().filter_map(|(old, new)| Some((old?, new))).for_each(|(old, new)| carry_over(planner, old, new));
            Ok(())
        })?;
        for section in [Section::Bins, Section::Details] {
            round(planner, |planner| {
                pairs().for_each(|(old, new)| blank(planner, old, new, section));
                Ok(())
            })?;
        }
        let all = || {
            new.iter()
                .zip(self.changes)
                .map(|(table, changes)| (table.buffer, changes.sections.iter().zip(table.starts())))
        };
        round(planner, |planner| {
            for (buffer, (delta, start)) in all().flat_map(|(buffer, sections)| sections.map(move |it| (buffer, it))) {
                let first = 4 * u64::from(start);
                deltas::copy_long_runs(planner, delta, buffer.words(first, buffer.size / 4 - first))?;
            }
            Ok(())
        })?;
        all().try_for_each(|(buffer, sections)| deltas::scatter_sections(planner, sections, buffer))
    }
}

/// What follows waits for these steps, if there are any.
fn round(planner: &mut Planner<'_>, steps: impl FnOnce(&mut Planner<'_>) -> Result<()>) -> Result<()> {
    let before = planner.plan.steps.len();
    steps(planner)?;
    if planner.plan.steps.len() != before {
        planner.plan.barrier(Scope::KERNELS | Scope::COPIES, Scope::KERNELS | Scope::COPIES);
    }
    Ok(())
}

fn carry_over(planner: &mut Planner<'_>, old: &GpuTable, new: &GpuTable) {
    for at in (0..Section::ON_GPU).filter(|_| old.buffer != new.buffer) {
        let words = 4 * u64::from(old.lens[at].min(new.lens[at]));
        let part = |it: &GpuTable| it.buffer.words(4 * u64::from(it.starts()[at]), words);
        if words != 0 {
            planner.plan.copy(part(old), part(new));
        }
    }
}

/// A kernel that goes over all bins also reads the unused rows before those of coarser LODs, which must name no batch.
/// And the bins that were there before any details get none sent.
fn blank(planner: &mut Planner<'_>, old: Option<&GpuTable>, new: &GpuTable, section: Section) {
    let at = section as usize;
    let (rows, value) = match old {
        _ if section == Section::Details => (0..new.lens[at] * u32::from(old.is_none_or(|old| old.lens[at] == 0)), 0),
        Some(old) if old.buffer == new.buffer => (new.lens[at]..old.lens[at], NONE),
        _ => (new.lens[at]..new.rooms[at] * u32::from(new.rooms[at + 1] != 0), NONE),
    };
    if !rows.is_empty() {
        planner.fill_words(new.buffer, 4 * (new.start(section) + rows.start), 4 * rows.len() as u32, value);
    }
}
