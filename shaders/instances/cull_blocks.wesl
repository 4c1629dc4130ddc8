// For the plain kernels: lists the blocks whose cells are to be tested, a thread a block. The late phase adds to the
// early one's list.

import package::common::bindings::constants;
import package::common::layouts::{CELL, COUNT_BLOCKS, NARROW, NONE};
import package::common::lists::{add_to_counter, store_counter};
import package::common::maths::stride;
import package::common::scene::bound_of_block;
import super::cells::{count_hidden, deferred_word, is_late, listed_block_address, try_to_open};

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    var hidden = 0u;
    for (var block = threads.first; block < constants.cells.blocks; block += threads.step) {
        let opening = try_to_open(bound_of_block(block), false);
        hidden += opening.hidden;
        if opening.opened == 0u {
            continue;
        }
        store_counter(listed_block_address(add_to_counter(COUNT_BLOCKS, 1u)), block);
        // Its cells were deferred with it.
        for (var i = 0u; is_late() && i < CELL; i += 32u) {
            store_counter(deferred_word(block * CELL + i), NONE);
        }
    }
    count_hidden(hidden);
}
