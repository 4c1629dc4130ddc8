//! Scenes large enough for many workgroups to race, on each path that the chain takes by size.

use crate::support::{walls::paint_wall, *};
use cullis::{Bounds, ContextOptions, InstanceData, MeshDesc, Part, Transforms};

const STRIPES: u32 = 4;

/// Scatters boxes over four stripes of the screen and a fifth outside it, then opens a wall over other stripes in each
/// frame. Both phases must find exactly the boxes of the open stripes.
fn stripes_show_exactly(rig: &Rig, count: u32, mesh_count: u32, reserved_meshes: u32) {
    let (world, camera) = (World::new(rig), camera(256, 64));
    world.scene.reserve(count, reserved_meshes).unwrap();
    let desc = MeshDesc {
        bounds: Bounds::from_box([-1.0; 3], [1.0; 3]),
        parts: &[Part::default(), Part { group: 1, ..Part::default() }],
        ..MeshDesc::default()
    };
    let meshes: Vec<_> = (0..mesh_count).map(|_| world.scene.create_mesh(&desc).unwrap()).collect();

    let mut random = fastrand::Rng::with_seed(count.into());
    let stripes: Vec<u32> = (0..count).map(|_| random.u32(..=STRIPES)).collect();
    let place = |&stripe: &u32| {
        let pixel = [stripe as f32 * 64.0 + 24.0 + 16.0 * random.f32(), 16.0 + 32.0 * random.f32()];
        // A flat box cannot be settled by its sphere, and a mirrored one has a bin of its own.
        let size = vec3(if random.u8(..8) == 0 { -0.4 } else { 0.4 }, 1.6, if random.bool() { 0.4 } else { 0.0 });
        (Mat4::from_translation(camera.under(pixel, 50.0)) * Mat4::from_scale(size)).to_cols_array()
    };
    let transforms: Vec<_> = stripes.iter().map(place).collect();
    let chosen: Vec<_> = (0..count).map(|_| meshes[random.usize(..meshes.len())]).collect();
    let data = InstanceData {
        meshes: Some((&chosen).into()),
        transforms: Some(Transforms::Columns4x4((&transforms).into())),
        ..InstanceData::default()
    };
    world.scene.create_instances(count, &data).unwrap();

    let mut viewer = Viewer::new(&world, camera);
    viewer.cull.no_exact_size = true;
    let within = |mask: u32| Vec::from_iter((0..count).filter(|&slot| mask >> stripes[slot as usize] & 1 != 0));
    let mut was_open = (1 << STRIPES) - 1;
    let frames =
        [(0b0011, Lending::Phases), (0b0110, Lending::Phases), (0b1100, Lending::Whole), (0b0001, Lending::Every)];
    for (open, lending) in frames {
        paint_wall(&viewer, 10.0, |x, _, _| open >> (x / 64) & 1 != 0);
        viewer.lending = lending;
        let culled = viewer.frame(&world);
        assert!(culled.all == within(was_open | open), "{lending:?}: {:?}", culled.statistics);
        assert!(lending == Lending::Whole || culled.late == within(open & !was_open), "{:?}", culled.statistics);
        was_open = open;
    }
}

#[test]
fn the_largest_fused_scene() {
    each_rig(|rig| stripes_show_exactly(rig, 1 << 16, 100, 0));
}

#[test]
fn a_fused_scene_with_more_bins_than_threads() {
    each_rig(|rig| stripes_show_exactly(rig, 10_000, 500, 0));
}

#[test]
fn several_slots_a_thread_with_more_bins_than_a_workgroup_counts() {
    let options = ContextOptions { cell_threshold: u32::MAX, ..ContextOptions::default() };
    each_rig_with(Setup { options, ..Setup::default() }, |rig| stripes_show_exactly(rig, 400_001, 700, 0));
}

#[test]
fn cells_with_more_bins_than_a_workgroup_counts() {
    each_rig(|rig| stripes_show_exactly(rig, 100_001, 700, 0));
}

#[test]
fn bins_and_ranks_that_do_not_fit_one_word() {
    each_rig(|rig| stripes_show_exactly(rig, 70_000, 1, 20_000));
}
