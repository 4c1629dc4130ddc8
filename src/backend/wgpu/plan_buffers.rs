//! The buffers that carry one plan's data to the GPU and its readback to the CPU. They are reused afterwards.

use crate::{
    backend::Readback,
    plan::{ALIGNMENT, MAX_LABELS, Plan},
};
use std::sync::{Arc, OnceLock};
use wgpu::BufferUsages as Usage;

/// A staging buffer larger than this is not kept for the next plan.
const KEPT_STAGING: u64 = 16 << 20;
/// The mappable buffer holds the timestamps, then the words that the kernels wrote.
const TIMESTAMP_BYTES: u64 = 16 * MAX_LABELS as u64;

#[derive(Default)]
pub(super) struct PlanBuffers {
    pub frame: u64,
    pub ticket: u64,
    pub staging: Vec<Option<wgpu::Buffer>>,
    /// The plan's uniforms, then each dispatch's constants.
    pub uniforms: Option<wgpu::Buffer>,
    pub readback: Option<wgpu::Buffer>,
    pub queries: Option<wgpu::QuerySet>,
    timestamps: Option<wgpu::Buffer>,
    mappable: Option<wgpu::Buffer>,
    readback_size: u64,
    pub timers: u32,
    /// Whether `mappable` was mapped. The callback holds the other reference.
    mapped: Arc<OnceLock<bool>>,
}

/// Where the constants of a plan's dispatch are in the uniform buffer.
pub(super) fn constants_offset(plan: &Plan, dispatch: usize) -> u64 {
    (plan.uniforms.len() as u64).next_multiple_of(ALIGNMENT) + dispatch as u64 * ALIGNMENT
}

fn holding<'a>(
    device: &wgpu::Device,
    buffer: &'a mut Option<wgpu::Buffer>,
    size: u64,
    usage: Usage,
) -> &'a wgpu::Buffer {
    buffer.take_if(|buffer| buffer.size() < size);
    let size = if size < KEPT_STAGING { size.max(ALIGNMENT).next_power_of_two() } else { size };
    buffer.get_or_insert_with(|| {
        device.create_buffer(&wgpu::BufferDescriptor { label: Some("cullis"), size, usage, mapped_at_creation: false })
    })
}

impl PlanBuffers {
    pub fn fill(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, plan: &Plan) {
        (self.readback_size, self.timers, self.mapped) = (plan.readback_size, plan.timers(), Arc::default());

        let pages = plan.staging.page_sizes();
        self.staging.resize(self.staging.len().max(pages.len()), None);
        for (page, (size, buffer)) in pages.zip(&mut self.staging).enumerate() {
            let buffer = holding(device, buffer, size, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST);
            if let Some(mut view) = wgpu::BufferSize::new(size).and_then(|it| queue.write_buffer_with(buffer, 0, it)) {
                for (offset, bytes) in plan.staging.page(page) {
                    view.slice(offset as usize..offset as usize + bytes.len()).copy_from_slice(bytes);
                }
            }
        }
        let mut uniforms = plan.uniforms.clone();
        for (index, dispatch) in plan.dispatches().enumerate() {
            uniforms.resize(constants_offset(plan, index) as usize, 0);
            uniforms.extend_from_slice(plan.constants(dispatch));
        }
        let size = plan.uniforms_size.max(uniforms.len() as u64);
        let buffer = holding(device, &mut self.uniforms, size, Usage::UNIFORM | Usage::COPY_DST);
        queue.write_buffer(buffer, 0, &uniforms);

        holding(device, &mut self.readback, plan.readback_size, Usage::STORAGE | Usage::COPY_SRC);
        holding(device, &mut self.mappable, TIMESTAMP_BYTES + plan.readback_size, Usage::MAP_READ | Usage::COPY_DST);
        if self.timers != 0 {
            holding(device, &mut self.timestamps, TIMESTAMP_BYTES, Usage::QUERY_RESOLVE | Usage::COPY_SRC);
            let desc = wgpu::QuerySetDescriptor {
                label: Some("cullis"),
                ty: wgpu::QueryType::Timestamp,
                count: 2 * MAX_LABELS as u32,
            };
            self.queries.get_or_insert_with(|| device.create_query_set(&desc));
        }
    }

    /// Encodes the way back, after the plan's steps.
    pub fn encode_readback(&self, encoder: &mut wgpu::CommandEncoder) {
        let (Some(mappable), Some(readback)) = (&self.mappable, &self.readback) else { return };
        if let (Some(queries), Some(timestamps), 1..) = (&self.queries, &self.timestamps, self.timers) {
            encoder.resolve_query_set(queries, 0..2 * self.timers, timestamps, 0);
            encoder.copy_buffer_to_buffer(timestamps, 0, mappable, 0, TIMESTAMP_BYTES);
        }
        encoder.copy_buffer_to_buffer(readback, 0, mappable, TIMESTAMP_BYTES, self.readback_size);
        let mapped = self.mapped.clone();
        encoder.map_buffer_on_submit(mappable, wgpu::MapMode::Read, .., move |result| {
            mapped.get_or_init(|| result.is_ok());
        });
    }

    /// The readback has come, or never will: the host dropped the encoder.
    pub fn is_settled(&self) -> bool {
        self.mapped.get().is_some() || Arc::strong_count(&self.mapped) == 1
    }

    /// Delivers the readback, once it is settled. Says whether the buffers can be used again.
    pub fn deliver(&mut self, nanoseconds_per_tick: f32, deliver: &mut dyn FnMut(Readback<'_>)) -> bool {
        let Some(mappable) = self.mappable.as_ref().filter(|_| self.mapped.get() == Some(&true)) else { return false };
        if let Ok(view) = mappable.get_mapped_range(..) {
            let (ticks, words) = view.split_at(TIMESTAMP_BYTES as usize);
            let ticks: [[u64; 2]; MAX_LABELS] = bytemuck::pod_read_unaligned(ticks);
            let nanoseconds =
                ticks.map(|[start, end]| (end.saturating_sub(start) as f64 * f64::from(nanoseconds_per_tick)) as u64);
            // wgpu aligns a mapping to 8.
            deliver(Readback {
                ticket: self.ticket,
                words: bytemuck::try_cast_slice(&words[..self.readback_size as usize]).ok(),
                nanoseconds: &nanoseconds[..self.timers as usize],
            });
        }
        mappable.unmap();
        self.staging.retain(|page| page.as_ref().is_some_and(|buffer| buffer.size() <= KEPT_STAGING));
        true
    }
}
