// What every output kernel reads: the counters, and the layout of batches.

#include "lists.wgsl"

var<immediate> constants: EmitConstants;
@group(0) @binding(auto) var<storage, read> counters: Words;
@group(0) @binding(auto) var<storage, read> tables: Rows;

fn load_bin(bin: u32) -> BinRow {
    let row = tables.at[bin];
    return BinRow(row.x, row.y, row.zw);
}

fn load_batch(batch: u32) -> BatchRow {
    let a = tables.at[constants.batch_rows + batch * 2u];
    let b = tables.at[constants.batch_rows + batch * 2u + 1u];
    return BatchRow(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

fn first_command(range: u32) -> u32 {
    let row = tables.at[constants.range_rows + range];
    return RangeRow(row.xy, row.zw).first_command[constants.per_instance];
}

// How many instances of a bin the output holds, given room.
fn visible_in(bin: u32) -> u32 {
    let early = counters.at[bin_counter(bin, 0u)];
    let late = counters.at[bin_counter(bin, 1u)];
    return select(0u, early, (constants.held & LIST_EARLY) != 0u) + select(0u, late, (constants.held & LIST_LATE) != 0u);
}

// How many of `count` elements from `first` on there is room for.
fn fitting(first: u32, count: u32, room: u32) -> u32 {
    return min(count, room - min(first, room));
}

// The room that `count` elements from `first` on take.
fn needed(first: u32, count: u32) -> u32 {
    return select(first + count, 0u, count == 0u);
}

fn range_total_place(range: u32) -> u32 {
    return SCRATCH_TOTALS + range;
}

fn batch_place(batch: u32) -> u32 {
    return SCRATCH_TOTALS + constants.range_count + batch;
}
