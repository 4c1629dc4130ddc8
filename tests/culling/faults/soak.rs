//! Frame after frame of churn, resizes and mesh replacement, in which memory must not creep.

use crate::support::model::{Model, Place, cube, cull};
use crate::support::watch::{each_watched, watch};
use crate::support::*;
use cullis::{Cull, Frame, MeshDesc, Meshlets, Output, Part, Strided, View};
use fastrand::Rng;
use std::collections::VecDeque;

const POPULATION: usize = 1500;
const SLOTS: u32 = 3 * POPULATION as u32;
const LATENCY: usize = 3;
/// Every so many frames, one is held against the model and memory is measured.
const ROUND: u64 = 25;

fn frames() -> u64 {
    std::env::var("CULLIS_TEST_FRAMES").map_or(500, |count| count.parse().expect("CULLIS_TEST_FRAMES is a count"))
}

fn churn(model: &mut Model, rng: &mut Rng) {
    let slots = Vec::from_iter(model.items.keys().copied());
    let mut some = rng.choose_multiple(slots, 60);
    rng.shuffle(&mut some);
    let leaving = rng.usize(0..20);
    model.remove(some[40..40 + leaving].iter().copied());
    model.put(&some[..30], Place::mixed(rng.u32(..)), rng.bool());
    model.set_mesh(&some[30..35], rng.usize(0..model.meshes.len()));
    model.name(&some[35..40], rng.u32(1 << 20..));
    while model.items.len() < POPULATION {
        model.add(rng.usize(0..model.meshes.len()), rng.u32(1..4), Place::mixed);
    }
    if rng.u32(0..8) == 0 {
        let groups = Vec::from_iter((0..rng.u32(1..4)).map(|_| rng.u32(0..6)));
        model.replace_mesh(rng.usize(0..model.meshes.len()), &groups);
    }
}

/// Gives the bytes on the CPU's heap and those that `on_gpu` counts, at the end of each round.
fn soak(rig: &Rig, on_gpu: impl Fn() -> u64) -> Vec<[u64; 2]> {
    let (mut sizes, mut rng) = (Vec::with_capacity((frames() / ROUND) as usize), Rng::with_seed(1));
    let (start, mut model) = (heap::live_bytes(), Model::mixed(rig, POPULATION as u32));
    // Ranges come and single instances go, which leaves holes. Slots must not outgrow this, however long it lasts.
    model.scene.reserve(SLOTS, 0).unwrap();
    (1..8).for_each(|group| _ = model.add_mesh(&[group % 6]));
    let (lent, depth) = (rig.buffer(4 << 16), rig.depth(Format::D32, [160, 160], 1));
    rig.gpu.run(|commands| commands.clear_depth(&depth.host, 0.99));
    let [first, second] = [0, 2].map(|at: u64| {
        let [commands, instances] = [at, at + 1].map(|at| lent.range(at << 16, 1 << 16));
        [Output { commands, instances, ..Output::default() }]
    });
    let (ranges, sphere) = (Vec::from_iter((0..200).map(|at| [3 * at, 3])), [0.0, 0.0, 0.0, 1.0]);
    let (mut dense, mut resized) = (VecDeque::new(), View::new(&model.scene, &Default::default()).unwrap());
    let (mut in_flight, mut last_slot) = (VecDeque::new(), 0);

    for frame in 1..=frames() {
        churn(&mut model, &mut rng);
        last_slot = last_slot.max(*model.items.last_key_value().unwrap().0);
        let (index_ranges, spheres) = ((&ranges).into(), Strided::repeat(&sphere));
        let meshlets = &[Meshlets { count: rng.u32(1..200), index_ranges, spheres, ..Meshlets::default() }];
        dense.push_back(model.scene.create_mesh(&MeshDesc { meshlets, ..cube(&[Part::default()]) }).unwrap());
        if dense.len() > 20 {
            model.scene.destroy_mesh(dense.swap_remove_back(rng.usize(0..20)).unwrap()).unwrap();
        }
        if rng.u32(0..40) == 0 {
            resized = View::new(&model.scene, &Default::default()).unwrap();
        }
        if frame % ROUND == 0 {
            in_flight.clear();
            let statistics = model.check();
            assert!(statistics.drawn_early != 0 && statistics.rejected_frustum != 0, "{statistics:?}");
            watch(|watch| watch.labels.clear());
            sizes.push([(heap::live_bytes() - start) as u64, on_gpu()]);
            continue;
        }

        if in_flight.len() == LATENCY {
            in_flight.pop_front();
        }
        model.scene.commit().unwrap();
        rig.context.begin_frame(&Frame { latency: LATENCY as u32, timed: rng.bool(), ..Frame::default() }).unwrap();
        let mut recorder = rig.recorder();
        model.stages(&mut recorder, &first);
        let camera = camera(rng.u32(1..=160), rng.u32(1..=160));
        resized.cull_early(&Cull { camera, ..cull(&second) }, recorder.library()).unwrap();
        resized.cull_late(Some(&depth.depth), recorder.library()).unwrap();
        rig.context.end_frame().unwrap();
        if rng.u32(0..50) == 0 {
            model.abandon_newest();
        } else {
            in_flight.push_back(recorder.submit());
        }
    }
    println!("{POPULATION} instances reached slot {last_slot}");
    assert!(last_slot < SLOTS);
    sizes
}

/// Capacities follow the greatest need so far, which chance raises a little now and then.
fn assert_flat(sizes: &[[u64; 2]]) {
    let quarters = sizes.chunks_exact(sizes.len() / 4);
    let most = Vec::from_iter(quarters.map(|it| [0, 1].map(|side| it.iter().map(|size| size[side]).max().unwrap())));
    println!("{} frames; the most bytes on the CPU and the GPU in each quarter: {most:?}", frames());
    assert!((0..2).all(|side| most[3][side] <= most[1][side] + most[1][side] / 20), "{most:?}");
}

#[test]
fn memory_is_flat_on_the_hosts_device() {
    each_watched(false, |rig, _| {
        // The second run is with cells, and not with the plain kernels.
        if !rig.context.info().tuned_kernels {
            rig.context = crate::support::watch::counted(&rig.gpu, &crate::support::cells::with_cells().options);
        }
        assert_flat(&soak(rig, || watch(|watch| watch.live_sizes.iter().sum())));
    });
}

#[test]
fn memory_is_flat_on_the_librarys_own_device() {
    let rig = Rig::open(Backend::Own, Setup::default());
    let device = rig.context.wgpu_device().unwrap().0;
    assert_flat(&soak(&rig, || device.generate_allocator_report().unwrap().total_allocated_bytes));
}
