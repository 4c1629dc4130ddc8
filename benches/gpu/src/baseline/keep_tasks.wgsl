// Makes tasks of each visible instance. One that was kept early may have more meshlets to show late.

struct TaskGrid {
    count: atomic<u32>,
    // The arguments of a dispatch.
    columns: u32,
    rows: atomic<u32>,
    layers: u32,
}

@group(0) @binding(2) var<storage, read_write> was_visible: array<u32>;
@group(0) @binding(3) var<storage, read_write> tasks: array<Task>;
@group(0) @binding(4) var<storage, read_write> grid: TaskGrid;

fn keep(slot: u32, mesh: Mesh, kept_early: bool) {
    let count = (mesh.meshlet_count + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE;
    let first = atomicAdd(&grid.count, count);
    grid.columns = TASKS_PER_ROW;
    atomicMax(&grid.rows, (first + count + TASKS_PER_ROW - 1u) / TASKS_PER_ROW);
    grid.layers = 1u;
    for (var task = 0u; task < count; task++) {
        let meshlet = task * WORKGROUP_SIZE;
        let bit = slot * mesh.meshlet_count + meshlet;
        tasks[first + task] = Task(slot, meshlet, mesh.meshlet_count - meshlet, bit, u32(kept_early));
    }
}
