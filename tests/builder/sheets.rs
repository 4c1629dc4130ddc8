//! Faces that lie on top of each other.

use crate::support::{oracle, shapes::*};
use cullis::{BuildDesc, BuiltMeshlets};
use glam::Vec3;

fn sheet() -> Shape {
    Shape::grid(32, |x, y| {
        let (x, y) = (x as f32, y as f32);
        Vec3::new(2.5 * x + 3.0 * (y / 3.0).sin(), 5.0 * y, 3.0 * (x / 5.0).sin() * (y / 7.0).cos())
    })
}

/// Over a range of errors, since a single one may fall just short of a level.
fn cost(built: &BuiltMeshlets) -> f64 {
    let counts = (0..24).map(|step| cut(built, 0.3 * 1.2f32.powi(step)).len() as f64);
    (counts.map(f64::ln).sum::<f64>() / 24.0).exp()
}

#[test]
fn a_sheet_with_doubled_faces_costs_about_twice_a_single_one() {
    let single = sheet();
    let (count, reversed) = (single.positions.len() as u32, Vec::from_iter(single.indices.iter().rev().copied()));
    let other_diagonals = single.indices.chunks(6).flat_map(|it| [it[5], it[2], it[1], it[5], it[1], it[0]]).collect();
    let backs = [reversed[..reversed.len() / 2].to_vec(), reversed, other_diagonals, single.indices.clone()];
    for lock_border in [false, true] {
        let least = cost(&build(&BuildDesc { lock_border, ..single.desc(true) }));
        // The back has the same vertices, or copies that are welded or not.
        for (number, back) in backs.iter().enumerate() {
            for (offset, weld) in [(0, false), (count, false), (count, true)] {
                let mut shape = single.clone();
                shape.positions.extend_from_within(..);
                shape.indices.extend(back.iter().map(|index| index + offset));
                let times = cost(&build(&BuildDesc { lock_border, weld, ..shape.desc(true) })) / least;
                assert!(times < 2.6, "back {number} at {offset}, weld {weld}, lock {lock_border}: {times} times");
            }
        }
    }
}

#[test]
fn each_side_keeps_its_own_vertices_and_stays_joined_at_the_rim() {
    let front = sheet();
    let shape =
        Shape::joined([front.clone(), Shape { indices: front.indices.iter().rev().copied().collect(), ..front }]);
    let built = build(&BuildDesc { weld: false, ..shape.desc(true) });
    let is_back = |index: u32| index as usize >= shape.positions.len() / 2;
    for threshold in thresholds(&built) {
        let cut = cut(&built, threshold);
        assert!(cut.iter().all(|&[a, b, c]| is_back(a) == is_back(b) && is_back(b) == is_back(c)));
        assert!(shape.open_edges(&cut).is_empty() && oracle::distance(&shape, &cut) <= threshold.into());
    }
}

#[test]
fn sheets_that_meet_at_an_edge_are_simplified_and_stay_closed() {
    // Three doubled wings on one spine.
    let wing = |turn: f32| {
        let place = |x: u32, y: u32| Vec3::new(x as f32 * turn.cos(), x as f32 * turn.sin(), y as f32);
        Shape::grid(16, place).mapped(|point| point + Vec3::X * (point.z / 3.0).sin()).doubled()
    };
    let shape = Shape::joined([0.0, 2.0, 4.0].map(wing));
    let built = build(&shape.desc(true));
    assert!(cut(&built, 1.0).len() * 8 < shape.triangles().len());
    for threshold in thresholds(&built) {
        let cut = cut(&built, threshold);
        assert!(shape.open_edges(&cut).is_empty() && oracle::distance(&shape, &cut) <= threshold.into());
    }
}
