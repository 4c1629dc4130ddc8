//! The size test: exact, by threshold, and the settings that turn it off.

use crate::support::{walls::paint_wall, *};
use cullis::{Camera, CameraFlags, InstanceFlags, Occlusion, Viewport};
use host::Topology;

/// Specks a tenth of a pixel wide, one in each of 64 pixels, at every eighth of a pixel. Gives each one's place.
fn specks(world: &mut World, camera: &Camera) -> Vec<[f32; 2]> {
    let quad = world.mesh(&Shape::quad());
    let add = |index: u32| {
        let steps = [index % 8, index / 8].map(|step| step as f32);
        let [x, y] = steps.map(|step| 10.0 + step * 2.125);
        world.add(quad, camera.over(x - 0.04..x + 0.04, y - 0.04..y + 0.04, 10.0));
        steps.map(|step| step / 8.0)
    };
    (0..64).map(add).collect()
}

#[test]
fn exact_size_keeps_just_what_covers_a_sample() {
    let patterns: [&[[f32; 2]]; 2] = [&[[0.5, 0.5]], &[[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]]];
    let viewports = [[0.0, 0.0, 32.0, 32.0], [3.3, 1.6, 30.0, 30.0], [0.0, 32.0, 32.0, -32.0]];
    each_rig(|rig| {
        for (pattern, [x, y, width, height]) in patterns.into_iter().flat_map(|it| viewports.map(|at| (it, at))) {
            for flags in [CameraFlags::empty(), CameraFlags::Y_UP] {
                let viewport = Viewport { x, y, width, height, ..Viewport::default() };
                let camera = Camera { viewport, samples: pattern.len() as u32, flags, ..camera(32, 32) };
                let mut world = World::new(rig);
                let places = specks(&mut world, &camera);
                // A device with no fraction bits may round the viewport, which could put any speck over a sample.
                let bits = if rig.backend.is_d3d12() { 8 } else { rig.gpu.properties().limits.viewport_sub_pixel_bits };
                let is_unsure = x.fract() != 0.0 && bits == 0;
                let covers = |slot: &u32| is_unsure || pattern.contains(&places[*slot as usize]);
                let covering: Vec<_> = (0..64).filter(covers).collect();
                let mut viewer = Viewer::new(&world, camera);
                let culled = viewer.draw(&world);
                assert_eq!(
                    (culled.all, culled.statistics.rejected_size),
                    (covering, if is_unsure { 0 } else { 64 - camera.samples }),
                    "{camera:?}"
                );
                assert_eq!(viewer.drawn.iter().filter(|&&depth| depth < 1.0).count(), pattern.len());
            }
        }
    });
}

#[test]
fn exact_size_knows_each_sample_pattern_that_the_device_draws() {
    each_rig(|rig| {
        for samples in [2, 4, 8, 16].into_iter().filter(|&samples| rig.gpu.supports_depth(Format::D32, samples)) {
            let (mut world, camera) = (World::new(rig), Camera { samples, ..camera(48, 48) });
            let quad = world.mesh(&Shape::quad());
            for index in 0..256 {
                let [x, y] = [index % 16, index / 16].map(|step| 4.0 + step as f32 * 2.0625);
                world.add(quad, camera.over(x - 0.02..x + 0.02, y - 0.02..y + 0.02, 10.0));
            }
            let mut viewer = Viewer::new(&world, camera);
            // The margin for snapping keeps a sample's eight neighbours too.
            assert_eq!(viewer.draw(&world).all.len(), 9 * samples as usize, "{samples} samples");
            assert_eq!(viewer.drawn.iter().filter(|&&depth| depth < 1.0).count(), samples as usize);
        }
    });
}

#[test]
fn exact_size_is_off_where_samples_are_unknown() {
    each_rig(|rig| {
        let (mut world, camera) = (World::new(rig), camera(64, 64));
        let quad = world.mesh(&Shape::quad());
        let mut add = |columns| world.add(quad, camera.over(columns, 20.0..22.0, 50.0));
        let (sliver, hidden, _outside) = (add(50.8..51.2), add(10.0..12.0), add(70.0..72.0));
        let cases = [
            (CameraFlags::empty(), false, &[][..]),
            (CameraFlags::empty(), true, &[sliver]),
            (CameraFlags::CUSTOM_SAMPLES, false, &[sliver]),
            (CameraFlags::CONSERVATIVE, false, &[sliver, hidden]),
        ];
        let mut viewer = Viewer::new(&world, camera);
        paint_wall(&viewer, 10.0, |x, _, _| x >= 32);
        for (flags, no_exact_size, kept) in cases {
            (viewer.cull.camera.flags, viewer.cull.no_exact_size) = (flags, no_exact_size);
            assert_eq!(viewer.settle(&world).all, kept, "{flags:?}");
        }
    });
}

#[test]
fn the_threshold_needs_both_sides_under_it() {
    each_rig(|rig| {
        let (mut world, camera) = (World::new(rig), camera(128, 128));
        let quad = world.mesh(&Shape::quad());
        let mut add = |width: f32, height: f32| world.add(quad, camera.over(9.0..9.0 + width, 9.0..9.0 + height, 10.0));
        let [wide, tall, _small, exempt] = [add(4.05, 1.0), add(1.0, 4.05), add(3.9, 3.9), add(1.0, 1.0)];
        world.edit(exempt, |it| it.flags = InstanceFlags::NO_SIZE);
        let mut viewer = Viewer::new(&world, camera);
        (viewer.cull.min_pixels, viewer.cull.occlusion) = (4.0, Occlusion::Off);
        for (no_exact_size, pixel_margin) in [(false, 0.0), (true, 0.0), (false, 5.0)] {
            (viewer.cull.no_exact_size, viewer.cull.camera.pixel_margin) = (no_exact_size, pixel_margin);
            let culled = viewer.frame(&world);
            assert_eq!((culled.all, culled.statistics.rejected_size), (vec![wide, tall, exempt], 1));
        }
    });
}

#[test]
fn lines_and_points_cover_pixels_however_small() {
    each_rig(|rig| {
        for topology in [Topology::Lines, Topology::Points] {
            let (mut world, camera) = (World::new(rig), camera(64, 64));
            world.topology = topology;
            let line = Shape::new(vec![[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]], vec![0, 1]);
            let line = world.mesh(&Shape { lines_or_points: true, ..line });
            let mut add = |columns, row: f32| world.add(line, camera.over(columns, row..row, 50.0));
            // The third is behind the wall, but for the pixel that it may overhang.
            let seen = [add(40.1..50.9, 10.1), add(40.1..40.2, 20.9), add(31.0..31.8, 30.5)];
            let _hidden_and_outside = (add(10.0..14.0, 10.5), add(70.0..80.0, 10.5));
            let mut viewer = Viewer::new(&world, camera);
            viewer.draw(&world);
            assert!(viewer.drawn.iter().any(|&depth| depth < 1.0));
            paint_wall(&viewer, 10.0, |x, _, _| x >= 32);
            assert_eq!(viewer.settle(&world).all, seen);
        }
    });
}

/// Its determinant and the areas of its faces are all rounding noise, and their ratio must not pass for a thickness.
#[test]
fn a_box_squashed_to_a_line_between_samples_is_too_small() {
    each_rig(|rig| {
        let (mut world, camera, mut random) = (World::new(rig), camera(64, 2048), fastrand::Rng::with_seed(7));
        let cube = world.mesh(&Shape::cube());
        let seen = world.add(cube, at(0.0, 5.0, -10.0));
        for _ in 0..200 {
            // Along the plane through the eye and the edge between two rows.
            let [start, end] = [(20.0, 10.0), (40.0, 14.0)].map(|(x, z)| camera.under([x, 1400.0], z + random.f32()));
            let [x, y, z] = [(); 3].map(|()| ((end - start) * (0.05 + 0.1 * random.f32())).extend(0.0));
            world.add(cube, Mat4::from_cols(x, y, z, start.midpoint(end).extend(1.0)));
        }
        assert_eq!(Viewer::new(&world, camera).draw(&world).all, [seen]);
    });
}
