//! Properties that tell when they are set. Borrowing every node in every frame would cost a system call each.

use godot::{
    meta::GodotConvert,
    register::property::{Export, Var},
};
use std::sync::atomic::{AtomicU64, Ordering};

static REVISION: AtomicU64 = AtomicU64::new(0);

/// It changes when a setting of any node does.
pub fn revision() -> u64 {
    REVISION.load(Ordering::Relaxed)
}

pub fn note_change() {
    REVISION.fetch_add(1, Ordering::Relaxed);
}

#[derive(Clone, Copy, Default)]
pub struct Setting<T>(pub T);

impl<T: GodotConvert> GodotConvert for Setting<T> {
    type Via = T::Via;
}

impl<T: Var> Var for Setting<T> {
    fn get_property(&self) -> Self::Via {
        self.0.get_property()
    }

    fn set_property(&mut self, value: Self::Via) {
        self.0.set_property(value);
        note_change();
    }
}

impl<T: Export> Export for Setting<T> {}
