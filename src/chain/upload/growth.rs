//! Grows and shrinks the scene's buffers.

use crate::{
    chain::common::{Planner, SceneBuffers, capacity},
    gpu::{self, CELL, Sections},
    plan::{Region, Scope},
    scene::{CellCounts, Field, GRANULE, Summary},
};

/// With `shrinks`, a buffer that would be at most half full is replaced too. The tables' sections are left to fill in.
pub fn grow(
    planner: &mut Planner<'_>,
    old: Option<SceneBuffers>,
    summary: &Summary,
    [shrinks, keeps_previous]: [bool; 2],
) -> SceneBuffers {
    let most = capacity(&planner.settings.device);
    let grown = |capacity: u32, room: u32, limit: u32| match room.max(1) {
        room if shrinks && room <= capacity / 2 => room.next_multiple_of(GRANULE).min(capacity),
        room if room <= capacity => capacity,
        room => room.max(capacity + capacity / 2).next_multiple_of(GRANULE).min(limit),
    };
    let slot_capacity = grown(old.map_or(0, |old| old.slot_capacity), summary.slot_room, most.instances);
    let slot_capacity = slot_capacity.min(most.slots_with(summary.options));
    let mesh_size = 4 * Field::Mesh.width() as u64;
    let mesh_capacity =
        grown(old.map_or(0, |old| (old.meshes.size / mesh_size) as u32), summary.mesh_room, most.meshes);
    let row_capacity =
        grown(old.map_or(0, |old| (old.meshlets.size / 16) as u32), summary.meshlet_rows, most.meshlet_rows);

    let old_cells = old.map(|old| old.cell_room).filter(|old| !shrinks || summary.cell_room.cells > old.cells / 2);
    let cell_room = cell_capacity(old_cells.unwrap_or_default(), summary.cell_room, most.instances);
    let [places, cells] = [cell_room.cells, cell_room.blocks].map(|groups| u64::from(groups * CELL));
    let sphere_rows = (places + 2 * (cells + u64::from(cell_room.blocks))).max(slot_capacity.into());
    let cell_words = 2 * places + u64::from(gpu::SECTION_PLACES) * cells + u64::from(slot_capacity);

    let mut words = Field::Info.width() as u32 * slot_capacity;
    let starts = std::array::from_fn(|option| {
        let size = Field::OPTIONAL[option].width() as u32 * slot_capacity;
        words += if summary.options.0[option] { size } else { 0 };
        if summary.options.0[option] { words - size } else { 0 }
    });
    let [user_values, low_translations, own_bounds, distances, distance_origins, vertex_offsets] = starts;
    let mut sized = |old: Option<Region>, size: u64| {
        old.filter(|old| old.size == size).unwrap_or_else(|| planner.plan.create(size))
    };
    let same_sections = old.filter(|old| {
        old.slot_capacity == slot_capacity && Field::OPTIONAL.map(|it| old.column(it).is_some()) == summary.options.0
    });
    let same_cells = old.filter(|old| old.cell_room == cell_room);
    let bytes_of = |field: Field| 4 * field.width() as u64 * u64::from(slot_capacity);
    let previous = [(0, Field::Transform, true), (1, Field::LowTranslation, low_translations != 0)];
    SceneBuffers {
        previous: previous.map(|(at, field, is_used)| {
            (keeps_previous && is_used).then(|| sized(old.and_then(|old| old.previous[at]), bytes_of(field)))
        }),
        transforms: sized(old.map(|old| old.transforms), bytes_of(Field::Transform)),
        spheres: sized(old.map(|old| old.spheres), 16 * sphere_rows),
        attributes: sized(same_sections.map(|old| old.attributes), 4 * u64::from(words)),
        meshes: sized(old.map(|old| old.meshes), mesh_size * u64::from(mesh_capacity)),
        meshlets: sized(old.map(|old| old.meshlets), 16 * u64::from(row_capacity)),
        cells: sized(same_cells.map(|old| old.cells), if places == 0 { 16 } else { 4 * cell_words }),
        cell_room,
        sections: Sections {
            user_values,
            low_translations,
            own_bounds,
            distances,
            distance_origins,
            vertex_offsets,
            ..Sections::default()
        },
        slot_capacity,
    }
}

/// Moves the contents into new buffers on the GPU, so growth neither waits nor sends the scene again. New cells
/// are to be fitted anew.
pub fn carry_over(planner: &mut Planner<'_>, old: Option<SceneBuffers>, new: &SceneBuffers) {
    let columns = Field::ALL
        .map(|field| (old.and_then(|old| old.column(field)), new.column(field), Field::OPTIONAL.contains(&field)));
    let spheres = (old.filter(|old| old.cells == new.cells).map(|old| old.spheres), Some(new.spheres), false);
    let meshlets = (old.map(|old| old.meshlets), Some(new.meshlets), false);
    // Until they are kept, the previous transforms are those that the last frame left.
    let previous = [(0, Field::Transform), (1, Field::LowTranslation)]
        .map(|(at, field)| (old.and_then(|old| old.previous[at].or(old.column(field))), new.previous[at], at == 1));
    for (from, to, zeroed) in columns.into_iter().chain([spheres, meshlets]).chain(previous) {
        let Some(to) = to.filter(|&to| Some(to) != from) else { continue };
        let kept = from.map_or(0, |from| from.size.min(to.size) / 4);
        if let Some(from) = from {
            planner.plan.copy(from.words(0, kept), to.words(0, kept));
        }
        if zeroed && kept < to.size / 4 {
            planner.fill(to.words(kept, to.size / 4 - kept), 0);
        }
    }
    planner.plan.barrier(Scope::KERNELS | Scope::COPIES, Scope::KERNELS | Scope::COPIES);
}

/// A little over what is needed, since cells split as instances move.
fn cell_capacity(old: CellCounts, room: CellCounts, most_instances: u32) -> CellCounts {
    let most = CellCounts::at_most(most_instances);
    let grown = |capacity: u32, room: u32, limit: u32| match room {
        room if room <= capacity => capacity,
        room => (room + room / 32).max(capacity + capacity / 4).min(limit).max(room),
    };
    let cells = grown(old.cells, room.cells, most.cells);
    // The cells' places are kept by their numbers, in a section that is as long as the others of the blocks.
    CellCounts { cells, blocks: grown(old.blocks, room.blocks.max(cells.div_ceil(CELL)), most.blocks) }
}
