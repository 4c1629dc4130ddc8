//! Cluster LOD, on graphs from the builder. The view has 200 rows at 90 degrees, so a pixel is 0.01 radians.

use crate::support::cuts::{assert_closed, built, evaluate, measured_error, triangle_count};
use crate::support::{lods::viewer, meshlet_viewer::Kept, *};
use cullis::{Bounds, Camera, Detail, InstanceFlags, LodGroup, NO_LOD_GROUP as NONE};
use std::sync::LazyLock;

const PIXEL: f64 = 0.01;

/// 19,200 triangles each: a smooth ball in large meshlets, and a bumpy one in small ones.
static BALLS: LazyLock<[Shape; 2]> =
    LazyLock::new(|| [built(&Shape::ball(20, 0.0), 0), built(&Shape::ball(20, 0.2), 16)]);

/// From inside the ball to where little is left of it, in every direction.
fn sweep(steps: u32) -> impl Iterator<Item = Mat4> {
    (0..steps).map(move |step| {
        let turn = Mat4::from_quat(Quat::from_scaled_axis(vec3(0.7, 1.3, 0.4) * step as f32));
        at(0.0, 0.0, -0.5 * 600f32.powf(step as f32 / (steps - 1) as f32)) * turn
    })
}

/// Instances whose whole cuts are kept, though they go through the tree.
fn uncut<'r>(rig: &'r Rig, shape: &Shape, transforms: impl Iterator<Item = Mat4>) -> World<'r> {
    let mut world = World::new(rig);
    let mesh = world.mesh(shape);
    for transform in transforms {
        world.insert(Instance { flags: InstanceFlags::NEVER_CULL, ..Instance::new(mesh, transform) });
    }
    world
}

fn cuts(world: &World, camera: Camera, detail: Detail) -> Kept {
    let mut viewer = viewer(world, camera);
    viewer.cull.detail = Some(detail);
    viewer.frame_parts(world)
}

fn squashed() -> Mat4 {
    Mat4::from_scale(vec3(-2.0, 0.3, 1.0)) * Mat4::from_rotation_z(0.7)
}

#[test]
fn a_sweep_of_distances_has_no_crack_and_no_doubled_surface() {
    each_rig(|rig| {
        for shape in &*BALLS {
            let mut world = uncut(rig, shape, sweep(24).chain(sweep(8).map(|it| it * squashed())).chain(sweep(4)));
            for slot in 32..36 {
                world.edit(slot, |it| {
                    (it.flags, it.bounds) = (InstanceFlags::empty(), Some(Bounds::from_box([-2.0; 3], [3.0; 3])))
                });
            }
            for cone_bias in [0.0, 1.0] {
                let kept = cuts(&world, camera(200, 200), Detail { cone_bias, ..Detail::default() });
                (0..36).for_each(|slot| assert_closed(shape, &kept.of(slot), (slot, cone_bias)));
                for (near, far) in [(2, 23), (25, 31), (32, 35)] {
                    let [near, far] = [near, far].map(|slot| triangle_count(shape, &kept.of(slot)));
                    assert!(near > 5 * far, "{near} triangles near by, and {far} far off");
                }
            }
        }
    });
}

#[test]
fn turning_changes_no_cut() {
    each_rig(|rig| {
        let world = uncut(rig, &BALLS[1], sweep(12));
        for detail in [0.0, 1.0].map(|cone_bias| Detail { cone_bias, ..Detail::default() }) {
            let ahead = cuts(&world, camera(200, 200), detail).all;
            for turn in [vec3(0.0, 0.7, 0.0), vec3(0.5, -2.5, 0.0), vec3(0.0, 0.3, 1.0)] {
                let camera = camera(200, 200).posed(Mat4::from_quat(Quat::from_scaled_axis(turn)));
                assert!(cuts(&world, camera, detail).all == ahead, "{turn}, {detail:?}");
            }
        }
    });
}

#[test]
fn the_cut_follows_the_reference_height() {
    each_rig(|rig| {
        let (world, detail) = (uncut(rig, &BALLS[0], sweep(12)), Detail::default());
        let usual = cuts(&world, camera(200, 200), detail).all;
        assert!(cuts(&world, camera(67, 67), Detail { reference_height: 200.0, ..detail }).all == usual);
        assert!(cuts(&world, camera(67, 67), detail).all.len() < usual.len());
    });
}

#[test]
fn a_finer_threshold_draws_more_and_none_draws_the_original() {
    each_rig(|rig| {
        let shape = &BALLS[1];
        let world = uncut(rig, shape, [at(0.0, 0.0, -4.0)].into_iter());
        let counts = [8.0, 2.0, 0.5, 0.125, 1e-6].map(|pixels| {
            triangle_count(shape, &cuts(&world, camera(200, 200), Detail { pixels, ..Detail::default() }).of(0))
        });
        assert!(counts.is_sorted_by(|a, b| a < b) && counts[4] == 19_200, "{counts:?}");
        let full = Viewer::new(&world, camera(200, 200)).draw_parts(&world).of(0);
        assert_eq!(triangle_count(shape, &full), 19_200);
    });
}

#[test]
fn the_measured_error_of_a_cut_is_within_the_threshold() {
    each_rig(|rig| {
        for shape in &*BALLS {
            let places = [
                at(0.0, 0.0, -3.0),
                scaled(0.1, [0.0, 1.0, -1.0]),
                at(0.0, 0.0, -40.0),
                at(4.0, 0.0, -9.0) * squashed(),
            ];
            let kept = cuts(&uncut(rig, shape, places.into_iter()), camera(200, 200), Detail::default());
            for (slot, place) in (0..).zip(places) {
                let pixels = measured_error(shape, &kept.of(slot), place.as_dmat4()) / PIXEL;
                assert!((0.05..=1.0).contains(&pixels), "slot {slot} is off by {pixels} pixels");
            }
        }
    });
}

#[test]
fn the_cut_is_that_of_a_plain_evaluation_of_the_graph() {
    each_rig(|rig| {
        for shape in &*BALLS {
            let similar = |(place, scale): (Mat4, f32)| scaled(scale, [0.0; 3]) * place;
            let world = uncut(rig, shape, sweep(40).zip([1.0, 30.0, -0.01].into_iter().cycle()).map(similar));
            let kept = cuts(&world, camera(200, 200), Detail::default());
            let (mut unclear, tested) = (0, kept.all.len() + kept.statistics.meshlets.rejected_lod as usize);
            for (&slot, (_, instance)) in &world.instances {
                let eye = instance.transform.as_dmat4().inverse().w_axis.truncate();
                for (verdict, meshlet) in evaluate(shape, eye, PIXEL).into_iter().zip(0..) {
                    unclear += usize::from(verdict.is_none());
                    assert!(verdict.is_none_or(|it| it == kept.keeps(slot, meshlet)), "{slot}, {meshlet}: {verdict:?}");
                }
            }
            assert!(unclear < kept.all.len() / 10, "{unclear} close calls");
            assert!(tested < 40 * shape.meshlet_count() as usize * 2 / 3, "the tree let {tested} meshlets through");
        }
    });
}

#[test]
fn an_orthographic_cut_goes_by_height_and_not_by_distance() {
    each_rig(|rig| {
        let shape = &BALLS[1];
        let world = uncut(rig, shape, [0.0, -3.0, -900.0].map(|z| at(0.0, 0.0, z)).into_iter());
        let counts = [1.0, 4.0, 16.0].map(|reach| {
            let camera = Optics { orthographic: true, ..Optics::reaching(reach, reach) }.camera(200, 200);
            let kept = cuts(&world, camera, Detail::default());
            assert!(kept.of(0) == kept.of(1) && kept.of(0) == kept.of(2), "reaching {reach}");
            assert_closed(shape, &kept.of(0), reach);
            assert_closed(shape, &cuts(&world, camera, Detail { cone_bias: 1.0, ..Detail::default() }).of(0), reach);
            triangle_count(shape, &kept.of(0))
        });
        assert!(counts.is_sorted_by(|a, b| a > b), "{counts:?}");
    });
}

#[test]
fn the_cone_bias_draws_fewer_and_opens_no_crack() {
    // Only the groups of the finest levels of a smooth surface have narrow cones.
    let shape = built(&Shape::ball(20, 0.0), 16);
    each_rig(|rig| {
        let places = || sweep(48).skip(8).take(12);
        let world = uncut(rig, &shape, places().chain(places().map(|place| place * squashed())));
        let orthographic = Optics { orthographic: true, ..Optics::reaching(3.0, 3.0) }.camera(200, 200);
        for camera in [camera(200, 200), orthographic] {
            let counts = [0.0, 0.5, 1.0].map(|cone_bias| {
                let kept = cuts(&world, camera, Detail { pixels: 0.05, cone_bias, ..Detail::default() });
                (0..24).for_each(|slot| assert_closed(&shape, &kept.of(slot), (slot, cone_bias)));
                kept.statistics.meshlets.triangles
            });
            assert!(counts.is_sorted_by(|a, b| a > b), "{counts:?}");
        }
    });
}

#[test]
fn a_culled_cut_has_the_depth_of_the_whole_cut() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.mesh(&BALLS[1]);
        for place in [at(1.2, 0.0, -1.5), at(-2.0, 0.5, -5.0) * squashed(), at(2.0, 0.0, -8.0), at(-9.0, 9.0, -30.0)] {
            world.add(mesh, place);
        }
        let mut viewer = Viewer::new(&world, camera(200, 200));
        let mut totals = [0; 4];
        for step in 0..4 {
            viewer.cull.detail = Some(Detail { pixels: 2.0, cone_bias: (step / 2) as f32, ..Detail::default() });
            viewer.cull.camera = camera(200, 200).posed(at(-0.4 * step as f32, 0.0, 0.0));
            let it = viewer.draw_parts(&world).statistics.meshlets;
            let counts = [it.drawn_late, it.rejected_lod, it.rejected_cone, it.rejected_occlusion];
            totals = [0, 1, 2, 3].map(|at| totals[at] + counts[at]);
        }
        assert!(!totals.contains(&0), "{totals:?}");
    });
}

#[test]
fn spheres_that_do_not_nest_still_give_one_level() {
    each_rig(|rig| {
        // The coarser group's sphere is far from the finer one's, so by itself it would be good enough sooner.
        let mut shape = Shape::quads([Mat4::IDENTITY; 3]);
        let group = |z, error| LodGroup { center: [0.0, 0.0, z], radius: 0.1, error };
        shape.meshlets.lod_groups = vec![group(-50.0, 0.2), group(0.0, 0.1)];
        (shape.meshlets.parents, shape.meshlets.sources) = (vec![1, 0, NONE], vec![NONE, 1, 0]);
        let world =
            uncut(rig, &shape, [1.0, 9.0, 11.0, 19.0, 200.0].map(|distance| at(0.0, 0.0, -distance)).into_iter());
        let kept = cuts(&world, camera(200, 200), Detail::default());
        assert_eq!(kept.all, [[0, 0], [1, 0], [2, 1], [3, 1], [4, 2]]);
    });
}
