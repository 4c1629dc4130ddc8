// A key for each meshlet that a phase kept: a team of threads a leaf.

import package::common::bindings::{constants, meshlets, visits};
import package::common::layouts::{NARROW, MeshRecord};
import package::common::maths::stride;
import package::common::scene::{load_info, load_transform};
import package::meshlets::layouts::ORDER_BACK_TO_FRONT;
import package::meshlets::visits::{Visit, bucket_of, culled_leaves, elements_for, leaf_address, load_draw_group,
    load_last_row, team_shift, unpack_visit};
import super::keys::{depth_key, pack_meshlet, reserve_keys, write_key};

fn key_leaf(leaf: Visit) {
    let bucket = bucket_of(leaf);
    let order = load_draw_group(bucket / 2u).order;
    let instance = load_transform(leaf.slot, load_info(leaf.slot), MeshRecord());
    var at = reserve_keys(countOneBits(leaf.mask));
    for (var rest = leaf.mask; rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        var depth = 0u;
        if order != 0u {
            depth = depth_key(instance, bitcast<vec3<f32>>(meshlets.at[leaf.first + index].xyz));
            depth = select(depth, ~depth, order == ORDER_BACK_TO_FRONT);
        }
        write_key(at, pack_meshlet(leaf, index, bucket, depth, load_last_row(leaf, index).x));
        at++;
    }
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let count = culled_leaves(constants.phase);
    // Each member adds to the one count of the keys, so teams are small.
    let shift = team_shift(threads.step / 16u, count, 1u);
    for (var i = threads.first >> shift; i < count; i += threads.step >> shift) {
        var leaf = unpack_visit(visits.at[leaf_address(constants.phase, i)]);
        leaf.mask = elements_for(leaf, threads.first & ((1u << shift) - 1u), shift);
        if leaf.mask != 0u {
            key_leaf(leaf);
        }
    }
}
