// Copies the visibility bits to the host's buffer, and to the CPU.

import package::common::bindings::{load_scratch, report};
import package::common::layouts::NARROW;
import package::common::maths::stride;
import super::layouts::REPORT_PARTS;
import super::output::{output, write_instance, write_report};

@compute @workgroup_size(NARROW)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let threads = stride(id, workgroups, NARROW);
    if workgroup_id.x == 0u {
        write_report(thread, 0u, output().bit_words);
    }
    for (var i = threads.first; i < output().bit_words; i += threads.step) {
        write_instance(i, load_scratch(i));
        if output().reads_back != 0u {
            report.at[REPORT_PARTS + 1u + i] = load_scratch(i);
        }
    }
}
