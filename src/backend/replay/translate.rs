//! Turns a plan into steps that need only whole buffers, uploads and dispatches.

use super::{BindingUse, KernelId, Owner, Replay, Step, StepResource, StepScope};
use crate::{
    gpu::{CopyConstants, NARROW},
    plan::{self, BindingKind, Kernel, Plan, Region, Resource, Scope},
};
use arrayvec::ArrayVec;

/// As many as a kernel's constants have room for.
const OFFSETS: usize = 12;
/// Enough for one element of any binding.
const STAND_IN_BYTES: u64 = plan::ALIGNMENT;

impl Replay {
    pub(super) fn prepare(&mut self, kernel: Kernel) {
        if !std::mem::replace(&mut self.is_prepared[kernel as usize], true) {
            self.steps.push(Step::Prepare(KernelId(kernel)));
        }
    }

    pub(super) fn translate(&mut self, plan: &Plan, ticket: u64) {
        self.buffers.begin_plan();
        self.placed.clear();
        self.bound.clear();
        plan.creates.iter().for_each(|&(id, size)| self.buffers.create_owned(id, size, &mut self.steps));
        let readback = (plan.readback_size != 0).then(|| self.take_storage(plan.readback_size));

        // All that the dispatches are given is uploaded first, so that two barriers serve for it.
        self.barrier(StepScope::KERNELS | StepScope::TRANSFERS, StepScope::TRANSFERS);
        for step in &plan.steps {
            match step {
                plan::Step::Dispatch(it) => {
                    self.bind(
                        plan,
                        readback,
                        (it.kernel, it.groups),
                        plan.constants(it),
                        plan.depth(it).image,
                        plan.bindings(it),
                    );
                }
                &plan::Step::Copy { from, to } if from.resource != Resource::Staging => {
                    let constants = CopyConstants { words: (from.size / 4) as u32, ..CopyConstants::default() };
                    let regions = [(BindingKind::Write, Some(to)), (BindingKind::Read, Some(from))];
                    self.bind(plan, readback, Self::copy(from), bytemuck::bytes_of(&constants), 0, regions.into_iter());
                }
                _ => {}
            }
        }
        self.barrier(StepScope::TRANSFERS, StepScope::KERNELS | StepScope::TRANSFERS);

        let mut next = 0;
        for step in &plan.steps {
            let (kernel, groups) = match *step {
                plan::Step::Dispatch(ref it) => (it.kernel, it.groups),
                plan::Step::Copy { from, .. } if from.resource != Resource::Staging => Self::copy(from),
                _ => {
                    self.pass_on(plan, step);
                    continue;
                }
            };
            let count = KernelId(kernel).portable().bindings.len();
            if !groups.contains(&0) {
                self.steps.dispatch(KernelId(kernel), groups, &self.bound[next..next + count]);
            }
            next += count;
        }
        if let Some(id) = readback {
            self.barrier(StepScope::KERNELS, StepScope::TRANSFERS);
            self.steps.push(Step::ReadBack { id, size: plan.readback_size, ticket });
        }
    }

    /// A step that needs no kernel.
    fn pass_on(&mut self, plan: &Plan, step: &plan::Step) {
        match *step {
            plan::Step::BeginLabel(label) => self.steps.push(Step::BeginPass(label)),
            plan::Step::EndLabel => self.steps.push(Step::EndPass),
            plan::Step::Barrier { before, after } => self.barrier(scope(before), scope(after)),
            plan::Step::Copy { from, to: Region { resource: Resource::Owned(buffer), offset, .. } } => {
                self.steps.upload(self.buffers.id_of(buffer), offset, plan.staging.within(from));
            }
            _ => unreachable!("a plan copies to the library's buffers alone"),
        }
    }

    fn barrier(&mut self, before: StepScope, after: StepScope) {
        if !before.is_empty() && !after.is_empty() {
            self.steps.push(Step::Barrier { before, after });
        }
    }

    fn copy(from: Region) -> (Kernel, [u32; 2]) {
        // The context may have lowered the device's limit, but no device has one under this.
        (Kernel::Copy, [(from.size / 4).div_ceil(NARROW.into()).min(plan::MAX_WORKGROUPS.into()) as u32, 1])
    }

    /// Sizes are rounded up, so that a few buffers serve for all.
    fn take_storage(&mut self, size: u64) -> u64 {
        let size = size.next_power_of_two().clamp(256, self.capabilities.max_binding.max(size));
        self.buffers.take(size, false, &mut self.steps)
    }

    /// Adds a dispatch's resources to `bound`, and uploads its constants.
    fn bind(
        &mut self,
        plan: &Plan,
        readback: Option<u64>,
        (kernel, [x, y]): (Kernel, [u32; 2]),
        constants: &[u8],
        depth: u64,
        regions: impl Iterator<Item = (BindingKind, Option<Region>)>,
    ) {
        self.prepare(kernel);
        let mut offsets = ArrayVec::<u32, OFFSETS>::new();
        let mut earlier = ArrayVec::<Region, OFFSETS>::new();
        let regions = regions.filter_map(|(kind, region)| Some((BindingUse::of(kind)?, region)));
        for ((access, region), binding) in regions.zip(KernelId(kernel).portable().bindings) {
            let Some(region) = region else {
                self.bound.push(StepResource { id: depth, owner: Owner::Host, access, offset: 0, size: 0 });
                offsets.push(0);
                continue;
            };
            // No kernel reads one region under two names, so a repeat only fills its binding.
            let is_repeat = access == BindingUse::Read && earlier.contains(&region);
            earlier.push(region);
            let region = match region.is_stand_in || is_repeat {
                true => Region { size: STAND_IN_BYTES, skip: 0, ..region.stand_in() },
                false => region,
            };
            let (id, owner, offset) = match region.resource {
                _ if region.is_stand_in => (self.place(plan, region, offsets.len()), Owner::Library, 0),
                Resource::Lent(tag) => (tag, Owner::Host, region.offset),
                Resource::Readback => (readback.unwrap_or(0), Owner::Library, region.offset),
                Resource::Owned(id) => (self.buffers.id_of(id), Owner::Library, region.offset),
                Resource::Staging | Resource::Uniforms => (self.place(plan, region, 0), Owner::Library, 0),
            };
            assert!(offset.is_multiple_of(binding.size.into()), "{} starts within an element", binding.name);
            offsets.push((offset / u64::from(binding.size)) as u32);
            let (offset, size) = (offset + region.skip, region.size - region.skip);
            self.bound.push(StepResource { id, owner, access, offset, size });
        }
        offsets.extend(std::iter::repeat_n(0, offsets.remaining_capacity()));
        let groups = [x, y, 1, 0];
        let parts = [constants, bytemuck::cast_slice(&groups), bytemuck::cast_slice(&offsets)];
        let size = parts.iter().map(|part| part.len() as u64).sum();
        let id = self.buffers.take(size, true, &mut self.steps);
        self.steps.upload(id, 0, parts);
        self.bound.push(StepResource { id, owner: Owner::Library, access: BindingUse::Uniform, offset: 0, size });
    }

    /// A buffer of its own for a region that is staged, uniform or a stand-in. A stand-in may fill several bindings of
    /// a dispatch, so it has a `copy` for each.
    fn place(&mut self, plan: &Plan, region: Region, copy: usize) -> u64 {
        if let Some(&id) = self.placed.get(&(region, copy)) {
            return id;
        }
        let id = match region.resource {
            Resource::Uniforms => self.buffers.take(region.size, true, &mut self.steps),
            _ => self.take_storage(region.size),
        };
        match region.resource {
            Resource::Uniforms => self.steps.upload(id, 0, [plan.uniform_bytes(region)]),
            Resource::Staging if !region.is_stand_in => self.steps.upload(id, 0, plan.staging.within(region)),
            _ => {}
        }
        self.placed.insert((region, copy), id);
        id
    }
}

fn scope(scope: Scope) -> StepScope {
    [
        (Scope::KERNELS, StepScope::KERNELS),
        (Scope::COPIES, StepScope::KERNELS | StepScope::TRANSFERS),
        (Scope::HOST, StepScope::HOST),
        (Scope::DRAWS, StepScope::DRAWS),
    ]
    .into_iter()
    .filter_map(|(planned, replayed)| scope.contains(planned).then_some(replayed))
    .collect()
}
