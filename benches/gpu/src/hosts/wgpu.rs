//! A host on wgpu. Its timestamps are in its encoders, so they take in all that wgpu adds between the passes.

use std::ops::Range;

use cullis::{Context, Depth, wgpu};

use super::Guest;
use crate::timing::{Entry, FRAMES_PER_SUBMIT, Frame, Timer, Times};
use crate::{Result, clocks, context, setup::Setup};

pub fn measure(setup: &Setup) -> Result<(Times, [Vec<Entry>; 2])> {
    let (context, [width, height]) = (Context::open(&context::options(setup.options))?, setup.timer.size);
    if !context.info().timestamps {
        return Err("wgpu's device has no timestamps".into());
    }
    // It starts as zeros, which is empty depth.
    let depth = context.add_image(&context.wgpu_device()?.0.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Depth32Float,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }))?;
    let mut guest = Guest::new(setup, context, |context, buffer| context.create_buffer(buffer.size()))?;
    let times = setup.timer.measure_by(|finished, steps| run(&setup.timer, &mut guest, &depth, finished, steps))?;
    for (output, lent) in guest.outputs.iter().zip(&guest.lent) {
        for (from, to) in [(output.commands, &lent.commands), (output.instances, &lent.instances)] {
            let mut bytes = vec![0; from.size as usize];
            guest.context.read_buffer(from.buffer, 0, &mut bytes)?;
            to.write(0, &bytes);
        }
    }
    Ok((times, guest.drawn()?))
}

fn run(timer: &Timer, guest: &mut Guest, depth: &Depth, finished: u64, steps: Range<i32>) -> Result<Vec<f64>> {
    let (device, queue) = guest.context.wgpu_device()?;
    let (steps, mut times) = (Vec::from_iter(steps.zip(finished + 1..)), Vec::new());
    for batch in steps.chunks(FRAMES_PER_SUBMIT) {
        let (count, mut encoder) = (2 * batch.len() as u32, device.create_command_encoder(&Default::default()));
        let stamps =
            device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count });
        for (&(step, number), index) in batch.iter().zip((0..).step_by(2)) {
            guest.begin(&Frame { number, finished: batch[0].1 - 1, camera: (timer.path)(step, timer.size) })?;
            encoder.write_timestamp(&stamps, index);
            guest.early(&mut encoder)?;
            guest.late(depth, &mut encoder)?;
            encoder.write_timestamp(&stamps, index + 1);
        }
        let buffer = |usage| {
            let size = 8 * u64::from(count);
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let resolved = buffer(wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let mapped = buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        encoder.resolve_query_set(&stamps, 0..count, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &mapped, 0, None);
        encoder.map_buffer_on_submit(&mapped, wgpu::MapMode::Read, .., drop);
        let commands = encoder.finish();
        clocks::keep_up(timer.gpu);
        queue.submit([commands]);
        guest.context.wait()?;
        let ticks: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&mapped.get_mapped_range(..)?);
        times.extend(
            ticks.iter().map(|[start, end]| (end - start) as f64 * f64::from(queue.get_timestamp_period()) / 1e3),
        );
    }
    Ok(times)
}
