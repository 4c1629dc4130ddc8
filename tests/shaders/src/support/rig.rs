//! The device, the context and the pipelines, which all the tests share since they are slow to make.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use cullis::{Context, ContextOptions, VulkanDesc};
use cullis_test_host::vk::{self, ShaderStageFlags as Stage};
use cullis_test_host::{DepthFormat, DepthTarget, Features, Gpu, Options, Program};

pub const SIZE: [u32; 2] = [512, 256];
/// As in common.glsl.
pub const BUFFERS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shaders {
    Glsl,
    Hlsl,
    Wgsl,
    Mesh,
    TaskAndMesh,
}

pub const LANGUAGES: [Shaders; 3] = [Shaders::Glsl, Shaders::Hlsl, Shaders::Wgsl];

pub struct Rig {
    pub context: Context,
    pub gpu: Gpu,
    pub depth: DepthTarget,
    programs: Mutex<HashMap<(Shaders, Option<vk::FrontFace>), Program>>,
}

macro_rules! spirv {
    ($($stage:ident: $name:literal),*) => {
        &[$((Stage::$stage, include_bytes!(concat!(env!("OUT_DIR"), "/", $name)))),*]
    };
}

impl Rig {
    pub fn take() -> MutexGuard<'static, Self> {
        static RIG: LazyLock<Mutex<Rig>> = LazyLock::new(|| Mutex::new(Rig::open()));
        RIG.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open() -> Self {
        let features = Features { multi_draw: true, draw_count: true, mesh_shaders: true, ..Features::default() };
        let gpu = Gpu::open(Options { validation: true, features });
        assert_eq!(
            gpu.features(),
            features,
            "{} lacks a feature; scripts/test finds a driver that has all",
            gpu.name()
        );
        let handles = gpu.handles();
        let families = &[handles.queue_family];
        let desc = VulkanDesc {
            first_instance: true,
            ..VulkanDesc::new(
                handles.instance,
                handles.physical_device,
                handles.device,
                handles.get_instance_proc_addr,
                families,
            )
        };
        let options = ContextOptions { check_plans: true, ..ContextOptions::default() };
        // SAFETY: `desc` is true of the device, which is never destroyed.
        let context = unsafe { Context::from_vulkan(desc, &options) }.unwrap();
        Self { context, depth: gpu.depth_target(DepthFormat::D32, SIZE, 1), gpu, programs: Mutex::default() }
    }

    /// It culls back faces, if told which are in `front`.
    pub fn program(&self, shaders: Shaders, front: Option<vk::FrontFace>) -> Program {
        let stages: &[(Stage, &[u8])] = match shaders {
            Shaders::Glsl => spirv!(VERTEX: "glsl.vert", FRAGMENT: "glsl.frag"),
            Shaders::Hlsl => spirv!(VERTEX: "hlsl.vert", FRAGMENT: "hlsl.frag"),
            Shaders::Wgsl => spirv!(VERTEX: "wgsl.vert", FRAGMENT: "wgsl.frag"),
            Shaders::Mesh => spirv!(MESH_EXT: "mesh"),
            Shaders::TaskAndMesh => spirv!(TASK_EXT: "task", MESH_EXT: "mesh-after-task"),
        };
        let create = || self.gpu.program(stages, BUFFERS, &self.depth, vk::CompareOp::GREATER_OR_EQUAL, front);
        self.programs.lock().unwrap().entry((shaders, front)).or_insert_with(create).clone()
    }
}

pub fn front_face(two_sided: bool, mirrored: bool) -> Option<vk::FrontFace> {
    (!two_sided).then_some(if mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE })
}
