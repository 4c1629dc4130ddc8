//! Cross-fades between discrete LODs.

use crate::support::lods::{ladder, levels, viewer};
use crate::support::{meshlet_viewer::Kept, target::FORMS, walls::paint_wall, *};
use cullis::{Detail, Lod};

/// The share of a slot's pixels that each level gets by the documented dither, which must give none to two.
#[track_caller]
fn shares(kept: &Kept, slot: u32) -> [f32; 3] {
    let mut shares = [0.0; 3];
    for dither in (0..256).map(|step| step as f32 / 256.0) {
        let passes = |fade: f32| if fade < 0.0 { dither >= 1.0 + fade } else { dither < fade };
        let drawn = Vec::from_iter(kept.parts.iter().filter(|(draw, fade)| draw.value == slot && passes(*fade)));
        assert!(drawn.len() <= 1, "a dither of {dither} keeps {drawn:?}");
        drawn.iter().for_each(|(draw, _)| shares[draw.group as usize] += 1.0 / 256.0);
    }
    shares
}

#[test]
fn two_levels_share_out_the_pixels_in_every_form_and_phase() {
    each_rig(|rig| {
        let (mut world, mut mesh) = (World::new(rig), ladder(&[0.1, 0.2]));
        mesh.lods.push(Lod { part_count: 0, threshold: 0.4 });
        let mesh = world.compound(mesh);
        let expected = [
            (9.5, [1.0, 0.0, 0.0]),
            (11.1, [0.8, 0.2, 0.0]),
            (14.1, [0.2, 0.8, 0.0]),
            (15.5, [0.0, 1.0, 0.0]),
            (25.1, [0.0, 0.5, 0.5]),
            (35.0, [0.0, 0.0, 1.0]),
            (55.1, [0.0, 0.0, 0.25]),
            (61.0, [0.0, 0.0, 0.0]),
        ];
        for (distance, _) in expected {
            let side = if world.instances.len() % 2 == 0 { 1.0 } else { -1.0 };
            world.add(mesh, scaled(side, [0.0, 0.0, -distance]));
        }
        let mut viewer = viewer(&world, camera(200, 200));
        viewer.cull.detail = Some(Detail { fade: 0.5, hysteresis: 1.0, ..Detail::default() });
        viewer.wanted.fades = true;
        for (form, lending) in FORMS.into_iter().flat_map(|form| [(form, Lending::Phases), (form, Lending::Whole)]) {
            (viewer.wanted.form, viewer.lending) = (form, lending);
            paint_wall(&viewer, 12.0, |_, _, _| false);
            viewer.frame_parts(&world);
            paint_wall(&viewer, 12.0, |_, _, _| true);
            let kept = viewer.frame_parts(&world);
            assert_ne!(kept.statistics.drawn_late, 0);
            for ((distance, expected), slot) in expected.into_iter().zip(0..) {
                let found = shares(&kept, slot);
                assert!(Vec3::from(found).abs_diff_eq(expected.into(), 0.02), "{form:?} at {distance}: {found:?}");
                assert!(distance > 40.0 || found.iter().sum::<f32>() == 1.0, "{form:?} at {distance}: {found:?}");
                assert_eq!(levels(&kept, slot), Vec::from_iter((0..3).filter(|&at| expected[at as usize] != 0.0)));
            }
        }
    });
}

#[test]
fn the_most_instances_and_meshes_that_a_binding_holds_may_fade() {
    let options = cullis::ContextOptions { max_binding_bytes: 1 << 20, ..Default::default() };
    each_rig_with(Setup { options, ..Setup::default() }, |rig| {
        let (mut world, most) = (World::new(rig), rig.context.info());
        world.scene.reserve(most.max_instances, most.max_meshes).unwrap();
        let mesh = world.compound(ladder(&[0.1]));
        let [seen, behind] = [-12.0, 12.0].map(|z| world.add(mesh, at(0.0, 0.0, z)));
        let mut viewer = viewer(&world, camera(200, 200));
        (viewer.cull.detail, viewer.wanted.fades) = (Some(Detail { fade: 0.5, ..Detail::default() }), true);
        paint_wall(&viewer, 1.0, |_, _, _| true);
        for _ in 0..3 {
            let kept = viewer.frame_parts(&world);
            assert_eq!([levels(&kept, seen), levels(&kept, behind)], [vec![0, 1], vec![]]);
        }
    });
}

#[test]
fn every_instance_of_a_scene_may_fade_at_once() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.compound(ladder(&[0.1]));
        for index in 0..3000 {
            world.add(mesh, Mat4::from_rotation_y(index as f32 / 5000.0) * at(0.0, 0.0, -12.0));
        }
        world.add(mesh, at(0.0, 0.0, 12.0));
        let mut viewer = viewer(&world, camera(200, 200));
        (viewer.cull.detail, viewer.wanted.fades) = (Some(Detail { fade: 0.5, ..Detail::default() }), true);
        paint_wall(&viewer, 1.0, |_, _, _| true);
        for form in FORMS {
            viewer.wanted.form = form;
            assert_eq!(viewer.frame_parts(&world).parts.len(), 6000, "{form:?}");
        }
    });
}

#[test]
fn what_does_not_fade_has_a_fade_of_one() {
    each_rig(|rig| {
        let (mut world, plain) = (World::new(rig), ladder(&[0.1]));
        let mut with_meshlets = plain.clone();
        with_meshlets.shapes[0] = plain.shapes[0].clone().split(12);
        for mesh in [plain, with_meshlets, ladder(&[])] {
            let mesh = world.compound(mesh);
            world.add(mesh, at(0.0, 0.0, -12.0));
        }
        let mut viewer = viewer(&world, camera(200, 200));
        viewer.wanted.fades = true;
        let fades = |kept: Kept| Vec::from_iter(kept.parts.iter().map(|(draw, fade)| (draw.value, draw.group, *fade)));
        assert_eq!(fades(viewer.draw_parts(&world)), [(0, 1, 1.0), (1, 1, 1.0), (2, 0, 1.0)]);
        viewer.cull.detail = Some(Detail { fade: 0.5, ..Detail::default() });
        let fading = viewer.draw_parts(&world);
        assert_eq!((fading.all.len(), &fades(fading)[2..]), (0, &[(1, 1, 1.0), (2, 0, 1.0)][..]));
        viewer.cull.detail = None;
        assert_eq!(fades(viewer.draw_parts(&world)), [(0, 0, 1.0), (2, 0, 1.0)]);
    });
}
