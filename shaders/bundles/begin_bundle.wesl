// Brings a bundle's records from the CPU's memory, and starts its counters.

import package::common::bindings::{constants, destination, first_shared, indices, lists, tables, values, views};
import package::common::layouts::{COUNT_BINS, NARROW, NONE};
import package::common::maths::stride;
import super::layouts::VIEW_TOTALS;
import super::views::{bundle, detail_address, first_place};

// They are in the table of the scene's own groups. Unless that is the bundle's, it is bound as `indices`.
fn load_detail_word(word: u32) -> u32 {
    if constants.progress == 0u {
        return tables.at[word / 4u][word % 4u];
    }
    return indices.at[word];
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var i = threads.first; i < bundle().words; i += threads.step) {
        destination.at[i] = values.at[i];
    }
    if threads.first == 0u {
        atomicStore(&lists.at[0], 0u);
    }
    let bins = views[first_shared()].bin_count;
    for (var i = threads.first; i < bundle().view_count * bundle().stride; i += threads.step) {
        let bin = i % bundle().stride - VIEW_TOTALS;
        var start = 0u;
        if bin < bins {
            start = first_place(bin);
        }
        atomicStore(&lists.at[COUNT_BINS + i], start);
    }
    for (var i = threads.first; i < 4u * bins && bundle().first_detail_word != NONE; i += threads.step) {
        atomicStore(&lists.at[detail_address(i)], load_detail_word(bundle().first_detail_word + i));
    }
}
