//! What a scene holds on the CPU, and what has changed in it. Nothing here knows of a graphics API.

mod bounds;
mod cells;
mod column;
mod commit;
mod delta;
mod details;
mod dirty;
mod groups;
mod instances;
mod layout;
mod mesh;
mod meshes;
mod meshlet_layout;
mod moves;
mod ranges;
mod recovery;
mod slots;
mod transform;
mod vacated;

pub use bounds::Bounds;
pub use groups::{GroupFlags, SKIP_GROUP};
pub use instances::{InstanceData, InstanceFlags, Selection};
pub use layout::Batch;
pub use mesh::{Lod, MeshDesc};
pub use transform::Transforms;
pub(crate) use {
    cells::CellCounts,
    column::Field,
    commit::{Commit, Summary},
    delta::Delta,
    details::Details,
    layout::{Layout, Layouts},
    mesh::Prepared,
    meshlet_layout::{MAX_ENTRIES, MeshletRange},
};

use crate::{
    Strided,
    error::{Result, ensure},
    ids::{GroupMapId, InstanceId, MeshId, Table},
    limits::{MAX_GROUP_MAPS, MAX_GROUPS},
};
use column::Changes;
use std::sync::Arc;

/// What a scene on one device can hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capacity {
    pub instances: u32,
    pub meshes: u32,
    pub meshlet_rows: u32,
}

/// A scene with every edit so far, committed or not.
#[derive(Debug)]
pub(crate) struct Draft {
    instances: instances::Instances,
    meshes: meshes::Meshes,
    groups: groups::Groups,
    group_maps: Table<Box<[u32]>>,
    cells: cells::Cells,
    /// The slots from which there are cells.
    cell_threshold: u32,
    most: Capacity,
    /// A commit is put together here, so that recording never waits for it.
    staged: Commit,
    reserved_instances: u32,
    reserved_meshes: u32,
    recovery: recovery::Recovery,
}

impl Draft {
    /// It is not inlined, so that the large value leaves the stack.
    #[inline(never)]
    pub fn boxed(most: Capacity, cell_threshold: u32) -> Box<Self> {
        Box::new(Self {
            instances: Default::default(),
            meshes: Default::default(),
            groups: Default::default(),
            group_maps: Table::new("group map"),
            cells: Default::default(),
            cell_threshold,
            most,
            staged: Commit::default(),
            reserved_instances: 0,
            reserved_meshes: 0,
            recovery: Default::default(),
        })
    }

    pub fn reserve(&mut self, instances: u32, meshes: u32) -> Result<()> {
        let limit = self.most.instances;
        ensure!(instances <= limit, Limit, "instances is {instances}; a scene on this device holds {limit}");
        let limit = self.most.meshes;
        ensure!(meshes <= limit, Limit, "meshes is {meshes}; a scene on this device holds {limit}");
        self.instances.reserve(instances, &InstanceData::default())?;
        self.meshes.reserve(meshes)?;
        self.reserved_instances = self.reserved_instances.max(instances);
        self.reserved_meshes = self.reserved_meshes.max(meshes);
        Ok(())
    }

    pub fn create_mesh(&mut self, new: Prepared) -> Result<MeshId> {
        self.meshes.create(new, self.most.meshes, self.most.meshlet_rows)
    }

    pub fn replace_mesh(&mut self, mesh: MeshId, new: Prepared) -> Result<()> {
        let had_rows = self.meshes.table.get(mesh.0).is_ok_and(|old| !old.rows.is_empty());
        self.meshes.replace(mesh, new, self.most.meshlet_rows).inspect(|()| self.recovery.has_slack |= had_rows)
    }

    pub fn destroy_mesh(&mut self, mesh: MeshId) -> Result<()> {
        self.meshes.destroy(mesh).inspect(|()| self.recovery.has_slack = true)
    }

    pub fn set_group(&mut self, group: u32, flags: GroupFlags) -> Result<()> {
        ensure!(group < MAX_GROUPS, Limit, "group is {group}; it must be under {MAX_GROUPS}");
        let unknown = flags.bits() & !GroupFlags::all().bits();
        ensure!(unknown == 0, InvalidArgument, "group_flags has the unknown bits {unknown:#x}");
        let both = GroupFlags::FRONT_TO_BACK | GroupFlags::BACK_TO_FRONT;
        ensure!(!flags.contains(both), InvalidArgument, "group_flags has both FRONT_TO_BACK and BACK_TO_FRONT");
        self.meshes.layout_is_stale |= self.groups.set(group, flags);
        Ok(())
    }

    pub fn reserve_commands(&mut self, group: u32, mirrored: bool, commands: u32) -> Result<()> {
        ensure!(group < MAX_GROUPS, Limit, "group is {group}; it must be under {MAX_GROUPS}");
        self.meshes.layout_is_stale |= self.groups.reserve_commands(group, mirrored, commands);
        Ok(())
    }

    pub fn create_group_map(&mut self, groups: &[u32]) -> Result<GroupMapId> {
        ensure!(groups.len() <= MAX_GROUPS as usize, Limit, "groups holds {}; there are {MAX_GROUPS}", groups.len());
        check_each("groups", Some(&Strided::<u32>::from(groups)), groups.len(), |group| {
            ensure!(group < MAX_GROUPS || group == SKIP_GROUP, Limit, " is {group}; it must be under {MAX_GROUPS}");
            Ok(())
        })?;
        self.group_maps.next_index(MAX_GROUP_MAPS)?;
        let groups = crate::heap::collect(groups.iter().copied())?.into();
        self.meshes.layout_is_stale = true;
        Ok(GroupMapId(self.group_maps.insert(groups)))
    }

    pub fn destroy_group_map(&mut self, map: GroupMapId) -> Result<()> {
        self.group_maps.remove(map.0).map_err(|error| error.about("group_map"))?;
        self.meshes.layout_is_stale = true;
        Ok(())
    }

    pub fn create_instances(&mut self, count: u32, data: &InstanceData<'_>) -> Result<InstanceId> {
        self.instances.create(&mut self.meshes, count, data, self.most.instances)
    }

    pub fn patch_instances(&mut self, selection: &Selection<'_>, data: &InstanceData<'_>) -> Result<()> {
        self.instances.patch(&mut self.meshes, selection, data)
    }

    pub fn destroy_instances(&mut self, selection: &Selection<'_>) -> Result<()> {
        self.instances.destroy(&mut self.meshes, selection).inspect(|()| self.recovery.has_slack = true)
    }

    pub fn check_instance(&self, id: InstanceId) -> Result<()> {
        if self.instances.slots.holds(id) {
            Ok(())
        } else {
            Err(crate::ids::unknown(id.0, "instance").about("instance"))
        }
    }

    /// Gathers the edits so far, for the caller to absorb. Any that it does not are in the next commit too.
    pub fn stage(&mut self) -> Result<&mut Commit> {
        self.meshes.check_capacities();
        self.update_cells()?;
        let mut has_changed = self.meshes.layout_is_stale;
        for (column, delta) in self.columns_and_deltas() {
            delta.reserve(column.dirty_count())?;
            has_changed |= column.dirty_count() != 0;
        }
        let layouts = if self.meshes.layout_is_stale {
            Arc::new(self.lay_out(self.staged.summary.layouts.version + 1)?)
        } else {
            self.staged.summary.layouts.clone()
        };

        for (column, delta) in self.columns_and_deltas() {
            column.move_changes_to(delta);
        }
        self.meshes.layout_is_stale = false;
        self.staged.refit_everything |= std::mem::take(&mut self.meshes.spheres_are_stale);
        let (instances, old, cells) = (&self.instances, &self.staged.summary, self.cells.counts());
        let reserved = if self.reserved_instances >= self.cell_threshold { self.reserved_instances } else { 0 };
        let slot_room = instances.infos.len().max(self.reserved_instances);
        let mesh_room = self.meshes.records.len().max(self.reserved_meshes);
        // Views size their buffers by the room, so no earlier result of theirs can be used again.
        has_changed |= (slot_room, mesh_room) != (old.slot_room, old.mesh_room);
        self.staged.summary = Summary {
            version: old.version + u64::from(has_changed),
            slot_count: instances.slots.end(),
            last_generation: instances.slots.last_generation(),
            instance_count: instances.slots.live(),
            slot_room,
            mesh_room,
            meshlet_rows: self.meshes.rows.len(),
            cell_room: old.cell_room.max(cells).max(CellCounts::usual(reserved)),
            cells,
            options: [
                instances.user_values.is_used(),
                instances.low_translations.is_used(),
                instances.own_bounds.is_used(),
                instances.distances.is_used(),
            ],
            layouts,
        };
        Ok(&mut self.staged)
    }

    /// Commits for a device that has none of the scene. If it fails, the scene still suits the device that it was on.
    pub fn commit_whole(&mut self, most: Capacity, cell_threshold: u32) -> Result<&mut Commit> {
        self.trim_if_short()?;
        for (what, held, limit) in [
            ("slots", self.instances.infos.len(), most.instances),
            ("meshes", self.meshes.records.len(), most.meshes),
            ("16-byte rows of meshlets", self.meshes.rows.len(), most.meshlet_rows),
        ] {
            ensure!(held <= limit, Limit, "scene has used {held} {what}; one on that context's device holds {limit}");
        }
        // The most memory is asked for while nothing has changed. Otherwise a failure would leave it all to be sent.
        let columns = self.columns_and_deltas().take(Field::Places as usize);
        let reserved = { columns }.try_for_each(|(column, delta)| delta.reserve(column.count()));
        reserved.inspect_err(|_| self.recovery.is_short = true)?;
        let old = (self.cell_threshold, self.reserved_instances, self.reserved_meshes, self.staged.summary.cell_room);
        self.drop_cells();
        self.columns_and_deltas().for_each(|(column, _)| column.change_all());
        (self.cell_threshold, self.staged.summary.cell_room) = (cell_threshold, CellCounts::default());
        (self.reserved_instances, self.reserved_meshes) = (old.1.min(most.instances), old.2.min(most.meshes));
        if let Err(error) = self.stage() {
            (self.recovery.is_short, self.recovery.has_lost_cells) = (true, true);
            (self.cell_threshold, self.reserved_instances, self.reserved_meshes, self.staged.summary.cell_room) = old;
            return Err(error);
        }
        self.most = most;
        Ok(&mut self.staged)
    }

    /// A scene keeps its cells down to half the threshold, so that one near it does not make them again and again.
    fn update_cells(&mut self) -> Result<()> {
        let had_cells = self.cells.is_in_use();
        let has_cells = self.instances.slots.end() >= self.cell_threshold.div_ceil(1 + u32::from(had_cells))
            && self.recovery.commits_without_cells == 0;
        // The spheres are in the order of places with cells, and of slots without.
        self.staged.refit_everything |= has_cells != had_cells || had_cells != (self.staged.summary.cells.cells != 0);
        if has_cells {
            return self.cells.update(&mut self.instances, &self.meshes);
        }
        self.cells = Default::default();
        Ok(())
    }

    fn columns_and_deltas(&mut self) -> impl Iterator<Item = (&mut dyn Changes, &mut Delta)> {
        let instances::Instances { transforms, infos, user_values, low_translations, own_bounds, distances, .. } =
            &mut self.instances;
        // In the order of `Field::ALL`.
        let meshes::Meshes { records, rows, .. } = &mut self.meshes;
        let columns: [&mut dyn Changes; _] =
            [transforms, infos, user_values, low_translations, own_bounds, distances, records, rows];
        let tiers = [&mut self.cells.slots, &mut self.cells.cells].into_iter();
        let of_cells = tiers.flat_map(|tier| -> [&mut dyn Changes; _] { [&mut tier.places, &mut tier.members] });
        columns.into_iter().chain(of_cells).zip(&mut self.staged.deltas)
    }

    fn lay_out(&mut self, version: u64) -> Result<Layouts> {
        self.meshes.resize_bins();
        let maps = self.group_maps.iter().map(|(id, groups)| (id, &groups[..]));
        Layouts::new(version, &self.meshes, &self.groups, maps)
    }
}

/// Checks the first `count` of `values`, if there are any. The errors of `check` go on from the value's name.
#[inline]
fn check_each<T: bytemuck::Pod>(
    name: &str,
    values: Option<&Strided<'_, T>>,
    count: usize,
    check: impl Fn(T) -> Result<()>,
) -> Result<()> {
    let Some(values) = values else { return Ok(()) };
    values.check(name, count)?;
    (0..values.distinct(count))
        .try_for_each(|index| check(values.get(index)).map_err(|error| error.about(format_args!("{name}[{index}]"))))
}
