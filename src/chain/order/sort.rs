//! The merge sort and the prefix sums that orders are made of.

use crate::{
    chain::common::{Phase, Planner, Shader},
    gpu::{BLOCK_SHIFT, Constants, FIRST_WAYS, SumConstants, WAYS},
    plan::{Region, Role},
};

/// Waits for what came before, makes keys with `shader` on so many threads, and leaves them sorted. `counter` counts
/// them, up to `room`. Returns the phase in which to read them.
pub fn sort<'a>(
    planner: &mut Planner<'_>,
    phase: &Phase<'a>,
    (shader, threads): (Shader, u32),
    counter: u32,
    room: u32,
) -> Phase<'a> {
    let phase = Phase { constants: Constants { sort_counter: counter, sort_room: room, ..phase.constants }, ..*phase };
    planner.barrier();
    phase.dispatch(planner, shader, threads);
    let runs = std::iter::successors(Some(1u32), |&run| run.checked_mul(if run == 1 { FIRST_WAYS } else { WAYS }));
    for run in runs.take_while(|&run| run < room) {
        planner.barrier();
        phase.at(run).dispatch(planner, Shader::Sort, room);
    }
    planner.barrier();
    phase
}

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
