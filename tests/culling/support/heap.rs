//! The process's allocator, which counts for each thread and can be made to refuse.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};

/// Smaller allocations are not sized by the input.
const LARGE: usize = 128 << 10;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    /// While large allocations are refused, the sizes that have been once, and then zeros.
    static REFUSED: RefCell<Option<[usize; 256]>> = const { RefCell::new(None) };
}

fn grants(size: usize, more: isize) -> bool {
    let refuse = |refused: &mut [usize; 256]| {
        let place = refused.iter_mut().find(|it| [0, size].contains(it));
        place.is_some_and(|place| std::mem::replace(place, size) == 0)
    };
    let is_granted = size < LARGE || more < 0 || !REFUSED.with_borrow_mut(|it| it.as_mut().is_some_and(refuse));
    ALLOCATIONS.set(ALLOCATIONS.get() + 1);
    LIVE_BYTES.set(LIVE_BYTES.get() + if is_granted { more } else { 0 });
    is_granted
}

struct Heap;

// SAFETY: it is the system's allocator or null, and counting does not allocate.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let is_granted = grants(layout.size(), layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        if is_granted { unsafe { System.alloc(layout) } } else { std::ptr::null_mut() }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let is_granted = grants(size, size as isize - layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        if is_granted { unsafe { System.realloc(pointer, layout, size) } } else { std::ptr::null_mut() }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static HEAP: Heap = Heap;

/// How many this thread has made.
pub fn allocations() -> u64 {
    ALLOCATIONS.get()
}

/// What this thread has allocated, less what it has freed.
pub fn live_bytes() -> isize {
    LIVE_BYTES.get()
}

/// For the test's own work inside a call of the library.
pub fn uncounted(call: impl FnOnce()) {
    let before = ALLOCATIONS.get();
    call();
    ALLOCATIONS.set(before);
}

/// Runs `call` with each size of large allocation refused once.
pub fn starved<T>(call: impl FnOnce() -> T) -> T {
    REFUSED.set(Some([0; _]));
    let value = call();
    REFUSED.set(None);
    value
}
