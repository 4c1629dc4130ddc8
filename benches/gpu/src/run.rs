//! Sets a row up, and measures and checks both sides on it.

use cullis::{Detail, Form};
use cullis_test_host::Gpu;

use crate::backdrop::Backdrop;
use crate::ball::{self, Ball};
use crate::baseline::Baseline;
use crate::camera::Camera;
use crate::check::{Expected, Judge, Sight};
use crate::check_casters::Casters;
use crate::check_meshlets::ExpectedMeshlets;
use crate::figure::Figure;
use crate::instances::{self, Instance};
use crate::lights::{self, Light};
use crate::rows::Task;
use crate::setup::{Measurement, Setup, Side, measure_instances};
use crate::timing::{Entry, Timed, Timer};
use crate::work::{Dense, Work};
use crate::{Result, city, cpu, fit, gpu_moving, hosts, lod, moving, options::Options, order::Order, shapes, spots};

/// The full chain has 100 balls of 100 meshlets.
const CHAIN_BALLS: u32 = 100;
const CHAIN_BALL_SIDE: u32 = 10;
/// Within the assets.
const KOALA: &str = "mesh-koala/koala.obj";

pub enum Outcome {
    Measured(Box<Measurement>),
    /// The row has no time on the GPU.
    Counted(Figure),
    /// The device is too small, or the model is absent.
    Skipped(String),
    Failed(String),
}

impl Outcome {
    pub fn figure(&self) -> Option<&Figure> {
        match self {
            Self::Measured(measured) => measured.figure.as_ref(),
            Self::Counted(figure) => Some(figure),
            Self::Skipped(_) | Self::Failed(_) => None,
        }
    }
}

pub fn run(gpu: &Gpu, task: Task, options: &Options) -> Outcome {
    let is_city = matches!(task, Task::City(_) | Task::Cut(_));
    let model = options.assets.join(if is_city { city::KIT } else { KOALA });
    if (is_city || matches!(task, Task::Lod(_) | Task::StreamedLod(_) | Task::Build(_))) && !model.exists() {
        let reason = format!("there is no {}; see --assets", model.display());
        return if options.named { Outcome::Failed(reason) } else { Outcome::Skipped(reason) };
    }
    let options = &Options { plain: options.plain || matches!(task, Task::Plain(_)), ..options.clone() };
    let shrunk = |count| options.shrunk(count);
    let fit = match task {
        Task::Open(count) | Task::Plain(count) | Task::Wall(count) => fit::both(gpu, shrunk(count), options),
        Task::Cpu(count, _) => fit::ours(gpu, shrunk(count), options),
        Task::City(_) | Task::Cut(_) => city::fit(gpu),
        _ => Ok(()),
    };
    if let Err(reason) = fit {
        return Outcome::Skipped(reason);
    }
    let timer = Timer::new(gpu, options);
    let swaying = Timer { path: Camera::swaying, ..timer };
    let plain = |timer, instances: &[Instance], backdrop: Backdrop| {
        measure_instances(timer, Work { instances, ..Work::default() }, &backdrop, options)
    };
    let measured = match task {
        Task::Pyramid(size) => {
            let timer = Timer { size, timed: Timed::Pyramid, ..timer };
            plain(timer, &instances::probes(&Camera::at(0, size)), Backdrop::panels())
        }
        Task::Hosted(count, host) => hosts::measure(timer, shrunk(count), host, options),
        Task::Spots(count) => spots::measure(timer, shrunk(count), options),
        Task::Open(count) | Task::Plain(count) => plain(timer, &instances::field(shrunk(count)), Backdrop::empty()),
        Task::Wall(count) => plain(timer, &instances::field(shrunk(count)), Backdrop::street()),
        Task::Batches(count) => shapes::measure_batches(timer, shrunk(count), options),
        Task::Moving(count, motion) => moving::measure(timer, shrunk(count), motion, options),
        Task::GpuMoving(count) => gpu_moving::measure(timer, shrunk(count), options),
        Task::Shaped(count, shape) => shapes::measure(timer, shrunk(count), shape, options),
        Task::Still(count) => shapes::measure_still(timer, shrunk(count), options),
        Task::Cpu(count, chore) => {
            return conclude(gpu, cpu::measure(timer, shrunk(count), chore, options).map(Outcome::Counted));
        }
        Task::Build(rival) => {
            return conclude(gpu, crate::building::measure(&model, rival, options).map(Outcome::Counted));
        }
        Task::City(count) => {
            return conclude(gpu, city::measure(gpu, &model, shrunk(count), options).map(Outcome::Counted));
        }
        Task::Cut(count) => {
            return conclude(gpu, city::cut::measure(gpu, &model, shrunk(count), options).map(Outcome::Counted));
        }
        Task::Meshlets(count) => measure_meshlets(swaying, shrunk(count), Order::Any, options),
        Task::Lod(count) => lod::measure(timer, &model, shrunk(count), options),
        Task::StreamedLod(count) => lod::measure_streamed(timer, &model, shrunk(count), options),
        Task::Views(count) => measure_views(timer, shrunk(count), options),
        Task::Chain(count) => measure_chain(swaying, shrunk(count), options),
        Task::Ordered(count, order) => measure_order(timer, shrunk(count), order, options),
        Task::StableMeshlets(count) => measure_meshlets(swaying, shrunk(count), Order::Stable, options),
    };
    conclude(gpu, measured.map(|measured| Outcome::Measured(Box::new(measured))))
}

fn conclude(gpu: &Gpu, outcome: Result<Outcome>) -> Outcome {
    match (outcome, gpu.take_messages().first()) {
        (_, Some(message)) => Outcome::Failed(format!("validation failed: {message}")),
        (Err(error), None) => Outcome::Failed(error.to_string()),
        (Ok(outcome), None) => outcome,
    }
}

fn measure_meshlets(timer: Timer, count: u32, order: Order, options: &Options) -> Result<Measurement> {
    let (ball, camera) = (Ball::new(ball::SIDE), Camera::at(0, timer.size));
    let instances = &instances::in_view(count, &camera);
    let expected = ExpectedMeshlets { shape: ball.shape(), instances, camera, detail: Detail::default() };
    let entries = count * ball.spheres.len() as u32 / 4 * 3;
    let dense = Some(Dense { meshlets: ball.meshlets(), instances: count, entries, ..Dense::default() });
    let (work, depth) = (Work { instances, dense, ..Work::default() }, &Backdrop::empty().depth(timer.gpu, timer.size));
    let setup = Setup { timer, options, work, depth, check: &|_, drawn| expected.check(drawn) };
    if order != Order::Any {
        return setup.measure_beside(Work { order, ..work });
    }

    let baseline = options.baseline(|| {
        let mut baseline = Baseline::new(timer.gpu, instances, Some(&ball), depth);
        let frame_us = Some(timer.measure(&mut baseline)?.median_us);
        Ok(Side { frame_us, ..setup.side("the baseline", &mut baseline, Timed::Meshlets)? })
    })?;
    let (mut measured, passes) = setup.measure_profiled(true)?;
    let &(_, times) = passes.last().expect("the meshlet passes");
    measured.ours = Side { times, frame_us: Some(measured.ours.times.median_us), ..measured.ours };
    Ok(Measurement { baseline, ..measured })
}

fn measure_views(timer: Timer, count: u32, options: &Options) -> Result<Measurement> {
    let (instances, camera, backdrop) = (&instances::field(count), Camera::at(0, timer.size), Backdrop::empty());
    let check = &|light, drawn: &[Entry]| Expected::by(&*sight(light, &backdrop, &camera), instances, 0).check(drawn);
    let work = Work { instances, lights: &lights::SUN_AND_LAMP, ..Work::default() };
    let together = Setup { timer, options, work, depth: &backdrop.depth(timer.gpu, timer.size), check };
    let apart = Setup { work: Work { apart: true, ..work }, ..together };
    let mut measured = apart.measure_beside(work)?;
    if options.passes || options.json {
        measured.ours.early_us = Some(together.early_us()?);
        if let Some(baseline) = &mut measured.baseline {
            baseline.early_us = Some(apart.early_us()?);
        }
    }
    Ok(measured)
}

fn measure_chain(timer: Timer, count: u32, options: &Options) -> Result<Measurement> {
    let (ball, camera, backdrop) = (Ball::new(CHAIN_BALL_SIDE), Camera::at(0, timer.size), Backdrop::empty());
    let balls = instances::in_view(CHAIN_BALLS, &camera);
    let instances = &[&balls[..], &instances::field(count - CHAIN_BALLS)].concat();
    let expected = ExpectedMeshlets { shape: ball.shape(), instances: &balls, camera, detail: Detail::default() };
    let check = &|light, drawn: &[Entry]| {
        let sight = sight(light, &backdrop, &camera);
        let (meshlets, whole): (Vec<Entry>, Vec<Entry>) = drawn.iter().partition(|entry| entry[0] < CHAIN_BALLS);
        expected.check_by(&*sight, &meshlets)?;
        Expected::by(&*sight, instances, balls.len()).check(&whole)
    };
    let entries = CHAIN_BALLS * ball.spheres.len() as u32;
    let dense = Some(Dense { meshlets: ball.meshlets(), instances: CHAIN_BALLS, entries, ..Dense::default() });
    let work = Work { instances, dense, lights: &lights::SUN_ALONE, ..Work::default() };
    Setup { timer, options, work, depth: &backdrop.depth(timer.gpu, timer.size), check }.measure_ours()
}

fn sight<'a>(light: Option<Light>, backdrop: &'a Backdrop, camera: &Camera) -> Box<dyn Sight + 'a> {
    match light {
        Some(light) => Box::new(Casters::new(light, camera)),
        None => Box::new(Judge::new(backdrop, camera)),
    }
}

fn measure_order(timer: Timer, count: u32, order: Order, options: &Options) -> Result<Measurement> {
    let (instances, backdrop) = (&instances::field(count), Backdrop::empty());
    let expected = Expected::new(instances, &backdrop, &Camera::at(0, timer.size));
    // Back to front takes a command an instance, so it stands beside the unordered form that does.
    let [unordered, form] =
        if order == Order::BackToFront { [Form::CompactInstances, Form::BackToFront] } else { [Form::Batches; 2] };
    let (work, depth) =
        (Work { instances, form: unordered, ..Work::default() }, &backdrop.depth(timer.gpu, timer.size));
    Setup { timer, options, work, depth, check: &|_, drawn| expected.check(drawn) }.measure_beside(Work {
        form,
        order,
        ..work
    })
}
