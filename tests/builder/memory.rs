//! A build's memory: how much it takes, and that it may run out anywhere. `tests/c/limits` covers meshoptimizer's.

use crate::support::shapes::*;
use cullis::{BuildAttribute, BuildDesc, ErrorKind, build_meshlets, build_meshlets_in_parallel};
use glam::Vec3;
use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

/// One thread's use of the heap.
#[derive(Clone, Copy)]
struct Heap {
    live: isize,
    peak: isize,
    /// How many more allocations succeed. After that, none does until all that is live has been freed.
    left: usize,
}

thread_local! {
    static HEAP: Cell<Heap> = const { Cell::new(Heap { live: 0, peak: 0, left: usize::MAX }) };
}

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: it passes each call on to the system's allocator, or fails it.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Heap { live, peak, left } = HEAP.get();
        if left == 0 && live > 0 {
            return std::ptr::null_mut();
        }
        let live = live + layout.size() as isize;
        HEAP.set(Heap { live, peak: peak.max(live), left: left.checked_sub(1).unwrap_or(usize::MAX) });
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HEAP.set(Heap { live: HEAP.get().live - layout.size() as isize, ..HEAP.get() });
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

fn watch<T>(allocations: usize, work: impl FnOnce() -> T) -> (T, Heap) {
    HEAP.set(Heap { live: 0, peak: 0, left: allocations });
    (work(), HEAP.replace(Heap { live: 0, peak: 0, left: usize::MAX }))
}

#[test]
fn memory_may_run_out_at_any_allocation() {
    let shape = Shape::joined([Shape::terrain(6, 1), Shape::ball(2), Shape::fan(20)]);
    let values = bytemuck::cast_slice(&shape.positions);
    let attributes = &[BuildAttribute { values, components: 3, weight: 1.0, ..BuildAttribute::default() }];
    let locked = BuildDesc { max_triangles: 16, lock_border: true, attributes, ..shape.desc(true) };
    let leafy = Shape::joined([Shape::terrain(3, 1).doubled(), Shape::crown(12)]);
    let leafy = BuildDesc { max_triangles: 16, foliage: true, ..leafy.desc(true) };
    for (desc, lends) in [(shape.desc(false), false), (locked, false), (leafy, true)] {
        let attempt = || match lends {
            true => build_meshlets_in_parallel(&desc, |_| true, |count, job| (0..count).rev().for_each(job)),
            false => build_meshlets(&desc, |_| true),
        };
        let (whole, heap) = watch(usize::MAX, attempt);
        let allocations = usize::MAX - heap.left;
        assert!(allocations > 30);
        for allowed in 1..allocations {
            let (failure, heap) = watch(allowed, || attempt().err().map(|error| error.kind()));
            assert_eq!((failure, heap.live), (Some(ErrorKind::OutOfMemory), 0), "after {allowed}");
        }
        assert!(watch(allocations, attempt).0.unwrap() == whole.unwrap());
    }
}

#[test]
fn awkward_meshes_take_memory_in_proportion_to_their_triangles() {
    let mut random = fastrand::Rng::with_seed(3);
    let points = Shape::grid(12, |_, _| Vec3::new(random.f32(), random.f32(), 0.0));
    let overlapping = Shape { indices: (0..9000).map(|_| random.u32(..169)).collect(), ..points };
    let slivers = Shape::grid(40, |x, y| Vec3::new(x as f32 + y as f32 * 0.001, x as f32, y as f32 * 0.001));
    let coincident = Shape { indices: [0, 1, 2].repeat(3000), ..Shape::fan(3) };
    let discs = Shape::joined((0..24).map(|at| Shape::fan(128).mapped(|point| point + Vec3::X * 3.0 * at as f32)));
    for (number, shape) in [Shape::fan(8000), discs, overlapping, slivers, coincident].iter().enumerate() {
        let (_, heap) = watch(usize::MAX, || build(&shape.desc(true)));
        let bytes = heap.peak as usize / shape.triangles().len();
        assert!(bytes < 3000, "shape {number} takes {bytes} bytes for each triangle");
    }
}
