// One level of the sums of a sort's counts: a thread for each digit of each row.
//
// DISJOINT `digit_counts`: it reads one level, and writes the next.

import package::common::layouts::NARROW;
import package::common::maths::stride;
import super::digits::{digit_counts, places_in, rows_for, sum_rows};
import super::layouts::{DIGITS, ROWS_SHIFT, SortConstants};

var<immediate> constants: SortConstants;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let rows = rows_for(places_in(constants), constants.row_shift);
    for (var i = threads.first; i < rows_for(rows, ROWS_SHIFT) * DIGITS; i += threads.step) {
        let first = (i / DIGITS) << ROWS_SHIFT;
        let sum = sum_rows(constants.counts + i % DIGITS, first, min(first + (1u << ROWS_SHIFT), rows));
        atomicStore(&digit_counts.at[constants.sums + i], sum);
    }
}
