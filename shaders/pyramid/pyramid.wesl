// Builds the Hi-Z pyramid from the host's depth.

import package::common::bindings::{pyramid, values};
import package::common::layouts::{NONE, TEXEL_SHIFT, TILE_LEVEL, TILE_WORDS, WIDE};
import package::common::maths::largest;
import package::common::occlusion::{ordered, pack_split, texel_index};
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

// The keys of the four pixels around a corner: the upper two, and then the lower.
fn keys_around(corner: vec2<u32>) -> vec4<f32> {
    let at = vec2<f32>(constants.origin + corner) * constants.inverse_size;
    return textureGather(0, depth, depth_sampler, at).wzxy * constants.key_sign;
}

// Of its farthest sample.
fn pixel_key(at: vec2<u32>) -> f32 {
    let pixel = min(at, constants.last_pixel);
    var key = load_depth(pixel, 0u) * constants.key_sign;
    @if(MULTISAMPLED)
    for (var index = 1u; index < constants.samples; index++) {
        key = min(key, load_depth(pixel, index) * constants.key_sign);
    }
    return key;
}

fn row_keys(at: vec2<u32>) -> vec4<f32> {
    return vec4(pixel_key(at), pixel_key(at + vec2(1u, 0u)), pixel_key(at + vec2(2u, 0u)),
        pixel_key(at + vec2(3u, 0u)));
}

// The rows of the 4 x 4 pixels under a texel of level 0. Only Vulkan gathers: each engine's API declares a sampler in a
// way of its own, and on Direct3D 12 one takes a heap of 2,048, which Wine refuses.
fn texel_keys(first: vec2<u32>) -> mat4x4<f32> {
    @if(VULKAN && !MULTISAMPLED && !DEPTH_BUFFER)
    if all(first + 3u <= constants.last_pixel) {
        let a = keys_around(first + vec2(1u, 1u));
        let b = keys_around(first + vec2(3u, 1u));
        let c = keys_around(first + vec2(1u, 3u));
        let d = keys_around(first + vec2(3u, 3u));
        return mat4x4(vec4(a.xy, b.xy), vec4(a.zw, b.zw), vec4(c.xy, d.xy), vec4(c.zw, d.zw));
    }
    return mat4x4(row_keys(first), row_keys(first + vec2(0u, 1u)), row_keys(first + vec2(0u, 2u)),
        row_keys(first + vec2(0u, 3u)));
}

// The far pixels are those in this share of the texel's range of depth.
const FAR_SHARE: f32 = 0.125;

fn in_pyramid(key: f32) -> u32 {
    return ordered(decoded_key(key, constants.key_sign, constants.curve));
}

// Stores a texel of level 0 and its split, and returns the texel.
fn build_texel(texel: vec2<u32>) -> u32 {
    let keys = texel_keys(texel << vec2(TEXEL_SHIFT));
    let least = min(min(keys[0], keys[1]), min(keys[2], keys[3]));
    let most = max(max(keys[0], keys[1]), max(keys[2], keys[3]));
    let farthest = min(min(least.x, least.y), min(least.z, least.w));
    var near = max(largest(most.xyz), most.w);
    let bound = farthest + FAR_SHARE * (near - farthest);
    var far_pixels = 0u;
    for (var i = 0u; i < 16u; i++) {
        let key = keys[i / 4u][i % 4u];
        far_pixels |= select(1u << i, 0u, key > bound);
        near = select(near, min(near, key), key > bound);
    }
    let key = in_pyramid(farthest);
    let index = texel_index(constants.shape, 0u, texel);
    atomicStore(&pyramid.at[index], key);
    let split = pack_split(far_pixels, max(in_pyramid(near), key) - key);
    atomicStore(&pyramid.at[TILE_WORDS * constants.shape.tiles + index], split);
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

    let texel = tile * 16u + vec2(thread & 15u, thread >> 4u);
    var key = NONE;
    if all((texel << vec2(TEXEL_SHIFT)) <= constants.last_pixel) {
        key = build_texel(texel);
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
    if all((id.xy << vec2(TEXEL_SHIFT)) <= constants.last_pixel) {
        build_texel(id.xy);
    }
}
