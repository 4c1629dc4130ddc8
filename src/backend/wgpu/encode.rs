//! Encodes a plan. wgpu places barriers by itself, so the plan's are left out.

use super::{
    Wgpu,
    plan_buffers::{self, PlanBuffers},
};
use crate::{
    error::Result,
    plan::{BindingKind, Dispatch, Plan, Region, Resource, Step},
};

pub(super) fn bind_groups(backend: &Wgpu, plan: &Plan, buffers: &PlanBuffers) -> Result<Vec<wgpu::BindGroup>> {
    let bind_group = |(index, dispatch): (usize, &Dispatch)| {
        let constants = Region::new(
            Resource::Uniforms,
            plan_buffers::constants_offset(plan, index),
            plan.constants(dispatch).len() as u64,
        );
        let mut entries = Vec::new();
        let bound = plan.bindings(dispatch).filter(|(kind, _)| *kind != BindingKind::Sampler).map(|(_, region)| region);
        for (binding, region) in (0..).zip(bound.chain([Some(constants)])) {
            let resource = match region {
                Some(region) => {
                    let ((buffer, offset), size) =
                        (locate(backend, plan, buffers, &region)?, wgpu::BufferSize::new(region.size));
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
                }
                None => wgpu::BindingResource::TextureView(backend.resources.image(plan.depth(dispatch).image)?),
            };
            entries.push(wgpu::BindGroupEntry { binding, resource });
        }
        let (label, layout) = (Some(dispatch.kernel.info().name), &backend.pipelines.get(dispatch.kernel).bindings);
        Ok(backend.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries: &entries }))
    };
    plan.dispatches().enumerate().map(bind_group).collect()
}

pub(super) fn encode(
    backend: &Wgpu,
    plan: &Plan,
    buffers: &PlanBuffers,
    bind_groups: &[wgpu::BindGroup],
    encoder: &mut wgpu::CommandEncoder,
) {
    let mut bind_groups = bind_groups.iter();
    let mut queries = buffers.queries.iter().flat_map(|set| (0..2 * buffers.timers).map(move |index| (set, index)));
    let mut write_timestamp = |encoder: &mut wgpu::CommandEncoder| {
        if let Some((set, index)) = queries.next() {
            encoder.write_timestamp(set, index);
        }
    };
    for step in &plan.steps {
        match step {
            Step::BeginLabel(name) => {
                encoder.push_debug_group(&name.to_string_lossy());
                write_timestamp(encoder);
            }
            Step::EndLabel => {
                write_timestamp(encoder);
                encoder.pop_debug_group();
            }
            Step::Copy { from, to } => {
                let [source, destination] =
                    [from, to].map(|it| locate(backend, plan, buffers, it).expect("copies use no lent buffer"));
                encoder.copy_buffer_to_buffer(source.0, source.1, destination.0, destination.1, from.size);
            }
            Step::Dispatch(dispatch) => {
                let desc =
                    wgpu::ComputePassDescriptor { label: Some(dispatch.kernel.info().name), timestamp_writes: None };
                let mut pass = encoder.begin_compute_pass(&desc);
                pass.set_pipeline(&backend.pipelines.get(dispatch.kernel).raw);
                pass.set_bind_group(0, bind_groups.next(), &[]);
                pass.dispatch_workgroups(dispatch.groups[0], dispatch.groups[1], 1);
            }
            Step::Barrier { .. } => {}
        }
    }
    buffers.encode_readback(encoder);
}

/// A region's buffer, and its offset there. It fails for a lent one that the host has destroyed since the early stage.
fn locate<'a>(
    backend: &'a Wgpu,
    plan: &Plan,
    buffers: &'a PlanBuffers,
    region: &Region,
) -> Result<(&'a wgpu::Buffer, u64)> {
    let filled = |buffer: &'a Option<wgpu::Buffer>| buffer.as_ref().expect("the buffers have been filled");
    let buffer = match region.resource {
        Resource::Owned(id) => backend.resources.buffer(backend.resources.handle_of(id))?,
        Resource::Lent(handle) => backend.resources.buffer(handle).map_err(|error| error.about("an output's "))?,
        Resource::Staging => {
            let (page, offset) = plan.staging.locate(region.offset);
            return Ok((filled(&buffers.staging[page]), offset));
        }
        Resource::Uniforms => filled(&buffers.uniforms),
        Resource::Readback => filled(&buffers.readback),
    };
    Ok((buffer, region.offset))
}
