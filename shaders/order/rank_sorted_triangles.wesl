// What `rank_triangles` does, for sorted meshlets: their triangles keep that order. The ranks start scratch memory.
//
// DISJOINT `scratch`: it reads the sums, and writes the ranks that come before them.
// DISJOINT `lists`: it reads counts of meshlets, and writes counts of triangles.

import package::common::bindings::{constants, store_scratch, view, visits};
import package::common::layouts::NARROW;
import package::common::lists::{load_counter, store_counter};
import package::common::maths::stride;
import package::meshlets::layouts::OF_TRIANGLES;
import package::meshlets::visits::{bucket_counter, bucket_of, drawn_leaf_address, load_link, size_of, unpack_visit};
import super::sums::sum_before;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let room = constants.sort_room;
    let count = min(load_counter(constants.sort_counter), room);
    for (var i = threads.first; i < count; i += threads.step) {
        let at = drawn_leaf_address(constants.phase, i);
        let visit = unpack_visit(visits.at[at]);
        let rank = sum_before(view().sorted_triangle_sums, room, i)
            - sum_before(view().sorted_triangle_sums, room, i - visit.rank);
        store_scratch(at, rank);
        let counter = bucket_counter(bucket_of(visit), constants.phase);
        if visit.rank + 1u == load_counter(counter) {
            store_counter(counter + OF_TRIANGLES, rank + size_of(load_link(visit, 0u)));
        }
    }
}
