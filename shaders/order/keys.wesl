// Makes the keys of a sort, and reads them once they are in order.

import package::common::bindings::{cameras, constants, first_record, sort_keys};
import package::common::lists::{add_to_counter, load_counter};
import package::common::maths::bounded_length;
import package::common::occlusion::ordered;
import package::common::scene::{Instance, offset_from};
import package::instances::layouts::FADE_STEPS;
import package::meshlets::layouts::SPAN;
import package::meshlets::visits::{VISIT_LENGTH_SHIFT, VISIT_SLOT, Visit};
import super::digits::{count_digit, digit_counts, digit_of, rows_for};
import super::layouts::{IN_PLAIN_TILES, IN_SECOND_HALF, MARKS_SHIFT, PLAIN_TILE_SHIFT, TUNED_TILE_SHIFT};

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

// The counts of the first pass start their buffer, after a bit for each place.
fn write_key(place: u32, key: vec4<u32>) {
    let room = constants.sort_room;
    if place < room {
        sort_keys.at[select(0u, room, (constants.progress & IN_SECOND_HALF) != 0u) + place] = key;
        let shift = select(TUNED_TILE_SHIFT, PLAIN_TILE_SHIFT, (constants.progress & IN_PLAIN_TILES) != 0u);
        count_digit(rows_for(room, MARKS_SHIFT) * 32u, place >> shift, digit_of(key, constants.progress));
    }
}

// For a sort with gaps between its keys. Their places then settle the ties, which saves the passes for those.
fn write_marked_key(place: u32, key: vec4<u32>) {
    atomicOr(&digit_counts.at[place / 32u], 1u << (place % 32u));
    write_key(place, key);
}

// The sorted keys start their buffer.
fn sorted_count() -> u32 {
    return min(load_counter(constants.sort_counter), constants.sort_room);
}

// How many have a first word under `word`.
fn keys_under(count: u32, word: u32) -> u32 {
    var low = 0u;
    var high = count;
    while low < high {
        let middle = (low + high) / 2u;
        if sort_keys.at[middle].x < word {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// The key of a draw that goes back to front. `src/chain/order/keys.rs` knows where the fields of each key are.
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
