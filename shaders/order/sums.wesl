// Reads a tree of sums that `prefix_sums` has built.

import package::common::bindings::load_scratch;
import super::layouts::BLOCK_SHIFT;

// Once the tree is whole: the sum of the values before `index`, of the `count` from `first` on.
fn sum_before(first: u32, count: u32, index: u32) -> u32 {
    var sum = 0u;
    var level = first;
    var length = count;
    for (var end = index; end != 0u; end >>= BLOCK_SHIFT) {
        for (var i = (end >> BLOCK_SHIFT) << BLOCK_SHIFT; i < end; i++) {
            sum += load_scratch(level + i);
        }
        level += length;
        length >>= BLOCK_SHIFT;
    }
    return sum;
}
