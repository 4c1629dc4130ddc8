// For a packed list: how many instances it holds of each bin, to be summed.

import package::common::bindings::{store_scratch, view};
import package::common::layouts::{NARROW, NONE};
import package::common::maths::stride;
import package::common::scene::load_bin;
import super::draws::visible_in;
import super::output::output;

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var bin = threads.first; bin < view().bin_count; bin += threads.step) {
        store_scratch(output().bin_counts + bin, select(visible_in(bin), 0u, load_bin(bin).first_batch == NONE));
    }
}
