// The layout of an output.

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

// How many of `count` elements from `first` on there is room for.
fn fitting(first: u32, count: u32, room: u32) -> u32 {
    return min(count, room - min(first, room));
}

// The room that `count` elements from `first` on take.
fn needed(first: u32, count: u32) -> u32 {
    return select(first + count, 0u, count == 0u);
}
