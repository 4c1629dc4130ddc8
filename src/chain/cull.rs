//! The early and late stages, and what a view keeps between them and between frames.

use super::{
    List, Output, Pass, Planner, Resident,
    emit::{self, Emission},
    output::{self, Target},
    phase::CullDispatch,
    pyramid::Pyramid,
};
use crate::{
    error::{Result, ensure, error},
    gpu::{self, COUNT_BINS, CullConstants, LIST_EARLY, LIST_LATE, Lists, MAX_ROUNDS, NARROW, WIDE},
    limits::MAX_OUTPUTS,
    plan::{Kernel, Region, Role, Scope},
    view::{Camera, CameraFlags, Depth, Lens},
};
use arrayvec::ArrayVec;

/// Below this many slots for each round, more workgroups serve the GPU better than fuller ones.
const SLOTS_A_ROUND: u32 = 1 << 17;

/// How a view uses depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Occlusion {
    /// Exact. The early stage defers what the last pyramid hides, and the late stage tests that on this frame's depth.
    #[default]
    TwoPhase,
    /// No occlusion test.
    Off,
    /// Lossy. What the last pyramid hides is dropped, so what has just come into sight is a frame late.
    LastFrame,
}

/// One cull of a view.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cull<'a> {
    /// How the host draws.
    pub camera: Camera,
    /// Where the draws go: 1 to [`MAX_OUTPUTS`].
    pub outputs: &'a [Output],
    /// How depth is used.
    pub occlusion: Occlusion,
    /// An instance is drawn if it is on some layer that is not in this mask.
    pub skip_layers: u32,
    /// Lossy unless zero: drops an instance whose box is under this many pixels both across and down.
    pub min_pixels: f32,
    /// Keeps instances that cover no sample.
    pub no_exact_size: bool,
    /// Keeps everything that is not hidden or on a skipped layer.
    pub cull_nothing: bool,
    /// The last pyramid shows somewhere else, and is not used.
    pub camera_cut: bool,
}

/// A cull, from its early stage to the end of its frame.
#[derive(Clone, Debug)]
struct Run {
    frame: u64,
    lens: Lens,
    occlusion: Occlusion,
    targets: ArrayVec<Target, MAX_OUTPUTS>,
    memory: Memory,
    deferred: bool,
    has_pyramid: bool,
    had_late: bool,
}

#[derive(Clone, Copy, Debug)]
struct Memory {
    counters: Region,
    queue: Region,
    scratch: Region,
    stand_ins: Region,
    lists: Lists,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ViewState {
    /// Two sets, used in turn: each cull zeroes the other, which spares a clear and its barrier.
    counters: Option<Region>,
    counter_set: u32,
    other_set_is_zero: bool,
    queue: Option<Region>,
    scratch: Option<Region>,
    stand_ins: Option<Region>,
    pyramid: Pyramid,
    run: Option<Run>,
}

impl ViewState {
    pub fn new(max_size: [u32; 2]) -> Self {
        Self { pyramid: Pyramid::with_room(max_size), ..Self::default() }
    }

    pub fn buffers(&self) -> impl Iterator<Item = Region> {
        [self.counters, self.queue, self.scratch, self.stand_ins, self.pyramid.buffer].into_iter().flatten()
    }

    /// Instances were deferred, and would be lost without the late stage.
    pub fn awaits_late(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.deferred && !run.had_late)
    }

    /// What was recorded will not run.
    pub fn abandon(&mut self) {
        (self.other_set_is_zero, self.run) = (false, None);
        self.pyramid.forget();
    }
}

fn run_of(run: &mut Option<Run>, frame: u64) -> Result<&mut Run> {
    let run = run.as_mut().filter(|run| run.frame == frame);
    run.ok_or_else(|| error!(InvalidState, "the view has had no early stage in frame {frame}"))
}

impl Planner<'_> {
    pub fn cull_early(&mut self, view: &mut ViewState, scene: Resident<'_>, frame: u64, cull: &Cull<'_>) -> Result<()> {
        ensure!(!view.awaits_late(), InvalidState, "the view's last early stage still needs its late stage");
        let targets = self.check_outputs(cull.outputs, scene)?;
        let min_pixels = cull.min_pixels;
        ensure!(
            (0.0..=f32::MAX).contains(&min_pixels),
            InvalidArgument,
            "min_pixels is {min_pixels}; it must be 0 or more"
        );
        let lens = Lens::new(&cull.camera, self.settings.device.viewport_bits)?;

        let culls = !cull.cull_nothing;
        let has_depth = culls && !lens.pixels.is_empty() && !lens.flags.contains(CameraFlags::CONSERVATIVE);
        let occlusion = if has_depth { cull.occlusion } else { Occlusion::Off };
        if occlusion == Occlusion::Off || cull.camera_cut {
            view.pyramid.camera = None;
        }
        // With nowhere to write late survivors, nothing may be deferred.
        let can_defer = targets.iter().any(|target| target.output.list != List::Early);
        let history = view.pyramid.camera.filter(|_| occlusion == Occlusion::LastFrame || can_defer);
        let deferred = history.is_some() && occlusion == Occlusion::TwoPhase;

        self.begin_pass(Pass::Early);
        let memory = self.prepare_memory(view, scene, &targets);
        let run = Run { frame, lens, occlusion, targets, memory, deferred, has_pyramid: false, had_late: false };
        let emission = run.emission(scene, LIST_EARLY);

        let exact_size = culls && !cull.no_exact_size && (lens.samples == 1 || self.settings.device.standard_samples);
        let uniform =
            lens.early_view(history.unwrap_or_default(), culls, exact_size, if culls { min_pixels } else { 0.0 });
        let tests = [
            (culls, gpu::TEST_FRUSTUM),
            (!lens.flags.contains(CameraFlags::DEPTH_CLAMP), gpu::TEST_DEPTH_PLANES),
            (history.is_some(), gpu::TEST_HISTORY),
            (deferred, gpu::DEFER_HIDDEN),
        ];
        let slot_count = scene.summary.slot_count;
        let set_size = (memory.counters.size / 8) as u32;
        let constants = CullConstants {
            rounds: if self.settings.tuned { (slot_count / SLOTS_A_ROUND).clamp(1, MAX_ROUNDS) } else { 1 },
            tests: tests.iter().filter(|(on, _)| *on).map(|(_, bit)| bit).sum(),
            skip_layers: cull.skip_layers,
            next_counters: set_size - memory.lists.counters,
            next_counters_size: set_size,
            ..cull_constants(scene, &memory, &view.pyramid)
        };
        let dispatch = CullDispatch {
            kernel: self.settings.early_kernel(),
            fused_kernel: Kernel::CullEarlyFused,
            groups: self.cull_groups(slot_count.div_ceil(constants.rounds).max(set_size / 16)),
            constants,
            view: (Role::EarlyView, self.plan.uniform(&uniform)),
            // Without a history the pyramid is not read, but something must be bound.
            pyramid: view.pyramid.buffer.unwrap_or(scene.buffers.meshes),
        };
        self.phase(&emission, Some(dispatch));
        self.plan.cpu_barrier_follows = deferred;
        self.end_pass(Scope::KERNELS);
        view.run = Some(run);
        Ok(())
    }

    /// Does nothing in a view without occlusion, so that a host can switch modes without changing its frame.
    pub fn pyramid(&mut self, view: &mut ViewState, frame: u64, depth: &Depth) -> Result<()> {
        let run = run_of(&mut view.run, frame)?;
        if run.occlusion != Occlusion::Off {
            self.build_pyramid(&mut view.pyramid, &run.lens, depth)?;
            run.has_pyramid = true;
        }
        Ok(())
    }

    pub fn cull_late(&mut self, view: &mut ViewState, scene: Resident<'_>, frame: u64) -> Result<()> {
        let run = run_of(&mut view.run, frame)?;
        ensure!(!run.had_late, InvalidState, "the view has had its late stage since its last early one");
        ensure!(
            run.has_pyramid || run.occlusion != Occlusion::TwoPhase,
            InvalidState,
            "depth is missing, and no pyramid has been built since the early stage"
        );
        run.had_late = true;
        let emission = run.emission(scene, LIST_LATE);

        self.begin_pass(Pass::Late);
        let built = view.pyramid.camera.zip(view.pyramid.buffer).filter(|_| run.deferred);
        let dispatch = built.map(|(camera, pyramid)| CullDispatch {
            kernel: self.settings.late_kernel(),
            fused_kernel: Kernel::CullLateFused,
            groups: self.cull_groups(scene.summary.instance_count),
            constants: cull_constants(scene, &run.memory, &view.pyramid),
            view: (Role::LateView, self.plan.uniform(&camera)),
            pyramid,
        });
        self.phase(&emission, dispatch);
        self.end_pass(Scope::KERNELS);
        Ok(())
    }

    fn cull_groups(&self, threads: u32) -> [u32; 2] {
        self.groups(threads.into(), if self.settings.tuned { WIDE } else { NARROW })
    }

    fn check_outputs(&self, outputs: &[Output], scene: Resident<'_>) -> Result<ArrayVec<Target, MAX_OUTPUTS>> {
        let count = outputs.len();
        ensure!(count != 0, InvalidArgument, "outputs is empty; a cull needs at least one");
        ensure!(count <= MAX_OUTPUTS, Limit, "outputs holds {count}; a cull takes at most {MAX_OUTPUTS}");
        let check = |(index, output): (usize, &Output)| {
            output
                .check(&scene.summary.layouts, &self.settings.device)
                .map_err(|error| error.about(format_args!("outputs[{index}]")))
        };
        let targets = outputs.iter().enumerate().map(check).collect::<Result<_>>()?;
        output::check_overlaps(outputs)?;
        Ok(targets)
    }

    /// Sizes the view's buffers to the scene, and turns to the set of counters that is zero.
    fn prepare_memory(&mut self, view: &mut ViewState, scene: Resident<'_>, targets: &[Target]) -> Memory {
        let queue_size = scene.buffers.slot_capacity;
        // In a large scene few bins are contended, so each gets a cache line. Elsewhere that only costs clearing.
        let widest_stride = if queue_size < SLOTS_A_ROUND { 8 } else { 32 };
        let bins = 2 * scene.summary.mesh_count.max(scene.summary.mesh_room);
        let bin_stride = (8192 / bins.max(1).next_power_of_two()).clamp(2, widest_stride);
        let counters_size = 8 * u64::from(COUNT_BINS + bins.next_power_of_two() * bin_stride);
        let scratch_size = emit::scratch_size(targets, scene.summary);

        let (counters, is_new) = self.make_room(&mut view.counters, counters_size);
        if is_new || !view.other_set_is_zero {
            self.fill(counters, 0);
            self.plan.barrier(Scope::KERNELS, Scope::KERNELS);
        }
        (view.counter_set, view.other_set_is_zero) = (1 - view.counter_set, true);
        let rank_room = queue_size.next_power_of_two();
        Memory {
            counters,
            queue: self.make_room(&mut view.queue, 8 * u64::from(queue_size)).0,
            scratch: self.make_room(&mut view.scratch, scratch_size.max(16).next_power_of_two()).0,
            stand_ins: self.make_room(&mut view.stand_ins, emit::STAND_INS).0,
            lists: Lists {
                counters: view.counter_set * (counters.size / 8) as u32,
                bin_stride,
                queue_size,
                bin_scale: if bins <= (1 << 31) / rank_room { rank_room } else { 0 },
            },
        }
    }
}

impl Run {
    fn emission<'a>(&'a self, scene: Resident<'a>, phase: u32) -> Emission<'a> {
        let Memory { counters, queue, scratch, stand_ins, lists } = self.memory;
        let bindings = scene.buffers.bindings().with(Role::Counters, counters).with(Role::Queue, queue);
        Emission { scene, targets: &self.targets, phase, lists, bindings, scratch, stand_ins }
    }
}

fn cull_constants(scene: Resident<'_>, memory: &Memory, pyramid: &Pyramid) -> CullConstants {
    CullConstants {
        sections: scene.buffers.sections,
        lists: memory.lists,
        pyramid: pyramid.shape(),
        slot_count: scene.summary.slot_count,
        ..CullConstants::default()
    }
}
