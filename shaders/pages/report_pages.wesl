// Sends the pages that are needed to the CPU, now that their priorities are final.

import package::common::bindings::{load_scratch, report, view};
import package::common::layouts::NARROW;
import package::common::maths::stride;
import super::layouts::{REQUESTS_COUNT, REQUESTS_PRIORITIES, REQUESTS_REPORTED, REQUESTS_VISITS};
import super::requests::listed_address;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let count = load_scratch(REQUESTS_COUNT);
    for (var i = threads.first; i < min(count, view().page_room); i += threads.step) {
        let page = load_scratch(listed_address(i));
        report.at[REQUESTS_REPORTED + 2u * i] = page;
        report.at[REQUESTS_REPORTED + 2u * i + 1u] = load_scratch(REQUESTS_PRIORITIES + page);
    }
    if threads.first == 0u {
        var most = 0u;
        for (var at = REQUESTS_VISITS; at < REQUESTS_PRIORITIES; at++) {
            most = max(most, load_scratch(at));
        }
        report.at[0] = count;
        report.at[1] = most;
    }
}
