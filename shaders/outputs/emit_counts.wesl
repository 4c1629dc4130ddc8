// The draw count of each range of a compact output, and the output's report. `place_draws` has run.

import package::common::bindings::{load_scratch, report};
import package::common::layouts::NARROW;
import package::common::maths::{fitting, needed, stride};
import super::draws::{first_command, load_range_row, range_total_address};
import super::layouts::{REPORT_INSTANCES_NEEDED, SCRATCH_INSTANCES_NEEDED};
import super::output::{counts, output, write_report};

@compute @workgroup_size(NARROW)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let threads = stride(id, workgroups, NARROW);
    var room_needed = 0u;
    for (var index = threads.first; index < output().range_count; index += threads.step) {
        let range = load_range_row(index).id;
        let total = load_scratch(range_total_address(range));
        if index < output().counts_room {
            counts.at[output().counts_skip + index] = fitting(first_command(range), total, output().commands_room);
        }
        room_needed = max(room_needed, needed(first_command(range), total));
    }
    if threads.first == 0u {
        report.at[REPORT_INSTANCES_NEEDED] = load_scratch(SCRATCH_INSTANCES_NEEDED);
    }
    write_report(thread, workgroup_id.x, room_needed);
}
