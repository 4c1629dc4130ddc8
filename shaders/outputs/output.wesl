// The output that a dispatch writes, and the host's buffers. Those get plain stores only: they may be across the bus.

import package::bundles::views::own_output;
import package::common::bindings::{Words, first_record, first_shared, report};
import package::common::layouts::{COUNT_TOTALS, MAX_OUTPUTS, BatchRow};
import package::common::lists::load_counter;
import super::layouts::{PHASE_EARLY, REPORT_PARTS, OutputRecord};

var<uniform> outputs: array<OutputRecord, MAX_OUTPUTS>;
var<storage, read_write> commands: Words;
var<storage, read_write> instances: Words;
var<storage, read_write> counts: Words;
var<storage, read_write> draw_map: Words;

fn output() -> OutputRecord {
    @if(BUNDLED) return own_output(outputs[first_shared()]);
    @else return outputs[first_record()];
}

fn holds(phases: u32, phase: u32) -> bool {
    return (phases & (PHASE_EARLY << phase)) != 0u;
}

fn write_command(index: u32, batch: BatchRow, instance_count: u32, first_instance: u32) {
    let at = output().commands_skip + index * 5u;
    commands.at[at] = batch.index_count;
    commands.at[at + 1u] = instance_count;
    commands.at[at + 2u] = batch.first_index;
    commands.at[at + 3u] = batch.vertex_offset;
    commands.at[at + 4u] = first_instance & output().first_instance_mask;
}

fn write_instance(index: u32, value: u32) {
    if index < output().instances_room {
        instances.at[output().instances_skip + index] = value;
    }
}

const MAX_TASKS_ACROSS: u32 = 65535u;

// The workgroups of the host's that take so many entries: across, and in how many rows.
fn tasks_for(entries: u32) -> vec2<u32> {
    let tasks = (entries + output().entries_per_task - 1u) / output().entries_per_task;
    let rows = max((tasks + MAX_TASKS_ACROSS - 1u) / MAX_TASKS_ACROSS, 1u);
    return vec2((tasks + rows - 1u) / rows, rows);
}

var<workgroup> most_needed: atomic<u32>;

// Every thread of a reporting workgroup calls this once.
fn write_report(thread: u32, part: u32, room_needed: u32) {
    if thread == 0u {
        atomicStore(&most_needed, 0u);
    }
    if part == 0u && thread < COUNT_TOTALS {
        report.at[thread] = load_counter(thread);
    }
    workgroupBarrier();
    atomicMax(&most_needed, room_needed);
    workgroupBarrier();
    if thread == 0u {
        report.at[REPORT_PARTS + part] = atomicLoad(&most_needed);
    }
}
