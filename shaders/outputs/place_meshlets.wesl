// For each range of a meshlet output: where it and its buckets start, and its draw or its count. Also the output's
// report.

import package::common::bindings::{Words, is_on, scratch, store_scratch};
import package::common::layouts::{NARROW, NONE, SORTED_MESHLETS, BatchRow};
import package::common::maths::{fitting, stride};
import package::meshlets::layouts::{MESHLETS_TOTALS, OF_TRIANGLES};
import package::meshlets::visits::load_total;
import package::order::sums::sum_before;
import super::layouts::{FORM_INDICES, SCRATCH_ENTRIES, SCRATCH_TRIANGLES, START_POOLED, START_SENT, MeshletRangeRow};
import super::meshlet_draws::{Region, fixed_region, held_in, load_bucket, load_range, region_address, report_range,
    report_totals, start_address, write_range};
import super::output::{output, write_command};

// With START_SENT: the first entry of each range, and the end of the last.
var<storage, read> starts: Words;

// Lays a range's meshlets or triangles end to end from `start`, early ones first, and returns how many there are.
fn line_up(range: MeshletRangeRow, first_kind: u32, start: u32, stores: bool) -> u32 {
    var count = 0u;
    for (var which = first_kind; which < first_kind + 2u; which++) {
        for (var bucket = range.first_bucket; bucket != NONE; bucket = load_bucket(bucket).next_bucket) {
            if stores {
                store_scratch(start_address(bucket, which), start + count);
            }
            count += held_in(bucket, which);
        }
    }
    return count;
}

// Takes `count` elements of a pool for a range. Unless the meshlets are sorted, the ranges come in any order.
fn take_from_pool(total: u32, sums: u32, index: u32, count: u32) -> u32 {
    var first = atomicAdd(&scratch.at[total], count);
    if is_on(SORTED_MESHLETS) {
        first = sum_before(sums, output().range_count, index);
    }
    return first;
}

fn place_range(index: u32, range: MeshletRangeRow, visible: u32) -> Region {
    if output().start == START_SENT {
        return Region(starts.at[index], starts.at[index + 1u] - starts.at[index]);
    }
    if output().start == START_POOLED {
        let first = take_from_pool(SCRATCH_ENTRIES, output().entry_sums, index, visible);
        let room = fitting(first, visible, output().instances_room);
        return Region(select(first, 0u, room == 0u), room);
    }
    return fixed_region(range);
}

fn write_index_draw(index: u32, range: MeshletRangeRow, has_entries: bool) {
    let count = line_up(range, OF_TRIANGLES, 0u, false);
    let first = take_from_pool(SCRATCH_TRIANGLES, output().triangle_sums, index, count);
    line_up(range, OF_TRIANGLES, first, true);
    var draw = BatchRow();
    draw.index_count = 3u * fitting(first, select(0u, count, has_entries), output().triangles_room);
    draw.first_index = 3u * select(first, 0u, draw.index_count == 0u);
    write_command(index, draw, 1u, 0u);
    report_range(output().range_count + index, count);
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var index = threads.first; index < output().range_count; index += threads.step) {
        let range = load_range(index);
        let visible = line_up(range, 0u, 0u, output().is_placed != 0u);
        let region = place_range(index, range, visible);
        if output().is_placed != 0u {
            store_scratch(region_address(index), region.first);
            store_scratch(region_address(index) + 1u, region.room);
        }
        if output().form == FORM_INDICES {
            write_index_draw(index, range, min(visible, region.room) != 0u);
        } else {
            write_range(index, range, region, visible);
        }
        report_range(index, visible);
    }
    report_totals(threads.first, load_total(min(threads.first, MESHLETS_TOTALS)));
}
