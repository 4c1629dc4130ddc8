//! Runs a build's independent jobs, on the host's threads if it lends them, and tells the host how far it has come.
//!
//! A job's result depends only on its index, and results are used in that order. So the threads change no byte.

use super::{
    failure::{Failure, Result},
    memory::{self, TryGrow},
    meshoptimizer,
};
use parking_lot::Mutex;
use std::{
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

/// The most jobs that the host gets at once. Progress is reported between such batches.
const BATCH: usize = 256;

/// Calls the job once with each index below the count.
pub(super) type ParallelFor<'a> = &'a mut dyn FnMut(usize, &(dyn Fn(usize) + Sync));

pub(super) struct Jobs<'a> {
    parallel_for: Option<ParallelFor<'a>>,
    progress: &'a mut dyn FnMut(f32) -> bool,
    fraction: f32,
}

/// Where a job leaves its result.
struct Slot<T> {
    started: AtomicBool,
    outcome: Mutex<Option<std::thread::Result<Result<T>>>>,
}

impl<'a> Jobs<'a> {
    pub fn new(parallel_for: Option<ParallelFor<'a>>, progress: &'a mut dyn FnMut(f32) -> bool) -> Self {
        Self { parallel_for, progress, fraction: 0.0 }
    }

    /// The fraction that is `share` of the way from the last one reported to `end`.
    pub fn towards(&self, end: f32, share: f32) -> f32 {
        (self.fraction + (end - self.fraction) * share).min(end)
    }

    /// Fails if the host cancels.
    pub fn report(&mut self, fraction: f32) -> Result<()> {
        self.fraction = self.fraction.max(fraction);
        if (self.progress)(self.fraction) { Ok(()) } else { Err(Failure::Cancelled) }
    }

    /// The result of the job for each index below `count`. Meanwhile the progress rises to `end`.
    pub fn map<T: Send>(&mut self, count: usize, end: f32, job: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
        let mut results = Vec::new();
        results.try_reserve_exact(count)?;
        while results.len() < count {
            let first = results.len();
            match &mut self.parallel_for {
                Some(host) if count - first > 1 => lend(host, first..count.min(first + BATCH), &job, &mut results)?,
                _ => results.try_push(job(first)?)?,
            }
            self.report(self.towards(end, (results.len() - first) as f32 / (count - first) as f32))?;
        }
        Ok(results)
    }

    /// Runs two different jobs side by side.
    pub fn join<A: Send, B: Send>(
        &mut self,
        end: f32,
        first: impl Fn() -> Result<A> + Sync,
        second: impl Fn() -> Result<B> + Sync,
    ) -> Result<(A, B)> {
        let either = |index| Ok(((index == 0).then(&first).transpose()?, (index == 1).then(&second).transpose()?));
        let mut results = self.map(2, end, either)?;
        Ok(results[0].0.take().zip(results[1].1.take()).expect("each job has its result"))
    }
}

/// Has the host run the jobs. A job's panic goes on from here, not from inside the host's job system.
fn lend<T: Send>(
    parallel_for: ParallelFor<'_>,
    indices: Range<usize>,
    job: &(dyn Fn(usize) -> Result<T> + Sync),
    results: &mut Vec<T>,
) -> Result<()> {
    let count = indices.len();
    let slots = memory::collect((0..count).map(|_| Slot { started: false.into(), outcome: Mutex::new(None) }))?;
    let (repeated, beyond) = (AtomicBool::new(false), AtomicBool::new(false));
    parallel_for(count, &|index| match slots.get(index) {
        None => beyond.store(true, Relaxed),
        Some(slot) if slot.started.swap(true, Relaxed) => repeated.store(true, Relaxed),
        Some(slot) => {
            memory::grow_stack();
            meshoptimizer::prepare();
            *slot.outcome.lock() = Some(catch_unwind(AssertUnwindSafe(|| job(indices.start + index))));
        }
    });
    if beyond.into_inner() {
        return Err(Failure::JobBeyond { count });
    }
    if repeated.into_inner() {
        return Err(Failure::JobRepeated { count });
    }
    for (index, slot) in slots.into_iter().enumerate() {
        let outcome = slot.outcome.into_inner().ok_or(Failure::JobSkipped { index, count })?;
        results.try_push(outcome.unwrap_or_else(|panic| resume_unwind(panic))?)?;
    }
    Ok(())
}
