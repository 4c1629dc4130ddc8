// The back-to-front form: a command for each key, in their order.

import package::common::bindings::sort_keys;
import package::common::layouts::NARROW;
import package::common::maths::stride;
import package::common::scene::load_batch;
import package::order::keys::{RANGE_SHIFT, keys_under, sorted_count, unpack_draw};
import super::draws::{blank_unused_commands, first_command, write_draw_map, write_instance_command, write_list_entry};
import super::output::output;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let sorted = sorted_count();
    for (var i = threads.first; i < sorted; i += threads.step) {
        let draw = unpack_draw(sort_keys.at[i]);
        let command = first_command(draw.range) + i - keys_under(sorted, draw.range << RANGE_SHIFT);
        if command < output().commands_room {
            write_instance_command(command, load_batch(draw.batch), draw.slot);
            write_list_entry(command, draw.slot, bitcast<u32>(draw.fade));
            write_draw_map(command, command, draw.batch);
        }
    }
    blank_unused_commands(threads);
}
