//! Both sides on the open field and behind the wall, over sizes of scene.

use std::time::Instant;

use cullis_test_host::{DepthTarget, Gpu};

use crate::backdrop::Backdrop;
use crate::baseline::Baseline;
use crate::check::Expected;
use crate::setup::Side;
use crate::timing::{Culler, Timer};
use crate::{Result, fit, instances, options::Options, ours::Ours, work::Work};

const SIZES: [u32; 9] = [1_000, 4_000, 16_000, 64_000, 1 << 18, 1 << 20, 1 << 22, 1 << 24, 1 << 26];
pub const WORKLOADS: [&str; 2] = ["open", "wall"];

/// Each side has a result for each of [`WORKLOADS`], unless it was left out.
pub struct Point {
    pub instances: u32,
    pub ours: Option<[Side; 2]>,
    pub baseline: Option<[Side; 2]>,
}

impl Point {
    pub fn sides(&self) -> [(&'static str, Option<&[Side; 2]>); 2] {
        [("ours", self.ours.as_ref()), ("baseline", self.baseline.as_ref())]
    }
}

/// Adds a point at a time, so that a failure loses none of those before it.
pub fn run(gpu: &Gpu, options: &Options, points: &mut Vec<Point>) -> Result<()> {
    let largest = (SIZES[SIZES.len() - 1] / options.shrink).max(SIZES[1]);
    for count in SIZES.into_iter().filter(|&count| count <= largest) {
        let start = Instant::now();
        let point = measure(Timer::new(gpu, options), count, options);
        if let Some(message) = gpu.take_messages().first() {
            return Err(format!("with {count} instances, validation failed: {message}").into());
        }
        points.extend(point.map_err(|error| format!("with {count} instances, {error}"))?);
        eprintln!("sweep {count}: {:.1} s", start.elapsed().as_secs_f64());
    }
    Ok(())
}

fn measure(timer: Timer, count: u32, options: &Options) -> Result<Option<Point>> {
    let fits = |side: &str, fit: std::result::Result<(), String>| {
        fit.inspect_err(|reason| eprintln!("sweep {count}: {side} is left out: it {reason}")).is_ok()
    };
    let has_ours = fits("the library", fit::ours(timer.gpu, count, options));
    let has_baseline = !options.ours_only && fits("the baseline", fit::baseline(timer.gpu, count));
    if !has_ours && !has_baseline {
        return Ok(None);
    }
    let (instances, wall) = (&instances::field(count), Backdrop::street());
    let expected = [&Backdrop::empty(), &wall].map(|backdrop| Expected::new(instances, backdrop, &timer.last_camera()));
    // Filling a large scene takes longer than timing it, so the wall is put up in front of the same culler.
    let both = |name: &str, culler: &mut dyn Culler, depth: &DepthTarget| -> Result<[Side; 2]> {
        let mut side = |expected: &Expected| {
            let times = timer.measure(culler)?;
            Side::checked(name, culler.drawn()?, times, |drawn| expected.check(drawn))
        };
        let open = side(&expected[0])?;
        wall.draw(depth);
        Ok([open, side(&expected[1])?])
    };
    let empty = || Backdrop::empty().depth(timer.gpu, timer.size);
    let ours = has_ours.then(empty).map(|depth| {
        let work = Work { instances, ..Work::default() };
        both("the library", &mut Ours::new(timer.gpu, work, &depth, options)?, &depth)
    });
    let baseline = has_baseline
        .then(empty)
        .map(|depth| both("the baseline", &mut Baseline::new(timer.gpu, instances, None, &depth), &depth));
    Ok(Some(Point { instances: count, ours: ours.transpose()?, baseline: baseline.transpose()? }))
}
