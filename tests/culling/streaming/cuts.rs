//! The cut through what is resident. The view has 200 rows at 90 degrees, so a pixel is 0.01 radians.

use crate::support::cuts::{assert_closed, evaluate, paged, triangle_count};
use crate::support::meshlet_target::{Geometry, MESHLET_FORMS};
use crate::support::pager::{BALL, FINE, Pager, numbers, resident, viewer, wanted};
use crate::support::rng::Draw;
use crate::support::{errors::refused, target::of_form, *};
use cullis::{Bounds, Detail, ErrorKind, InstanceFlags, MeshId, Occlusion};
use fastrand::Rng;

/// From inside the ball to where little is left of it. Their whole cuts are kept.
fn add_sweep(world: &mut World, mesh: MeshId, steps: u32) {
    for step in 0..steps {
        let turn = Mat4::from_quat(Quat::from_scaled_axis(vec3(0.7, 1.3, 0.4) * step as f32));
        let place = at(0.0, 0.0, -0.5 * 200f32.powf(step as f32 / (steps - 1) as f32));
        world.add_with(mesh, place * turn, InstanceFlags::NEVER_CULL);
    }
}

/// The shape as it would be if the groups of the pages that are not drawn had no error.
fn pruned(pager: &Pager) -> Shape {
    let (mut shape, drawn) = (pager.mesh.shapes[0].clone(), pager.drawn());
    for page in (0..shape.page_count()).filter(|page| !drawn.contains(page)) {
        shape.page_groups(page).into_iter().for_each(|group| shape.meshlets.lod_groups[group as usize].error = 0.0);
    }
    shape
}

/// Loads or evicts one page, and says whether the library refused.
fn change_one(rng: &mut Rng, world: &mut World, pager: &mut Pager, loads: bool) -> bool {
    let page = rng.u32(1..pager.mesh.shapes[0].page_count());
    if loads && !pager.places.contains_key(&page) {
        pager.load(world, [page]);
    } else if !loads && pager.places.contains_key(&page) {
        let is_needed = pager.drawn().iter().any(|&other| pager.mesh.shapes[0].needs(other).contains(&page));
        match pager.evict(world, page) {
            evicted if is_needed => refused(evicted, ErrorKind::InvalidState, "is needed by the finer page"),
            evicted => evicted.unwrap(),
        }
        return is_needed;
    }
    false
}

#[test]
fn in_whatever_order_pages_come_and_go_each_cut_is_closed_and_the_finest_there_is() {
    let by_group = paged(&Shape::ball(8, 0.1), 16, 1);
    each_rig(|rig| {
        let (mut world, mut rng) = (World::new(rig), Rng::with_seed(19));
        let mut pagers = [&*BALL, &by_group].map(|shape| Pager::new(&mut world, shape));
        pagers.iter().for_each(|pager| add_sweep(&mut world, pager.id, 8));
        for pager in &pagers {
            world.add_with(pager.id, at(1.0, 0.0, -4.0) * scaled(-2.0, [0.0; 3]), InstanceFlags::NEVER_CULL);
            let bounds = Some(Bounds::from_box([-2.0; 3], [3.0; 3]));
            world.insert(Instance { bounds, ..Instance::new(pager.id, at(0.0, 0.0, -9.0)) });
        }
        let (mut viewer, mut refusals, mut waiting) = (viewer(&world, camera(200, 200), FINE), 0, 0);
        let mut sizes = std::collections::BTreeSet::new();
        for round in 0..40 {
            let loads = round % 20 < 9;
            for pager in &mut pagers {
                for _ in 0..if loads { 25 } else { 70 } {
                    refusals += u32::from(change_one(&mut rng, &mut world, pager, loads));
                }
                // A page that others wait for, which chance alone would seldom bring.
                let absent = (1..pager.mesh.shapes[0].page_count()).find(|page| !pager.places.contains_key(page));
                pager.load(&mut world, absent.filter(|_| loads));
                waiting += pager.places.len() + 1 - pager.drawn().len();
            }
            let cone_bias = if rng.one_in(4) { 1.0 } else { 0.0 };
            viewer.cull.detail = Some(Detail { pixels: FINE, cone_bias, ..Detail::default() });
            // With so small a budget the trees are walked depth first.
            viewer.cull.meshlet_budget = if rng.one_in(4) { 8 } else { 0 };
            let kept = viewer.frame_parts(&world);
            world.scene.released_pages(usize::MAX).unwrap();
            sizes.insert(kept.all.len());

            for pager in &pagers {
                let (shape, drawn) = (pruned(pager), pager.drawn());
                for (&slot, (_, instance)) in world.instances.iter().filter(|it| it.1.1.mesh == pager.id) {
                    let cut = kept.of(slot);
                    assert_closed(&shape, &cut, (round, slot));
                    assert!(cut.iter().all(|&it| drawn.contains(&shape.page_of(it))), "{round}, {slot}: {drawn:?}");
                    let eye = instance.transform.as_dmat4().inverse().w_axis.truncate();
                    let is_plain = cone_bias == 0.0 && instance.bounds.is_none();
                    for (verdict, at) in
                        evaluate(&shape, eye, 0.01 * f64::from(FINE)).into_iter().zip(0..).filter(|_| is_plain)
                    {
                        assert!(verdict.is_none_or(|it| it == kept.keeps(slot, at)), "{round}, {slot}, {at}");
                    }
                }
            }
        }
        assert!(refusals > 20 && waiting > 20 && sizes.len() > 12, "{refusals}, {waiting}, {sizes:?}");
    });
}

#[test]
fn what_a_view_asks_for_brings_the_cut_and_the_depth_of_the_whole_mesh() {
    each_rig_and_replay(|rig| {
        let mesh = Mesh::of([BALL.clone(), Shape { group: 1, ..BALL.clone().moved(Vec3::Y) }.built_again()]);
        let (mut whole, mut world) = (World::new(rig), World::new(rig));
        let (id, mut pager) = (whole.compound(mesh.clone()), Pager::new(&mut world, mesh));
        for place in [at(1.2, 0.0, -2.5), at(-3.0, 0.5, -7.0), at(2.0, 0.0, -8.0), at(-9.0, 9.0, -30.0)] {
            whole.add(id, place);
            world.add(pager.id, place);
        }
        let [mut right, mut streamed] = [&whole, &world].map(|world| viewer(world, camera(200, 200), FINE));
        right.draw_parts_lossy(&whole);
        let goal = right.draw_parts_lossy(&whole);
        assert!(goal.statistics.meshlets.rejected_occlusion != 0 && wanted(&right.view).is_empty());

        let coarse = streamed.draw_parts(&world);
        assert!(coarse.all.len() * 4 < goal.all.len(), "{} and {}", coarse.all.len(), goal.all.len());
        let mut frames = 0;
        while !pager.serve(&mut world, &streamed.view).is_empty() {
            streamed.draw_parts(&world);
            frames += 1;
        }
        assert_eq!(streamed.draw_parts(&world).all, goal.all);
        streamed.assert_drawn(&right.drawn, "the whole mesh");
        let pages: u32 = pager.mesh.shapes.iter().map(Shape::page_count).sum();
        assert!(frames <= 3 && pager.places.len() + 2 < pages as usize, "{frames}, {:?}", pager.places.keys());
    });
}

impl Shape {
    /// For a shape that has been moved away from its meshlets' spheres.
    fn built_again(self) -> Self {
        let finest = self.finest_ranges().into_iter();
        let indices = finest.flat_map(|[first, count]| &self.indices[first as usize..][..count as usize]).copied();
        paged(&Self { indices: indices.collect(), ..self.clone() }, 32, 2000)
    }
}

#[test]
fn every_form_draws_a_page_from_where_it_was_put() {
    let mut by_ranges = BALL.clone();
    (by_ranges.meshlets.meshlets, by_ranges.meshlets.spheres, by_ranges.meshlets.cones) = Default::default();
    let mut without_positions = BALL.clone();
    (without_positions.meshlets.withholds_positions, without_positions.meshlets.first_id) = (true, 7000);
    each_rig(|rig| {
        for shape in [&by_ranges, &without_positions] {
            let (mut whole, mut world) = (World::new(rig), World::new(rig));
            let (id, mut pager) = (whole.mesh(shape), Pager::new(&mut world, shape));
            whole.add(id, at(0.0, 0.0, -2.0));
            world.add(pager.id, at(0.0, 0.0, -2.0));
            pager.load(&mut world, (1..shape.page_count()).rev());
            let entries = |world: &World, form| {
                let mut viewer = viewer(world, camera(200, 200), FINE);
                viewer.cull.occlusion = Occlusion::Off;
                world.scene.commit().unwrap();
                let target = target::Target::new(rig, &world.scene, of_form(form));
                rig.frame(|recorder| {
                    let cull = cullis::Cull { outputs: &[target.output], ..viewer.cull };
                    viewer.view.cull_early(&cull, recorder.library()).unwrap();
                });
                target.entries()
            };
            for form in MESHLET_FORMS {
                let mut right = entries(&whole, form);
                for entry in &mut right {
                    let meshlet = entry.meshlet - shape.meshlets.first_id;
                    let page = shape.page_of(meshlet);
                    if let (Geometry::Command(command), Some(place)) = (&mut entry.geometry, pager.places.get(&page)) {
                        let within = shape.meshlets.index_ranges[meshlet as usize][0];
                        command[1] = place[0].first_index + within - shape.page_corners(page).start as u32;
                    }
                }
                assert!(right.len() > 20 && right.len() < shape.finest_ranges().len(), "{}", right.len());
                target::assert_same(&entries(&world, form), &right, form);
            }
        }
    });
}

#[test]
fn evicting_in_the_listed_order_goes_back_to_the_coarsest_cut() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mut pager = Pager::new(&mut world, &*BALL);
        world.add_with(pager.id, at(0.0, 0.0, -2.0), InstanceFlags::NEVER_CULL);
        // Without `detail` a view wants all of it.
        let mut viewer = Viewer::new(&world, camera(200, 200));
        viewer.paint(|_, _, _| viewer.cull.camera.far_depth());
        let coarsest = viewer.frame_parts(&world).all;
        assert_eq!(pager.serve(&mut world, &viewer.view).len() as u32, BALL.page_count() - 1);
        assert_eq!(triangle_count(&BALL, &viewer.frame_parts(&world).of(0)), 19_200);
        for pages in numbers(&resident(&viewer.view)).chunks(7) {
            pages.iter().for_each(|&page| pager.evict(&world, page).unwrap());
            assert_closed(&BALL, &viewer.frame_parts(&world).of(0), pages);
        }
        assert_eq!(viewer.frame_parts(&world).all, coarsest);
    });
}
