//! Where an output's draws go.

use super::{
    arguments::{Growable, fill, fill_array, fill_or_count, handle, produce, read_optional},
    constants::bool_flags,
    output::{convert_output, cullis_output, cullis_output_sizes},
    result::{cullis_result, guard},
    scene::{cullis_mesh, cullis_scene},
};
use crate::{Batch, OutputLayout, error::Result};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_layout {
    pub size: u32,
    pub range_count: u32,
    pub batch_count: u32,
    pub reserved: u32,
    /// For one form and group map, it differs whenever the sizes, ranges or batches do. It is never zero. Instances come
    /// and go without changing it until a mesh has a quarter more of them than when its batches last changed.
    pub version: u64,
    /// Sizes that cannot overflow. In the meshlet forms that is every meshlet of every instance.
    pub sizes: cullis_output_sizes,
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_range_flags(pub u32);

impl cullis_range_flags {
    /// The instances have transforms that turn triangles over, so the front face is the other one.
    pub const MIRRORED: cullis_range_flags = cullis_range_flags(1);
    /// The group is two-sided, or one of those merged into it is.
    pub const TWO_SIDED: cullis_range_flags = cullis_range_flags(2);
}

bool_flags!(cullis_range_flags => RangeFlags { MIRRORED => mirrored, TWO_SIDED => two_sided });

/// The commands of one group and winding: one multi-draw. Its draw count is at the range's own index in `counts`.
#[repr(C)]
pub struct cullis_draw_range {
    /// After the group map.
    pub group: u32,
    pub flags: cullis_range_flags,
    pub first_command: u32,
    /// The number of commands, or where they are packed the most that there can be.
    pub command_count: u32,
    /// In the meshlet forms, the part of the list that its entries are in. In the list and index forms, ranges may
    /// share that part, and the GPU places them: a range's own start is in its cullis_meshlet_draw.
    pub first_entry: u32,
    pub entry_capacity: u32,
}

/// One ordinary part of one mesh in one winding. It exists once the mesh has had such an instance.
#[repr(C)]
pub struct cullis_batch {
    pub mesh: cullis_mesh,
    /// Among all the mesh's parts.
    pub part: u32,
    /// The index of its draw range.
    pub range: u32,
    /// Where its instances start in the list, and how many entries are set aside there. The parts of an LOD share
    /// theirs. CULLIS_FORM_COMPACT_INSTANCES does not use these.
    pub first_instance: u32,
    pub instance_capacity: u32,
    pub lod: u32,
    /// Its own index among the layout's batches.
    pub index: u32,
}

// SAFETY: it is integers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_layout {}

fn convert_batch(Batch { mesh, part, lod, range, first_instance, instance_capacity, index }: Batch) -> cullis_batch {
    cullis_batch { mesh: mesh.0, part, range, first_instance, instance_capacity, lod, index }
}

/// # Safety
///
/// The caller's promise.
unsafe fn layout_of(scene: *mut cullis_scene, output: *const cullis_output) -> Result<OutputLayout> {
    // SAFETY: the caller's promise.
    let (scene, output) = unsafe { (handle(scene, "scene")?, read_optional(output, "output")?) };
    scene.0.layout(&convert_output(&output, "output")?)
}

/// Tells where an output's draws go: in the open frame, or with no frame open, as of the newest commit. It is cheap
/// enough to ask in every frame. A null `output` takes the defaults. Its buffers do not matter, but in the meshlet forms
/// the ranges depend on the sizes of `instances` and `commands`. One that is left out counts as large enough.
///
/// In CULLIS_FORM_MESHLET_COMMANDS, the room goes first to what cullis_group_reserve_commands() asks for, and the rest
/// equally. If you ask in every open frame, best before the cull, the ranges also follow what recent frames needed,
/// except with stable order. They then move only between frames, `version` changes, and you must draw with the new
/// ones. Outputs of one size and group map have the same ranges.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_layout(
    scene: *mut cullis_scene,
    output: *const cullis_output,
    layout: *mut cullis_layout,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_scene_layout", || unsafe {
        fill(layout, "layout", || {
            let found = layout_of(scene, output)?;
            let (range_count, batch_count) = (found.ranges().len() as u32, found.batch_count());
            Ok(cullis_layout {
                size: 0,
                range_count,
                batch_count,
                reserved: 0,
                version: found.version(),
                sizes: found.sizes().into(),
            })
        })
    })
}

/// Writes that layout's draw ranges, sorted by group and winding. `stride` is `sizeof(cullis_draw_range)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_draw_ranges(
    scene: *mut cullis_scene,
    output: *const cullis_output,
    ranges: *mut cullis_draw_range,
    capacity: u32,
    stride: u32,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_scene_draw_ranges", || unsafe {
        let layout = layout_of(scene, output)?;
        let values = layout.ranges().map(|range| cullis_draw_range {
            group: range.group,
            flags: RangeFlags { mirrored: range.mirrored, two_sided: range.two_sided }.pack(),
            first_command: range.first_command,
            command_count: range.command_count,
            first_entry: range.first_entry,
            entry_capacity: range.entry_capacity,
        });
        fill_array(ranges, capacity, stride, "ranges", values)
    })
}

/// Writes that layout's batches, of which the meshlet forms have none. `stride` is `sizeof(cullis_batch)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_batches(
    scene: *mut cullis_scene,
    output: *const cullis_output,
    batches: *mut cullis_batch,
    capacity: u32,
    stride: u32,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_scene_batches", || unsafe {
        let layout = layout_of(scene, output)?;
        fill_array(batches, capacity, stride, "batches", layout.changed_batches(0).map(convert_batch))
    })
}

/// Writes only the batches that differ from those of the layout whose `version` was `since`, and tells their `count`.
/// With null `batches` and a `capacity` of zero it tells the count alone. `stride` is `sizeof(cullis_batch)`.
///
/// Resize your copy to the layout's `batch_count`, and put each at its `index`. If another thread may commit, ask for the
/// layout and for these in one open frame. A mesh that comes or goes changes its own batches, and as many in each draw
/// range after theirs. You get them all if `since` is zero or old, or a draw range has come or gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_changed_batches(
    scene: *mut cullis_scene,
    output: *const cullis_output,
    since: u64,
    batches: *mut cullis_batch,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_scene_changed_batches", || unsafe {
        let layout = layout_of(scene, output)?;
        let changed = layout.changed_batches(since).map(convert_batch);
        produce(count, "count", || fill_or_count(batches, capacity, stride, "batches", changed))
    })
}
