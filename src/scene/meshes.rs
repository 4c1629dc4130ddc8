//! Meshes, and how many instances each has of either winding.

use super::{Bounds, Field, column::Column};
use crate::{
    error::{Result, ensure},
    gpu::MeshRecord,
    ids::{self, MeshId, Table},
    limits::{MAX_GROUPS, MAX_PARTS, MAX_SCALE},
};
use bytemuck::{Pod, Zeroable};

/// A range of the host's index buffer, and the group that draws it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Part {
    /// Copied to each command's `firstIndex`.
    pub first_index: u32,
    /// Copied to each command's `indexCount`.
    pub index_count: u32,
    /// Copied to each command's `vertexOffset`.
    pub vertex_offset: i32,
    /// The host's number for a pipeline or material pass.
    pub group: u32,
}

/// What a mesh is.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeshDesc<'a> {
    /// Holds every vertex of every part.
    pub bounds: Bounds,
    /// How far a vertex shader may move a vertex out of the bounds, before the transform.
    pub margin: f32,
    /// At least one.
    pub parts: &'a [Part],
    /// Some part is drawn as lines or points, which cover pixels however small they are.
    pub lines_or_points: bool,
}

#[derive(Debug)]
pub(super) struct Mesh {
    pub parts: Box<[Part]>,
}

/// The instances of one mesh and winding. Its index is twice the mesh's, plus one if mirrored.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bin {
    pub population: u32,
    /// Its stretch of an instance list. The slack lets instances come and go without a new layout.
    pub capacity: u32,
    /// It is in `Meshes::overflowed`.
    is_listed: bool,
}

#[derive(Debug)]
pub(super) struct Meshes {
    pub table: Table<Mesh>,
    pub bins: Vec<Bin>,
    pub records: Column<{ Field::Mesh.width() }>,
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
            part_count: 0,
            overflowed: Vec::new(),
            layout_is_stale: false,
            spheres_are_stale: false,
        }
    }
}

impl Meshes {
    pub fn create(&mut self, desc: &MeshDesc<'_>, limit: u32) -> Result<MeshId> {
        let record = check(desc, self.part_count)?;
        let index = self.table.next_index(limit)?;
        self.records.reserve(index + 1)?;
        self.records.extend_to(index + 1);
        self.records.set(index, bytemuck::cast(record));
        self.bins.resize(2 * self.records.len() as usize, Bin::default());
        self.part_count += desc.parts.len();
        Ok(MeshId(self.table.insert(Mesh { parts: desc.parts.into() })))
    }

    pub fn replace(&mut self, id: MeshId, desc: &MeshDesc<'_>) -> Result<()> {
        let mesh = self.table.get_mut(id.0).map_err(|error| error.about("mesh"))?;
        let other_parts = self.part_count - mesh.parts.len();
        let record = bytemuck::cast(check(desc, other_parts)?);
        let index = ids::unpack(id.0).0;
        let bins = &self.bins[2 * index as usize..][..2];
        if *mesh.parts != *desc.parts {
            mesh.parts = desc.parts.into();
            self.part_count = other_parts + desc.parts.len();
            self.layout_is_stale |= bins.iter().any(|bin| bin.capacity != 0);
        }
        self.spheres_are_stale |= self.records.get(index) != record && bins.iter().any(|bin| bin.population != 0);
        self.records.update(index, record);
        Ok(())
    }

    pub fn destroy(&mut self, id: MeshId) -> Result<()> {
        self.table.get(id.0).map_err(|error| error.about("mesh"))?;
        let bins = &mut self.bins[2 * ids::unpack(id.0).0 as usize..][..2];
        let users = bins[0].population + bins[1].population;
        ensure!(users == 0, InvalidState, "mesh has {users} instances; destroy them or give them another mesh first");
        self.layout_is_stale |= bins.iter().any(|bin| bin.capacity != 0);
        bins.fill(Bin::default());
        self.part_count -= self.table.remove(id.0)?.parts.len();
        Ok(())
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

fn check(desc: &MeshDesc<'_>, other_parts: usize) -> Result<MeshRecord> {
    desc.bounds.check().map_err(|error| error.about("bounds"))?;
    let margin = desc.margin;
    ensure!((0.0..=MAX_SCALE).contains(&margin), InvalidArgument, "margin is {margin}; it must be 0 to {MAX_SCALE:e}");
    let count = desc.parts.len();
    ensure!(count != 0, InvalidArgument, "parts is empty; a mesh needs at least one");
    ensure!(
        count + other_parts <= MAX_PARTS as usize,
        Limit,
        "parts holds {count} and the other meshes have {other_parts}; a scene holds {MAX_PARTS}"
    );
    for (index, Part { first_index, index_count, group, .. }) in desc.parts.iter().enumerate() {
        ensure!(*group < MAX_GROUPS, Limit, "parts[{index}].group is {group}; it must be under {MAX_GROUPS}");
        ensure!(
            first_index.checked_add(*index_count).is_some(),
            InvalidArgument,
            "parts[{index}] has {index_count} indices from {first_index}, which runs past 2^32"
        );
    }
    Ok(MeshRecord { overhang: if desc.lines_or_points { 1.0 } else { 0.0 }, ..desc.bounds.to_record(margin) })
}
