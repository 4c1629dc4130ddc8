//! Instances that take their transforms, bounds and life from buffers of the host's.

use crate::support::feed::{Feed, MATRICES, Packing};
use crate::support::{cells::with_cells, rng::Draw, target::*, walls::paint_wall, *};
use cullis::{Bounds, ContextOptions, Cull, Detail, Form, InstanceFlags, Occlusion, Shadow, StageResource};
use fastrand::Rng;
use host::{Access, Binding};

/// The same crowd twice: as ordinary instances, and with the last three quarters in two sources.
fn twins(rig: &Rig, count: u32, packing: Packing) -> [World<'_>; 2] {
    let [Crowd { world: mut plain, meshes, .. }, Crowd { world: mut fed, meshes: fed_meshes, .. }] =
        [count, count / 4].map(|it| Crowd::new(rig, it));
    for slots in [count / 4..count / 2, count / 2..count] {
        for slot in slots.clone().filter(|_| packing.bounds) {
            plain.edit(slot, |it| it.bounds = Some(Bounds::from_box([-2.0; 3], [2.0, 2.0 + slot as f32 % 9.0, 2.0])));
        }
        let twin = |mesh| fed_meshes[meshes.iter().position(|&it| it == mesh).unwrap()];
        let instances = slots.map(|slot| plain.instances[&slot].1);
        fed.insert_fed(packing, instances.map(|it| Instance { mesh: twin(it.mesh), ..it }));
    }
    [plain, fed]
}

/// Draws both for some frames, in which instances move, turn inside out, vanish and come back.
fn assert_twins_agree(rig: &Rig, count: u32, packing: Packing, cull: Cull<'static>) {
    let (mut worlds, rng) = (twins(rig, count, packing), &mut Rng::with_seed(3));
    let mut viewers = worlds.each_ref().map(|world| Viewer::new(world, cull.camera));
    for frame in 0..3 {
        let [plain, fed] = [0, 1].map(|at| {
            (viewers[at].cull, viewers[at].wanted.fades) = (cull, cull.detail.is_some());
            // The unculled depth takes no account of receivers or clip planes.
            if at == 0 || cull.shadow.is_some() || cull.camera.clip_planes[0] != [0.0; 4] {
                viewers[at].draw_parts_lossy(&worlds[at])
            } else {
                viewers[at].draw_parts(&worlds[at])
            }
        });
        assert_same(&fed.parts, &plain.parts, (frame, packing));
        assert_same(&fed.all, &plain.all, (frame, packing));
        let (it, mirrored) = (fed.statistics, fed.parts.iter().filter(|it| it.0.mirrored && it.0.value > count / 4));
        assert!(!fed.all.is_empty() && mirrored.count() != 0 && it.rejected_frustum != 0, "{it:?}");
        assert!(frame == 0 || it.uploaded_bytes == 0 || !packing.alive, "{it:?}");
        for _ in 0..30 {
            let (slot, kind, step) = (rng.u32(count / 4..count), rng.u32(0..4), rng.vector(20.0));
            for world in &mut worlds {
                world.edit(slot, |it| match kind {
                    0 => it.transform.x_axis *= -1.0,
                    1 => it.flags.toggle(InstanceFlags::HIDDEN),
                    _ => it.transform.w_axis = (step - 30.0 * Vec3::Z).extend(1.0),
                });
            }
        }
    }
}

fn detailed() -> Cull<'static> {
    Cull { camera: camera(64, 64), detail: Some(Detail { fade: 0.2, ..Detail::default() }), ..Cull::default() }
}

#[test]
fn they_are_culled_as_their_ordinary_twins_in_any_packing() {
    each_rig_and_replay(|rig| {
        for (matrix, at) in MATRICES.into_iter().zip(0..) {
            let packing = Packing { matrix, bounds: at == 1, alive: at % 3 != 0, padding: at / 2 * 3, skew: 21 * at };
            assert_twins_agree(rig, 240, packing, detailed());
        }
    });
}

#[test]
fn so_they_are_in_cells_and_in_a_shadow_view() {
    each_rig_with(with_cells(), |rig| {
        assert_twins_agree(rig, 2200, Packing::alive(), detailed());
        let light = camera(64, 64).looking(vec3(0.0, 45.0, -9.0), vec3(0.0, 0.0, -10.0));
        let shadow = Some(Shadow { viewer: Some(camera(64, 64)), ..Shadow::default() });
        let cull = Cull { camera: light, shadow, occlusion: Occlusion::Off, ..detailed() };
        assert_twins_agree(rig, 300, Packing { bounds: true, ..Packing::alive() }, cull);
    });
}

/// There the kernel that culls also reads the source.
#[test]
fn so_they_are_where_one_source_is_most_of_a_scene_without_cells() {
    each_rig_with(with_cells(), |rig| {
        assert_twins_agree(rig, 130, Packing { bounds: true, skew: 5, ..Packing::alive() }, detailed());
        let mut camera = camera(64, 64);
        assert_twins_agree(rig, 160, Packing::alive(), Cull { camera, ..Cull::default() });
        camera.clip_planes[0] = [0.0, 1.0, 0.0, 12.0];
        assert_twins_agree(rig, 200, Packing::alive(), Cull { camera, ..detailed() });
    });
}

/// Cubes in a row at the depth of `z`, which the index decides.
fn row(world: &mut World, packing: Packing, count: u32, z: impl Fn(u32) -> f32) -> std::ops::Range<u32> {
    let cube = world.mesh(&Shape::cube());
    let bounds = packing.bounds.then(|| Bounds::from_box([-1.0; 3], [1.0; 3]));
    let instance = |index| Instance::new(cube, at(index as f32 / count as f32, 0.0, z(index)));
    world.insert_fed(packing, (0..count).map(|index| Instance { bounds, ..instance(index) }))
}

fn every_other(index: u32) -> f32 {
    if index.is_multiple_of(2) { -9.0 } else { 9.0 }
}

fn open_viewer<'r>(world: &World<'r>) -> Viewer<'r> {
    let viewer = Viewer::new(world, camera(64, 64));
    paint_wall(&viewer, 1.0, |_, _, _| true);
    viewer
}

#[test]
fn a_value_that_is_not_finite_hides_its_instance_and_no_other() {
    for setup in [Setup { replayed: true, ..Setup::default() }, with_cells()] {
        each_rig_with(setup, |rig| {
            let mut world = World::new(rig);
            let packing = Packing { bounds: true, ..Packing::alive() };
            row(&mut world, packing, 400, every_other);
            let bad = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX].map(f32::to_bits);
            let mut spoilt = Vec::from_iter((0..19).flat_map(|word| bad.map(|value| (word, value))));
            // A box that is inside out, and a negative radius.
            spoilt.extend([(12, 2.0), (18, -1.0)].map(|(word, value): (u32, f32)| (word, value.to_bits())));
            (0..).zip(&spoilt).for_each(|(at, &(word, value))| world.feeds[0].write(4 * at, word, &[value]));
            let is_spoilt = |slot: &u32| slot.is_multiple_of(4) && slot / 4 < spoilt.len() as u32;
            let mut viewer = open_viewer(&world);
            let expected = Vec::from_iter((0..400).step_by(2).filter(|slot| !is_spoilt(slot)));
            for form in FORMS {
                let target = world.target(of_form(form));
                viewer.fill([&target]);
                assert_eq!(target.values(), expected, "{form:?}");
            }
            let rows = rig.frame(|recorder| {
                world.scene.upload(recorder.library()).unwrap();
                rig.copy_column(recorder, world.scene.transforms().unwrap())
            });
            let zeroed = (0..400).zip(rows.read::<[u32; 12]>()).filter(|it| it.1 == [0; 12]).map(|it| it.0);
            assert_eq!(Vec::from_iter(zeroed), Vec::from_iter((0..400).filter(is_spoilt)));

            (0..400).filter(is_spoilt).for_each(|slot| world.edit(slot, |_| {}));
            assert_eq!(viewer.frame(&world).all, Vec::from_iter((0..400).step_by(2)));
        });
    }
}

#[test]
fn a_source_can_be_split_swapped_and_lose_instances() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        row(&mut world, Packing::default(), 12, every_other);
        let mut viewer = open_viewer(&world);
        assert_eq!(viewer.frame(&world).all, [0, 2, 4, 6, 8, 10]);
        world.stop_feeding(4..7);
        assert_eq!(viewer.frame(&world).all, [0, 2, 8, 10]);

        let cube = world.instances[&0].1.mesh;
        world.remove(2);
        world.remove(9);
        let newcomers = [9.0, -9.0].map(|z| (world.add(cube, at(0.0, 0.0, z)), z < 0.0));
        let mut expected = Vec::from_iter(newcomers.iter().filter(|it| it.1).map(|it| it.0).chain([0, 8, 10]));
        expected.sort_unstable();
        assert_eq!(viewer.frame(&world).all, expected, "a reused slot has no source");

        let again = world.feeds[0].source;
        world.scene.set_source(world.id(0), 4, Some(&again)).unwrap();
        assert_eq!(viewer.frame(&world).all, expected, "a source that has lost an instance can be set again");

        let other = Feed::new(rig, Packing::alive(), &[9.0, -9.0].map(|z| Instance::new(cube, at(0.0, 0.0, z))));
        world.scene.set_source(world.id(10), 2, Some(&other.source)).unwrap();
        *expected.last_mut().unwrap() = 11;
        assert_eq!(viewer.frame(&world).all, expected);
        world.scene.set_source(world.id(0), 4, None).unwrap();
        assert_eq!(viewer.frame(&world).all, expected[1..]);
        world.feeds.push(other);
    });
}

#[test]
fn a_source_may_be_larger_than_a_binding() {
    let options = ContextOptions { max_binding_bytes: 1 << 20, max_workgroups: 3, ..ContextOptions::default() };
    each_rig_with(Setup { options, ..Setup::default() }, |rig| {
        let mut world = World::new(rig);
        row(&mut world, Packing { padding: 1000, skew: 63, ..Packing::alive() }, 700, every_other);
        assert_eq!(open_viewer(&world).frame(&world).all, Vec::from_iter((0..700).step_by(2)));
    });
}

#[test]
fn a_frame_sends_and_allocates_nothing_and_is_never_reused() {
    watch::each_watched(false, |rig, _| {
        let mut world = World::new(rig);
        row(&mut world, Packing::alive(), 3000, every_other);
        let (mut viewer, target) = (open_viewer(&world), world.target(of_form(Form::Batches)));
        (viewer.cull.unchanged, viewer.cull.occlusion) = (true, Occlusion::Off);
        for slot in (0..10).step_by(2) {
            world.edit(slot, |it| it.flags = InstanceFlags::HIDDEN);
            let outputs = [target.output];
            let allocations = rig.frame(|recorder| {
                let (commands, before) = (recorder.library(), heap::allocations());
                world.scene.commit().unwrap();
                viewer.view.cull_early(&Cull { outputs: &outputs, ..viewer.cull }, commands).unwrap();
                heap::allocations() - before
            });
            let it = viewer.view.statistics().unwrap().unwrap();
            assert_eq!((it.drawn_early, it.reused), (1499 - slot / 2, false));
            assert!(slot == 0 || it.uploaded_bytes == 0, "{it:?}");
            assert!(slot < 6 || allocations == 0, "{allocations}");
        }
    });
}

const MOVE: &str = "
    struct Words { at: array<f32> }
    @group(0) @binding(0) var<storage, read_write> source: Words;
    var<immediate> seen: u32;
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3<u32>) {
        source.at[12u * id.x + 11u] = select(9.0, -9.0, id.x % 4u == seen);
    }";

/// Synchronization validation judges each schedule.
#[test]
fn a_compute_shader_writes_it_before_and_after_with_our_barriers_or_the_declared_ones() {
    for host_barriers in [false, true] {
        let options = ContextOptions { host_barriers, ..ContextOptions::default() };
        each_rig_with(Setup { options, ..Setup::default() }, |rig| {
            let mut world = World::new(rig);
            row(&mut world, Packing::default(), 128, |_| 9.0);
            let (mut viewer, target) = (open_viewer(&world), world.target(of_form(Form::Batches)));
            viewer.cull.occlusion = Occlusion::Off;
            let (kernel, Feed { buffer, source, .. }) = (rig.gpu.kernel(MOVE), &world.feeds[0]);
            for seen in 0..3u32 {
                rig.frame(|recorder| {
                    let accesses = world.scene.accesses().unwrap();
                    let lent = Vec::from_iter(accesses.iter().map(|it| (it.resource, it.reads, it.writes)));
                    let read = (StageResource::Buffer(source.transforms), true, false);
                    assert_eq!(lent, [(StageResource::Scene, true, true), read]);

                    let (whole, bound) = (buffer.host.all(), [Binding::Buffer(buffer.host.all())]);
                    recorder.host().dispatch(&kernel, &bound, &seen.to_ne_bytes(), [2, 1, 1]);
                    if host_barriers {
                        recorder.host().buffer_barrier(whole, Access::COMPUTE, Access::COMPUTE_READ);
                    }
                    let cull = Cull { outputs: &[target.output], ..viewer.cull };
                    viewer.view.cull_early(&cull, recorder.library()).unwrap();
                    if host_barriers {
                        recorder.host().buffer_barrier(whole, Access::COMPUTE_READ, Access::COMPUTE);
                    }
                    recorder.host().dispatch(&kernel, &bound, &9u32.to_ne_bytes(), [2, 1, 1]);
                });
                assert_eq!(target.values(), Vec::from_iter((seen..128).step_by(4)));
            }
        });
    }
}

#[test]
fn after_a_move_to_another_device_they_are_hidden_until_they_get_a_source_again() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        row(&mut world, Packing::default(), 4, every_other);
        let ordinary = world.add(world.instances[&0].1.mesh, at(0.0, 0.0, -9.0));
        let mut viewer = open_viewer(&world);
        assert_eq!(viewer.frame(&world).all, [0, 2, ordinary]);
        world.scene.attach(&without_a_device(ContextOptions::default())).unwrap();
        world.scene.attach(&rig.context).unwrap();
        assert_eq!(viewer.frame(&world).all, [ordinary]);
        world.scene.set_source(world.id(0), 4, Some(&world.feeds[0].source)).unwrap();
        assert_eq!(viewer.frame(&world).all, [0, 2, ordinary]);
    });
}
