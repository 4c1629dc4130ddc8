//! The rows of the benchmark, and their targets.

/// What a row times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    /// The pyramid alone, from depth of this size.
    Pyramid([u32; 2]),
    /// A whole frame over this many instances, with empty depth.
    Open(u32),
    /// The same, with a wall across the screen.
    Wall(u32),
}

#[derive(Debug)]
pub struct Row {
    pub name: &'static str,
    pub task: Task,
    /// What the culling shaders of niagara (95f289b) take on an H100.
    pub peer_us: f64,
    /// How many times faster than the peer the library must be there.
    must: f64,
    /// How many times faster it aims to be.
    aim: f64,
}

pub static ROWS: [Row; 7] = [
    Row { name: "pyramid-1080p", task: Task::Pyramid([1920, 1080]), peer_us: 32.9, must: 4.0, aim: 6.0 },
    Row { name: "pyramid-4k", task: Task::Pyramid([3840, 2160]), peer_us: 62.3, must: 2.8, aim: 4.5 },
    Row { name: "12k-open", task: Task::Open(12_000), peer_us: 44.9, must: 2.0, aim: 3.0 },
    Row { name: "1m-open", task: Task::Open(1 << 20), peer_us: 163.5, must: 3.0, aim: 5.0 },
    Row { name: "1m-wall", task: Task::Wall(1 << 20), peer_us: 135.8, must: 3.5, aim: 6.0 },
    Row { name: "16m-open", task: Task::Open(1 << 24), peer_us: 1877.0, must: 4.0, aim: 10.0 },
    Row { name: "16m-wall", task: Task::Wall(1 << 24), peer_us: 1501.0, must: 25.0, aim: 60.0 },
];

impl Row {
    pub fn must_us(&self) -> f64 {
        self.peer_us / self.must
    }

    pub fn aim_us(&self) -> f64 {
        self.peer_us / self.aim
    }
}
