//! What a cull's outputs need of the passes that come before them.

#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// Something that the early stage defers would be drawn by the late one.
    pub can_defer: bool,
    /// Something would be lost without the late stage, even if nothing is deferred.
    pub late_stage: bool,
    /// Some output holds the late survivors alone.
    pub late_list: bool,
    /// Some output holds draws, and not only what is visible.
    pub draws: bool,
    pub sorted_instances: bool,
    pub instances_by_depth: bool,
    /// The most draws that an output sorts back to front.
    pub sorted_draws: u64,
    pub meshlets: Option<MeshletNeeds>,
}

#[derive(Clone, Copy, Debug)]
pub struct MeshletNeeds {
    /// The entries of the largest output, and the most that one phase can keep without overflowing any.
    pub largest: u32,
    pub most_kept: u64,
    /// Their group maps, a bit each, and whether each of those skips some group.
    pub maps: [u32; 2],
    pub all_skip: bool,
    pub sorted: bool,
    pub by_depth: bool,
    /// Some are drawn back to front, and wait for the late stage.
    pub held_back: bool,
    /// Some output is written in the late stage.
    pub late: bool,
    /// Each triangle needs a rank.
    pub triangles: bool,
}
