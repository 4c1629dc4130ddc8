//! The rows of the benchmark, and their targets.

use crate::{building::Rival, cpu::Chore, crowd::Motion, figure::Figure, hosts::Host, order::Order, shapes::Shape};

/// What a row times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    /// The pyramid alone, from depth of this size.
    Pyramid([u32; 2]),
    /// A whole frame over this many instances, with empty depth.
    Open(u32),
    /// The same on the plain kernels.
    Plain(u32),
    /// The same on another backend. The baseline is the library on Vulkan.
    Hosted(u32, Host),
    /// The same, with a wall across the screen.
    Wall(u32),
    /// The meshlet passes alone, over this many balls in view.
    Meshlets(u32),
    /// A whole frame over this many instances of a dense model with cluster LOD, with empty depth.
    Lod(u32),
    /// The same with a quarter of the model's pages resident, and with requests. The value is its time over `Lod`'s.
    StreamedLod(u32),
    /// `Open`, with four cascades and six cube faces in the camera's early call. The baseline is eleven calls.
    Views(u32),
    /// 256 spot lights over the field, in one call. The baseline gives each buffers of its own.
    Spots(u32),
    /// A whole frame over this many instances, with empty depth and a sun's shadow view. A hundred of them are balls
    /// of a hundred meshlets, all in view, and the rest are those of `Open`.
    Chain(u32),
    /// `Open` over several numbers of batches. The value is the slowest over the fastest.
    Batches(u32),
    /// `Wall` with some instances moving, at first and after a long drift. The value is the slower over the still scene.
    Moving(u32, Motion),
    /// `Open`, with every transform rewritten by the host's compute in each frame. The value is the time.
    GpuMoving(u32),
    /// A whole frame of a scene that might be a cliff.
    Shaped(u32, Shape),
    /// `Open` from a fixed camera, declared unchanged. The baseline is the library when it is not told so.
    Still(u32),
    /// Not a time on the GPU. The number is of the row's largest scene.
    Cpu(u32, Chore),
    /// A drive through a city of this many pieces, really drawn. The value is the instances that the library draws,
    /// over those that own a pixel.
    City(u32),
    /// Camera cuts in that city. The value is the instances drawn after one, over those of a settled frame.
    Cut(u32),
    /// `Open` in an order. The baseline is the library with none.
    Ordered(u32, Order),
    /// A whole frame of `Meshlets` in stable order, likewise.
    StableMeshlets(u32),
    /// Building a dense model's meshlets with LOD, on the CPU.
    Build(Rival),
}

/// What the library must reach, and aims for.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// The most that it may take.
    Time { must_us: f64, aim_us: f64 },
    /// The most that the value of the row's [`Figure`] may be.
    AtMost { must: f64, aim: Option<f64> },
    /// The least that it may be.
    AtLeast { must: f64 },
    /// The row only tells a cost.
    None,
}

/// Its times are microseconds on an H100.
#[derive(Debug)]
pub struct Row {
    pub name: &'static str,
    pub task: Task,
    pub goal: Goal,
}

pub static ROWS: &[Row] = &[
    Row::timed("pyramid-1080p", Task::Pyramid([1920, 1080]), 5.5, 4.5),
    Row::timed("pyramid-4k", Task::Pyramid([3840, 2160]), 13.0, 10.0),
    Row::timed("12k-open", Task::Open(12_000), 19.0, 15.5),
    Row::timed("1m-open", Task::Open(1 << 20), 35.0, 25.0),
    Row::timed("1m-wall", Task::Wall(1 << 20), 29.0, 18.0),
    Row::timed("16m-open", Task::Open(1 << 24), 185.0, 100.0),
    Row::timed("16m-wall", Task::Wall(1 << 24), 36.0, 20.0),
    Row::timed("plain-1m-open", Task::Plain(1 << 20), 100.0, 60.0),
    Row::new("wgpu-12k-open", Task::Hosted(12_000, Host::Wgpu), Goal::None),
    Row::new("wgpu-1m-open", Task::Hosted(1 << 20, Host::Wgpu), Goal::None),
    Row::new("replay-12k-open", Task::Hosted(12_000, Host::Replay), Goal::None),
    Row::new("replay-1m-open", Task::Hosted(1 << 20, Host::Replay), Goal::None),
    Row::timed("meshlets-1m", Task::Meshlets(1 << 10), 27.0, 15.0),
    Row::timed("meshlets-16m", Task::Meshlets(1 << 14), 160.0, 95.0),
    Row::timed("lod-1m", Task::Lod(1 << 20), 130.0, 70.0),
    Row::new("streamed-lod-1m", Task::StreamedLod(1 << 20), Goal::AtMost { must: 1.25, aim: Some(1.05) }),
    Row::timed("full-chain", Task::Chain(12_000), 37.0, 25.0),
    Row::new("batches", Task::Batches(1 << 20), Goal::AtMost { must: 1.5, aim: Some(1.2) }),
    Row::new("moving", Task::Moving(1 << 20, Motion::Walk), Goal::AtMost { must: 2.0, aim: Some(1.3) }),
    Row::new("gpu-moving-1m", Task::GpuMoving(1 << 20), Goal::AtMost { must: 90.0, aim: Some(55.0) }),
    Row::timed("views", Task::Views(1 << 20), 75.0, 50.0),
    Row::timed("lights-256", Task::Spots(1 << 20), 45.0, 20.0),
    Row::new("city", Task::City(100_000), Goal::AtMost { must: 2.0, aim: None }),
    Row::new("cut", Task::Cut(100_000), Goal::AtMost { must: 3.0, aim: None }),
    Row::timed("stable-12k", Task::Ordered(12_000, Order::Stable), 48.0, 30.0),
    Row::timed("stable-1m", Task::Ordered(1 << 20, Order::Stable), 95.0, 55.0),
    Row::timed("front-to-back-1m", Task::Ordered(1 << 20, Order::FrontToBack), 180.0, 80.0),
    Row::new("back-to-front-12k", Task::Ordered(12_000, Order::BackToFront), Goal::None),
    Row::timed("stable-meshlets-1m", Task::StableMeshlets(1 << 10), 200.0, 90.0),
    Row::new("all-visible", Task::Shaped(1 << 20, Shape::AllVisible), Goal::None),
    Row::new("none-visible", Task::Shaped(1 << 20, Shape::NoneVisible), Goal::None),
    Row::new("one-point", Task::Shaped(1 << 20, Shape::OnePoint), Goal::None),
    Row::new("huge-mesh", Task::Shaped(1 << 20, Shape::HugeMesh), Goal::None),
    Row::new("small-meshes", Task::Shaped(1 << 20, Shape::SmallMeshes), Goal::None),
    Row::new("host-outputs", Task::Shaped(1 << 20, Shape::HostOutputs), Goal::None),
    Row::new("mixed-sizes", Task::Shaped(1 << 20, Shape::MixedSizes), Goal::None),
    Row::new("teleports", Task::Moving(1 << 20, Motion::Teleport), Goal::None),
    Row::new("still", Task::Still(1 << 20), Goal::None),
    Row::new("cpu-record", Task::Cpu(1 << 24, Chore::Record), Goal::AtMost { must: 1.2, aim: None }),
    Row::new("cpu-patch-range", Task::Cpu(1 << 20, Chore::PatchRange), Goal::AtMost { must: 6.0, aim: None }),
    Row::new("cpu-patch-scatter", Task::Cpu(1 << 20, Chore::PatchScatter), Goal::AtMost { must: 4.0, aim: None }),
    Row::new("cpu-churn", Task::Cpu(1 << 20, Chore::Churn), Goal::AtMost { must: 12.0, aim: None }),
    Row::new("cpu-stream", Task::Cpu(100_000, Chore::Stream), Goal::AtMost { must: 2.0, aim: None }),
    Row::new("cpu-commits", Task::Cpu(1 << 20, Chore::Commits), Goal::AtMost { must: 10.0, aim: None }),
    Row::new("cpu-lights", Task::Cpu(1 << 20, Chore::Lights), Goal::AtMost { must: 10.0, aim: None }),
    Row::new("lights-memory", Task::Cpu(1 << 20, Chore::LightsMemory), Goal::AtMost { must: 32.0, aim: None }),
    Row::new("memory", Task::Cpu(1 << 21, Chore::Memory), Goal::AtMost { must: 96.0, aim: None }),
    Row::new("build", Task::Build(Rival::ClodBuild), Goal::AtMost { must: 4.0, aim: None }),
    Row::new("build-threads", Task::Build(Rival::TwoThreads), Goal::AtLeast { must: 1.7 }),
];

impl Goal {
    /// `None` unless this is a goal for a figure.
    pub fn is_met_by(self, figure: &Figure) -> Option<bool> {
        match self {
            Self::AtMost { must, .. } => Some(figure.value <= must && figure.parts_hold()),
            Self::AtLeast { must } => Some(figure.value >= must && figure.parts_hold()),
            Self::Time { .. } | Self::None => None,
        }
    }
}

impl Task {
    pub fn baseline(self) -> Option<&'static str> {
        match self {
            Self::Pyramid(_) | Self::Open(_) | Self::Wall(_) | Self::Meshlets(_) => Some("flat"),
            Self::Plain(_) => Some("flat"),
            Self::Hosted(..) => Some("on Vulkan"),
            Self::Spots(_) => Some("own buffers"),
            Self::Still(_) => Some("not told"),
            Self::StreamedLod(_) => Some("all resident"),
            Self::Moving(..) | Self::Shaped(..) | Self::City(_) => Some("flat"),
            Self::Batches(_) | Self::Cpu(..) | Self::Cut(_) | Self::Build(_) => None,
            Self::Views(_) => Some("a call a view"),
            Self::Ordered(..) | Self::StableMeshlets(_) => Some("unordered"),
            Self::Lod(_) | Self::Chain(_) | Self::GpuMoving(_) => None,
        }
    }
}

impl Row {
    const fn new(name: &'static str, task: Task, goal: Goal) -> Self {
        Self { name, task, goal }
    }

    const fn timed(name: &'static str, task: Task, must_us: f64, aim_us: f64) -> Self {
        Self::new(name, task, Goal::Time { must_us, aim_us })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_goal_needs_the_value_and_every_condition() {
        let holds = |figure: Figure| Goal::AtMost { must: 2.0, aim: None }.is_met_by(&figure).unwrap();
        assert!(holds(Figure::new(1.0).with("told", 9.0).with_at_most("met", 0.0, 0.0)));
        assert!(!holds(Figure::new(3.0)));
        assert!(!holds(Figure::new(2.0).with_at_most("missed", 1.0, 0.0)));
        assert!(!holds(Figure::new(f64::NAN)));
        let reaches = |value| Goal::AtLeast { must: 2.0 }.is_met_by(&Figure::new(value)).unwrap();
        assert!(reaches(3.0) && !reaches(1.0) && !reaches(f64::NAN));
    }
}
