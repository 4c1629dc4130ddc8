// The layout of an output. The kernel defines `counter`, which reads a word of the counters.

#include "lists.wgsl"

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

// How many instances of a bin the output holds, given room.
fn visible_in(bin: u32) -> u32 {
    let early = counter(bin_counter(bin, 0u));
    let late = counter(bin_counter(bin, 1u));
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
