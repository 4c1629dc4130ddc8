// The early phase of a scene that is mostly one source: it reads that, and culls all the slots. The reading waits for
// memory, and the tests run meanwhile.
//
// DISJOINT `attributes`: a thread writes only its own slot. Of others it reads only the user value, which none writes.
// DISJOINT `transforms`: a thread reads and writes only its own slot.
// DISJOINT `spheres`: likewise.

import package::common::bindings::{constants, spheres};
import package::common::layouts::WIDE;
import package::common::maths::stride;
import package::common::scene::load_info;
import package::upload::source::{Fetched, Sourced, fetch_slot, read_slot, source};
import super::queue::{CHUNK, keep, queue_chunk, reset_chunk, reset_next_counters};
import super::tests::{PASSED, test_instance, test_sphere_for_all};

fn take_slot(slot: u32, fetched: Fetched) {
    var read = Sourced();
    if slot - source().first_slot < source().count {
        read = read_slot(slot, fetched);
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
        // Slots go from the end, since what the host wrote last is still in the cache. Each is fetched while the one
        // before is tested.
        let end = min(start + CHUNK, work);
        var next = fetch_slot(work - 1u - min(start + thread, work - 1u));
        reset_chunk(thread);
        workgroupBarrier();

        for (var i = start + thread; i < end; i += WIDE) {
            let fetched = next;
            if i + WIDE < end {
                next = fetch_slot(work - 1u - i - WIDE);
            }
            take_slot(work - 1u - i, fetched);
        }
        workgroupBarrier();

        queue_chunk(thread, 0u);
    }
    reset_next_counters(stride(id, workgroups, WIDE));
}
