//! Records a plan into the host's command buffer. All that can fail has been done by now.

use super::{Vulkan, frame::Timers, pipelines::descriptor_type};
use crate::{
    backend::arena::Block,
    plan::{
        BindingKind, Depth, DepthFormat, Dispatch, MAX_STORAGE_BUFFERS, MAX_UNIFORM_BUFFERS, Plan, Region, Resource,
        Scope, Step,
    },
};
use arrayvec::ArrayVec;
use ash::vk::{self, Handle};

/// The storage buffers, two uniform buffers, an image and a sampler.
const MAX_BINDINGS: usize = (MAX_STORAGE_BUFFERS + MAX_UNIFORM_BUFFERS) as usize + 2;

/// A plan's share of its frame.
pub(super) struct Prepared {
    pub uniforms: Block,
    pub readback: Block,
    pub timers: Option<Timers>,
}

pub(super) struct Recorder<'a> {
    pub backend: &'a Vulkan,
    pub plan: &'a Plan,
    pub prepared: &'a Prepared,
    pub commands: vk::CommandBuffer,
}

impl Recorder<'_> {
    /// # Safety
    ///
    /// `commands` and what the plan borrows from the host are as [`crate::Commands::vulkan`] requires, and the
    /// backend has made the plan's buffers, pipelines and descriptor sets.
    pub unsafe fn record(&self) {
        let (device, commands) = (&self.backend.device, self.commands);
        let mut sets = self.backend.sets.iter();
        let mut queries =
            self.prepared.timers.iter().flat_map(|timers| (timers.first..).map(|query| (timers.pool, query)));
        let mut write_timestamp = || {
            if let Some((pool, query)) = queries.next() {
                // SAFETY: the query was reset below, and the queue family has timestamps.
                unsafe {
                    device.raw.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, pool, query)
                };
            }
        };
        // SAFETY: the caller's promise. Every region lies within its buffer, and the stages exist on compute queues.
        unsafe {
            if let Some(Timers { pool, first, count }) = self.prepared.timers {
                device.raw.cmd_reset_query_pool(commands, pool, first, 2 * count);
            }
            for step in &self.plan.steps {
                match step {
                    Step::BeginLabel(name) => {
                        if let Some(labels) = &device.labels {
                            (labels.cmd_begin_debug_utils_label_ext)(
                                commands,
                                &vk::DebugUtilsLabelEXT::default().label_name(name),
                            );
                        }
                        write_timestamp();
                    }
                    Step::EndLabel => {
                        write_timestamp();
                        if let Some(labels) = &device.labels {
                            (labels.cmd_end_debug_utils_label_ext)(commands);
                        }
                    }
                    Step::Copy { from, to } => {
                        let (from, to) = (self.locate(from), self.locate(to));
                        let copy = vk::BufferCopy { src_offset: from.offset, dst_offset: to.offset, size: from.range };
                        device.raw.cmd_copy_buffer(commands, from.buffer, to.buffer, &[copy]);
                    }
                    Step::Dispatch(dispatch) => self.dispatch(dispatch, *sets.next().expect("a set for each dispatch")),
                    Step::Barrier { before, after } => {
                        let ((from, written, _), (to, writes, reads)) =
                            (masks(*before, device.all_graphics), masks(*after, device.all_graphics));
                        let memory =
                            [vk::MemoryBarrier::default().src_access_mask(written).dst_access_mask(reads | writes)];
                        device.raw.cmd_pipeline_barrier(
                            commands,
                            from,
                            to,
                            vk::DependencyFlags::empty(),
                            &memory,
                            &[],
                            &[],
                        );
                    }
                }
            }
        }
    }

    fn locate(&self, region: &Region) -> vk::DescriptorBufferInfo {
        let within = |block: Block, offset: u64| (vk::Buffer::from_raw(block.buffer), block.offset + offset);
        let (buffer, offset) = match region.resource {
            Resource::Owned(id) => (self.backend.buffers[&id].raw, region.offset),
            Resource::Lent(handle) => (vk::Buffer::from_raw(handle), region.offset),
            Resource::Staging => {
                let (page, offset) = self.plan.staging.locate(region.offset);
                within(self.backend.staging[page], offset)
            }
            Resource::Uniforms => within(self.prepared.uniforms, region.offset),
            Resource::Readback => within(self.prepared.readback, region.offset),
        };
        vk::DescriptorBufferInfo { buffer, offset, range: region.size }
    }

    /// # Safety
    ///
    /// As for `record`; `set` is new, and of the kernel's layout.
    unsafe fn dispatch(&self, dispatch: &Dispatch, set: vk::DescriptorSet) {
        let depth = self.plan.depth(dispatch);
        let image = [vk::DescriptorImageInfo::default()
            .image_view(vk::ImageView::from_raw(depth.image))
            .image_layout(layout(&depth))];
        let sampler = [vk::DescriptorImageInfo::default().sampler(self.backend.pipelines.sampler)];
        let (mut buffers, mut writes) = (ArrayVec::<_, MAX_BINDINGS>::new(), ArrayVec::<_, MAX_BINDINGS>::new());
        for (kind, region) in self.plan.bindings(dispatch) {
            buffers.push((kind, region.map(|region| [self.locate(&region)])));
        }
        for (binding, (kind, buffer)) in (0..).zip(&buffers) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(binding)
                .descriptor_type(descriptor_type(*kind));
            writes.push(match buffer {
                Some(buffer) => write.buffer_info(buffer),
                None => write.image_info(if *kind == BindingKind::Sampler { &sampler } else { &image }),
            });
        }

        let (device, commands, compute) = (&self.backend.device.raw, self.commands, vk::PipelineBindPoint::COMPUTE);
        let pipeline = self.backend.pipelines.get(dispatch.kernel);
        // SAFETY: the caller's promise. The writes and the constants follow the kernel's own reflection.
        unsafe {
            device.update_descriptor_sets(&writes, &[]);
            device.cmd_bind_pipeline(commands, compute, pipeline.raw);
            device.cmd_bind_descriptor_sets(commands, compute, pipeline.layout, 0, &[set], &[]);
            device.cmd_push_constants(
                commands,
                pipeline.layout,
                vk::ShaderStageFlags::COMPUTE,
                0,
                self.plan.constants(dispatch),
            );
            device.cmd_dispatch(commands, dispatch.groups[0], dispatch.groups[1], 1);
        }
    }
}

pub(super) fn layout(depth: &Depth) -> vk::ImageLayout {
    match (depth.layout, depth.format) {
        (0, DepthFormat::R32F) => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        (0, _) => vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
        (layout, _) => vk::ImageLayout::from_raw(layout as i32),
    }
}

/// The stages of a scope, its writes and its reads. Any queue that the context was told of takes them.
fn masks(scope: Scope, all_graphics: bool) -> (vk::PipelineStageFlags, vk::AccessFlags, vk::AccessFlags) {
    use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
    // MEMORY_READ covers everything on any queue, but flushes more than is needed.
    let attributes =
        if all_graphics { Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ } else { Access::MEMORY_READ };
    let host_reads = Access::SHADER_READ | Access::UNIFORM_READ | Access::TRANSFER_READ;
    [
        (Scope::KERNELS, Stage::COMPUTE_SHADER, Access::SHADER_WRITE, Access::SHADER_READ),
        (Scope::COPIES, Stage::TRANSFER, Access::TRANSFER_WRITE, Access::TRANSFER_READ),
        (Scope::HOST, Stage::ALL_COMMANDS, Access::SHADER_WRITE | Access::TRANSFER_WRITE, host_reads),
        (Scope::DRAWS, Stage::ALL_COMMANDS, Access::empty(), Access::INDIRECT_COMMAND_READ | attributes),
        (Scope::CPU, Stage::HOST, Access::empty(), Access::HOST_READ),
    ]
    .into_iter()
    .filter(|(part, ..)| scope.contains(*part))
    .fold(Default::default(), |all, (_, stage, writes, reads)| (all.0 | stage, all.1 | writes, all.2 | reads))
}
