//! What goes wrong around the library in someone else's process.

mod attach;
mod heap;
mod self_test;
mod soak;
mod threads;
