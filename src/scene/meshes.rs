//! Meshes, and how many instances each has of either winding.

use super::{
    Field,
    cells::MotionGrid,
    column::Column,
    mesh::{Level, Mesh, Prepared},
    ranges::Ranges,
    vacated::Gaps,
};
use crate::{
    error::{Result, ensure},
    heap,
    ids::{self, MeshId, Table},
    limits::MAX_PARTS,
};
use std::ops::Range;

/// The instances of one mesh and winding. Its index is twice the mesh's, plus one if mirrored.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bin {
    pub population: u32,
    /// Its region of an instance list. The slack lets instances come and go without a new layout.
    pub capacity: u32,
    /// It is in `Meshes::overflowed`.
    is_listed: bool,
}

/// One LOD of a mesh in a winding that has room for instances.
#[derive(Clone, Copy, Debug)]
pub(super) struct UsedBin<'a> {
    pub id: MeshId,
    pub mesh: &'a Mesh,
    pub level: &'a Level,
    pub lod: u32,
    pub mirrored: u32,
    pub capacity: u32,
    /// The finest LOD has the instances' own bin. The others get theirs after all of those, in a row.
    pub bin: u32,
    /// That of the next coarser LOD, if there is one.
    pub next_bin: u32,
}

#[derive(Debug)]
pub(super) struct Meshes {
    pub table: Table<Mesh>,
    pub bins: Vec<Bin>,
    pub records: Column<{ Field::Mesh.width() }>,
    pub motion_grids: Vec<MotionGrid>,
    pub rows: Column<{ Field::Meshlets.width() }>,
    taken_rows: Ranges,
    /// The GPU may not hold what the column does for a free row.
    was_trimmed: bool,
    part_count: usize,
    /// Bins that have been past their capacity since the last commit.
    overflowed: Vec<u32>,
    /// The committed layout no longer fits.
    pub layout_is_stale: bool,
    /// Bounds changed under living instances, whose spheres are now wrong.
    pub spheres_are_stale: bool,
}

impl Default for Meshes {
    fn default() -> Self {
        Self {
            table: Table::new("mesh"),
            bins: Vec::new(),
            records: Column::default(),
            motion_grids: Vec::new(),
            rows: Column::default(),
            taken_rows: Ranges::default(),
            was_trimmed: false,
            part_count: 0,
            overflowed: Vec::new(),
            layout_is_stale: false,
            spheres_are_stale: false,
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
        heap::reserve(&mut self.overflowed, 2 * count as usize)
    }

    pub fn create(&mut self, new: Prepared, max_meshes: u32, max_rows: u32) -> Result<MeshId> {
        check_part_count(&new.mesh, self.part_count)?;
        let index = self.table.next_index(max_meshes)?;
        self.reserve(index + 1)?;
        let rows = self.store_rows(&new.rows, 0..0, max_rows)?;
        self.records.extend_to(index + 1);
        self.records.set(index, bytemuck::cast(new.record));
        self.bins.resize(2 * self.records.len() as usize, Bin::default());
        self.motion_grids.resize(self.records.len() as usize, MotionGrid::default());
        self.motion_grids[index as usize] = MotionGrid::of(&new.record);
        self.part_count += new.mesh.parts.len();
        Ok(MeshId(self.table.insert(Mesh { rows, ..new.mesh })))
    }

    pub fn replace(&mut self, id: MeshId, new: Prepared, max_rows: u32) -> Result<()> {
        let old = self.table.get(id.0).map_err(|error| error.about("mesh"))?;
        let other_parts = self.part_count - old.parts.len();
        check_part_count(&new.mesh, other_parts)?;
        let mesh = Mesh { rows: self.store_rows(&new.rows, old.rows.clone(), max_rows)?, ..new.mesh };

        let (index, record, old) = (ids::unpack(id.0).0, bytemuck::cast(new.record), self.table.get_mut(id.0)?);
        let bins = &self.bins[2 * index as usize..][..2];
        self.part_count = other_parts + mesh.parts.len();
        self.layout_is_stale |= *old != mesh && bins.iter().any(|bin| bin.capacity != 0);
        *old = mesh;
        self.spheres_are_stale |= self.records.get(index) != record && bins.iter().any(|bin| bin.population != 0);
        self.records.update(index, record);
        self.motion_grids[index as usize] = MotionGrid::of(&new.record);
        Ok(())
    }

    /// Puts a mesh's rows in place of its `old` ones, or wherever they fit. It changes nothing if it fails.
    fn store_rows(&mut self, rows: &[[u32; 4]], old: Range<u32>, max_rows: u32) -> Result<Range<u32>> {
        let count = u32::try_from(rows.len()).unwrap_or(u32::MAX);
        let (fits, held) = (rows.len() <= old.len(), self.rows.len());
        let held = if self.was_trimmed && !fits { 0 } else { held };
        let start = if fits { old.start } else { self.taken_rows.find_room(count) };
        ensure!(
            count <= max_rows - start,
            Limit,
            "meshlets takes {} bytes and {} are in use; a scene on this device holds {}",
            size_of_val(rows),
            16 * u64::from(start),
            16 * u64::from(max_rows)
        );
        let new = start..start + count;
        self.rows.reserve(new.end)?;
        self.rows.extend_to(new.end);
        if !fits {
            self.taken_rows.take(new.clone());
        }
        self.taken_rows.release(if fits { new.end..old.end } else { old });
        for (index, &row) in new.clone().zip(rows) {
            if index < held { self.rows.update(index, row) } else { self.rows.set(index, row) }
        }
        Ok(new)
    }

    pub fn destroy(&mut self, id: MeshId) -> Result<()> {
        self.table.get(id.0).map_err(|error| error.about("mesh"))?;
        let bins = &mut self.bins[2 * ids::unpack(id.0).0 as usize..][..2];
        let users = bins[0].population + bins[1].population;
        ensure!(users == 0, InvalidState, "mesh has {users} instances; destroy them or give them another mesh first");
        self.layout_is_stale |= bins.iter().any(|bin| bin.capacity != 0);
        bins.fill(Bin::default());
        let mesh = self.table.remove(id.0)?;
        self.part_count -= mesh.parts.len();
        self.taken_rows.release(mesh.rows);
        Ok(())
    }

    /// Among the meshes, and among the rows.
    pub fn gaps(&self) -> Result<[Vec<Range<u32>>; 2]> {
        let end = self.table.iter().last().map_or(0, |(id, _)| ids::unpack(id).0 + 1);
        Ok([heap::collect(std::iter::once(end..u32::MAX))?, self.taken_rows.gaps()?])
    }

    /// Gives up those gaps, and at the next layout the room that bins have for instances that are gone.
    pub fn trim(&mut self, mesh_gaps: &Gaps, row_gaps: &Gaps) {
        self.check_capacities();
        self.table.trim();
        let end = self.table.end();
        self.records.trim(mesh_gaps, end);
        self.motion_grids.truncate(end as usize);
        self.bins.truncate(2 * end as usize);
        self.rows.trim(row_gaps, self.taken_rows.end());
        (self.was_trimmed, self.layout_is_stale) = (true, true);
    }

    pub fn used_bins(&self) -> impl Iterator<Item = UsedBin<'_>> {
        let mut next_free = self.bins.len() as u32;
        let windings = self.table.iter().flat_map(|(id, mesh)| [0, 1].map(|mirrored| (MeshId(id), mesh, mirrored)));
        windings.flat_map(move |(id, mesh, mirrored)| {
            let own = 2 * ids::unpack(id.0).0 + mirrored;
            let (capacity, first) = (self.bins[own as usize].capacity, next_free);
            let levels = if capacity == 0 { &[] } else { &*mesh.levels };
            next_free += levels.len().saturating_sub(1) as u32;
            (0..).zip(levels).map(move |(lod, level)| {
                let bin = if lod == 0 { own } else { first + lod - 1 };
                UsedBin { id, mesh, level, lod, mirrored, capacity, bin, next_bin: first + lod }
            })
        })
    }

    #[inline]
    pub fn enter(&mut self, bin: u32) {
        let Bin { population, capacity, is_listed } = &mut self.bins[bin as usize];
        *population += 1;
        if population > capacity && !std::mem::replace(is_listed, true) {
            self.overflowed.push(bin);
        }
    }

    /// A bin that was too full only on the way to this commit, as when instances swap meshes, needs no new layout.
    pub fn check_capacities(&mut self) {
        for bin in self.overflowed.drain(..) {
            let bin = &mut self.bins[bin as usize];
            bin.is_listed = false;
            self.layout_is_stale |= bin.population > bin.capacity;
        }
    }

    #[inline]
    pub fn leave(&mut self, bin: u32) {
        self.bins[bin as usize].population -= 1;
    }

    /// Gives every bin a quarter to spare, and takes back what is far more than that. A bin that was ever used keeps
    /// a little, so that one instance coming and going does not change the layout each time.
    pub fn resize_bins(&mut self) {
        for Bin { population, capacity, .. } in &mut self.bins {
            *capacity = (*capacity).clamp(*population + population.div_ceil(4), 4 * *population + 4);
        }
    }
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
