//! The least time that a row could take on an H100: its bytes at full bandwidth, and a wait for each dependent dispatch.

use crate::rows::Task;
use crate::setup::Measurement;
use crate::shapes::Shape;

const BYTES_PER_MICROSECOND: f64 = 3.2e6;
const US_PER_DISPATCH: f64 = 2.1;

/// A sphere read, and a list entry written.
const BYTES_PER_INSTANCE_DRAWN: usize = 16 + 4;
/// An entry of the queue read, and one of the list written.
const BYTES_PER_INSTANCE_REUSED: usize = 8 + 4;
/// A list entry. The bounds are a mesh's, which its instances share.
const BYTES_PER_MESHLET_DRAWN: usize = 8;
/// A sphere and a cone.
const BYTES_PER_MESHLET_READ: usize = 32;
/// A transform read, and a sphere written.
const BYTES_PER_MOVE: usize = 48 + 16;

/// One in each of the two phases.
const MESHLET_DISPATCHES: u32 = 2;
/// In each of the two phases, one to make the keys and one to sort.
const ORDER_DISPATCHES: u32 = 4;

pub struct Floor {
    pub bytes: usize,
    pub dispatches: u32,
}

impl Floor {
    pub fn of(task: Task, measured: &Measurement, screen: [u32; 2]) -> Self {
        let drawn: usize = measured.ours.drawn.iter().chain(&measured.ours.casters).sum();
        let frame = Self::pyramid(screen).and(0, 2);
        let (instances, meshlets) = (drawn * BYTES_PER_INSTANCE_DRAWN, drawn * BYTES_PER_MESHLET_DRAWN);
        match task {
            Task::Pyramid(size) => Self::pyramid(size),
            // To count, to place the lists, to write them, and one before and after.
            Task::Spots(_) => Self { bytes: instances, dispatches: 5 },
            Task::Meshlets(_) => Self { bytes: meshlets, dispatches: MESHLET_DISPATCHES },
            Task::Lod(_) | Task::StreamedLod(_) | Task::Chain(_) | Task::Shaped(_, Shape::SmallMeshes) => {
                frame.and(meshlets, MESHLET_DISPATCHES)
            }
            Task::Shaped(_, Shape::HugeMesh) => {
                frame.and(meshlets + drawn * BYTES_PER_MESHLET_READ, MESHLET_DISPATCHES)
            }
            Task::StableMeshlets(_) => frame.and(meshlets, MESHLET_DISPATCHES + ORDER_DISPATCHES),
            Task::Ordered(..) => frame.and(instances, ORDER_DISPATCHES),
            Task::Moving(_, motion) => {
                let moved = (measured.instances as f32 * motion.share()) as usize;
                frame.and(instances + moved * BYTES_PER_MOVE, 2)
            }
            // The outputs are written again in each phase.
            Task::Still(_) => Self { bytes: drawn * BYTES_PER_INSTANCE_REUSED, dispatches: 2 },
            _ => frame.and(instances, 0),
        }
    }

    pub fn us(&self) -> f64 {
        self.bytes as f64 / BYTES_PER_MICROSECOND + f64::from(self.dispatches) * US_PER_DISPATCH
    }

    /// The depth is read, and the levels from a sixteenth of its size down are written.
    fn pyramid([width, height]: [u32; 2]) -> Self {
        let depth = 4 * width as usize * height as usize;
        Self { bytes: depth + depth / 12, dispatches: 1 }
    }

    fn and(self, bytes: usize, dispatches: u32) -> Self {
        Self { bytes: self.bytes + bytes, dispatches: self.dispatches + dispatches }
    }
}
