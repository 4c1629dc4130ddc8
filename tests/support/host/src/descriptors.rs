//! Binding a pipeline's resources and constants.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Kind};

use crate::shader::{Layout, Pipeline};
use crate::{BufferRange, Commands, Gpu, ImageView, Sampler, owned::Owned};

const SETS_IN_POOL: u32 = 64;
const MAX_BINDINGS: u32 = 16;

/// A shader's resource.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// A storage or uniform buffer.
    Buffer(BufferRange<'a>),
    /// A sampled or storage image, and the layout that it is in.
    Image(&'a ImageView, vk::ImageLayout),
    Sampler(&'a Sampler),
}

/// The sets of one command buffer, freed with it.
#[derive(Default)]
pub(crate) struct DescriptorPools {
    pools: Vec<Owned<vk::DescriptorPool>>,
    sets: u32,
}

impl DescriptorPools {
    fn allocate(&mut self, gpu: &Gpu, layout: &Layout) -> vk::DescriptorSet {
        assert!(layout.bindings.len() <= MAX_BINDINGS as usize, "more than {MAX_BINDINGS} bindings");
        let pool = (self.sets / SETS_IN_POOL) as usize;
        self.sets += 1;
        if pool == self.pools.len() {
            let kinds =
                [Kind::STORAGE_BUFFER, Kind::UNIFORM_BUFFER, Kind::SAMPLED_IMAGE, Kind::STORAGE_IMAGE, Kind::SAMPLER];
            let sizes = kinds.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: SETS_IN_POOL * MAX_BINDINGS });
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_IN_POOL).pool_sizes(&sizes);
            // SAFETY: `info` is complete.
            self.pools.push(gpu.own(unsafe { gpu.device().create_descriptor_pool(&info, None) }));
        }
        let layouts = [layout.set.raw];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pools[pool].raw).set_layouts(&layouts);
        // SAFETY: the pool has room, and only this command buffer uses it.
        let sets = unsafe { gpu.device().allocate_descriptor_sets(&info) };
        sets.expect("vkAllocateDescriptorSets")[0]
    }
}

impl Commands {
    /// Binds `pipeline`, with `bindings` in the order of their numbers.
    pub(crate) fn bind(&mut self, pipeline: &Arc<Pipeline>, bindings: &[Binding]) {
        let Pipeline { raw, bind_point, layout } = &**pipeline;
        assert_eq!(bindings.len(), layout.bindings.len(), "the shader has another number of bindings");
        let set = self.descriptors.allocate(&self.gpu, layout);
        for ((&binding, &kind), number) in bindings.iter().zip(&layout.bindings).zip(0..) {
            self.write_descriptor(set, number, kind, binding);
        }
        self.keep(pipeline.clone());
        // SAFETY: the set was made from this pipeline's layout and is complete, and both are kept.
        unsafe {
            self.gpu.device().cmd_bind_pipeline(self.raw(), *bind_point, raw.raw);
            self.gpu.device().cmd_bind_descriptor_sets(self.raw(), *bind_point, layout.raw.raw, 0, &[set], &[]);
        }
    }

    pub(crate) fn set_constants(&mut self, layout: &Layout, bytes: &[u8]) {
        assert!(bytes.len() <= 128 && bytes.len().is_multiple_of(4), "{} bytes of constants", bytes.len());
        if !bytes.is_empty() {
            // SAFETY: the bytes fit the layout's range.
            unsafe { self.gpu.device().cmd_push_constants(self.raw(), layout.raw.raw, layout.stages, 0, bytes) };
        }
    }

    fn write_descriptor(&mut self, set: vk::DescriptorSet, number: u32, kind: Kind, binding: Binding) {
        let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(number).descriptor_type(kind);
        let (buffer, image);
        let write = match (binding, kind) {
            (Binding::Buffer(range), Kind::STORAGE_BUFFER | Kind::UNIFORM_BUFFER) => {
                // No descriptor is empty, and an empty buffer really holds a word.
                let size = if range.buffer.size() == 0 { 4 } else { range.size };
                buffer =
                    [vk::DescriptorBufferInfo { buffer: self.use_buffer(range), offset: range.offset, range: size }];
                write.buffer_info(&buffer)
            }
            (Binding::Image(view, layout), Kind::SAMPLED_IMAGE | Kind::STORAGE_IMAGE) => {
                self.keep(view.clone());
                image = [vk::DescriptorImageInfo::default().image_view(view.raw()).image_layout(layout)];
                write.image_info(&image)
            }
            (Binding::Sampler(sampler), Kind::SAMPLER) => {
                self.keep(sampler.clone());
                image = [vk::DescriptorImageInfo::default().sampler(sampler.0.raw)];
                write.image_info(&image)
            }
            _ => panic!("binding {number} must be a {kind:?}"),
        };
        // SAFETY: the set is not bound yet, and the resource is of the binding's kind, and kept.
        unsafe { self.gpu.device().update_descriptor_sets(&[write], &[]) };
    }
}
