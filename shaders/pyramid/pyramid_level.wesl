// Two levels of the pyramid from the one below, for the plain kernel: a thread a texel of the upper one.
//
// DISJOINT `pyramid`: it reads one level, and writes the next two.

import package::common::bindings::pyramid;
import package::common::layouts::{NONE, TEXEL_SHIFT};
import package::common::occlusion::{load_texel, texel_index};
import super::layouts::PyramidConstants;

var<immediate> constants: PyramidConstants;

fn last_texel(level: u32) -> vec2<u32> {
    return constants.last_pixel >> vec2(TEXEL_SHIFT + level);
}

fn store(level: u32, texel: vec2<u32>, key: u32) {
    if level <= constants.level && all(texel <= last_texel(level)) {
        atomicStore(&pyramid.at[texel_index(constants.shape, level, texel)], key);
    }
}

fn load_quad(first: vec2<u32>) -> u32 {
    var key = NONE;
    for (var i = 0u; i < 4u; i++) {
        let texel = min(first + vec2(i & 1u, i >> 1u), last_texel(constants.from_level));
        key = min(key, load_texel(texel_index(constants.shape, constants.from_level, texel)));
    }
    return key;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let first = id.xy * 4u;
    let keys = vec4(load_quad(first), load_quad(first + vec2(2u, 0u)), load_quad(first + vec2(0u, 2u)),
        load_quad(first + 2u));
    for (var i = 0u; i < 4u; i++) {
        store(constants.from_level + 1u, id.xy * 2u + vec2(i & 1u, i >> 1u), keys[i]);
    }
    store(constants.from_level + 2u, id.xy, min(min(keys.x, keys.y), min(keys.z, keys.w)));
}
