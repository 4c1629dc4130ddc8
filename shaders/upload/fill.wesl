// Fills a range with one word. A kernel, because a transfer between dispatches costs a barrier of its own.

import package::common::bindings::destination;
import package::common::layouts::NARROW;
import package::common::maths::stride;
import super::layouts::FillConstants;

var<immediate> constants: FillConstants;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var i = threads.first; i < constants.words; i += threads.step) {
        destination.at[constants.first + i] = constants.value;
    }
}
