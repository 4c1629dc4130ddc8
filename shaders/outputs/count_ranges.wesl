// The entries and the triangles of each range of a meshlet output, to be summed so that the ranges keep their order.

import package::common::bindings::store_scratch;
import package::common::layouts::{NARROW, NONE};
import package::common::maths::stride;
import package::meshlets::layouts::OF_TRIANGLES;
import super::meshlet_draws::{held_in, load_bucket, load_range};
import super::output::output;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var index = threads.first; index < output().range_count; index += threads.step) {
        var entries = 0u;
        var triangles = 0u;
        for (var bucket = load_range(index).first_bucket; bucket != NONE; bucket = load_bucket(bucket).next_bucket) {
            entries += held_in(bucket, 0u) + held_in(bucket, 1u);
            triangles += held_in(bucket, OF_TRIANGLES) + held_in(bucket, OF_TRIANGLES + 1u);
        }
        store_scratch(output().entry_sums + index, entries);
        store_scratch(output().triangle_sums + index, triangles);
    }
}
