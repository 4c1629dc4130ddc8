// What the meshlet forms have in common: their ranges, where a leaf's entries go, and the report.

import package::common::bindings::{is_on, load_scratch, report, tables, view};
import package::common::layouts::{COUNT_TOTALS, NONE, SORTED_MESHLETS, BatchRow};
import package::common::lists::load_counter;
import package::common::maths::fitting;
import package::common::scene::{user_value, vertex_offset_of};
import package::meshlets::layouts::{MESHLETS_KEPT, MESHLETS_TOTALS, MeshletRow};
import package::meshlets::visits::{AT_ONCE, Visit, bucket_counter, bucket_of, culled_leaves, elements_for,
    load_last_row, load_link, load_total, size_of, take_element};
import super::layouts::{FORM_COMMANDS, FORM_LIST, REPORT_PARTS, REPORT_RANGES, SCRATCH_BUCKETS, BucketRow,
    MeshletRangeRow};
import super::output::{commands, counts, holds, output, tasks_for, write_command};

struct Pairs { at: array<vec2<u32>> }

// The host's list, of whole entries.
var<storage, read_write> instances: Pairs;

fn load_bucket(bucket: u32) -> BucketRow {
    let row = tables.at[output().bucket_rows + bucket];
    return BucketRow(row.x, row.y, row.z, row.w);
}

fn load_range(range: u32) -> MeshletRangeRow {
    let row = tables.at[output().range_rows + range];
    return MeshletRangeRow(row.x, row.y, row.z, row.w);
}

struct Region {
    first: u32,
    room: u32,
}

fn fixed_region(range: MeshletRangeRow) -> Region {
    return Region(range.start, fitting(range.start, range.size, output().instances_room));
}

// How many of a bucket's meshlets or triangles of one phase the output holds, given room.
fn held_in(bucket: u32, which: u32) -> u32 {
    return select(0u, load_counter(bucket_counter(bucket, which)), holds(output().held, which & 1u));
}

fn start_address(bucket: u32, which: u32) -> u32 {
    return SCRATCH_BUCKETS + bucket * 4u + which;
}

fn region_address(range: u32) -> u32 {
    return start_address(output().range_rows - output().bucket_rows, 2u * range);
}

struct Destination {
    bucket: u32,
    // With no room if the output skips it.
    region: Region,
    // Within the region.
    first: u32,
}

// For an output in which each range has one bucket and a fixed start.
fn sole_destination_of(leaf: Visit, phase: u32) -> Destination {
    let bucket = bucket_of(leaf);
    let range = load_bucket(bucket).range;
    if range == NONE {
        return Destination(bucket, Region(), 0u);
    }
    var first = leaf.rank;
    if phase != 0u {
        first += held_in(bucket, 0u);
    }
    return Destination(bucket, fixed_region(load_range(range)), first);
}

fn load_meshlet(leaf: Visit, index: u32) -> MeshletRow {
    let row = load_last_row(leaf, index);
    return MeshletRow(row.x, row.y, row.z, row.w);
}

// Zero unless the phase is one of `phases`.
fn kept_in(phase: u32, phases: u32) -> u32 {
    return select(0u, load_total(MESHLETS_KEPT + phase), holds(phases, phase));
}

fn drawn_leaves(phase: u32, phases: u32) -> u32 {
    if is_on(SORTED_MESHLETS) {
        return min(kept_in(phase, phases), view().drawn_leaves);
    }
    return select(culled_leaves(phase), 0u, kept_in(phase, phases) == 0u);
}

fn destination_of(leaf: Visit, phase: u32) -> Destination {
    var to = sole_destination_of(leaf, phase);
    let range = load_bucket(to.bucket).range;
    if output().is_placed != 0u && range != NONE {
        to.region = Region(load_scratch(region_address(range)), load_scratch(region_address(range) + 1u));
        to.first = load_scratch(start_address(to.bucket, phase)) + leaf.rank;
    }
    return to;
}

fn rank_of(leaf: Visit, to: Destination, index: u32) -> u32 {
    return to.first + countOneBits(leaf.mask & ((1u << index) - 1u));
}

// In the commands form, each entry gets a command too.
fn write_entries(leaf: Visit, to: Destination, member: u32, shift: u32) {
    let value = user_value(leaf.slot);
    let own = elements_for(leaf, member, shift);
    for (var rest = own; rest != 0u;) {
        for (var i = 0u; i < AT_ONCE; i++) {
            let is_left = rest != 0u;
            let index = take_element(&rest);
            let id = load_last_row(leaf, index).x;
            let rank = rank_of(leaf, to, index);
            if is_left & (rank < to.region.room) {
                instances.at[output().instances_skip / 2u + to.region.first + rank] = vec2(value, id);
            }
        }
    }
    for (var rest = select(0u, own, output().form == FORM_COMMANDS); rest != 0u;) {
        let index = take_element(&rest);
        let rank = rank_of(leaf, to, index);
        if rank < to.region.room {
            let meshlet = load_meshlet(leaf, index);
            var draw = BatchRow();
            draw.index_count = 3u * size_of(load_link(leaf, index));
            draw.first_index = meshlet.first_index;
            draw.vertex_offset = meshlet.vertex_offset + vertex_offset_of(leaf.slot);
            write_command(to.region.first + rank, draw, 1u, to.region.first + rank);
        }
    }
}

fn write_list_draw(index: u32, range: MeshletRangeRow, first: u32, count: u32) {
    var triangles = 0u;
    for (var bucket = range.first_bucket; bucket != NONE; bucket = load_bucket(bucket).next_bucket) {
        triangles = max(triangles, load_bucket(bucket).most_triangles);
    }
    let tasks = tasks_for(count);
    var words = array(3u * triangles, count, 0u, first & output().first_instance_mask, tasks.x, tasks.y, 1u, first);
    for (var i = 0u; i < 8u; i++) {
        commands.at[output().commands_skip + index * 8u + i] = words[i];
    }
}

// The draw or the count of a range, in the forms that have a list of entries.
fn write_range(index: u32, range: MeshletRangeRow, region: Region, visible: u32) {
    if output().form == FORM_LIST {
        write_list_draw(index, range, region.first, min(visible, region.room));
    } else {
        counts.at[output().counts_skip + index] = min(visible, region.room);
    }
}

// `total` is the meshlets' counter at that index.
fn report_totals(index: u32, total: u32) {
    if index < COUNT_TOTALS {
        report.at[index] = load_counter(index);
    }
    if index < MESHLETS_TOTALS {
        report.at[REPORT_PARTS + index] = total;
    }
}

fn report_range(index: u32, visible: u32) {
    report.at[REPORT_RANGES + index] = visible;
}
