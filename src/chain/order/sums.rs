//! Prefix sums, by a tree of sums.

use crate::{
    chain::common::{Planner, Shader},
    gpu::{BLOCK_SHIFT, SumConstants},
    plan::{Region, Role},
};

/// Waits for the `count` values from word `first` of `scratch`, and adds the levels of their sums.
pub fn sum_up(planner: &mut Planner<'_>, scratch: Region, mut first: u32, count: u32) {
    planner.barrier();
    for count in levels(count).filter(|count| count >> BLOCK_SHIFT != 0) {
        let constants = SumConstants { first, count, padding: [0; 2] };
        planner.run(Shader::PrefixSums, count >> BLOCK_SHIFT, &constants, &[(Role::Scratch, scratch)]);
        planner.barrier();
        first += count;
    }
}

/// The words of `count` values and the levels of sums after them.
pub fn sums_size(count: u32) -> u32 {
    levels(count).sum()
}

fn levels(count: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(count), |count| Some(count >> BLOCK_SHIFT)).take_while(|&count| count != 0)
}
