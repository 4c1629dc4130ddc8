//! The visible list: each instance that is kept, with no gaps, and a dispatch over them.
//!
//! The survivors are marked in a bit for each slot, and the counts of those words are summed. That packs the late
//! phase, whose queue has gaps, and gives a stable order without a sort.

use super::{
    draws,
    ranges::{Amounts, PerRange, UNUSED, Unit, each},
    spec::{List, Scratch, Source, Spec, Target},
};
use crate::{
    chain::{
        common::Shader,
        order::sums::{sum_up, sums_size},
    },
    gpu::REPORT_PARTS,
    scene::Summary,
};

pub const SPEC: Spec = Spec {
    name: "visible list",
    source: Source::Survivors,
    ranges: PerRange { commands: each(Unit::Dispatch, 16), instances: each(Unit::Entry, 4), ..UNUSED },
    has_tasks: true,
    full: |summary, _| Amounts { entries: summary.layouts.details.instance_room, dispatches: 1, ..Amounts::default() },
    scratch: |target, summary, _| {
        let (_, words) = bit_words(target, summary);
        Scratch { words: words + sums_size(words), zeroed: 2 * words }
    },
    describe: |_, phase, job| {
        let (target, record) = (&job.report.target, &mut job.record);
        (record.late_bits, record.bit_words) = bit_words(target, phase.scene.summary);
        (record.bit_counts, record.entries_per_task) = (record.bit_words, target.entries_per_task.max(1));
        Ok(REPORT_PARTS + 1)
    },
    write: |planner, phase, job| {
        phase.dispatch(planner, Shader::MarkVisible, phase.scene.summary.instance_count);
        sum_up(planner, job.scratch, job.record.bit_counts, job.record.bit_words);
        phase.dispatch(planner, Shader::EmitVisibleList, job.record.bit_words);
    },
    read: |report, words, _| {
        let needed = Amounts { entries: words[REPORT_PARTS as usize].into(), ..report.target.full };
        (needed, !report.target.holds(needed))
    },
    ..draws::DEFAULTS
};

/// Where the late phase's bits start, and the words of all.
fn bit_words(target: &Target, summary: &Summary) -> (u32, u32) {
    let words = summary.slot_room.div_ceil(32).max(1);
    let late = if target.list == List::All { words } else { 0 };
    (late, late + words)
}
