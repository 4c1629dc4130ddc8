//! Whole frames of one view.

use super::{CameraExt, Culled, Format, Instance, Lending, LentDepth, Lists, Recorder, Rig, World, host};
use cullis::{Camera, CameraFlags, Cull, Depth, InstanceFlags, List, Output, Part, Statistics, View, ViewDesc};
use host::{Buffer, Compare, Memory, Pass, vk::FrontFace};

/// Each frame commits the world first, and has finished when it returns. Change any field between frames.
pub struct Viewer<'r> {
    pub view: View,
    /// The camera and the settings. Its outputs are ignored.
    pub cull: Cull<'static>,
    pub depth: LentDepth<'r>,
    /// Build the pyramid again after the late draws.
    pub rebuilds: bool,
    /// At first it differs by rig, so that each test runs fused kernels on one and separate ones on another.
    pub lending: Lending,
    /// For [`Viewer::draw_parts`]: the form and fades of the ordinary parts, and the group map of all.
    pub wanted: Output,
    /// The depth that the last [`Viewer::draw`] gave.
    pub drawn: Vec<f32>,
    /// The view's further cameras. Each lends its camera and its depth, and is drawn from the same lists.
    pub eyes: Vec<Viewer<'r>>,
    /// What the host draws with instead, since its rasteriser cannot clamp depth.
    pub drawn_with: Option<Camera>,
    rig: &'r Rig,
    lists: Option<Lists<'r>>,
}

impl<'r> Viewer<'r> {
    /// With D32 depth that just holds the viewport.
    pub fn new(world: &World<'r>, camera: Camera) -> Self {
        let cullis::Viewport { x, y, width, height, .. } = camera.viewport;
        let size = [x + width, y.max(y + height)].map(|edge| edge.ceil().max(1.0) as u32);
        Self::with_depth(world, camera, Format::D32, size)
    }

    pub fn with_depth(world: &World<'r>, camera: Camera, format: Format, size: [u32; 2]) -> Self {
        Self {
            view: View::new(&world.scene, &ViewDesc::default()).unwrap(),
            cull: Cull { camera, ..Cull::default() },
            depth: world.rig.depth(format, size, camera.samples.max(1)),
            rebuilds: false,
            lending: world.rig.lending(),
            wanted: Output::default(),
            drawn: Vec::new(),
            eyes: Vec::new(),
            drawn_with: None,
            rig: world.rig,
            lists: None,
        }
    }

    /// Sets each sample of the depth from its column, row and index.
    pub fn paint(&self, value: impl Fn(u32, u32, u32) -> f32) {
        let ([width, height], samples) = (self.depth.host.size(), self.depth.host.samples());
        let values =
            (0..width * height * samples).map(|i| value(i / samples % width, i / samples / width, i % samples));
        self.depth.host.write(&values.collect::<Vec<_>>());
    }

    /// A frame that draws nothing, and is culled against whatever the depth holds. A view's first has no history.
    pub fn frame(&mut self, world: &World) -> Culled {
        self.run(world, |_, _, _, _| {})
    }

    /// Two such frames, so that both stages have the depth to go by. Gives the second.
    pub fn settle(&mut self, world: &World) -> Culled {
        self.frame(world);
        self.frame(world)
    }

    /// A frame that is drawn in two phases from the indirect buffers. Its depth must equal the unculled depth.
    #[track_caller]
    pub fn draw(&mut self, world: &World) -> Culled {
        let culled = self.draw_lossy(world);
        for eye in self.each_eye() {
            eye.assert_drawn(&eye.unculled(world), &culled);
        }
        culled
    }

    #[track_caller]
    pub fn assert_drawn(&self, whole: &[f32], culled: impl std::fmt::Debug) {
        let mut wrong = (0..whole.len()).filter(|&i| self.drawn[i].to_bits() != whole[i].to_bits());
        if let Some(first) = wrong.next() {
            let (pixel, width) = (first as u32 / self.depth.host.samples(), self.depth.host.size()[0]);
            let (count, x, y, found, right) =
                (wrong.count() + 1, pixel % width, pixel / width, self.drawn[first], whole[first]);
            panic!("{count} samples differ; ({x}, {y}) holds {found}, not {right}\n{:?}\n{culled:?}", self.cull);
        }
    }

    /// As [`Viewer::draw`], without the comparison.
    pub fn draw_lossy(&mut self, world: &World) -> Culled {
        let transforms = self.transforms(world);
        let culled = self.run(world, |viewer, recorder, lists, phase| {
            let list = if viewer.lending == Lending::Whole { List::All } else { phase };
            for (eye, transforms) in viewer.each_eye().zip(&transforms) {
                let pass = eye.pass(world, transforms, phase == List::Early);
                recorder.host().draw(&pass, |draws| lists.draw(list, draws));
            }
        });
        self.read_drawn();
        culled
    }

    pub fn each_eye(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.eyes)
    }

    /// For each eye. It uploads the geometry too, which cannot be done while a frame is recorded.
    pub fn transforms(&self, world: &World) -> Vec<Buffer> {
        world.geometry();
        self.each_eye().map(|eye| world.transforms(eye.cull.camera.origin)).collect()
    }

    /// Reads each eye's depth, and gives the others this one's settings to be judged by.
    pub fn read_drawn(&mut self) {
        self.drawn = self.depth.host.read();
        for eye in &mut self.eyes {
            (eye.cull, eye.drawn) = (Cull { camera: eye.cull.camera, ..self.cull }, eye.depth.host.read());
        }
    }

    /// Whether this view would draw it if it culled nothing.
    pub fn shows(&self, instance: &Instance) -> bool {
        let barred = if self.cull.shadow.is_some() { InstanceFlags::NO_SHADOWS } else { InstanceFlags::SHADOWS_ONLY };
        instance.is_shown(self.cull.skip_layers) && !instance.flags.contains(barred)
    }

    /// Draws the world without the library, over this view's depth, and reads that.
    pub fn unculled(&self, world: &World) -> Vec<f32> {
        let shown = world.instances.iter().filter(|(_, (_, instance))| self.shows(instance));
        self.draw_directly(world, shown.map(|(&slot, (_, it))| (world.shape(it.mesh).1, None, slot)).collect())
    }

    /// The same for some parts, each with its front face if the back is culled, and a slot.
    pub fn draw_directly(&self, world: &World, mut shown: Vec<(Part, Option<FrontFace>, u32)>) -> Vec<f32> {
        shown.sort_by_key(|&(part, front, _)| (front, part.first_index));
        let slots: Vec<u32> = shown.iter().map(|&(_, _, slot)| slot).chain([0]).collect();
        let (slots, transforms) =
            (self.rig.gpu.buffer_from(&slots, Memory::Host), world.transforms(self.cull.camera.origin));
        let pass = self.pass(world, &transforms, true);
        self.rig.gpu.run(|commands| {
            commands.draw(&pass, |draws| {
                let mut first = 0;
                for alike in shown.chunk_by(|a, b| a.1 == b.1) {
                    draws.cull_back_faces(alike[0].1);
                    draws.use_list(slots.all());
                    for run in alike.chunk_by(|a, b| a.0 == b.0) {
                        let (Part { first_index, index_count, vertex_offset, .. }, end) =
                            (run[0].0, first + run.len() as u32);
                        draws.direct(first_index..first_index + index_count, vertex_offset, first..end);
                        first = end;
                    }
                }
            });
        });
        self.depth.host.read()
    }

    pub fn pass<'a>(&'a self, world: &'a World, transforms: &'a Buffer, clears: bool) -> Pass<'a> {
        let camera = self.drawn_with.unwrap_or(self.cull.camera);
        let reversed = camera.flags.contains(CameraFlags::REVERSED_DEPTH);
        Pass {
            viewport: camera.vulkan_viewport(),
            compare: if reversed { Compare::GreaterOrEqual } else { Compare::LessOrEqual },
            clear: clears.then_some(camera.far_depth()),
            topology: world.topology,
            ..Pass::new(&self.depth.host, world.geometry(), transforms.all(), camera.vulkan_matrix())
        }
    }

    fn run(&mut self, world: &World, draw: impl Fn(&Self, &mut Recorder, &Lists, List)) -> Culled {
        world.scene.commit().unwrap();
        let version = world.scene.layout(&Default::default()).unwrap().version();
        let lists = self.lists.take().filter(|lists| lists.layout.version() == version);
        let lists = lists.unwrap_or_else(|| Lists::new(self.rig, &world.scene));
        let statistics = self.stages(lists.lent(self.lending), |recorder, list| draw(self, recorder, &lists, list));
        self.lists.insert(lists).read(self.lending, statistics)
    }

    /// A frame into these outputs, with no commit. It calls `draw` after each phase.
    pub fn stages(&self, outputs: &[Output], mut draw: impl FnMut(&mut Recorder, List)) -> Statistics {
        let more_cameras = &self.more_cameras();
        self.rig.frame(|recorder| {
            self.view.cull_early(&Cull { outputs, more_cameras, ..self.cull }, recorder.library()).unwrap();
            draw(recorder, List::Early);
            self.build_pyramids(&self.view, 1, recorder);
            self.view.cull_late(Some(&self.depth.depth), recorder.library()).unwrap();
            draw(recorder, List::Late);
            if self.rebuilds {
                self.build_pyramids(&self.view, 0, recorder);
            }
        });
        self.view.statistics().unwrap().expect("the frame has finished")
    }

    pub fn more_cameras(&self) -> Vec<Camera> {
        self.eyes.iter().map(|eye| eye.cull.camera).collect()
    }

    pub fn depths(&self) -> Vec<Depth> {
        self.each_eye().zip(0..).map(|(eye, camera_index)| Depth { camera_index, ..eye.depth.depth }).collect()
    }

    /// From the depth of each eye from `first` on.
    pub fn build_pyramids(&self, view: &View, first: usize, recorder: &mut Recorder) {
        for (eye, camera_index) in self.each_eye().zip(0..).skip(first) {
            view.build_pyramid(&Depth { camera_index, ..eye.depth.depth }, recorder.library()).unwrap();
        }
    }
}
