// The early phase, tuned. A workgroup takes a chunk of slots and packs those that pass the sphere test, so that the
// box tests run on full subgroups. It then adds to each global counter once.

#include "lib/early.wgsl"
#include "lib/ranks.wgsl"

const CHUNK: u32 = WIDE * MAX_ROUNDS;

var<workgroup> candidates: array<u32, CHUNK>;
var<workgroup> candidate_count: atomic<u32>;
// The chunk's part of the queue, laid out like the queue, with claims for ranks.
var<workgroup> kept: array<vec2<u32>, CHUNK>;
var<workgroup> totals: array<atomic<u32>, COUNT_TOTALS>;
var<workgroup> totals_before: array<u32, COUNT_TOTALS>;

fn load_sphere(slot: u32, end: u32) -> vec4<f32> {
    if slot < end {
        return spheres.at[slot];
    }
    return vec4(RADIUS_FREE);
}

fn admit(slot: u32, sphere: vec4<f32>) {
    let verdict = judge_sphere(slot, sphere);
    if verdict == COUNT_EARLY {
        candidates[atomicAdd(&candidate_count, 1u)] = slot;
    } else if verdict == COUNT_LAYERS {
        atomicAdd(&totals[COUNT_LAYERS], 1u);
    }
}

// Each counter has a branch of its own: drivers merge a subgroup's adds only where the address is constant.
fn judge(slot: u32) {
    let info = attributes.at[slot * 2u];
    let verdict = judge_box(slot, info);
    if verdict == COUNT_EARLY {
        kept[atomicAdd(&totals[COUNT_EARLY], 1u)] = vec2(slot, claim_rank(info & SLOT_BIN, 0u));
    } else if verdict == COUNT_DEFERRED {
        kept[CHUNK - 1u - atomicAdd(&totals[COUNT_DEFERRED], 1u)] = vec2(slot, NONE);
    } else if verdict == COUNT_SIZE {
        atomicAdd(&totals[COUNT_SIZE], 1u);
    } else if verdict == COUNT_OCCLUSION {
        atomicAdd(&totals[COUNT_OCCLUSION], 1u);
    }
}

@compute @workgroup_size(WIDE)
fn main(invocation: Invocation) {
    let lane = invocation.lane;
    let chunk = WIDE * constants.rounds;
    for (var start = invocation.group.x * chunk; start < constants.slot_count; start += invocation.groups.x * chunk) {
        // All the loads are issued before the first is needed.
        let end = min(start + chunk, constants.slot_count);
        let slots = start + lane + WIDE * vec4(0u, 1u, 2u, 3u);
        let a = load_sphere(slots.x, end);
        let b = load_sphere(slots.y, end);
        let c = load_sphere(slots.z, end);
        let d = load_sphere(slots.w, end);

        reset_ranks(lane);
        if lane < COUNT_TOTALS {
            atomicStore(&totals[lane], 0u);
            atomicStore(&candidate_count, 0u);
        }
        workgroupBarrier();

        admit(slots.x, a);
        admit(slots.y, b);
        admit(slots.z, c);
        admit(slots.w, d);
        workgroupBarrier();

        let count = atomicLoad(&candidate_count);
        for (var i = lane; i < count; i += WIDE) {
            judge(candidates[i]);
        }
        workgroupBarrier();

        publish_ranks(lane, 0u);
        // The last lanes, whose rows are the likeliest to be empty.
        let which = WIDE - 1u - lane;
        if which < COUNT_TOTALS && atomicLoad(&totals[which]) != 0u {
            totals_before[which] = atomicAdd(&counters.at[total_counter(which)], atomicLoad(&totals[which]));
        }
        workgroupBarrier();

        for (var i = lane; i < atomicLoad(&totals[COUNT_EARLY]); i += WIDE) {
            queue.at[totals_before[COUNT_EARLY] + i] = vec2(kept[i].x, resolve_rank(kept[i].y));
        }
        for (var i = lane; i < atomicLoad(&totals[COUNT_DEFERRED]); i += WIDE) {
            queue.at[deferred_place(totals_before[COUNT_DEFERRED] + i)] = kept[CHUNK - 1u - i];
        }
        workgroupBarrier();
    }
    reset_next_counters(stride(invocation, WIDE));
}
