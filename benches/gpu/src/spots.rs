//! Hundreds of spot lights over the open field, with no camera: their time, their memory and what they cost the CPU.

use cullis::{Context, Cull, Occlusion, Output, Scene, View, ViewDesc};
use cullis_test_host::{Commands, Gpu, Memory};
use fastrand::Rng;
use glam::{Vec3, vec3};

use crate::context::{self, lend};
use crate::lent::{Lent, Meshes};
use crate::setup::{Measurement, Side};
use crate::timing::{Culler, Entry, Frame, Timer};
use crate::{Result, camera::Camera, check::Expected, check_casters::Casters, figure::Figure, instances};
use crate::{lights::Light, meter, options::Options, tally::Tally, work::Work};

const LIGHTS: u32 = 256;
/// From this height a light has about 75 casters.
const HEIGHT: f32 = 17.7;
/// The room in a packed list.
const MOST_CASTERS: u32 = 256;
const MOST_MIB: f64 = 32.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Rig {
    /// The lights' lists are packed, and share their buffers.
    Shared,
    /// The same, and each light moves in each frame.
    Moving,
    /// Each light has buffers of its own, with room for every instance.
    OwnBuffers,
}

pub struct Spots<'a> {
    views: Vec<View>,
    scene: Scene,
    context: Context,
    work: Work<'a>,
    meshes: Meshes,
    lent: Vec<Lent>,
    rig: Rig,
    places: Vec<Vec3>,
    lights: Vec<Light>,
    camera: Camera,
    newest: u64,
    earlier: u64,
    gpu: Gpu,
}

impl<'a> Spots<'a> {
    pub fn new(timer: &Timer, work: Work<'a>, rig: Rig, options: &Options) -> Result<Self> {
        let (gpu, mut rng) = (timer.gpu, Rng::with_seed(2));
        let context = context::open(gpu, options, work.tally.cloned())?;
        let scene = Scene::new(&context)?;
        let (meshes, _) = work.populate(&scene)?;
        let output = Output { first_instance: context.info().first_instance, ..Output::default() };
        let lent = match rig {
            Rig::OwnBuffers => (0..LIGHTS).map(|_| Lent::new(gpu, &scene, output, 0, Memory::Device)).collect(),
            _ => Lent::shared(gpu, &scene, Output { packed: true, ..output }, MOST_CASTERS, Memory::Device, LIGHTS),
        }?;
        let side = 0.9 * instances::field_metres(work.instances.len() as u32);
        let places = (0..LIGHTS).map(|_| vec3((rng.f32() - 0.5) * side, HEIGHT, (rng.f32() - 0.5) * side)).collect();
        let views = (0..LIGHTS).map(|_| View::new(&scene, &ViewDesc::default())).collect::<cullis::Result<_>>()?;
        let (lights, camera, gpu) = (Vec::new(), timer.last_camera(), gpu.clone());
        Ok(Self { views, scene, context, work, meshes, lent, rig, places, lights, camera, newest: 0, earlier: 0, gpu })
    }

    /// Checks the last frame, and counts each light's casters.
    pub fn check(&self) -> Result<Vec<usize>> {
        let checked = self.lights.iter().zip(self.casters()?).map(|(&light, drawn)| {
            let expected = Expected::by(&Casters::new(light, &self.camera), self.work.instances, 0);
            expected.check(&drawn).map_err(|wrong| format!("for {light:?}, the library {wrong}"))?;
            Ok(drawn.len())
        });
        checked.collect()
    }
}

impl Culler for Spots<'_> {
    fn begin(&mut self, frame: &Frame, _: &mut Commands) -> Result<()> {
        if frame.number == 1 {
            self.earlier = self.newest;
        }
        let shift = if self.rig == Rig::Moving { frame.camera.view.z_axis.truncate() } else { Vec3::ZERO };
        self.lights = self.places.iter().map(|&place| Light::Spot(place + shift)).collect();
        self.newest = context::begin(&self.context, &self.scene, frame, self.earlier, false)?;
        Ok(())
    }

    fn early(&mut self, commands: &mut Commands) -> Result<()> {
        let culls = self.lights.iter().zip(&self.lent).map(|(light, lent)| {
            let ((camera, shadow), outputs) = (light.describe(&self.camera), std::slice::from_ref(&lent.output));
            let (shadow, occlusion) = (Some(shadow), Occlusion::Off);
            Cull { camera, outputs, shadow, occlusion, no_exact_size: true, ..Cull::default() }
        });
        let (views, culls) = (Vec::from_iter(&self.views), Vec::from_iter(culls));
        Ok(meter::library(|| View::cull_early_together(&views, &culls, lend(commands)))?)
    }

    fn late(&mut self, _: &mut Commands) -> Result<()> {
        Ok(meter::library(|| self.context.end_frame())?)
    }

    fn drawn(&self) -> Result<[Vec<Entry>; 2]> {
        Ok(Default::default())
    }

    fn casters(&self) -> Result<Vec<Vec<Entry>>> {
        self.lent.iter().map(|lent| Ok(lent.runs(&self.meshes)?.concat())).collect()
    }
}

/// The baseline is the same lights with buffers of their own.
pub fn measure(timer: Timer, count: u32, options: &Options) -> Result<Measurement> {
    let work = Work { instances: &instances::field(count), ..Work::default() };
    let side = |rig| -> Result<Side> {
        let mut spots = Spots::new(&timer, work, rig, options)?;
        let times = timer.measure(&mut spots)?;
        let casters = spots.check()?.iter().sum();
        Ok(Side::new(times, [casters, 0]))
    };
    let baseline = options.baseline(|| side(Rig::OwnBuffers))?;
    Ok(Measurement { baseline, ..Measurement::new(work.instances.len(), side(Rig::Shared)?) })
}

/// What the library holds on the GPU once the lights have been culled, less what the scene took before.
pub fn measure_memory(timer: Timer, count: u32, options: &Options) -> Result<Figure> {
    let mib = |rig| -> Result<f64> {
        let tally = Tally::new(timer.gpu);
        let work = Work { instances: &instances::field(count), tally: Some(&tally), ..Work::default() };
        let mut spots = Spots::new(&timer, work, rig, options)?;
        for _ in 0..crate::cpu::SETTLING_FRAMES {
            spots.newest = context::flush(&spots.gpu, &spots.context, &spots.scene)?;
        }
        let before = tally.bytes();
        (1 - crate::cpu::SETTLING_FRAMES..1).try_for_each(|step| timer.play(&mut spots, step..step + 1))?;
        spots.check()?;
        Ok((tally.bytes() as f64 - before as f64) / f64::from(1 << 20))
    };
    Ok(Figure::new(mib(Rig::Shared)?).with_at_most("with_own_buffers_mib", mib(Rig::OwnBuffers)?, MOST_MIB))
}
