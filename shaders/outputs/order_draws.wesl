// In stable order, moves each batch's compact draws to after those of the batches before it.
//
// DISJOINT `scratch`: it reads the sums, and writes the places of the batches.

import package::common::bindings::store_scratch;
import package::common::layouts::NARROW;
import package::common::maths::stride;
import package::common::scene::load_batch;
import package::order::sums::sum_before;
import super::draws::{batch_address, load_range_row, visible_in};
import super::output::output;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var index = threads.first; index < output().batch_count; index += threads.step) {
        let batch = load_batch(index);
        if visible_in(batch.bin) != 0u {
            let first = load_range_row(batch.range).first_command.x;
            store_scratch(batch_address(index), sum_before(output().draw_sums, output().batch_count, index)
                - sum_before(output().draw_sums, output().batch_count, first));
        }
    }
}
