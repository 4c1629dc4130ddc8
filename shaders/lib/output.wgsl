// What every output kernel reads: the counters, and the layout of batches.

#include "tables.wgsl"

var<immediate> constants: EmitConstants;
@group(0) @binding(auto) var<storage, read> counters: Words;

fn counter(at: u32) -> u32 {
    return counters.at[at];
}

fn first_command(range: u32) -> u32 {
    let row = tables.at[constants.range_rows + range];
    return RangeRow(row.xy, row.zw).first_command[constants.per_instance];
}

fn range_total_place(range: u32) -> u32 {
    return SCRATCH_TOTALS + range;
}

fn batch_place(batch: u32) -> u32 {
    return SCRATCH_TOTALS + constants.range_count + batch;
}
