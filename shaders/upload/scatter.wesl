// Writes packed elements to their indices, a thread a word.

import package::common::bindings::{destination, indices, values};
import package::common::layouts::NARROW;
import package::common::maths::stride;
import super::layouts::ScatterConstants;

var<immediate> constants: ScatterConstants;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var i = threads.first; i < constants.words; i += threads.step) {
        destination.at[indices.at[i / constants.width] * constants.width + i % constants.width] = values.at[i];
    }
}
