//! The usual flat design, done well: a thread an instance in each of two passes, and a command a visible instance.
//! With meshlets, those passes write tasks instead, for a meshlet pass after each.

mod meshlets;
mod pyramid;
mod real;

use bytemuck::{Pod, Zeroable};
use cullis_test_host::{Access, Binding, Buffer, Commands, DepthTarget, Gpu, Kernel, Memory};
use glam::{Mat4, Vec2, Vec4};

use crate::Result;
use crate::ball::Ball;
use crate::camera::NEAR;
use crate::instances::{INDICES_PER_MESH, Instance, MESHES};
use crate::timing::{Culler, Entry, Frame};
use meshlets::{MeshletPasses, Task};
use pyramid::Pyramid;

const WORKGROUP_SIZE: u32 = 64;
/// A power of two that every device allows, so that the large scenes fill their rows of workgroups.
const MAX_GROUPS_ACROSS: u32 = 1 << 15;

// These three are structs of the kernels.

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Mesh {
    sphere: Vec4,
    index_count: u32,
    first_index: u32,
    vertex_offset: u32,
    meshlet_count: u32,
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
    /// Draws, or tasks.
    kept: Buffer,
    /// Their number, and for tasks the arguments of a dispatch.
    count: Buffer,
}

pub struct Baseline {
    instances: Buffer,
    meshes: Buffer,
    was_visible: Buffer,
    early: Phase,
    late: Phase,
    pyramid: Pyramid,
    meshlets: Option<MeshletPasses>,
    constants: Constants,
}

impl Baseline {
    /// Its largest binding, and all its memory, for `count` instances.
    pub fn bytes_needed(count: u32) -> (u64, u64) {
        let [largest, all] = [size_of::<Instance>(), size_of::<Instance>() + 4 + 2 * size_of::<Draw>()];
        (largest as u64 * u64::from(count), all as u64 * u64::from(count))
    }

    /// Given a `ball`, every mesh has its meshlets.
    pub fn new(gpu: &Gpu, instances: &[Instance], ball: Option<&Ball>, depth: &DepthTarget) -> Self {
        let count = instances.len() as u64;
        let pyramid = Pyramid::new(gpu, depth);
        let meshlet_count = ball.map_or(0, |ball| ball.spheres.len() as u32);
        let (keep, bytes) = match ball {
            None => (include_str!("keep_draws.wgsl"), size_of::<Draw>()),
            Some(_) => (
                concat!(include_str!("task.wgsl"), include_str!("keep_tasks.wgsl")),
                meshlet_count.div_ceil(WORKGROUP_SIZE) as usize * size_of::<Task>(),
            ),
        };
        let phase = |source: &str| Phase {
            kernel: gpu.kernel(&[include_str!("cull.wgsl"), keep, source].concat()),
            kept: gpu.buffer(count * bytes as u64, Memory::Device),
            count: gpu.buffer(16, Memory::Device),
        };
        let mesh = |index| Mesh {
            sphere: Vec4::W,
            index_count: INDICES_PER_MESH,
            first_index: index * INDICES_PER_MESH,
            meshlet_count,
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
            meshlets: ball.map(|ball| MeshletPasses::new(gpu, ball, count, &pyramid)),
            pyramid,
            constants: Constants { near: NEAR, instance_count: count as u32, ..Constants::default() },
        }
    }

    /// Moves the draws. Their counters stay on the device, where the atomic adds are fast.
    pub fn with_draws_in(mut self, gpu: &Gpu, memory: Memory) -> Self {
        for phase in [&mut self.early, &mut self.late] {
            phase.kept = gpu.buffer(phase.kept.size(), memory);
        }
        self
    }

    fn phase(&self, late: bool) -> &Phase {
        if late { &self.late } else { &self.early }
    }

    fn cull(&self, phase: &Phase, more_bindings: &[Binding], commands: &mut Commands) {
        let buffers = [&self.instances, &self.meshes, &self.was_visible, &phase.kept, &phase.count];
        let bindings = [&buffers.map(|buffer| Binding::Buffer(buffer.all())), more_bindings].concat();
        let groups = self.constants.instance_count.div_ceil(WORKGROUP_SIZE);
        let groups = [groups.min(MAX_GROUPS_ACROSS), groups.div_ceil(MAX_GROUPS_ACROSS), 1];
        commands.dispatch(&phase.kernel, &bindings, bytemuck::bytes_of(&self.constants), groups);
        end_pass(commands);
    }
}

/// The host's draws follow, and more compute.
fn end_pass(commands: &mut Commands) {
    let next = Access(Access::DRAW_READ.0 | Access::COMPUTE.0, Access::DRAW_READ.1 | Access::COMPUTE.1);
    commands.barrier(Access::COMPUTE, next);
}

impl Culler for Baseline {
    fn begin(&mut self, frame: &Frame, commands: &mut Commands) -> Result<()> {
        let tangents = frame.camera.tangents();
        let cosines = tangents.map(|tangent| tangent.atan().cos());
        let (to_eye, uv_scale) = (frame.camera.to_eye(), 0.5 / tangents);
        self.constants = Constants { to_eye, tangents, cosines, uv_scale, ..self.constants };
        commands.fill(self.early.count.all(), 0);
        commands.fill(self.late.count.all(), 0);
        if let Some(meshlets) = &self.meshlets {
            meshlets.clear_counts(commands);
        }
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

    fn meshlets(&mut self, late: bool, commands: &mut Commands) -> Result<()> {
        if let Some(meshlets) = &self.meshlets {
            meshlets.cull(self, late, commands);
        }
        Ok(())
    }

    fn drawn(&self) -> Result<[Vec<Entry>; 2]> {
        if let Some(meshlets) = &self.meshlets {
            return Ok([false, true].map(|late| meshlets.drawn(self, late)));
        }
        Ok([&self.early, &self.late].map(|phase| {
            let draws = phase.kept.read_at::<Draw>(0, phase.count.read::<u32>()[0] as usize);
            draws.iter().map(|draw| [draw.slot, 0]).collect()
        }))
    }
}
