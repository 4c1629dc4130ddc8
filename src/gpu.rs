//! The constants and structs of `shaders/lib/layouts.wgsl`, which documents them.

#![allow(dead_code, reason = "some are used by the kernels alone")]

include!(concat!(env!("OUT_DIR"), "/layouts.rs"));
