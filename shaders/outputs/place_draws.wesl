// Finds each batch a place for its compact draws within its range.

import package::common::bindings::{scratch, store_scratch};
import package::common::layouts::NARROW;
import package::common::maths::stride;
import package::common::scene::load_batch;
import super::draws::{batch_address, range_total_address, visible_in};
import super::layouts::SCRATCH_INSTANCES_NEEDED;
import super::output::output;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var index = threads.first; index < output().batch_count; index += threads.step) {
        let batch = load_batch(index);
        let visible = visible_in(batch.bin);
        let draws = select(min(visible, 1u), visible, output().per_instance != 0u);
        if output().draw_sums != 0u {
            store_scratch(output().draw_sums + index, draws);
        }
        if visible != 0u {
            store_scratch(batch_address(index), atomicAdd(&scratch.at[range_total_address(batch.range)], draws));
            atomicMax(&scratch.at[SCRATCH_INSTANCES_NEEDED], batch.list_offset + visible);
        }
    }
}
