// One level of the trees: tests spans of nodes, and queues the spans under those that pass.
//
// A phase's first level starts from the roots of its survivors, and the late phase's from the deferred nodes too. Each
// later level takes the branches that the one before queued. What finds no room in a queue is dropped. The counters
// show that, and `cull_depth_first` then does the phase again.
//
// DISJOINT `visits`: a thread reads the visits of earlier dispatches, and writes to a new place.

import package::common::bindings::{constants, is_on, meshlets, view, visits};
import package::common::layouts::{DEFER_HIDDEN, NARROW, NONE, WIDE};
import package::common::lists::{add_to_counter, drawn, drawn_bin, entry_address, entry_count, entry_slot};
import package::common::maths::stride;
import package::common::scene::{load_detail, load_info};
import super::layouts::{HAS_SHORTCUT, MAX_TREE_HEIGHT, MESHLETS_BRANCHES, MESHLETS_DEFERRED, MESHLETS_LEAVES,
    MESHLETS_QUEUED, MESHLETS_UNDER_HIDDEN, SHORTCUT_ROWS, SPAN, SPAN_IS_LEAF, SPAN_LENGTH};
import super::tests::{IS_INSIDE, is_accepted, load_scaled, test_span};
import super::visits::{Visit, elements_for, leaf_address, load_last_row, load_link, load_total, meshlet_counter,
    pack_visit, team_shift, unpack_visit};

fn whole_span(of_instance: Visit, first: u32, shape: u32) -> Visit {
    let length = shape & SPAN_LENGTH;
    return Visit(of_instance.slot, of_instance.mirrored, first, length, NONE >> (SPAN - length), 0u);
}

// What one thread found of a visit.
struct NodeResult {
    visit: Visit,
    // The visit is to a tree that has only one leaf, and so no nodes.
    is_leaf: bool,
    kept: u32,
    hidden: u32,
    inside: u32,
}

fn visit_root(of_phase: u32, index: u32) -> NodeResult {
    let at = entry_address(drawn(), of_phase, index);
    let slot = entry_slot(at);
    if slot == NONE {
        return NodeResult();
    }
    let info = load_info(slot);
    let tree = load_detail(drawn_bin(at, info));
    if (tree.shape & SPAN_LENGTH) == 0u {
        return NodeResult();
    }
    let of_instance = Visit(slot, info & 1u, 0u, 0u, 0u, 0u);
    var span = vec2(tree.root, tree.shape);
    if (tree.shape & HAS_SHORTCUT) != 0u && is_accepted(load_scaled(of_instance), tree.root - SHORTCUT_ROWS, 0.0) {
        span = meshlets.at[tree.root - 1u].xy + vec2(tree.root, 0u);
    }
    return NodeResult(whole_span(of_instance, span.x, span.y), (span.y & SPAN_IS_LEAF) != 0u, 0u, 0u, 0u);
}

// `shape` is the node's size, and `inside` the nodes of its span that are wholly in the frustum.
fn child_of(visit: Visit, index: u32, shape: u32, inside: u32) -> Visit {
    var child = whole_span(visit, visit.first + load_last_row(visit, index).x, shape);
    child.rank = (inside >> index) & IS_INSIDE;
    return child;
}

fn meshlets_under(visit: Visit, nodes: u32) -> u32 {
    var count = 0u;
    for (var rest = nodes; rest != 0u; rest &= rest - 1u) {
        count += load_last_row(visit, firstTrailingBit(rest)).y;
    }
    return count;
}

// Each level of either phase has a counter for the branches that it queues.
fn level_index() -> u32 {
    return constants.phase * MAX_TREE_HEIGHT + constants.progress;
}

fn branch_address(index: u32) -> u32 {
    return 2u * view().queues.leaves + index;
}

fn deferred_branch_address(index: u32) -> u32 {
    return branch_address(view().queues.branches) + index;
}

// The visits of this level: first to the roots of survivors, then those that were queued.
struct Work {
    roots: u32,
    count: u32,
    first_queued: u32,
    // The branches that earlier levels of the phase queued.
    branches: u32,
}

fn load_work() -> Work {
    let first_level = constants.phase * MAX_TREE_HEIGHT;
    if constants.progress == 0u {
        let roots = entry_count(drawn(), constants.phase);
        let deferred = constants.phase * min(load_total(MESHLETS_DEFERRED), view().queues.deferred);
        return Work(roots, roots + deferred, deferred_branch_address(0u), 0u);
    }
    var start = 0u;
    var end = 0u;
    for (var earlier = first_level; earlier < level_index(); earlier++) {
        start = end;
        end = min(end + load_total(MESHLETS_BRANCHES + earlier), view().queues.branches);
    }
    return Work(0u, end - start, branch_address(start), end);
}

// Tests this member's nodes.
fn cull_visit(work: Work, index: u32, member: u32, shift: u32) -> NodeResult {
    var result = NodeResult();
    if index < work.roots {
        result = visit_root(constants.phase, index);
    } else if index < work.count {
        result.visit = unpack_visit(visits.at[work.first_queued + index - work.roots]);
    }
    let mask = elements_for(result.visit, member, shift);
    if result.is_leaf || mask == 0u {
        result.is_leaf &= member == 0u;
        return result;
    }
    let it = test_span(result.visit, mask, true);
    return NodeResult(result.visit, false, it.kept, it.hidden, it.inside);
}

// The four things that a result adds to the counters. The last is deferred branches or, where nothing is deferred,
// hidden meshlets.
const ADD_LEAVES: u32 = 0u;
const ADD_MESHLETS: u32 = 1u;
const ADD_BRANCHES: u32 = 2u;
const ADD_HIDDEN: u32 = 3u;

fn additions_of(result: NodeResult) -> vec4<u32> {
    var additions = select(vec3(0u), vec3(1u, result.visit.length, 0u), result.is_leaf);
    for (var rest = result.kept; rest != 0u; rest &= rest - 1u) {
        let shape = load_link(result.visit, firstTrailingBit(rest)).size;
        additions += select(vec3(0u, 0u, 1u), vec3(1u, shape & SPAN_LENGTH, 0u), (shape & SPAN_IS_LEAF) != 0u);
    }
    let is_deferred = is_on(DEFER_HIDDEN) && result.hidden != 0u;
    return vec4(additions, u32(is_deferred) + meshlets_under(result.visit, select(result.hidden, 0u, is_deferred)));
}

// Adds to the counter of one of those four, and returns the place of the first.
fn reserve(work: Work, which: u32, count: u32) -> u32 {
    if count == 0u {
        return 0u;
    }
    let totals = vec4(MESHLETS_LEAVES + constants.phase, MESHLETS_QUEUED + constants.phase,
        MESHLETS_BRANCHES + level_index(), select(MESHLETS_UNDER_HIDDEN, MESHLETS_DEFERRED, is_on(DEFER_HIDDEN)));
    var before = select(0u, work.branches, which == ADD_BRANCHES);
    if which == ADD_LEAVES && constants.phase != 0u {
        before = load_total(MESHLETS_LEAVES);
    }
    return before + add_to_counter(meshlet_counter(totals[which]), count);
}

fn defer(result: NodeResult, index: u32) {
    if result.hidden != 0u && is_on(DEFER_HIDDEN) && index < view().queues.deferred {
        var visit = result.visit;
        visit.mask = result.hidden;
        visits.at[deferred_branch_address(index)] = pack_visit(visit);
    }
}

fn queue_leaf(index: u32, leaf: Visit) {
    if index < view().queues.leaves {
        visits.at[leaf_address(constants.phase, index)] = pack_visit(leaf);
    }
}

// The thread has kept at most `most` nodes, which is the same for all threads. After a loop that stores and whose
// length varies, FXC takes the barriers of the fused kernel to be in varying flow. So only Vulkan stops early.
fn queue_children(result: NodeResult, first_leaf: u32, first_branch: u32, most: u32) {
    let visit = result.visit;
    var leaf = first_leaf;
    var branch = first_branch;
    if result.is_leaf {
        queue_leaf(leaf, visit);
    }
    var rest = result.kept;
    for (var i = 0u; i < most; i++) {
        @if(VULKAN)
        if rest == 0u {
            break;
        }
        if rest != 0u {
            let index = firstTrailingBit(rest);
            rest &= rest - 1u;
            let shape = load_link(visit, index).size;
            let child = child_of(visit, index, shape, result.inside);
            if (shape & SPAN_IS_LEAF) != 0u {
                queue_leaf(leaf, child);
                leaf++;
            } else {
                if branch < view().queues.branches {
                    visits.at[branch_address(branch)] = pack_visit(child);
                }
                branch++;
            }
        }
    }
}

// A thread a visit.
@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let work = load_work();
    for (var i = threads.first; i < work.count; i += threads.step) {
        let result = cull_visit(work, i, 0u, 0u);
        let additions = additions_of(result);
        defer(result, reserve(work, ADD_HIDDEN, additions.w));
        reserve(work, ADD_MESHLETS, additions.y);
        let first_leaf = reserve(work, ADD_LEAVES, additions.x);
        queue_children(result, first_leaf, reserve(work, ADD_BRANCHES, additions.z), SPAN);
    }
}

// The workgroup's additions, and the places that it got for those.
var<workgroup> sums: array<atomic<u32>, 4>;
var<workgroup> firsts: array<u32, 4>;

fn reset_additions(thread: u32) {
    if thread < 4u {
        atomicStore(&sums[thread], 0u);
    }
}

// Sums the workgroup's additions, and returns where this thread's start. Every thread calls this. The first
// four threads then move each sum to `firsts`, and every thread calls `queue_results`.
fn sum_additions(result: NodeResult) -> vec4<u32> {
    let additions = additions_of(result);
    var starts = vec4(0u);
    if additions.x != 0u {
        starts.x = atomicAdd(&sums[ADD_LEAVES], additions.x);
        atomicAdd(&sums[ADD_MESHLETS], additions.y);
    }
    if additions.z != 0u {
        starts.z = atomicAdd(&sums[ADD_BRANCHES], additions.z);
    }
    if additions.w != 0u {
        starts.w = atomicAdd(&sums[ADD_HIDDEN], additions.w);
    }
    workgroupBarrier();
    return starts;
}

fn queue_results(result: NodeResult, starts: vec4<u32>, shift: u32) {
    workgroupBarrier();
    defer(result, firsts[ADD_HIDDEN] + starts.w);
    queue_children(result, firsts[ADD_LEAVES] + starts.x, firsts[ADD_BRANCHES] + starts.z, SPAN >> shift);
}

var<workgroup> shared_work: Work;

// A team of threads a visit, and a workgroup adds to each counter once.
@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    if thread == 0u {
        shared_work = load_work();
    }
    reset_additions(thread);
    let work = workgroupUniformLoad(&shared_work);
    let shift = team_shift(workgroups.x * WIDE, work.count, 1u);
    let teams = WIDE >> shift;
    for (var start = workgroup_id.x * teams; start < work.count; start += workgroups.x * teams) {
        let result = cull_visit(work, start + (thread >> shift), thread & ((1u << shift) - 1u), shift);
        let starts = sum_additions(result);
        if thread < 4u {
            firsts[thread] = reserve(work, thread, atomicExchange(&sums[thread], 0u));
        }
        queue_results(result, starts, shift);
    }
}
