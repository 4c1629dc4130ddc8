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
    meshes::Meshes,
    meshlet_pool::Rows,
    prepared::Prepared,
    sources::Source,
    streaming::{Content, Page, PageList, PageReport, Paging},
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
        self.meshes.create(new, self.summary.version + 1, self.most.meshes, self.most.meshlet_rows)
    }

    /// This and the next give back the rows that they free, for the caller to drop without its lock.
    pub fn replace_mesh(&mut self, mesh: MeshId, new: Prepared) -> Result<Option<Rows>> {
        let rows = self.meshes.pool.end();
        let freed = self.meshes.replace(mesh, new, self.summary.version + 1, self.most.meshlet_rows)?;
        self.recovery.has_slack |= freed.is_some() || self.meshes.pool.end() < rows;
        if self.meshes.users(crate::ids::unpack(mesh.0).0) != 0 {
            self.changed.everywhere();
        }
        Ok(freed)
    }

    pub fn destroy_mesh(&mut self, mesh: MeshId) -> Result<Option<Rows>> {
        self.meshes.destroy(mesh, self.summary.version + 1).inspect(|_| self.recovery.has_slack = true)
    }

    /// That of the last commit.
    pub fn version(&self) -> u64 {
        self.summary.version
    }

    /// Checks that a page can be loaded, and gives what prepares its content.
    pub fn paging_for(&self, mesh: MeshId, page: u32) -> Result<Arc<Paging>> {
        let mesh = self.meshes.table.get(mesh.0).map_err(|error| error.about("mesh"))?;
        self.meshes.streams.paging_for(mesh, page).cloned()
    }

    /// `paging` has prepared the content, which comes with its user value.
    pub fn load_page(
        &mut self,
        (id, page): (MeshId, u32),
        paging: &Arc<Paging>,
        content: (Content, u64),
    ) -> Result<()> {
        ensure!(Arc::ptr_eq(&self.paging_for(id, page)?, paging), InvalidState, "mesh was replaced during the call");
        let Meshes { table, streams, pool, .. } = &mut self.meshes;
        let drawn = streams.load((table.get_mut(id.0)?, page), content, pool, self.most.meshlet_rows)?;
        self.note_pages(id, &drawn)
    }

    pub fn evict_page(&mut self, id: MeshId, page: u32) -> Result<()> {
        let Meshes { table, streams, pool, .. } = &mut self.meshes;
        let mesh = table.get_mut(id.0).map_err(|error| error.about("mesh"))?;
        let drawn = streams.evict((mesh, page), self.summary.version + 1, pool)?;
        self.recovery.has_slack = true;
        self.note_pages(id, drawn.as_slice())
    }

    /// Those pages have begun or ceased to be drawn.
    fn note_pages(&mut self, id: MeshId, pages: &[u32]) -> Result<()> {
        let index = crate::ids::unpack(id.0).0;
        let are_lods = !pages.is_empty() && self.meshes.table.get(id.0)?.lod_pages.is_some();
        if are_lods {
            self.meshes.note_change(index);
        }
        match self.meshes.users(index) {
            0 => {}
            _ if are_lods => self.changed.everywhere(),
            _ => self.changed.note_pages(pages),
        }
        Ok(())
    }

    pub fn list_pages(&mut self, reports: &[PageReport], list: PageList, most: usize) -> Result<Vec<Page>> {
        self.meshes.streams.list(reports, list, most)
    }

    pub fn release_pages(&mut self, version: u64, most: usize) -> Result<Vec<Page>> {
        self.meshes.streams.release(version, most)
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
