//! Linear and logarithmic depth, which the host's shaders write.

use crate::support::{cells::with_cells, errors::refused, meshlet_viewer::Kept, rng::Draw, *};
use cullis::{
    BufferRange, Camera, CameraFlags, Cull,
    DepthEncoding::{self, *},
    ErrorKind::InvalidArgument,
    Fate, Occlusion, Viewport,
};
use fastrand::Rng;
use std::collections::BTreeSet;

const REVERSED: CameraFlags = CameraFlags::REVERSED_DEPTH;
const OUTERRA: DepthEncoding = Logarithmic { near: 0.0, far: 1e4, factor: 0.0 };
const LINEAR: DepthEncoding = Linear { near: 0.0, far: 1e4 };

/// What a shader without rounding would write.
fn encode(camera: &Camera, w: f64) -> f64 {
    let share = match camera.depth_encoding {
        Linear { near, far } => (w - f64::from(near)) / (f64::from(far) - f64::from(near)),
        Logarithmic { near, far, factor } => {
            let factor = if factor == 0.0 { 1.0 } else { f64::from(factor) };
            let log = |w: f64| (factor * (w - f64::from(near)).max(0.0)).ln_1p();
            log(w) / log(far.into())
        }
        _ => return camera.depth_at(w as f32).into(),
    };
    if camera.flags.contains(REVERSED) { 1.0 - share.clamp(0.0, 1.0) } else { share.clamp(0.0, 1.0) }
}

/// The projection runs forwards from 0.1 to `far`, whatever the flags.
fn declaring(depth_encoding: DepthEncoding, flags: CameraFlags, far: f64) -> Camera {
    Camera { depth_encoding, flags, ..Optics { far, ..Optics::default() }.camera(64, 64) }
}

/// A wall at `distance`, in the columns before `end`.
fn paint_wall(viewer: &Viewer, distance: f64, end: u32) {
    let camera = viewer.cull.camera;
    viewer.paint(|x, _, _| if x < end { encode(&camera, distance) as f32 } else { camera.far_depth() });
}

/// A square that faces the eye, about a column of a view 64 pixels wide.
fn square(column: f32, distance: f32) -> Mat4 {
    scaled(0.05 * distance, [(column / 32.0 - 1.0) * distance, 0.0, -distance])
}

#[test]
fn a_surface_is_not_hidden_by_its_own_depth_however_that_was_rounded() {
    let encodings = [
        (OUTERRA, [0.2, 30.0, 8e3]),
        (Logarithmic { near: 0.0, far: 1e13, factor: 1.0 }, [0.5, 6e6, 1e12]),
        (Logarithmic { near: 0.0, far: 1e7, factor: 0.001 }, [100.0, 1e3, 5e6]),
        (Logarithmic { near: 0.1, far: 1e10, factor: 1.0 }, [0.3, 100.0, 1e9]),
        (Logarithmic { near: 0.01, far: 1e9, factor: 100.0 }, [0.02, 1.0, 1e8]),
        (LINEAR, [20.0, 700.0, 8e3]),
        (Linear { near: 50.0, far: 90.0 }, [50.0, 60.0, 80.0]),
    ];
    each_rig(|rig| {
        for (encoding, distances) in encodings {
            let mut world = World::new(rig);
            let quad = world.mesh(&Shape::quad());
            let slots = [0, 1, 2].map(|index| {
                let (column, distance) = (12.0 + 20.0 * index as f32, distances[index]);
                [1.0, 1.002, 1.1].map(|behind| world.add(quad, square(column, distance * behind)))
            });
            let formats = [(Format::D32, 1), (Format::D32, 4), (Format::D24, 1), (Format::D16, 1)];
            for ((format, samples), flags) in
                formats.into_iter().flat_map(|it| [(it, REVERSED), (it, CameraFlags::empty())])
            {
                if !rig.gpu.supports_depth(format, samples) {
                    continue;
                }
                let camera = Camera { samples, ..declaring(encoding, flags, f64::INFINITY) };
                let mut viewer = Viewer::with_depth(&world, camera, format, [64, 64]);
                viewer.paint(|x, _, _| {
                    let depth = encode(&camera, distances[(x.clamp(4, 59) as usize - 4) / 20].into());
                    let share = if flags == REVERSED { 1.0 - depth } else { depth };
                    // Two logarithms that each err by 2^-21, as Direct3D allows, and a division by 2.5 ULP.
                    let (log_error, quotient_error) = (2f64.powi(-21), 2.5 * f64::from(f32::EPSILON));
                    let error = match encoding {
                        Logarithmic { far, factor, .. } => {
                            let octaves = f64::from(far * if factor == 0.0 { 1.0 } else { factor }).log2();
                            share * (2.0 * log_error + quotient_error) + log_error / octaves
                        }
                        _ => share * quotient_error,
                    };
                    (if flags == REVERSED { depth + error } else { depth - error }).clamp(0.0, 1.0) as f32
                });
                let culled = viewer.settle(&world);
                for [on, just_behind, behind] in slots {
                    let what = format!("{encoding:?}, {format:?}, {flags:?}, slot {on}: {:?}", culled.all);
                    assert!(culled.keeps(on) && !culled.keeps(behind), "{what}");
                    assert!(format == Format::D16 || !culled.keeps(just_behind), "{what}");
                }
            }
        }
    });
}

/// A field of cubes and of meshlets that a camera moves through. The depth is drawn, and then encoded.
fn keep_as_with_ordinary_depth(rig: &Rig) {
    let (mut world, mut rng) = (World::new(rig), Rng::with_seed(3));
    let meshes = [world.mesh(&Shape::cube()), world.mesh(&Shape::sphere().split(8))];
    for index in 0..400 {
        let place = rng.vector(1.0) * vec3(14.0, 14.0, 25.0) + vec3(0.0, 0.0, -30.0);
        world.add(meshes[usize::from(index % 4 == 0)], scaled(rng.within(0.3..2.5), place.into()) * rng.rotation());
    }
    // Its depth is 0.1 / w.
    let plain = Optics { far: f64::INFINITY, flags: REVERSED, ..Optics::reaching(0.6, 0.6) }.camera(96, 96);
    let things = |kept: &Kept| {
        BTreeSet::from_iter(kept.parts.iter().map(|(draw, _)| [draw.value, u32::MAX]).chain(kept.all.clone()))
    };
    for (depth_encoding, flags) in
        [(OUTERRA, CameraFlags::empty()), (OUTERRA, REVERSED), (LINEAR, CameraFlags::empty())]
    {
        let [mut viewer, mut ordinary] = [(); 2].map(|()| Viewer::new(&world, plain));
        let (mut late, mut hidden) = (0, [0; 2]);
        for frame in 0..4 {
            ordinary.cull.camera = plain.posed(at(0.7 * frame as f32, 0.0, -0.5 * frame as f32));
            let (depth, camera) =
                (ordinary.full_detail(&world), Camera { depth_encoding, flags, ..ordinary.cull.camera });
            viewer.cull.camera = camera;
            viewer.paint(|x, y, _| encode(&camera, 0.1 / f64::from(depth[(96 * y + x) as usize])) as f32);
            let kept = viewer.frame_parts(&world);
            let (found, needed) = (things(&kept), things(&ordinary.frame_parts(&world)));
            let what = format!("{depth_encoding:?}, {flags:?}, frame {frame}");
            assert_eq!(needed.difference(&found).next(), None, "{what}");
            assert!(found.len() <= needed.len() * 102 / 100, "{what}: {} kept, of {}", found.len(), needed.len());
            late += kept.late.len() + kept.late_parts.len();
            hidden[0] += kept.statistics.rejected_occlusion;
            hidden[1] += kept.statistics.meshlets.rejected_occlusion;
        }
        assert!(late > 0 && !hidden.contains(&0), "{late} late, {hidden:?} hidden");
    }
}

#[test]
fn a_moving_camera_keeps_what_it_would_with_ordinary_depth() {
    each_rig(keep_as_with_ordinary_depth);
}

#[test]
fn cells_keep_what_they_would_with_ordinary_depth() {
    each_rig_with(with_cells(), keep_as_with_ordinary_depth);
}

#[test]
fn each_camera_of_a_union_and_each_frame_has_its_own_encoding() {
    each_rig_and_replay(|rig| {
        let mut world = World::new(rig);
        let quad = world.mesh(&Shape::quad());
        let [before, between, _] = [0.9, 15.0, 25.0].map(|distance| world.add(quad, square(16.0, distance)));
        let mut viewer = Viewer::new(&world, declaring(OUTERRA, CameraFlags::empty(), 1e4));
        viewer.eyes.push(Viewer::new(&world, declaring(LINEAR, REVERSED, 1e4)));
        paint_wall(&viewer, 10.0, 64);
        paint_wall(&viewer.eyes[0], 10.0, 64);
        assert_eq!(viewer.settle(&world).all, [before]);
        viewer.cull.camera = camera(64, 64);
        paint_wall(&viewer, 10.0, 64);
        paint_wall(&viewer.eyes[0], 20.0, 64);
        let culled = viewer.frame(&world);
        assert_eq!([culled.early, culled.late], [[before], [between]]);
    });
}

#[test]
fn what_either_the_projection_or_the_encoding_reaches_is_in_view() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let quad = world.mesh(&Shape::quad());
        let slots = [0.01, 90.0, 190.0, 210.0, -5.0].map(|distance| world.add(quad, square(32.0, distance)));
        for (projection_far, far, kept) in [(100.0, 200.0, 3), (200.0, 100.0, 3), (100.0, 100.0, 2)] {
            let mut viewer = Viewer::new(&world, declaring(Linear { near: 0.0, far }, REVERSED, projection_far));
            // A wall past the encoding's end is clamped onto it, and so is all behind the wall.
            paint_wall(&viewer, 500.0, 64);
            assert_eq!(viewer.settle(&world).all, slots[..kept], "{projection_far}, {far}");
        }
    });
}

#[test]
fn the_depth_margin_is_in_the_units_that_are_written() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let quad = world.mesh(&Shape::quad());
        let [within, _] = [109.0, 111.0].map(|distance| world.add(quad, square(32.0, distance)));
        let mut viewer = Viewer::new(&world, Camera { depth_margin: 0.001, ..declaring(LINEAR, REVERSED, 1e4) });
        paint_wall(&viewer, 100.0, 64);
        assert_eq!(viewer.settle(&world).all, [within]);
    });
}

#[test]
fn explanations_and_copies_of_the_pyramid_are_in_the_written_depth() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let quad = world.mesh(&Shape::quad());
        let hidden = world.add(quad, square(16.0, 300.0));
        for (encoding, flags) in [(OUTERRA, CameraFlags::empty()), (OUTERRA, REVERSED), (LINEAR, CameraFlags::empty())]
        {
            let camera = declaring(encoding, flags, 1e4);
            let mut viewer = Viewer::new(&world, camera);
            paint_wall(&viewer, 10.0, 32);
            viewer.view.explain(Some(world.id(hidden))).unwrap();
            viewer.settle(&world);
            let explanation = viewer.view.explain(Some(world.id(hidden))).unwrap().unwrap();
            let [nearest, farthest] = explanation.depths.unwrap().map(f64::from);
            assert_eq!(explanation.fate, Fate::Occlusion);
            // The sphere about the square may have been enough.
            assert!((nearest - encode(&camera, 300.0)).abs() < 0.01, "{explanation:?}");
            assert!((farthest - encode(&camera, 10.0)).abs() < 1e-5, "{explanation:?}");

            let copy = |to: BufferRange| rig.frame(|it| viewer.view.copy_pyramid(0, 0, to, it.library())).unwrap();
            let room = rig.buffer(4 * 16 * 16);
            copy(room.all);
            for (index, word) in room.host.read::<u32>().into_iter().enumerate() {
                let stored = f64::from(encode(&camera, if index % 16 < 8 { 10.0 } else { 1e4 }) as f32);
                let further = (f64::from(f32::from_bits(word)) - stored) * if flags == REVERSED { -1.0 } else { 1.0 };
                assert!((0.0..1e-5).contains(&further), "texel {index} is {further} further off");
            }
        }
    });
}

#[test]
fn bad_encodings_are_refused() {
    each_rig(|rig| {
        let world = World::new(rig);
        world.scene.commit().unwrap();
        let good = declaring(OUTERRA, CameraFlags::empty(), 1e4);
        let (viewer, lists) = (Viewer::new(&world, good), Lists::new(rig, &world.scene));
        let with = |encoding| declaring(encoding, CameraFlags::empty(), 1e4);
        let orthographic = Optics { orthographic: true, ..Optics::default() }.camera(64, 64).projection;
        let cases = [
            (with(Linear { near: 0.0, far: 0.0 }), "from 0 to 0"),
            (with(Linear { near: -1.0, far: 9.0 }), "from -1 to 9"),
            (with(Linear { near: 9.0, far: 1.0 }), "from 9 to 1"),
            (with(Linear { near: f32::NAN, far: 1.0 }), "from NaN"),
            (with(Logarithmic { near: 0.0, far: f32::INFINITY, factor: 1.0 }), "to inf"),
            (with(Logarithmic { near: 0.0, far: 9.0, factor: -1.0 }), "factor -1"),
            (with(Logarithmic { near: 0.0, far: 9.0, factor: f32::NAN }), "factor NaN"),
            (Camera { projection: orthographic, ..good }, "perspective"),
            (Camera { viewport: Viewport { max_depth: 0.5, ..good.viewport }, ..good }, "depth range"),
        ];
        rig.frame(|recorder| {
            for (camera, cause) in cases {
                let cull = Cull { camera, outputs: &lists.outputs, occlusion: Occlusion::Off, ..viewer.cull };
                refused(viewer.view.cull_early(&cull, recorder.library()), InvalidArgument, cause);
            }
        });
    });
}
