//! Occlusion of meshlets, and of the nodes of their trees.

use crate::support::{meshlet_viewer::whole, target::assert_same, walls::paint_wall, *};
use cullis::{CameraFlags, InstanceFlags, Occlusion};

const LENDINGS: [Lending; 3] = [Lending::Phases, Lending::Whole, Lending::Every];

/// A door in slot 0, over the middle of a wall of 1,600 meshlets in slot 1. A ball is behind the wall.
fn doorway(rig: &Rig) -> (World<'_>, Viewer<'_>) {
    let mut world = World::new(rig);
    let [door, wall, ball] = [Shape::cube(), Shape::sheet(40, 40), Shape::ball(3, 0.0)].map(|shape| world.mesh(&shape));
    world.add(door, between([-4.0, -4.0, -5.1], [4.0, 4.0, -5.0]));
    world.add(wall, scaled(20.0, [0.0, 0.0, -20.0]));
    world.add(ball, scaled(3.0, [0.0, 0.0, -40.0]));
    let viewer = Viewer::new(&world, camera(128, 128));
    (world, viewer)
}

#[test]
fn no_meshlet_hides_behind_its_own_depth() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let sheet = world.mesh(&Shape::sheet(6, 6));
        for (scale, z) in [(10.0, -10.0), (2.0, -10.0), (1e-2, -10.0), (3.0, -20.0)] {
            world.add(sheet, scaled(scale, [0.0, 0.0, z]));
        }
        for format in [Format::D16, Format::D24, Format::D32].into_iter().filter(|&it| rig.gpu.supports_depth(it, 1)) {
            for flags in [CameraFlags::empty(), CameraFlags::REVERSED_DEPTH] {
                let camera = Optics { flags, ..Optics::default() }.camera(33, 33);
                let mut viewer = Viewer::with_depth(&world, camera, format, [33, 33]);
                // The smallest sheet's spheres stand out of the wall by less than a step of D16.
                viewer.cull.no_exact_size = true;
                viewer.draw_parts(&world);
                for step in 0..3 {
                    viewer.cull.camera = camera.posed(at(0.0, 0.0, step as f32 * 0.377));
                    let kept = viewer.draw_parts_lossy(&world);
                    assert_eq!((kept.early, kept.late), (whole(0..3, 36), vec![]), "{format:?}, {flags:?}, {step}");
                }
            }
        }
    });
}

#[test]
fn meshlets_that_stale_depth_hid_are_drawn_in_that_frame() {
    each_rig(|rig| {
        for (lending, walks) in LENDINGS.into_iter().zip([false, false, true]) {
            let (mut world, mut viewer) = doorway(rig);
            viewer.lending = lending;
            assert_eq!(viewer.draw_parts(&world).of(1).len(), 1600);
            let closed = viewer.draw_parts(&world);
            assert!((576..900).contains(&closed.all.len()) && closed.slots() == [1], "{:?}", closed.statistics);
            if walks {
                viewer.cull.camera = viewer.cull.camera.posed(at(0.0, 0.0, -6.0));
            } else {
                world.edit(0, |it| it.flags = InstanceFlags::HIDDEN);
            }
            let (opening, open) = (viewer.draw_parts(&world), viewer.draw_parts(&world));
            assert!(opening.statistics.meshlets.drawn_late > 600, "{:?}", opening.statistics);
            assert!(walks || opening.of(1).len() == 1600 && open.of(1).len() == 1600);
        }
    });
}

#[test]
fn a_mesh_hides_its_own_meshlets_and_shows_them_as_it_turns() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let inner = Shape::ball(4, 0.05).moved(Vec3::NEG_Z * 2.5);
        let mesh = world.compound(Mesh::of([Shape::ball(6, 0.05), inner]));
        let mut viewer = Viewer::new(&world, camera(128, 128));
        viewer.rebuilds = true;
        world.add(mesh, at(0.0, 0.0, -1.8));
        let behind = |list: &[[u32; 2]]| list.iter().filter(|pair| pair[1] >= 216).count();
        assert_ne!(behind(&viewer.draw_parts(&world).all), 0);
        assert_eq!(behind(&viewer.draw_parts(&world).all), 0);
        let late = (1..5).map(|step| {
            world.edit(0, |it| it.transform = at(step as f32, 0.0, -1.8) * Mat4::from_rotation_y(step as f32 * 0.3));
            behind(&viewer.draw_parts(&world).late)
        });
        assert_ne!(late.sum::<usize>(), 0);
    });
}

/// Meshlets in four stripes of the screen and a fifth outside it, and for each, its stripe.
fn stripes(camera: &cullis::Camera, count: u32) -> (Shape, Vec<u32>) {
    let mut random = fastrand::Rng::with_seed(count.into());
    let stripes = Vec::from_iter((0..count).map(|_| random.u32(..5)));
    let place = |&stripe: &u32| {
        let pixel = [stripe as f32 * 64.0 + 24.0 + 16.0 * random.f32(), 24.0 + 16.0 * random.f32()];
        scaled(1.2, camera.under(pixel, 50.0).into())
    };
    (Shape::quads(Vec::from_iter(stripes.iter().map(place))), stripes)
}

#[test]
fn both_phases_find_exactly_the_meshlets_of_open_stripes() {
    each_rig(|rig| {
        for count in [20, 700, 40_000] {
            let (mut world, camera) = (World::new(rig), camera(256, 64));
            let (shape, stripes) = stripes(&camera, count);
            let mesh = world.mesh(&shape);
            world.add(mesh, Mat4::IDENTITY);
            let mut viewer = Viewer::new(&world, camera);
            let within = |mask: u32| {
                Vec::from_iter((0..count).filter(|&at| mask >> stripes[at as usize] & 1 != 0).map(|at| [0, at]))
            };
            let mut was_open = 0b1111;
            // After a frame with none open, the late stage finds the instance itself.
            for (open, lending) in [0b0011, 0b0110, 0b1100, 0b0001, 0, 0b1010].into_iter().zip(LENDINGS.iter().cycle())
            {
                paint_wall(&viewer, 10.0, |x, _, _| open >> (x / 64) & 1 != 0);
                viewer.lending = *lending;
                let kept = viewer.frame_parts(&world);
                assert_same(&kept.all, &within(was_open | open), (count, open, kept.statistics));
                assert!(*lending == Lending::Whole || kept.late == within(open & !was_open), "{:?}", kept.statistics);
                was_open = open;
            }
        }
    });
}

#[test]
fn hidden_nodes_are_rejected_whole() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let sheet = world.mesh(&Shape::sheet(128, 128));
        world.add(sheet, scaled(50.0, [0.0, 0.0, -50.0]));
        let mut viewer = Viewer::new(&world, camera(256, 256));
        paint_wall(&viewer, 10.0, |x, y, _| x < 32 && y < 32);
        viewer.frame_parts(&world);
        let kept = viewer.frame_parts(&world);
        assert!((256..600).contains(&kept.all.len()), "{:?}", kept.statistics);
        assert!((1..3000).contains(&kept.statistics.meshlets.rejected_occlusion), "{:?}", kept.statistics);
    });
}

#[test]
fn last_frame_occlusion_of_meshlets_is_one_frame_late() {
    each_rig(|rig| {
        let (mut world, mut viewer) = doorway(rig);
        viewer.cull.occlusion = Occlusion::LastFrame;
        viewer.draw_parts(&world);
        let closed = viewer.draw_parts(&world);
        assert!(
            closed.all.len() < 900 && closed.statistics.meshlets.rejected_occlusion != 0,
            "{:?}",
            closed.statistics
        );
        world.edit(0, |it| it.flags = InstanceFlags::HIDDEN);
        assert_eq!(viewer.draw_parts_lossy(&world).early, closed.all);
        assert_eq!(viewer.draw_parts(&world).of(1).len(), 1600);
    });
}

#[test]
fn meshlets_are_not_deferred_after_a_cut_or_where_occlusion_is_off() {
    each_rig(|rig| {
        let changes: [fn(&mut World, &mut Viewer); 3] = [
            |_, viewer| viewer.cull.camera_cut = true,
            |_, viewer| viewer.cull.occlusion = Occlusion::Off,
            |world, _| world.edit(1, |it| it.flags = InstanceFlags::NO_OCCLUSION),
        ];
        let (mut world, mut viewer) = doorway(rig);
        let usual = viewer.cull;
        for change in changes {
            viewer.cull = usual;
            viewer.draw_parts_lossy(&world);
            assert!(viewer.draw_parts_lossy(&world).all.len() < 900);
            change(&mut world, &mut viewer);
            assert_eq!(viewer.draw_parts_lossy(&world).early[..1600], whole([1], 1600));
        }
    });
}
