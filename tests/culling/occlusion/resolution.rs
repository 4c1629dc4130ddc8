//! Dynamic resolution: the viewport and the jitter change on every frame.

use crate::support::{scenes::doorway, *};
use cullis::{Allocation, ContextOptions, MemoryAllocator, MemoryRequest, View, ViewDesc};
use host::{Gpu, vk};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const MOST: [u32; 2] = [320, 192];

/// Calls `after` with the index of each frame.
fn vary_resolution(rig: &Rig, mut after: impl FnMut(usize)) {
    let (world, mut viewer) = doorway(rig);
    viewer.view =
        View::new(&world.scene, &ViewDesc { max_width: MOST[0], max_height: MOST[1], ..Default::default() }).unwrap();
    viewer.depth = rig.depth(Format::D32, MOST, 1);
    for (frame, scale) in [0.3, 0.31, 0.32, 0.5, 1.0, 0.4, 0.99, 0.63, 1.0, 0.35, 0.81].into_iter().enumerate() {
        let [width, height] = MOST.map(|most| (most as f32 * scale) as u32);
        let [x, y] = [(frame as f32 * 0.618).fract() - 0.5, (frame as f32 * 0.414).fract() - 0.5];
        let mut camera = camera(width, height);
        if frame % 2 == 0 {
            camera.projection[8] += 2.0 * x / width as f32;
            camera.projection[9] += 2.0 * y / height as f32;
        } else {
            (camera.viewport.x, camera.viewport.y) = (x, y);
        }
        viewer.cull.camera = camera;
        let culled = viewer.draw(&world);
        assert!(frame == 0 || culled.all == [0, 2], "frame {frame} has lost its history: {culled:?}");
        after(frame);
    }
}

#[test]
fn changing_resolution_keeps_the_history() {
    each_rig(|rig| vary_resolution(rig, |_| {}));
}

struct Counting(Gpu, Arc<AtomicU32>);

// SAFETY: each allocation is a memory object of its own, of the size and type that were asked for.
unsafe impl MemoryAllocator for Counting {
    fn allocate(&mut self, request: &MemoryRequest) -> Option<Allocation> {
        self.1.fetch_add(1, Relaxed);
        let device = self.0.device();
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(request.size).memory_type_index(request.memory_type);
        // SAFETY: the type is the device's, and is host-visible if a mapping is asked for.
        unsafe {
            let memory = device.allocate_memory(&info, None).ok()?;
            let map = || device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()).unwrap().cast();
            Some(Allocation { memory, offset: 0, mapped: request.mapped.then(map).unwrap_or_default(), handle: 0 })
        }
    }

    fn free(&mut self, allocation: &Allocation) {
        // SAFETY: it came from `allocate`, and the GPU has finished with it.
        unsafe { self.0.device().free_memory(allocation.memory, None) };
    }
}

#[test]
fn changing_resolution_allocates_nothing() {
    for plain_kernels in [false, true] {
        let count = Arc::new(AtomicU32::new(0));
        let setup = Setup { options: ContextOptions { plain_kernels, ..Default::default() }, ..Setup::default() };
        let rig = Rig::with_allocator(setup, |gpu| Some(Box::new(Counting(gpu.clone(), count.clone()))));
        vary_resolution(&rig, |frame| {
            let made = count.swap(0, Relaxed);
            assert_eq!(made != 0, frame == 0, "frame {frame} made {made} allocations; plain: {plain_kernels}");
        });
        rig.gpu.assert_clean();
    }
}
