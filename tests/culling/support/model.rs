//! A scene whose instances are each plainly seen, outside or occluded, and a model that says what a cull must give.

use super::target::{Draw, Target, assert_same};
use super::{host::*, *};
use cullis::{
    Bounds, Cull, Form, Frame, InstanceData, InstanceFlags, InstanceId, MeshDesc, MeshId, Output, Part, Scene,
    Statistics, Strided, Transforms, View, ViewDesc,
};
use std::{collections::BTreeMap, ops::Range};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    Seen,
    Outside,
    /// Behind the wall.
    Occluded,
}

impl Place {
    pub fn z(self) -> f32 {
        [-3.0, 10.0, -20.0][self as usize]
    }

    /// Each in turn.
    pub fn mixed(index: u32) -> Self {
        [Self::Seen, Self::Outside, Self::Occluded][index as usize % 3]
    }

    pub fn rows(self, x: f32, mirrored: bool) -> [f32; 12] {
        [if mirrored { -0.5 } else { 0.5 }, 0.0, 0.0, x, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.5, self.z()]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Item {
    pub id: InstanceId,
    pub mesh: usize,
    pub place: Place,
    /// Differs with every edit, so that a stale transform shows.
    pub x: f32,
    pub mirrored: bool,
    pub hidden: bool,
    pub user_value: Option<u32>,
    /// It has bounds of its own, far to the side.
    pub displaced: bool,
}

pub struct Model<'r> {
    pub rig: &'r Rig,
    pub scene: Scene,
    pub view: View,
    pub items: BTreeMap<u32, Item>,
    pub meshes: Vec<(MeshId, Vec<Part>)>,
    pub depth: LentDepth<'r>,
    /// The form that frames are checked in.
    pub form: Form,
    wall: bool,
    /// Those behind the wall are small, so a view that has lost its history defers them too.
    defers_occluded: bool,
    has_had_pyramid: bool,
    serial: u32,
}

/// A frame that has been recorded. On the host's device it has not been submitted.
pub struct Pending<'r> {
    pub number: u64,
    recorder: Option<Recorder<'r>>,
    submissions: Vec<Submission>,
    target: Target<'r>,
    transforms: Buffer,
    draws: Vec<Draw>,
    rows: Vec<(u32, [f32; 12])>,
}

pub fn cube(parts: &[Part]) -> MeshDesc<'_> {
    MeshDesc { bounds: Bounds::from_box([-1.0; 3], [1.0; 3]), parts, ..MeshDesc::default() }
}

pub fn cull(outputs: &[Output]) -> Cull<'_> {
    Cull { camera: camera(64, 64), outputs, ..Cull::default() }
}

/// The library's transforms, as a buffer of the host's. Ask once the frame's upload is recorded.
pub fn library_transforms(rig: &Rig, scene: &Scene) -> Buffer {
    rig.scene_buffer(scene.transforms().unwrap())
}

impl<'r> Model<'r> {
    /// With the wall up, and mesh 0 of one part.
    pub fn new(rig: &'r Rig) -> Self {
        let scene = Scene::new(&rig.context).unwrap();
        let mut model = Self {
            rig,
            view: View::new(&scene, &ViewDesc::default()).unwrap(),
            scene,
            items: BTreeMap::new(),
            meshes: Vec::new(),
            depth: rig.depth(Format::D32, [64, 64], 1),
            form: Form::Batches,
            wall: true,
            defers_occluded: false,
            has_had_pyramid: false,
            serial: 0,
        };
        model.set_wall(true);
        model.add_mesh(&[0]);
        model
    }

    /// With `count` instances of mesh 0, in each place in turn.
    pub fn mixed(rig: &'r Rig, count: u32) -> Self {
        let mut model = Self::new(rig);
        model.add(0, count, Place::mixed);
        model
    }

    /// Attaches the scene to another rig's context.
    pub fn move_to(&mut self, rig: &'r Rig) {
        self.scene.attach(&rig.context).unwrap();
        (self.rig, self.depth) = (rig, rig.depth(Format::D32, [64, 64], 1));
        (self.defers_occluded, self.has_had_pyramid) = (false, false);
        self.set_wall(self.wall);
    }

    /// Blocks.
    pub fn set_wall(&mut self, wall: bool) {
        let depth = if wall { camera(64, 64).depth_at(5.0) } else { 1.0 };
        self.rig.gpu.run(|commands| commands.clear_depth(&self.depth.host, depth));
        self.wall = wall;
    }

    /// With a part in each group.
    pub fn add_mesh(&mut self, groups: &[u32]) -> usize {
        let parts = self.parts(groups);
        self.meshes.push((self.scene.create_mesh(&cube(&parts)).unwrap(), parts));
        self.meshes.len() - 1
    }

    pub fn replace_mesh(&mut self, mesh: usize, groups: &[u32]) {
        self.meshes[mesh].1 = self.parts(groups);
        self.scene.replace_mesh(self.meshes[mesh].0, &cube(&self.meshes[mesh].1)).unwrap();
    }

    pub fn add(&mut self, mesh: usize, count: u32, place: impl Fn(u32) -> Place) -> Range<u32> {
        let items: Vec<_> =
            (0..count).map(|i| Item { mesh, place: place(i), x: self.x(), ..Item::default() }).collect();
        let rows: Vec<_> = items.iter().map(|item| item.place.rows(item.x, false)).collect();
        let data = InstanceData {
            meshes: Some(Strided::repeat(&self.meshes[mesh].0)),
            transforms: Some(Transforms::Rows3x4((&rows).into())),
            ..InstanceData::default()
        };
        let first = self.scene.create_instances(count, &data).unwrap();
        for (id, item) in (0..).map(|i| first.nth(i)).zip(items) {
            assert!(self.items.insert(id.slot(), Item { id, ..item }).is_none(), "slot {} is taken", id.slot());
        }
        first.slot()..first.slot() + count
    }

    pub fn remove(&mut self, slots: impl IntoIterator<Item = u32>) {
        let ids: Vec<_> = slots.into_iter().map(|slot| self.items.remove(&slot).unwrap().id).collect();
        self.scene.destroy_instances(&ids[..]).unwrap();
    }

    /// Sets whole transforms.
    pub fn put(&mut self, slots: &[u32], place: Place, mirrored: bool) {
        let x = self.x();
        let rows = place.rows(x, mirrored);
        let data = InstanceData { transforms: Some(Transforms::Rows3x4(Strided::repeat(&rows))), ..Default::default() };
        self.patch(slots, &data, |item| (item.place, item.x, item.mirrored) = (place, x, mirrored));
    }

    /// Sets translations as doubles.
    pub fn translate(&mut self, slots: &[u32], place: Place) {
        let x = self.x();
        let to = [x.into(), 0.0, f64::from(place.z()) + 1e-9];
        let data = InstanceData { translations: Some(Strided::repeat(&to)), ..InstanceData::default() };
        self.patch(slots, &data, |item| (item.place, item.x) = (place, x));
    }

    pub fn hide(&mut self, slots: &[u32], hidden: bool) {
        let flags = if hidden { InstanceFlags::HIDDEN } else { InstanceFlags::empty() };
        let data = InstanceData { flags: Some(Strided::repeat(&flags)), ..InstanceData::default() };
        self.patch(slots, &data, |item| item.hidden = hidden);
    }

    pub fn name(&mut self, slots: &[u32], value: u32) {
        let data = InstanceData { user_values: Some(Strided::repeat(&value)), ..InstanceData::default() };
        self.patch(slots, &data, |item| item.user_value = Some(value));
    }

    pub fn displace(&mut self, slots: &[u32], displaced: bool) {
        let bounds = Bounds::from_box([500.0, -1.0, -1.0], [502.0, 1.0, 1.0]);
        let bounds = displaced.then_some(Strided::repeat(&bounds));
        let data = InstanceData { bounds, clear_bounds: !displaced, ..InstanceData::default() };
        self.patch(slots, &data, |item| item.displaced = displaced);
    }

    pub fn set_mesh(&mut self, slots: &[u32], mesh: usize) {
        let id = self.meshes[mesh].0;
        let data = InstanceData { meshes: Some(Strided::repeat(&id)), ..InstanceData::default() };
        self.patch(slots, &data, |item| item.mesh = mesh);
    }

    /// What the next frame must draw over both phases, sorted.
    pub fn expected(&self) -> Vec<Draw> {
        let occludes = self.wall && self.defers_occluded;
        let is_drawn = |item: &Item| {
            !item.hidden && !item.displaced && (item.place == Place::Seen || item.place == Place::Occluded && !occludes)
        };
        let mut draws = Vec::new();
        for (&slot, item) in self.items.iter().filter(|(_, item)| is_drawn(item)) {
            draws.extend(self.meshes[item.mesh].1.iter().map(|part| Draw {
                value: item.user_value.unwrap_or(slot),
                part: [part.index_count, part.first_index, part.vertex_offset as u32],
                group: part.group,
                mirrored: item.mirrored,
            }));
        }
        draws.sort_unstable();
        draws
    }

    /// Records both stages in the open frame.
    pub fn stages(&mut self, recorder: &mut Recorder, outputs: &[Output]) {
        self.view.cull_early(&cull(outputs), recorder.library()).unwrap();
        self.view.cull_late(Some(&self.depth.depth), recorder.library()).unwrap();
        (self.defers_occluded, self.has_had_pyramid) = (self.wall, true);
    }

    /// A whole frame into these outputs.
    pub fn run(&mut self, outputs: &[Output]) -> Statistics {
        self.rig.frame(|recorder| self.stages(recorder, outputs));
        self.view.statistics().unwrap().unwrap()
    }

    /// Commits, and records a frame.
    pub fn record(&mut self, frame: &Frame) -> Pending<'r> {
        self.scene.commit().unwrap();
        let (rig, draws) = (self.rig, self.expected());
        let target = Target::of_form(rig, &self.scene, self.form);
        let (number, mut recorder) = (rig.context.begin_frame(frame).unwrap(), rig.recorder());
        self.stages(&mut recorder, &[target.output]);
        let source = library_transforms(rig, &self.scene);
        let transforms = rig.gpu.buffer(source.size(), Memory::Device);
        recorder.host().copy(source.all(), transforms.all());
        rig.context.end_frame().unwrap();
        let rows = self.items.iter().map(|(&slot, item)| (slot, item.place.rows(item.x, item.mirrored))).collect();
        let mut pending =
            Pending { number, recorder: Some(recorder), submissions: Vec::new(), target, transforms, draws, rows };
        if rig.backend.is_own() {
            pending.submit();
        }
        pending
    }

    /// Commits, runs a frame, and holds its draws and the GPU's transforms against the model.
    #[track_caller]
    pub fn check(&mut self) -> Statistics {
        let number = self.record(&Frame::default()).verify();
        self.rig.finished(number);
        let statistics = self.view.statistics().unwrap().unwrap();
        assert_eq!(
            (statistics.frame, statistics.instances, statistics.overflowed),
            (number, self.items.len() as u32, 0)
        );
        statistics
    }

    /// Commits, records a frame, and abandons it.
    pub fn abandon(&mut self) {
        drop(self.record(&Frame::default()));
        self.abandon_newest();
    }

    pub fn abandon_newest(&mut self) {
        self.rig.context.abandon_frame().unwrap();
        self.forget_history();
    }

    pub fn forget_history(&mut self) {
        self.defers_occluded = self.has_had_pyramid;
    }

    fn patch(&mut self, slots: &[u32], data: &InstanceData, change: impl Fn(&mut Item)) {
        let ids: Vec<_> = slots.iter().map(|slot| self.items[slot].id).collect();
        self.scene.patch_instances(&ids[..], data).unwrap();
        slots.iter().for_each(|slot| change(self.items.get_mut(slot).unwrap()));
    }

    fn x(&mut self) -> f32 {
        self.serial += 1;
        (self.serial % (1 << 20)) as f32 / (1 << 20) as f32
    }

    fn parts(&mut self, groups: &[u32]) -> Vec<Part> {
        let part = |&group| {
            self.serial += 1;
            Part { first_index: self.serial, index_count: 3 + 3 * group, vertex_offset: -(self.serial as i32), group }
        };
        groups.iter().map(part).collect()
    }
}

impl Pending<'_> {
    pub fn submit(&mut self) {
        self.submissions.extend(self.recorder.take().into_iter().flat_map(Recorder::submit));
    }

    /// Submits, waits and compares. Gives the frame's number.
    #[track_caller]
    pub fn verify(mut self) -> u64 {
        self.submit();
        self.submissions.clear();
        assert_same(&self.target.draws(), &self.draws, (self.number, self.target.output.form));
        let found = self.transforms.read::<[f32; 12]>();
        let found: Vec<_> = self.rows.iter().map(|&(slot, _)| (slot, found[slot as usize])).collect();
        assert_same(&found, &self.rows, (self.number, "transforms"));
        self.number
    }
}
