// For a packed list: copies the table, with each bin's instances straight after those of the bins before. The output
// kernels read that copy, and so need to know nothing of packing.
//
// DISJOINT `scratch`: it reads the sums, and writes the table that comes before them.

import package::common::bindings::{constants, store_scratch, tables, view};
import package::common::layouts::{NARROW, NONE};
import package::common::maths::stride;
import package::common::scene::{load_batch, load_bin};
import package::order::sums::sum_before;
import super::output::output;

fn store_row(at: u32, row: vec4<u32>) {
    for (var i = 0u; i < 4u; i++) {
        store_scratch(4u * at + i, row[i]);
    }
}

fn packed_offset(bin: u32) -> u32 {
    return sum_before(output().bin_counts, view().bin_count, bin);
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var bin = threads.first; bin < view().bin_count; bin += threads.step) {
        var row = tables.at[bin];
        if load_bin(bin).first_batch != NONE {
            row.x = packed_offset(bin);
        }
        store_row(bin, row);
    }
    for (var index = threads.first; index < output().batch_count; index += threads.step) {
        let at = constants.sections.batches + 2u * index;
        let row = tables.at[at + 1u];
        store_row(at, tables.at[at]);
        store_row(at + 1u, vec4(row.x, packed_offset(load_batch(index).bin), row.zw));
    }
    for (var range = threads.first; range < output().range_ids; range += threads.step) {
        store_row(output().range_rows + range, tables.at[output().range_rows + range]);
    }
}
