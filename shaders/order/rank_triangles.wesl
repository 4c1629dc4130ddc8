// For the compacted index buffer: gives each leaf of a phase the rank of its first triangle in its bucket.

import package::common::bindings::{constants, triangle_ranks, visits};
import package::common::layouts::NARROW;
import package::common::lists::add_to_counter;
import package::common::maths::stride;
import package::meshlets::layouts::OF_TRIANGLES;
import package::meshlets::visits::{bucket_counter, bucket_of, culled_leaves, leaf_address, load_link, size_of,
    unpack_visit};

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let phase = constants.phase;
    let count = culled_leaves(phase);
    for (var i = threads.first; i < count; i += threads.step) {
        let at = leaf_address(phase, i);
        let leaf = unpack_visit(visits.at[at]);
        var triangles = 0u;
        for (var rest = leaf.mask; rest != 0u; rest &= rest - 1u) {
            triangles += size_of(load_link(leaf, firstTrailingBit(rest)));
        }
        if triangles != 0u {
            triangle_ranks.at[at] = add_to_counter(bucket_counter(bucket_of(leaf), OF_TRIANGLES + phase), triangles);
        }
    }
}
