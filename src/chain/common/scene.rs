//! The scene's buffers on the GPU.

use crate::{
    gpu::{self, CELL, CellShape, Constants, NONE, Sections},
    limits::{MAX_INSTANCES, MAX_MESHES},
    plan::{Capabilities, Region, Role},
    scene::{Capacity, CellCounts, Field, GRANULE, Section, Summary},
};

const MAX_MESHLET_ROWS: u64 = 1 << 27;
/// A slot takes no more of a binding than this, unless the scene uses nearly every optional column.
const BYTES_PER_SLOT: u64 = 60;

pub fn capacity(device: &Capabilities) -> Capacity {
    let slots = device.max_binding / BYTES_PER_SLOT;
    Capacity {
        instances: slots.min(MAX_INSTANCES.into()) as u32 / GRANULE * GRANULE,
        // So must the records, the counters and the rows of a layout, however they are rounded up.
        meshes: MAX_MESHES.min(1 << (device.max_binding / 128).ilog2()),
        meshlet_rows: (device.max_binding / 16).min(MAX_MESHLET_ROWS) as u32,
        binding: device.max_binding,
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
    /// Once the host has asked: the transforms of the frame before, and their low translations if there are any.
    pub previous: [Option<Region>; 2],
    pub sections: Sections,
    pub cell_room: CellCounts,
    pub slot_capacity: u32,
}

impl SceneBuffers {
    pub fn all(&self) -> impl Iterator<Item = Region> + Clone + use<> {
        self.bindings().map(|(_, region)| region).into_iter().chain(self.previous.into_iter().flatten())
    }

    pub fn bindings(&self) -> [(Role, Region); 6] {
        [
            (Role::Transforms, self.transforms),
            (Role::Spheres, self.spheres),
            (Role::Attributes, self.attributes),
            (Role::Meshes, self.meshes),
            (Role::Meshlets, self.meshlets),
            (Role::Cells, self.cells),
        ]
    }

    pub fn previous_bindings(&self) -> [(Role, Region); 2] {
        let [transforms, lows] = self.previous.map(|region| region.unwrap_or(self.stand_in()));
        [(Role::PreviousTransforms, transforms), (Role::PreviousLows, lows)]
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
            Field::DistanceOrigin => optional(self.sections.distance_origins),
            Field::VertexOffset => optional(self.sections.vertex_offsets),
            Field::Motion => None,
            Field::Mesh => Some(self.meshes),
            Field::Members => of_cells(0, places),
            Field::CellMembers => of_cells(after_places(gpu::SECTION_CELL_MEMBERS), cells),
            Field::CellPlaces => of_cells(after_places(gpu::SECTION_CELL_PLACES), cells),
            Field::Places => of_cells(after_places(gpu::SECTION_PLACES), self.slot_capacity.into()),
        }
    }
}

/// The table of one layout.
#[derive(Clone, Copy, Debug)]
pub struct GpuTable {
    pub buffer: Region,
    /// For each section, in rows of four words: its room, and how much of that is in use.
    pub rooms: [u32; Section::ON_GPU],
    pub lens: [u32; Section::ON_GPU],
}

impl GpuTable {
    /// The row at which each section starts.
    pub fn starts(&self) -> [u32; Section::ON_GPU] {
        std::array::from_fn(|at| self.rooms[..at].iter().sum())
    }

    pub fn start(&self, section: Section) -> u32 {
        self.starts()[section as usize]
    }
}

/// A scene as the GPU holds it in this frame.
#[derive(Clone, Copy)]
pub struct GpuScene<'a> {
    pub summary: &'a Summary,
    pub buffers: &'a SceneBuffers,
    pub tables: &'a [GpuTable],
    /// The index of a source that the upload has left to the early cull of the same call.
    pub unread_source: Option<usize>,
}

/// All of a scene that the memory and the record of a view are laid out by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    layouts: u64,
    rooms: [u32; 4],
    table: [u32; Section::ON_GPU],
    has_cells: bool,
}

impl GpuScene<'_> {
    pub fn shape(&self) -> Shape {
        let Summary { slot_room, most_slots, mesh_room, ref layouts, .. } = *self.summary;
        let rooms = [slot_room, most_slots, mesh_room, self.bin_count()];
        Shape { layouts: layouts.version, rooms, table: self.tables[0].rooms, has_cells: self.has_cells() }
    }

    /// The first row of those that go by group, in the table of the layout at that place.
    pub fn group_section(&self, map: usize) -> u32 {
        self.tables[map].start(Section::Groups)
    }

    /// One past the last bin. If any is of a coarser LOD, that counts the room between them and the others.
    pub fn bin_count(&self) -> u32 {
        match self.summary.layouts.bins {
            [finest, 0] => finest,
            [_, coarser] => self.buffers.sections.coarser_bins + coarser,
        }
    }

    pub fn has_cells(&self) -> bool {
        self.summary.cells.blocks != 0
    }
}
