//! The scene's buffers on the GPU.

use crate::{
    gpu::{self, CELL, CellShape, Constants, NONE, Sections},
    limits::{MAX_INSTANCES, MAX_MESHES},
    plan::{Capabilities, Region, Role},
    scene::{Capacity, CellCounts, Field, Summary},
};

/// Capacities are multiples of this, which aligns every section of a buffer for binding.
pub const GRANULE: u32 = 64;
const MAX_MESHLET_ROWS: u64 = 1 << 27;

pub fn capacity(device: &Capabilities) -> Capacity {
    let attributes = Field::Info.width() + Field::OPTIONAL.iter().map(|field| field.width()).sum::<usize>();
    let slots = device.max_binding / (4 * attributes.max(Field::Transform.width()) as u64);
    Capacity {
        // The widest array must fit in one binding.
        instances: slots.min(MAX_INSTANCES.into()) as u32 / GRANULE * GRANULE,
        // So must the records, the counters and the rows of a layout, however they are rounded up.
        meshes: MAX_MESHES.min(1 << (device.max_binding / 128).ilog2()),
        meshlet_rows: (device.max_binding / 16).min(MAX_MESHLET_ROWS) as u32,
    }
}

/// The scene's arrays on the GPU.
#[derive(Clone, Copy, Debug)]
pub struct SceneBuffers {
    pub transforms: Region,
    pub spheres: Region,
    pub attributes: Region,
    pub meshes: Region,
    pub meshlets: Region,
    pub cells: Region,
    pub sections: Sections,
    pub cell_room: CellCounts,
    pub slot_capacity: u32,
}

impl SceneBuffers {
    pub fn all(&self) -> [Region; 6] {
        [self.transforms, self.spheres, self.attributes, self.meshes, self.meshlets, self.cells]
    }

    pub fn bindings(&self) -> [(Role, Region); 6] {
        let roles = [Role::Transforms, Role::Spheres, Role::Attributes, Role::Meshes, Role::Meshlets, Role::Cells];
        std::array::from_fn(|at| (roles[at], self.all()[at]))
    }

    /// Fills a binding that a kernel would read, but does not.
    pub fn stand_in(&self) -> Region {
        self.meshes.stand_in()
    }

    /// For a dispatch that has no view yet.
    pub fn constants(&self, summary: &Summary) -> Constants {
        let (room, CellCounts { cells, blocks }) = (self.cell_room, summary.cells);
        let cells = CellShape { place_room: room.cells * CELL, cell_room: room.blocks * CELL, cells, blocks };
        Constants { sections: self.sections, cells, slot_count: summary.slot_count, output: NONE, ..Default::default() }
    }

    pub fn column(&self, field: Field) -> Option<Region> {
        let section =
            |start: u32| self.attributes.words(start.into(), u64::from(self.slot_capacity) * field.width() as u64);
        let optional = |start: u32| (start != 0).then(|| section(start));
        let [places, cells] = [self.cell_room.cells, self.cell_room.blocks].map(|groups| u64::from(groups * CELL));
        let of_cells = |start: u64, words: u64| (places != 0).then(|| self.cells.words(start, words));
        let after_places = |section: u32| 2 * places + u64::from(section) * cells;
        match field {
            Field::Transform => Some(self.transforms),
            Field::Info => Some(section(0)),
            Field::UserValue => optional(self.sections.user_values),
            Field::LowTranslation => optional(self.sections.low_translations),
            Field::OwnBounds => optional(self.sections.own_bounds),
            Field::Distances => optional(self.sections.distances),
            Field::Mesh => Some(self.meshes),
            Field::Meshlets => Some(self.meshlets),
            Field::Members => of_cells(0, places),
            Field::CellMembers => of_cells(after_places(gpu::SECTION_CELL_MEMBERS), cells),
            Field::CellPlaces => of_cells(after_places(gpu::SECTION_CELL_PLACES), cells),
            Field::Places => of_cells(after_places(gpu::SECTION_PLACES), self.slot_capacity.into()),
        }
    }
}

/// A scene as the GPU holds it in this frame.
#[derive(Clone, Copy)]
pub struct GpuScene<'a> {
    pub summary: &'a Summary,
    pub buffers: &'a SceneBuffers,
    pub tables: &'a [Option<Region>],
}

impl GpuScene<'_> {
    /// Of the layout at that place.
    pub fn table(&self, map: usize) -> Region {
        self.tables[map].expect("the upload makes a table for every layout")
    }

    pub fn has_cells(&self) -> bool {
        self.summary.cells.blocks != 0
    }
}
