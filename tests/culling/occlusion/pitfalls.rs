//! Kinds of occlusion fault that have shipped in real engines.

use crate::support::walls::{assert_gap_shows, paint_wall};
use crate::support::{scenes::doorway, *};
use cullis::{Camera, CameraFlags, Viewport};

#[test]
fn the_last_rows_of_an_odd_size_count() {
    each_rig(|rig| {
        let (mut world, camera) = (World::new(rig), camera(1920, 1080));
        let cube = world.mesh(&Shape::cube());
        let seen = world.add(cube, camera.over(900.0..940.0, 1040.0..1080.0, 50.0));
        world.add(cube, camera.over(900.0..940.0, 1000.0..1040.0, 50.0));
        assert_gap_shows(&world, &mut Viewer::new(&world, camera), |_, y, _| y >= 1072, &[seen]);
    });
}

#[test]
fn a_hole_at_any_pixel_of_a_tiny_image_counts() {
    each_rig(|rig| {
        for [width, height] in [[5, 5], [7, 3], [1, 9], [1, 1]] {
            let (mut world, camera) = (World::new(rig), camera(width, height));
            let quad = world.mesh(&Shape::quad());
            let whole = world.add(quad, camera.over(0.0..width as f32, 0.0..height as f32, 50.0));
            let pixels = (0..width * height).map(|index| [index % width, index / width]);
            let behind = |pixel: [u32; 2]| {
                let [x, y] = pixel.map(|at| at as f32);
                (pixel, world.add(quad, camera.over(x + 0.25..x + 0.75, y + 0.25..y + 0.75, 50.0)))
            };
            let specks: Vec<_> = pixels.map(behind).collect();
            let mut viewer = Viewer::new(&world, camera);
            viewer.frame(&world);
            for (hole, speck) in specks {
                paint_wall(&viewer, 10.0, |x, y, _| [x, y] == hole);
                let (late, early) = (viewer.frame(&world).all, viewer.frame(&world).early);
                let shows = |list: &[u32]| list.contains(&whole) && list.contains(&speck);
                assert!(shows(&late) && shows(&early), "{hole:?} of {width} x {height}: {late:?}, {early:?}");
            }
            paint_wall(&viewer, 10.0, |_, _, _| false);
            assert_eq!(viewer.settle(&world).all, []);
        }
    });
}

#[test]
fn a_hole_in_any_corner_reaches_every_level() {
    each_rig(|rig| {
        for [width, height] in [[65, 63], [129, 257], [513, 259], [2051, 5], [3, 1027]] {
            let camera = Optics::default().camera(width, height);
            let mut world = World::new(rig);
            let quad = world.mesh(&Shape::quad());
            let mut viewer = Viewer::new(&world, camera);
            for corner in [[0, 0], [width - 1, 0], [0, height - 1], [width - 1, height - 1]] {
                let [x, y] = corner.map(|at| at as f32 + 0.5);
                let around = |reach: f32| camera.over(x - reach..x + reach, y - reach..y + reach, 50.0);
                let seen: Vec<_> = (0..13).map(|level| world.add(quad, around(0.4 * 2f32.powi(level)))).collect();
                let (x, y) = (width as f32 / 2.0, height as f32 / 2.0);
                let control = world.add(quad, camera.over(x - 1.0..x + 1.0, y - 1.0..y + 1.0, 50.0));
                let mut sorted = seen.clone();
                sorted.sort_unstable();
                assert_gap_shows(&world, &mut viewer, |x, y, _| [x, y] == corner, &sorted);
                seen.into_iter().chain([control]).for_each(|slot| world.remove(slot));
            }
        }
    });
}

#[test]
fn every_texel_under_the_rectangle_is_read() {
    each_rig(|rig| {
        let camera = camera(1024, 1024);
        let gaps = [(496.0..520.0, 512..1024), (15.0..45.0, 15..16), (15.0..45.0, 30..31)];
        for (columns, open) in gaps {
            let mut world = World::new(rig);
            let cube = world.mesh(&Shape::cube());
            let seen = world.add(cube, camera.over(columns, 500.0..520.0, 50.0));
            world.add(cube, camera.over(200.0..230.0, 500.0..520.0, 50.0));
            let mut viewer = Viewer::new(&world, camera);
            assert_gap_shows(&world, &mut viewer, |x, _, _| open.contains(&x), &[seen]);
            paint_wall(&viewer, 10.0, |_, _, _| false);
            assert_eq!(viewer.settle(&world).all, []);
        }
    });
}

#[test]
fn boxes_through_the_near_plane_are_kept() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let through = world.add(cube, between([1.0, -1.0, -10.0], [2.0, 1.0, 1.0]));
        let around = world.add(cube, scaled(50.0, [0.0; 3]));
        world.add(cube, between([1.0, -1.0, -20.0], [2.0, 1.0, -15.0]));
        for flags in [CameraFlags::empty(), CameraFlags::REVERSED_DEPTH] {
            let mut viewer = Viewer::new(&world, Optics { flags, ..Optics::default() }.camera(1024, 1024));
            paint_wall(&viewer, 0.5, |x, _, _| x >= 640);
            assert_eq!(viewer.settle(&world).all, [through, around]);
        }
    });
}

#[test]
fn a_sphere_off_the_axis_is_wider_than_one_on_it() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let sphere = world.mesh(&Shape::sphere());
        let seen = world.add(sphere, at(8.0, 0.0, -10.0));
        world.add(sphere, at(5.0, 0.0, -10.0));
        let mut viewer = Viewer::new(&world, camera(1024, 1024));
        paint_wall(&viewer, 2.0, |x, _, _| x as f32 + 0.5 >= 512.0 * 1.92);
        let culled = viewer.settle(&world);
        assert_eq!((culled.early, culled.late), (vec![seen], vec![]));
    });
}

/// A wall that fills the view, a decal in its plane, and a box behind. The first two are slots 0 and 1.
fn wall_and_decal(rig: &Rig) -> World<'_> {
    let mut world = World::new(rig);
    let quad = world.mesh(&Shape::quad());
    world.add(quad, scaled(40.0, [0.0, 0.0, -10.0]));
    world.add(quad, at(1.0, 2.0, -10.0));
    world.add(quad, scaled(3.0, [0.0, 0.0, -20.0]));
    world
}

fn depth_formats(rig: &Rig) -> impl Iterator<Item = Format> {
    [Format::D16, Format::D24, Format::D32].into_iter().filter(|&format| rig.gpu.supports_depth(format, 1))
}

#[test]
fn nothing_hides_behind_its_own_depth() {
    each_rig(|rig| {
        let world = wall_and_decal(rig);
        for format in depth_formats(rig) {
            let mut viewer = Viewer::with_depth(&world, camera(33, 33), format, [33, 33]);
            viewer.draw(&world);
            for frame in 1..100 {
                let culled = viewer.draw_lossy(&world);
                assert_eq!((culled.early, culled.late), (vec![0, 1], vec![]), "{format:?}, frame {frame}");
            }
        }
    });
}

#[test]
fn nothing_hides_itself_whichever_way_the_depth_rounds() {
    each_rig(|rig| {
        let world = wall_and_decal(rig);
        for format in depth_formats(rig) {
            for flags in [CameraFlags::empty(), CameraFlags::REVERSED_DEPTH] {
                let camera = Optics { flags, ..Optics::default() }.camera(33, 33);
                let mut viewer = Viewer::with_depth(&world, camera, format, [33, 33]);
                viewer.draw_lossy(&world);
                for step in 0..12 {
                    viewer.cull.camera = camera.posed(at(0.0, 0.0, step as f32 * 0.377));
                    let culled = viewer.draw_lossy(&world);
                    assert_eq!((culled.early, culled.late), (vec![0, 1], vec![]), "{format:?}, {flags:?}, {step}");
                }
            }
        }
    });
}

#[test]
fn what_stale_depth_hid_is_drawn_in_that_frame() {
    each_rig_and_replay(|rig| {
        for deletes in [true, false] {
            let (mut world, mut viewer) = doorway(rig);
            assert_eq!(viewer.draw(&world).early, [0, 1, 2, 3]);
            assert_eq!(viewer.draw(&world).all, [0, 2]);
            if deletes {
                world.remove(0);
            } else {
                viewer.cull.camera = viewer.cull.camera.posed(at(0.0, 0.0, -6.0));
            }
            let culled = viewer.draw(&world);
            assert_eq!((culled.early, culled.late), (vec![2], vec![1]));
        }
    });
}

#[test]
fn a_resized_view_ends_as_a_fresh_one() {
    each_rig(|rig| {
        let (world, mut viewer) = doorway(rig);
        viewer.rebuilds = true;
        let mut resize = |width: u32, height: u32| {
            viewer.cull.camera = camera(width, height);
            if width == 0 {
                return viewer.frame(&world);
            }
            viewer.depth = rig.depth(Format::D32, [width, height], 1);
            viewer.draw(&world);
            viewer.draw(&world)
        };
        assert_eq!(resize(1920, 1080).all, [0, 2]);
        assert_eq!(resize(0, 0).all, []);
        assert!(resize(1, 1).keeps(0));
        let resized = resize(1281, 721);

        let mut fresh = Viewer::new(&world, camera(1281, 721));
        fresh.draw_lossy(&world);
        assert_eq!((fresh.draw_lossy(&world).all, resized.all), (vec![0, 2], vec![0, 2]));
        assert!(fresh.drawn == viewer.drawn);
    });
}

#[test]
fn depth_outside_the_viewport_hides_nothing() {
    each_rig(|rig| {
        let camera = Camera { viewport: Viewport { x: 960.0, ..Viewport::new(960, 1080) }, ..camera(960, 1080) };
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let all = [940.0..962.0, 960.0..970.0, 1400.0..1500.0, 1900.0..1920.0]
            .map(|columns| world.add(cube, camera.over(columns, 500.0..520.0, 50.0)));
        let mut viewer = Viewer::new(&world, camera);
        paint_wall(&viewer, 1.0, |x, _, _| x >= 960);
        assert_eq!(viewer.settle(&world).early, all);
        paint_wall(&viewer, 1.0, |x, _, _| x < 960);
        assert_eq!(viewer.settle(&world).all, []);
    });
}

#[test]
fn one_open_sample_of_a_multisampled_pixel_counts() {
    each_rig_and_replay(|rig| {
        let camera = Camera { samples: 4, ..camera(70, 50) };
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let seen = world.add(cube, camera.over(41.0..42.0, 23.0..24.0, 50.0));
        world.add(cube, camera.over(21.0..22.0, 23.0..24.0, 50.0));
        for format in [Format::D32, Format::D24S8, Format::D16] {
            if rig.gpu.supports_depth(format, 4) {
                let mut viewer = Viewer::with_depth(&world, camera, format, [70, 50]);
                for open in 0..4 {
                    assert_gap_shows(&world, &mut viewer, |x, y, sample| (x, y, sample) == (41, 23, open), &[seen]);
                }
            }
        }
    });
}
