// Gives each instance that was sorted its new rank in its bin. The output kernels then need to know nothing of order.
//
// DISJOINT `lists`: it reads a counter, and writes ranks.

import package::common::bindings::sort_keys;
import package::common::layouts::NARROW;
import package::common::lists::{drawn, store_rank, tagged_rank};
import package::common::maths::stride;
import super::keys::{keys_under, sorted_count};

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let sorted = sorted_count();
    for (var i = threads.first; i < sorted; i += threads.step) {
        let key = sort_keys.at[i];
        store_rank(key.w, tagged_rank(drawn(), key.x, i - keys_under(sorted, key.x)));
    }
}
