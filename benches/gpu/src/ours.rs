//! The library, driven through its public API as an engine on Vulkan drives it.

use cullis::{Context, Cull, Depth, Form, List, Occlusion, Output, Page, PageList, Scene, Statistics, View, ViewDesc};
use cullis_test_host::vk::{self, Handle};
use cullis_test_host::{Commands, DepthTarget, Gpu};

use crate::context::{self, lend};
use crate::lent::{Lent, Meshes};
use crate::timing::{Culler, Entry, Frame};
use crate::work::{Ids, Work};
use crate::{Result, backdrop::Backdrop, camera::Camera, check::Expected, instances::Instance};
use crate::{meter, options::Options, order::Order};

pub struct Ours<'a> {
    /// The camera's, the lights', and then the spare ones.
    views: Vec<View>,
    pub scene: Scene,
    pub ids: Ids,
    context: Context,
    work: Work<'a>,
    meshes: Meshes,
    /// Each view's outputs.
    lent: Vec<Vec<Lent>>,
    depth: DepthTarget,
    camera: Camera,
    newest: u64,
    /// The library's frames before the timer last began to count.
    earlier: u64,
    profile: Option<Profile>,
    /// Last, so that the device outlives the context.
    gpu: Gpu,
}

/// What the library has said of the frames in which it timed its passes.
struct Profile {
    first: u64,
    frames: Vec<Statistics>,
}

impl<'a> Ours<'a> {
    pub fn new(gpu: &Gpu, work: Work<'a>, depth: &DepthTarget, options: &Options) -> Result<Self> {
        let context = context::open(gpu, options, work.tally.cloned())?;
        let scene = meter::library(|| Scene::new(&context))?;
        let (meshes, ids) = work.populate(&scene)?;
        let (first_instance, entries) = (context.info().first_instance, work.dense.map_or(0, |dense| dense.entries));
        let mut lent = Vec::new();
        for (are_shadows, count) in [(false, 1), (true, work.lights.len()), (false, work.spare_views)] {
            let first = lent.len();
            lent.resize_with(first + count, Vec::new);
            // Shadow views share their buffers.
            for views in lent[first..].chunks_mut(if are_shadows { count.max(1) } else { 1 }) {
                for (form, list) in work.outputs(are_shadows) {
                    let output = Output { form, list, first_instance, ..Output::default() };
                    let shares = Lent::shared(gpu, &scene, output, entries, work.output_memory(), views.len() as u32)?;
                    views.iter_mut().zip(shares).for_each(|(outputs, share)| outputs.push(share));
                }
            }
        }
        let view = |_| meter::library(|| View::new(&scene, &ViewDesc::default()));
        Ok(Self {
            views: (0..lent.len()).map(view).collect::<cullis::Result<_>>()?,
            lent,
            scene,
            ids,
            context,
            work,
            meshes,
            depth: depth.clone(),
            camera: Camera::at(0, depth.size()),
            newest: 0,
            earlier: 0,
            profile: None,
            gpu: gpu.clone(),
        })
    }

    /// From the next frame on, the library times its passes.
    pub fn start_profile(&mut self) {
        self.profile = Some(Profile { first: self.newest + 1, frames: Vec::new() });
    }

    /// The statistics of each frame since then, all of which must have finished.
    pub fn end_profile(&mut self) -> Result<Vec<Statistics>> {
        self.gather_profile(self.newest)?;
        Ok(self.profile.take().ok_or("the passes were not timed")?.frames)
    }

    /// Of the last frame, which must have finished.
    pub fn statistics(&mut self) -> Result<Statistics> {
        self.gather_profile(self.newest)?;
        self.context.frames_finished(self.newest)?;
        self.check_room()?;
        self.views[0].statistics()?.ok_or_else(|| "the library has no statistics".into())
    }

    /// What the camera's view needed in the last frame, which must have finished.
    pub fn pages(&self, list: PageList) -> Result<Vec<Page>> {
        self.context.frames_finished(self.newest)?;
        Ok(View::pages(&[&self.views[0]], list, usize::MAX)?)
    }

    /// Records the open frame's upload, which the early stage otherwise does.
    pub fn upload(&self, commands: &mut Commands) -> Result<()> {
        Ok(meter::library(|| self.scene.upload(lend(commands)))?)
    }

    /// Ends a frame that has had no stage.
    pub fn end_unculled(&self) -> Result<()> {
        Ok(meter::library(|| self.context.end_frame())?)
    }

    /// See [`context::flush`].
    pub fn flush(&mut self) -> Result<()> {
        self.newest = context::flush(&self.gpu, &self.context, &self.scene)?;
        Ok(())
    }

    /// Checks the last frame's visible set, which is of `instances` with empty depth.
    pub fn check_open(&self, instances: &[Instance]) -> Result<()> {
        let expected = Expected::new(instances, &Backdrop::empty(), &self.camera);
        Ok(expected.check(&self.drawn()?.concat()).map_err(|wrong| format!("the library {wrong}"))?)
    }

    /// Checks that the GPU holds the transforms of `instances`. A visible set would hardly show a step that was lost.
    pub fn check_transforms(&mut self, instances: &[Instance]) -> Result<()> {
        self.newest = self.context.begin_frame(&cullis::Frame { latency: 1, ..cullis::Frame::default() })?;
        self.gpu.run(|commands| self.upload(commands))?;
        let range = self.scene.transforms()?;
        // SAFETY: the buffer is of this device, holds the range, can be copied from, and is kept while the frame is open.
        let buffer = unsafe { self.gpu.wrap_buffer(vk::Buffer::from_raw(range.buffer), range.offset + range.size) };
        let held = buffer.read_at::<[f32; 12]>(range.offset, instances.len());
        self.end_unculled()?;
        let wrong = instances.iter().zip(held).position(|(instance, held)| instance.transform() != held);
        wrong.map_or(Ok(()), |slot| Err(format!("the GPU holds the wrong transform in slot {slot}").into()))
    }

    fn camera_views(&self) -> impl Iterator<Item = &View> {
        self.views[..1].iter().chain(&self.views[1 + self.work.lights.len()..])
    }

    /// Fails if a view's newest finished frame left draws out.
    fn check_room(&self) -> Result<()> {
        for view in &self.views {
            if let Some(full) = meter::library(|| view.statistics())?.filter(|statistics| statistics.overflowed != 0) {
                let bytes = full.needed.iter().fold(0, |most, sizes| sizes.instances.max(most));
                let needs = format!("lists of {bytes} bytes and a budget of {}", full.meshlets.budget_needed);
                return Err(format!("frame {} overflowed: it needs {needs}", full.frame).into());
            }
        }
        Ok(())
    }

    /// A view keeps only its newest statistics, so frames are declared finished one by one.
    fn gather_profile(&mut self, finished: u64) -> Result<()> {
        let Some(profile) = &mut self.profile else { return Ok(()) };
        for frame in profile.first + profile.frames.len() as u64..=finished {
            self.context.frames_finished(frame)?;
            let statistics = self.views[0].statistics()?.filter(|statistics| statistics.frame == frame);
            profile.frames.push(statistics.ok_or_else(|| format!("the library has no statistics for frame {frame}"))?);
        }
        Ok(())
    }

    /// What a view's outputs draw early, and late. It fails if they are out of order.
    fn drawn_by(&self, outputs: &[Lent]) -> Result<[Vec<Entry>; 2]> {
        let mut drawn = [Vec::new(), Vec::new()];
        for lent in outputs {
            let late = lent.output.list == List::Late || lent.output.form == Form::BackToFront;
            for run in lent.runs(&self.meshes)? {
                self.work.order.check(&run, self.work.instances)?;
                drawn[usize::from(late)].extend(run);
            }
        }
        Ok(drawn)
    }
}

impl Culler for Ours<'_> {
    fn begin(&mut self, frame: &Frame, _: &mut Commands) -> Result<()> {
        if frame.number == 1 {
            self.earlier = self.newest;
        }
        self.gather_profile(self.earlier + frame.finished)?;
        self.camera = frame.camera;
        self.newest = context::begin(&self.context, &self.scene, frame, self.earlier, self.profile.is_some())?;
        self.check_room()
    }

    fn early(&mut self, commands: &mut Commands) -> Result<()> {
        let outputs = Vec::from_iter(self.lent.iter().map(|lent| Vec::from_iter(lent.iter().map(|it| it.output))));
        // The baseline has no size test, and both sides must do the same work.
        let main = Cull {
            camera: self.camera.describe(),
            outputs: &outputs[0],
            no_exact_size: true,
            detail: self.work.dense.and_then(|dense| dense.detail),
            stable_order: self.work.order == Order::Stable,
            unchanged: self.work.unchanged,
            ..Cull::default()
        };
        let shadows = self.work.lights.iter().zip(&outputs[1..]).map(|(light, outputs)| {
            let (camera, shadow) = light.describe(&self.camera);
            Cull { camera, outputs, shadow: Some(shadow), occlusion: Occlusion::Off, ..main }
        });
        let spare = outputs[1 + self.work.lights.len()..].iter().map(|outputs| Cull { outputs, ..main });
        let (views, culls) =
            (Vec::from_iter(&self.views), Vec::from_iter([main].into_iter().chain(shadows).chain(spare)));
        let a_call = if self.work.apart { 1 } else { views.len() };
        for (views, culls) in views.chunks(a_call).zip(culls.chunks(a_call)) {
            meter::library(|| View::cull_early_together(views, culls, lend(commands)))?;
        }
        Ok(())
    }

    fn pyramid(&mut self, commands: &mut Commands) -> Result<()> {
        let [width, height] = self.depth.size();
        let depth = Depth { image: self.depth.view().raw().as_raw(), width, height, ..Depth::default() };
        Ok(meter::library(|| self.camera_views().try_for_each(|view| view.build_pyramid(&depth, lend(commands))))?)
    }

    fn late(&mut self, commands: &mut Commands) -> Result<()> {
        Ok(meter::library(|| {
            self.camera_views().try_for_each(|view| view.cull_late(None, lend(commands)))?;
            self.context.end_frame()
        })?)
    }

    fn drawn(&self) -> Result<[Vec<Entry>; 2]> {
        self.drawn_by(&self.lent[0])
    }

    fn casters(&self) -> Result<Vec<Vec<Entry>>> {
        self.lent[1..][..self.work.lights.len()].iter().map(|outputs| Ok(self.drawn_by(outputs)?.concat())).collect()
    }
}
