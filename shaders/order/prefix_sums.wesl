// Prefix sums by a tree of sums. Each dispatch adds one level: a word for each whole block of the level before.
//
// DISJOINT `scratch`: it reads one level, and writes the next.

import package::common::bindings::{load_scratch, store_scratch};
import package::common::layouts::NARROW;
import package::common::maths::stride;
import super::layouts::{BLOCK_SHIFT, SumConstants};

var<immediate> constants: SumConstants;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var block = threads.first; block < (constants.count >> BLOCK_SHIFT); block += threads.step) {
        var sum = 0u;
        for (var i = 0u; i < (1u << BLOCK_SHIFT); i++) {
            sum += load_scratch(constants.first + (block << BLOCK_SHIFT) + i);
        }
        store_scratch(constants.first + constants.count + block, sum);
    }
}
