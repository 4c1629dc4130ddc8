//! The constants and structs of each `layouts.wesl` of `shaders/`, which documents them.

#![allow(dead_code, reason = "some are used by the kernels alone")]

include!(concat!(env!("OUT_DIR"), "/layouts.rs"));
