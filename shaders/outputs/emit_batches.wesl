// The batches form: a fixed command a batch, and the instance list.

import package::common::bindings::constants;
import package::common::layouts::NARROW;
import package::common::maths::{Stride, fitting, needed, stride};
import package::common::scene::load_batch;
import super::draws::{visible_in, write_instance_list};
import super::output::{output, write_command, write_report};

// Returns the room that these batches need in the list.
fn write_batches(threads: Stride) -> u32 {
    var room_needed = 0u;
    for (var index = threads.first; index < output().batch_count; index += threads.step) {
        let batch = load_batch(index);
        let visible = visible_in(batch.bin);
        write_command(index, batch, fitting(batch.list_offset, visible, output().instances_room), batch.list_offset);
        room_needed = max(room_needed, needed(batch.list_offset, visible));
    }
    return room_needed;
}

@compute @workgroup_size(NARROW)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let threads = stride(id, workgroups, NARROW);
    if workgroup_id.x < output().reporters {
        let room_needed = write_batches(Stride(threads.first, output().reporters * NARROW));
        write_report(thread, workgroup_id.x, room_needed);
    }
    // The cull kernel has written the list.
    if constants.progress != 0u {
        return;
    }
    // From the other end, so that a short list is not left to the workgroups that are busy with commands.
    let from_the_end = workgroups.x - 1u - workgroup_id.x;
    write_instance_list(Stride(from_the_end * NARROW + thread, threads.step));
}
