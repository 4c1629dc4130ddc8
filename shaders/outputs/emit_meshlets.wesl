// The entries of a meshlet output, and in the commands form a command for each.

import package::common::bindings::visits;
import package::common::layouts::NARROW;
import package::common::maths::{Stride, stride};
import package::meshlets::visits::{drawn_leaf_address, team_shift, unpack_visit};
import super::meshlet_draws::{destination_of, drawn_leaves, kept_in, write_entries};
import super::output::output;

fn write_phase(phase: u32, threads: Stride) {
    let count = drawn_leaves(phase, output().written);
    let shift = team_shift(threads.step, count, kept_in(phase, output().written) / max(count, 1u));
    let member = threads.first & ((1u << shift) - 1u);
    for (var i = threads.first >> shift; i < count; i += threads.step >> shift) {
        let leaf = unpack_visit(visits.at[drawn_leaf_address(phase, i)]);
        if (leaf.mask >> member) != 0u {
            write_entries(leaf, destination_of(leaf, phase), member, shift);
        }
    }
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    for (var phase = firstTrailingBit(output().written); (output().written >> phase) != 0u; phase++) {
        write_phase(phase, stride(id, workgroups, NARROW));
    }
}
