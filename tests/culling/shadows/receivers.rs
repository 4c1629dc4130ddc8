//! Casters whose shadows the camera cannot see are dropped, and no others.

use super::support::{cascade, casters, light, seen_by, slots};
use crate::support::{rng::Draw, shadow_lookups::compare, *};
use cullis::{Camera, CameraFlags, Occlusion, Shadow};
use fastrand::Rng;

#[test]
fn a_caster_whose_shadow_cannot_be_seen_is_dropped_unless_the_map_is_kept() {
    each_rig(|rig| {
        for shape in casters() {
            let (mut world, eye) = (World::new(rig), Optics::reaching(0.4, 0.4).camera(64, 64));
            let mesh = world.mesh(&shape);
            // In view, above it, behind the camera, beside the frustum, and under it.
            for place in [[0.0, 0.0, -10.0], [0.0, 20.0, -10.0], [0.0, 5.0, 7.0], [12.0, 0.0, -10.0], [0.0, -8.0, -7.0]]
            {
                world.add(mesh, scaled(1.0, place));
            }
            for lens in [cascade(Optics::default(), 128), cube_faces(vec3(0.0, 40.0, -10.0), 200)[4]] {
                let shadow = seen_by(eye);
                for (shadow, expected) in [
                    (shadow, 2),
                    (Shadow { no_receivers: true, ..shadow }, 5),
                    (Shadow { receiver_margin: 12.0, ..shadow }, 5),
                ] {
                    let kept = light(&world, lens, shadow).frame_parts(&world);
                    assert_eq!(
                        (slots(&kept), kept.statistics.rejected_frustum),
                        ((0..expected).collect(), 5 - expected)
                    );
                }
                let blurred = light(&world, lens, Shadow { filter_radius: 30.0, ..shadow }).frame_parts(&world);
                assert!(slots(&blurred).contains(&3));
            }
        }
    });
}

/// Small casters in and around the camera's frustum, as instances and as the meshlets of one.
fn swarm(rig: &Rig) -> World<'_> {
    let (mut world, mut rng) = (World::new(rig), Rng::with_seed(3));
    let mut place = || scaled(rng.within(0.15..0.5), (rng.vector(18.0) - 10.0 * Vec3::Z).into()) * rng.rotation();
    let [cube, quads] = [Shape::cube(), Shape::quads((0..700).map(|_| place()))].map(|shape| world.mesh(&shape));
    (0..700).for_each(|_| _ = world.add(cube, place()));
    world.add(quads, Mat4::IDENTITY);
    world
}

#[test]
fn every_lookup_from_the_cameras_frustum_is_as_in_the_unculled_map() {
    each_rig(|rig| {
        let world = swarm(rig);
        let slice = Optics { near: 4.0, far: 18.0, ..Optics::reaching(0.5, 0.3) };
        let eye = slice.camera(64, 64).looking(vec3(1.0, 0.0, 0.0), vec3(-1.0, -1.0, -10.0));
        let flat = Optics { orthographic: true, x: [-6.0, 3.0], y: [-2.0, 4.0], ..slice }.camera(64, 64);
        let endless = Optics { far: f64::INFINITY, flags: CameraFlags::REVERSED_DEPTH, ..slice }.camera(64, 64);
        let sun = |near, from: Vec3| {
            let optics = Optics { near, far: 80.0, orthographic: true, ..Optics::reaching(20.0, 20.0) };
            optics.camera(90, 90).looking(from - 10.0 * Vec3::Z, -10.0 * Vec3::Z)
        };
        let lamp = |place: Vec3, face: usize| (cube_faces(place, 90)[face], None::<Camera>);
        // A cascade is drawn with its near plane moved back, which compares as clamping does.
        let suns = [vec3(0.0, 8.0, 0.0), vec3(5.0, 4.0, -3.0), vec3(0.0, 0.0, -12.0)]
            .map(|from| (sun(0.0, from), Some(sun(-40.0, from))));
        let lamps = [lamp(vec3(2.0, 19.0, -9.0), 4), lamp(vec3(-1.0, 0.0, -10.0), 0), lamp(vec3(0.0, 2.0, 9.0), 5)];
        let mut missed = 0;
        for (number, (lens, drawn_with)) in suns.into_iter().chain(lamps).enumerate() {
            let mut light = light(&world, lens, Shadow::default());
            (light.drawn_with, light.cull.draws_back_faces) = (drawn_with, true);
            light.cull.occlusion = if drawn_with.is_some() { Occlusion::Off } else { Occlusion::TwoPhase };
            let (all, whole) = (light.draw_parts(&world), light.drawn.clone());
            for (step, (filter_radius, receiver_margin)) in [(0.0, 0.0), (5.0, 0.0), (1.0, 2.5)].into_iter().enumerate()
            {
                let shadow =
                    Shadow { filter_radius, receiver_margin, ..seen_by([eye, flat, endless][(number + step) % 3]) };
                light.cull.shadow = Some(shadow);
                let kept = light.draw_parts_lossy(&world);
                let [shadowed, wrong] = compare(&light, &whole, &shadow, 20_000);
                assert!(shadowed > 100 && wrong == 0, "light {number}, step {step}: {wrong} of {shadowed}");
                assert!(
                    kept.parts.len() < all.parts.len() && kept.all.len() < all.all.len(),
                    "light {number}, step {step}"
                );
                // The control: a host that reads further than it said does find a difference.
                if step == 0 {
                    missed +=
                        u32::from(compare(&light, &whole, &Shadow { receiver_margin: 2.5, ..shadow }, 5_000)[1] != 0);
                }
            }
        }
        assert!(missed >= 4, "the lookups are too few to show a lost caster");
    });
}
