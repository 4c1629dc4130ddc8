//! Random scenes with meshlets and LODs. Nothing visible may be lost, and no meshlet that is clearly invisible kept.

use super::support::cameras::{self, Shot};
use super::support::oracle::{Oracle, Verdict};
use super::support::{scenes, seeds};
use crate::support::{cuts::built, rng::Draw, *};
use cullis::{Bounds, Detail, InstanceFlags, MeshId, Viewport};
use fastrand::Rng;
use std::sync::LazyLock;

static GRAPH: LazyLock<Shape> = LazyLock::new(|| built(&Shape::ball(4, 0.15), 16));

fn part(rng: &mut Rng) -> Shape {
    let shape = match rng.u32(0..6) {
        0 => Shape::cube(),
        1 => Shape::sheet(rng.u32(1..12), rng.u32(1..12)),
        2 => Shape::ball(rng.i32(1..4), 0.2).split(rng.u32(1..20)).with_own_vertices(),
        3 => GRAPH.clone(),
        _ => {
            let count = rng.u32(1..70);
            Shape::quads((0..count).map(|_| scaled(rng.magnitude(0.01..0.5), rng.vector(2.0).into()) * rng.rotation()))
        }
    };
    Shape { group: rng.u32(0..3), ..shape }
}

fn mesh(rng: &mut Rng) -> Mesh {
    let (mut threshold, levels, lods_by_size) = (0.05, rng.u32(1..4), rng.one_in(3));
    let lods = (0..levels).map(|level| {
        threshold *= if lods_by_size { 0.5 } else { 2.0 };
        (threshold, (0..rng.u32(u32::from(level < 2)..3)).map(|_| part(rng)).collect())
    });
    Mesh { lods_by_size, ..Mesh::with_lods(lods) }
}

/// Most are large enough on the screen for their meshlets to have fates of their own.
fn instance(rng: &mut Rng, shot: &Shot, meshes: &[MeshId]) -> Instance {
    let mut instance = scenes::instance(rng, shot, meshes);
    if !meshes[..2].contains(&instance.mesh) {
        instance.transform *= scaled(rng.magnitude(1.0..12.0), [0.0; 3]);
    }
    instance.flags.set(InstanceFlags::NO_CONE, rng.one_in(12));
    instance
}

/// How many meshlets were drawn in each phase, and how many the oracle made the library cull, by its reason.
#[derive(Debug, Default)]
pub struct Tally {
    frames: u32,
    pub early: u32,
    late: u32,
    pub outside: u32,
    unsampled: u32,
    hidden: u32,
    averted: u32,
}

impl Tally {
    fn draw<'r>(&mut self, world: &World<'r>, viewer: &mut Viewer<'r>, settled: bool) {
        let kept = viewer.draw_parts(world);
        self.frames += 1;
        self.early += kept.statistics.meshlets.drawn_early;
        self.late += kept.statistics.meshlets.drawn_late;
        assert!(kept.slots().iter().all(|slot| world.instances.contains_key(slot)), "a free slot is drawn");
        let oracle = Oracle::new(world, viewer);
        for (&slot, (_, instance)) in &world.instances {
            for shape in &world.parts(instance.mesh).0.shapes {
                for meshlet in 0..shape.meshlet_count() {
                    let proxy = around(instance, shape, meshlet);
                    let verdict = oracle.judge(&proxy);
                    match verdict {
                        Verdict::Unshown => {}
                        Verdict::Outside => self.outside += 1,
                        Verdict::Unsampled => self.unsampled += 1,
                        Verdict::Hidden if settled => self.hidden += 1,
                        _ if is_averted(world, viewer, instance, shape, meshlet) => self.averted += 1,
                        _ => continue,
                    }
                    let id = shape.meshlets.first_id + meshlet;
                    assert!(
                        !kept.keeps(slot, id),
                        "{id} of {slot} is kept: {verdict:?}, {instance:?}\n{:?}",
                        viewer.cull
                    );
                }
            }
        }
    }
}

/// A sphere that holds any reasonable sphere of the meshlet.
fn loose_sphere(shape: &Shape, meshlet: u32) -> (Vec3, f32) {
    let [low, high] = [Vec3::min, Vec3::max].map(|pick| shape.triangles(meshlet).flatten().reduce(pick).unwrap());
    (low.midpoint(high), low.distance(high))
}

/// The instance with bounds that stand for one of its meshlets: a cube, however the transform stretches the sphere.
fn around(instance: &Instance, shape: &Shape, meshlet: u32) -> Instance {
    if instance.bounds.is_some() {
        return *instance;
    }
    let ((centre, radius), linear) = (loose_sphere(shape, meshlet), instance.transform.as_dmat4());
    let stretch = (0..3).map(|axis| linear.col(axis).length_squared()).sum::<f64>().sqrt();
    Instance {
        transform: scaled(stretch as f32 * radius, [0.0; 3]),
        translation: Some(instance.position() + linear.transform_vector3(centre.as_dvec3())),
        bounds: Some(Bounds::from_box([-1.0; 3], [1.0; 3])),
        ..*instance
    }
}

/// Whether the meshlet is flat, well away from the eye, and shows it its back, under a transform that keeps angles. It
/// must be too large for rounding and snapping to turn over, and between the near and far planes.
fn is_averted(world: &World, viewer: &Viewer, instance: &Instance, shape: &Shape, meshlet: u32) -> bool {
    let is_exempt = viewer.cull.draws_back_faces || world.two_sided.contains(&shape.group);
    if is_exempt || instance.flags.contains(InstanceFlags::NO_CONE) || instance.bounds.is_some() {
        return false;
    }
    let (camera, linear) = (&viewer.cull.camera, instance.transform.as_dmat4());
    let scale = (0..3).map(|axis| linear.col(axis).length()).fold(0.0, f64::max);
    let eye = Mat4::from_cols_array(&camera.view).as_dmat4().inverse().w_axis.truncate();
    let rounding = 1e-4 * (eye.length() + (instance.position() - DVec3::from(camera.origin)).length());
    let ((centre, radius), triangles) = (loose_sphere(shape, meshlet), shape.triangles(meshlet));
    let normals = Vec::from_iter(triangles.clone().map(|[a, b, c]| (b - a).cross(c - a).normalize()));
    let heights = triangles.clone().map(|[a, b, c]| (b - a).cross(c - a).length() / radius);
    let (height, reach) = (scale * f64::from(heights.fold(f32::MAX, f32::min)), scale * f64::from(radius) + rounding);
    let rows = camera.vulkan_matrix().as_dmat4().transpose();
    let place = instance.position() - DVec3::from(camera.origin) + linear.transform_vector3(centre.as_dvec3());
    let (place, Viewport { width, height: tall, .. }) = (place.extend(1.0), camera.viewport);
    let pixels =
        [(rows.x_axis, width), (rows.y_axis, tall)].map(|(row, size)| row.truncate().length() * f64::from(size.abs()));
    let distance = if camera.eye().w == 0.0 { 1.0 } else { place.truncate().distance(eye) + reach };
    linear.determinant().abs() > 0.9 * scale.powi(3)
        && height > rounding
        && height * pixels[0].min(pixels[1]) > 0.2 * distance
        && [rows.z_axis, rows.w_axis - rows.z_axis].iter().all(|it| it.dot(place) > reach * it.truncate().length())
        && normals.iter().all(|normal| normal.dot(normals[0]) > 0.999)
        && instance.towards_eye(centre, camera).length() > camera.eye().w * 5.0 * reach
        && triangles.into_iter().all(|triangle| instance.facing(triangle, camera) < -0.6)
}

fn edit(rng: &mut Rng, shot: &Shot, world: &mut World, meshes: &mut Vec<MeshId>) {
    for _ in 0..rng.choice([0, 1, 3, 10]).unwrap() {
        let slots = Vec::from_iter(world.instances.keys().copied());
        let (other, slot) = (instance(rng, shot, meshes), *rng.choice(&slots).unwrap());
        match rng.u32(0..15) {
            0..2 => _ = world.insert(other),
            2 if slots.len() > 10 => world.remove(slot),
            3..5 => world.edit(slot, |it| *it = other),
            5 => world.edit(slot, |it| it.transform.x_axis *= -1.0),
            6 => world.replace_compound(meshes[rng.usize(2..meshes.len())], mesh(rng)),
            7 => meshes.push(world.compound(mesh(rng))),
            8 => world.set_group(rng.u32(0..3), cullis::GroupFlags::from_bits_retain(rng.one_in(3).into())),
            9 => world.scene.commit().unwrap(),
            10 => {
                meshes.push(world.variant(other.mesh, |group| (group + 1) % 3));
                world.insert(instance(rng, shot, &[meshes[0], meshes[1], meshes[meshes.len() - 1]]));
            }
            11 if meshes.len() > 5 && slots.len() > 30 => world.remove_mesh(meshes.remove(rng.usize(2..meshes.len()))),
            _ => world.edit(slot, |it| it.transform *= Mat4::from_translation(rng.vector(0.5))),
        }
    }
}

pub fn world<'r>(rig: &'r Rig, rng: &mut Rng, shot: &Shot) -> (World<'r>, Vec<MeshId>) {
    let mut world = World::new(rig);
    // The first two make the walls, and must stay within the unit cube.
    let mut meshes = vec![world.mesh(&Shape::sheet(6, 6)), world.mesh(&Shape::cube())];
    meshes.extend((0..4).map(|_| world.compound(mesh(rng))));
    world.set_group(0, cullis::GroupFlags::from_bits_retain(rng.bool().into()));
    scenes::populate(rng, &mut world, 40, |rng| instance(rng, shot, &meshes));
    (world, meshes)
}

/// With so many instances more.
pub fn run(rig: &Rig, rng: &mut Rng, tally: &mut Tally, more: u32) {
    let mut shot = Shot::random(rng);
    let (mut world, mut meshes) = world(rig, rng, &shot);
    (0..more).for_each(|_| _ = world.insert(instance(rng, &shot, &meshes)));
    let mut viewer = shot.viewer(&world, rng);
    let (pixels, fade, cone_bias) = (rng.magnitude(0.3..4.0), rng.u32(0..2) as f32 * 0.3, rng.u32(0..2) as f32);
    viewer.cull.detail = rng.bool().then_some(Detail { pixels, fade, cone_bias, ..Detail::default() });
    (viewer.cull.draws_back_faces, viewer.wanted.fades, viewer.rebuilds) = (rng.one_in(6), fade != 0.0, true);
    for frame in 0..3 {
        edit(rng, &shot, &mut world, &mut meshes);
        shot.wander(rng);
        (viewer.cull.camera, viewer.lending) = (shot.camera(), cameras::lending(rng));
        viewer.wanted.form = rng.choice(crate::support::target::FORMS).unwrap();
        viewer.cull.meshlet_budget = frame % 2;
        tally.draw(&world, &mut viewer, false);
    }
    tally.draw(&world, &mut viewer, true);
}

#[test]
fn random_meshlets_and_lods_under_random_cameras_and_edits() {
    each_rig(|rig| {
        let (mut tally, seeds) = (Tally::default(), seeds(8));
        super::support::replay(seeds.clone(), |rng| run(rig, rng, &mut tally, 0));
        println!("{tally:?}");
        let Tally { early, late, outside, unsampled, hidden, averted, .. } = tally;
        let proves = ![early, late, outside, unsampled, hidden, averted].contains(&0);
        assert!(proves || seeds.count() < 8, "the scenes prove too little: {tally:?}");
    });
}
