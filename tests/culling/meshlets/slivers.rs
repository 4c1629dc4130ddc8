//! Thin triangles, which the host's rounding and the rasteriser's snapping turn over. A cone must not cull them.

use crate::support::{meshlet_viewer::Kept, *};
use cullis::{BuildDesc, Camera, DepthEncoding, GroupFlags, Occlusion, build_meshlets};

const SIDE: u32 = 1024;

/// Ribbons that face -Z, each of 16 triangles and a metre long.
fn hair(width: f32) -> Shape {
    let (mut random, mut positions, mut indices) = (fastrand::Rng::with_seed(1), Vec::new(), Vec::new());
    for _ in 0..1000 {
        let [x, y, z, lean] = [random.f32() - 0.5, random.f32() - 1.0, 0.1 * random.f32(), random.f32() - 0.5];
        let first = positions.len() as u32;
        indices.extend((0..8).flat_map(|step| [0, 3, 1, 0, 2, 3].map(|corner| first + 2 * step + corner)));
        let steps = (0..9).map(|step| step as f32 / 8.0);
        positions.extend(steps.flat_map(|up| [0.0, width].map(|across| [x + across + lean * up, y + up, z])));
    }
    Shape::new(positions, indices)
}

/// With the builder's spheres and cones.
fn built(shape: &Shape) -> Shape {
    let desc =
        BuildDesc { positions: (&shape.positions).into(), indices: (&shape.indices).into(), ..BuildDesc::default() };
    let built = build_meshlets(&desc, |_| true).unwrap();
    let index_ranges = built.meshlets.iter().map(|it| [it.triangle_offset, 3 * it.triangle_count]).collect();
    let meshlets = MeshletArrays { index_ranges, spheres: built.spheres, cones: built.cones, ..Default::default() };
    Shape { meshlets, ..Shape::new(shape.positions.clone(), built.indices) }
}

/// The ways in which the library may have seen the triangles.
fn imports(shape: &Shape) -> [(&'static str, Shape); 3] {
    let [mut stored, mut computed, mut checked] = [(); 3].map(|()| built(shape));
    stored.meshlets.withholds_positions = true;
    computed.meshlets.cones.clear();
    checked.meshlets.cones.fill([0.0, 0.0, -1.0, 0.0]);
    [("built", stored), ("computed from positions", computed), ("given with positions", checked)]
}

/// Draws the frame, and returns it with how many triangles of the meshlets that it left out a host would have drawn as
/// front faces: one with float matrices, and 8 bits of snapping.
fn cull(rig: &Rig, shape: &Shape, out: f32, orthographic: bool) -> (Kept, usize) {
    let mut world = World::new(rig);
    let mesh = world.mesh(shape);
    let transform = at(out, out, out - 2.0) * Mat4::from_rotation_z(0.4) * Mat4::from_rotation_y(0.5);
    world.add(mesh, transform);
    let optics = Optics { orthographic, ..Optics::reaching(1.0, 1.0) };
    let camera: Camera = optics.camera(SIDE, SIDE).posed(at(out, out, out));
    let mut viewer = Viewer::new(&world, camera);
    (viewer.cull.occlusion, viewer.cull.no_exact_size) = (Occlusion::Off, true);
    let kept = viewer.draw_parts(&world);

    let snapped = |corner: Vec3| {
        let seen = transform.transform_point3(corner) - out;
        let place = seen.truncate() / if orthographic { 1.0 } else { -seen.z };
        ((place + 1.0) * (SIDE * 128) as f32).round().as_dvec2()
    };
    let left_out = (0..shape.meshlet_count()).filter(|&meshlet| !kept.keeps(0, meshlet));
    let triangles = left_out.flat_map(|meshlet| shape.triangles(meshlet)).map(|corners| corners.map(snapped));
    let turned = triangles.filter(|[a, b, c]| (*b - *a).perp_dot(*c - *a) > 0.0).count();
    (kept, turned)
}

#[test]
fn no_triangle_that_can_turn_over_is_culled_where_the_library_has_seen_it() {
    each_rig(|rig| {
        for (width, out, orthographic) in
            [(1e-5, 0.0, false), (1e-5, 0.0, true), (7e-5, 0.0, false), (7e-5, 1e3, false), (7e-5, 5e3, true)]
        {
            for (name, shape) in imports(&hair(width)) {
                let (kept, turned) = cull(rig, &shape, out, orthographic);
                assert_eq!(turned, 0, "{name}, {width} wide and {out} out: {:?}", kept.statistics.meshlets);
            }
        }
        for (name, shape) in imports(&hair(2e-3)) {
            assert_eq!(cull(rig, &shape, 0.0, false).0.all, [[0; 2]; 0], "{name}: ribbons that are wide enough");
        }
    });
}

#[test]
fn a_cone_by_itself_is_taken_at_its_word() {
    each_rig(|rig| {
        let mut shape = built(&hair(2e-3));
        shape.meshlets.withholds_positions = true;
        shape.meshlets.cones.fill([0.0, 0.0, -1.0, 0.0]);
        assert_eq!(cull(rig, &shape, 0.0, false).0.all, [[0; 2]; 0]);
        shape.meshlets.cones.fill([0.0, 0.0, 1.0, 0.0]);
        assert_eq!(cull(rig, &shape, 0.0, false).0.all.len() as u32, shape.meshlet_count());
    });
}

#[test]
fn a_given_cone_is_widened_to_hold_the_triangles_that_come_with_it() {
    each_rig(|rig| {
        let kept = [vec3(0.9, 0.0, 0.3), vec3(0.2, 0.0, -1.0)].map(|normal| {
            let mut shape = Shape::facets(0.1, [Vec3::NEG_Z, Vec3::NEG_Z, normal].map(|it| (Vec3::ZERO, it)));
            shape.meshlets.cones = vec![[0.0, 0.0, -1.0, 0.0]];
            let mut world = World::new(rig);
            let mesh = world.mesh(&shape);
            world.add(mesh, at(0.0, 0.0, -1.0));
            Viewer::new(&world, camera(128, 128)).draw_parts(&world).all.len()
        });
        assert_eq!(kept, [1, 0]);
    });
}

#[test]
fn a_back_face_that_a_plane_cuts_is_kept() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.mesh(&Shape::facets(0.01, [(Vec3::ZERO, vec3(0.5, 0.0, -1.0))]));
        let plain = Optics { near: 0.1, far: 0.9, ..Optics::default() }.camera(128, 128);
        [0.1, 0.3, 0.5, 0.7, 0.9].into_iter().for_each(|distance| _ = world.add(mesh, at(0.0, 0.0, -distance)));
        let mut clipped = plain;
        clipped.clip_planes[0] = [0.0, 0.0, -1.0, -0.3];
        let encoded = Camera { depth_encoding: DepthEncoding::Linear { near: 0.3, far: 0.7 }, ..plain };
        for flags in [GroupFlags::empty(), GroupFlags::BACK_TO_FRONT] {
            world.set_group(0, flags);
            let kept = [plain, clipped, encoded].map(|camera| Viewer::new(&world, camera).frame_parts(&world).slots());
            assert_eq!(kept, [vec![0, 4], vec![1, 4], vec![0, 1, 3, 4]], "{flags:?}");
        }
    });
}
