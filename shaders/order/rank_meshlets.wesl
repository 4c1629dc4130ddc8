// Makes each sorted meshlet a visit of its own. The output kernels then need to know little of order.
//
// DISJOINT `lists`: it reads the count of the keys, and writes those of the buckets.

import package::common::bindings::{constants, sort_keys, store_scratch, view, visits};
import package::common::layouts::NARROW;
import package::common::lists::store_counter;
import package::common::maths::stride;
import package::meshlets::visits::{bucket_counter, drawn_leaf_address, load_link, pack_visit, size_of};
import super::keys::{BUCKET_SHIFT, keys_under, sorted_count, unpack_meshlet};

fn bucket_start(sorted: u32, bucket: u32) -> u32 {
    if bucket == view().bucket_count {
        return sorted;
    }
    return keys_under(sorted, bucket << BUCKET_SHIFT);
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let sorted = sorted_count();
    for (var i = threads.first; i < sorted; i += threads.step) {
        let key = sort_keys.at[i];
        let visit = unpack_meshlet(key, i - bucket_start(sorted, key.x >> BUCKET_SHIFT));
        visits.at[drawn_leaf_address(constants.phase, i)] = pack_visit(visit);
        if view().sorted_triangle_sums != 0u {
            store_scratch(view().sorted_triangle_sums + i, size_of(load_link(visit, 0u)));
        }
    }
    // Meshlets that found no room among the keys are lost, and must leave no gap.
    for (var bucket = threads.first; bucket < view().bucket_count; bucket += threads.step) {
        let count = bucket_start(sorted, bucket + 1u) - bucket_start(sorted, bucket);
        store_counter(bucket_counter(bucket, constants.phase), count);
    }
}
