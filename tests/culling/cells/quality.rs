//! How many instances a cull reads, whatever the host has done to the scene.

use super::support::{field, walled_in};
use crate::support::cells::{THRESHOLD, with_cells};
use crate::support::{rng::Draw, *};
use cullis::{InstanceData, InstanceId, MeshId, Selection, Strided, Transforms};
use fastrand::Rng;

const SIDE: u32 = 160;
/// About 60 are in front of the wall, of 25,600.
const FEW: u32 = 1200;

struct Field<'r> {
    world: World<'r>,
    viewer: Viewer<'r>,
    first: InstanceId,
    places: Vec<Mat4>,
}

fn with_places<T>(places: &[Mat4], call: impl FnOnce(InstanceData) -> T) -> T {
    let columns = Transforms::Columns4x4(Strided::new(bytemuck::cast_slice(places), 64));
    call(InstanceData { transforms: Some(columns), ..InstanceData::default() })
}

fn create(world: &World, meshes: Strided<MeshId>, places: &[Mat4]) -> InstanceId {
    let create = |data: InstanceData| {
        world.scene.create_instances(places.len() as u32, &InstanceData { meshes: Some(meshes), ..data })
    };
    with_places(places, create).unwrap()
}

impl<'r> Field<'r> {
    fn new(rig: &'r Rig, places: Vec<Mat4>) -> Self {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        Self { first: create(&world, Strided::repeat(&cube), &places), viewer: walled_in(&world), world, places }
    }

    fn commit(&self) {
        let all = Selection::Range(self.first, self.places.len() as u32);
        with_places(&self.places, |data| self.world.scene.patch_instances(all, &data)).unwrap();
        self.world.scene.commit().unwrap();
    }

    /// Checks that what is before the wall is drawn and what is behind it is not, and returns how many were read.
    #[track_caller]
    fn visited(&mut self) -> u32 {
        let culled = self.viewer.settle(&self.world);
        let mut seen = 0;
        for (slot, place) in (0..).zip(&self.places) {
            let (at, radius) = (place.w_axis, 2.0 * place.x_axis.length());
            if (-29.0..-4.0).contains(&at.z) && at.x.abs() < -at.z {
                seen += 1;
                assert!(culled.keeps(slot), "{place}");
            }
            assert!(at.z > -31.0 - 2.0 * radius || !culled.keeps(slot), "{place}");
        }
        assert!(seen > 10 && culled.statistics.occluded_together > 1000, "{:?}", culled.statistics);
        culled.statistics.visited
    }
}

#[test]
fn a_cull_reads_few_instances_after_drift_and_teleports() {
    each_rig_with(with_cells(), |rig| {
        let rng = &mut Rng::with_seed(1);
        let mut it = Field::new(rig, field(SIDE, rng));
        assert!(it.visited() < FEW);

        // Each goes its own way, in steps far smaller than itself, until no neighbour is left.
        let steps = Vec::from_iter(it.places.iter().map(|_| rng.vector(0.3).with_y(0.0).extend(0.0)));
        for _ in 0..300 {
            it.places.iter_mut().zip(&steps).for_each(|(place, step)| place.w_axis += *step);
            it.commit();
        }
        let drifted = it.visited();
        assert!(drifted < FEW, "{drifted}");

        for _ in 0..2 {
            (0..2000).for_each(|_| it.places.swap(rng.usize(..steps.len()), rng.usize(..steps.len())));
            it.commit();
            assert!(it.visited() < FEW);
        }
    });
}

#[test]
fn when_everything_teleports_each_commit_mends_a_part_and_every_frame_is_right() {
    each_rig_with(with_cells(), |rig| {
        let rng = &mut Rng::with_seed(2);
        let mut it = Field::new(rig, field(SIDE, rng));
        it.visited();
        rng.shuffle(&mut it.places);
        it.commit();
        let frames = [(); 5].map(|()| it.viewer.frame(&it.world));
        assert!(frames.iter().all(|frame| frame.all == frames[0].all));
        let [first, .., last] = frames.map(|frame| frame.statistics);
        assert!(first.visited > 4 * FEW && last.uploaded_bytes == 0, "{first:?}\n{last:?}");
        assert!(it.visited() < FEW);
    });
}

#[test]
fn mountains_do_not_swell_the_cells_of_pebbles() {
    each_rig_with(with_cells(), |rig| {
        let rng = &mut Rng::with_seed(3);
        let mut places = field(SIDE, rng);
        for place in &mut places {
            *place *= scaled(if rng.one_in(60) { 600.0 } else { rng.magnitude(0.1..1.0) }, [0.0; 3]);
        }
        let visited = Field::new(rig, places).visited();
        assert!(visited < 2 * FEW, "{visited}");
    });
}

#[test]
fn meshes_that_hold_their_own_places_get_cells_too_and_may_be_replaced() {
    each_rig_with(with_cells(), |rig| {
        let (mut world, rng) = (World::new(rig), &mut Rng::with_seed(4));
        let mut shapes = Vec::from_iter(field(80, rng).iter().map(|it| Shape::cube().moved(it.w_axis.truncate())));
        let meshes = Vec::from_iter(shapes.iter().map(|shape| world.mesh(shape)));
        create(&world, (&meshes).into(), &vec![Mat4::IDENTITY; meshes.len()]);
        let mut viewer = walled_in(&world);
        let before = viewer.settle(&world);

        shapes.rotate_left(1);
        meshes.iter().zip(&shapes).for_each(|(&mesh, shape)| world.replace_mesh(mesh, shape));
        let after = viewer.settle(&world);
        assert_eq!(after.all.len(), before.all.len());
        assert!(before.all.len() > 20 && before.statistics.visited.max(after.statistics.visited) < FEW);
    });
}

#[test]
fn upkeep_sends_what_changed_and_no_more() {
    each_rig_with(with_cells(), |rig| {
        let rng = &mut Rng::with_seed(5);
        let mut it = Field::new(rig, field(SIDE, rng));
        it.visited();
        let sent = Vec::from_iter((0..40).map(|slot| {
            it.places[slot] = scaled(0.5, [0.1 * slot as f32, 1.0, -12.0]);
            let patch = |data: InstanceData| it.world.scene.patch_instances(it.first.nth(slot as u32), &data);
            with_places(&it.places[slot..=slot], patch).unwrap();
            let culled = it.viewer.frame(&it.world);
            assert!(culled.keeps(slot as u32) && culled.all.len() < 300);
            culled.statistics.uploaded_bytes
        }));
        // A move, or the split of a cell and perhaps of its block.
        assert!(sent.iter().filter(|&&bytes| bytes < 100).count() > 30, "{sent:?}");
        assert!(sent.iter().all(|bytes| (48..4000).contains(bytes)), "{sent:?}");
    });
}

#[test]
fn a_cell_shrinks_when_its_outlier_comes_back() {
    each_rig_with(with_cells(), |rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let mut viewer = Viewer::new(&world, camera(64, 64));
        // They fill one cell. The first is in view, and the rest are behind the camera.
        world.add(cube, at(0.0, 0.0, -100.0));
        for slot in 1..THRESHOLD {
            world.add(cube, at(slot as f32 - 32.0, slot as f32 - 32.0, 200.0));
        }
        let before = viewer.draw(&world).statistics;
        assert_eq!((before.visited, before.rejected_frustum), (THRESHOLD, THRESHOLD - 1));

        world.edit(0, |it| it.transform = at(0.0, 0.0, 190.0));
        let after = viewer.frame(&world).statistics;
        assert_eq!((after.visited, after.rejected_frustum), (0, THRESHOLD));
    });
}
