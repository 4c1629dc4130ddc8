// A command for each batch that has something to draw, and the instance list.

import package::common::layouts::NARROW;
import package::common::maths::{fitting, stride};
import package::common::scene::load_batch;
import super::draws::{blank_unused_commands, first_draw, visible_in, write_draw_map, write_instance_list};
import super::output::{output, write_command};

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var index = threads.first; index < output().batch_count; index += threads.step) {
        let batch = load_batch(index);
        let visible = visible_in(batch.bin);
        if visible == 0u {
            continue;
        }
        let command = first_draw(index, batch);
        if command < output().commands_room {
            let count = fitting(batch.list_offset, visible, output().instances_room);
            write_command(command, batch, count, batch.list_offset);
            write_draw_map(command, batch.list_offset, index);
        }
    }
    write_instance_list(threads);
    blank_unused_commands(threads);
}
