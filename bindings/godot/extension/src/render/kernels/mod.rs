//! The addon's own kernels, and the structs that they read. `common.glsl` describes the fields.

use super::gpu::{self, Pipeline, device};
use crate::{Result, updates::Layout};
use bytemuck::{Pod, Zeroable};
use godot::classes::rendering_device::{Limit, ShaderStage, UniformType};

pub const MAX_SEATS: usize = 16;
/// The floats of a record.
pub const RECORD: usize = 20;

/// The planes of bits.
pub mod plane {
    use crate::updates::MAX_OCCLUDING;

    pub const ALIVE: u32 = 16;
    pub const SUNS: u32 = 17;
    pub const LAMPS: u32 = 18;
    pub const IN_FRUSTUM: u32 = 19;
    pub const LARGE_ENOUGH: u32 = 20;
    pub const NEAR_CASTERS: u32 = 21;
    /// The first camera's.
    pub const EARLY: u32 = 22;
    pub const LATE: u32 = EARLY + cullis::limits::MAX_CAMERAS as u32;
    pub const COUNT: u32 = LATE + MAX_OCCLUDING as u32;

    pub fn mask(plane: u32) -> u32 {
        1 << (plane - ALIVE)
    }
}

/// The flags of a source. A list has the first two.
pub mod flag {
    pub const HAS_COLORS: u32 = 1;
    pub const HAS_CUSTOM: u32 = 2;
    pub const DOUBLED: u32 = 4;
    pub const FRESH: u32 = 8;
    pub const SEEDED: u32 = 16;
    pub const REPEATED: u32 = 32;
    pub const BY_DISTANCE: u32 = 64;
    pub const SHOWN: u32 = 128;
    pub const KEEPS_PREVIOUS: u32 = 256;
    pub const COUNTED: u32 = 512;
}

pub fn flags_of(layout: Layout) -> u32 {
    (u32::from(layout.has_colors) * flag::HAS_COLORS) | (u32::from(layout.has_custom) * flag::HAS_CUSTOM)
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct SourceJob {
    pub node: [f32; 12],
    pub center: [f32; 3],
    pub margin: f32,
    pub extent: [f32; 3],
    pub draw_distance: f32,
    pub radii: [f32; 2],
    pub lod_scale: f32,
    pub lod_cameras: u32,
    pub first_slot: u32,
    pub count: u32,
    pub visible_count: u32,
    pub flags: u32,
    pub first_level: u32,
    pub last_level: u32,
    pub empty_level: u32,
    pub caster_planes: u32,
    pub thresholds: [f32; 15],
    pub lift: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct ListJob {
    pub first_word: u32,
    pub words: u32,
    pub plane: u32,
    pub included: u32,
    pub excluded: u32,
    pub flags: u32,
    pub surfaces: u32,
    pub current: u32,
    pub previous: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Tally {
    pub scales: [u32; 2],
    pub early: u32,
    pub late: u32,
    pub too_far: u32,
    pub too_small: u32,
    pub casters: u32,
    pub in_view: [u32; 16],
    pub hidden: [u32; 16],
}

pub struct Kernels {
    /// Of a bank.
    pub seats: usize,
    pub read: Pipeline,
    pub gather: Pipeline,
    pub census: Pipeline,
    /// Few projects need it.
    settle: Option<Pipeline>,
}

impl Kernels {
    pub fn new() -> Result<Self> {
        let bindings = device().limit_get(Limit::MAX_STORAGE_BUFFERS_PER_SHADER_STAGE) as usize;
        let seats = (bindings.saturating_sub(7) / 2).clamp(1, MAX_SEATS);
        Ok(Self {
            seats,
            read: compile("read", &[BANK, include_str!("read.glsl")], seats, 7 + seats)?,
            gather: compile("gather", &[BANK, include_str!("gather.glsl")], seats, 4 + 2 * seats)?,
            census: compile("census", &[include_str!("census.glsl")], seats, 3)?,
            settle: None,
        })
    }

    pub fn settle(&mut self) -> Result<&Pipeline> {
        let pipeline = match self.settle.take() {
            Some(known) => known,
            None => compile("settle", &[BANK, include_str!("settle.glsl")], self.seats, 3 + self.seats)?,
        };
        Ok(self.settle.insert(pipeline))
    }
}

const BANK: &str = include_str!("bank.glsl");

fn compile(name: &str, parts: &[&str], seats: usize, bindings: usize) -> Result<Pipeline> {
    let each = (0..seats).map(|seat| format!("DO({seat})")).collect::<Vec<_>>().join(" ");
    let (common, own) = (include_str!("common.glsl"), parts.concat());
    let text = format!("#version 450\n#define SEAT_COUNT {seats}u\n#define EACH_SEAT(DO) {each}\n{common}{own}");
    let code = gpu::compile(name, &[(ShaderStage::COMPUTE, &text)])?.get_stage_bytecode(ShaderStage::COMPUTE);
    Pipeline::new(name, code.as_slice(), vec![UniformType::STORAGE_BUFFER; bindings])
}
