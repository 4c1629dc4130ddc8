// Writes a bundle's commands, and gives the bins of a packed list their places. Each bin of each view has a thread.

import package::common::bindings::{first_shared, lists, views};
import package::common::layouts::{COUNT_EARLY, NARROW, NONE, BatchRow};
import package::common::maths::{fitting, stride};
import package::common::scene::{load_batch, load_bin};
import package::outputs::draws::{first_command, write_draw_map};
import package::outputs::output::{output, write_command};
import super::layouts::{NO_PLACE, VIEW_COMMANDS_NEEDED, VIEW_ENTRIES_NEEDED, VIEW_TOTALS};
import super::views::{bundle, counter_address, current_view, first_place, range_counter};

fn write_compact_command(index: u32, batch: BatchRow, count: u32, first: u32) {
    let command = first_command(batch.range) + atomicAdd(&lists.at[range_counter(batch.range)], 1u);
    atomicMax(&lists.at[counter_address(VIEW_COMMANDS_NEEDED)], command + 1u);
    if command < output().commands_room {
        write_command(command, batch, count, first);
        write_draw_map(command, first, index);
    }
}

fn emit_bin(bin: u32) {
    let row = load_bin(bin);
    let counter = counter_address(VIEW_TOTALS + bin);
    let visible = atomicLoad(&lists.at[counter]) - first_place(bin);
    var first = select(row.list_offset, 0u, bundle().is_packed != 0u);
    if visible != 0u {
        atomicAdd(&lists.at[counter_address(COUNT_EARLY)], visible);
        if row.first_batch == NONE {
            first = NO_PLACE;
        } else if bundle().is_packed != 0u {
            first = atomicAdd(&lists.at[counter_address(VIEW_ENTRIES_NEEDED)], visible);
        } else {
            atomicMax(&lists.at[counter_address(VIEW_ENTRIES_NEEDED)], first + visible);
        }
        atomicStore(&lists.at[counter], first);
    }
    var index = row.first_batch;
    while index != NONE {
        let batch = load_batch(index);
        let count = fitting(first, visible, output().instances_room);
        if bundle().is_compact == 0u {
            write_command(index, batch, count, first);
        } else if visible != 0u {
            write_compact_command(index, batch, count, first);
        }
        index = batch.next_batch;
    }
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let bins = views[first_shared()].bin_count;
    for (var i = threads.first; i < bundle().view_count * bins; i += threads.step) {
        current_view = i / bins;
        emit_bin(i % bins);
    }
}
