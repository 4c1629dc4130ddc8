//! What holds with or without LOD: the triangles, limits, bounds, layouts and progress.

use crate::support::shapes::*;
use cullis::{BuildDesc, BuiltMeshlets, ErrorKind, LodGroup, Meshlet, NO_LOD_GROUP, Strided, build_meshlets};
use glam::{Vec3, Vec4};
use std::mem::offset_of;

/// Sorted, and each turned to start as low as it can, which keeps its winding.
fn canonical(triangles: &[Triangle]) -> Vec<Triangle> {
    let mut turned: Vec<_> = triangles.iter().map(|&[a, b, c]| [a, b, c].min([b, c, a]).min([c, a, b])).collect();
    turned.sort_unstable();
    turned
}

fn check(shape: &Shape, built: &BuiltMeshlets, most_triangles: u32, most_vertices: u32) {
    let all = 0..built.meshlets.len();
    let finest: Vec<_> = all.clone().filter(|&it| built.sources.get(it).is_none_or(|&it| it == NO_LOD_GROUP)).collect();
    assert!(canonical(&triangles_in(built, &finest)) == canonical(shape.triangles()));
    assert_eq!((built.spheres.len(), built.cones.len()), (all.len(), all.len()));
    assert_eq!(built.indices.len(), built.triangles.len());

    for (index, meshlet) in built.meshlets.iter().enumerate() {
        assert!((1..=most_triangles).contains(&meshlet.triangle_count) && meshlet.vertex_count <= most_vertices);
        let vertices = &built.vertices[meshlet.vertex_offset as usize..][..meshlet.vertex_count as usize];
        let (sphere, cone) = (Vec4::from(built.spheres[index]).as_dvec4(), Vec4::from(built.cones[index]).as_dvec4());
        let locals = built.triangles[meshlet.triangle_offset as usize..].as_chunks::<3>().0;
        for (&triangle, local) in triangles_of(built, index).iter().zip(locals) {
            assert_eq!(triangle, local.map(|corner| vertices[corner as usize]));
            let corners @ [a, b, c] = shape.corners(triangle);
            assert!(corners.iter().all(|corner| corner.distance(sphere.truncate()) <= sphere.w));
            if let Some(normal) = (b - a).cross(c - a).try_normalize().filter(|_| cone.w < 1.0) {
                assert!(normal.angle_between(cone.truncate()) <= cone.w.asin() + 2e-3, "meshlet {index}");
            }
        }
    }
}

#[test]
fn every_triangle_is_in_one_finest_meshlet_within_the_limits() {
    let limits = [(0, 0, 64, 64), (1, 0, 1, 3), (7, 5, 7, 5), (64, 3, 64, 3), (124, 64, 124, 64), (512, 0, 512, 256)];
    for shape in [Shape::ball(12), Shape::terrain(24, 1).unwelded(), Shape::gravel(60)] {
        for (max_triangles, max_vertices, most_triangles, most_vertices) in limits {
            for lod in [false, true] {
                let built = build(&BuildDesc { max_triangles, max_vertices, ..shape.desc(lod) });
                check(&shape, &built, most_triangles, most_vertices);
                assert_eq!(built.lod_groups.is_empty() && built.parents.is_empty() && built.sources.is_empty(), !lod);
            }
        }
    }
}

#[test]
fn a_large_mesh_has_full_meshlets_most_of_which_can_face_away() {
    let shape = Shape::ball(60);
    let built = build(&shape.desc(false));
    check(&shape, &built, 64, 64);
    assert!(built.meshlets.len() * 60 < shape.triangles().len());
    let away = built.cones.iter().filter(|&&[x, _, _, sine]| x > sine).count();
    assert!(away * 4 > built.meshlets.len(), "{away} of {}", built.meshlets.len());
}

#[test]
fn clockwise_turns_the_cones_round_and_keeps_the_meshlets() {
    let shape = Shape::ball(8);
    let mut built = build(&BuildDesc { clockwise: true, ..shape.desc(true) });
    assert!(built.cones.iter().any(|cone| cone[3] < 1.0));
    built.cones.iter_mut().for_each(|cone| *cone = [-cone[0], -cone[1], -cone[2], cone[3]]);
    let usual = build(&shape.desc(true));
    assert!(built.cones == usual.cones && built.indices == usual.indices && built.parents == usual.parents);
}

#[test]
fn triangles_without_area_are_kept_and_bounded() {
    let point = Shape::ball(10).mapped(|_| Vec3::splat(7.0));
    let line = Shape::terrain(30, 2).mapped(|it| Vec3::new(it.x + 3.0 * it.y, 5.0, 5.0));
    let repeated = Shape { indices: (0..900).flat_map(|it| [it, it, it + it % 2]).collect(), ..Shape::terrain(30, 2) };
    let origin = Shape::ball(1).mapped(|_| Vec3::ZERO);
    let mixed = Shape::joined([point.clone(), repeated.clone(), Shape::ball(10)]);
    for shape in [point, line, repeated, origin, mixed] {
        for lod in [false, true] {
            check(&shape, &build(&shape.desc(lod)), 64, 64);
        }
    }
}

#[test]
fn the_scale_of_a_mesh_changes_nothing_else() {
    let built = build(&Shape::ball(12).desc(true));
    for scale in [2f32.powi(-40), 2f32.powi(32)] {
        let shape = Shape::ball(12).mapped(|point| point * scale);
        let scaled = build(&shape.desc(true));
        check(&shape, &scaled, 64, 64);
        assert!(scaled.indices == built.indices && scaled.cones == built.cones);
        assert!(thresholds(&scaled).iter().map(|error| error / scale).eq(thresholds(&built)));
    }
}

#[test]
fn spheres_hold_coordinates_that_are_tiny_beside_the_largest() {
    let tiny = Shape::terrain(2, 1).mapped(|it| Vec3::X * it.x * 1e-38);
    let shape = Shape::joined([Shape::fan(3).mapped(|it| it * 1e9), tiny]);
    check(&shape, &build(&BuildDesc { max_triangles: 1, ..shape.desc(false) }), 1, 3);
}

#[test]
fn odd_strides_and_unused_vertices_give_the_same_arrays() {
    let shape = Shape::terrain(30, 3);
    let mut bytes = vec![0xff];
    for position in shape.positions.iter().chain(&[[f32::NAN; 3]]) {
        bytes.extend(bytemuck::bytes_of(position).iter().chain(&[0xff; 291]));
    }
    let wide: Vec<[u32; 2]> = shape.indices.iter().map(|&index| [index, u32::MAX]).collect();
    let (positions, indices) = (Strided::new(&bytes[1..], 303), Strided::new(bytemuck::cast_slice(&wide), 8));
    assert!(build(&BuildDesc { positions, indices, ..shape.desc(true) }) == build(&shape.desc(true)));
}

#[test]
fn progress_rises_to_one_in_small_steps_and_can_cancel_at_any() {
    for (shape, lod) in [(Shape::terrain(190, 4), false), (Shape::terrain(50, 4), true)] {
        let mut seen = Vec::new();
        let record = |fraction| {
            seen.push(fraction);
            true
        };
        build_meshlets(&shape.desc(lod), record).unwrap();
        assert_eq!((seen[0], seen[seen.len() - 1]), (0.0, 1.0));
        assert!(seen.windows(2).all(|pair| (0.0..0.3).contains(&(pair[1] - pair[0])) && pair[0] < 1.0), "{seen:?}");

        for last in [1, seen.len() / 2, seen.len()] {
            let mut calls = 0;
            let cancel = |_| {
                calls += 1;
                calls != last
            };
            let error = build_meshlets(&shape.desc(lod), cancel).unwrap_err();
            assert!(error.kind() == ErrorKind::Cancelled && error.to_string().contains("cancelled"));
            assert_eq!(calls, last);
        }
    }
}

/// Hosts keep these arrays in files.
#[test]
fn the_layouts_are_fixed() {
    assert_eq!((size_of::<Meshlet>(), size_of::<LodGroup>(), NO_LOD_GROUP), (16, 20, 0xffff_ffff));
    let meshlet = Meshlet { vertex_offset: 1, triangle_offset: 2, vertex_count: 3, triangle_count: 4 };
    assert_eq!(bytemuck::cast::<_, [u32; 4]>(meshlet), [1, 2, 3, 4]);
    assert_eq!([offset_of!(LodGroup, center), offset_of!(LodGroup, radius), offset_of!(LodGroup, error)], [0, 12, 16]);
}
