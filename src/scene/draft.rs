//! A scene with every edit so far, committed or not.

use super::{
    capacity::Capacity,
    cells::Cells,
    changed::Changed,
    commit::Summary,
    field::Options,
    groups::{GroupFlags, Groups, SKIP_GROUP},
    instance_data::{InstanceData, Selection},
    instances::Instances,
    layout::LayoutKeeper,
    mesh::Prepared,
    meshes::Meshes,
    meshlet_pool::Rows,
    sources::Source,
    vacated::Vacated,
};
use crate::{
    Strided,
    error::{Result, ensure},
    ids::{GroupMapId, InstanceId, MeshId, Table},
    limits::{MAX_GROUP_MAPS, MAX_GROUPS},
    strided::check_each,
};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

#[derive(Debug, Default)]
pub(super) struct Recovery {
    /// A call has run out of memory since the last trim.
    pub is_short: bool,
    /// Something has been destroyed since then.
    pub has_slack: bool,
    /// The scene lost its cells to a lack of memory. They only make it faster, so no commit fails for them.
    pub has_lost_cells: bool,
    pub commits_without_cells: u32,
}

/// What the next commit has to say besides its changes. See `Commit`.
#[derive(Debug, Default)]
pub(super) struct Notices {
    pub refit_everything: bool,
    pub vacated: Option<Vacated>,
    pub was_trimmed: bool,
}

#[derive(Debug)]
pub(crate) struct Draft {
    pub(super) instances: Instances,
    pub(super) meshes: Meshes,
    pub(super) groups: Groups,
    pub(super) group_maps: Table<Box<[u32]>>,
    pub(super) layouts: LayoutKeeper,
    pub(super) cells: Cells,
    /// The slots from which there are cells.
    pub(super) cell_threshold: u32,
    pub(super) most: Capacity,
    /// As of the last commit.
    pub(super) summary: Summary,
    pub(super) notices: Notices,
    pub(super) changed: Changed,
    /// Some view has asked whether it is unchanged. Until then, edits do not pay for saying where they are.
    pub notes_places: Arc<AtomicBool>,
    pub(super) reserved_instances: u32,
    pub(super) reserved_meshes: u32,
    /// The most rows of meshlets that a commit has had since the scene was last trimmed.
    pub(super) most_rows: u32,
    pub(super) recovery: Recovery,
}

impl Draft {
    /// It is not inlined, so that the large value leaves the stack.
    #[inline(never)]
    pub fn boxed(most: Capacity, cell_threshold: u32) -> Box<Self> {
        Box::new(Self {
            instances: Instances::default(),
            meshes: Meshes::default(),
            groups: Groups::default(),
            group_maps: Table::new("group map"),
            layouts: LayoutKeeper::default(),
            cells: Cells::default(),
            cell_threshold,
            most,
            summary: Summary::default(),
            notices: Notices::default(),
            changed: Changed::default(),
            notes_places: Arc::default(),
            reserved_instances: 0,
            reserved_meshes: 0,
            most_rows: 0,
            recovery: Recovery::default(),
        })
    }

    pub fn reserve(&mut self, instances: u32, meshes: u32) -> Result<()> {
        let limit = self.most.instances;
        ensure!(instances <= limit, Limit, "instances is {instances}; a scene on this device holds {limit}");
        let limit = self.most.meshes;
        ensure!(meshes <= limit, Limit, "meshes is {meshes}; a scene on this device holds {limit}");
        self.instances.reserve(instances, Options::default(), &self.most)?;
        self.meshes.reserve(meshes)?;
        self.reserved_instances = self.reserved_instances.max(instances);
        self.reserved_meshes = self.reserved_meshes.max(meshes);
        Ok(())
    }

    /// Trees of the scene's that are likely to be the same as these.
    pub fn twin_of(&self, trees: &Rows) -> Option<Rows> {
        self.meshes.pool.twin_of(trees)
    }

    pub fn create_mesh(&mut self, new: Prepared) -> Result<MeshId> {
        self.meshes.create(new, self.most.meshes, self.most.meshlet_rows)
    }

    /// This and the next give back the rows that they free, for the caller to drop without its lock.
    pub fn replace_mesh(&mut self, mesh: MeshId, new: Prepared) -> Result<Option<Rows>> {
        let freed = self.meshes.replace(mesh, new, self.most.meshlet_rows)?;
        self.recovery.has_slack |= freed.is_some();
        if self.meshes.users(crate::ids::unpack(mesh.0).0) != 0 {
            self.changed.everywhere();
        }
        Ok(freed)
    }

    pub fn destroy_mesh(&mut self, mesh: MeshId) -> Result<Option<Rows>> {
        self.meshes.destroy(mesh).inspect(|_| self.recovery.has_slack = true)
    }

    pub fn set_group(&mut self, group: u32, flags: GroupFlags) -> Result<()> {
        ensure!(group < MAX_GROUPS, Limit, "group is {group}; it must be under {MAX_GROUPS}");
        let unknown = flags.bits() & !GroupFlags::all().bits();
        ensure!(unknown == 0, InvalidArgument, "group_flags has the unknown bits {unknown:#x}");
        let both = GroupFlags::FRONT_TO_BACK | GroupFlags::BACK_TO_FRONT;
        ensure!(!flags.contains(both), InvalidArgument, "group_flags has both FRONT_TO_BACK and BACK_TO_FRONT");
        if self.groups.set(group, flags) {
            self.regroup();
        }
        Ok(())
    }

    pub fn reserve_commands(&mut self, group: u32, mirrored: bool, commands: u32) -> Result<()> {
        ensure!(group < MAX_GROUPS, Limit, "group is {group}; it must be under {MAX_GROUPS}");
        if self.groups.reserve_commands(group, mirrored, commands) {
            self.regroup();
        }
        Ok(())
    }

    fn regroup(&mut self) {
        self.layouts.is_stale = true;
        self.changed.everywhere();
    }

    pub fn create_group_map(&mut self, groups: &[u32]) -> Result<GroupMapId> {
        ensure!(groups.len() <= MAX_GROUPS as usize, Limit, "groups holds {}; there are {MAX_GROUPS}", groups.len());
        check_each("groups", Some(&Strided::<u32>::from(groups)), groups.len(), |group| {
            ensure!(group < MAX_GROUPS || group == SKIP_GROUP, Limit, " is {group}; it must be under {MAX_GROUPS}");
            Ok(())
        })?;
        self.group_maps.next_index(MAX_GROUP_MAPS)?;
        let groups = crate::heap::collect(groups.iter().copied())?.into();
        self.layouts.starts_anew = true;
        Ok(GroupMapId(self.group_maps.insert(groups)))
    }

    pub fn destroy_group_map(&mut self, map: GroupMapId) -> Result<()> {
        self.group_maps.remove(map.0).map_err(|error| error.about("group_map"))?;
        self.layouts.starts_anew = true;
        Ok(())
    }

    pub fn create_instances(&mut self, count: u32, data: &InstanceData<'_>) -> Result<InstanceId> {
        let first = self.instances.create(&mut self.meshes, count, data, &self.most)?;
        self.note_places(&Selection::Range(first, count));
        Ok(first)
    }

    pub fn patch_instances(&mut self, selection: &Selection<'_>, data: &InstanceData<'_>) -> Result<()> {
        self.instances.check_patch(&self.meshes, selection, data, &self.most)?;
        self.note_places(selection);
        self.instances.apply(&mut self.meshes, selection, data);
        self.note_places(selection);
        Ok(())
    }

    pub fn set_source(&mut self, first: InstanceId, count: u32, source: Option<&Source>) -> Result<()> {
        self.instances.set_source(&mut self.meshes, (first, count), source, &self.most)?;
        self.changed.everywhere();
        Ok(())
    }

    pub fn destroy_instances(&mut self, selection: &Selection<'_>) -> Result<()> {
        self.instances.check_ids(selection)?;
        self.note_places(selection);
        self.instances.destroy(&mut self.meshes, selection).inspect(|()| self.recovery.has_slack = true)
    }

    fn note_places(&mut self, selection: &Selection<'_>) {
        if self.notes_places.load(Relaxed) {
            self.changed.note(selection, &self.instances, &self.meshes);
        } else {
            self.changed.everywhere();
        }
    }

    pub fn check_instance(&self, id: InstanceId) -> Result<()> {
        if self.instances.slots.holds(id) {
            Ok(())
        } else {
            Err(crate::ids::unknown(id.0, "instance").about("instance"))
        }
    }
}
