// One level of the pyramid from the level below, for the plain kernel: a thread a texel.
//
// DISJOINT `pyramid`: it reads one level, and writes the next.

import package::common::bindings::pyramid;
import package::common::layouts::{NONE, TEXEL_SHIFT};
import package::common::occlusion::{load_texel, texel_index};
import super::layouts::PyramidConstants;

var<immediate> constants: PyramidConstants;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let below = constants.level - 1u;
    let last = constants.last_pixel >> vec2(TEXEL_SHIFT + below);
    if any(id.xy * 2u > last) {
        return;
    }
    var key = NONE;
    for (var i = 0u; i < 4u; i++) {
        key = min(key, load_texel(texel_index(constants.shape, below, min(id.xy * 2u + vec2(i & 1u, i >> 1u), last))));
    }
    atomicStore(&pyramid.at[texel_index(constants.shape, constants.level, id.xy)], key);
}
