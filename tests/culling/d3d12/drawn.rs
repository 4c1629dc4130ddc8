//! One `ExecuteIndirect` for each draw range, whose shader finds its instances through the HLSL include.

use super::support::on_d3d12;
use crate::support::target::{Target, assert_same};
use crate::support::{d3d12::*, *};
use cullis::windows::{Win32::Graphics::Dxgi::Common::*, core::*};
use cullis::{BufferRange, Form, Output};

/// `INPUT` is one of the include's structs, and `TRANSFORM` what is made of it.
const SHADERS: &str = r#"
#define ROOT "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), RootConstants(num32BitConstants=16, b0), SRV(t0)"
cbuffer Constants : register(b0) { float4x4 projection; };
StructuredBuffer<cullis_transform> transforms : register(t0);
cullis_transform of_rows(float4 rows[3]) { cullis_transform it = {rows}; return it; }
cullis_transform unless(bool is_wrong, cullis_transform it) { if (is_wrong) it = (cullis_transform)0; return it; }
[RootSignature(ROOT)] float4 vertex(float3 position : POSITION, INPUT input) : SV_Position {
    precise float4 clip = mul(projection, float4(cullis_transform_point(TRANSFORM, position), 1));
    return clip;
}
[RootSignature(ROOT)] void pixel() {}"#;

/// A struct of the include, the expression for its transform, its elements' names and formats, and its stride.
struct Input(&'static str, &'static str, &'static [(PCSTR, u32, DXGI_FORMAT)], u32);

const SLOT: (PCSTR, u32, DXGI_FORMAT) = (s!("CULLIS_INSTANCE"), 0, DXGI_FORMAT_R32_UINT);
const fn row(index: u32) -> (PCSTR, u32, DXGI_FORMAT) {
    (s!("CULLIS_TRANSFORM"), index, DXGI_FORMAT_R32G32B32A32_FLOAT)
}
const PLAIN: Input = Input("cullis_instance_input", "transforms[input.instance]", &[SLOT], 4);
const FADING: Input = Input(
    "cullis_fading_input",
    "unless(input.fade != 1, transforms[input.instance])",
    &[SLOT, (s!("CULLIS_FADE"), 0, DXGI_FORMAT_R32_FLOAT)],
    8,
);
const MESHLET: Input = Input(
    "cullis_meshlet_input",
    "unless(input.meshlet > 999, transforms[input.instance])",
    &[SLOT, (s!("CULLIS_MESHLET"), 0, DXGI_FORMAT_R32_UINT)],
    8,
);
const GATHERED: Input = Input("cullis_gathered_input", "of_rows(input.rows)", &[row(0), row(1), row(2)], 48);

struct Painter<'a> {
    world: &'a World<'a>,
    camera: cullis::Camera,
    /// The scene's own.
    transforms: ID3D12Resource,
}

impl Painter<'_> {
    /// Gives the depth that `record` draws, with these bytes of `stream` as the vertex buffer of instances.
    fn paint(
        &self,
        input: &Input,
        stream: &ID3D12Resource,
        range: BufferRange,
        record: impl FnOnce(&List),
    ) -> Vec<u32> {
        let (device, &Input(name, transform, elements, stride)) = (&self.world.rig.bridge().device, input);
        let include = include_str!("../../../include/cullis/cullis.hlsl");
        let source = &format!(
            "{include}{}",
            SHADERS.replace("INPUT input", &format!("{name} input")).replace("TRANSFORM", transform)
        );
        let element = |&(name, index, format): &(PCSTR, u32, DXGI_FORMAT), slot: u32| D3D12_INPUT_ELEMENT_DESC {
            SemanticName: name,
            SemanticIndex: index,
            Format: format,
            InputSlot: slot,
            AlignedByteOffset: D3D12_APPEND_ALIGNED_ELEMENT,
            InputSlotClass: D3D12_INPUT_CLASSIFICATION(slot as i32),
            InstanceDataStepRate: slot,
        };
        let mut inputs = vec![element(&(s!("POSITION"), 0, DXGI_FORMAT_R32G32B32_FLOAT), 0)];
        inputs.extend(elements.iter().map(|it| element(it, 1)));

        let (positions, indices) = self.world.positions_and_indices();
        let sizes = [size_of_val(positions) as u32, size_of_val(indices) as u32];
        let (positions, indices) = (device.upload(positions), device.upload(indices));
        let (depth, list) =
            (DepthTexture::new(device, Format::D32, [128, 64], 1), device.list(D3D12_COMMAND_LIST_TYPE_DIRECT));
        depth.write(&[1.0; 128 * 64]);
        let drawing = Drawing { source, inputs: &inputs, compare: D3D12_COMPARISON_FUNC_LESS, sample_mask: !0 };
        // SAFETY: the arguments are those of the root signature, and the buffers outlast the list.
        depth.draw(&list, &drawing, || unsafe {
            let view = |buffer: &ID3D12Resource, offset: u64, size: u32, stride: u32| D3D12_VERTEX_BUFFER_VIEW {
                BufferLocation: buffer.GetGPUVirtualAddress() + offset,
                SizeInBytes: size,
                StrideInBytes: stride,
            };
            let views = [view(&positions, 0, sizes[0], 12), view(stream, range.offset, range.size as u32, stride)];
            let (start, format) = (indices.GetGPUVirtualAddress(), DXGI_FORMAT_R32_UINT);
            list.raw.IASetVertexBuffers(0, Some(&views));
            list.raw.IASetIndexBuffer(Some(&D3D12_INDEX_BUFFER_VIEW {
                BufferLocation: start,
                SizeInBytes: sizes[1],
                Format: format,
            }));
            let matrix = self.camera.vulkan_matrix().to_cols_array();
            list.raw.SetGraphicsRoot32BitConstants(0, 16, matrix.as_ptr().cast(), 0);
            list.raw.SetGraphicsRootShaderResourceView(1, self.transforms.GetGPUVirtualAddress());
            record(&list);
        });
        device.run(list);
        depth.read()
    }

    /// Every part of the instances of these meshes, each by a draw of its own.
    fn unculled(&self, meshes: &[cullis::MeshId]) -> Vec<u32> {
        let count = self.world.instances.len() as u32;
        let slots = self.world.rig.bridge().device.upload(&Vec::from_iter(0..count));
        self.paint(&PLAIN, &slots, BufferRange { size: 4 * u64::from(count), ..Default::default() }, |list| {
            for (&slot, (_, instance)) in self.world.instances.iter().filter(|(_, (_, it))| meshes.contains(&it.mesh)) {
                for it in self.world.parts(instance.mesh).1 {
                    // SAFETY: all state is bound.
                    unsafe { list.raw.DrawIndexedInstanced(it.index_count, 1, it.first_index, it.vertex_offset, slot) };
                }
            }
        })
    }

    fn indirectly(&self, input: &Input, stream: BufferRange, target: &Target) -> Vec<u32> {
        let (bridge, Output { commands, counts, .. }) = (self.world.rig.bridge(), target.output);
        let draw =
            D3D12_INDIRECT_ARGUMENT_DESC { Type: D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED, ..Default::default() };
        let desc =
            D3D12_COMMAND_SIGNATURE_DESC { ByteStride: 20, NumArgumentDescs: 1, pArgumentDescs: &draw, NodeMask: 0 };
        let (buffer, mut signature) = (bridge.twin(commands.buffer), None::<ID3D12CommandSignature>);
        // SAFETY: the description outlives the call.
        unsafe { bridge.device.raw.CreateCommandSignature(&desc, None, &mut signature) }.unwrap();
        self.paint(input, &bridge.twin(stream.buffer), stream, |list| {
            for (range, index) in target.layout.ranges().zip(0..) {
                let (signature, counter) = (signature.as_ref(), (counts.size != 0).then_some(&buffer));
                let (first, count) = (commands.offset + 20 * u64::from(range.first_command), counts.offset + 4 * index);
                // SAFETY: all state is bound, and the commands and the count are within the buffer.
                unsafe { list.raw.ExecuteIndirect(signature, range.command_count, &buffer, first, counter, count) };
            }
        })
    }
}

#[test]
fn every_form_with_a_command_for_each_draw_gives_the_unculled_depth() {
    on_d3d12(Setup::default(), |rig| {
        let mut world = World::new(rig);
        let shapes = [Shape::cube(), Shape::sphere(), Shape { group: 1, ..Shape::cube() }];
        let ordinary = shapes.each_ref().map(|shape| world.mesh(shape));
        let dense = world.mesh(&Shape::sphere().split(16));
        for step in 0..64 {
            let (mesh, x) = (ordinary.get(step % 4).copied().unwrap_or(dense), 1.7 * (step % 32) as f32 - 27.0);
            let flip = Mat4::from_scale(vec3(if step % 5 == 0 { -0.7 } else { 0.7 }, 0.7, 0.7));
            world.add(mesh, at(x, 3.0 * (step / 32) as f32 - 1.0, -8.0 - 0.1 * step as f32) * flip);
        }
        world.scene.commit().unwrap();
        let mut viewer = Viewer::new(&world, camera(128, 64));
        (viewer.cull.draws_back_faces, viewer.cull.occlusion) = (true, cullis::Occlusion::Off);
        let transforms = rig.frame(|recorder| {
            world.scene.upload(recorder.library()).unwrap();
            rig.bridge().scene_resource(&rig.context, world.scene.transforms().unwrap())
        });
        let (painter, gathered) =
            (Painter { world: &world, camera: viewer.cull.camera, transforms }, rig.buffer(1 << 16));
        let whole = [painter.unculled(&ordinary), painter.unculled(&[dense])];
        assert!(whole.iter().all(|depth| depth.iter().filter(|&&it| it != 1f32.to_bits()).count() > 50));

        for (form, input) in [
            (Form::Batches, &PLAIN),
            (Form::CompactBatches, &PLAIN),
            (Form::CompactInstances, &PLAIN),
            (Form::CompactInstances, &FADING),
            (Form::Batches, &GATHERED),
            (Form::MeshletCommands, &MESHLET),
        ] {
            // The control leaves the flag out, so that every command starts at the first element.
            for first_instance in [true, false] {
                let mut target =
                    world.target(Output { form, first_instance, fades: input.0 == FADING.0, ..Output::default() });
                let mut stream = target.output.instances;
                if input.0 == GATHERED.0 {
                    (target.output.gathered, stream) = (gathered.all, gathered.all);
                }
                assert_ne!(viewer.fill([&target]).rejected_frustum, 0);
                let (drawn, whole) =
                    (painter.indirectly(input, stream, &target), &whole[usize::from(form.is_meshlets())]);
                match first_instance {
                    true => assert_same(&drawn, whole, (form, input.0)),
                    false => assert!(drawn != *whole, "{form:?}"),
                }
            }
        }
    });
}
