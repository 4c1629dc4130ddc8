// The batches form: a fixed command a batch, and the instance list.

#include "lib/draws.wgsl"
#include "lib/report.wgsl"

// Returns the room that these batches need in the list.
fn write_batches(threads: Stride) -> u32 {
    var room_needed = 0u;
    for (var index = threads.first; index < constants.batch_count; index += threads.step) {
        let batch = load_batch(index);
        let visible = visible_in(batch.bin);
        write_command(index, batch, fitting(batch.list_offset, visible, constants.instances_room), batch.list_offset);
        room_needed = max(room_needed, needed(batch.list_offset, visible));
    }
    return room_needed;
}

@compute @workgroup_size(NARROW)
fn main(invocation: Invocation) {
    let threads = stride(invocation, NARROW);
    if invocation.group.x < constants.reporters {
        let room_needed = write_batches(Stride(threads.first, constants.reporters * NARROW));
        write_report(invocation.lane, invocation.group.x, room_needed);
    }
    // From the other end, so that a short list is not left to the workgroups that are busy with commands.
    let from_the_end = invocation.groups.x - 1u - invocation.group.x;
    write_instance_list(Stride(from_the_end * NARROW + invocation.lane, threads.step));
}
