//! Whether a device can hold a scene.

use cullis_test_host::{Gpu, vk};

use crate::{baseline::Baseline, options::Options};

/// The library's own, a view's, the outputs and the first upload.
const OUR_BYTES_PER_INSTANCE: u64 = 200;

/// Each of these gives the reason if the scene does not fit. The sides run in turn.
pub fn both(gpu: &Gpu, count: u32, options: &Options) -> Result<(), String> {
    ours(gpu, count, options).and_then(|()| if options.ours_only { Ok(()) } else { baseline(gpu, count) })
}

pub fn ours(gpu: &Gpu, count: u32, options: &Options) -> Result<(), String> {
    // If the context does not open, the row will say why.
    let most = crate::context::open(gpu, options, None).map_or(count, |context| context.info().max_instances);
    if count > most {
        return Err(format!("needs {count} instances; this device holds {most}"));
    }
    within("device memory", OUR_BYTES_PER_INSTANCE * u64::from(count), device_memory(gpu))
}

pub fn baseline(gpu: &Gpu, count: u32) -> Result<(), String> {
    let (binding, all) = Baseline::bytes_needed(count);
    within("a storage binding", binding, gpu.properties().limits.max_storage_buffer_range.into())?;
    within("device memory", 2 * all, device_memory(gpu))
}

fn device_memory(gpu: &Gpu) -> u64 {
    let heaps = gpu.memory_properties().memory_heaps_as_slice().iter();
    let local = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    local.map(|heap| heap.size).max().unwrap_or(0)
}

fn within(what: &str, needed: u64, limit: u64) -> Result<(), String> {
    let reason = || format!("needs {what} of {} MiB; this device has {} MiB", needed >> 20, limit >> 20);
    if needed <= limit { Ok(()) } else { Err(reason()) }
}
