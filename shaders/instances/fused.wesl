// Lets a cull kernel write one output in the batches form by itself. In a small scene the time goes to dispatches and
// to trips to memory, and this has the fewest of both.
//
// A command needs its bin's final count. So every workgroup adds to every bin's counter, even nothing, and adds one
// arrival to its top bits. The add that brings the last arrival returns the final count, and that thread writes the
// commands. Nobody waits, and nothing depends on the order of accesses to different addresses.

import package::common::bindings::{report, view};
import package::common::layouts::{COUNT_VERDICTS, NONE, WIDE, BinRow};
import package::common::lists::{add_to_counter, bin_counter, load_counter, store_counter, survivors};
import package::common::maths::{fitting, needed};
import package::common::scene::{load_batch, load_bin};
import package::outputs::layouts::REPORT_PARTS;
import package::outputs::output::{holds, output, write_command, write_instance};
import super::layouts::{MAX_FUSED_BINS, MAX_FUSED_WORKGROUPS};
import super::queue::{reset_totals, totals, totals_before};

const ARRIVAL: u32 = 0x100000u;
const_assert MAX_FUSED_WORKGROUPS * WIDE < ARRIVAL;

// The workgroup's survivors in each bin; once published, the first of their ranks.
var<workgroup> bin_counts: array<atomic<u32>, MAX_FUSED_BINS>;
// Where rank 0 of each bin goes in the list.
var<workgroup> bin_starts: array<u32, MAX_FUSED_BINS>;
var<workgroup> most_needed: atomic<u32>;

// A bin's row, and how many instances its region of the list already holds.
struct BinRegion {
    row: BinRow,
    filled: u32,
}

fn load_bin_region(bin: u32, phase: u32) -> BinRegion {
    if bin >= view().bin_count {
        return BinRegion();
    }
    var region = BinRegion(load_bin(bin), 0u);
    if phase == 1u && holds(output().held, 0u) {
        region.filled = load_counter(bin_counter(survivors(), bin, 0u));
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
    let before = add_to_counter(counter, ARRIVAL + count);
    let is_last = before / ARRIVAL == workgroups - 1u;
    if is_last {
        store_counter(counter, before % ARRIVAL + count);
    }
    return Arrival(before % ARRIVAL, is_last);
}

fn publish_bin(bin: u32, region: BinRegion, phase: u32, workgroups: u32) {
    let count = atomicLoad(&bin_counts[bin]);
    let offset = region.row.list_offset;
    var index = region.row.first_batch;
    bin_starts[bin] = offset + region.filled;
    if index == NONE {
        // Not in this output, but the late phase's may need the ranks.
        if count != 0u {
            atomicStore(&bin_counts[bin], add_to_counter(bin_counter(survivors(), bin, phase), count));
        }
        return;
    }

    var batch = load_batch(index);
    let arrival = arrive(bin_counter(survivors(), bin, phase), count, workgroups);
    let visible = region.filled + arrival.before + count;
    atomicStore(&bin_counts[bin], arrival.before);
    atomicMax(&most_needed, needed(offset, visible));
    while arrival.is_last {
        write_command(index, batch, fitting(offset, visible, output().instances_room), offset);
        index = batch.next_batch;
        if index == NONE {
            break;
        }
        batch = load_batch(index);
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
