// Writes an output's statistics straight to memory that the CPU reads, which saves a copy and its barrier.

@group(0) @binding(auto) var<storage, read_write> report: Words;

var<workgroup> most_needed: atomic<u32>;

// Every thread of a reporting workgroup calls this once.
fn write_report(invocation: Invocation, room_needed: u32) {
    if invocation.lane == 0u {
        atomicStore(&most_needed, 0u);
    }
    if invocation.group.x == 0u && invocation.lane < COUNT_TOTALS {
        report.at[invocation.lane] = counters.at[total_counter(invocation.lane)];
    }
    workgroupBarrier();
    atomicMax(&most_needed, room_needed);
    workgroupBarrier();
    if invocation.lane == 0u {
        report.at[REPORT_PARTS + invocation.group.x] = atomicLoad(&most_needed);
    }
}
