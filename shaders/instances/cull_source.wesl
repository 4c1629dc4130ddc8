// The early phase of a scene that is mostly one source: it reads that, and culls all the slots. The reading waits for
// memory, and the tests run meanwhile.
//
// DISJOINT `attributes`: a thread reads and writes only its own slot.
// DISJOINT `transforms`: likewise.
// DISJOINT `spheres`: likewise.

import package::common::bindings::{constants, spheres};
import package::common::layouts::WIDE;
import package::common::maths::stride;
import package::common::scene::load_info;
import package::upload::source::{Sourced, read_slot, source};
import super::queue::{CHUNK, keep, queue_chunk, reset_chunk, reset_next_counters};
import super::tests::{PASSED, test_instance, test_sphere_for_all};

fn take_slot(slot: u32) {
    var read = Sourced();
    if slot - source().first_slot < source().count {
        read = read_slot(slot);
    }
    var sphere = read.fit.sphere;
    var info = read.info;
    if read.is_there {
        spheres.at[slot] = sphere;
    } else {
        sphere = spheres.at[slot];
        info = load_info(slot);
    }
    var verdict = test_sphere_for_all(slot, sphere);
    if verdict == PASSED {
        verdict = test_instance(slot, info, sphere);
    }
    keep(verdict, slot, info, slot, 0u);
}

@compute @workgroup_size(WIDE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let work = constants.slot_count;
    for (var start = workgroup_id.x * CHUNK; start < work; start += workgroups.x * CHUNK) {
        reset_chunk(thread);
        workgroupBarrier();

        for (var i = start + thread; i < min(start + CHUNK, work); i += WIDE) {
            // From the end, since what the host wrote last is still in the cache.
            take_slot(work - 1u - i);
        }
        workgroupBarrier();

        queue_chunk(thread, 0u);
    }
    reset_next_counters(stride(id, workgroups, WIDE));
}
