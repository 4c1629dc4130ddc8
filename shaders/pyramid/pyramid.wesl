// Builds the Hi-Z pyramid from the host's depth.

import package::common::bindings::{pyramid, values};
import package::common::layouts::{NONE, TEXEL_SHIFT, TILE_LEVEL, WIDE};
import package::common::occlusion::{ordered, texel_index};
import super::depth_curve::decoded_key;
import super::layouts::PyramidConstants;

var<immediate> constants: PyramidConstants;
@if(MULTISAMPLED) var depth: texture_multisampled_2d<f32>;
@else var depth: texture_2d<f32>;
var depth_sampler: sampler;

// The self-test has rows of floats in a buffer, since the library can make no image.
fn load_depth(pixel: vec2<u32>, sample_index: u32) -> f32 {
    @if(DEPTH_BUFFER) return bitcast<f32>(values.at[pixel.y * (constants.last_pixel.x + 1u) + pixel.x]);
    @elif(MULTISAMPLED) return textureLoad(depth, constants.origin + pixel, i32(sample_index)).x;
    @else return textureLoad(depth, constants.origin + pixel, 0).x;
}

// The keys of the four pixels around a corner.
fn keys_around(corner: vec2<u32>) -> vec4<f32> {
    let at = vec2<f32>(constants.origin + corner) * constants.inverse_size;
    return textureGather(0, depth, depth_sampler, at) * constants.key_sign;
}

// Of every sample of the 4 x 4 pixels under a texel of level 0. Only Vulkan gathers: each engine's API declares a
// sampler in a way of its own, and on Direct3D 12 one takes a heap of 2,048, which Wine refuses.
fn farthest_key(first: vec2<u32>) -> f32 {
    @if(VULKAN && !MULTISAMPLED && !DEPTH_BUFFER)
    if all(first + 3u <= constants.last_pixel) {
        let keys = min(
            min(keys_around(first + vec2(1u, 1u)), keys_around(first + vec2(3u, 1u))),
            min(keys_around(first + vec2(1u, 3u)), keys_around(first + vec2(3u, 3u))),
        );
        return min(min(keys.x, keys.y), min(keys.z, keys.w));
    }
    @if(MULTISAMPLED) let samples = constants.samples;
    @else let samples = 1u;
    var key = 3.0e38;
    for (var index = 0u; index < samples; index++) {
        for (var i = 0u; i < 16u; i++) {
            let pixel = min(first + vec2(i & 3u, i >> 2u), constants.last_pixel);
            key = min(key, load_depth(pixel, index) * constants.key_sign);
        }
    }
    return key;
}

var<workgroup> level_0: array<u32, 256>;
var<workgroup> level_2: array<u32, 16>;

fn store(tile: vec2<u32>, level: u32, within: vec2<u32>, key: u32) {
    atomicStore(&pyramid.at[texel_index(constants.shape, level, (tile << vec2(TILE_LEVEL - level)) + within)], key);
}

fn quad_0(at: u32) -> u32 {
    return min(min(level_0[at], level_0[at + 1u]), min(level_0[at + 16u], level_0[at + 17u]));
}

fn quad_2(at: u32) -> u32 {
    return min(min(level_2[at], level_2[at + 1u]), min(level_2[at + 4u], level_2[at + 5u]));
}

// The whole pyramid in one dispatch, a workgroup a tile of 64 x 64 pixels.
//
// A workgroup reduces its own levels in workgroup memory and folds its result into the levels above with atomicMin.
// No workgroup waits for another or reads what another wrote, so there is no serial tail, and nothing depends on
// memory being coherent within a dispatch. The price is that the upper levels must start out as NONE: there are two
// copies, and each build resets the one that the next will use.
@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let tile = workgroup_id.xy;

    let texel = vec2(thread & 15u, thread >> 4u);
    let first = (tile * 16u + texel) << vec2(TEXEL_SHIFT);
    var key = NONE;
    if all(first <= constants.last_pixel) {
        key = ordered(decoded_key(farthest_key(first), constants.key_sign, constants.curve));
        store(tile, 0u, texel, key);
    }
    level_0[thread] = key;
    workgroupBarrier();

    if thread < 64u {
        let within = vec2(thread & 7u, thread >> 3u);
        store(tile, 1u, within, quad_0(within.y * 32u + within.x * 2u));
    } else if thread < 80u {
        let within = vec2(thread & 3u, (thread >> 2u) & 3u);
        let at = within.y * 64u + within.x * 4u;
        key = min(min(quad_0(at), quad_0(at + 2u)), min(quad_0(at + 32u), quad_0(at + 34u)));
        level_2[thread - 64u] = key;
        store(tile, 2u, within, key);
    }
    workgroupBarrier();

    if thread < TILE_LEVEL {
        let within = vec2(thread & 1u, thread >> 1u);
        store(tile, 3u, within, quad_2(within.y * 8u + within.x * 2u));
    } else if thread <= constants.level {
        // From here up, the thread is the level.
        key = min(min(quad_2(0u), quad_2(2u)), min(quad_2(8u), quad_2(10u)));
        if thread == TILE_LEVEL {
            store(tile, TILE_LEVEL, vec2(0u), key);
        } else {
            atomicMin(&pyramid.at[texel_index(constants.shape, thread, tile >> vec2(thread - TILE_LEVEL))], key);
        }
    }

    let step = workgroups.x * workgroups.y * WIDE;
    for (var i = (tile.y * workgroups.x + tile.x) * WIDE + thread; i < constants.upper_size; i += step) {
        atomicStore(&pyramid.at[constants.next_upper + i], NONE);
    }
}

// Level 0 alone, a thread a texel. `pyramid_level` builds the rest.
@if(PLAIN) @compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let first = id.xy << vec2(TEXEL_SHIFT);
    if all(first <= constants.last_pixel) {
        let key = decoded_key(farthest_key(first), constants.key_sign, constants.curve);
        atomicStore(&pyramid.at[texel_index(constants.shape, 0u, id.xy)], ordered(key));
    }
}
