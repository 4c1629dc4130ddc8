// The batches form: a fixed command a batch, and the instance list.

#include "lib/draws.wgsl"
#include "lib/report.wgsl"

@compute @workgroup_size(NARROW)
fn main(invocation: Invocation) {
    let threads = stride(invocation, NARROW);
    if invocation.group.x < constants.reporters {
        write_report(invocation.lane, invocation.group.x, write_batches(Stride(threads.first, constants.reporters * NARROW)));
    }
    // From the other end, so that a short list is not left to the workgroups that are busy with commands.
    write_instance_list(Stride((invocation.groups.x - 1u - invocation.group.x) * NARROW + invocation.lane, threads.step));
}
