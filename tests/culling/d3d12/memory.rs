//! The host's allocator.

use super::support::on_d3d12;
use crate::support::model::{Model, Place, cull};
use crate::support::target::{FORMS, Target};
use crate::support::{d3d12::*, *};
use cullis::{ErrorKind, HeapAllocation, HeapAllocator, HeapRequest};
use std::sync::{Arc, Mutex};

#[derive(Default)]
struct Ledger {
    requests: u64,
    /// The request to refuse, counted from 1.
    refuse: u64,
    /// Added to each offset.
    skew: u64,
    live: Vec<u64>,
}

/// A heap for each request, with the allocation past its start.
struct Allocator(ID3D12Device, Arc<Mutex<Ledger>>);

// SAFETY: each allocation has a heap to itself.
unsafe impl HeapAllocator for Allocator {
    fn allocate(&mut self, &HeapRequest { size, alignment, heap_type, .. }: &HeapRequest) -> Option<HeapAllocation> {
        let (ledger, mut heap) = (&mut *self.1.lock().unwrap(), None);
        ledger.requests += 1;
        if ledger.requests == ledger.refuse {
            return None;
        }
        let desc = D3D12_HEAP_DESC {
            SizeInBytes: alignment + size,
            Properties: D3D12_HEAP_PROPERTIES { Type: heap_type, ..Default::default() },
            Flags: D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS,
            ..Default::default()
        };
        // SAFETY: the description outlives the call.
        unsafe { self.0.CreateHeap(&desc, &mut heap) }.unwrap();
        ledger.live.push(ledger.requests);
        Some(HeapAllocation { heap: heap?, offset: alignment + ledger.skew, handle: ledger.requests })
    }

    fn free(&mut self, allocation: HeapAllocation) {
        let live = &mut self.1.lock().unwrap().live;
        live.swap_remove(live.iter().position(|&it| it == allocation.handle).expect("a free of nothing"));
    }
}

/// Gives the rig a new context, once the last one has given back all that it took.
fn renew(rig: &mut Rig, ledger: &Arc<Mutex<Ledger>>, next: Ledger) {
    let allocator = Box::new(Allocator(rig.bridge().device.raw.clone(), ledger.clone()));
    rig.context = context(&rig.bridge().device, &Default::default(), Some(allocator));
    assert_eq!(std::mem::replace(&mut *ledger.lock().unwrap(), next).live, []);
}

#[test]
fn a_failure_at_any_allocation_is_followed_by_a_right_frame() {
    on_d3d12(Setup::default(), |rig| {
        let (ledger, mut taken) = (Arc::default(), Vec::new());
        for refuse in 1.. {
            renew(rig, &ledger, Ledger { refuse, ..Ledger::default() });
            let (mut model, mut failures) = (Model::mixed(rig, 30), 0);
            model.set_wall(false);
            model.scene.commit().unwrap();
            let target = Target::of_form(rig, &model.scene, FORMS[0]);
            rig.frame(|recorder| {
                let early = |commands: cullis::Commands| model.view.cull_early(&cull(&[target.output]), commands);
                let late = |commands: cullis::Commands| model.view.cull_late(Some(&model.depth.depth), commands);
                for stage in [&early as &dyn Fn(cullis::Commands) -> cullis::Result<()>, &late] {
                    if let Err(error) = stage(recorder.library()) {
                        assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
                        failures += 1;
                        stage(recorder.library()).unwrap();
                    }
                }
            });
            assert_eq!(target.draws(), model.expected(), "request {refuse}");
            taken.push(ledger.lock().unwrap().live.len());
            if failures == 0 {
                break;
            }
        }
        assert!(taken.len() > 10 && taken.iter().all(|&count| count == taken[0]), "{taken:?}");
        renew(rig, &ledger, Ledger::default());
    });
}

#[test]
fn memory_goes_back_to_the_host_once_its_frames_have_finished() {
    on_d3d12(Setup::default(), |rig| {
        let ledger = Arc::default();
        renew(rig, &ledger, Ledger::default());
        for _ in 0..3 {
            let mut model = Model::mixed(rig, 10);
            for count in [100, 300] {
                model.abandon();
                model.add(0, count, Place::mixed);
                model.check();
            }
            drop(model);
            rig.frame(|_| {});
            // What is left is the upload, report and readback memory of one frame.
            assert_eq!(ledger.lock().unwrap().live.len(), 3);
        }
        renew(rig, &ledger, Ledger::default());
    });
}

/// A list cannot be closed once a resource that it names is gone.
#[test]
fn abandoning_a_frame_frees_nothing() {
    on_d3d12(Setup::default(), |rig| {
        let ledger = Arc::default();
        renew(rig, &ledger, Ledger::default());
        let mut model = Model::mixed(rig, 10);
        model.add(0, 40_000, Place::mixed);
        model.check();
        // This upload uses little of the large chunk that the last one left.
        model.add(0, 1, Place::mixed);
        drop(model.record(&Default::default()));
        let live = || ledger.lock().unwrap().live.clone();
        let before = live();
        model.abandon_newest();
        assert_eq!(live(), before);
        model.check();
    });
}

#[test]
fn a_misaligned_allocation_is_refused_and_given_back() {
    on_d3d12(Setup::default(), |rig| {
        let ledger = Arc::default();
        renew(rig, &ledger, Ledger { skew: 256, ..Ledger::default() });
        let model = Model::mixed(rig, 3);
        let uploaded = rig.frame(|recorder| model.scene.upload(recorder.library()));
        crate::support::errors::refused(uploaded, ErrorKind::InvalidArgument, "misaligned");
        assert_eq!(ledger.lock().unwrap().live, []);
    });
}
