// Lets a cull kernel write one output in the batches form by itself. In a small scene the time goes to dispatches and
// to trips to memory, and this has the fewest of both.
//
// A command needs its bin's final count. So every workgroup adds to every bin's counter, even nothing, and adds one
// arrival to its top bits. The add that brings the last arrival returns the final count, and that thread writes the
// commands. Nobody waits, and nothing depends on the order of accesses to different addresses.

import package::common::bindings::{constants, lists, report, view};
import package::common::layouts::{COUNT_RETESTS, COUNT_TOTALS, COUNT_VERDICTS, NONE, WIDE, BatchRow, BinRow};
import package::common::lists::{add_to_counter, bin_counter, store_counter, survivors};
import package::common::maths::{fitting, needed};
import package::common::scene::{load_batch, load_bin};
import package::outputs::layouts::REPORT_PARTS;
import package::outputs::output::{output, write_command, write_instance};
import super::layouts::{ARRIVAL, MAX_FUSED_BINS, MAX_FUSED_WORKGROUPS};
import super::queue::{listed_before, reset_totals, totals, totals_before};

const_assert MAX_FUSED_WORKGROUPS * WIDE < ARRIVAL;

// The workgroup's survivors in each bin; once published, the first of their ranks.
var<workgroup> bin_counts: array<atomic<u32>, MAX_FUSED_BINS>;
// Where rank 0 of each bin goes in the list.
var<workgroup> bin_starts: array<u32, MAX_FUSED_BINS>;
var<workgroup> most_needed: atomic<u32>;

// A bin's row, its first batch, and how many instances its region of the list already holds.
struct BinRegion {
    row: BinRow,
    batch: BatchRow,
    filled: u32,
}

fn load_bin_region(bin: u32, phase: u32) -> BinRegion {
    if bin >= view().bin_count {
        return BinRegion();
    }
    var region = BinRegion(load_bin(bin), BatchRow(), listed_before(bin, phase));
    if region.row.first_batch != NONE {
        region.batch = load_batch(region.row.first_batch);
    }
    return region;
}

fn reset_sums(thread: u32) {
    for (var bin = thread; bin < view().bin_count; bin += WIDE) {
        atomicStore(&bin_counts[bin], 0u);
    }
    reset_totals(thread);
    if thread == 0u {
        atomicStore(&most_needed, 0u);
    }
}

struct Arrival {
    before: u32,
    is_last: bool,
}

// The last to arrive takes the arrivals off again, for the kernels that read the counter later.
fn arrive(counter: u32, count: u32, workgroups: u32) -> Arrival {
    let before = atomicAdd(&lists.at[view().counters + counter], ARRIVAL + count);
    let is_last = before / ARRIVAL == workgroups - 1u;
    if is_last {
        store_counter(counter, before % ARRIVAL + count);
    }
    return Arrival(before % ARRIVAL, is_last);
}

fn write_commands(region: BinRegion, visible: u32) {
    let offset = region.row.list_offset;
    var index = region.row.first_batch;
    var batch = region.batch;
    while index != NONE {
        write_command(index, batch, fitting(offset, visible, output().instances_room), offset);
        index = batch.next_batch;
        if index != NONE {
            batch = load_batch(index);
        }
    }
}

fn publish_bin(bin: u32, region: BinRegion, phase: u32, workgroups: u32) {
    let count = atomicLoad(&bin_counts[bin]);
    bin_starts[bin] = region.row.list_offset + region.filled;
    if region.row.first_batch == NONE {
        // Not in this output, but the late phase's may need the ranks.
        if count != 0u {
            atomicStore(&bin_counts[bin], add_to_counter(bin_counter(survivors(), bin, phase), count));
        }
        return;
    }
    let arrival = arrive(bin_counter(survivors(), bin, phase), count, workgroups);
    let visible = region.filled + arrival.before + count;
    atomicStore(&bin_counts[bin], arrival.before);
    atomicMax(&most_needed, needed(region.row.list_offset, visible));
    if arrival.is_last {
        write_commands(region, visible);
    }
}

// For a kernel that has made its adds as it went. Every thread of every workgroup calls this last. The report has a
// part for each bin.
fn finish_output(thread: u32, is_first: bool, workgroups: u32) {
    let phase = constants.phase;
    let own = load_bin_region(thread, phase);
    storageBarrier();
    if thread < view().bin_count && own.row.first_batch != NONE {
        let arrival = arrive(bin_counter(survivors(), thread, phase), 0u, workgroups);
        if arrival.is_last {
            write_commands(own, own.filled + arrival.before);
            report.at[REPORT_PARTS + thread] = needed(own.row.list_offset, own.filled + arrival.before);
        }
    } else if thread < view().bin_count && is_first {
        report.at[REPORT_PARTS + thread] = 0u;
    }
    // A workgroup that starts late has yet to read the count of the retests.
    let which = WIDE - 1u - thread;
    if which < COUNT_TOTALS && which != COUNT_RETESTS {
        let arrival = arrive(which, 0u, workgroups);
        if arrival.is_last {
            report.at[which] = arrival.before;
        }
    }
}

// Every thread of those workgroups calls this once, with the region of the bin that has its number.
fn publish_sums(thread: u32, workgroup_index: u32, own: BinRegion, phase: u32, workgroups: u32) {
    workgroupBarrier();
    if thread < view().bin_count {
        publish_bin(thread, own, phase, workgroups);
    }
    for (var bin = thread + WIDE; bin < view().bin_count; bin += WIDE) {
        publish_bin(bin, load_bin_region(bin, phase), phase, workgroups);
    }
    let which = WIDE - 1u - thread;
    if which < COUNT_VERDICTS {
        let count = atomicLoad(&totals[which]);
        let arrival = arrive(which, count, workgroups);
        totals_before[which] = arrival.before;
        if arrival.is_last {
            report.at[which] = arrival.before + count;
        }
    }
    workgroupBarrier();
    if thread == 0u {
        report.at[REPORT_PARTS + workgroup_index] = atomicLoad(&most_needed);
    }
}

// Puts a survivor in the list, given its rank within the workgroup. Returns its rank in its bin.
fn write_survivor(bin: u32, claim: u32, value: u32) -> u32 {
    let rank = atomicLoad(&bin_counts[bin]) + claim;
    write_instance(bin_starts[bin] + rank, value);
    return rank;
}
