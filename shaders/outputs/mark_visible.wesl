// Sets the bit of each survivor that a visibility output holds, in the library's memory.

import package::common::bindings::scratch;
import package::common::layouts::{NARROW, NONE};
import package::common::lists::{entry_address, entry_count, entry_slot, survivors};
import package::common::maths::stride;
import super::output::{holds, output};

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var phase = 0u; phase < 2u; phase++) {
        let count = select(0u, entry_count(survivors(), phase), holds(output().held, phase));
        for (var i = threads.first; i < count; i += threads.step) {
            let slot = entry_slot(entry_address(survivors(), phase, i));
            if slot != NONE {
                atomicOr(&scratch.at[slot / 32u], 1u << (slot % 32u));
            }
        }
    }
}
