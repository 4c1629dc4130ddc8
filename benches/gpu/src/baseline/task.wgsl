// A workgroup's worth of one instance's meshlets.
struct Task {
    slot: u32,
    first_meshlet: u32,
    meshlet_count: u32,
    // Of the meshlets' visibility.
    first_bit: u32,
    kept_early: u32,
}

// One row of workgroups would not hold the tasks of a large scene.
const TASKS_PER_ROW = 64u;
