// Sets the bit of each survivor that an output holds, in the library's memory.

import package::common::bindings::scratch;
import package::common::layouts::{NARROW, NONE};
import package::common::lists::{entry_address, entry_count, entry_slot, survivors};
import package::common::maths::stride;
import package::common::scene::load_layers;
import super::output::{holds, output};

fn mark(slot: u32, phase: u32) {
    if (load_layers(slot) & ~output().skip_layers) != 0u {
        let word = phase * output().late_bits + slot / 32u;
        atomicOr(&scratch.at[word], 1u << (slot % 32u));
        if output().bit_counts != 0u {
            atomicAdd(&scratch.at[output().bit_counts + word], 1u);
        }
    }
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var phase = 0u; phase < 2u; phase++) {
        let count = select(0u, entry_count(survivors(), phase), holds(output().held, phase));
        for (var i = threads.first; i < count; i += threads.step) {
            let slot = entry_slot(entry_address(survivors(), phase, i));
            if slot != NONE {
                mark(slot, phase);
            }
        }
    }
}
