// Copies words between buffers, for hosts that replay plans: not every engine's API can copy part of a buffer.

import package::common::bindings::{destination, values};
import package::common::layouts::NARROW;
import package::common::maths::stride;
import super::layouts::CopyConstants;

var<immediate> constants: CopyConstants;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var i = threads.first; i < constants.words; i += threads.step) {
        destination.at[i] = values.at[i];
    }
}
