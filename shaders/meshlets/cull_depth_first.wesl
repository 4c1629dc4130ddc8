// A whole phase of the meshlets without queues, for when one was full. Each thread goes down its part of a tree with a
// stack, and stores only the leaves that keep a meshlet. So there is room for them if the outputs have room.
//
// It remembers nothing that the history hides. The late phase goes over the trees of both phases' survivors, and
// leaves out the meshlets that the early phase drew.
//
// DISJOINT `visits`: a thread reads the visits of earlier dispatches, and writes to a new place.

import package::common::bindings::{constants, is_on, view, visits};
import package::common::layouts::{DEFER_HIDDEN, NARROW, NONE};
import package::common::lists::{add_to_counter, drawn, entry_count};
import package::common::maths::{floor_log2, stride};
import super::cull_meshlets::{COUNTS_TRIANGLES, Counts, count_leaf, is_back_to_front, is_skipped, publish_count};
import super::cull_nodes::{NodeResult, child_of, meshlets_under, visit_root};
import super::layouts::{MAX_TREE_HEIGHT, MESHLETS_DEPTH_FIRST, MESHLETS_DEPTH_FIRST_LEAVES, MESHLETS_KEPT, MESHLETS_LOD,
    MESHLETS_UNDER_HIDDEN, SPAN_IS_LEAF};
import super::restart_meshlets::{head_word, next_word, retests_all};
import super::tests::test_span;
import super::visits::{Visit, bucket_counter, bucket_of, elements_for, leaf_address, load_link, load_total,
    meshlet_counter, pack_visit};

// Trees are split until there are about 2 to this power parts in all.
const PARTS_SHIFT: u32 = 24u;

fn load_word(at: u32) -> u32 {
    return visits.at[at / 4u][at % 4u];
}

fn drawn_early(leaf: Visit) -> u32 {
    let key = pack_visit(leaf).xy;
    var mask = 0u;
    var index = load_word(head_word(key));
    while index != NONE && mask == 0u {
        let row = visits.at[leaf_address(0u, index)];
        mask = select(0u, row.z, all(row.xy == key));
        index = load_word(next_word(index));
    }
    return mask;
}

// The meshlets of a leaf that this phase has to test.
fn still_to_test(leaf: Visit) -> u32 {
    var mask = 0u;
    if !is_skipped(leaf) && (retests_all(constants.phase) || is_back_to_front(leaf)) {
        mask = leaf.mask;
        if constants.phase != 0u {
            mask &= ~drawn_early(leaf);
        }
    }
    return mask;
}

// A leaf that finds no room gets no ranks, so that it leaves no gap in a list.
fn store_leaf(leaf: Visit, kept: u32) {
    let index = add_to_counter(meshlet_counter(MESHLETS_DEPTH_FIRST_LEAVES + constants.phase), 1u);
    if index < view().queues.leaves {
        let rank = add_to_counter(bucket_counter(bucket_of(leaf), constants.phase), countOneBits(kept));
        visits.at[leaf_address(constants.phase, index)] = vec4(pack_visit(leaf).xy, kept, rank);
    }
}

// Culls one of the 2^shift parts of a tree. Each span on the way down takes some bits of the part's number, to choose
// among its nodes. Returns the meshlets under hidden nodes.
fn cull_part(root: NodeResult, part: u32, shift: u32, counts: ptr<function, Counts>) -> u32 {
    // A span's first row and length, its nodes that are still to be gone into, and those wholly in the frustum.
    var stack: array<vec4<u32>, MAX_TREE_HEIGHT>;
    var depth = 0u;
    var visit = root.visit;
    var is_leaf = root.is_leaf;
    var number = part;
    var bits = shift;
    var hidden = 0u;
    while visit.mask != 0u {
        var mask = 0u;
        if !is_leaf {
            let taken = min(bits, floor_log2(2u * visit.length - 1u));
            mask = elements_for(visit, number & ((1u << taken) - 1u), taken);
            number >>= taken;
            bits -= taken;
        } else if number == 0u {
            mask = still_to_test(visit);
        }
        if mask != 0u {
            let it = test_span(visit, mask, !is_leaf);
            if is_leaf {
                let kept = count_leaf(visit, it, counts).kept;
                if kept != 0u {
                    store_leaf(visit, kept);
                }
            } else {
                hidden += meshlets_under(visit, select(0u, it.hidden, number == 0u && !is_on(DEFER_HIDDEN)));
                stack[depth] = vec4(visit.first, visit.length, it.kept, it.inside);
                depth += u32(it.kept != 0u);
            }
        }

        visit.mask = 0u;
        if depth != 0u {
            let top = stack[depth - 1u];
            let index = firstTrailingBit(top.z);
            let rest = top.z & (top.z - 1u);
            stack[depth - 1u] = vec4(top.xy, rest, top.w);
            depth -= u32(rest == 0u);
            let parent = Visit(visit.slot, visit.mirrored, top.x, top.y, 0u, 0u);
            let shape = load_link(parent, index).size;
            visit = child_of(parent, index, shape, top.w);
            is_leaf = (shape & SPAN_IS_LEAF) != 0u;
        }
    }
    return hidden;
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    if load_total(MESHLETS_DEPTH_FIRST + constants.phase) == 0u {
        return;
    }
    let threads = stride(id, workgroups, NARROW);
    let early = entry_count(drawn(), 0u);
    let roots = early + constants.phase * entry_count(drawn(), 1u);
    let shift = min(view().queues.split_shift, PARTS_SHIFT - min(floor_log2(roots | 1u), PARTS_SHIFT));
    var counts = Counts();
    var hidden = 0u;
    for (var i = threads.first; i < (roots << shift); i += threads.step) {
        let of_phase = u32((i >> shift) >= early);
        let root = visit_root(of_phase, (i >> shift) - of_phase * early);
        hidden += cull_part(root, i & ((1u << shift) - 1u), shift, &counts);
    }

    publish_count(MESHLETS_KEPT, counts.low[MESHLETS_KEPT]);
    publish_count(COUNTS_TRIANGLES, counts.low[COUNTS_TRIANGLES]);
    if retests_all(constants.phase) {
        publish_count(MESHLETS_LOD, counts.low[MESHLETS_LOD]);
        for (var i = 0u; i < 4u; i++) {
            publish_count(4u + i, counts.high[i]);
        }
        publish_count(MESHLETS_UNDER_HIDDEN, hidden);
    }
}
