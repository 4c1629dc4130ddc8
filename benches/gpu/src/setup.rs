//! Measures and checks a side of a row.

use cullis::Statistics;
use cullis_test_host::{DepthTarget, Memory};

use crate::timing::{Culler, Entry, Timed, Timer, Times};
use crate::{Result, figure::Figure, lights::Light, options::Options, ours::Ours, work::Work};
use crate::{backdrop::Backdrop, baseline::Baseline, check::Expected};

/// One culler's result on a row.
pub struct Side {
    pub times: Times,
    /// How many instances or meshlets the last frame drew early, and late.
    pub drawn: [usize; 2],
    /// The median of a whole frame, where `times` is of the meshlet passes.
    pub frame_us: Option<f64>,
    /// The median of the early stages alone, in a row that asks for it.
    pub early_us: Option<f64>,
    /// How many instances or meshlets each shadow view drew.
    pub casters: Vec<usize>,
    /// What the library said of the camera's view in the last frame.
    pub statistics: Option<Statistics>,
}

impl Side {
    pub fn new(times: Times, drawn: [usize; 2]) -> Self {
        Self { times, drawn, frame_us: None, early_us: None, casters: Vec::new(), statistics: None }
    }

    /// Fails unless `check` accepts what the camera's view drew in the last frame.
    pub fn checked(
        name: &str,
        [mut all, late]: [Vec<Entry>; 2],
        times: Times,
        check: impl FnOnce(&[Entry]) -> std::result::Result<(), String>,
    ) -> Result<Self> {
        let drawn = [all.len(), late.len()];
        all.extend(late);
        check(&all).map_err(|wrong| format!("{name} {wrong}"))?;
        Ok(Self::new(times, drawn))
    }
}

pub struct Measurement {
    pub instances: usize,
    pub ours: Side,
    pub baseline: Option<Side>,
    /// Of the meshlets that the library drew, in a row with LOD.
    pub triangles: Option<u32>,
    /// The library's own name and time for each pass, if they were asked for.
    pub passes: Vec<(&'static str, f64)>,
    pub figure: Option<Figure>,
}

impl Measurement {
    pub fn new(instances: usize, ours: Side) -> Self {
        Self { instances, ours, baseline: None, triangles: None, passes: Vec::new(), figure: None }
    }

    /// How many times faster than the baseline the library is.
    pub fn ratio(&self) -> Option<f64> {
        self.baseline.as_ref().map(|baseline| baseline.times.median_us / self.ours.times.median_us)
    }
}

/// The library's own name and times for each pass. The last is "meshlets", in a scene that has them.
pub type Passes = Vec<(&'static str, Times)>;

/// Holds what was drawn, for a light or else for the camera, to what the CPU expects.
pub type Check<'a> = &'a dyn Fn(Option<Light>, &[Entry]) -> std::result::Result<(), String>;

/// What the runs of a row share.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub timer: Timer<'a>,
    pub options: &'a Options,
    pub work: Work<'a>,
    pub depth: &'a DepthTarget,
    pub check: Check<'a>,
}

impl Setup<'_> {
    pub fn side(&self, name: &str, culler: &mut dyn Culler, timed: Timed) -> Result<Side> {
        let times = Timer { timed, ..self.timer }.measure(culler)?;
        self.check_views(name, culler, times)
    }

    fn check_views(&self, name: &str, culler: &dyn Culler, times: Times) -> Result<Side> {
        let mut side = Side::checked(name, culler.drawn()?, times, |drawn| (self.check)(None, drawn))?;
        for (&light, drawn) in self.work.lights.iter().zip(culler.casters()?) {
            (self.check)(Some(light), &drawn).map_err(|wrong| format!("for {light:?}, {name} {wrong}"))?;
            side.casters.push(drawn.len());
        }
        Ok(side)
    }

    pub fn ours(&self) -> Result<Ours<'_>> {
        Ours::new(self.timer.gpu, self.work, self.depth, self.options)
    }

    /// The library, with no timestamps of its own. Those cost time, so if `profiled` they get a run of their own.
    pub fn measure_profiled(&self, profiled: bool) -> Result<(Measurement, Passes)> {
        let mut culler = self.ours()?;
        let times = self.timer.measure(&mut culler)?;
        // An overflow is the cause of any loss, so it is told first.
        let statistics = culler.statistics()?;
        let triangles = self.work.dense.and_then(|dense| dense.detail).and(Some(statistics.meshlets.triangles));
        let ours = Side { statistics: Some(statistics), ..self.check_views("the library", &culler, times)? };
        let passes = if profiled { self.profile(&mut culler)? } else { Vec::new() };
        let told =
            passes.iter().filter(|_| self.options.passes).map(|&(name, times)| (name, times.median_us)).collect();
        Ok((Measurement { triangles, passes: told, ..Measurement::new(self.work.instances.len(), ours) }, passes))
    }

    fn profile(&self, culler: &mut Ours) -> Result<Passes> {
        culler.start_profile();
        self.side("the library", culler, self.timer.timed)?;
        let profile = culler.end_profile()?;
        let passes = profile.iter().rev().take(self.timer.frames as usize);
        let passes =
            passes.map(|it| [it.upload_ns, it.upkeep_ns, it.early_ns, it.pyramid_ns, it.late_ns, it.meshlets_ns]);
        let times = |pass: usize| Times::of(passes.clone().map(|ns| ns[pass] as f64 / 1e3).collect());
        let names = ["upload", "upkeep", "early", "pyramid", "late"].into_iter();
        Ok(names.chain(self.work.dense.is_some().then_some("meshlets")).zip((0..).map(times)).collect())
    }

    pub fn measure_ours(&self) -> Result<Measurement> {
        Ok(self.measure_profiled(self.options.passes)?.0)
    }

    pub fn measure_beside_flat(&self, flat: impl FnOnce() -> Baseline) -> Result<Measurement> {
        let baseline = self.options.baseline(|| self.side("the baseline", &mut flat(), self.timer.timed))?;
        Ok(Measurement { baseline, ..self.measure_ours()? })
    }

    /// The library on `work`, with itself on this setup's work as the baseline.
    pub fn measure_beside(&self, work: Work) -> Result<Measurement> {
        let baseline = self.options.baseline(|| Ok(self.measure_profiled(false)?.0.ours))?;
        Ok(Measurement { baseline, ..Setup { work, ..*self }.measure_ours()? })
    }

    pub fn early_us(&self) -> Result<f64> {
        Ok(self.side("the library", &mut self.ours()?, Timed::Early)?.times.median_us)
    }
}

/// Both sides, on instances without meshlets.
pub fn measure_instances(timer: Timer, work: Work, backdrop: &Backdrop, options: &Options) -> Result<Measurement> {
    let expected = Expected::new(work.instances, backdrop, &timer.last_camera());
    let depth = &backdrop.depth(timer.gpu, timer.size);
    Setup { timer, options, work, depth, check: &|_, drawn| expected.check(drawn) }.measure_beside_flat(|| {
        let flat = Baseline::new(timer.gpu, work.instances, None, depth);
        if work.host_outputs { flat.with_draws_in(timer.gpu, Memory::Host) } else { flat }
    })
}
