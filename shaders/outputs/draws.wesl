// What the forms have in common that draw the ordinary parts of instances.

import package::common::bindings::{load_scratch, tables};
import package::common::layouts::{NONE, SLOT_BIN, BatchRow};
import package::common::lists::{bin_counter, drawn, entry_address, entry_count, has_picks, load_counter, load_entry};
import package::common::maths::{Stride, fitting};
import package::common::scene::{load_bin, load_info, user_value, vertex_offset_of};
import super::layouts::{SCRATCH_TOTALS, RangeRow};
import super::output::{draw_map, holds, instances, output, write_command, write_instance};

fn load_range_row(at: u32) -> RangeRow {
    let row = tables.at[output().range_rows + at];
    return RangeRow(row.xy, row.z, row.w);
}

// Here and below, `range` is an id.
fn first_command(range: u32) -> u32 {
    return load_range_row(range).first_command[output().per_instance];
}

// How many instances of a bin the output holds, given room.
fn visible_in(bin: u32) -> u32 {
    let early = load_counter(bin_counter(drawn(), bin, 0u));
    let late = load_counter(bin_counter(drawn(), bin, 1u));
    return select(0u, early, holds(output().held, 0u)) + select(0u, late, holds(output().held, 1u));
}

fn range_total_address(range: u32) -> u32 {
    return SCRATCH_TOTALS + range;
}

fn batch_address(batch: u32) -> u32 {
    return SCRATCH_TOTALS + output().range_ids + batch;
}

// The entries of the drawn list that this dispatch reads: those from the front, and all.
struct Walk {
    early: u32,
    entries: u32,
}

fn walk() -> Walk {
    let early = select(0u, entry_count(drawn(), 0u), holds(output().written, 0u));
    return Walk(early, early + select(0u, entry_count(drawn(), 1u), holds(output().written, 1u)));
}

struct Survivor {
    // NONE for a deferred slot that stayed hidden.
    rank: u32,
    bin: u32,
    slot: u32,
    // The bits of a float.
    fade: u32,
}

fn load_survivor(path: Walk, index: u32) -> Survivor {
    let list = drawn();
    let phase = u32(index >= path.early);
    let at = entry_address(list, phase, index - phase * path.early);
    let entry = load_entry(at);
    var survivor = Survivor(entry.y, 0u, entry.x, bitcast<u32>(1.0f));
    if survivor.rank == NONE {
        return survivor;
    }
    if list.bin_scale != 0u {
        survivor.bin = entry.y >> firstTrailingBit(list.bin_scale);
        survivor.rank &= list.bin_scale - 1u;
    } else if has_picks(list) {
        let pick = load_entry(at + list.queue_size);
        survivor.bin = pick.x;
        survivor.fade = pick.y;
    } else {
        survivor.bin = load_info(entry.x) & SLOT_BIN;
    }
    if phase != 0u && holds(output().held, 0u) {
        survivor.rank += load_counter(bin_counter(list, survivor.bin, 0u));
    }
    return survivor;
}

// `fade` is the bits of a float.
fn write_list_entry(index: u32, slot: u32, fade: u32) {
    let value = user_value(slot);
    if output().fades == 0u {
        write_instance(index, value);
    } else if index < output().instances_room {
        instances.at[output().instances_skip + index * 2u] = value;
        instances.at[output().instances_skip + index * 2u + 1u] = fade;
    }
}

// The batches of a bin are the parts of one mesh, so they share one region of the list.
fn write_instance_list(threads: Stride) {
    let path = walk();
    for (var i = threads.first; i < path.entries; i += threads.step) {
        let survivor = load_survivor(path, i);
        if survivor.rank != NONE {
            write_list_entry(load_bin(survivor.bin).list_offset + survivor.rank, survivor.slot, survivor.fade);
        }
    }
}

// The rest is for the compact forms, once `place_draws` has run.
fn first_draw(index: u32, batch: BatchRow) -> u32 {
    return first_command(batch.range) + load_scratch(batch_address(index));
}

// Command n draws entry n of the list.
fn write_instance_command(command: u32, batch: BatchRow, slot: u32) {
    var own = batch;
    own.vertex_offset += vertex_offset_of(slot);
    write_command(command, own, 1u, command);
}

fn write_draw_map(command: u32, first_instance: u32, batch: u32) {
    if command < output().draw_map_room {
        draw_map.at[output().draw_map_skip + command * 2u] = first_instance;
        draw_map.at[output().draw_map_skip + command * 2u + 1u] = batch;
    }
}

fn range_of(command: u32) -> u32 {
    var low = 0u;
    var high = output().range_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if first_command(load_range_row(middle).id) <= command {
            low = middle;
        } else {
            high = middle;
        }
    }
    return load_range_row(low).id;
}

// A host without a count buffer draws every command of a range, so those past the packed ones must draw nothing.
fn blank_unused_commands(threads: Stride) {
    for (var command = threads.first; command < output().blank_commands; command += threads.step) {
        let range = range_of(command);
        let first = first_command(range);
        if command - first >= fitting(first, load_scratch(range_total_address(range)), output().commands_room) {
            write_command(command, BatchRow(), 0u, 0u);
        }
    }
}
