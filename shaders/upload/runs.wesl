// Lists of consecutive slots or places. A team of threads takes each run.

import package::common::layouts::NONE;
import super::layouts::RUN_SHIFT;

// NONE if the run is too short for that member.
fn in_run(run: u32, member: u32) -> u32 {
    return select(NONE, (run & ((1u << RUN_SHIFT) - 1u)) + member, member <= run >> RUN_SHIFT);
}
