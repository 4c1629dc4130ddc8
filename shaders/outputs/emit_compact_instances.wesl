// A command for each part of each survivor. The instance list runs beside the commands: it is the draw-to-slot map.

import package::common::layouts::{NARROW, NONE};
import package::common::maths::stride;
import package::common::scene::{load_batch, load_bin};
import super::draws::{blank_unused_commands, first_draw, load_survivor, walk, write_draw_map, write_instance_command,
    write_list_entry};
import super::output::output;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let path = walk();
    for (var i = threads.first; i < path.entries; i += threads.step) {
        let survivor = load_survivor(path, i);
        if survivor.rank == NONE {
            continue;
        }
        var index = load_bin(survivor.bin).first_batch;
        while index != NONE {
            let batch = load_batch(index);
            let command = first_draw(index, batch) + survivor.rank;
            if command < output().commands_room {
                write_instance_command(command, batch, survivor.slot);
                write_list_entry(command, survivor.slot, survivor.fade);
                write_draw_map(command, command, index);
            }
            index = batch.next_batch;
        }
    }
    blank_unused_commands(threads);
}
