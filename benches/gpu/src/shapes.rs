//! The rows that look for cliffs: scenes of shapes that a design might handle badly.

use cullis::Detail;
use fastrand::Rng;
use glam::Vec3;

use crate::backdrop::Backdrop;
use crate::ball::Ball;
use crate::baseline::Baseline;
use crate::camera::{Camera, EYE};
use crate::check::Expected;
use crate::check_meshlets::ExpectedMeshlets;
use crate::instances::{self, Instance};
use crate::setup::{Measurement, Setup, measure_instances};
use crate::timing::Timer;
use crate::work::{Dense, Work};
use crate::{Result, figure::Figure, options::Options};

const BATCH_COUNTS: [u32; 5] = [1, 4, 64, 1024, 16_384];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// All in view, 10 to 300 m away.
    AllVisible,
    /// The field, moved to behind the eye.
    NoneVisible,
    /// All at one point in view.
    OnePoint,
    /// The open field, with the outputs in host-visible memory.
    HostOutputs,
    /// The field and the wall, with radii of 2 cm to 2 m, and for one in a thousand 20 to 500 m.
    MixedSizes,
    /// The open field, of balls with four meshlets.
    SmallMeshes,
    /// One ball of that many meshlets, 3 m ahead.
    HugeMesh,
}

pub fn measure(timer: Timer, count: u32, shape: Shape, options: &Options) -> Result<Measurement> {
    let swaying = Timer { path: Camera::swaying, ..timer };
    let plain = |timer, instances: &[Instance], backdrop: Backdrop| {
        measure_instances(timer, Work { instances, ..Work::default() }, &backdrop, options)
    };
    let ahead = |metres: f32| EYE + Vec3::NEG_Z * metres;
    match shape {
        Shape::AllVisible => plain(swaying, &instances::in_view(count, &timer.last_camera()), Backdrop::empty()),
        Shape::NoneVisible => {
            let back = instances::field_metres(count) / 2.0 + 10.0;
            plain(swaying, &changed_field(count, |it, _| it.position.z += back), Backdrop::empty())
        }
        Shape::OnePoint => plain(swaying, &changed_field(count, |it, _| it.position = ahead(50.0)), Backdrop::empty()),
        Shape::HostOutputs => {
            let work = Work { instances: &instances::field(count), host_outputs: true, ..Work::default() };
            measure_instances(timer, work, &Backdrop::empty(), options)
        }
        Shape::MixedSizes => {
            let resize = |instance: &mut Instance, rng: &mut Rng| {
                let (least, most) = if rng.u32(..1000) == 0 { (20.0, 500.0) } else { (0.02, 2.0) };
                instance.radius = least * f32::powf(most / least, rng.f32());
            };
            plain(timer, &changed_field(count, resize), Backdrop::street())
        }
        Shape::SmallMeshes => measure_balls(timer, &instances::field(count), &Ball::new(2), options),
        Shape::HugeMesh => {
            let one = changed_field(1, |it, _| (it.position, it.radius) = (ahead(3.0), 1.0));
            measure_balls(swaying, &one, &Ball::new(count.isqrt()), options)
        }
    }
}

fn changed_field(count: u32, change: impl Fn(&mut Instance, &mut Rng)) -> Vec<Instance> {
    let (mut instances, mut rng) = (instances::field(count).to_vec(), Rng::with_seed(6));
    instances.iter_mut().for_each(|instance| change(instance, &mut rng));
    instances
}

/// Whole frames, since the instances are part of the question.
fn measure_balls(timer: Timer, instances: &[Instance], ball: &Ball, options: &Options) -> Result<Measurement> {
    let (camera, count) = (timer.last_camera(), instances.len() as u32);
    let expected = ExpectedMeshlets { shape: ball.shape(), instances, camera, detail: Detail::default() };
    let entries = count * ball.spheres.len() as u32 / 4 * 3;
    let dense = Some(Dense { meshlets: ball.meshlets(), instances: count, entries, ..Dense::default() });
    let (work, depth) = (Work { instances, dense, ..Work::default() }, &Backdrop::empty().depth(timer.gpu, timer.size));
    let setup = Setup { timer, options, work, depth, check: &|_, drawn| expected.check(drawn) };
    setup.measure_beside_flat(|| Baseline::new(timer.gpu, instances, Some(ball), depth))
}

/// The open field over few batches and many. Its time is the slowest's.
pub fn measure_batches(timer: Timer, count: u32, options: &Options) -> Result<Measurement> {
    let backdrop = Backdrop::empty();
    let expected = Expected::new(&instances::field(count), &backdrop, &timer.last_camera());
    let depth = &backdrop.depth(timer.gpu, timer.size);
    let (mut figure, mut all) = (Figure::default(), Vec::new());
    for batches in BATCH_COUNTS {
        let instances = &changed_field(count, |instance, rng| instance.mesh = rng.u32(..batches));
        let work = Work { instances, meshes: Some(batches), ..Work::default() };
        let setup = Setup { timer, options, work, depth, check: &|_, drawn| expected.check(drawn) };
        let measured = setup.measure_ours().map_err(|error| format!("with {batches} batches, {error}"))?;
        figure = figure.with(format!("batches_{batches}_us"), measured.ours.times.median_us);
        all.push(measured);
    }
    all.sort_by(|a, b| a.ours.times.median_us.total_cmp(&b.ours.times.median_us));
    let slowest = all.pop().expect("several counts");
    figure.value = slowest.ours.times.median_us / all[0].ours.times.median_us;
    Ok(Measurement { figure: Some(figure), ..slowest })
}

/// The open field from a fixed camera, declared unchanged. The baseline is the library when it is not told so.
pub fn measure_still(timer: Timer, count: u32, options: &Options) -> Result<Measurement> {
    let timer = Timer { path: |_, size| Camera::at(0, size), ..timer };
    let (instances, backdrop) = (&instances::field(count), Backdrop::empty());
    let expected = Expected::new(instances, &backdrop, &timer.last_camera());
    let (work, depth) = (Work { instances, ..Work::default() }, &backdrop.depth(timer.gpu, timer.size));
    let setup = Setup { timer, options, work, depth, check: &|_, drawn| expected.check(drawn) };
    let measured = setup.measure_beside(Work { unchanged: true, ..work })?;
    if !measured.ours.statistics.is_some_and(|statistics| statistics.reused) {
        return Err("the library did not reuse its result".into());
    }
    Ok(measured)
}
