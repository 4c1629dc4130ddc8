//! What replay has of its own. That it culls as the others do is shown by each test that runs on it too.

mod support;

mod errors;
mod kernels;
mod memory;
mod read_backs;
