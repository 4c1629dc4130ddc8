//! The self-test: one plan that culls a known scene with each variant of each shader that has conditions.

mod answers;
mod scene;

pub use answers::Answers;

use crate::{
    chain::{
        bundles::Bundles,
        common::{Conditions, Features, GpuScene, Occlusion, Planner, Settings, Shader, capacity},
        cull::Cull,
        outputs::{forms::Form, layout::OutputLayout, output::Output, spec::List},
        pyramid::DepthSource,
        stages::{Call, CallView},
        upload::transfer::Upload,
        workspace::Workspaces,
    },
    error::Result,
    gpu::{CopyConstants, NONE},
    plan::{BufferRange, Depth, DepthFormat, Kernel, Plan, Region, Role, Scope},
    scene::{Commit, Draft, Listings},
    view::Detail,
};
use scene::{BOXES, GridBox, Kinds, SIDE, WALLS};

/// Enough for any range of an output of the scene.
const RANGE_BYTES: u64 = 16 * BOXES as u64;
/// The copy of a pyramid level, or the commands and the list of either phase of either view.
const RANGES: usize = 8;

/// The features that need a scene of their own.
const SCENES: [Features; 3] = [Features::empty(), Features::CELLS, Features::SOURCES];

/// A cull that reaches one kernel: it uses those features, and those conditions hold in it.
#[derive(Clone, Copy)]
struct Trial {
    kernel: Kernel,
    features: Features,
    conditions: Conditions,
}

/// The library can make no image, so depth is in a buffer.
fn trials(settings: &Settings, features: Features) -> impl Iterator<Item = Trial> + use<> {
    let has_conditions = |shader: Shader| shader.row().variants.iter().any(|(it, _)| !it.is_empty());
    settings.uses(features).filter(move |it| has_conditions(it.0)).filter_map(move |(shader, mut conditions)| {
        let kernel = shader.variant(conditions | Conditions::DEPTH_BUFFER)?;
        let (needed, _) = shader.row().variants.iter().find(|it| it.1 == kernel)?;
        // A fused kernel would take the place of any other.
        conditions.set(Conditions::FUSED, needed.contains(Conditions::FUSED));
        let mut features = shader.row().features[0];
        features.set(Features::CELLS, features.contains(Features::CELLS) || needed.contains(Conditions::CELLS));
        Some(Trial { kernel, features, conditions })
    })
}

impl DepthSource for (Depth, Region) {
    fn depth(&self) -> &Depth {
        &self.0
    }

    fn buffer(&self) -> Option<Region> {
        Some(self.1)
    }
}

struct SelfTest<'a> {
    plan: &'a mut Plan,
    settings: Settings,
    answers: Answers,
    ranges: [(Region, BufferRange); RANGES],
    /// For each frame. There is none without occlusion.
    depths: Vec<(Depth, Region)>,
    has_checked_pyramid: bool,
    bundles: Box<Bundles>,
    workspaces: Workspaces,
}

/// Writes the self-test of the kernels that `features` use. The plan releases all that it creates.
///
/// `serial` is among its answers, so that what an earlier test left in memory does not pass for this one's.
pub fn plan_self_test(plan: &mut Plan, settings: &Settings, features: Features, serial: u32) -> Result<Answers> {
    // No scene is too small for a kernel.
    let settings = Settings { host_barriers: true, cell_threshold: 1, prefilter_threshold: 0, ..*settings };
    let ranges = std::array::from_fn(|_| plan.create_lent(RANGE_BYTES));
    let (answers, depths, bundles, workspaces) = Default::default();
    let mut test =
        SelfTest { plan, settings, answers, ranges, depths, has_checked_pyramid: false, bundles, workspaces };
    let word = test.plan.readback(1);
    test.planner().fill(word, serial);
    test.answers.expect(word, 0, vec![serial]);
    if features.intersects(Features::OCCLUSION | Features::MULTISAMPLED) {
        WALLS.into_iter().try_for_each(|wall| test.send_depth(wall))?;
    }
    for kind in SCENES.into_iter().filter(|&it| features.contains(it)) {
        let trials = trials(&settings, features).filter(|it| it.features & (SCENES[1] | SCENES[2]) == kind);
        test.try_scene(kind, trials)?;
    }

    let SelfTest { plan, answers, depths, .. } = test;
    plan.cpu_barrier_follows = false;
    plan.barrier(Scope::KERNELS, Scope::KERNELS | Scope::CPU);
    plan.take_back_lent();
    ranges.iter().map(|it| it.0).chain(depths.iter().map(|it| it.1)).for_each(|it| plan.release(Some(it)));
    Ok(answers)
}

impl SelfTest<'_> {
    fn planner(&mut self) -> Planner<'_> {
        Planner::new(self.plan, &self.settings)
    }

    fn send(&mut self, count: u32, words: impl Iterator<Item = u32>) -> Result<(Region, BufferRange)> {
        let staged = self.plan.staging.copy(count as usize, words)?;
        let (buffer, range) = self.plan.create_lent(staged.size);
        self.plan.barrier(Scope::KERNELS | Scope::COPIES, Scope::COPIES);
        self.plan.copy(staged, buffer);
        self.plan.barrier(Scope::COPIES, Scope::KERNELS);
        Ok((buffer, range))
    }

    fn send_depth(&mut self, wall: u32) -> Result<()> {
        let values = (0..SIDE * SIDE).map(|at| scene::depth(wall, [at % SIDE, at / SIDE]).to_bits());
        let (buffer, _) = self.send(SIDE * SIDE, values)?;
        let depth = Depth { image: 1, width: SIDE, height: SIDE, format: DepthFormat::R32F, ..Depth::default() };
        self.depths.push((depth, buffer));
        Ok(())
    }

    fn try_scene(&mut self, kind: Features, trials: impl Iterator<Item = Trial>) -> Result<()> {
        let (most, device) = (capacity(&self.settings.device), self.settings.device);
        let mut draft = Draft::boxed(most, if kind == Features::CELLS { 1 } else { u32::MAX });
        let source = (kind == Features::SOURCES).then(|| self.send(12 * BOXES, scene::source_words())).transpose()?;
        let kinds = scene::build(&mut draft, most.meshlet_rows, source.map(|it| it.1), kind.is_empty())?;
        let (mut commit, mut listings, mut upload) = (Commit::boxed(), Listings::default(), Upload::default());
        draft.stage(&mut commit, true)?;
        listings.update(&mut commit)?;
        upload.plan(&mut self.planner(), &Upload::default(), &commit, false, source.map(|_| 0))?;
        let on_gpu = GpuScene { unread_source: source.map(|_| 0), ..upload.scene(&commit.summary) };
        for trial in trials {
            if self.plan.dispatches().all(|it| it.kernel != trial.kernel) {
                // Without FUSED, it is planned for a device that has the fewest bindings.
                let is_fused = trial.conditions.contains(Conditions::FUSED);
                self.settings.device.max_storage_buffers = if is_fused { device.max_storage_buffers } else { 8 };
                self.run(trial, on_gpu, &listings, &kinds)?;
            }
        }
        self.settings.device = device;
        upload.regions().chain(source.map(|it| it.0)).for_each(|buffer| self.plan.release(Some(buffer)));
        Ok(())
    }

    fn run(&mut self, trial: Trial, scene: GpuScene<'_>, listings: &Listings, kinds: &Kinds) -> Result<()> {
        let is_bundled = Shader::CullBundle.row().variants.iter().any(|it| it.1 == trial.kernel);
        let (has_depth, features) = (!self.depths.is_empty() && !is_bundled, trial.features);
        let form = if features.contains(Features::MESHLETS) { Form::MeshletList } else { Form::Batches };
        let outputs: [_; RANGES / 2] = std::array::from_fn(|at| {
            let (commands, instances) = (self.ranges[2 * at].1, self.ranges[2 * at + 1].1);
            Output { form, list: [List::Early, List::Late][at % 2], commands, instances, ..Output::default() }
        });
        let is_clipped = !trial.conditions.contains(Conditions::LEAN);
        let cameras = [scene::camera(is_clipped)];
        let more_cameras = &cameras[..usize::from(!trial.conditions.contains(Conditions::ONE_CAMERA) && !is_bundled)];
        let count = 1 + usize::from(features.contains(Features::MANY_VIEWS));
        let culls = Vec::from_iter(outputs.chunks(2).take(count).map(|outputs| Cull {
            camera: cameras[0],
            more_cameras,
            outputs: &outputs[..1 + usize::from(has_depth)],
            occlusion: if has_depth { Occlusion::TwoPhase } else { Occlusion::Off },
            detail: features.contains(Features::LODS).then(Detail::default),
            stable_order: features.contains(Features::ORDER),
            unchanged: is_bundled,
            ..Cull::default()
        }));
        let layout = OutputLayout::new((scene.summary, listings), &outputs[0], &mut Default::default(), None)?;
        let mut views = Vec::new();
        CallView::extend_to(&mut views, count);
        self.bundles.choose(&culls, |index| Ok(&views[index].state), scene.summary, &self.settings.device)?;
        views.truncate(count - self.bundles.view_count());
        (0..).zip(&mut views).for_each(|(index, view)| view.index = index);

        // The first frame has no history, and draws all in view. The second defers what the first's wall hid.
        for (index, history) in [0, WALLS[0]].into_iter().enumerate().take(1 + usize::from(has_depth)) {
            let (frame, is_seen) = (index as u64 + 1, |it: GridBox, wall| it.is_seen(is_clipped, wall));
            self.blank(4 * count);
            self.call(scene, frame, &mut views, |call| call.cull_early(&culls))?;
            let scene = GpuScene { unread_source: None, ..scene };
            (0..count).for_each(|view| self.expect(2 * view, features, &layout, kinds, |it| is_seen(it, history)));
            let Some(&(depth, buffer)) = self.depths.get(index).filter(|_| has_depth) else { continue };

            let depths = [0, 1].map(|camera_index| (Depth { camera_index, ..depth }, buffer));
            self.call(scene, frame, &mut views, |call| call.build_pyramids(&[&depths[..1 + more_cameras.len()]; 2]))?;
            self.call(scene, frame, &mut views, |call| call.cull_late())?;
            let is_late = |it| is_seen(it, WALLS[index]) && !is_seen(it, history);
            (0..count).for_each(|view| self.expect(2 * view + 1, features, &layout, kinds, is_late));
            if !self.has_checked_pyramid {
                self.expect_pyramid(scene, &mut views, WALLS[index])?;
            }
        }
        self.has_checked_pyramid |= has_depth;
        let workspaces = std::mem::take(&mut self.workspaces);
        views
            .iter()
            .flat_map(|view| view.state.buffers())
            .chain(workspaces.buffers())
            .for_each(|buffer| self.plan.release(Some(buffer)));
        Ok(())
    }

    /// Nothing reads the reports.
    #[inline(never)]
    fn call<T>(
        &mut self,
        scene: GpuScene<'_>,
        frame: u64,
        views: &mut [CallView],
        stage: impl FnOnce(&mut Call<'_>) -> T,
    ) -> T {
        views.iter_mut().for_each(|view| view.report.outputs.clear());
        let (planner, shares, ranges) = (Planner::new(self.plan, &self.settings), &Default::default(), &mut Vec::new());
        let (bundles, workspaces) = (&mut *self.bundles, &mut self.workspaces);
        stage(&mut Call { planner, scene, shares, frame, views, bundles, workspaces, ranges })
    }

    /// So that a kernel which writes nothing does not pass on the last one's work.
    fn blank(&mut self, ranges: usize) {
        self.ranges.into_iter().take(ranges).for_each(|(region, _)| self.planner().fill(region, NONE));
        self.planner().barrier();
    }

    fn read_back(&mut self, range: usize, words: u32) -> Region {
        let (from, to) = (self.ranges[range].0, self.plan.readback(words));
        let constants = CopyConstants { words, ..CopyConstants::default() };
        self.planner().run(Shader::Copy, words, &constants, &[(Role::Values, from), (Role::Destination, to)]);
        self.planner().barrier();
        to
    }

    fn expect(
        &mut self,
        output: usize,
        features: Features,
        layout: &OutputLayout,
        kinds: &Kinds,
        kept: impl Fn(GridBox) -> bool,
    ) {
        let sizes = layout.sizes();
        let commands = self.read_back(2 * output, sizes.commands as u32 / 4);
        let list = self.read_back(2 * output + 1, sizes.instances.min(RANGE_BYTES) as u32 / 4);
        let kept = || (0..BOXES).filter(|&number| kept(GridBox::of(number)));
        if features.contains(Features::MESHLETS) {
            self.answers.expect(commands, 1, vec![kept().count() as u32]);
            self.answers.expect_set(list, 0, kept().flat_map(|number| [BOXES, number]).collect());
        }
        for (index, batch) in (0..).zip(layout.batches()) {
            let is_mirrored = layout.ranges().nth(batch.range as usize).is_some_and(|range| range.mirrored);
            let slots = Vec::from_iter(kept().filter(|_| !is_mirrored).filter(|&slot| {
                let (mesh, lod) = kinds[slot as usize % 3];
                (batch.mesh, batch.lod) == (mesh, if features.contains(Features::LODS) { lod } else { 0 })
            }));
            self.answers.expect(commands, 5 * index + 1, vec![slots.len() as u32]);
            match features.contains(Features::ORDER) {
                true => self.answers.expect(list, batch.first_instance, slots),
                false => self.answers.expect_set(list, batch.first_instance, slots),
            }
        }
    }

    fn expect_pyramid(&mut self, scene: GpuScene<'_>, views: &mut [CallView], wall: u32) -> Result<()> {
        let (to, mut level, mut levels) = (self.ranges[0].1, 0, 1);
        while level < levels {
            let image = self.call(scene, 0, views, |call| call.copy_pyramid(0, level, to))?;
            let mut farthest = vec![0; (image.width * image.height) as usize];
            for [x, y] in (0..SIDE * SIDE).map(|at| [at % SIDE, at / SIDE]) {
                let texel = &mut farthest[(y / image.texel_size * image.width + x / image.texel_size) as usize];
                // Positive floats are in the order of their bits.
                *texel = scene::depth(wall, [x, y]).to_bits().max(*texel);
            }
            let copy = self.read_back(0, farthest.len() as u32);
            self.answers.expect(copy, 0, farthest);
            (level, levels) = (level + 1, image.levels);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::{Capabilities, hazards};

    fn settings(tuned: bool) -> Settings {
        let device = Capabilities {
            max_binding: 1 << 17,
            binding_alignment: 256,
            max_workgroups: 65535,
            max_storage_buffers: 16,
            runs_tuned_kernels: true,
            first_instance: false,
            standard_samples: true,
            viewport_bits: 8,
            subpixel_bits: 8,
            coherent_buffers: true,
            timestamps: false,
        };
        Settings { device, tuned, host_barriers: false, cell_threshold: 65537, prefilter_threshold: 1 << 18 }
    }

    #[test]
    fn it_runs_every_variant_that_the_table_asks_for_and_keeps_nothing() {
        let features = [Features::all(), Features::empty(), Features::MESHLETS | Features::CELLS];
        for (tuned, features) in [true, false].into_iter().flat_map(|tuned| features.map(|it| (tuned, it))) {
            let mut plan = Plan::default();
            plan_self_test(&mut plan, &settings(tuned), features, 1).unwrap();
            assert_eq!(hazards::check(&plan, true), Ok(()));
            let wanted = Vec::from_iter(trials(&settings(tuned), features).map(|it| it.kernel));
            let missed = wanted.iter().filter(|kernel| plan.dispatches().all(|it| it.kernel != **kernel));
            assert_eq!((Vec::from_iter(missed), wanted.is_empty()), (vec![], false), "{features:?}");
            plan.releases.sort();
            assert_eq!(plan.releases, Vec::from_iter(plan.creates.iter().map(|it| it.0)));
        }
    }

    #[test]
    fn every_kernel_is_prewarmed_or_self_tested_on_some_device() {
        let few_buffers = Capabilities { max_storage_buffers: 8, ..settings(true).device };
        let all = [settings(true), settings(false), Settings { device: few_buffers, ..settings(true) }];
        let prewarmed = all.iter().flat_map(|it| it.kernels(Features::all()));
        let tested = all.iter().flat_map(|it| trials(it, Features::all()).map(|trial| trial.kernel));
        let reached = Vec::from_iter(prewarmed.chain(tested));
        assert_eq!(Vec::from_iter(Kernel::ALL.into_iter().filter(|it| !reached.contains(it))), [Kernel::Copy]);
    }
}
