//! What a cell's verdict may and may not do to its instances.

use super::support::{field, walled_in};
use crate::support::cells::{THRESHOLD, with_cells};
use crate::support::{rng::Draw, walls::paint_wall, *};
use cullis::{Fate, InstanceFlags, Occlusion};
use fastrand::Rng;

fn planted<'r>(rig: &'r Rig, side: u32) -> World<'r> {
    let mut world = World::new(rig);
    let cube = world.mesh(&Shape::cube());
    field(side, &mut Rng::with_seed(1)).into_iter().for_each(|place| _ = world.add(cube, place));
    world
}

#[test]
fn exempt_instances_are_drawn_from_among_rejected_neighbours() {
    each_rig_with(with_cells(), |rig| {
        for side in [30, 90] {
            let mut world = planted(rig, side);
            let cube = world.instances[&0].1.mesh;
            let unhidden = world.add_with(cube, scaled(0.5, [0.0, 2.0, -55.0]), InstanceFlags::NO_OCCLUSION);
            let behind = world.add_with(cube, scaled(0.5, [0.0, 2.0, 55.0]), InstanceFlags::NEVER_CULL);
            let ordinary = [-55.0, 55.0].map(|z| world.add(cube, scaled(0.5, [0.0, 2.0, z])));
            let mut viewer = walled_in(&world);
            let culled = viewer.settle(&world);
            assert!(culled.keeps(unhidden) && culled.keeps(behind) && !ordinary.iter().any(|&it| culled.keeps(it)));

            ordinary.iter().for_each(|&slot| world.edit(slot, |it| it.flags = InstanceFlags::NEVER_CULL));
            let culled = viewer.frame(&world);
            assert!(ordinary.iter().all(|&slot| culled.keeps(slot)));
            viewer.cull.keep_all = true;
            assert_eq!(viewer.frame(&world).all.len(), world.instances.len());
        }
    });
}

#[test]
fn what_was_hidden_together_comes_out_late_and_is_explained_as_it_went() {
    each_rig_with(with_cells(), |rig| {
        let world = planted(rig, 140);
        let (mut viewer, rng, mut fates) = (walled_in(&world), &mut Rng::with_seed(2), Vec::new());
        viewer.lending = Lending::Every;
        for reach in [25.0, 300.0].repeat(10) {
            let ahead = |(_, (_, it)): &(_, &(_, Instance))| it.position().z < 10.0 && it.position().length() < reach;
            let slot = *rng.choice(Vec::from_iter(world.instances.iter().filter(ahead))).unwrap().0;
            viewer.view.explain(Some(world.id(slot))).unwrap();
            paint_wall(&viewer, 30.0, |_, _, _| false);
            let closed = viewer.settle(&world);
            paint_wall(&viewer, 30.0, |x, _, _| x >= 128);
            let opened = viewer.frame(&world);
            assert!(opened.late.len() > 1000 && closed.statistics.visited < 1200, "{:?}", closed.statistics);
            assert!((1000..closed.statistics.occluded_together).contains(&opened.statistics.occluded_together));

            let it = viewer.view.explain(Some(world.id(slot))).unwrap().unwrap();
            let drawn = [&opened.early, &opened.late].map(|list| list.contains(&slot));
            assert_eq!([it.fate == Fate::DrawnEarly, it.fate == Fate::DrawnLate], drawn, "{it:?}");
            assert!(it.fate != Fate::Occlusion || it.depths.is_some_and(|[own, wall]| own != wall), "{it:?}");
            fates.push(it.fate);
        }
        let all = [Fate::DrawnEarly, Fate::DrawnLate, Fate::Occlusion, Fate::Frustum];
        assert!(all.iter().all(|fate| fates.contains(fate)), "{fates:?}");
    });
}

#[test]
fn weighing_and_last_frame_mode_count_what_cells_hide() {
    each_rig_with(with_cells(), |rig| {
        let world = planted(rig, 90);
        let mut viewer = walled_in(&world);
        let exact = viewer.settle(&world);
        viewer.cull.occlusion = Occlusion::LastFrame;
        let lossy = viewer.frame(&world);
        assert!(exact.all.iter().all(|&slot| lossy.keeps(slot)));
        assert!(lossy.statistics.deferred == 0 && lossy.statistics.occluded_together > 1000, "{:?}", lossy.statistics);

        (viewer.cull.occlusion, viewer.cull.weigh) = (Occlusion::TwoPhase, true);
        let weighed = viewer.frame(&world).statistics;
        assert!(exact.statistics.occluded_together > 1000 && weighed.rejected_occlusion > 1000);
        assert_eq!(weighed.triangles_occluded, 12 * u64::from(weighed.rejected_occlusion));
    });
}

#[test]
fn a_scene_gains_and_loses_its_cells_as_it_grows_and_shrinks() {
    each_rig_with(with_cells(), |rig| {
        let (mut world, rng) = (World::new(rig), &mut Rng::with_seed(3));
        let cube = world.mesh(&Shape::cube());
        let mut viewer = Viewer::new(&world, camera(64, 64));
        // Each is the counts that are committed before one frame.
        let frames: [&[u32]; 8] =
            [&[THRESHOLD - 1], &[900], &[40], &[20], &[3000, 10], &[300], &[10, 2000], &[4000, 5, 200]];
        for counts in frames {
            for &count in counts {
                (count..world.instances.len() as u32).for_each(|slot| world.remove(slot));
                while world.instances.len() < count as usize {
                    world.add(cube, scaled(1.0, rng.vector(60.0).into()));
                }
                world.scene.commit().unwrap();
            }
            world.edit(0, |it| it.transform = at(rng.f32(), 0.0, -9.0));
            let cullis::Statistics { instances, visited, rejected_frustum, .. } = viewer.draw(&world).statistics;
            assert!(rejected_frustum != 0 && (instances < 900 || visited < instances));
        }
    });
}

#[test]
fn instances_at_one_point_share_cells_and_leave_them() {
    each_rig_with(with_cells(), |rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        (0..5000).for_each(|_| _ = world.add(cube, at(0.0, 0.0, -9.0)));
        let mut viewer = Viewer::new(&world, camera(32, 32));
        assert_eq!(viewer.frame(&world).all.len(), 5000);
        (0..5000)
            .filter(|slot| slot % 50 != 0)
            .for_each(|slot| world.edit(slot, |it| it.transform = at(0.0, 0.0, 90.0)));
        let culled = viewer.draw(&world);
        assert_eq!(culled.all, Vec::from_iter((0..5000).step_by(50)));
        assert!(culled.statistics.visited < 300, "{:?}", culled.statistics);
    });
}

#[test]
fn cells_past_a_far_plane_that_rounds_much_are_not_opened() {
    each_rig_with(with_cells(), |rig| {
        let world = planted(rig, 90);
        let visited = [1.0, 0.005].map(|near| {
            let mut viewer = Viewer::new(&world, Optics { near, far: 25.0, ..Optics::default() }.camera(64, 64));
            viewer.cull.occlusion = Occlusion::Off;
            let found = viewer.draw(&world).statistics;
            assert!(found.drawn_early != 0 && found.rejected_frustum != 0, "{found:?}");
            found.visited
        });
        assert!(visited[1] <= visited[0] * 3 / 2 && visited[0] < 90 * 90 / 8, "{visited:?}");
    });
}
