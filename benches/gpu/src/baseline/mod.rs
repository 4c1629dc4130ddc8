//! The usual flat design, done well: a thread an instance in each of two passes, and a command a visible instance.

mod pyramid;

use bytemuck::{Pod, Zeroable};
use cullis_test_host::{Access, Binding, Buffer, Commands, DepthTarget, Gpu, Kernel, Memory};
use glam::{Mat4, Vec2, Vec4};

use crate::Result;
use crate::camera::NEAR;
use crate::instances::{INDICES_A_MESH, Instance, MESHES};
use crate::timing::{Culler, Frame};
use pyramid::Pyramid;

const WORKGROUP_SIZE: u32 = 64;
/// A power of two that every device allows, so that the large scenes fill their rows of workgroups.
const MAX_GROUPS_ACROSS: u32 = 1 << 15;

// These three are the structs of cull.wgsl.

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Mesh {
    sphere: Vec4,
    index_count: u32,
    first_index: u32,
    vertex_offset: u32,
    padding: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Draw {
    slot: u32,
    command: [u32; 5],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Constants {
    to_eye: Mat4,
    tangents: Vec2,
    cosines: Vec2,
    uv_scale: Vec2,
    near: f32,
    instance_count: u32,
}

struct Phase {
    kernel: Kernel,
    draws: Buffer,
    count: Buffer,
}

pub struct Baseline {
    instances: Buffer,
    meshes: Buffer,
    was_visible: Buffer,
    early: Phase,
    late: Phase,
    pyramid: Pyramid,
    constants: Constants,
}

impl Baseline {
    /// Its largest binding, and all its memory, for `count` instances.
    pub fn bytes_needed(count: u32) -> (u64, u64) {
        let [largest, all] = [size_of::<Instance>(), size_of::<Instance>() + 4 + 2 * size_of::<Draw>()];
        (largest as u64 * u64::from(count), all as u64 * u64::from(count))
    }

    pub fn new(gpu: &Gpu, instances: &[Instance], depth: &DepthTarget) -> Self {
        let count = instances.len() as u64;
        let pyramid = Pyramid::new(gpu, depth);
        let phase = |source: &str| Phase {
            kernel: gpu.kernel(&[include_str!("cull.wgsl"), source].concat()),
            draws: gpu.buffer(count * size_of::<Draw>() as u64, Memory::Device),
            count: gpu.buffer(4, Memory::Device),
        };
        let mesh = |index| Mesh {
            sphere: Vec4::W,
            index_count: INDICES_A_MESH,
            first_index: index * INDICES_A_MESH,
            ..Mesh::zeroed()
        };
        let was_visible = gpu.buffer(4 * count, Memory::Device);
        was_visible.fill(0);
        Self {
            instances: gpu.buffer_from(instances, Memory::Device),
            meshes: gpu.buffer_from(&Vec::from_iter((0..MESHES).map(mesh)), Memory::Device),
            was_visible,
            early: phase(include_str!("early.wgsl")),
            late: phase(&pyramid.with_reader(include_str!("late.wgsl"), 5)),
            pyramid,
            constants: Constants { near: NEAR, instance_count: count as u32, ..Constants::default() },
        }
    }

    fn cull(&self, phase: &Phase, more_bindings: &[Binding], commands: &mut Commands) {
        let buffers = [&self.instances, &self.meshes, &self.was_visible, &phase.draws, &phase.count];
        let bindings = [&buffers.map(|buffer| Binding::Buffer(buffer.all())), more_bindings].concat();
        let groups = self.constants.instance_count.div_ceil(WORKGROUP_SIZE);
        let groups = [groups.min(MAX_GROUPS_ACROSS), groups.div_ceil(MAX_GROUPS_ACROSS), 1];
        commands.dispatch(&phase.kernel, &bindings, bytemuck::bytes_of(&self.constants), groups);
        // The host's draws follow, and more compute.
        let next = Access(Access::DRAW_READ.0 | Access::COMPUTE.0, Access::DRAW_READ.1 | Access::COMPUTE.1);
        commands.barrier(Access::COMPUTE, next);
    }
}

impl Culler for Baseline {
    fn begin(&mut self, frame: &Frame, commands: &mut Commands) -> Result<()> {
        let tangents = frame.camera.tangents();
        let cosines = tangents.map(|tangent| tangent.atan().cos());
        let (to_eye, uv_scale) = (frame.camera.to_eye(), 0.5 / tangents);
        self.constants = Constants { to_eye, tangents, cosines, uv_scale, ..self.constants };
        commands.fill(self.early.count.all(), 0);
        commands.fill(self.late.count.all(), 0);
        commands.barrier(Access::TRANSFER_WRITE, Access::COMPUTE);
        Ok(())
    }

    fn early(&mut self, commands: &mut Commands) -> Result<()> {
        self.cull(&self.early, &[], commands);
        Ok(())
    }

    fn pyramid(&mut self, commands: &mut Commands) -> Result<()> {
        self.pyramid.build(commands);
        Ok(())
    }

    fn late(&mut self, commands: &mut Commands) -> Result<()> {
        self.cull(&self.late, &self.pyramid.bindings(), commands);
        Ok(())
    }

    fn drawn(&self) -> Result<[Vec<u32>; 2]> {
        Ok([&self.early, &self.late].map(|phase| {
            let draws = phase.draws.read_at::<Draw>(0, phase.count.read::<u32>()[0] as usize);
            draws.iter().map(|draw| draw.slot).collect()
        }))
    }
}
