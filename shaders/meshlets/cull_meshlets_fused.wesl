// The last level of the trees, the leaves, and perhaps the one output, all in one dispatch.
//
// A workgroup tests some nodes and then the leaves that it has just queued, which no other waits for. Its visits are
// far apart, so each gets its part of the work. The last workgroup to finish writes what needs the final counts.

import package::common::bindings::{constants, view};
import package::common::layouts::{COUNT_FUSED_ARRIVALS, COUNT_FUSED_LEAVES, NARROW, NONE, WIDE};
import package::common::lists::{add_to_counter, load_counter, store_counter};
import package::outputs::meshlet_draws::{fixed_region, held_in, load_range, report_range, report_totals,
    sole_destination_of, write_entries, write_range};
import package::outputs::output::output;
import super::cull_meshlets::{Counts, Queued, cull_leaves, leaf_team_shift, publish_counts, queued_leaves, reset_teams};
import super::cull_nodes::{ADD_BRANCHES, ADD_LEAVES, ADD_MESHLETS, Work, cull_visit, firsts, load_work, queue_results,
    reserve, reset_additions, sum_additions, sums};
import super::layouts::{MESHLETS_LEAVES, MESHLETS_TOTALS};
import super::visits::{load_total, meshlet_counter, team_shift};

struct Job {
    nodes: Work,
    // The leaves that earlier dispatches left.
    waiting: Queued,
    // Where the leaves of this dispatch start.
    first_leaf: u32,
    // How many workgroups it can keep busy.
    workgroups: u32,
}

var<workgroup> shared_job: Job;
// The leaves that the workgroup has just queued, their meshlets, and the first of them.
var<workgroup> found: array<u32, 3>;
var<workgroup> arrivals: u32;

// The counters that size the job must stand still until every workgroup has read them. So this one is apart.
fn own_leaves() -> u32 {
    return COUNT_FUSED_LEAVES + constants.phase;
}

// A workgroup with nothing to do may start after the others have finished, and have added to this phase's leaves. So
// who takes part must not depend on that count.
fn load_job() -> Job {
    let nodes = load_work();
    let waiting = queued_leaves();
    let early = load_total(MESHLETS_LEAVES);
    let threads = max(waiting.meshlets, select(0u, early, constants.phase != 0u && waiting.meshlets != 0u));
    return Job(nodes, waiting, early + load_total(MESHLETS_LEAVES + 1u), max(nodes.count, threads / NARROW));
}

// As `reserve`, but it notes the leaves for this workgroup to take.
fn reserve_for_all(work: Work, which: u32, count: u32) -> u32 {
    if which >= ADD_BRANCHES {
        return reserve(work, which, count);
    }
    found[which] = count;
    if which != ADD_LEAVES || count == 0u {
        return 0u;
    }
    found[2] = shared_job.first_leaf + add_to_counter(own_leaves(), count);
    return found[2];
}

// The storage barriers have the device's scope, so the last to arrive sees all that the others added.
fn is_last_to_finish(thread: u32, workgroups: u32) -> bool {
    storageBarrier();
    if workgroups == 1u {
        return true;
    }
    if thread == 0u {
        arrivals = add_to_counter(COUNT_FUSED_ARRIVALS + constants.phase, 1u) + 1u;
    }
    if workgroupUniformLoad(&arrivals) != workgroups {
        return false;
    }
    storageBarrier();
    return true;
}

fn finish(thread: u32) {
    var total = 0u;
    if thread < MESHLETS_TOTALS {
        total = load_total(thread);
    }
    if thread == MESHLETS_LEAVES + constants.phase {
        total += load_counter(own_leaves());
        store_counter(meshlet_counter(thread), total);
    }
    if constants.output == NONE {
        return;
    }
    for (var index = thread; index < output().range_count; index += WIDE) {
        let range = load_range(index);
        let visible = held_in(range.first_bucket, 0u) + held_in(range.first_bucket, 1u);
        write_range(index, range, fixed_region(range), visible);
        report_range(index, visible);
    }
    report_totals(thread, total);
}

@compute @workgroup_size(WIDE)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    if thread == 0u {
        shared_job = load_job();
    }
    reset_additions(thread);
    reset_teams(thread);
    let job = workgroupUniformLoad(&shared_job);
    let busy = clamp(job.workgroups, 1u, workgroups.x);
    if workgroup_id.x >= busy {
        return;
    }

    // The first leaves are an even part of those that wait. One loop takes both kinds, so that its code is here once.
    let part = (job.waiting.leaves + busy - 1u) / busy;
    var start = workgroup_id.x * part;
    var end = min(start + part, job.waiting.leaves);
    var average = job.waiting.meshlets / max(job.waiting.leaves, 1u);
    let node_shift = team_shift(busy * WIDE, job.nodes.count, 1u);
    var counts = Counts();
    for (var visit = workgroup_id.x; ; visit += busy * (WIDE >> node_shift)) {
        while start < end {
            let shift = leaf_team_shift(WIDE, end - start, (end - start) * average);
            let leaf = cull_leaves(thread, start, end, shift, &counts);
            if leaf.mask != 0u && constants.output != NONE {
                let member = thread & ((1u << shift) - 1u);
                write_entries(leaf, sole_destination_of(leaf, constants.phase), member, shift);
            }
            start += WIDE >> shift;
        }
        if visit >= job.nodes.count {
            break;
        }
        let member = thread & ((1u << node_shift) - 1u);
        let result = cull_visit(job.nodes, visit + (thread >> node_shift) * busy, member, node_shift);
        let starts = sum_additions(result);
        if thread < 4u {
            firsts[thread] = reserve_for_all(job.nodes, thread, atomicExchange(&sums[thread], 0u));
        }
        queue_results(result, starts, node_shift);
        let queued = workgroupUniformLoad(&found);
        start = queued[2];
        end = select(min(start + queued[ADD_LEAVES], view().queues.leaves), 0u, queued[ADD_LEAVES] == 0u);
        average = queued[ADD_MESHLETS] / max(queued[ADD_LEAVES], 1u);
        if start < end {
            storageBarrier();
        }
    }
    publish_counts(thread, counts);
    if is_last_to_finish(thread, busy) {
        finish(thread);
    }
}
