//! The pixel bound under any camera. What an error covers is measured by moving a point, and projecting it in doubles.

use crate::support::lods::{levels, viewer};
use crate::support::{rng::Draw, *};
use cullis::{Camera, Detail, InstanceFlags, LodGroup, NO_LOD_GROUP as NONE, Occlusion, Shadow, Viewport};
use fastrand::Rng;
use glam::{DMat4, DVec2, dvec2};

/// Each level errs by twice as much as the last. Scaling an instance reaches the errors in between.
const LEVELS: u32 = 16;

fn error_of(level: u32) -> f32 {
    if level == 0 { 0.0 } else { 0.001 * 2f32.powi(level as i32 - 8) }
}

/// Two meshes that are almost points, with those errors: one of discrete LODs, and one with a meshlet for each level.
fn ladders(world: &mut World) -> [cullis::MeshId; 2] {
    let speck = scaled(1e-5, [0.0; 3]);
    let discrete = (0..LEVELS).map(|group| (error_of(group), vec![Shape { group, ..tiny_quad() }]));
    let mut graph = Shape::quads([speck; LEVELS as usize]);
    let group = |level| LodGroup { center: [0.0; 3], radius: 2e-5, error: error_of(level) };
    graph.meshlets.lod_groups = (1..LEVELS).map(group).collect();
    graph.meshlets.parents = (0..LEVELS - 1).chain([NONE]).collect();
    graph.meshlets.sources = [NONE].into_iter().chain(0..LEVELS - 1).collect();
    [world.compound(Mesh::with_lods(discrete)), world.mesh(&graph)]
}

fn tiny_quad() -> Shape {
    let Shape { positions, indices, .. } = Shape::quad();
    Shape::new(positions.into_iter().map(|at| at.map(|it| it * 1e-5)).collect(), indices)
}

fn to_clip(camera: &Camera) -> DMat4 {
    Mat4::from_cols_array(&camera.projection).as_dmat4() * Mat4::from_cols_array(&camera.view).as_dmat4()
}

/// A point about 5 from the near plane, under a place of the viewport that runs from -1 to 1.
fn point_under(camera: &Camera, place: DVec2) -> DVec3 {
    let [near, next] = [0.0, 0.01].map(|depth| to_clip(camera).inverse().project_point3(place.extend(depth)));
    near + 5.0 * (next - near).normalize()
}

/// The most pixels that a point moves, when it moves by `error` in any direction.
fn pixels_of(camera: &Camera, point: DVec3, error: f64) -> f64 {
    let (matrix, half) = (to_clip(camera), dvec2(camera.viewport.width.into(), camera.viewport.height.into()) / 2.0);
    let pixel = |point| matrix.project_point3(point).truncate() * half;
    let moves = (0..2000).map(|index| {
        let z = (f64::from(index) + 0.5) / 1000.0 - 1.0;
        let direction = (DVec2::from_angle(2.399_963 * f64::from(index)) * (1.0 - z * z).sqrt()).extend(z);
        pixel(point + error * direction).distance(pixel(point))
    });
    moves.fold(0.0, f64::max)
}

/// The greatest error that a view accepts at each point, to within 5%, in discrete LODs and in cluster LOD.
fn accepted_errors(rig: &Rig, points: &[DVec3], aim: impl FnOnce(&mut cullis::Cull), more: &[Camera]) -> Vec<[f64; 2]> {
    let mut world = World::new(rig);
    let meshes = ladders(&mut world);
    let mut instances = Vec::new();
    for (index, point) in points.iter().enumerate() {
        for (kind, step) in (0..2).flat_map(|kind| (0..16).map(move |step| (kind, step))) {
            let scale = (step as f32 / 16.0).exp2();
            let slot = world.add_with(meshes[kind], scaled(scale, point.as_vec3().into()), InstanceFlags::NEVER_CULL);
            instances.push((slot, index, kind, scale));
        }
    }
    let mut viewer = viewer(&world, camera(8, 8));
    viewer.cull.occlusion = Occlusion::Off;
    viewer.eyes.extend(more.iter().map(|&camera| Viewer::new(&world, camera)));
    aim(&mut viewer.cull);
    let (kept, mut errors) = (viewer.frame_parts(&world), vec![[0f64; 2]; points.len()]);
    for (slot, index, kind, scale) in instances {
        let [level] = (if kind == 0 { levels(&kept, slot) } else { kept.of(slot) })[..] else {
            panic!("slot {slot} is not drawn at exactly one level")
        };
        errors[index][kind] = errors[index][kind].max((error_of(level) * scale).into());
    }
    errors
}

fn accepted_by(rig: &Rig, camera: Camera, points: &[DVec3]) -> Vec<[f64; 2]> {
    accepted_errors(rig, points, |cull| cull.camera = camera, &[])
}

/// Off centre, wide or narrow, with pixels of any shape; and at times orthographic, sheared, scaled or oblique.
fn any_camera(rng: &mut Rng) -> Camera {
    let mut edges = || {
        let half = f64::from(rng.within(-2.5..2.5).exp2());
        let middle = if rng.bool() { 0.0 } else { rng.within(-2.0..2.0).into() };
        [middle - half, middle + half]
    };
    let (x, y) = (edges(), edges());
    let mut projection = Optics { x, y, orthographic: rng.u8(..4) == 0, ..Optics::default() }.matrix().as_mat4();
    let mut view = rng.rotation() * Mat4::from_translation(rng.vector(3.0));
    if rng.u8(..3) == 0 {
        view = Mat4::from_scale(rng.vector(1.5).map(f32::exp2)) * view;
    }
    if rng.u8(..3) == 0 {
        let mut shear = Mat4::IDENTITY;
        (shear.y_axis.x, shear.z_axis.y) = (rng.within(-1.0..1.0), rng.within(-1.0..1.0));
        projection *= shear;
    }
    if rng.u8(..3) == 0 {
        projection.x_axis.z += rng.within(-0.03..0.03);
    }
    let viewport = Viewport::new(rng.u32(100..400), rng.u32(100..400));
    Camera { view: view.to_cols_array(), projection: projection.to_cols_array(), viewport, ..Camera::default() }
}

#[track_caller]
fn assert_a_pixel_at_the_center(rig: &Rig, camera: Camera, least: f64) {
    let point = point_under(&camera, DVec2::ZERO);
    let pixels = accepted_by(rig, camera, &[point])[0].map(|error| pixels_of(&camera, point, error));
    assert!(pixels.iter().all(|pixels| (least..=1.001).contains(pixels)), "{pixels:?} pixels under {camera:?}");
}

#[test]
fn the_center_errs_by_a_pixel_off_axis_and_with_a_scaled_view_or_oblong_pixels() {
    each_rig(|rig| {
        assert_a_pixel_at_the_center(rig, camera(333, 197), 0.95);
        let (aside, ahead) = ([1.5, 2.5], [-0.5, 0.5]);
        for (x, y) in [(aside, ahead), (ahead, aside), (aside, aside)] {
            assert_a_pixel_at_the_center(rig, Optics { x, y, ..Optics::default() }.camera(200, 200), 0.9);
        }
        for scale in [vec3(1.0, 1.0, 0.25), vec3(3.0, 1.0, 1.0), Vec3::splat(0.01)] {
            let view = Mat4::from_scale(scale).to_cols_array();
            assert_a_pixel_at_the_center(rig, Camera { view, ..camera(200, 200) }, 0.95);
        }
        for orthographic in [false, true] {
            assert_a_pixel_at_the_center(rig, Optics { orthographic, ..Optics::default() }.camera(400, 100), 0.95);
        }
    });
}

#[test]
fn random_cameras_err_by_a_pixel_at_the_center_and_by_at_most_eight_anywhere() {
    each_rig(|rig| {
        for seed in 0..40 {
            let mut rng = Rng::with_seed(seed);
            let camera = any_camera(&mut rng);
            let places = [0.0, -1.0, 1.0].into_iter().flat_map(|y| [0.0, -1.0, 1.0].map(|x| dvec2(x, y)));
            let points = Vec::from_iter(places.map(|place| point_under(&camera, place)));
            let errors = accepted_by(rig, camera, &points);
            for kind in [0, 1] {
                let pixels = Vec::from_iter((0..9).map(|at| pixels_of(&camera, points[at], errors[at][kind])));
                let most = pixels.iter().copied().fold(0.0, f64::max);
                assert!(pixels[0] <= 1.001 && most <= 8.001, "seed {seed} errs too much: {pixels:?}");
                assert!(pixels[0] > 0.8 || most > 0.7 * 8.0, "seed {seed} is finer than it need be: {pixels:?}");
            }
        }
    });
}

#[test]
fn a_union_is_as_fine_as_any_of_its_cameras_and_a_shadow_as_its_viewer() {
    each_rig(|rig| {
        for seed in 100..106 {
            let mut rng = Rng::with_seed(seed);
            let cameras = [(); 3].map(|()| any_camera(&mut rng));
            let points = cameras.map(|camera| point_under(&camera, DVec2::ZERO));
            let [a, b, c] = cameras.map(|camera| accepted_by(rig, camera, &points));
            let finest = Vec::from_iter((0..3).map(|at| [0, 1].map(|it| a[at][it].min(b[at][it]).min(c[at][it]))));
            assert_eq!(accepted_errors(rig, &points, |cull| cull.camera = cameras[0], &cameras[1..]), finest, "{seed}");
            let detail = Some(Detail { first_camera_only: true, ..Detail::default() });
            let chooser = |cull: &mut cullis::Cull| (cull.camera, cull.detail) = (cameras[0], detail);
            assert_eq!(accepted_errors(rig, &points, chooser, &cameras[1..]), a, "{seed}");
            let shadow = Some(Shadow { viewer: Some(cameras[2]), ..Shadow::default() });
            let light = |cull: &mut cullis::Cull| (cull.camera, cull.shadow) = (cameras[0], shadow);
            assert_eq!(accepted_errors(rig, &points, light, &cameras[1..2]), c, "{seed}");
        }
    });
}

#[test]
fn jitter_and_the_rounding_of_a_dynamic_resolution_move_no_level() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let [mesh, _] = ladders(&mut world);
        // One of these is within a 3,000th of a threshold.
        for step in 0..2000 {
            world.add_with(mesh, at(0.0, 0.0, -(step as f32 / 2000.0).exp2()), InstanceFlags::NEVER_CULL);
        }
        let mut viewer = viewer(&world, camera(8, 8));
        (viewer.cull.detail, viewer.cull.occlusion) =
            (Some(Detail { reference_height: 180.0, ..Detail::default() }), Occlusion::Off);
        let lenses = [
            (Optics::reaching(16.0 / 9.0, 1.0), [[320, 180], [214, 120], [213, 120]]),
            (Optics::reaching(9.0, 9.0), [[180, 180]; 3]),
        ];
        for (optics, sizes) in lenses {
            let [first, rest @ ..] = [0, 1, 2].map(|frame| {
                let [width, height] = sizes[frame];
                viewer.cull.camera = optics.camera(width, height);
                viewer.cull.camera.projection[8] += [0.0, 1.0, -1.0][frame] / width as f32;
                viewer.cull.camera.projection[9] += [0.0, -0.6, 1.0][frame] / height as f32;
                Vec::from_iter(viewer.frame_parts(&world).parts.iter().map(|(draw, _)| (draw.value, draw.group)))
            });
            assert!(first[0].1 != first[1999].1, "no threshold is crossed");
            assert!(rest.iter().all(|levels| *levels == first), "{optics:?}");
        }
    });
}

#[test]
fn levels_by_size_follow_the_height_that_a_scaled_or_off_axis_view_gives() {
    each_rig(|rig| {
        let squeezed = Camera { view: Mat4::from_scale(vec3(1.0, 1.0, 0.25)).to_cols_array(), ..camera(200, 200) };
        let above = Optics { y: [1.0, 3.0], ..Optics::default() }.camera(200, 200);
        // Each magnifies the centre of its view so many times. A sphere of radius 0.1 is a hundredth high at 10.
        for (camera, magnification) in [(squeezed, 4.0), (above, 5.0)] {
            let mut mesh = Mesh { lods_by_size: true, ..crate::support::lods::ladder(&[0.01]) };
            mesh.shapes[0].bounds = cullis::Bounds::from_sphere([0.0; 3], 0.1);
            let mut world = World::new(rig);
            let mesh = world.compound(mesh);
            let ahead = point_under(&camera, DVec2::ZERO).normalize().as_vec3();
            let slots = [9.7, 10.5].map(|far| world.add(mesh, Mat4::from_translation(ahead * far * magnification)));
            let kept = viewer(&world, camera).frame_parts(&world);
            assert_eq!(slots.map(|slot| levels(&kept, slot)), [[0], [1]], "{magnification}");
        }
    });
}
