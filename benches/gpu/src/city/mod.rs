//! The city row: how much is drawn that owns no pixel, on a drive through real models, and what whole frames take.

pub mod cut;
mod flat;
mod kit;
mod layout;
mod library;
mod route;
mod stage;
mod unculled;

use std::path::Path;

use cullis::Occlusion;
use cullis_test_host::Gpu;

use crate::timing::{SCREEN, Times};
use crate::{Result, camera::Camera, figure::Figure, options::Options};
use stage::{Renderer, Stage};
use {flat::Flat, kit::Kit, library::Library, unculled::Unculled};

/// Within the assets.
pub const KIT: &str = "kaykit-city";
/// Both sides start by drawing the whole frustum, and have settled after this many frames.
const WARM_UP: i32 = 4;
/// A counted frame is also drawn with no occlusion, which takes many times as long, and read back.
const COUNT_EVERY: i32 = 10;
const UNCULLED_EVERY: i32 = 70;

/// What one way of drawing did.
#[derive(Default)]
struct Account {
    /// Of each frame that it drew after the warm-up, the draws included.
    frames_us: Vec<f64>,
    /// Instances, summed over the frames that it counted.
    drawn: u64,
    late: u64,
    /// Those drawn that own no pixel.
    hidden: u64,
}

#[derive(Default)]
struct Tightness {
    /// Instances that own a pixel, summed over the counted frames.
    owners: u64,
    ours: Account,
    baseline: Account,
    frustum_only: Account,
    unculled: Account,
}

/// A counted frame, as drawn with no occlusion.
struct Truth {
    depth: Vec<f32>,
    owning: Vec<bool>,
}

/// The value is the instances that the library draws, over those that own a pixel.
///
/// Fails if any way of drawing changes the depth of a pixel in a counted frame.
pub fn measure(gpu: &Gpu, folder: &Path, count: u32, options: &Options) -> Result<Figure> {
    let (kit, instances) = (&Kit::load(folder, &layout::PIECES)?, &layout::city(count));
    let stage = &Stage::new(gpu, kit, instances, SCREEN);
    let mut ours = Library::new(stage, kit, instances, Occlusion::TwoPhase, options)?;
    let mut frustum_only = Library::new(stage, kit, instances, Occlusion::Off, options)?;
    let (mut baseline, mut unculled) = (Flat::new(stage, kit, instances), Unculled::new(stage, kit, instances));

    stage.run(&mut frustum_only, &route::camera(-1, SCREEN))?;
    for camera in (-WARM_UP..0).map(|frame| route::camera(frame, SCREEN)) {
        stage.run(&mut ours, &camera)?;
        stage.run(&mut baseline, &camera)?;
    }

    let mut found = Tightness::default();
    for frame in 0..options.frames as i32 {
        let (camera, mut truth) = (&route::camera(frame, SCREEN), None);
        if frame % COUNT_EVERY == 0 {
            found.frustum_only.frames_us.push(stage.run(&mut frustum_only, camera)?);
            let truth = truth.insert(Truth { depth: stage.depth.read(), owning: stage.owning() });
            found.frustum_only.count(&frustum_only, truth)?;
            found.owners += truth.owning.iter().filter(|&&owns| owns).count() as u64;
        }
        let draw = |name: &str, renderer: &mut dyn Renderer, account: &mut Account| {
            account.draw(stage, renderer, camera, truth.as_ref()).map_err(|why| format!("frame {frame}, {name}: {why}"))
        };
        if frame % UNCULLED_EVERY == 0 {
            draw("unculled", &mut unculled, &mut found.unculled)?;
        }
        draw("the library", &mut ours, &mut found.ours)?;
        draw("the baseline", &mut baseline, &mut found.baseline)?;
    }
    if found.owners == 0 || found.ours.drawn >= found.frustum_only.drawn {
        return Err(format!("a city of {count} pieces showed nothing, or the library hid nothing in it").into());
    }
    Ok(found.figure())
}

/// Why the device cannot draw the city, if it cannot.
pub fn fit(gpu: &Gpu) -> std::result::Result<(), String> {
    let fits = gpu.features().multi_draw && gpu.features().draw_count;
    fits.then_some(()).ok_or_else(|| "the device has no multi-draw with a count and a first instance".into())
}

impl Tightness {
    fn figure(self) -> Figure {
        let mut figure = Figure::new(self.ours.drawn as f64 / self.owners as f64)
            .with("counted_frames", self.frustum_only.frames_us.len() as f64)
            .with("owners", self.owners as f64);
        for (name, side) in [("ours", &self.ours), ("baseline", &self.baseline)] {
            figure = figure
                .with(format!("{name}_drawn"), side.drawn as f64)
                .with(format!("{name}_drawn_late"), side.late as f64)
                .with(format!("{name}_hidden"), side.hidden as f64)
                .with(format!("{name}_drawn_over_owners"), side.drawn as f64 / self.owners as f64);
        }
        figure = figure.with("frustum_only_drawn", self.frustum_only.drawn as f64);
        let ways = [self.unculled, self.frustum_only, self.ours, self.baseline];
        for (name, way) in ["unculled", "frustum_only", "ours", "baseline"].into_iter().zip(ways) {
            figure = figure
                .with(format!("{name}_timed_frames"), way.frames_us.len() as f64)
                .with(format!("{name}_frame_us"), Times::of(way.frames_us).median_us);
        }
        figure
    }
}

impl Account {
    fn draw(&mut self, stage: &Stage, by: &mut dyn Renderer, camera: &Camera, truth: Option<&Truth>) -> Result<()> {
        self.frames_us.push(stage.run(by, camera)?);
        let Some(truth) = truth else { return Ok(()) };
        match stage.depth.read().iter().zip(&truth.depth).filter(|(drawn, wanted)| drawn != wanted).count() {
            0 => self.count(by, truth),
            wrong => Err(format!("{wrong} pixels differ in depth from those drawn with frustum culling only").into()),
        }
    }

    fn count(&mut self, by: &dyn Renderer, truth: &Truth) -> Result<()> {
        let [early, late] = by.slots()?;
        self.drawn += (early.len() + late.len()) as u64;
        self.late += late.len() as u64;
        self.hidden += early.iter().chain(&late).filter(|&&slot| !truth.owning[slot as usize]).count() as u64;
        Ok(())
    }
}
