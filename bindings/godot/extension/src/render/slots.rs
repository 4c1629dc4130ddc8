//! A world's instances on the GPU, and the library's scene of their boxes.

use super::{
    gpu::Buffer,
    kernels::{RECORD, plane},
};
use crate::{
    Result,
    updates::{BLOCK, MAX_SLOTS},
};
use cullis::{
    Bounds, BufferRange, Context, Form, InstanceData, InstanceFlags, InstanceId, List, MeshDesc, MeshId, Output, Scene,
    Selection, Source, Strided,
};
use range_alloc::RangeAllocator;
use std::ops::Range;

/// How the library is to test a source's instances.
#[derive(Clone, Copy, PartialEq)]
pub struct Tests {
    pub flags: InstanceFlags,
    pub layers: u32,
    pub lines_or_points: bool,
}

pub struct Slots {
    pub scene: Scene,
    first: InstanceId,
    /// The cube from -1 to 1: of triangles, and of lines or points.
    cubes: [MeshId; 2],
    is_patched: bool,
    pub capacity: u32,
    free: RangeAllocator<u32>,
    pub records: Buffer,
    pub previous: Buffer,
    pub boxes: Buffer,
    pub planes: Buffer,
}

impl Slots {
    /// With room for `needed`, and some to spare.
    pub fn new(context: &Context, needed: u32) -> Result<Self> {
        let capacity = (needed + needed / 4).next_multiple_of(BLOCK).clamp(4 * BLOCK, MAX_SLOTS);
        let cleared = |bytes: usize| -> Result<Buffer> {
            let buffer = Buffer::new(bytes as u64, false)?;
            buffer.clear()?;
            Ok(buffer)
        };
        let (scene, count) = (Scene::new(context)?, capacity as usize);
        let bounds = Bounds::from_box([-1.0; 3], [1.0; 3]);
        let cube = |lines_or_points| scene.create_mesh(&MeshDesc { bounds, lines_or_points, ..MeshDesc::default() });
        let cubes = [cube(false)?, cube(true)?];
        let data = InstanceData { meshes: Some(Strided::repeat(&cubes[0])), ..InstanceData::default() };
        let (first, boxes) = (scene.create_instances(capacity, &data)?, cleared(48 * count)?);
        let transforms = BufferRange { buffer: boxes.rid().to_u64(), offset: 0, size: boxes.size };
        scene.set_source(first, capacity, Some(&Source { transforms, ..Source::default() }))?;
        Ok(Self {
            scene,
            first,
            cubes,
            is_patched: true,
            capacity,
            free: RangeAllocator::new(0..capacity),
            records: cleared(4 * RECORD * count)?,
            previous: cleared(4 * RECORD * count)?,
            boxes,
            planes: cleared(plane::COUNT as usize * count / 8)?,
        })
    }

    pub fn take(&mut self, count: u32) -> Option<Range<u32>> {
        self.free.allocate_range(count).ok()
    }

    /// Their boxes stay, and the library goes on testing them. But no list reads their bits.
    pub fn give_back(&mut self, slots: Range<u32>) {
        self.free.free_range(slots);
    }

    pub fn set_tests(&mut self, slots: &Range<u32>, tests: Tests) -> Result<()> {
        let data = InstanceData {
            meshes: Some(Strided::repeat(&self.cubes[usize::from(tests.lines_or_points)])),
            flags: Some(Strided::repeat(&tests.flags)),
            layers: Some(Strided::repeat(&tests.layers)),
            ..InstanceData::default()
        };
        self.is_patched = true;
        Ok(self.scene.patch_instances(Selection::Range(self.first.nth(slots.start), slots.len() as u32), &data)?)
    }

    pub fn commit(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_patched) {
            self.scene.commit()?;
        }
        Ok(())
    }

    pub fn plane_words(&self) -> u32 {
        self.capacity / 32
    }

    pub fn output(&self, plane: u32, list: List) -> Output {
        let size = 4 * u64::from(self.plane_words());
        let instances = BufferRange { buffer: self.planes.rid().to_u64(), offset: u64::from(plane) * size, size };
        Output { form: Form::Visibility, list, instances, ..Output::default() }
    }
}
