// Culls the meshlets of each leaf that was queued. What a leaf keeps and defers is written back in its place, so no
// queue grows with the meshlets.
//
// DISJOINT `visits`: a thread reads the visits of earlier dispatches, and writes over a leaf that only it has read.

import package::common::bindings::{constants, is_on, view, visits};
import package::common::camera::camera_count;
import package::common::layouts::{DEFER_HIDDEN, HOLD_BACK, NARROW, SKIP_GROUPS, WIDE};
import package::common::lists::{add_to_counter, claim_ranks, publish_ranks, reset_ranks, resolve_rank};
import package::common::maths::stride;
import super::layouts::{MESHLETS_EARLY_TRIANGLES, MESHLETS_KEPT, MESHLETS_LATE_TRIANGLES, MESHLETS_LEAVES, MESHLETS_LOD,
    MESHLETS_QUEUED, ORDER_BACK_TO_FRONT};
import super::tests::{HAS_PASSED, Verdicts, test_span};
import super::visits::{AT_ONCE, Visit, bucket_counter, bucket_of, buckets, elements_for, leaf_address, leaves_in,
    load_draw_group, load_link, load_total, meshlet_counter, pack_visit, size_of, take_element, team_shift,
    unpack_visit};

// A thread's counts for the statistics: the words from MESHLETS_KEPT up to MESHLETS_LEAVES, except that the first three
// are what this phase kept and deferred, and its triangles.
struct Counts {
    low: vec4<u32>,
    high: vec4<u32>,
}

const COUNTS_DEFERRED: u32 = 1u;
const COUNTS_TRIANGLES: u32 = MESHLETS_EARLY_TRIANGLES;

// Whether every output skips the group. It needs SKIP_GROUPS.
fn is_group_skipped(group: u32) -> bool {
    return all((view().maps & ~load_draw_group(group).skipping_maps) == vec2(0u));
}

fn is_skipped(leaf: Visit) -> bool {
    return is_on(SKIP_GROUPS) && is_group_skipped(bucket_of(leaf) / 2u);
}

fn is_back_to_front(leaf: Visit) -> bool {
    return load_draw_group(bucket_of(leaf) / 2u).order == ORDER_BACK_TO_FRONT;
}

struct LeafMasks {
    kept: u32,
    deferred: u32,
}

// Culls those of a leaf's meshlets that are in `mask`.
fn cull_leaf(leaf: Visit, mask: u32, counts: ptr<function, Counts>) -> LeafMasks {
    if mask == 0u || is_skipped(leaf) {
        return LeafMasks();
    }
    return count_leaf(leaf, test_span(leaf, mask, false), counts);
}

// The same, from its verdicts.
fn count_leaf(leaf: Visit, it: Verdicts, counts: ptr<function, Counts>) -> LeafMasks {
    var masks = LeafMasks(it.kept, select(0u, it.hidden, is_on(DEFER_HIDDEN)));
    counts.high += countOneBits(vec4(it.frustum, it.cone, it.size, it.hidden ^ masks.deferred));
    if is_on(HOLD_BACK) && is_back_to_front(leaf) {
        masks = LeafMasks(0u, masks.kept | masks.deferred);
    }
    counts.low[MESHLETS_KEPT] += countOneBits(masks.kept);
    counts.low[COUNTS_DEFERRED] += countOneBits(masks.deferred);
    counts.low[MESHLETS_LOD] += countOneBits(it.lod);
    for (var rest = masks.kept; rest != 0u;) {
        for (var i = 0u; i < AT_ONCE; i++) {
            counts.low[COUNTS_TRIANGLES] += u32(rest != 0u) * size_of(load_link(leaf, take_element(&rest)));
        }
    }
    return masks;
}

// The leaves that a phase has to go over, and the meshlets in them.
struct Queued {
    leaves: u32,
    meshlets: u32,
}

fn queued_leaves() -> Queued {
    let meshlets = load_total(MESHLETS_QUEUED + constants.phase);
    let leaves = leaves_in(constants.phase, load_total(MESHLETS_LEAVES), load_total(MESHLETS_LEAVES + 1u));
    return Queued(select(leaves, 0u, meshlets == 0u), meshlets);
}

fn write_leaf(index: u32, leaf: Visit, masks: LeafMasks, rank: u32) {
    let head = pack_visit(leaf).xy;
    visits.at[leaf_address(constants.phase, index)] = vec4(head, masks.kept, rank);
    if is_on(DEFER_HIDDEN | HOLD_BACK) {
        visits.at[leaf_address(1u, index)] = vec4(head, masks.deferred, select(0u, HAS_PASSED, camera_count() == 1u));
    }
}

fn publish_count(which: u32, count: u32) {
    if count != 0u {
        var total = select(which, MESHLETS_KEPT + constants.phase, which == MESHLETS_KEPT);
        total = select(total, MESHLETS_QUEUED + 1u, which == COUNTS_DEFERRED);
        total = select(total, MESHLETS_LATE_TRIANGLES, which == COUNTS_TRIANGLES && constants.phase != 0u);
        add_to_counter(meshlet_counter(total), count);
    }
}

// A thread a leaf.
@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let count = queued_leaves().leaves;
    var counts = Counts();
    for (var i = threads.first; i < count; i += threads.step) {
        let leaf = unpack_visit(visits.at[leaf_address(constants.phase, i)]);
        let masks = cull_leaf(leaf, leaf.mask, &counts);
        var rank = 0u;
        if masks.kept != 0u {
            rank = add_to_counter(bucket_counter(bucket_of(leaf), constants.phase), countOneBits(masks.kept));
        }
        write_leaf(i, leaf, masks, rank);
    }
    for (var i = 0u; i < 4u; i++) {
        publish_count(i, counts.low[i]);
        publish_count(4u + i, counts.high[i]);
    }
}

// Meshlets that a thread takes of an average leaf. Fewer repeat the work on the instance; more scatter the reads.
const MESHLETS_PER_THREAD: u32 = 8u;

// By team: its leaf, masks of meshlets, and its claim. Only the member that writes a leaf's row reads it.
var<workgroup> team_leaves: array<vec4<u32>, WIDE>;
var<workgroup> kept: array<atomic<u32>, WIDE>;
var<workgroup> deferred: array<atomic<u32>, WIDE>;
var<workgroup> claims: array<u32, WIDE>;
var<workgroup> workgroup_counts: array<atomic<u32>, MESHLETS_LEAVES>;

fn reset_teams(thread: u32) {
    if thread < MESHLETS_LEAVES {
        atomicStore(&workgroup_counts[thread], 0u);
    }
    atomicStore(&kept[thread], 0u);
    atomicStore(&deferred[thread], 0u);
}

// The size of a team as a power of two, for so many threads on so many leaves and meshlets.
fn leaf_team_shift(threads: u32, leaves: u32, meshlets: u32) -> u32 {
    return team_shift(threads, leaves, meshlets / max(leaves, 1u) / MESHLETS_PER_THREAD);
}

// Every thread calls this. It takes a leaf for each team, from `start` on but before `end`, and returns
// the team's with the mask of what it kept.
fn cull_leaves(thread: u32, start: u32, end: u32, shift: u32, counts: ptr<function, Counts>) -> Visit {
    let team = thread >> shift;
    let member = thread - (team << shift);
    if member == 0u {
        var row = vec4(0u);
        if start + team < end {
            row = visits.at[leaf_address(constants.phase, start + team)];
        }
        team_leaves[team] = row;
    }
    workgroupBarrier();

    var leaf = unpack_visit(team_leaves[team]);
    let own = cull_leaf(leaf, elements_for(leaf, member, shift), counts);
    if own.kept != 0u {
        atomicOr(&kept[team], own.kept);
    }
    if own.deferred != 0u {
        atomicOr(&deferred[team], own.deferred);
    }
    reset_ranks(thread);
    workgroupBarrier();

    let masks = LeafMasks(atomicLoad(&kept[team]), atomicLoad(&deferred[team]));
    if member == 0u && masks.kept != 0u {
        claims[team] = claim_ranks(buckets(), bucket_of(leaf), constants.phase, countOneBits(masks.kept));
    }
    workgroupBarrier();

    publish_ranks(buckets(), thread, constants.phase);
    atomicStore(&kept[thread], 0u);
    atomicStore(&deferred[thread], 0u);
    workgroupBarrier();

    if masks.kept != 0u {
        leaf.rank = resolve_rank(claims[team]);
    }
    if member == 0u && leaf.mask != 0u {
        write_leaf(start + team, leaf, masks, leaf.rank);
    }
    leaf.mask = masks.kept;
    return leaf;
}

fn publish_counts(thread: u32, counts: Counts) {
    for (var i = 0u; i < 4u; i++) {
        if counts.low[i] != 0u {
            atomicAdd(&workgroup_counts[i], counts.low[i]);
        }
        if counts.high[i] != 0u {
            atomicAdd(&workgroup_counts[4u + i], counts.high[i]);
        }
    }
    workgroupBarrier();
    if thread < MESHLETS_LEAVES {
        publish_count(thread, atomicLoad(&workgroup_counts[thread]));
    }
}

var<workgroup> queued: Queued;

// A team of threads a leaf, and a workgroup adds to each counter once.
@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    if thread == 0u {
        queued = queued_leaves();
    }
    reset_teams(thread);
    let work = workgroupUniformLoad(&queued);
    let shift = leaf_team_shift(workgroups.x * WIDE, work.leaves, work.meshlets);
    let teams = WIDE >> shift;
    if workgroup_id.x * teams >= work.leaves {
        return;
    }
    var counts = Counts();
    for (var start = workgroup_id.x * teams; start < work.leaves; start += workgroups.x * teams) {
        cull_leaves(thread, start, work.leaves, shift, &counts);
    }
    publish_counts(thread, counts);
}
