//! Draws an output as a host does: a pipeline and an indirect draw for each draw range.

use bytemuck::{Pod, Zeroable};
use cullis::{DrawRange, Form, OutputLayout};
use cullis_test_host::ash::{ext, khr};
use cullis_test_host::vk::{self, Handle};
use cullis_test_host::{Binding, Buffer, Commands};
use glam::{DVec3, Mat4, Vec3};

use super::frame::{Lent, Way};
use super::rig::{Shaders, front_face};
use super::world::{Import, PROJECTION, World};

include!(concat!(env!("OUT_DIR"), "/modes.rs"));

const COMMAND_BYTES: u32 = 20;
const MESHLET_DRAW_BYTES: u64 = 32;
/// Of `task_counts` in a `cullis_meshlet_draw`.
const TASKS_OFFSET: u64 = 16;

/// As in draw.wgsl.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Constants {
    projection: Mat4,
    origin_high: Vec3,
    mode: u32,
    origin_low: Vec3,
    base: u32,
    entries_per_task: u32,
    fades: u32,
    relative: u32,
    draw_id: u32,
}

pub struct Painter<'a> {
    world: &'a World<'a>,
    way: Way,
    layout: &'a OutputLayout,
    /// The library's own, and its low translations if there are any.
    transforms: [Option<(Buffer, cullis::BufferRange)>; 2],
    constants: Constants,
}

impl<'a> Painter<'a> {
    /// The scene's upload has been recorded.
    pub fn new(world: &'a World, way: Way, layout: &'a OutputLayout) -> Self {
        let transforms = [world.scene.transforms(), world.scene.low_translations()].map(|range| {
            let range = range.unwrap();
            // SAFETY: the library's buffers have storage usage, and last until the frame has finished.
            let wrap =
                || unsafe { world.rig.gpu.wrap_buffer(vk::Buffer::from_raw(range.buffer), range.offset + range.size) };
            (range.size != 0).then(|| (wrap(), range))
        });
        let origin_high = world.origin.as_vec3();
        let constants = Constants {
            projection: PROJECTION,
            origin_high,
            origin_low: (world.origin - origin_high.as_dvec3()).as_vec3(),
            mode: mode(way, world.import),
            entries_per_task: way.output.entries_per_task,
            fades: way.output.fades.into(),
            relative: (world.origin != DVec3::ZERO).into(),
            ..Constants::default()
        };
        Self { world, way, layout, transforms, constants }
    }

    pub fn draw(&self, commands: &mut Commands, lent: &Lent) {
        let transforms = self.transforms.iter().map(|column| match column {
            Some((buffer, range)) => buffer.range(range.offset, range.size),
            None => self.world.indices.all(),
        });
        let lists = [&lent.instances, &lent.instances, &lent.instances, &lent.commands, &lent.draw_map];
        let others = lists.into_iter().chain(&self.world.buffers).chain([&lent.gathered]).map(Buffer::all);
        let bindings: Vec<_> = transforms.chain(others).map(Binding::Buffer).collect();
        let indices = if self.way.output.form == Form::MeshletIndices { &lent.indices } else { &self.world.indices };
        let device = self.world.rig.gpu.device();
        // SAFETY: the buffer outlives the frame.
        unsafe { device.cmd_bind_index_buffer(commands.raw(), indices.raw(), 0, vk::IndexType::UINT32) };
        if self.way.output.form == Form::Visibility {
            return self.draw_every_slot(commands, &bindings);
        }

        for (index, range) in self.layout.ranges().enumerate() {
            if self.way.only_group.is_none_or(|group| group == range.group) {
                let program = self.world.rig.program(self.way.shaders, front_face(range.two_sided, range.mirrored));
                commands.use_program(&program, &bindings);
                let mut prepare = |base, draw_id| {
                    let constants = Constants { base, draw_id, ..self.constants };
                    commands.program_constants(&program, bytemuck::bytes_of(&constants));
                    commands.raw()
                };
                match self.way.output.form {
                    Form::MeshletList => self.draw_list(prepare(range.first_command, 0), lent, range),
                    _ => self.draw_commands(&mut prepare, lent, index, range),
                }
            }
        }
    }

    /// The shader drops those whose bits are clear.
    fn draw_every_slot(&self, commands: &mut Commands, bindings: &[Binding]) {
        let program = self.world.rig.program(self.way.shaders, front_face(false, false));
        commands.use_program(&program, bindings);
        commands.program_constants(&program, bytemuck::bytes_of(&self.constants));
        let (device, raw) = (self.world.rig.gpu.device(), commands.raw());
        for (slot, (_, part, _)) in (0..).zip(&self.world.instances) {
            // SAFETY: all state is bound, and the part is within the index buffer.
            unsafe { device.cmd_draw_indexed(raw, part.index_count, 1, part.first_index, part.vertex_offset, slot) };
        }
    }

    fn draw_list(&self, raw: vk::CommandBuffer, lent: &Lent, range: DrawRange) {
        let gpu = &self.world.rig.gpu;
        let (buffer, offset) = (lent.commands.raw(), u64::from(range.first_command) * MESHLET_DRAW_BYTES);
        // SAFETY: all state is bound, and the library's layout puts the draw within the buffer.
        unsafe {
            if matches!(self.way.shaders, Shaders::Mesh | Shaders::TaskAndMesh) {
                let device = ext::mesh_shader::Device::new(gpu.instance(), gpu.device());
                device.cmd_draw_mesh_tasks_indirect(raw, buffer, offset + TASKS_OFFSET, 1, 0);
            } else if self.constants.mode == ENTRY_OF_TASK {
                // More than the grid can hold, however it is rounded up.
                let instances = 2 * (range.entry_capacity + self.constants.entries_per_task);
                gpu.device().cmd_draw(raw, self.world.most_corners, instances, 0, 0);
            } else {
                gpu.device().cmd_draw_indirect(raw, buffer, offset, 1, 0);
            }
        }
    }

    fn draw_commands(
        &self,
        prepare: &mut dyn FnMut(u32, u32) -> vk::CommandBuffer,
        lent: &Lent,
        index: usize,
        range: DrawRange,
    ) {
        let (gpu, mode, buffer) = (&self.world.rig.gpu, self.constants.mode, lent.commands.raw());
        let offset = |draw: u32| u64::from((range.first_command + draw) * COMMAND_BYTES);
        let base = |draw: u32| match mode {
            ELEMENT_OF_BATCH => self.layout.batches()[(range.first_command + draw) as usize].first_instance,
            ENTRY_OF_COMMAND => range.first_entry,
            _ => range.first_command,
        };
        let needs_draw_id = matches!(mode, ELEMENT_OF_COMPACT | ENTRY_OF_COMMAND);
        let one_by_one = mode == ELEMENT_OF_BATCH || needs_draw_id && self.way.shaders != Shaders::Glsl;
        // SAFETY: all state is bound, and the library's layout puts the commands and the count within their buffers.
        unsafe {
            if one_by_one {
                for draw in 0..range.command_count {
                    gpu.device().cmd_draw_indexed_indirect(prepare(base(draw), draw), buffer, offset(draw), 1, 0);
                }
            } else if matches!(self.way.output.form, Form::Batches | Form::MeshletIndices) {
                let raw = prepare(0, 0);
                gpu.device().cmd_draw_indexed_indirect(raw, buffer, offset(0), range.command_count, COMMAND_BYTES);
            } else {
                khr::draw_indirect_count::Device::new(gpu.instance(), gpu.device()).cmd_draw_indexed_indirect_count(
                    prepare(base(0), 0),
                    buffer,
                    offset(0),
                    lent.counts.raw(),
                    4 * index as u64,
                    range.command_count,
                    COMMAND_BYTES,
                );
            }
        }
    }
}

fn mode(Way { output, .. }: Way, import: Import) -> u32 {
    match output.form {
        Form::MeshletList if output.entries_per_task == 0 => ENTRY_PULLED,
        Form::MeshletList => ENTRY_OF_TASK,
        Form::MeshletIndices if import == Import::Triangles => INDEX_OF_VERTEX,
        Form::MeshletIndices => INDEX_OF_CORNER,
        Form::MeshletCommands if output.first_instance => ENTRY_AT_INSTANCE,
        Form::MeshletCommands => ENTRY_OF_COMMAND,
        Form::Visibility => SLOT_IF_VISIBLE,
        _ if output.payload_size != 0 => GATHERED_AT_INSTANCE,
        _ if output.first_instance => ELEMENT_AT_INSTANCE,
        Form::Batches => ELEMENT_OF_BATCH,
        _ => ELEMENT_OF_COMPACT,
    }
}
