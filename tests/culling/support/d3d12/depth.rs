//! Depth textures, and drawing to them.

use super::{lock, *};
use cullis::windows::{
    Win32::{
        Foundation::RECT,
        Graphics::{
            Direct3D::{D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST, Fxc::D3DCompile, ID3DBlob},
            Dxgi::Common::*,
        },
    },
    core::s,
};
use std::mem::ManuallyDrop;

const RESTING: D3D12_RESOURCE_STATES = D3D12_RESOURCE_STATE_ALL_SHADER_RESOURCE;

/// Shading each sample is optional in some drivers. A draw for each, masked to it, is not.
const WRITER: &str = r#"
#define ROOT "RootConstants(num32BitConstants=4, b0), SRV(t0)"
cbuffer Constants : register(b0) { uint width, samples, index; };
ByteAddressBuffer values : register(t0);
[RootSignature(ROOT)] float4 vertex(uint corner : SV_VertexID) : SV_Position {
    return float4(float2(corner & 1, corner >> 1) * 4 - 1, 0, 1);
}
[RootSignature(ROOT)] float pixel(float4 at : SV_Position) : OUTPUT {
    return asfloat(values.Load(4 * ((uint(at.y) * width + uint(at.x)) * samples + index)));
}"#;

/// It rests where every shader can read it.
pub struct DepthTexture {
    pub raw: ID3D12Resource,
    device: Device,
    size: [u32; 2],
    samples: u32,
    /// As an attachment, which for R32F is one of colour.
    format: DXGI_FORMAT,
    attachment: ID3D12DescriptorHeap,
    view: u32,
}

/// A pipeline. The source has the functions `vertex` and `pixel`, each with the root signature.
pub struct Drawing<'a> {
    pub source: &'a str,
    pub inputs: &'a [D3D12_INPUT_ELEMENT_DESC],
    pub compare: D3D12_COMPARISON_FUNC,
    pub sample_mask: u32,
}

fn compile(source: &str, is_vertex: bool) -> Vec<u8> {
    let (entry, profile) = if is_vertex { (s!("vertex"), s!("vs_5_0")) } else { (s!("pixel"), s!("ps_5_0")) };
    let (mut code, mut errors, text) = (None, None, source.as_ptr().cast());
    // SAFETY: the source has that length, and a blob holds as many bytes as it says.
    unsafe {
        let bytes =
            |it: ID3DBlob| std::slice::from_raw_parts(it.GetBufferPointer().cast(), it.GetBufferSize()).to_vec();
        let made =
            D3DCompile(text, source.len(), None, None, None, entry, profile, 0, 16, &mut code, Some(&mut errors));
        assert!(made.is_ok(), "{}", String::from_utf8_lossy(&errors.map_or(Vec::new(), bytes)));
        bytes(code.unwrap())
    }
}

impl DepthTexture {
    pub fn new(device: &Device, format: Format, size: [u32; 2], samples: u32) -> Self {
        let [typeless, attached, sampled] = match format {
            Format::D16 => [DXGI_FORMAT_R16_TYPELESS, DXGI_FORMAT_D16_UNORM, DXGI_FORMAT_R16_UNORM],
            Format::D24 | Format::D24S8 => {
                [DXGI_FORMAT_R24G8_TYPELESS, DXGI_FORMAT_D24_UNORM_S8_UINT, DXGI_FORMAT_R24_UNORM_X8_TYPELESS]
            }
            Format::D32 => [DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_D32_FLOAT, DXGI_FORMAT_R32_FLOAT],
            Format::R32F => [DXGI_FORMAT_R32_FLOAT; 3],
        };
        let (flags, kind) = match format {
            Format::R32F => (D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, D3D12_DESCRIPTOR_HEAP_TYPE_RTV),
            _ => (D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, D3D12_DESCRIPTOR_HEAP_TYPE_DSV),
        };
        let desc = D3D12_RESOURCE_DESC {
            Dimension: D3D12_RESOURCE_DIMENSION_TEXTURE2D,
            Width: size[0].into(),
            Height: size[1],
            DepthOrArraySize: 1,
            MipLevels: 1,
            Format: typeless,
            SampleDesc: DXGI_SAMPLE_DESC { Count: samples, Quality: 0 },
            Flags: flags,
            ..Default::default()
        };
        let (raw, view) = (device.resource(&desc, D3D12_HEAP_TYPE_DEFAULT, RESTING), device.take_view());
        let mut as_sampled = D3D12_SHADER_RESOURCE_VIEW_DESC {
            Format: sampled,
            ViewDimension: if samples == 1 { D3D12_SRV_DIMENSION_TEXTURE2D } else { D3D12_SRV_DIMENSION_TEXTURE2DMS },
            Shader4ComponentMapping: D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
            ..Default::default()
        };
        as_sampled.Anonymous.Texture2D = D3D12_TEX2D_SRV { MipLevels: 1, ..Default::default() };
        let as_attached = D3D12_DEPTH_STENCIL_VIEW_DESC {
            Format: attached,
            ViewDimension: if samples == 1 { D3D12_DSV_DIMENSION_TEXTURE2D } else { D3D12_DSV_DIMENSION_TEXTURE2DMS },
            ..Default::default()
        };
        // SAFETY: each view goes to a place that its heap has.
        let attachment = unsafe {
            let heap = D3D12_DESCRIPTOR_HEAP_DESC { Type: kind, NumDescriptors: 1, ..Default::default() };
            let heap: ID3D12DescriptorHeap = device.raw.CreateDescriptorHeap(&heap).unwrap();
            match format {
                Format::R32F => {
                    device.raw.CreateRenderTargetView(&raw, None, heap.GetCPUDescriptorHandleForHeapStart())
                }
                _ => device.raw.CreateDepthStencilView(
                    &raw,
                    Some(&as_attached),
                    heap.GetCPUDescriptorHandleForHeapStart(),
                ),
            }
            let ptr = device.views.GetCPUDescriptorHandleForHeapStart().ptr + view_offset(device, view) as usize;
            device.raw.CreateShaderResourceView(&raw, Some(&as_sampled), D3D12_CPU_DESCRIPTOR_HANDLE { ptr });
            heap
        };
        Self { raw, device: device.clone(), size, samples, format: attached, attachment, view }
    }

    /// The handle of its shader resource view.
    pub fn view(&self) -> u64 {
        // SAFETY: the heap is visible to shaders.
        unsafe { self.device.views.GetGPUDescriptorHandleForHeapStart() }.ptr + view_offset(&self.device, self.view)
    }

    /// Sets every sample: rows from the top, then pixels, then samples. Blocks.
    pub fn write(&self, values: &[f32]) {
        let source = &WRITER.replace("OUTPUT", if self.is_colour() { "SV_Target" } else { "SV_Depth" });
        let (values, list) = (self.device.upload(values), self.device.list(D3D12_COMMAND_LIST_TYPE_DIRECT));
        for index in 0..self.samples {
            let drawing =
                Drawing { source, inputs: &[], compare: D3D12_COMPARISON_FUNC_ALWAYS, sample_mask: 1 << index };
            // SAFETY: the arguments are those of the root signature.
            self.draw(&list, &drawing, || unsafe {
                list.raw.SetGraphicsRoot32BitConstants(0, 3, [self.size[0], self.samples, index].as_ptr().cast(), 0);
                list.raw.SetGraphicsRootShaderResourceView(1, values.GetGPUVirtualAddress());
                list.raw.DrawInstanced(3, 1, 0, 0);
            });
        }
        self.device.run(list);
    }

    /// Every pixel of D32 with one sample, whose width is a multiple of 64. Blocks.
    pub fn read(&self) -> Vec<u32> {
        let ([width, height], list) = (self.size, self.device.list(D3D12_COMMAND_LIST_TYPE_DIRECT));
        let size = 4 * u64::from(width * height);
        let copy = self.device.buffer(size, D3D12_HEAP_TYPE_READBACK);
        let [from, mut to] = [&self.raw, &copy].map(|resource| D3D12_TEXTURE_COPY_LOCATION {
            // SAFETY: the copy is never dropped, so it needs no reference of its own.
            pResource: unsafe { std::mem::transmute_copy(resource) },
            ..Default::default()
        });
        let (format, pitch) = (DXGI_FORMAT_R32_TYPELESS, 4 * width);
        let rows =
            D3D12_SUBRESOURCE_FOOTPRINT { Format: format, Width: width, Height: height, Depth: 1, RowPitch: pitch };
        to.Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT;
        to.Anonymous.PlacedFootprint = D3D12_PLACED_SUBRESOURCE_FOOTPRINT { Offset: 0, Footprint: rows };
        transition(&list, &self.raw, RESTING, D3D12_RESOURCE_STATE_COPY_SOURCE);
        // SAFETY: the buffer holds the texture.
        unsafe { list.raw.CopyTextureRegion(&to, 0, 0, 0, &from, None) };
        transition(&list, &self.raw, D3D12_RESOURCE_STATE_COPY_SOURCE, RESTING);
        self.device.run(list);
        device::mapped(&copy, size)
    }

    /// Binds the pipeline and the whole texture for `record`, which draws triangles with both their faces.
    pub fn draw(&self, list: &List, drawing: &Drawing, record: impl FnOnce()) {
        let state =
            if self.is_colour() { D3D12_RESOURCE_STATE_RENDER_TARGET } else { D3D12_RESOURCE_STATE_DEPTH_WRITE };
        let ((root, pipeline), [width, height]) = (self.pipeline(drawing), self.size);
        transition(list, &self.raw, RESTING, state);
        // SAFETY: the list is recording, and the device keeps the pipeline.
        unsafe {
            let view = self.attachment.GetCPUDescriptorHandleForHeapStart();
            let [colour, depth] = [self.is_colour(), !self.is_colour()].map(|is| is.then_some(&raw const view));
            list.raw.OMSetRenderTargets(colour.is_some().into(), colour, false, depth);
            let viewport =
                D3D12_VIEWPORT { Width: width as f32, Height: height as f32, MaxDepth: 1.0, ..Default::default() };
            list.raw.RSSetViewports(&[viewport]);
            list.raw.RSSetScissorRects(&[RECT { left: 0, top: 0, right: width as i32, bottom: height as i32 }]);
            list.raw.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
            list.raw.SetGraphicsRootSignature(&root);
            list.raw.SetPipelineState(&pipeline);
        }
        record();
        transition(list, &self.raw, state, RESTING);
    }

    fn is_colour(&self) -> bool {
        self.format == DXGI_FORMAT_R32_FLOAT
    }

    fn pipeline(
        &self,
        &Drawing { source, inputs, compare, sample_mask }: &Drawing,
    ) -> (ID3D12RootSignature, ID3D12PipelineState) {
        let key = format!("{source} {:?}", (self.format, self.samples, compare, sample_mask));
        let create = || {
            let [vertex, pixel] = [true, false].map(|is_vertex| compile(source, is_vertex));
            let code =
                |it: &[u8]| D3D12_SHADER_BYTECODE { pShaderBytecode: it.as_ptr().cast(), BytecodeLength: it.len() };
            // SAFETY: the bytecode holds a root signature.
            let root: ID3D12RootSignature = unsafe { self.device.raw.CreateRootSignature(0, &vertex) }.unwrap();
            let mut desc = D3D12_GRAPHICS_PIPELINE_STATE_DESC {
                pRootSignature: ManuallyDrop::new(Some(root.clone())),
                VS: code(&vertex),
                PS: code(&pixel),
                SampleMask: sample_mask,
                InputLayout: D3D12_INPUT_LAYOUT_DESC {
                    pInputElementDescs: inputs.as_ptr(),
                    NumElements: inputs.len() as u32,
                },
                PrimitiveTopologyType: D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
                SampleDesc: DXGI_SAMPLE_DESC { Count: self.samples, Quality: 0 },
                ..Default::default()
            };
            desc.RasterizerState.FillMode = D3D12_FILL_MODE_SOLID;
            desc.RasterizerState.CullMode = D3D12_CULL_MODE_NONE;
            desc.RasterizerState.DepthClipEnable = true.into();
            if self.is_colour() {
                (desc.NumRenderTargets, desc.RTVFormats[0]) = (1, self.format);
                desc.BlendState.RenderTarget[0].RenderTargetWriteMask = 1;
            } else {
                (desc.DSVFormat, desc.DepthStencilState.DepthEnable) = (self.format, true.into());
                desc.DepthStencilState.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ALL;
                desc.DepthStencilState.DepthFunc = compare;
            }
            // SAFETY: all that the description points to outlives the call.
            let pipeline = unsafe { self.device.raw.CreateGraphicsPipelineState(&desc) }.unwrap();
            desc.pRootSignature.take();
            (root, pipeline)
        };
        lock(&self.device.pipelines).entry(key).or_insert_with(create).clone()
    }
}

fn view_offset(device: &Device, view: u32) -> u64 {
    // SAFETY: the device is alive.
    u64::from(view * unsafe { device.raw.GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV) })
}

impl Drop for DepthTexture {
    fn drop(&mut self) {
        lock(&self.device.free_views).push(self.view);
    }
}
