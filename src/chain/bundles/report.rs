//! What comes back for a bundled view.

use crate::{
    chain::{
        inspect::{report::Totals, statistics::Statistics},
        outputs::{
            ranges::{Amounts, PerRange},
            spec::{Spec, Target},
        },
    },
    gpu::{BundledView, VIEW_COMMANDS_NEEDED, VIEW_ENTRIES_NEEDED, VIEW_TOTALS},
};

/// What its words have to be read against. It is small, since a call may have a thousand.
#[derive(Clone, Copy, Debug)]
pub struct BundledReport {
    /// In the read-back.
    pub(super) first_word: u32,
    pub(super) has_cells: bool,
    pub(super) is_unchanged: bool,
    spec: &'static Spec,
    batches: u32,
    ranges: u32,
    commands_room: u32,
    instances_room: u32,
}

impl BundledReport {
    pub(super) fn new(target: &Target, &BundledView { commands_room, instances_room, .. }: &BundledView) -> Self {
        let (spec, batches, ranges) = (target.spec, target.full.batches as u32, target.full.ranges as u32);
        Self {
            first_word: 0,
            has_cells: false,
            is_unchanged: false,
            spec,
            batches,
            ranges,
            commands_room,
            instances_room,
        }
    }

    pub fn read(&self, readback: &[u32], statistics: &mut Statistics) {
        let words = &readback[self.first_word as usize..][..VIEW_TOTALS as usize];
        Totals { has_cells: self.has_cells, defers: false, is_reused: self.is_unchanged }.read(words, true, statistics);
        let [entries, commands] = [VIEW_ENTRIES_NEEDED, VIEW_COMMANDS_NEEDED].map(|which| words[which as usize]);
        statistics.overflowed = (entries > self.instances_room || commands > self.commands_room).into();
        let [batches, ranges, commands, entries] = [self.batches, self.ranges, commands, entries].map(u64::from);
        let needed = Amounts { batches, ranges, commands, entries, ..Amounts::default() };
        let sizes = self.spec.ranges.into_array().map(|it| it.map_or(0, |it| needed.of(it.unit) * it.bytes));
        statistics.needed[0] = PerRange::from_array(sizes);
    }
}
