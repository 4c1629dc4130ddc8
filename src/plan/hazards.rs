//! Checks a plan's barriers against what its steps read and write.
//!
//! Validation layers miss some hazards between dispatches and software devices hide them all, so they are looked for
//! here. A kernel's access comes from its WGSL declarations, so it cannot drift from the code.

use super::{BindingKind, Plan, Region, Resource, Scope, Step};

struct Access {
    step: usize,
    region: Region,
    writes: bool,
    by: Scope,
    /// Who has been made to wait for it.
    awaited_by: Scope,
}

impl Access {
    fn conflicts_with(&self, other: &Self) -> bool {
        let (a, b) = (self.region, other.region);
        // A bundle binds the whole span of its views' ranges, and those of two kinds may alternate in one buffer.
        let are_spans = self.step == other.step && matches!(a.resource, Resource::Lent(_));
        (self.writes || other.writes)
            && !are_spans
            && a.resource == b.resource
            && (a.offset + a.skip).max(b.offset + b.skip) < (a.offset + a.size).min(b.offset + b.size)
    }
}

/// Describes the first hazard. `guards_host` says that the plan, not the host, orders the host's buffers.
///
/// Plans follow each other on a queue under one rule: each leaves all it did awaited by later kernels.
pub fn check(plan: &Plan, guards_host: bool) -> Result<(), String> {
    let mut accesses: Vec<Access> = Vec::new();
    let (mut earlier_plans_awaited_by, mut host_awaited_by) = (Scope::KERNELS, Scope::empty());
    for (index, step) in plan.steps.iter().enumerate() {
        let (by, used) = match step {
            Step::Copy { from, to } => (Scope::COPIES, vec![(*from, false), (*to, true)]),
            Step::Dispatch(dispatch) => {
                let buffers =
                    plan.bindings(dispatch).filter_map(|(kind, region)| Some((region?, kind == BindingKind::Write)));
                (Scope::KERNELS, buffers.collect())
            }
            &Step::Barrier { before, after } => {
                accesses
                    .iter_mut()
                    .filter(|access| before.contains(access.by))
                    .for_each(|access| access.awaited_by |= after);
                earlier_plans_awaited_by |=
                    if before.contains(Scope::KERNELS | Scope::COPIES) { after } else { Scope::empty() };
                host_awaited_by |= if before.contains(Scope::HOST) { after } else { Scope::empty() };
                continue;
            }
            Step::BeginLabel(_) | Step::EndLabel => continue,
        };
        if !earlier_plans_awaited_by.contains(by) {
            return Err(format!("step {index} does not wait for earlier plans"));
        }
        for (region, writes) in used {
            let access = Access { step: index, region, writes, by, awaited_by: Scope::empty() };
            if guards_host && matches!(region.resource, Resource::Lent(_)) && !host_awaited_by.contains(by) {
                return Err(format!("step {index} does not wait for the host's use of {region:?}"));
            }
            if let Some(earlier) = accesses.iter().find(|it| !it.awaited_by.contains(by) && it.conflicts_with(&access))
            {
                return Err(format!("step {index} races with step {} on {region:?}", earlier.step));
            }
            accesses.push(access);
        }
    }
    for Access { step, region, writes, awaited_by, .. } in accesses {
        let waiters = match region.resource {
            Resource::Lent(_) if guards_host && writes => Scope::KERNELS | Scope::HOST | Scope::DRAWS,
            Resource::Lent(_) if guards_host => Scope::KERNELS | Scope::HOST,
            Resource::Readback if !plan.cpu_barrier_follows => Scope::CPU,
            _ => Scope::KERNELS,
        };
        if !awaited_by.contains(waiters) {
            return Err(format!("nothing makes {waiters:?} wait for step {step} on {region:?}"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        gpu::FillConstants,
        plan::{Bindings, Kernel, Role},
    };

    fn fill(plan: &mut Plan, region: Region) {
        plan.dispatch(Kernel::Fill, [1, 1], &FillConstants::default(), &Bindings::new(&[(Role::Destination, region)]));
    }

    fn verdict(steps: impl FnOnce(&mut Plan, Region)) -> String {
        let mut plan = Plan::default();
        let buffer = plan.create(1024);
        steps(&mut plan, buffer);
        plan.barrier(Scope::KERNELS | Scope::COPIES, Scope::KERNELS);
        check(&plan, true).err().unwrap_or_default()
    }

    #[test]
    fn overlapping_writes_need_a_barrier_and_disjoint_ones_do_not() {
        let twice = |second: u64, barrier: Scope| {
            verdict(|plan, buffer| {
                fill(plan, buffer.words(0, 64));
                plan.barrier(barrier, Scope::KERNELS);
                fill(plan, buffer.words(second, 64));
            })
        };
        assert!(twice(63, Scope::COPIES).starts_with("step 2 races with step 0"));
        assert_eq!(twice(63, Scope::KERNELS), "");
        assert_eq!(twice(64, Scope::COPIES), "");
    }

    #[test]
    fn the_edges_of_a_plan_are_checked() {
        let lent = Region::new(Resource::Lent(1), 0, 4);
        assert!(verdict(|plan, buffer| plan.copy(buffer.words(0, 1), buffer.words(1, 1))).contains("earlier plans"));
        assert!(verdict(|plan, _| fill(plan, lent)).contains("the host's use"));
        let unreleased = verdict(|plan, _| {
            plan.barrier(Scope::HOST, Scope::KERNELS);
            fill(plan, lent);
        });
        assert!(unreleased.contains("HOST"));
        assert!(verdict(|plan, _| fill(plan, Region::new(Resource::Readback, 0, 4))).contains("CPU"));
    }
}
