//! Random meshes, instances and edits, placed where a camera finds them hard.

use super::cameras::Shot;
use crate::support::{feed::Packing, rng::Draw, *};
use cullis::{Bounds, InstanceFlags, MeshId};
use fastrand::Rng;

/// The first two meshes are the unit quad and cube, and stay so.
pub fn world<'r>(rig: &'r Rig, rng: &mut Rng, shot: &Shot, count: u32) -> (World<'r>, Vec<MeshId>) {
    let mut world = World::new(rig);
    let meshes = [Shape::quad(), Shape::cube(), shape(rng), shape(rng), shape(rng)].map(|shape| world.mesh(&shape));
    populate(rng, &mut world, count, |rng| instance(rng, shot, &meshes));
    (world, meshes.into())
}

/// Half of the time, half of them get a source.
pub fn populate(rng: &mut Rng, world: &mut World, count: u32, instance: impl Fn(&mut Rng) -> Instance) {
    let fed = if rng.bool() { count / 2 } else { 0 };
    (fed..count).for_each(|_| _ = world.insert(instance(rng)));
    if fed != 0 {
        world.insert_fed(Packing::random(rng), (0..fed).map(|_| instance(rng)));
    }
}

fn shape(rng: &mut Rng) -> Shape {
    let shape = match rng.u32(0..4) {
        0 => Shape::sphere(),
        1 => Shape::cube(),
        2 => Shape::new((0..9).map(|_| rng.vector(1.0).into()).collect(), (0..9).collect()),
        _ => {
            // As wind does, it moves its vertices out of the bounds.
            let mut shape = Shape { margin: 0.5, ..Shape::cube() };
            for position in &mut shape.positions {
                *position = (Vec3::from(*position) + 0.499 * rng.vector(1.0).normalize()).into();
            }
            shape
        }
    };
    // A sphere's bounds would no longer be sure to hold its rounded vertices.
    let shape = if shape.bounds.radius == 0.0 && rng.bool() { shape.moved(rng.vector(3.0)) } else { shape };
    Shape { group: rng.u32(0..3), ..shape }
}

pub fn instance(rng: &mut Rng, shot: &Shot, meshes: &[MeshId]) -> Instance {
    let mut mesh = *rng.choice(meshes).unwrap();
    let in_view = if rng.one_in(25) {
        mesh = meshes[rng.usize(0..2)];
        wall(rng, shot)
    } else {
        prop(rng, shot)
    };
    let mut instance = Instance::new(mesh, shot.turn * in_view);
    let position = shot.eye + instance.position();
    if shot.relative {
        instance.translation = Some(position);
    } else {
        instance.transform.w_axis = position.as_vec3().extend(1.0);
    }
    if rng.one_in(12) {
        instance.flags = InstanceFlags::from_bits_retain(rng.u32(0..16));
    }
    if rng.one_in(8) {
        instance.layers = rng.u32(0..8);
    }
    if meshes[..2].contains(&mesh) && rng.one_in(8) {
        let [min, max] = [-1.0, 1.0].map(|side| (side * (1.0 + rng.vector(0.5).abs())).into());
        instance.bounds = Some(Bounds::from_box(min, max));
    }
    instance
}

/// A position of the image, from fractions of the viewport.
fn pixel(shot: &Shot, [across, down]: [f32; 2]) -> [f32; 2] {
    let viewport = shot.lens.viewport;
    [viewport.x + across * viewport.width, viewport.y + down * viewport.height]
}

fn wall(rng: &mut Rng, shot: &Shot) -> Mat4 {
    let [x, y] = [(); 2].map(|()| rng.within(-0.3..0.7));
    let [first, last] = [[x, y], [x + rng.within(0.2..0.8), y + rng.within(0.2..0.8)]].map(|at| pixel(shot, at));
    // Walls share a few depths, so that some are coplanar.
    shot.lens.over(first[0]..last[0], first[1]..last[1], 4.0 * rng.u32(1..5) as f32)
}

fn prop(rng: &mut Rng, shot: &Shot) -> Mat4 {
    let distance = match rng.u32(0..12) {
        0 => shot.near * rng.within(0.5..1.5),
        1 => -rng.magnitude(0.01..100.0),
        2 => rng.magnitude(100.0..1e6),
        3 => 4.0 * rng.u32(1..5) as f32,
        _ => rng.magnitude(3.0..150.0),
    };
    let fractions = [(); 2].map(|()| match rng.u32(0..8) {
        0 => rng.within(-2.0..3.0),
        1 => rng.u32(0..2) as f32 + rng.within(-0.05..0.05),
        _ => rng.f32(),
    });
    let [x, y] = pixel(shot, fractions);
    let position = shot.lens.under([x, y], distance);
    let pixel_size = position.distance(shot.lens.under([x + 1.0, y + 1.0], distance)) / 2.0;
    let pixels = match rng.u32(0..60) {
        0 => rng.magnitude(30.0..3000.0),
        1..4 => rng.magnitude(1e-6..0.05),
        4..24 => rng.magnitude(0.05..1.0),
        _ => rng.magnitude(1.0..12.0),
    };
    let stretch = Vec3::from_array([(); 3].map(|()| match rng.u32(0..16) {
        0 => 0.0,
        1..3 => -1.0,
        3..6 => rng.magnitude(0.01..6.0),
        _ => 1.0,
    }));
    // A rotation on both sides of the scale makes a shear.
    let [outer, inner] = [2, 3].map(|odds| if rng.one_in(odds) { rng.rotation() } else { Mat4::IDENTITY });
    Mat4::from_translation(position) * outer * Mat4::from_scale(stretch * pixel_size * pixels) * inner
}

/// One frame's worth: none, a few, or enough to make the scene's buffers grow.
pub fn edit(rng: &mut Rng, shot: &Shot, world: &mut World, meshes: &mut Vec<MeshId>) {
    for _ in 0..rng.choice([0, 1, 3, 10, 30]).unwrap() {
        let slots: Vec<u32> = world.instances.keys().copied().collect();
        let (other, slot) = (instance(rng, shot, meshes), *rng.choice(&slots).unwrap());
        match rng.u32(0..100) {
            0..20 => _ = world.insert(other),
            20..40 if slots.len() > 20 => world.remove(slot),
            40..55 => world.edit(slot, |it| *it = other),
            55..65 => world.edit(slot, |it| (it.mesh, it.bounds) = (other.mesh, None)),
            65..75 => world.edit(slot, |it| it.flags.toggle(InstanceFlags::HIDDEN)),
            75..80 => world.edit(slot, |it| it.transform.x_axis *= -1.0),
            80..84 => world.replace_mesh(meshes[rng.usize(2..meshes.len())], &shape(rng)),
            84..86 => meshes.push(world.mesh(&shape(rng))),
            86..88 if slots.len() < 600 => populate(rng, world, 150, |rng| instance(rng, shot, meshes)),
            88 => slots[20..].iter().filter(|_| rng.bool()).for_each(|&slot| world.remove(slot)),
            // Two commits before a frame must add up.
            89..92 => world.scene.commit().unwrap(),
            92..94 if meshes.len() > 4 && slots.len() > 60 => {
                world.remove_mesh(meshes.remove(rng.usize(2..meshes.len())))
            }
            _ => world.edit(slot, |it| it.transform *= Mat4::from_translation(rng.vector(0.5))),
        }
    }
}
