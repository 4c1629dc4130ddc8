// Visits, and the trees that they are to. A visit is some elements of one span, for one instance.

import package::common::bindings::{meshlets, tables, view};
import package::common::layouts::{BIN_GROUPS_SHIFT, BIN_LISTS_GROUPS, NONE, SLOT_BIN};
import package::common::lists::{List, bin_counter, load_counter};
import package::common::maths::floor_log2;
import package::common::scene::{load_bin, load_info};
import super::layouts::{BUCKET_STRIDE, MAX_THINNESS, MESHLETS_DEPTH_FIRST, MESHLETS_DEPTH_FIRST_LEAVES, MESHLETS_LEAVES,
    PART_SHIFT, SPAN, THINNESS_SHIFT, DrawGroupRow, LinkRow};

fn meshlet_counter(which: u32) -> u32 {
    return view().meshlet_counters + which;
}

fn load_total(which: u32) -> u32 {
    return load_counter(meshlet_counter(which));
}

// The counters of the buckets. They have no queue of entries.
fn buckets() -> List {
    return List(view().meshlet_counters, BUCKET_STRIDE, 0u, 0u, 0u);
}

fn bucket_counter(bucket: u32, which: u32) -> u32 {
    return bin_counter(buckets(), bucket, which);
}

const VISIT_SLOT: u32 = 0x03ffffffu;
const VISIT_LENGTH_SHIFT: u32 = 26u;

struct Visit {
    slot: u32,
    mirrored: u32,
    first: u32,
    length: u32,
    // A bit for each element. Once a leaf has been culled, for each meshlet that it keeps.
    mask: u32,
    // Until the visit has been culled: zero, IS_INSIDE or HAS_PASSED. After that, the rank of its first kept meshlet.
    rank: u32,
}

fn unpack_visit(row: vec4<u32>) -> Visit {
    return Visit(row.x & VISIT_SLOT, row.x >> 31u, row.y, (row.x >> VISIT_LENGTH_SHIFT) % SPAN + 1u, row.z, row.w);
}

fn pack_visit(visit: Visit) -> vec4<u32> {
    let head = visit.slot | ((visit.length - 1u) << VISIT_LENGTH_SHIFT) | (visit.mirrored << 31u);
    return vec4(head, visit.first, visit.mask, visit.rank);
}

fn leaf_address(phase: u32, index: u32) -> u32 {
    return phase * view().queues.leaves + index;
}

// The leaves of a phase, given how many each phase has queued. The late phase goes over the early ones again.
fn leaves_in(phase: u32, early: u32, late: u32) -> u32 {
    return min(min(early, view().queues.leaves) + phase * min(late, view().queues.leaves), view().queues.leaves);
}

fn load_link(visit: Visit, index: u32) -> LinkRow {
    let row = meshlets.at[visit.first + visit.length + index];
    return LinkRow(row.x, row.y, row.z, row.w);
}

fn load_last_row(visit: Visit, index: u32) -> vec4<u32> {
    return meshlets.at[visit.first + 2u * visit.length + index];
}

fn size_of(link: LinkRow) -> u32 {
    return link.size & ((1u << THINNESS_SHIFT) - 1u);
}

fn thinness_of(link: LinkRow) -> u32 {
    return (link.size >> THINNESS_SHIFT) & MAX_THINNESS;
}

// A tree names no group, so meshes that differ only in their groups can share it.
fn group_of(visit: Visit, index: u32) -> u32 {
    let flags = load_bin(load_info(visit.slot) & SLOT_BIN).flags;
    var group = flags >> BIN_GROUPS_SHIFT;
    if (flags & BIN_LISTS_GROUPS) != 0u {
        let part = load_link(visit, index).size >> PART_SHIFT;
        group = meshlets.at[group + part / 4u][part % 4u];
    }
    return group;
}

// The meshlets of a leaf are all of one part.
fn bucket_of(leaf: Visit) -> u32 {
    return group_of(leaf, 0u) * 2u + leaf.mirrored;
}

// Threads work on a visit in teams, whose size is 2 to this power. It is as large as keeps all the threads busy, so
// that a few visits take little time and many take little work.
fn team_shift(threads: u32, visits: u32, least_size: u32) -> u32 {
    return floor_log2(clamp(max(threads / max(visits, 1u), least_size), 1u, SPAN));
}

// How many of a phase's leaves there are to read, once they have been culled.
fn culled_leaves(phase: u32) -> u32 {
    let queued = leaves_in(phase, load_total(MESHLETS_LEAVES), load_total(MESHLETS_LEAVES + 1u));
    let stored = min(load_total(MESHLETS_DEPTH_FIRST_LEAVES + phase), view().queues.leaves);
    return select(queued, stored, load_total(MESHLETS_DEPTH_FIRST + phase) != 0u);
}

// In the buffer that the outputs are written from, which after a sort has a visit for each meshlet.
fn drawn_leaf_address(phase: u32, index: u32) -> u32 {
    return phase * view().drawn_leaves + index;
}

fn load_draw_group(group: u32) -> DrawGroupRow {
    if view().group_rows == 0u {
        return DrawGroupRow();
    }
    let row = tables.at[view().group_rows + 2u * group];
    return DrawGroupRow(row.xy, row.z, row.w, tables.at[view().group_rows + 2u * group + 1u].xy, vec2(0u));
}

// The elements that one member takes, of a team of 2 to the power `shift`.
fn elements_for(visit: Visit, member: u32, shift: u32) -> u32 {
    return visit.mask & ((NONE / (NONE >> (SPAN - (1u << shift)))) << member);
}

// The tests that most meshlets take go over this many at once, without a branch, so that their waits overlap.
const AT_ONCE: u32 = 4u;

// Takes an element out of a mask. An empty one gives element 0, which every span has.
fn take_element(rest: ptr<function, u32>) -> u32 {
    let index = floor_log2(*rest | 1u);
    *rest &= ~(1u << index);
    return index;
}
