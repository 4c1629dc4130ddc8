//! Records a plan into the host's command list. All that can fail has been done by now.

use super::{
    borrow,
    device::Device,
    frame::{Frame, Share},
    markers,
    memory::Buffer,
    pipelines::Pipelines,
    states::{self, States, Use},
};
use crate::{
    backend::arena::{Block, Chunk},
    plan::{BindingKind, BufferId, Dispatch, MAX_STORAGE_BUFFERS, Plan, Region, Resource, Step},
};
use arrayvec::ArrayVec;
use std::collections::BTreeMap;
use windows::Win32::Graphics::Direct3D12::*;

pub(super) struct Recorder<'a> {
    pub device: &'a Device,
    pub pipelines: &'a Pipelines,
    pub buffers: &'a BTreeMap<BufferId, Buffer>,
    pub frame: &'a Frame,
    pub share: &'a Share,
    pub plan: &'a Plan,
    pub list: &'a ID3D12GraphicsCommandList,
}

fn is_work(step: &Step) -> bool {
    matches!(step, Step::Copy { .. } | Step::Dispatch(_))
}

impl Recorder<'_> {
    /// # Safety
    ///
    /// `list` and what the plan borrows from the host are as [`crate::Commands::d3d12`] requires, and the backend has
    /// made the plan's buffers and pipelines.
    pub unsafe fn record(&self, states: &mut States) {
        let (list, steps, share) = (self.list, &self.plan.steps[..], self.share);
        let (queries, last_work) = (self.frame.queries(share), steps.iter().rposition(is_work));
        let (mut batch_end, mut timestamps, mut has_dispatched) = (0, 0, false);
        // SAFETY: the caller's promise. Every region lies within its buffer, and compute lists have all these commands.
        unsafe {
            let mut write_timestamp = || {
                if let Some((heap, first)) = queries {
                    list.EndQuery(heap, D3D12_QUERY_TYPE_TIMESTAMP, first + timestamps);
                    timestamps += 1;
                }
            };
            for (index, step) in steps.iter().enumerate() {
                if is_work(step) && index >= batch_end {
                    let is_admitted = |step: &&Step| {
                        !matches!(step, Step::Barrier { .. }) && states.admit(&self.uses(step, states.host_barriers))
                    };
                    batch_end = index + steps[index..].iter().take_while(is_admitted).count();
                    states.flush(list);
                }
                match step {
                    Step::BeginLabel(name) => {
                        if self.device.markers {
                            markers::begin_event(list, name);
                        }
                        write_timestamp();
                    }
                    Step::EndLabel => {
                        states.flush(list);
                        write_timestamp();
                        if self.device.markers {
                            list.EndEvent();
                        }
                    }
                    Step::Copy { from, to } => self.copy(self.locate(from), self.locate(to), from.size),
                    Step::Dispatch(dispatch) => {
                        self.dispatch(dispatch);
                        has_dispatched = true;
                    }
                    // A transition orders every other pair of uses.
                    Step::Barrier { .. } => {
                        if states.rest(|state| state == D3D12_RESOURCE_STATE_COPY_DEST) {
                            states.flush(list);
                        }
                        if std::mem::take(&mut has_dispatched) {
                            states.order_writes();
                        }
                    }
                }
                if Some(index) == last_work {
                    states.rest(|_| true);
                }
            }
            states.flush(list);

            let place = |block: Block| (block.buffer, block.offset);
            self.copy(place(share.report), place(share.readback), share.report.size as u64);
            if let Some((heap, first)) = queries {
                let ticks = borrow::<ID3D12Resource>(share.ticks.buffer);
                list.ResolveQueryData(heap, D3D12_QUERY_TYPE_TIMESTAMP, first, timestamps, &*ticks, share.ticks.offset);
            }
        }
    }

    /// Leaves out the upload heap, whose buffers never change state.
    fn uses(&self, step: &Step, host_barriers: bool) -> ArrayVec<Use, { MAX_STORAGE_BUFFERS as usize }> {
        // A payload may share its buffer with an output.
        let is_written = |region: Region, needed| {
            let mut bound = self.plan.dispatches().flat_map(|it| self.plan.bindings(it));
            needed == D3D12_RESOURCE_STATE_UNORDERED_ACCESS
                || bound
                    .any(|(kind, it)| kind == BindingKind::Write && it.is_some_and(|it| it.resource == region.resource))
        };
        let as_use = |(region, needed): (Region, D3D12_RESOURCE_STATES)| {
            let resting = match region.resource {
                Resource::Staging | Resource::Uniforms => return None,
                Resource::Owned(_) | Resource::Readback => states::OWNED,
                Resource::Lent(_) if !host_barriers => D3D12_RESOURCE_STATE_GENERIC_READ,
                Resource::Lent(_) if is_written(region, needed) => D3D12_RESOURCE_STATE_UNORDERED_ACCESS,
                Resource::Lent(_) => needed,
            };
            Some(Use { buffer: self.locate(&region).0, resting, needed })
        };
        let with_state = |(kind, region): (BindingKind, Option<Region>)| match kind {
            BindingKind::Write => Some((region?, D3D12_RESOURCE_STATE_UNORDERED_ACCESS)),
            _ => Some((region?, D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE)),
        };
        match *step {
            Step::Copy { from, to } => [(from, D3D12_RESOURCE_STATE_COPY_SOURCE), (to, D3D12_RESOURCE_STATE_COPY_DEST)]
                .into_iter()
                .filter_map(as_use)
                .collect(),
            Step::Dispatch(ref it) => self.plan.bindings(it).filter_map(with_state).filter_map(as_use).collect(),
            _ => ArrayVec::new(),
        }
    }

    /// The resource, and the offset there.
    fn locate(&self, region: &Region) -> (u64, u64) {
        let within = |block: Block, offset: u64| (block.buffer, block.offset + offset);
        match region.resource {
            Resource::Owned(id) => (self.buffers[&id].handle(), region.offset),
            Resource::Lent(handle) => (handle, region.offset),
            Resource::Staging => {
                let (page, offset) = self.plan.staging.locate(region.offset);
                within(self.frame.pages[page], offset)
            }
            Resource::Uniforms => within(self.share.uniforms, region.offset),
            Resource::Readback => within(self.share.report, region.offset),
        }
    }

    /// # Safety
    ///
    /// As for `record`; both ranges lie within their buffers, which are in the states for a copy.
    unsafe fn copy(&self, from: (u64, u64), to: (u64, u64), size: u64) {
        if size != 0 {
            // SAFETY: the caller's promise.
            unsafe {
                let [source, target] = [from.0, to.0].map(|buffer| borrow::<ID3D12Resource>(buffer));
                self.list.CopyBufferRegion(&*target, to.1, &*source, from.1, size);
            }
        }
    }

    /// # Safety
    ///
    /// As for `record`; its buffers are in the states that it needs.
    unsafe fn dispatch(&self, dispatch: &Dispatch) {
        let (list, pipeline, [x, y]) = (self.list, self.pipelines.get(dispatch.kernel), dispatch.groups);
        let mut constants = ArrayVec::<u32, 36>::new();
        constants.extend(bytemuck::cast_slice(self.plan.constants(dispatch)).iter().copied().chain([x, y, 1, 0]));
        let mut parameter = 0;
        // SAFETY: the caller's promise. The parameters follow the kernel's own reflection, as its root signature does.
        unsafe {
            list.SetComputeRootSignature(&pipeline.root);
            list.SetPipelineState(&pipeline.state);
            for (kind, region) in self.plan.bindings(dispatch).filter(|(kind, _)| *kind != BindingKind::Sampler) {
                let place = region.map(|region| self.locate(&region));
                let address = place.map(|(it, offset)| borrow::<ID3D12Resource>(it).GetGPUVirtualAddress() + offset);
                match (kind, address) {
                    (BindingKind::Read, Some(address)) => list.SetComputeRootShaderResourceView(parameter, address),
                    (BindingKind::Write, Some(address)) => list.SetComputeRootUnorderedAccessView(parameter, address),
                    (_, Some(address)) => list.SetComputeRootConstantBufferView(parameter, address),
                    (_, None) => {
                        let view = D3D12_GPU_DESCRIPTOR_HANDLE { ptr: self.plan.depth(dispatch).image };
                        list.SetComputeRootDescriptorTable(parameter, view);
                    }
                }
                parameter += 1;
            }
            list.SetComputeRoot32BitConstants(parameter, constants.len() as u32, constants.as_ptr().cast(), 0);
            list.Dispatch(x, y, 1);
        }
    }
}
