//! Gathers a draft's edits into a commit, and gives back the room of what is gone.

use super::{
    capacity::Capacity,
    cells::CellCounts,
    column::AnyColumn,
    commit::{Commit, Summary},
    delta::Delta,
    draft::Draft,
    field::{Field, Options},
    layout::TableChanges,
};
use crate::error::{Result, ensure};

/// A scene is trimmed once it needs only this part of its slots, meshes, rows of meshlets or cells. Growing back then
/// costs no more than making what it holds.
const TRIM_RATIO: u32 = 4;
/// Less than this of each is not worth a trim.
const LEAST_SLOTS: u32 = 1 << 14;
const LEAST_MESHES: u32 = 1 << 12;
const LEAST_ROWS: u32 = 1 << 16;
const LEAST_CELLS: u32 = 1 << 9;

impl Draft {
    /// Moves the edits so far into an empty commit, or if it fails leaves them for the next. `is_first` says that no
    /// other commit waits for the same frame. Returns whether there is anything for a frame to see.
    pub fn stage(&mut self, commit: &mut Commit, is_first: bool) -> Result<bool> {
        self.update_cells(is_first)?;
        self.trim_if_sparse()?;
        self.layouts.update(&mut self.meshes, &mut self.groups, &self.group_maps)?;
        let sources = self.instances.sources.changes()?;
        let mut has_changed = sources.is_some() || self.layouts.layouts.version != self.summary.layouts.version;
        TableChanges::resize(&mut commit.tables, self.layouts.layout_count())?;
        for (column, delta) in self.columns().zip(deltas_of(commit)) {
            delta.reserve(column.dirty_count())?;
            has_changed |= column.dirty_count() != 0;
        }

        self.columns().zip(deltas_of(commit)).for_each(|(column, delta)| column.move_changes_to(delta));
        self.instances.sources.committed();
        let notices = std::mem::take(&mut self.notices);
        commit.meshlets = std::mem::take(&mut self.meshes.pool.new);
        commit.refit_everything = notices.refit_everything | (std::mem::take(&mut self.meshes.stale_spheres) != 0);
        (commit.vacated, commit.shrinks_buffers) = (notices.vacated, notices.was_trimmed);
        has_changed |= commit.refit_everything || commit.shrinks_buffers || commit.meshlets.len() != 0;
        has_changed |= self.meshes.streams.awaits(self.summary.version + 1);

        let options = self.instances.options();
        let (instances, old, cells) = (&self.instances, &self.summary, self.cells.counts());
        let slot_room = instances.infos.len().max(self.reserved_instances.min(self.most.slots_with(options)));
        let mesh_room = self.meshes.records.len().max(self.reserved_meshes);
        // Views size their buffers by the room, so no earlier result of theirs can be used again.
        has_changed |= (slot_room, mesh_room, options) != (old.slot_room, old.mesh_room, old.options);
        self.most_rows = self.most_rows.max(self.meshes.pool.end());
        self.summary = Summary {
            version: old.version + u64::from(has_changed),
            trims: old.trims.wrapping_add(commit.shrinks_buffers.into()),
            slot_count: instances.slots.end(),
            most_slots: old.most_slots.max(slot_room),
            last_generation: instances.slots.last_generation(),
            instance_count: instances.slots.live(),
            slot_room,
            mesh_room,
            meshlet_rows: self.meshes.pool.end(),
            page_count: self.meshes.streams.end(),
            cell_room: old.cell_room.max(cells).max(self.reserved_cells()),
            cells,
            options,
            sources: sources.unwrap_or_else(|| old.sources.clone()),
            layouts: self.layouts.layouts.clone(),
        };
        commit.summary = self.summary.clone();
        self.changed.commit_to(&mut commit.changed, self.summary.version - u64::from(has_changed));
        if !has_changed {
            commit.changed.clear();
        }
        Ok(has_changed)
    }

    /// Commits for a device that has none of the scene. If it fails, the scene still suits the device that it was on.
    pub fn commit_whole(&mut self, most: Capacity, cell_threshold: u32) -> Result<Box<Commit>> {
        self.trim_if_short()?;
        let options = self.instances.options();
        for (what, held, limit) in [
            ("slots", self.instances.infos.len(), most.slots_with(options)),
            ("meshes", self.meshes.records.len(), most.meshes),
            ("16-byte rows of meshlets", self.meshes.pool.end(), most.meshlet_rows),
        ] {
            ensure!(held <= limit, Limit, "scene has used {held} {what}; one on that context's device holds {limit}");
        }
        // The most memory is asked for while nothing has changed. Otherwise a failure would leave it all to be sent.
        let mut commit = Commit::boxed();
        let columns = self.columns().zip(&mut commit.deltas).take(Field::Places as usize);
        let reserved = { columns }.try_for_each(|(column, delta)| delta.reserve(column.count() as usize));
        reserved.and_then(|()| self.meshes.pool.probe_resend()).inspect_err(|_| self.recovery.is_short = true)?;
        let old =
            (self.cell_threshold, self.reserved_instances, self.reserved_meshes, self.summary.cell_room, self.most);
        self.cells = Default::default();
        self.columns().for_each(|column| column.resend(0..column.count()));
        self.meshes.pool.resend();
        (self.cell_threshold, self.summary.cell_room, self.most) = (cell_threshold, CellCounts::default(), most);
        (self.reserved_instances, self.reserved_meshes) = (old.1.min(most.instances), old.2.min(most.meshes));
        let sources = self.instances.sources.without_buffers().and_then(|sources| {
            self.stage(&mut commit, true)?;
            Ok(sources)
        });
        let sources = sources.inspect_err(|_| {
            (self.recovery.is_short, self.recovery.has_lost_cells) = (true, true);
            (self.cell_threshold, self.reserved_instances, self.reserved_meshes, self.summary.cell_room, self.most) =
                old;
        })?;
        self.instances.sources.forget_buffers();
        (self.summary.sources, commit.summary.sources) = (sources.clone(), sources);
        Ok(commit)
    }

    /// A scene keeps its cells down to half the threshold, so that one near it does not make them again and again.
    /// Instances with a source gain nothing from cells, and do not count.
    fn update_cells(&mut self, is_first: bool) -> Result<()> {
        let (had_cells, slots) = (self.cells.is_in_use(), self.instances.slots.end() - self.instances.sources.members);
        let has_cells =
            slots >= self.cell_threshold.div_ceil(1 + u32::from(had_cells)) && self.recovery.commits_without_cells == 0;
        // The spheres are in the order of places with cells, and of slots without.
        self.notices.refit_everything |= has_cells != had_cells || had_cells != (self.summary.cells.cells != 0);
        if has_cells {
            return self.cells.update(&mut self.instances, &self.meshes, is_first);
        }
        if had_cells {
            self.cells = Default::default();
        }
        Ok(())
    }

    fn reserved_cells(&self) -> CellCounts {
        CellCounts::usual(if self.reserved_instances >= self.cell_threshold { self.reserved_instances } else { 0 })
    }

    /// It follows the update of the cells, which needs the changes of the slots that it gives up.
    fn trim_if_sparse(&mut self) -> Result<()> {
        let is_sparse = |needed: u32, room: u32, least: u32| room >= least && needed <= room / TRIM_RATIO;
        let (end, room) = (self.instances.slots.end(), self.instances.infos.len());
        let slots = is_sparse(end.max(self.reserved_instances), room, LEAST_SLOTS);
        let cells = self.cells.slots.leaves_in_use().max(self.reserved_cells().cells);
        let cells = is_sparse(cells, self.summary.cell_room.cells, LEAST_CELLS);
        let meshes = self.meshes.table.used_end().max(self.reserved_meshes);
        let meshes = is_sparse(meshes, self.meshes.records.len(), LEAST_MESHES);
        let rows = is_sparse(self.meshes.pool.end(), self.most_rows, LEAST_ROWS);
        if !(slots || cells || meshes || rows) {
            return Ok(());
        }
        (self.notices.was_trimmed, self.most_rows) = (true, 0);
        if slots {
            self.instances.trim(&[]);
            self.instances.reserve(self.reserved_instances, Options::default(), &self.most).ok();
        }
        if meshes {
            self.meshes.trim();
            self.meshes.reserve(self.reserved_meshes).ok();
        }
        self.layouts.starts_anew |= slots || meshes;
        if slots || cells {
            (self.summary.cell_room, self.notices.refit_everything) = (CellCounts::default(), true);
            if self.cells.is_in_use() {
                self.cells.trim(self.instances.infos.len())?;
            }
        }
        Ok(())
    }

    /// In the order of [`Field::ALL`], and then those of the layouts.
    fn columns(&mut self) -> impl Iterator<Item = &mut dyn AnyColumn> {
        let tiers = [&mut self.cells.slots, &mut self.cells.cells].into_iter();
        let of_cells = tiers.flat_map(|tier| -> [&mut dyn AnyColumn; _] { [&mut tier.places, &mut tier.members] });
        let of_instances = self.instances.columns().into_iter();
        of_instances.chain([&mut self.meshes.records as _]).chain(of_cells).chain(self.layouts.columns())
    }
}

fn deltas_of(commit: &mut Commit) -> impl Iterator<Item = &mut Delta> {
    commit.deltas.iter_mut().chain(commit.tables.iter_mut().flat_map(|table| &mut table.sections))
}
