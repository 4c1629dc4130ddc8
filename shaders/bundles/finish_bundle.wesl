// Writes each view's report, and in the compact form its counts or its blank commands.

import package::common::bindings::{lists, report};
import package::common::layouts::{NARROW, BatchRow};
import package::common::maths::{fitting, stride};
import package::outputs::draws::{first_command, load_range_row, range_of};
import package::outputs::output::{counts, output, write_command};
import super::layouts::VIEW_TOTALS;
import super::views::{bundle, counter_address, current_view, range_counter};

fn packed_in(range: u32) -> u32 {
    return fitting(first_command(range), atomicLoad(&lists.at[range_counter(range)]), output().commands_room);
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var i = threads.first; i < bundle().view_count * bundle().finishers; i += threads.step) {
        current_view = i / bundle().finishers;
        let index = i % bundle().finishers;
        if index < VIEW_TOTALS {
            report.at[current_view * VIEW_TOTALS + index] = atomicLoad(&lists.at[counter_address(index)]);
        }
        if index < output().counts_room {
            counts.at[output().counts_skip + index] = packed_in(load_range_row(index).id);
        }
        if index < output().blank_commands {
            let range = range_of(index);
            if index - first_command(range) >= packed_in(range) {
                write_command(index, BatchRow(), 0u, 0u);
            }
        }
    }
}
