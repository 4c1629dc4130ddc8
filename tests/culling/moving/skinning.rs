//! A crowd of which the host skins only the visible, each into vertices of its own.

use crate::support::{rng::Draw, target::*, *};
use cullis::{Form, InstanceData, List, Output};
use fastrand::Rng;
use host::{Access, Binding, Memory, Pass};

const PEOPLE: u32 = 300;

/// A workgroup bends one instance of the list, by less than the mesh's margin.
const SKIN: &str = "
    struct Floats { at: array<f32> }
    struct Words { at: array<u32> }
    struct Pose { list_start: u32, first: u32, count: u32, time: f32 }
    @group(0) @binding(0) var<storage, read> list: Words;
    @group(0) @binding(1) var<storage, read> offsets: Words;
    @group(0) @binding(2) var<storage, read_write> vertices: Floats;
    var<immediate> pose: Pose;
    @compute @workgroup_size(64)
    fn main(@builtin(workgroup_id) entry: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
        let slot = list.at[pose.list_start + entry.x];
        for (var word = 3u * pose.first + thread; word < 3u * (pose.first + pose.count); word += 64u) {
            let rest = vertices.at[word];
            vertices.at[word + 3u * offsets.at[slot]] = rest + 0.25 * sin(f32(slot + word % 3u) + pose.time + 3.0 * rest);
        }
    }";

fn skin_only_the_visible(rig: &Rig, shape: Shape, form: Form) {
    let (mut world, rng, shape) = (World::new(rig), &mut Rng::with_seed(2), Shape { margin: 0.45, ..shape });
    let person = world.mesh(&shape);
    for slot in 0..PEOPLE {
        let place = vec3(rng.within(-30.0..30.0), rng.within(-6.0..6.0), -8.0 - rng.within(0.0..30.0));
        world.add(person, if slot == 0 { scaled(3.0, [0.0, 0.0, -7.0]) } else { scaled(0.6, place.into()) });
    }
    let (part, count) = (world.shape(person).1, shape.positions.len() as u32);
    let offsets = Vec::from_iter((1..=PEOPLE).map(|index| (index * count) as i32));
    let data = InstanceData { vertex_offsets: Some((&offsets).into()), ..InstanceData::default() };
    world.scene.patch_instances(&Vec::from_iter((0..PEOPLE).map(|slot| world.id(slot)))[..], &data).unwrap();

    // Whatever is not skinned in a frame has no area.
    let mut rest = [vec![[0.0; 3]; part.vertex_offset as usize], shape.positions.clone()].concat();
    rest.resize(rest.len() + (PEOPLE * count) as usize, [0.0; 3]);
    let indices = [vec![0; part.first_index as usize], shape.indices.clone()].concat();
    let (kernel, mut viewer) = (rig.gpu.kernel(SKIN), Viewer::new(&world, camera(96, 96)));
    viewer.cull.draws_back_faces = true;
    let [draws, lists] = [form, Form::VisibleList].map(|form| {
        world.scene.commit().unwrap();
        let resize = |sizes: &mut cullis::OutputSizes| sizes.counts *= u64::from(form.is_meshlets());
        [List::Early, List::Late]
            .map(|list| Target::sized(rig, &world.scene, Output { list, ..of_form(form) }, 0, resize))
    });
    let outputs = Vec::from_iter(draws.iter().chain(&lists).map(|it| it.output));
    let (transforms, mut late) = (world.transforms([0.0; 3]), 0);
    for frame in 0..4 {
        viewer.cull.camera = camera(96, 96).posed(at(1.5 * frame as f32, 0.0, 0.0));
        let [ours, reference] = [(); 2].map(|()| rig.gpu.geometry(&rest, &indices));
        let pose = |start: u64| [start as u32 / 4, part.vertex_offset as u32, count, (frame as f32).to_bits()];
        let it = viewer.stages(&outputs, |recorder, phase| {
            let at = usize::from(phase == List::Late);
            let (Target { buffer, output, .. }, column) = (&lists[at], world.scene.vertex_offsets().unwrap());
            let offsets = rig.copy_column(recorder, column);
            let bound = [buffer.host.all(), offsets.all(), ours.positions().all()].map(Binding::Buffer);
            let (pose, size) = (pose(output.instances.offset), buffer.host.range(output.commands.offset, 12));
            recorder.host().dispatch_indirect(&kernel, &bound, bytemuck::bytes_of(&pose), size);
            recorder.host().barrier(Access::COMPUTE, Access::ALL);
            if draws[at].reads_back() {
                recorder.wait();
            }
            let pass = Pass { geometry: &ours, ..viewer.pass(&world, &transforms, at == 0) };
            recorder.host().draw(&pass, |pass| draws[at].draw(pass));
            recorder.host().barrier(Access::ALL, Access::COMPUTE);
        });
        viewer.read_drawn();
        let vertices = ours.positions().read::<[f32; 3]>();
        let skinned = vertices[(part.vertex_offset as u32 + count) as usize..].chunks(count as usize);
        let skinned = skinned.filter(|person| person[0] != [0.0; 3]).count() as u32;
        assert_eq!(skinned, it.drawn_early + it.drawn_late);
        assert!(frame == 0 || it.rejected_occlusion > 20 && it.rejected_frustum > 20 && skinned > 20, "{it:?}");
        late += it.drawn_late;

        let everyone = rig.gpu.buffer_from(&Vec::from_iter(0..PEOPLE), Memory::Host);
        let own_offsets = rig.gpu.buffer_from(&offsets, Memory::Host);
        rig.gpu.run(|commands| {
            let bound = [everyone.all(), own_offsets.all(), reference.positions().all()].map(Binding::Buffer);
            commands.dispatch(&kernel, &bound, bytemuck::bytes_of(&pose(0)), [PEOPLE, 1, 1]);
            commands.barrier(Access::COMPUTE, Access::ALL);
            commands.draw(&Pass { geometry: &reference, ..viewer.pass(&world, &transforms, true) }, |pass| {
                pass.use_list(everyone.all());
                for (slot, offset) in (0..).zip(&offsets) {
                    let indices = part.first_index..part.first_index + part.index_count;
                    pass.direct(indices, part.vertex_offset + offset, slot..slot + 1);
                }
            });
        });
        viewer.assert_drawn(&viewer.depth.host.read(), (frame, form));
    }
    assert_ne!(late, 0, "no frame had anyone to skin late");
}

#[test]
fn no_pixel_is_wrong_with_a_draw_for_each_instance() {
    each_rig_and_replay(|rig| skin_only_the_visible(rig, Shape::cube(), Form::CompactInstances));
}

#[test]
fn nor_with_a_draw_for_each_meshlet() {
    each_rig(|rig| skin_only_the_visible(rig, Shape::cube().split(4), Form::MeshletCommands));
}

#[test]
fn sorted_draws_have_the_offsets_too_and_instanced_ones_leave_them_to_the_shader() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        [-5.0, 5.0, -9.0].into_iter().for_each(|z| _ = world.add(cube, at(0.0, 0.0, z)));
        let data = InstanceData { vertex_offsets: Some((&[-1, 50][..]).into()), ..InstanceData::default() };
        world.scene.patch_instances(&[world.id(0), world.id(1)][..], &data).unwrap();
        let (viewer, base) = (Viewer::new(&world, camera(64, 64)), world.shape(cube).1.vertex_offset as u32);
        viewer.paint(|_, _, _| 1.0);
        for (form, first) in [(Form::Batches, base), (Form::CompactInstances, base - 1), (Form::BackToFront, base - 1)]
        {
            if form == Form::BackToFront {
                world.set_group(0, cullis::GroupFlags::BACK_TO_FRONT);
            }
            let target = world.target(of_form(form));
            viewer.fill([&target]);
            let found = Vec::from_iter(target.draws().iter().map(|it| (it.value, it.part[2])));
            assert_eq!(found, [(0, first), (2, base)], "{form:?}");
        }
    });
}
