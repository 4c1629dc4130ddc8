// Makes the keys of a sort, and reads them once they are in order.

import package::common::bindings::{cameras, constants, first_record, sort_keys};
import package::common::lists::{add_to_counter, load_counter};
import package::common::maths::bounded_length;
import package::common::occlusion::ordered;
import package::common::scene::{Instance, offset_from};
import package::instances::layouts::FADE_STEPS;
import package::meshlets::layouts::SPAN;
import package::meshlets::visits::{VISIT_LENGTH_SHIFT, VISIT_SLOT, Visit};
import super::layouts::{FIRST_WAYS, WAYS};

// Grows with the distance from the eye to a point of an instance, or without perspective with its depth.
fn depth_key(instance: Instance, point: vec3<f32>) -> u32 {
    let camera = &cameras[first_record()];
    let eye = camera.eye;
    let sight = offset_from(instance, eye.high, eye.low, camera.projection.lowest) + instance.linear * point;
    return ordered(bounded_length(sight) * eye.is_point - dot(sight, eye.towards));
}

// Returns the index of the first.
fn reserve_keys(count: u32) -> u32 {
    return add_to_counter(constants.sort_counter, count);
}

fn write_key(index: u32, key: vec4<u32>) {
    if index < constants.sort_room {
        sort_keys.at[index] = key;
    }
}

struct Sorted {
    first: u32,
    count: u32,
}

// A pass that finds the keys in one run does nothing, so their number says which half they ended in.
fn sorted_keys() -> Sorted {
    let count = min(load_counter(constants.sort_counter), constants.sort_room);
    var half = 0u;
    for (var run = 1u; run < count; run *= select(WAYS, FIRST_WAYS, run == 1u)) {
        half ^= 1u;
    }
    return Sorted(half * constants.sort_room, count);
}

// How many have a first word under `word`.
fn keys_under(all: Sorted, word: u32) -> u32 {
    var low = 0u;
    var high = all.count;
    while low < high {
        let middle = (low + high) / 2u;
        if sort_keys.at[all.first + middle].x < word {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// The key of a draw that goes back to front.
const FADE_BITS: u32 = 17u;

struct SortedDraw {
    range: u32,
    slot: u32,
    batch: u32,
    fade: f32,
}

const RANGE_SHIFT: u32 = 15u;

// Range (17 bits), depth from far to near (32), slot (26), turn (15), batch (21) and fade (17). The turn keeps an
// instance's parts in their order, wherever their batches are.
fn pack_draw(draw: SortedDraw, depth: u32, turn: u32) -> vec4<u32> {
    let fade = u32((draw.fade + 1.0) * FADE_STEPS) - 1u;
    return vec4((draw.range << RANGE_SHIFT) | (~depth >> 17u), (~depth << 15u) | (draw.slot >> 11u),
        (draw.slot << 21u) | (turn << 6u) | (draw.batch >> (32u - FADE_BITS)), (draw.batch << FADE_BITS) | fade);
}

fn unpack_draw(key: vec4<u32>) -> SortedDraw {
    let fade = f32(key.w % (1u << FADE_BITS) + 1u) / FADE_STEPS - 1.0;
    let slot = ((key.y & 0x7fffu) << 11u) | (key.z >> 21u);
    return SortedDraw(key.x >> RANGE_SHIFT, slot, ((key.z & 63u) << (32u - FADE_BITS)) | (key.w >> FADE_BITS), fade);
}

// The key of a meshlet that has to be in order.
const BUCKET_SHIFT: u32 = 15u;

// Bucket (17 bits), depth (21), slot (26), id (32), then the meshlet's sphere (27) and the length of its span (5).
fn pack_meshlet(leaf: Visit, index: u32, bucket: u32, depth: u32, id: u32) -> vec4<u32> {
    let first = (bucket << BUCKET_SHIFT) | (depth >> 17u);
    return vec4(first, ((depth >> 11u) << VISIT_LENGTH_SHIFT) | leaf.slot, id,
        (leaf.first + index) * SPAN + leaf.length - 1u);
}

// A visit that starts at the meshlet, and so has only its first bit set.
fn unpack_meshlet(key: vec4<u32>, rank: u32) -> Visit {
    return Visit(key.y & VISIT_SLOT, (key.x >> BUCKET_SHIFT) & 1u, key.w / SPAN, key.w % SPAN + 1u, 1u, rank);
}
