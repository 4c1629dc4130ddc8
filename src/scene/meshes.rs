//! Meshes, and how many instances each has of either winding.

use super::{
    cells::MotionGrid,
    column::{AnyColumn, Column},
    dirty::DirtySet,
    field::Field,
    mesh::Mesh,
    meshlet_pool::{MeshletPool, Rows},
    prepared::Prepared,
    streaming::Streams,
};
use crate::{
    error::{Result, ensure},
    gpu::{SLOT_BIN, SLOT_SOURCED},
    heap,
    ids::{self, MeshId, Table},
    limits::MAX_PARTS,
};
use std::sync::Arc;

/// The instances of one mesh and winding. Its index is twice the mesh's, plus one if mirrored.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bin {
    /// An instance with a source may turn over in any frame, so it is in both of its mesh's bins.
    population: u32,
    sourced: u32,
    /// Its region of an instance list. The slack lets instances come and go without a new layout.
    pub capacity: u32,
}

impl Bin {
    /// A quarter to spare, and not far more. A bin that was ever used keeps a little, so that one instance coming and
    /// going does not change the layout each time.
    #[inline]
    fn due_capacity(self) -> u32 {
        self.capacity.clamp(self.population + self.population.div_ceil(4), 4 * self.population + 4)
    }
}

#[derive(Debug)]
pub(super) struct Meshes {
    /// A layout keeps a mesh as it was until the next commit.
    pub table: Table<Arc<Mesh>>,
    pub bins: Vec<Bin>,
    pub records: Column<{ Field::Mesh.width() }>,
    pub motion_grids: Vec<MotionGrid>,
    pub pool: MeshletPool,
    pub streams: Streams,
    part_count: usize,
    /// Bins that have been past their capacity since the last commit.
    overflowed: DirtySet,
    /// Bins that may be due another capacity when the layout next changes.
    drifted: DirtySet,
    /// Bins that the layouts do not have as they are now.
    pub changed: DirtySet,
    /// The instances whose bounds have changed under them, so that their spheres are wrong.
    pub stale_spheres: u32,
}

impl Default for Meshes {
    fn default() -> Self {
        Self {
            table: Table::new("mesh"),
            bins: Vec::new(),
            records: Column::default(),
            motion_grids: Vec::new(),
            pool: MeshletPool::default(),
            streams: Streams::default(),
            part_count: 0,
            overflowed: DirtySet::default(),
            drifted: DirtySet::default(),
            changed: DirtySet::default(),
            stale_spheres: 0,
        }
    }
}

impl Meshes {
    /// Makes room for `count` meshes in all.
    pub fn reserve(&mut self, count: u32) -> Result<()> {
        self.table.reserve(count)?;
        self.records.reserve(count)?;
        heap::reserve(&mut self.motion_grids, count as usize)?;
        heap::reserve(&mut self.bins, 2 * count as usize)?;
        let sets = [&mut self.overflowed, &mut self.drifted, &mut self.changed];
        sets.into_iter().try_for_each(|set| set.grow(2 * count as usize))
    }

    /// `version` is that of the next commit.
    pub fn create(&mut self, new: Prepared, version: u64, max_meshes: u32, max_rows: u32) -> Result<MeshId> {
        check_part_count(&new.mesh, self.part_count)?;
        let (index, record) = (self.table.next_index(max_meshes)?, new.record);
        self.reserve(index + 1)?;
        let (mesh, _) = hold_rows(&mut self.pool, &mut self.streams, (new, version), None, max_rows)?;
        self.records.extend_to(index + 1);
        self.records.set(index, bytemuck::cast(record));
        self.bins.resize(2 * self.records.len() as usize, Bin::default());
        self.motion_grids.resize(self.records.len() as usize, MotionGrid::default());
        self.motion_grids[index as usize] = MotionGrid::of(&record);
        self.part_count += mesh.parts.len();
        let (stream, id) = (mesh.stream, MeshId(self.table.insert(Arc::new(mesh))));
        self.streams.set_mesh(stream, id);
        Ok(id)
    }

    /// This and the next give back the rows that they free.
    pub fn replace(&mut self, id: MeshId, new: Prepared, version: u64, max_rows: u32) -> Result<Option<Rows>> {
        let old = self.table.get_mut(id.0).map_err(|error| error.about("mesh"))?;
        let (other_parts, index, record) = (self.part_count - old.parts.len(), ids::unpack(id.0).0, new.record);
        check_part_count(&new.mesh, other_parts)?;
        let (mesh, freed) = hold_rows(&mut self.pool, &mut self.streams, (new, version), Some(old), max_rows)?;
        self.streams.set_mesh(mesh.stream, id);

        self.part_count = other_parts + mesh.parts.len();
        if **old != mesh {
            *old = Arc::new(mesh);
            self.note_change(index);
        }
        if self.records.get(index) != bytemuck::cast::<_, [u32; _]>(record) {
            self.stale_spheres = self.stale_spheres.saturating_add(self.users(index));
            self.records.set(index, bytemuck::cast(record));
        }
        self.motion_grids[index as usize] = MotionGrid::of(&record);
        Ok(freed)
    }

    pub fn destroy(&mut self, id: MeshId, version: u64) -> Result<Option<Rows>> {
        self.table.get(id.0).map_err(|error| error.about("mesh"))?;
        let index = ids::unpack(id.0).0;
        let users = self.users(index);
        ensure!(users == 0, InvalidState, "mesh has {users} instances; destroy them or give them another mesh first");
        self.note_change(index);
        self.bins[2 * index as usize..][..2].fill(Bin::default());
        let mesh = self.table.remove(id.0)?;
        self.part_count -= mesh.parts.len();
        self.streams.remove(mesh.stream, version, &mut self.pool);
        self.pool.release(mesh.groups);
        Ok(self.pool.release(mesh.trees))
    }

    pub fn users(&self, index: u32) -> u32 {
        let [plain, mirrored] = [0, 1].map(|winding| self.bins[(2 * index + winding) as usize]);
        plain.population + mirrored.population - mirrored.sourced
    }

    pub fn note_change(&mut self, index: u32) {
        for bin in [2 * index, 2 * index + 1].into_iter().filter(|&bin| self.bins[bin as usize].capacity != 0) {
            self.changed.insert(bin);
        }
    }

    /// Gives up the room of the free indices at the end.
    pub fn trim(&mut self) {
        self.table.trim();
        let end = self.table.end();
        self.records.truncate(end);
        self.motion_grids.truncate(end as usize);
        self.bins.truncate(2 * end as usize);
        heap::shrink(&mut self.motion_grids);
        heap::shrink(&mut self.bins);
        self.overflowed.truncate(2 * end);
        self.drifted.truncate(2 * end);
        self.pool.trim();
    }

    /// Counts an instance with that first attribute word.
    #[inline]
    pub fn enter(&mut self, info: u32) {
        self.count(info, 1);
    }

    #[inline]
    pub fn leave(&mut self, info: u32) {
        self.count(info, -1);
    }

    #[inline]
    fn count(&mut self, info: u32, change: i32) {
        let is_sourced = info & SLOT_SOURCED != 0;
        for index in [info & SLOT_BIN, info & SLOT_BIN ^ 1].into_iter().take(1 + usize::from(is_sourced)) {
            let bin = &mut self.bins[index as usize];
            bin.population = bin.population.wrapping_add_signed(change);
            bin.sourced = bin.sourced.wrapping_add_signed(change * i32::from(is_sourced));
            if bin.due_capacity() != bin.capacity {
                self.drifted.insert(index);
                if bin.population > bin.capacity {
                    self.overflowed.insert(index);
                }
            }
        }
    }

    /// Says whether the layout must change. A bin that was too full only on the way to this commit, as when instances
    /// swap meshes, is no reason.
    pub fn needs_layout(&mut self) -> bool {
        for index in self.overflowed.iter() {
            if self.bins[index as usize].population > self.bins[index as usize].capacity {
                self.changed.insert(index);
            }
        }
        self.overflowed.clear();
        self.changed.len() != 0
    }

    /// Gives the bins that have changed the capacity that is due to them, and up to `more` of the others.
    pub fn resize_bins(&mut self, more: usize) {
        for index in std::iter::from_fn(|| self.drifted.pop()).take(more) {
            if self.bins[index as usize].capacity != self.bins[index as usize].due_capacity() {
                self.changed.insert(index);
            }
        }
        for index in self.changed.iter() {
            self.bins.get_mut(index as usize).into_iter().for_each(|bin| bin.capacity = bin.due_capacity());
        }
    }
}

/// Puts a mesh's rows in the pool, in place of those of `old`. It changes nothing if it fails.
fn hold_rows(
    pool: &mut MeshletPool,
    streams: &mut Streams,
    (Prepared { mut mesh, trees, groups, stream, .. }, version): (Prepared, u64),
    old: Option<&Mesh>,
    limit: u32,
) -> Result<(Mesh, Option<Rows>)> {
    let (stream, table) = stream.map(|new| streams.insert(new, version, pool, limit)).transpose()?.unzip();
    let held = pool.replace(None, groups.as_ref(), limit).and_then(|(groups, _)| {
        let held = pool.replace(old.and_then(|old| old.trees), trees.as_ref(), limit);
        pool.release(if held.is_ok() { old.and_then(|old| old.groups) } else { groups });
        held.map(|(trees, freed)| (trees, groups, freed))
    });
    streams.remove(if held.is_ok() { old.and_then(|old| old.stream) } else { stream }, version, pool);
    let (trees, groups, freed) = held?;
    let first_row = trees.map(|it| it.start).or(table).unwrap_or(0);
    mesh.levels.iter_mut().for_each(|level| level.tree.root += first_row);
    Ok((Mesh { trees, groups, stream, lod_pages: table.filter(|_| mesh.first_lod != 0), ..mesh }, freed))
}

fn check_part_count(mesh: &Mesh, other_parts: usize) -> Result<()> {
    let count = mesh.parts.len();
    ensure!(
        count + other_parts <= MAX_PARTS as usize,
        Limit,
        "parts holds {count} and the other meshes have {other_parts}; a scene holds {MAX_PARTS}"
    );
    Ok(())
}
