//! Outputs and their layouts.

use super::{
    arguments::{Growable, fill, fill_array, handle, read_optional},
    constants::{bool_flags, enumeration},
    result::{cullis_result, guard},
    scene::{cullis_group_map, cullis_mesh, cullis_scene},
};
use crate::{BufferRange, Form, GroupMapId, List, Output, OutputLayout, OutputSizes, error::Result};
use std::fmt::Display;

/// Bytes of a buffer. The library touches nothing outside a range that it is lent.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_buffer_range {
    /// On a host's device, a `VkBuffer` with storage usage, besides what the host's draws need; or an
    /// `ID3D12Resource *` that allows unordered access, unless it is only read. On the library's own device, an id
    /// from cullis_buffer_create() or cullis_buffer_import(). Zero for none.
    pub buffer: u64,
    /// A multiple of 4.
    pub offset: u64,
    /// In bytes, and never `VK_WHOLE_SIZE`.
    pub size: u64,
}

/// How draws are written. The meshlet forms draw the parts with meshlets, and the others the ordinary parts. Except
/// in the meshlet list, a command is a `VkDrawIndexedIndirectCommand`: five words, as in Direct3D and Metal.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_form(pub u32);

impl cullis_form {
    /// A command for every batch, always at the batch's own index. Its instances are in the list from the batch's
    /// `first_instance` on.
    pub const BATCHES: cullis_form = cullis_form(0);
    /// The same list, but a command only for each batch with something to draw, packed at the start of its range.
    pub const COMPACT_BATCHES: cullis_form = cullis_form(1);
    /// A command for every part of every visible instance, packed at the start of its range. Command n draws entry n
    /// of the list, which is thus the draw-to-slot map.
    pub const COMPACT_INSTANCES: cullis_form = cullis_form(2);
    /// A cullis_meshlet_entry for every visible meshlet, and a cullis_meshlet_draw for each draw range.
    pub const MESHLET_LIST: cullis_form = cullis_form(3);
    /// The same entries, and a command for each, packed at the start of its range: command n draws entry n. It needs
    /// `counts`. Each range has room of its own, so one can overflow while the output has room: see
    /// cullis_scene_layout().
    pub const MESHLET_COMMANDS: cullis_form = cullis_form(4);
    /// The same entries, their triangles in `indices`, and one command for each draw range. An index is an entry's
    /// number shifted up by CULLIS_INDEX_SHIFT, over a vertex of that meshlet from `triangles`, or over a corner's
    /// number if the meshlet was imported without those. The device must take all 32 bits of an index.
    pub const MESHLET_INDICES: cullis_form = cullis_form(5);
    /// Like CULLIS_FORM_COMPACT_INSTANCES, for the groups that are drawn back to front, of which there must be one. Its
    /// list is CULLIS_LIST_ALL. Only the late stage writes it, so that must be recorded. Each range is farthest first.
    pub const BACK_TO_FRONT: cullis_form = cullis_form(6);
    /// No draws: `instances` gets a bit for each slot, set if the instance is kept. Slot n has bit n % 32 of word n /
    /// 32. The size follows the highest slot ever used, unless running out of memory has trimmed the scene.
    pub const VISIBILITY: cullis_form = cullis_form(7);
}

enumeration!(cullis_form => Form {
    BATCHES => Batches,
    COMPACT_BATCHES => CompactBatches,
    COMPACT_INSTANCES => CompactInstances,
    MESHLET_LIST => MeshletList,
    MESHLET_COMMANDS => MeshletCommands,
    MESHLET_INDICES => MeshletIndices,
    BACK_TO_FRONT => BackToFront,
    VISIBILITY => Visibility,
});

/// See CULLIS_FORM_MESHLET_INDICES. That form thus has at most 2^21 - 1 entries.
pub const CULLIS_INDEX_SHIFT: u32 = 11;
const _: () = assert!(CULLIS_INDEX_SHIFT == crate::gpu::INDEX_SHIFT);

/// An element of `instances` in the meshlet forms.
#[repr(C)]
#[expect(dead_code, reason = "only the GPU writes it")]
pub struct cullis_meshlet_entry {
    /// The slot, or its user value.
    pub instance: u32,
    /// The meshlet's index in its part, plus the part's `first_id`.
    pub meshlet: u32,
}

/// An element of `commands` in CULLIS_FORM_MESHLET_LIST: the two ways to draw a range's entries.
#[repr(C)]
#[expect(dead_code, reason = "only the GPU writes it")]
pub struct cullis_meshlet_draw {
    /// A `VkDrawIndirectCommand`, for vertex pulling: an instance an entry, each with the corners of the range's
    /// largest meshlet.
    pub vertex_count: u32,
    pub entry_count: u32,
    pub first_vertex: u32,
    pub first_instance: u32,
    /// A `VkDrawMeshTasksIndirectCommandEXT`. Past 65,535 workgroups it has rows, and the last few may have no entry.
    pub task_counts: [u32; 3],
    /// Where the range's entries start. It can differ from one stage to the next.
    pub first_entry: u32,
}

/// Which survivors an output holds.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_list(pub u32);

impl cullis_list {
    /// All so far: the early ones after the early stage, and their union with the late ones after the late stage. The
    /// host must not write to it in between.
    pub const ALL: cullis_list = cullis_list(0);
    /// Those of the early stage.
    pub const EARLY: cullis_list = cullis_list(1);
    /// Those of the late stage.
    pub const LATE: cullis_list = cullis_list(2);
}

enumeration!(cullis_list => List { ALL => All, EARLY => Early, LATE => Late });

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_output_flags(pub u32);

impl cullis_output_flags {
    /// Each command's `firstInstance` is its offset in the list, so a Vulkan shader reads its slot at
    /// `gl_InstanceIndex`. In Direct3D 12, bind `instances` as a vertex buffer that steps by instance: see
    /// cullis/cullis.hlsl. Without this flag it is 0, and the shader adds the offset from the batch or the draw map.
    pub const FIRST_INSTANCE: cullis_output_flags = cullis_output_flags(1);
    /// Not in the meshlet forms. Each element of `instances` has a `float` after it, for a cross-fade between LODs.
    /// Given a dither d from 0 up to 1, keep a fragment if d < fade, or for a negative fade if d >= 1 + fade. It is 1
    /// where no fade is under way.
    pub const FADES: cullis_output_flags = cullis_output_flags(2);
    /// CULLIS_FORM_VISIBILITY only, and one output of a cull: the bits come back to the CPU too, for
    /// cullis_view_visibility(), and `instances` may be left out.
    pub const READ_BACK: cullis_output_flags = cullis_output_flags(4);
}

bool_flags!(cullis_output_flags => OutputFlags {
    FIRST_INSTANCE => first_instance,
    FADES => fades,
    READ_BACK => read_back,
});

/// Draws to write into the host's buffers. No two ranges of a call may overlap.
///
/// cullis_scene_layout() gives sizes that cannot overflow. With less, draws that do not fit are left out and the
/// statistics say what was needed; but `counts` must be whole, and so must `commands` in a form that does not pack
/// them. The meshlet forms are meant to be lent less. The list and index forms lose no meshlet as long as the visible
/// ones fit in all.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_output {
    pub size: u32,
    pub form: cullis_form,
    pub list: cullis_list,
    pub flags: cullis_output_flags,
    /// Merges or skips groups.
    pub group_map: cullis_group_map,
    pub commands: cullis_buffer_range,
    /// The list: a `uint32_t` for each instance drawn, its slot or its user value, in no fixed order unless one is
    /// asked for. In the meshlet forms, a cullis_meshlet_entry for each meshlet drawn, from an offset that is a
    /// multiple of 8.
    pub instances: cullis_buffer_range,
    /// In the forms that pack commands, a `uint32_t` draw count for each draw range. The compact forms can do without
    /// it: a range's unused commands are then written to draw nothing.
    pub counts: cullis_buffer_range,
    /// Compact forms only, optional: two `uint32_t` for each command, its offset in the list and its batch.
    pub draw_map: cullis_buffer_range,
    /// CULLIS_FORM_MESHLET_INDICES only: three `uint32_t` for each triangle drawn. If it is short, the last meshlet
    /// may lack some. A meshlet that found no room among the entries leaves triangles with no area.
    pub indices: cullis_buffer_range,
    /// Optional, in CULLIS_FORM_BATCHES and CULLIS_FORM_COMPACT_BATCHES. For each element of `instances`: its transform
    /// as CULLIS_MATRIX_ROWS_3X4, less the camera's `origin`, and then its payload.
    pub gathered: cullis_buffer_range,
    /// With `gathered`, and in another buffer: the payloads, by slot. It is only read. A slot past its end has zeros.
    pub payload: cullis_buffer_range,
    /// CULLIS_FORM_MESHLET_LIST only: the entries that one task or mesh workgroup takes, at most 65,536. Zero means 1.
    pub entries_per_task: u32,
    /// The bytes of one payload: a multiple of 4, at most 1,024.
    pub payload_size: u32,
}

/// Bytes for each range of an output.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_output_sizes {
    pub commands: u64,
    pub instances: u64,
    pub counts: u64,
    pub draw_map: u64,
    pub indices: u64,
    pub gathered: u64,
    /// Zero. They are for ranges that an output may gain.
    pub reserved: [u64; 2],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_layout {
    pub size: u32,
    pub range_count: u32,
    pub batch_count: u32,
    pub reserved: u32,
    /// For one form and group map, it differs whenever the sizes, ranges or batches do. It is never zero. Instances come
    /// and go without changing it until a mesh has a quarter more of them than at the last change.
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
    pub reserved: u32,
}

// SAFETY: it is integers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_output {}
// SAFETY: as above.
unsafe impl Growable for cullis_layout {}

impl From<cullis_buffer_range> for BufferRange {
    fn from(cullis_buffer_range { buffer, offset, size }: cullis_buffer_range) -> Self {
        Self { buffer, offset, size }
    }
}

impl From<BufferRange> for cullis_buffer_range {
    fn from(BufferRange { buffer, offset, size }: BufferRange) -> Self {
        Self { buffer, offset, size }
    }
}

impl From<OutputSizes> for cullis_output_sizes {
    fn from(OutputSizes { commands, instances, counts, draw_map, indices, gathered, .. }: OutputSizes) -> Self {
        Self { commands, instances, counts, draw_map, indices, gathered, reserved: [0; 2] }
    }
}

pub(super) fn convert_output(output: &cullis_output, name: impl Display + Copy) -> Result<Output> {
    let OutputFlags { first_instance, fades, read_back } =
        OutputFlags::unpack(output.flags, format_args!("{name}.flags"))?;
    Ok(Output {
        form: output.form.to_rust(format_args!("{name}.form"))?,
        list: output.list.to_rust(format_args!("{name}.list"))?,
        first_instance,
        fades,
        read_back,
        group_map: GroupMapId(output.group_map),
        commands: output.commands.into(),
        instances: output.instances.into(),
        counts: output.counts.into(),
        draw_map: output.draw_map.into(),
        indices: output.indices.into(),
        gathered: output.gathered.into(),
        payload: output.payload.into(),
        payload_size: output.payload_size,
        entries_per_task: output.entries_per_task,
        growing: Default::default(),
    })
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
            let (range_count, batch_count) = (found.ranges().len() as u32, found.batches().len() as u32);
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
        let values = layout.batches().iter().map(
            |&crate::Batch { mesh, part, lod, range, first_instance, instance_capacity }| cullis_batch {
                mesh: mesh.0,
                part,
                range,
                first_instance,
                instance_capacity,
                lod,
                reserved: 0,
            },
        );
        fill_array(batches, capacity, stride, "batches", values)
    })
}
