//! The counts of all nodes, in the debugger's monitors.

use crate::updates::Counts;
use godot::{
    classes::{Engine, Performance},
    prelude::*,
};
use parking_lot::Mutex;
use std::sync::Arc;

/// The frames from one sum to the next.
const INTERVAL: i32 = 8;

type Read = fn(&Counts) -> u32;

const MONITORS: [(&str, Read); 8] = [
    ("Cullis/Instances", |counts| counts.instances),
    ("Cullis/Drawn", |counts| counts.early + counts.late),
    ("Cullis/Drawn Late", |counts| counts.late),
    ("Cullis/Outside", |counts| counts.outside),
    ("Cullis/Too Far", |counts| counts.too_far),
    ("Cullis/Too Small", |counts| counts.too_small),
    ("Cullis/Hidden", |counts| counts.hidden),
    ("Cullis/Shadow Casters", |counts| counts.casters),
];

pub struct Monitors(Arc<Mutex<Counts>>);

impl Monitors {
    pub fn new() -> Self {
        let totals = Arc::<Mutex<Counts>>::default();
        for (name, read) in MONITORS {
            let totals = totals.clone();
            let callable = Callable::from_sync_fn("cullis_monitor", move |_| read(&totals.lock()));
            Performance::singleton().call("add_custom_monitor", vslice![name, callable]);
        }
        Self(totals)
    }

    pub fn update(&self, totals: impl FnOnce() -> Counts) {
        if Engine::singleton().get_frames_drawn() % INTERVAL == 0 {
            *self.0.lock() = totals();
        }
    }
}

impl Drop for Monitors {
    fn drop(&mut self) {
        MONITORS.iter().for_each(|(name, _)| Performance::singleton().remove_custom_monitor(*name));
    }
}
