//! The cluster LOD graph: its errors, and that no cut has a crack.

use crate::support::{oracle, shapes::*};
use cullis::{BuildAttribute, BuildDesc, BuiltMeshlets, NO_LOD_GROUP};
use glam::{Vec3, Vec3Swizzles};

/// Cuts in which some regions are much coarser than others, as perspective makes them.
fn uneven_cuts(built: &BuiltMeshlets) -> impl Iterator<Item = (Vec<Triangle>, f32)> {
    (0..6).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut accepted: Vec<bool> =
            built.lod_groups.iter().map(|it| it.error < f32::MAX && random.u8(..6) > 0).collect();
        for (&source, &parent) in built.sources.iter().zip(&built.parents) {
            accepted[parent as usize] &= source == NO_LOD_GROUP || accepted[source as usize];
        }
        let errors = built.lod_groups.iter().zip(&accepted).filter(|it| *it.1).map(|it| it.0.error);
        (triangles_in(built, &cut_where(built, |group| accepted[group])), errors.fold(0.0, f32::max))
    })
}

fn all_cuts(built: &BuiltMeshlets) -> impl Iterator<Item = (Vec<Triangle>, f32)> {
    thresholds(built).into_iter().map(|threshold| (cut(built, threshold), threshold)).chain(uneven_cuts(built))
}

fn attribute<const N: usize>(values: &[[f32; N]], weight: f32, keep_seams: bool) -> BuildAttribute<'_> {
    let values = bytemuck::cast_slice(values.as_flattened());
    BuildAttribute { values, stride: 0, components: N as u32, weight, keep_seams, ..BuildAttribute::default() }
}

#[test]
fn a_cut_is_within_its_threshold_and_not_far_within() {
    let far_off = Shape::terrain(40, 2).mapped(|point| point + 1000.0);
    for (number, shape) in [Shape::terrain(50, 1), Shape::ball(20), Shape::ring(40), far_off].iter().enumerate() {
        let built = build(&shape.desc(true));
        assert!(thresholds(&built).len() >= 8);
        for (cut, threshold) in all_cuts(&built) {
            let share = oracle::distance(shape, &cut) / f64::from(threshold);
            assert!(threshold == 0.0 || (0.5..=1.0).contains(&share), "shape {number}: {share} of {threshold}");
        }
    }
}

#[test]
fn each_group_is_within_its_own_error_of_the_original() {
    let swirl = |unit: Vec3| unit + 0.07 * Vec3::from((25.0 * unit).to_array().map(f32::sin)).yzx();
    let mut random = fastrand::Rng::with_seed(4);
    let holes = Shape::terrain(40, 6);
    let kept = holes.triangles().iter().filter(|_| random.u8(..12) != 0).flatten().copied().collect();
    // Several jobs share each coarse group of the last.
    let shapes = [Shape::ball(16).mapped(swirl), Shape { indices: kept, ..holes }, Shape::terrain(96, 7)];
    for (number, shape) in shapes.iter().enumerate() {
        let built = build(&shape.desc(true));
        let groups = built.lod_groups.len() - 1;
        for group in groups.saturating_sub(8)..groups {
            let made = Vec::from_iter((0..built.meshlets.len()).filter(|&it| built.sources[it] as usize == group));
            let error = built.lod_groups[group].error;
            let from_group = oracle::one_way(shape, &triangles_in(&built, &made), shape.triangles(), 1000);
            let to_cut = oracle::one_way(shape, shape.triangles(), &cut(&built, error), 1000);
            assert!(from_group.max(to_cut) <= error.into(), "shape {number}, group {group}");
        }
    }
}

#[test]
fn what_vanishes_or_is_hard_to_measure_is_still_within_the_threshold() {
    let slivers = Shape::joined((0..1500).map(|strip| {
        Shape::grid(1, |x, y| {
            let angle = (strip + x) as f32 / 250.0;
            Vec3::new(angle.cos(), angle.sin(), 0.0) + 3.0 * y as f32
        })
    }));
    for shape in [Shape::gravel(200), slivers, Shape::fan(2000)] {
        let built = build(&shape.desc(true));
        assert!(cut(&built, 1e9).len() * 8 < shape.triangles().len());
        for (cut, threshold) in all_cuts(&built).filter(|&(_, threshold)| threshold > 0.0) {
            assert!(oracle::distance(&shape, &cut) <= threshold.into());
        }
    }
}

#[test]
fn a_flat_surface_is_simplified_at_almost_no_error() {
    let shape = Shape::grid(50, |x, y| Vec3::new(x as f32, y as f32, 0.5 * x as f32));
    let built = build(&shape.desc(true));
    assert_eq!(cut(&built, 0.0).len(), 5000);
    assert!(cut(&built, 0.001).len() < 1000);
}

#[test]
fn no_cut_of_a_closed_mesh_has_an_open_edge() {
    let shapes = [Shape::ball(24), Shape::ball(12).unwelded(), Shape::ring(48), Shape::gravel(300)];
    let seamed = build(&BuildDesc { weld: false, ..shapes[0].desc(true) });
    assert!(cut(&seamed, 1e9).len() * 16 < shapes[0].triangles().len());
    assert!(all_cuts(&seamed).all(|(cut, _)| shapes[0].open_edges(&cut).is_empty()));
    for (shape, max_triangles) in shapes.iter().flat_map(|shape| [(shape, 64), (shape, 12)]) {
        let built = build(&BuildDesc { max_triangles, ..shape.desc(true) });
        assert!(cut(&built, 1e9).len() * 16 < shape.triangles().len());
        assert!(all_cuts(&built).all(|(cut, _)| !cut.is_empty() && shape.open_edges(&cut).is_empty()));
    }
}

#[test]
fn a_region_that_cannot_be_simplified_stays_joined_to_the_rest() {
    let shape = Shape::ball(24).unwelded();
    let mark = |(index, position): (usize, &[f32; 3])| [if position[2] > 0.3 { index as f32 } else { 0.0 }];
    let marks: Vec<_> = shape.positions.iter().enumerate().map(mark).collect();
    let built = build(&BuildDesc { attributes: &[attribute(&marks, 0.0, true)], ..shape.desc(true) });
    let marked = |triangles: &[Triangle]| {
        triangles.iter().filter(|it| it.iter().all(|&index| shape.positions[index as usize][2] > 0.3)).count()
    };
    let coarsest = cut(&built, 1e9);
    assert!(marked(&coarsest) >= marked(shape.triangles()) && coarsest.len() * 2 < shape.triangles().len());
    assert!(all_cuts(&built).all(|(cut, _)| shape.open_edges(&cut).is_empty()));
}

#[test]
fn a_locked_border_is_the_same_at_every_level() {
    for shape in [Shape::terrain(40, 3), Shape::terrain(30, 3).unwelded()] {
        let border = shape.open_edges(shape.triangles());
        let locked = build(&BuildDesc { lock_border: true, ..shape.desc(true) });
        assert!(cut(&locked, 1e9).len() * 8 < shape.triangles().len());
        assert!(all_cuts(&locked).all(|(cut, _)| shape.open_edges(&cut) == border));
        assert!(shape.open_edges(&cut(&build(&shape.desc(true)), 1e9)).len() < border.len() / 2);
    }
}

#[test]
fn the_locked_border_of_a_sheet_with_doubled_faces_keeps_every_vertex() {
    let mut shape = Shape::terrain(24, 3);
    let border: Vec<Place> = shape.open_edges(shape.triangles()).into_keys().flatten().collect();
    shape.indices.extend(shape.indices.clone().iter().rev());
    let keeps_border = |lock_border| {
        let coarsest = cut(&build(&BuildDesc { lock_border, ..shape.desc(true) }), 1e9);
        assert!(coarsest.len() * 4 < shape.triangles().len());
        let place = |&index: &u32| shape.positions[index as usize].map(f32::to_bits);
        border.iter().all(|it| coarsest.as_flattened().iter().map(place).any(|kept| kept == *it))
    };
    assert!(keeps_border(true) && !keeps_border(false));
}

#[test]
fn errors_and_spheres_grow_up_to_one_meshlet() {
    for shape in [Shape::ball(30), Shape::terrain(70, 5)] {
        let built = build(&shape.desc(true));
        for (&source, &parent) in built.sources.iter().zip(&built.parents).filter(|it| *it.0 != NO_LOD_GROUP) {
            let [finer, coarser] = [source, parent].map(|group| built.lod_groups[group as usize]);
            let apart = Vec3::from(finer.center).as_dvec3().distance(Vec3::from(coarser.center).as_dvec3());
            assert!(source < parent && 0.0 < finer.error && finer.error <= coarser.error);
            assert!(apart + f64::from(finer.radius) <= coarser.radius.into());
        }
        assert_eq!(thresholds(&built).len(), built.lod_groups.len() - 1);
        assert_eq!(cut_where(&built, |group| group + 1 < built.lod_groups.len()).len(), 1);
        let counts: Vec<_> = thresholds(&built).iter().map(|&threshold| cut(&built, threshold).len()).collect();
        assert!(counts.is_sorted_by(|finer, coarser| finer >= coarser));
    }
}

#[test]
fn a_kept_seam_has_no_triangle_across_it() {
    let shape = Shape::ball(16);
    let face = |index: u32| index as usize * 6 / shape.positions.len();
    let faces: Vec<_> = (0..shape.positions.len() as u32).map(|index| [0.0, face(index) as f32]).collect();
    let crosses = |keep_seams| {
        let built = build(&BuildDesc { attributes: &[attribute(&faces, 0.0, keep_seams)], ..shape.desc(true) });
        assert!(cut(&built, 1e9).len() * 16 < shape.triangles().len());
        assert!(all_cuts(&built).all(|(cut, _)| shape.open_edges(&cut).is_empty()));
        built.indices.as_chunks().0.iter().any(|&[a, b, c]| face(a) != face(b) || face(b) != face(c))
    };
    assert!(!crosses(true) && crosses(false));
}

#[test]
fn a_weighted_attribute_counts_as_error() {
    let shape = Shape::grid(40, |x, y| Vec3::new(x as f32, y as f32, 0.0));
    let colors: Vec<_> = shape.positions.iter().map(|&[x, y, _]| [x.sin(), y.cos()]).collect();
    let kept = |weight| {
        let built = build(&BuildDesc { attributes: &[attribute(&colors, weight, false)], ..shape.desc(true) });
        assert!(thresholds(&built).iter().all(|&error| error < 1000.0));
        cut(&built, 0.01).len()
    };
    assert!(kept(0.0) < 1000);
    assert_eq!((kept(1.0), kept(1e12)), (3200, 3200));
}
