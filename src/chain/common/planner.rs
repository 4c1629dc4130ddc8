//! Adds a pass's steps to the plan.

use super::kernels::{Conditions, Settings, Shader};
use crate::{
    error::{Result, ensure},
    gpu::FillConstants,
    plan::{Bindings, BufferRange, MAX_LABELS, Plan, Region, Resource, Role, Scope, Step},
};
use arrayvec::ArrayVec;
use bytemuck::Pod;
use std::ffi::CStr;

/// Enough threads to fill the largest GPU. More workgroups than this only cost time to launch.
const MAX_THREADS: u32 = 1 << 18;
/// About as many wide workgroups of a large kernel as such a GPU holds at once.
const PERSISTENT_WORKGROUPS: u32 = 396;
/// Views share those, but each gets at least this fraction: one of them may have nearly all the work.
const LEAST_SHARE: u32 = 4;

/// Steps that have a debug label and a timer together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Upload,
    Upkeep,
    Early,
    Pyramid,
    Late,
    Meshlets,
    Copy,
}

impl Label {
    fn text(self) -> &'static CStr {
        match self {
            Self::Upload => c"cullis upload",
            Self::Upkeep => c"cullis upkeep",
            Self::Early => c"cullis early",
            Self::Pyramid => c"cullis pyramid",
            Self::Late => c"cullis late",
            Self::Meshlets => c"cullis meshlets",
            Self::Copy => c"cullis copy",
        }
    }
}

/// How large a dispatch is.
#[derive(Clone, Copy)]
pub enum Size {
    /// The most threads that have work. The kernel strides over it, so it may get fewer.
    Threads(u64),
    Workgroups([u32; 2]),
}

impl From<u32> for Size {
    fn from(threads: u32) -> Self {
        Self::Threads(threads.into())
    }
}

pub struct Planner<'a> {
    pub plan: &'a mut Plan,
    pub settings: &'a Settings,
    /// Those that have been begun.
    pub labels: ArrayVec<Label, MAX_LABELS>,
    /// How many views' dispatches run beside each other.
    pub views: u32,
}

impl<'a> Planner<'a> {
    pub fn new(plan: &'a mut Plan, settings: &'a Settings) -> Self {
        Self { plan, settings, labels: ArrayVec::new(), views: 1 }
    }

    /// Runs the variant of `shader` for those conditions and the device's.
    pub fn dispatch(
        &mut self,
        (shader, conditions): (Shader, Conditions),
        size: impl Into<Size>,
        constants: &impl Pod,
        bindings: &Bindings<'_>,
    ) {
        let kernel = shader.variant(conditions | self.settings.conditions()).expect("`Phase::can_run` is checked");
        let workgroups = match size.into() {
            Size::Threads(threads) => [self.workgroups(threads, kernel.info().width), 1],
            Size::Workgroups(workgroups) => workgroups,
        };
        self.plan.dispatch(kernel, workgroups, constants, bindings);
    }

    /// The same for a shader that has no conditions of its own.
    pub fn run(&mut self, shader: Shader, size: impl Into<Size>, constants: &impl Pod, bound: &[(Role, Region)]) {
        self.dispatch((shader, Conditions::empty()), size, constants, &Bindings::new(bound));
    }

    pub fn workgroups(&self, threads: u64, width: u32) -> u32 {
        threads.div_ceil(width.into()).clamp(1, self.share_of(MAX_THREADS / width).into()) as u32
    }

    /// For a kernel that spreads its work evenly by itself, and so gains nothing from workgroups that wait for a turn.
    pub fn persistent_workgroups(&self, wanted: u64) -> u32 {
        wanted.clamp(1, self.share_of(PERSISTENT_WORKGROUPS).into()) as u32
    }

    fn share_of(&self, workgroups: u32) -> u32 {
        (workgroups / self.views.min(LEAST_SHARE)).min(self.settings.device.max_workgroups)
    }

    pub fn fill(&mut self, region: Region, value: u32) {
        self.fill_words(region, 0, (region.size / 4) as u32, value);
    }

    pub fn fill_words(&mut self, region: Region, first: u32, words: u32, value: u32) {
        let constants = FillConstants { first, words, value, padding: 0 };
        self.run(Shader::Fill, words, &constants, &[(Role::Destination, region)]);
    }

    /// Later kernels wait for earlier ones.
    pub fn barrier(&mut self) {
        self.plan.barrier(Scope::KERNELS, Scope::KERNELS);
    }

    /// The same, unless a barrier or the start of a label comes just before.
    pub fn after_others(&mut self) {
        if matches!(self.plan.steps.last(), Some(Step::Dispatch(_))) {
            self.barrier();
        }
    }

    /// They wait for the host too, which may still be drawing from a buffer that they write.
    pub fn barrier_after_host(&mut self) {
        self.plan.barrier(Scope::KERNELS | self.host(), Scope::KERNELS);
    }

    /// The host's side of a barrier, unless the host places its own.
    pub fn host(&self) -> Scope {
        if self.settings.host_barriers { Scope::empty() } else { Scope::HOST }
    }

    pub fn begin(&mut self, label: Label) {
        self.plan.steps.push(Step::BeginLabel(label.text()));
        self.labels.push(label);
    }

    /// A stage ends with a barrier, so the next need not know what came before it, in whichever command buffer.
    pub fn end(&mut self, before: Scope) {
        let mut after = Scope::KERNELS | self.host();
        after.set(Scope::DRAWS, self.plan.writes_lent && !self.settings.host_barriers);
        after.set(Scope::CPU, self.plan.readback_size != 0 && !self.plan.cpu_barrier_follows);
        self.plan.barrier(before, after);
        self.plan.steps.push(Step::EndLabel);
    }

    /// The first `size` bytes of a range of the host's, bound from an aligned offset. An empty one cannot be bound.
    pub fn lent(&self, range: BufferRange, size: u64) -> Option<Region> {
        let skip = range.offset % self.settings.device.binding_alignment;
        let resource = Resource::Lent(range.buffer);
        (size != 0).then(|| Region { skip, ..Region::new(resource, range.offset - skip, skip + size) })
    }

    /// Makes `buffer` hold `size` bytes, without keeping its contents. Says whether it is a new one.
    pub fn make_room(&mut self, buffer: &mut Option<Region>, size: u64) -> (Region, bool) {
        if let Some(old) = buffer.filter(|old| old.size >= size) {
            return (old, false);
        }
        let new = self.plan.create(size);
        self.plan.release(buffer.replace(new));
        (new, true)
    }

    /// Likewise, but an old buffer is not released, since an abandoned frame would go back to it.
    pub fn outgrow(&mut self, buffer: &mut Option<Region>, size: u64) -> Region {
        let kept = buffer.filter(|old| old.size >= size);
        *buffer.insert(kept.unwrap_or_else(|| self.plan.create(size.next_power_of_two())))
    }

    /// `what` ends in its verb.
    pub fn check_binding(&self, what: &str, size: u64) -> Result<()> {
        let limit = self.settings.device.max_binding;
        ensure!(size <= limit, Limit, "{what} {size} bytes; a storage binding of this device holds {limit}");
        Ok(())
    }
}
