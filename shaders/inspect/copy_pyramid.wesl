// Writes one level of a pyramid to the host's buffer, as rows of depths.

import package::common::bindings::destination;
import package::common::layouts::NARROW;
import package::common::maths::stride;
import package::common::occlusion::{load_texel, texel_index, unordered};
import package::pyramid::depth_curve::depth_of_key;
import super::layouts::CopyPyramidConstants;

var<immediate> constants: CopyPyramidConstants;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let size = constants.size;
    for (var i = threads.first; i < size.x * size.y; i += threads.step) {
        let key = unordered(load_texel(texel_index(constants.shape, constants.level, vec2(i % size.x, i / size.x))));
        destination.at[constants.skip + i] = bitcast<u32>(depth_of_key(key, constants.key_sign, constants.curve));
    }
}
