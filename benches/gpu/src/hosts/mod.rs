//! The open field on the library's other backends. Its own time on Vulkan is the baseline.

mod replay;
mod wgpu;

use cullis::{BufferRange, Context, Cull, Depth, List, Output, Scene, View, ViewDesc};
use cullis_test_host::{Buffer, Memory};

use crate::lent::{Lent, Meshes};
use crate::setup::{Measurement, Setup, Side};
use crate::timing::{Entry, Frame, Timer};
use crate::{Result, backdrop::Backdrop, camera::Camera, check::Expected, instances, options::Options, work::Work};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Host {
    /// It lends the library its command encoders.
    Wgpu,
    /// It runs the library's steps itself, on Vulkan.
    Replay,
}

pub fn measure(timer: Timer, count: u32, host: Host, options: &Options) -> Result<Measurement> {
    let (instances, backdrop) = (&instances::field(count), Backdrop::empty());
    let (expected, depth) =
        (Expected::new(instances, &backdrop, &timer.last_camera()), &backdrop.depth(timer.gpu, timer.size));
    let work = Work { instances, ..Work::default() };
    let setup = Setup { timer, options, work, depth, check: &|_, drawn| expected.check(drawn) };
    let baseline = options.baseline(|| Ok(setup.measure_profiled(false)?.0.ours))?;
    let (times, drawn) = match host {
        Host::Wgpu => wgpu::measure(&setup)?,
        Host::Replay => replay::measure(&setup)?,
    };
    let ours = Side::checked("the library", drawn, times, |drawn| expected.check(drawn))?;
    Ok(Measurement { baseline, ..Measurement::new(instances.len(), ours) })
}

/// What both hosts do alike.
struct Guest {
    view: View,
    scene: Scene,
    context: Context,
    meshes: Meshes,
    /// Early, then late. The checks read these.
    lent: [Lent; 2],
    /// The same, under the names by which this backend knows their buffers.
    outputs: [Output; 2],
    camera: Camera,
}

impl Guest {
    fn new(
        setup: &Setup,
        context: Context,
        mut name: impl FnMut(&Context, &Buffer) -> cullis::Result<BufferRange>,
    ) -> Result<Self> {
        let scene = Scene::new(&context)?;
        let (meshes, _) = setup.work.populate(&scene)?;
        let output = |list| Output { list, first_instance: context.info().first_instance, ..Output::default() };
        let lend = |list| Lent::new(setup.timer.gpu, &scene, output(list), 0, Memory::Device);
        let lent = [lend(List::Early)?, lend(List::Late)?];
        let mut outputs = lent.each_ref().map(|lent| lent.output);
        for (output, lent) in outputs.iter_mut().zip(&lent) {
            (output.commands, output.instances) = (name(&context, &lent.commands)?, name(&context, &lent.instances)?);
        }
        let (view, camera) = (View::new(&scene, &ViewDesc::default())?, setup.timer.last_camera());
        Ok(Self { view, scene, context, meshes, lent, outputs, camera })
    }

    fn begin(&mut self, frame: &Frame) -> cullis::Result<()> {
        self.camera = frame.camera;
        self.scene.commit()?;
        self.context.frames_finished(frame.finished)?;
        self.context.begin_frame(&cullis::Frame { number: frame.number, ..cullis::Frame::default() }).map(drop)
    }

    fn early<'a>(&self, commands: impl Into<cullis::Commands<'a>>) -> cullis::Result<()> {
        let (camera, outputs) = (self.camera.describe(), &self.outputs);
        self.view.cull_early(&Cull { camera, outputs, no_exact_size: true, ..Cull::default() }, commands)
    }

    fn late<'a>(&self, depth: &Depth, commands: impl Into<cullis::Commands<'a>>) -> cullis::Result<()> {
        self.view.cull_late(Some(depth), commands).and_then(|()| self.context.end_frame())
    }

    fn drawn(&self) -> Result<[Vec<Entry>; 2]> {
        let [early, late] = self.lent.each_ref().map(|lent| lent.runs(&self.meshes));
        Ok([early?.concat(), late?.concat()])
    }
}
