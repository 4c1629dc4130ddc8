//! Keeps the GPU at its full clock.
//!
//! A GPU that has had little to do for some seconds, as while a large scene is made, drops to a quarter of it. Frames
//! of microseconds do not bring it back, so a burst of plain arithmetic does, for both sides alike.

use std::cell::Cell;
use std::time::{Duration, Instant};

use cullis_test_host::{Access, Binding, Gpu, Memory, vk};

const ARITHMETIC: &str = "
    @group(0) @binding(0) var<storage, read_write> result: f32;
    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3<u32>) {
        var x = f32(id.x);
        for (var i = 0; i < 16384; i++) { x = x * 0.999 + 1.0; }
        if x < 0.0 { result = x; }
    }";
const GROUPS: u32 = 4096;
/// For the first burst, which finds what full speed is, and at most for a later one.
const CALIBRATION: Duration = Duration::from_millis(800);
const PATIENCE: Duration = Duration::from_secs(3);
/// The clock does not fall this soon after it was seen to be full.
const TRUSTED_FOR: Duration = Duration::from_millis(100);
const TOLERANCE: f64 = 1.04;

thread_local! {
    /// The best time of the arithmetic, and when it last took about that.
    static FULL_SPEED: Cell<Option<(f64, Instant)>> = const { Cell::new(None) };
}

pub fn keep_up(gpu: &Gpu) {
    let known = FULL_SPEED.get();
    let is_software = gpu.properties().device_type == vk::PhysicalDeviceType::CPU;
    if is_software || known.is_some_and(|(_, seen)| seen.elapsed() < TRUSTED_FOR) {
        return;
    }
    let (kernel, result) = (gpu.kernel(ARITHMETIC), gpu.buffer(16, Memory::Device));
    let (start, mut best) = (Instant::now(), known.map_or(f64::MAX, |(best, _)| best));
    for round in 0.. {
        let Some(timestamps) = gpu.timestamps(2) else { return };
        gpu.run(|commands| {
            // One dispatch tells the speed, and it takes many to raise it.
            for _ in 0..if round == 0 { 0 } else { 30 } {
                commands.dispatch(&kernel, &[Binding::Buffer(result.all())], &[], [GROUPS, 1, 1]);
                commands.barrier(Access::ALL, Access::ALL);
            }
            commands.timestamp(&timestamps, 0);
            commands.dispatch(&kernel, &[Binding::Buffer(result.all())], &[], [GROUPS, 1, 1]);
            commands.barrier(Access::ALL, Access::ALL);
            commands.timestamp(&timestamps, 1);
        });
        let times = timestamps.read_us();
        let us = times[1] - times[0];
        best = best.min(us);
        if us <= TOLERANCE * best && (known.is_some() || start.elapsed() > CALIBRATION) {
            break;
        }
        if start.elapsed() > PATIENCE {
            eprintln!("cullis-bench: the GPU stays at {:.0}% of its speed", 100.0 * best / us);
            best = us;
            break;
        }
    }
    FULL_SPEED.set(Some((best, Instant::now())));
}
