//! A Rust host: its own wgpu device with no feature and the default limits, its encoders, buffers and depth.

use crate::support::model::{cube, cull};
use crate::support::*;
use cullis::wgpu::{self, BufferUsages as Usage, util::DeviceExt};
use cullis::{
    CameraFlags, Context, ContextOptions, Cull, Depth, Frame, InstanceData, InstanceId, List, Output, Part, Scene,
    Statistics, Strided, Transforms, View, ViewDesc,
};

const SHADER: &str = "
@group(0) @binding(0) var<storage> transforms: array<mat3x4<f32>>;
@group(0) @binding(1) var<storage> list: array<u32>;
@group(0) @binding(2) var<uniform> projection: mat4x4<f32>;

@vertex
fn main(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> @builtin(position) @invariant vec4<f32> {
    let local = vec2<f32>(vec2(corner & 1u, corner >> 1u)) * 2.0 - 1.0;
    return projection * vec4(vec4(local, 0.0, 1.0) * transforms[list[index]], 1.0);
}";

struct Host {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    texture: wgpu::Texture,
    context: Context,
    scene: Scene,
    view: View,
    depth: Depth,
    /// Early, then late.
    outputs: [Output; 2],
    /// By slot. The first is a door.
    instances: Vec<(InstanceId, Mat4)>,
    mesh: cullis::MeshId,
}

impl Host {
    fn new(plain_kernels: bool) -> Self {
        let desc = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends: wgpu::Backends::PRIMARY, ..desc });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        let format = wgpu::TextureFormat::Depth32Float;
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::LessEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: None,
            multiview_mask: None,
            cache: None,
        });
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                | wgpu::TextureUsages::TEXTURE_BINDING
                | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });

        let options = ContextOptions { plain_kernels, check_plans: true, ..ContextOptions::default() };
        let context = Context::from_wgpu(&device, &queue, &options).unwrap();
        let scene = Scene::new(&context).unwrap();
        let mesh = scene.create_mesh(&cube(&[Part { index_count: 6, ..Part::default() }])).unwrap();
        let lend = |usage| context.add_buffer(&buffer(&device, &[0u32; 1024], Usage::STORAGE | usage)).unwrap();
        let outputs = [List::Early, List::Late].map(|list| Output {
            list,
            commands: lend(Usage::INDIRECT),
            instances: lend(Usage::empty()),
            ..Output::default()
        });
        let (view, depth) = (View::new(&scene, &ViewDesc::default()).unwrap(), context.add_image(&texture).unwrap());
        let mut host = Self {
            device,
            queue,
            pipeline,
            texture,
            context,
            scene,
            view,
            depth,
            outputs,
            instances: Vec::new(),
            mesh,
        };
        host.add(Mat4::IDENTITY);
        for (x, y) in [-10.0, 10.0].into_iter().flat_map(|x| [(x, -10.0), (x, 10.0)]) {
            host.add(scaled(2.0, [x, y, -20.0]));
        }
        host.add(at(0.0, 0.0, 20.0));
        host
    }

    fn add(&mut self, transform: Mat4) {
        let data = InstanceData { meshes: Some(Strided::repeat(&self.mesh)), ..InstanceData::default() };
        self.instances.push((self.scene.create_instances(1, &data).unwrap(), transform));
        self.put(self.instances.len() - 1, transform);
    }

    fn put(&mut self, slot: usize, transform: Mat4) {
        let columns = transform.to_cols_array();
        let transforms = Some(Transforms::Columns4x4(Strided::repeat(&columns)));
        self.scene.patch_instances(self.instances[slot].0, &InstanceData { transforms, ..Default::default() }).unwrap();
        self.instances[slot].1 = transform;
    }

    /// Over the top half of the view, or the bottom one.
    fn slide_door(&mut self, y: f32) {
        self.put(0, scaled(5.0, [0.0, y, -5.0]));
    }

    fn pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        buffers: [&wgpu::Buffer; 2],
        clears: bool,
    ) -> wgpu::RenderPass<'e> {
        let projection = buffer(&self.device, &camera(64, 64).projection, Usage::UNIFORM);
        let entries: Vec<_> = (0..)
            .zip(buffers.into_iter().chain([&projection]))
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        let layout = &self.pipeline.get_bind_group_layout(0);
        let group =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        let load = if clears { wgpu::LoadOp::Clear(1.0) } else { wgpu::LoadOp::Load };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.texture.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_index_buffer(
            buffer(&self.device, &[0u32, 1, 2, 2, 1, 3], Usage::INDEX).slice(..),
            wgpu::IndexFormat::Uint32,
        );
        pass
    }

    /// Commits, and records both phases with their draws.
    fn record(&self) -> wgpu::CommandEncoder {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let camera = cullis::Camera { flags: CameraFlags::Y_UP, ..camera(64, 64) };
        let draw = |encoder: &mut wgpu::CommandEncoder, output: Output| {
            let ranges = [self.scene.transforms().unwrap(), output.instances, output.commands];
            let [transforms, list, commands] = ranges.map(|range| self.context.wgpu_buffer(range.buffer).unwrap());
            self.pass(encoder, [&transforms, &list], output.list == List::Early).draw_indexed_indirect(&commands, 0);
        };
        self.scene.commit().unwrap();
        self.context.begin_frame(&Frame::default()).unwrap();
        self.view.cull_early(&Cull { camera, ..cull(&self.outputs) }, &mut encoder).unwrap();
        draw(&mut encoder, self.outputs[0]);
        self.view.cull_late(Some(&self.depth), &mut encoder).unwrap();
        draw(&mut encoder, self.outputs[1]);
        self.context.end_frame().unwrap();
        encoder
    }

    fn submit_and_read_depth(&self, mut encoder: wgpu::CommandEncoder) -> Vec<u8> {
        let copy = buffer(&self.device, &[0u32; 64 * 64], Usage::MAP_READ | Usage::COPY_DST);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
        let to = wgpu::TexelCopyBufferInfo { buffer: &copy, layout };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), to, self.texture.size());
        encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., Result::unwrap);
        self.queue.submit([encoder.finish()]);
        self.context.wait().unwrap();
        copy.get_mapped_range(..).unwrap().to_vec()
    }

    /// A frame, whose depth must be what drawing everything without the library gives.
    #[track_caller]
    fn frame(&self) -> Statistics {
        let drawn = self.submit_and_read_depth(self.record());
        let rows: Vec<_> = self.instances.iter().map(|(_, transform)| host::transform_rows(*transform)).collect();
        let transforms = buffer(&self.device, &rows, Usage::STORAGE);
        let list = buffer(&self.device, &Vec::from_iter(0..rows.len() as u32), Usage::STORAGE);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.pass(&mut encoder, [&transforms, &list], true).draw_indexed(0..6, 0, 0..rows.len() as u32);
        assert!(drawn == self.submit_and_read_depth(encoder), "the depth differs from the unculled depth");
        self.view.statistics().unwrap().unwrap()
    }
}

fn buffer<T: bytemuck::Pod>(device: &wgpu::Device, values: &[T], usage: Usage) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(values),
        usage,
    })
}

#[test]
fn a_wgpu_host_draws_in_two_phases() {
    for plain_kernels in [false, true] {
        let mut host = Host::new(plain_kernels);
        assert!(!host.context.info().first_instance && !host.context.info().timestamps);
        for (y, expected) in [(5.0, [5, 0, 0]), (5.0, [3, 0, 2]), (-5.0, [3, 2, 0]), (-5.0, [3, 0, 2])] {
            host.slide_door(y);
            let found = host.frame();
            assert_eq!([found.drawn_early, found.drawn_late, found.rejected_occlusion], expected, "{found:?}");
        }
    }
}

#[test]
fn a_wgpu_host_drops_its_encoder_and_abandons_the_frame() {
    for plain_kernels in [false, true] {
        let mut host = Host::new(plain_kernels);
        for (round, y) in [5.0, -5.0, 5.0].into_iter().enumerate() {
            host.slide_door(y);
            (0..70 * round).for_each(|index| host.add(at(index as f32 / 10.0, -y, -15.0)));
            drop(host.record());
            host.context.abandon_frame().unwrap();
            let (first, second) = (host.frame(), host.frame());
            assert_eq!((first.frame, first.deferred, first.rejected_frustum), (3 * round as u64 + 2, 0, 1));
            assert_ne!(second.rejected_occlusion, 0);
        }
    }
}

#[test]
fn a_wgpu_hosts_unusable_resources_are_refused_and_its_encoder_stays_good() {
    let mut host = Host::new(false);
    host.slide_door(5.0);
    let refusal = host.context.add_image_layer(&host.texture, 1).unwrap_err();
    assert!(refusal.to_string().contains("layer is 1"), "{refusal}");

    let commands = host.context.add_buffer(&buffer(&host.device, &[0u32; 5], Usage::INDIRECT)).unwrap();
    let mut encoder = host.device.create_command_encoder(&Default::default());
    host.context.begin_frame(&Frame::default()).unwrap();
    let refusal = host.view.cull_early(&cull(&[Output { commands, ..host.outputs[0] }]), &mut encoder).unwrap_err();
    assert!(refusal.to_string().contains("outputs[0].commands.buffer was made without"), "{refusal}");
    host.context.end_frame().unwrap();
    host.queue.submit([encoder.finish()]);
    assert_eq!(host.frame().drawn_early, 5);
}
