// Picks the discrete LOD of each survivor, or the two that it is fading between. The picks are a list of their own.
//
// DISJOINT `last_lods`: one thread takes each slot.

import package::common::bindings::{Words, cameras, constants, first_record, view};
import package::common::camera::{accepted_error, camera_count, select_camera, this_camera};
import package::common::layouts::{COARSER_SHIFT, COUNT_DEFERRED, COUNT_EARLY, COUNT_LATE, DETAIL_BY_SIZE, DETAIL_FADES,
    NARROW, NONE, SLOT_BIN, WIDE, DetailRow};
import package::common::lists::{add_to_counter, bin_counter, claim_ranks, drawn, entry_address, entry_count, entry_slot,
    publish_ranks, reset_ranks, resolve_rank, store_entry, survivors};
import package::common::maths::{bounded_length, stride};
import package::common::scene::{Instance, greatest_scale, load_detail, load_info, load_instance, offset_from};
import super::layouts::{FADE_STEPS, STAMP_SHIFT};

var<storage, read_write> last_lods: Words;

struct Choice {
    // NONE if there is nothing to draw.
    slot: u32,
    bin: u32,
    // The finer LOD that is fading out, or NONE, and the share that it has lost.
    fading_bin: u32,
    lost: f32,
}

fn threshold_for_camera(instance: Instance, scale: f32, by_size: bool) -> f32 {
    let camera = &cameras[this_camera()];
    let detail = camera.detail;
    let offset = offset_from(instance, detail.eye.high, detail.eye.low, camera.projection.lowest);
    let distance = bounded_length(offset + instance.linear * instance.bounds.center);
    if by_size {
        return accepted_error(detail, distance) * detail.size_scale / scale;
    }
    return accepted_error(detail, distance - instance.bounds.radius * scale) / scale;
}

// The greatest threshold that the instance's LOD may have.
fn accepted_threshold(slot: u32, info: u32, by_size: bool) -> f32 {
    let instance = load_instance(slot, info);
    let scale = greatest_scale(instance.linear);
    // The first camera is apart, so that its numbers are read from a fixed place.
    select_camera(0u);
    var accepted = threshold_for_camera(instance, scale, by_size);
    for (var i = 1u; i < camera_count(); i++) {
        select_camera(i);
        accepted = min(accepted, threshold_for_camera(instance, scale, by_size));
    }
    return accepted;
}

fn threshold_of(finest: DetailRow, lod: u32) -> f32 {
    return load_detail(finest.next_bin + lod - 1u).threshold;
}

fn coarsest_under(finest: DetailRow, accepted: f32) -> u32 {
    var lod = 0u;
    while lod < (finest.shape >> COARSER_SHIFT) && threshold_of(finest, lod + 1u) < accepted {
        lod++;
    }
    return lod;
}

// Hysteresis only ever holds on to a finer LOD, so the error stays within what was asked. LODs are stored counted from
// the coarsest, since the finest of a streamed mesh comes and goes.
fn with_hysteresis(slot: u32, finest: DetailRow, accepted: f32, lod: u32) -> u32 {
    let coarsest = finest.shape >> COARSER_SHIFT;
    let stored = last_lods.at[slot] - ((view().lod_stamp - 1u) << STAMP_SHIFT);
    let last = select(NONE, coarsest - min(stored, coarsest), (stored >> STAMP_SHIFT) == 0u);
    var held = lod;
    if last < lod {
        held = max(last, coarsest_under(finest, accepted / (1.0 + cameras[first_record()].detail.hysteresis)));
    }
    last_lods.at[slot] = (view().lod_stamp << STAMP_SHIFT) | (coarsest - held);
    return held;
}

fn choose(index: u32) -> Choice {
    let slot = entry_slot(entry_address(survivors(), constants.phase, index));
    if slot == NONE {
        return Choice(NONE, NONE, NONE, 1.0);
    }
    let info = load_info(slot);
    var choice = Choice(slot, info & SLOT_BIN, NONE, 1.0);
    let finest = load_detail(choice.bin);
    let coarsest = finest.shape >> COARSER_SHIFT;
    if coarsest == 0u {
        return choice;
    }

    let accepted = accepted_threshold(slot, info, (finest.shape & DETAIL_BY_SIZE) != 0u);
    var lod = coarsest_under(finest, accepted);
    let fade = cameras[first_record()].detail.fade;
    if fade > 0.0 && (finest.shape & DETAIL_FADES) != 0u {
        if lod != 0u {
            let start = threshold_of(finest, lod);
            var end = start * (1.0 + fade);
            if lod < coarsest {
                end = min(end, threshold_of(finest, lod + 1u));
            }
            if accepted < end {
                choice.fading_bin = select(finest.next_bin + lod - 2u, choice.bin, lod == 1u);
                let steps = round((accepted - start) / (end - start) * FADE_STEPS);
                choice.lost = clamp(steps, 1.0, FADE_STEPS - 1.0) / FADE_STEPS;
            }
        }
    } else if view().lod_stamp != 0u {
        lod = with_hysteresis(slot, finest, accepted, lod);
    }
    choice.bin = select(finest.next_bin + lod - 1u, choice.bin, lod == 0u);
    return choice;
}

fn pick_count(choice: Choice) -> u32 {
    return u32(choice.bin != NONE) + u32(choice.fading_bin != NONE);
}

// Returns the index of the first. Every late pick is drawn, so it counts as both deferred and late.
fn reserve_picks(count: u32) -> u32 {
    if constants.phase == 0u {
        return add_to_counter(drawn().counters + COUNT_EARLY, count);
    }
    add_to_counter(drawn().counters + COUNT_LATE, count);
    return add_to_counter(drawn().counters + COUNT_DEFERRED, count);
}

fn write_pick(index: u32, slot: u32, rank: u32, bin: u32, fade: f32) {
    let at = entry_address(drawn(), constants.phase, index);
    store_entry(at, slot, rank);
    store_entry(at + drawn().queue_size, bin, bitcast<u32>(fade));
}

fn write_picks(first: u32, choice: Choice, rank: u32, fading_rank: u32) {
    if choice.fading_bin != NONE {
        write_pick(first, choice.slot, rank, choice.bin, -choice.lost);
        write_pick(first + 1u, choice.slot, fading_rank, choice.fading_bin, 1.0 - choice.lost);
    } else if choice.bin != NONE {
        write_pick(first, choice.slot, rank, choice.bin, 1.0);
    }
}

fn take_rank(bin: u32) -> u32 {
    if bin == NONE {
        return 0u;
    }
    return add_to_counter(bin_counter(drawn(), bin, constants.phase), 1u);
}

// A thread a survivor.
@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let count = entry_count(survivors(), constants.phase);
    for (var i = threads.first; i < count; i += threads.step) {
        let choice = choose(i);
        if choice.bin != NONE {
            write_picks(reserve_picks(pick_count(choice)), choice, take_rank(choice.bin), take_rank(choice.fading_bin));
        }
    }
}

var<workgroup> entries: u32;
var<workgroup> picked: atomic<u32>;
var<workgroup> first_pick: u32;

// A workgroup adds to each counter once.
@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    if thread == 0u {
        entries = entry_count(survivors(), constants.phase);
        atomicStore(&picked, 0u);
    }
    reset_ranks(thread);
    let count = workgroupUniformLoad(&entries);

    for (var start = workgroup_id.x * WIDE; start < count; start += workgroups.x * WIDE) {
        var choice = Choice(NONE, NONE, NONE, 1.0);
        if start + thread < count {
            choice = choose(start + thread);
        }
        var claims = vec2(0u);
        if choice.bin != NONE {
            claims.x = claim_ranks(drawn(), choice.bin, constants.phase, 1u);
        }
        if choice.fading_bin != NONE {
            claims.y = claim_ranks(drawn(), choice.fading_bin, constants.phase, 1u);
        }
        let index = atomicAdd(&picked, pick_count(choice));
        workgroupBarrier();

        publish_ranks(drawn(), thread, constants.phase);
        if thread == WIDE - 1u {
            first_pick = reserve_picks(atomicExchange(&picked, 0u));
        }
        workgroupBarrier();

        write_picks(first_pick + index, choice, resolve_rank(claims.x), resolve_rank(claims.y));
        workgroupBarrier();

        reset_ranks(thread);
        workgroupBarrier();
    }
}
