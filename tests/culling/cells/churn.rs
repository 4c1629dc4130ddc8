//! The same random edits with cells and without.

use super::support::field;
use crate::support::{cells::with_cells, rng::Draw, *};
use cullis::{Cull, Frame, InstanceFlags, Occlusion};
use fastrand::Rng;
use std::sync::OnceLock;

/// What each frame drew with occlusion, and without.
type Frames = Vec<[Culled; 2]>;

fn newcomer(rng: &mut Rng, reach: f32) -> Mat4 {
    let size = match rng.u32(0..400) {
        0 => rng.within(6.0..20.0),
        1..100 => rng.magnitude(0.01..0.2),
        _ => rng.within(0.3..0.8),
    };
    let place = vec3(rng.within(-reach..reach), rng.within(0.0..3.0), rng.within(-reach..reach));
    scaled(size, place.clamp_length_min(3.0 * size).into()) * rng.rotation()
}

fn edit(rng: &mut Rng, world: &mut World, meshes: [cullis::MeshId; 2], reach: f32) {
    let (centre, radius, share) = (rng.vector(reach), rng.magnitude(10.0..2.0 * reach), rng.magnitude(0.02..1.0));
    let near = world.instances.iter().filter(|(_, (_, it))| it.position().as_vec3().distance(centre) < radius);
    // The first slots are the walls.
    let chosen = Vec::from_iter(near.map(|(&slot, _)| slot).filter(|&slot| slot >= 8 && rng.f32() < share));
    let (kind, step) = (rng.u32(0..9), rng.vector(9.0) * vec3(1.0, 0.0, 1.0));
    for &slot in &chosen {
        match kind {
            0 | 1 => world.edit(slot, |it| it.transform.w_axis += step.extend(0.0)),
            2 => world.edit(slot, |it| it.transform = newcomer(rng, reach)),
            3 => world.remove(slot),
            4 => _ = world.add(meshes[rng.usize(0..2)], newcomer(rng, reach)),
            5 => world.edit(slot, |it| it.flags = InstanceFlags::from_bits_retain(rng.u32(0..16) & rng.u32(0..16) & 9)),
            6 => {
                world.remove(slot);
                world.add(meshes[rng.usize(0..2)], newcomer(rng, reach));
            }
            _ => {}
        }
    }
    match kind {
        7 => world.replace_mesh(meshes[1], &Shape::cube().moved(rng.vector(6.0))),
        8 => world.scene.commit().unwrap(),
        _ => {}
    }
}

fn play(rig: &Rig, side: u32) -> Frames {
    let (mut world, rng, reach) = (World::new(rig), &mut Rng::with_seed(side.into()), 2.0 * side as f32);
    let meshes = [Shape::cube(), Shape::cube()].map(|shape| world.mesh(&shape));
    for wall in 0..8 {
        let left = if wall == 0 { -90.0 } else { -3.0 };
        world.add(
            meshes[0],
            Mat4::from_rotation_y(0.8 * wall as f32) * between([left, -9.0, -13.0], [3.0, 12.0, -12.0]),
        );
    }
    field(side, rng).into_iter().for_each(|place| _ = world.add(meshes[rng.usize(0..2)], place));
    let mut viewers = [Occlusion::TwoPhase, Occlusion::Off].map(|occlusion| {
        let mut viewer = Viewer::new(&world, camera(128, 64));
        (viewer.cull.occlusion, viewer.lending) = (occlusion, Lending::Every);
        viewer
    });
    let frames = (0..16).map(|frame| {
        (0..3).for_each(|_| edit(rng, &mut world, meshes, reach));
        if frame % 5 == 4 {
            world.scene.commit().unwrap();
            let lists = Lists::new(rig, &world.scene);
            rig.context.begin_frame(&Frame::default()).unwrap();
            let cull = Cull { outputs: &lists.outputs, ..viewers[1].cull };
            viewers[1].view.cull_early(&cull, rig.recorder().library()).unwrap();
            rig.context.abandon_frame().unwrap();
            edit(rng, &mut world, meshes, reach);
        }
        let pose = at(0.3 * frame as f32, 2.0, 0.0) * Mat4::from_rotation_y(0.1 * frame as f32);
        viewers.iter_mut().for_each(|viewer| viewer.cull.camera = camera(128, 64).posed(pose));
        [viewers[0].draw(&world), viewers[1].frame(&world)]
    });
    frames.collect()
}

fn cells_draw_no_more_than_the_flat_path(side: u32) {
    let flat = OnceLock::new();
    each_rig(|rig| _ = flat.get_or_init(|| play(rig, side)));
    each_rig_with(with_cells(), |rig| {
        let (frames, flat) = (play(rig, side), flat.get().unwrap());
        for (frame, ([hiding, plain], [flat_hiding, flat_plain])) in frames.iter().zip(flat).enumerate() {
            assert!(plain.all.iter().all(|&slot| flat_plain.keeps(slot)), "frame {frame}");
            assert!(hiding.all.iter().all(|&slot| plain.keeps(slot)), "frame {frame}");
            assert!(100 * hiding.all.len() <= 105 * flat_hiding.all.len(), "frame {frame}: {:?}", hiding.statistics);
        }
        let sum = |of: fn(&cullis::Statistics) -> u32| frames.iter().map(|[it, _]| of(&it.statistics)).sum::<u32>();
        assert!(sum(|it| it.occluded_together) != 0 && sum(|it| it.drawn_late) != 0);
        assert!(sum(|it| it.visited) < sum(|it| it.instances), "no cell was rejected");
    });
}

#[test]
fn under_churn_cells_lose_no_pixel_and_draw_no_more() {
    cells_draw_no_more_than_the_flat_path(32);
}

#[test]
fn under_churn_blocks_lose_no_pixel_and_draw_no_more() {
    cells_draw_no_more_than_the_flat_path(90);
}
