//! Replays the library's steps with the Unity package's kernels, as FXC compiled them for shader model 5.0.
//!
//! `CULLIS_TEST_DXBC` names the folder of those. As in Unity, the compiler chose their registers.

use super::*;
use cullis::windows::{
    Win32::Graphics::Direct3D::{Fxc::D3DReflect, *},
    core::PCSTR,
};
use cullis::{BindingUse, KernelId, Owner, Step, StepResource, Steps};
use std::mem::ManuallyDrop;

struct Pipeline {
    root: ID3D12RootSignature,
    state: ID3D12PipelineState,
    /// The binding of each root parameter. The compiler drops those that are not used.
    bindings: Vec<usize>,
}

#[derive(Default)]
pub struct Replayer {
    taken: Vec<Steps>,
    pipelines: HashMap<u32, Pipeline>,
    buffers: HashMap<u64, ID3D12Resource>,
}

impl Replayer {
    pub fn buffer(&mut self, device: &Device, context: &Context, id: u64) -> ID3D12Resource {
        self.take(device, context);
        self.buffers[&id].clone()
    }

    fn take(&mut self, device: &Device, context: &Context) {
        let mut steps = Steps::default();
        context.take_steps(&mut steps).unwrap();
        for step in steps.iter() {
            match step {
                Step::Prepare(kernel) => _ = self.pipelines.insert(kernel.index(), prepare(device, kernel)),
                Step::Create { id, size, .. } => {
                    self.buffers.insert(id, device.buffer(size.next_multiple_of(256), D3D12_HEAP_TYPE_DEFAULT));
                }
                Step::Release { id } => _ = self.buffers.remove(&id),
                _ => {}
            }
        }
        self.taken.push(steps);
    }

    /// Into a list that is submitted by itself, so that every buffer starts in the common state.
    pub fn record(
        &mut self,
        device: &Device,
        context: &Context,
        list: &mut List,
        lent: impl Fn(u64) -> ID3D12Resource,
    ) {
        self.take(device, context);
        let mut states = HashMap::new();
        let mut ready = |list: &mut List, buffer: &ID3D12Resource, state| {
            let before = states.insert(buffer.as_raw(), state).unwrap_or(D3D12_RESOURCE_STATE_COMMON);
            if before != state {
                transition(list, buffer, before, state);
                list.kept.push(buffer.clone());
            }
        };
        for step in std::mem::take(&mut self.taken).iter().flat_map(Steps::iter) {
            // SAFETY: the list keeps every buffer, and the arguments are those of each kernel's root signature.
            unsafe {
                match step {
                    Step::Upload { id, offset, bytes } => {
                        let staged = device.upload(bytes);
                        ready(list, &self.buffers[&id], D3D12_RESOURCE_STATE_COPY_DEST);
                        list.raw.CopyBufferRegion(&self.buffers[&id], offset, &staged, 0, bytes.len() as u64);
                        list.kept.push(staged);
                    }
                    Step::Dispatch { kernel, workgroups: [x, y, z], resources } => {
                        let pipeline = &self.pipelines[&kernel.index()];
                        list.raw.SetComputeRootSignature(&pipeline.root);
                        list.raw.SetPipelineState(&pipeline.state);
                        for (parameter, &binding) in (0..).zip(&pipeline.bindings) {
                            let StepResource { id, owner, access, .. } = resources[binding];
                            let mut address = |state| {
                                let buffer = if owner == Owner::Host { lent(id) } else { self.buffers[&id].clone() };
                                ready(list, &buffer, state);
                                (list.raw.clone(), buffer.GetGPUVirtualAddress())
                            };
                            match access {
                                BindingUse::Read => {
                                    let (list, at) = address(D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE);
                                    list.SetComputeRootShaderResourceView(parameter, at);
                                }
                                BindingUse::Write => {
                                    let (list, at) = address(D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
                                    list.SetComputeRootUnorderedAccessView(parameter, at);
                                }
                                BindingUse::Uniform => {
                                    let (list, at) = address(D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER);
                                    list.SetComputeRootConstantBufferView(parameter, at);
                                }
                                _ => list
                                    .raw
                                    .SetComputeRootDescriptorTable(parameter, D3D12_GPU_DESCRIPTOR_HANDLE { ptr: id }),
                            }
                        }
                        list.raw.Dispatch(x, y, z);
                        spy::note_kernel(kernel.name());
                    }
                    Step::Barrier { .. } => list.raw.ResourceBarrier(&[D3D12_RESOURCE_BARRIER {
                        Type: D3D12_RESOURCE_BARRIER_TYPE_UAV,
                        ..Default::default()
                    }]),
                    Step::ReadBack { id, size, ticket } => {
                        let copy = device.buffer(size, D3D12_HEAP_TYPE_READBACK);
                        ready(list, &self.buffers[&id], D3D12_RESOURCE_STATE_COPY_SOURCE);
                        list.raw.CopyBufferRegion(&copy, 0, &self.buffers[&id], 0, size);
                        list.read_backs.push((ticket, copy, size));
                    }
                    _ => {}
                }
            }
        }
    }
}

fn prepare(device: &Device, kernel: KernelId) -> Pipeline {
    let folder = std::env::var("CULLIS_TEST_DXBC").expect("CULLIS_TEST_DXBC names the kernels' folder");
    let code = std::fs::read(format!("{folder}/{}_{:016x}.dxbc", kernel.name(), kernel.hash())).unwrap();
    let (mut parameters, mut bindings, mut reflection) = (Vec::new(), Vec::new(), std::ptr::null_mut());
    let mut range = D3D12_DESCRIPTOR_RANGE { NumDescriptors: 1, ..Default::default() };
    // SAFETY: the code is bytecode, and all that a description points to outlives the call that takes it.
    unsafe {
        D3DReflect(code.as_ptr().cast(), code.len(), &ID3D12ShaderReflection::IID, &mut reflection).unwrap();
        let reflection = ID3D12ShaderReflection::from_raw(reflection);
        for (index, binding) in kernel.bindings().enumerate() {
            let (name, mut found) = (format!("Cullis_{}\0", binding.name), Default::default());
            if reflection.GetResourceBindingDescByName(PCSTR(name.as_ptr()), &mut found).is_err() {
                continue;
            }
            let descriptor = D3D12_ROOT_DESCRIPTOR { ShaderRegister: found.BindPoint, RegisterSpace: 0 };
            let mut parameter = D3D12_ROOT_PARAMETER::default();
            parameter.Anonymous.Descriptor = descriptor;
            parameter.ParameterType = match found.Type {
                D3D_SIT_BYTEADDRESS => D3D12_ROOT_PARAMETER_TYPE_SRV,
                D3D_SIT_UAV_RWBYTEADDRESS => D3D12_ROOT_PARAMETER_TYPE_UAV,
                D3D_SIT_CBUFFER => D3D12_ROOT_PARAMETER_TYPE_CBV,
                _ => {
                    range.BaseShaderRegister = found.BindPoint;
                    parameter.Anonymous.DescriptorTable =
                        D3D12_ROOT_DESCRIPTOR_TABLE { NumDescriptorRanges: 1, pDescriptorRanges: &raw const range };
                    D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE
                }
            };
            parameters.push(parameter);
            bindings.push(index);
        }
        let (count, mut blob) = (parameters.len() as u32, None);
        let desc =
            D3D12_ROOT_SIGNATURE_DESC { NumParameters: count, pParameters: parameters.as_ptr(), ..Default::default() };
        D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &mut blob, None).unwrap();
        let blob = blob.unwrap();
        let bytes = std::slice::from_raw_parts(blob.GetBufferPointer().cast(), blob.GetBufferSize());
        let root: ID3D12RootSignature = device.raw.CreateRootSignature(0, bytes).unwrap();
        let mut desc = D3D12_COMPUTE_PIPELINE_STATE_DESC {
            pRootSignature: ManuallyDrop::new(Some(root.clone())),
            CS: D3D12_SHADER_BYTECODE { pShaderBytecode: code.as_ptr().cast(), BytecodeLength: code.len() },
            ..Default::default()
        };
        let state = device.raw.CreateComputePipelineState(&desc).unwrap();
        desc.pRootSignature.take();
        Pipeline { root, state, bindings }
    }
}
