// Writes the host's commands and instance list. They get plain stores only: they may be across the bus.

#include "tables.wgsl"

@group(0) @binding(auto) var<storage, read_write> commands: Words;
@group(0) @binding(auto) var<storage, read_write> instances: Words;

fn write_instance(index: u32, value: u32) {
    if index < constants.instances_room {
        instances.at[constants.instances_skip + index] = value;
    }
}

fn write_command(index: u32, batch: BatchRow, instance_count: u32, first_instance: u32) {
    let at = constants.commands_skip + index * 5u;
    commands.at[at] = batch.index_count;
    commands.at[at + 1u] = instance_count;
    commands.at[at + 2u] = batch.first_index;
    commands.at[at + 3u] = batch.vertex_offset;
    commands.at[at + 4u] = first_instance & constants.first_instance_mask;
}

// The commands of the batches form. Returns the room that these batches need in the list.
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
