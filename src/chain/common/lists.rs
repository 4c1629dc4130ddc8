//! The buffer in which a view's passes count and queue. It has the queues, and then two sets of counters.

use super::planner::Planner;
use crate::{error::Result, gpu::ViewRecord, plan::Region};

/// The words of a cache line. Each set of counters starts one.
const LINE: u64 = 32;

/// Each pass takes what it needs from this, in the order of the passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ListLayout {
    entries: u64,
    counters: u64,
}

impl ListLayout {
    /// Reserves counters, and returns the index of the first. They are zero when a cull starts.
    pub fn take_counters(&mut self, count: u32) -> u32 {
        self.counters += u64::from(count);
        (self.counters - u64::from(count)) as u32
    }

    /// Reserves entries of two words, and returns the index of the first.
    pub fn take_entries(&mut self, count: u32) -> u32 {
        self.entries += u64::from(count);
        (self.entries - u64::from(count)) as u32
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ListBuffer {
    pub buffer: Option<Region>,
    /// The words of the queues and of one set of counters. `None` if the spare set may not be zero.
    words: Option<[u64; 2]>,
    /// The sets are used in turn: each cull zeroes the other, which spares a clear and its barrier.
    set: u64,
}

impl ListBuffer {
    /// Makes room, and turns to the set of counters that is zero.
    pub fn prepare(&mut self, planner: &mut Planner<'_>, layout: ListLayout, view: &mut ViewRecord) -> Result<()> {
        let needed = [2 * layout.entries, layout.counters].map(|words| words.next_multiple_of(LINE));
        let kept = self.words.filter(|[queues, set]| *queues >= needed[0] && *set >= needed[1]);
        let [queues, set] = kept.unwrap_or(needed);
        // Where the spare set does not fit, there is one, and it is cleared for each cull.
        let spare = if 4 * (queues + 2 * set) <= planner.settings.device.max_binding { set } else { 0 };
        planner.check_binding("the view's lists of instances and LODs take", 4 * (queues + set))?;
        let (buffer, _) = planner.make_room(&mut self.buffer, 4 * (queues + set + spare));
        if kept.is_none() {
            planner.fill_words(buffer, queues as u32, (set + spare) as u32, 0);
            planner.barrier();
        }
        (self.words, self.set) = ((spare != 0).then_some([queues, set]), 1 - self.set);
        [view.counters, view.next_counters] = [self.set, 1 - self.set].map(|which| (queues + which * spare) as u32);
        view.counter_words = spare as u32;
        Ok(())
    }

    /// What was recorded will not run.
    pub fn abandon(&mut self) {
        self.words = None;
    }
}
