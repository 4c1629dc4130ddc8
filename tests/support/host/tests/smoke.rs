//! The host must be right, and clean under validation, before anything is held against it.

use cullis_test_host::*;
use glam::{Mat4, vec3};

const SIZE: [u32; 2] = [8, 4];

fn every_target(gpu: &Gpu, size: [u32; 2]) -> Vec<(DepthTarget, f32)> {
    use DepthFormat::*;
    let steps = [(D16, 1.0 / 65_535.0), (D24, 2e-7), (D24S8, 2e-7), (D32, 0.0), (R32F, 0.0)];
    let kinds = steps.into_iter().flat_map(|(format, step)| [(format, 1, step), (format, 4, step)]);
    let kinds = kinds.filter(|&(format, samples, _)| gpu.supports_depth(format, samples));
    let targets: Vec<_> =
        kinds.map(|(format, samples, step)| (gpu.depth_target(format, size, samples), step)).collect();
    assert!(targets.len() >= 5, "D16 and D32 with 1 and 4 samples, and R32F, are everywhere");
    targets
}

#[track_caller]
fn assert_near(depth: &DepthTarget, expected: &[f32], step: f32) {
    let actual = depth.read();
    let near = actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() <= step);
    assert!(near, "{:?} holds {actual:?}, not {expected:?}", depth.image().shape());
}

/// A quad over the top left quarter of clip space, which slot 0 moves to depth 0.25 and slot 1 rightwards to 0.5.
fn quads(gpu: &Gpu) -> (Geometry, Buffer) {
    let corners = [[-1.0, -1.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 0.0], [-1.0, 0.0, 0.0]];
    let moves = [vec3(0.0, 0.0, 0.25), vec3(1.0, 0.0, 0.5)].map(|by| transform_rows(Mat4::from_translation(by)));
    (gpu.geometry(&corners, &[0, 1, 2, 0, 3, 2]), gpu.buffer_from(&moves, Memory::Device))
}

/// The samples of a [`SIZE`] target whose quarters, in reading order, hold `values`.
fn quarters<T: Copy>(values: [T; 4], samples: u32) -> Vec<T> {
    let pixels = (0..SIZE[0] * SIZE[1] * samples).map(|index| index / samples);
    pixels.map(|pixel| values[(pixel / 16 * 2 + pixel % 8 / 4) as usize]).collect()
}

#[test]
fn buffers_are_written_filled_and_read() {
    let gpu = Gpu::open(Options::validated());
    for memory in [Memory::Device, Memory::Host] {
        let buffer = gpu.buffer_from(&[1u32, 2, 3, 4], memory);
        assert_eq!(buffer.read_at::<u32>(4, 2), [2, 3]);
        buffer.fill(9);
        buffer.write(8, &[5u32]);
        assert_eq!(buffer.read::<u32>(), [9, 9, 5, 9]);
        assert!(gpu.buffer_from::<u32>(&[], memory).read::<u32>().is_empty());
    }
}

#[test]
fn commands_are_abandoned_or_kept_in_flight() {
    let features = Features { compute_queue: true, ..Features::default() };
    let gpu = Gpu::open(Options { validation: true, features });
    let queue = if gpu.features().compute_queue { Queue::Compute } else { Queue::Graphics };
    let buffer = gpu.buffer_from(&[0u32; 3], Memory::Host);
    let [first, abandoned, last] = [0, 1, 2].map(|word| {
        let mut commands = gpu.commands_on(queue);
        commands.fill(buffer.range(4 * word, 4), 7);
        commands
    });
    drop(abandoned);
    drop([first.submit(), last.submit()]);
    assert_eq!(buffer.read::<u32>(), [7, 0, 7]);
}

#[test]
fn every_depth_sample_survives_a_round_trip() {
    let gpu = Gpu::open(Options::validated());
    for (depth, step) in every_target(&gpu, [13, 7]) {
        let count = depth.sample_count();
        assert_near(&depth, &vec![0.0; count], 0.0);
        let values: Vec<f32> = (0..count).map(|index| (index * 37 % 101) as f32 / 100.0).collect();
        depth.write(&values);
        assert_near(&depth, &values, step);
    }
}

#[test]
fn passes_clear_and_load_on_every_target() {
    let gpu = Gpu::open(Options::validated());
    let (geometry, transforms) = quads(&gpu);
    let list = gpu.buffer_from(&[1u32, 0], Memory::Device);
    for (depth, step) in every_target(&gpu, SIZE) {
        let mut commands = gpu.commands();
        for (clear, entries) in [(Some(1.0), 0..1), (None, 1..2)] {
            let pass = Pass { clear, ..Pass::new(&depth, &geometry, transforms.all(), Mat4::IDENTITY) };
            commands.draw(&pass, |draws| {
                draws.use_list(list.all());
                draws.direct(0..6, 0, entries);
            });
        }
        commands.submit().wait();
        assert_near(&depth, &quarters([0.25, 0.5, 1.0, 1.0], depth.samples()), step);
    }
}

#[test]
fn every_kind_of_draw_gives_the_same_owners_in_a_flipped_viewport() {
    let features = Features { multi_draw: true, draw_count: true, ..Features::default() };
    let gpu = Gpu::open(Options { validation: true, features });
    let (geometry, transforms) = quads(&gpu);
    let (depth, owners) = (gpu.depth_target(DepthFormat::D32, SIZE, 1), gpu.owner_target(SIZE));
    let list = gpu.buffer_from(&[1u32, 0], Memory::Device);
    let indirect = gpu.buffer_from(&[[6u32, 1, 0, 0, 0], [6, 1, 0, 0, 1]], Memory::Device);
    let count = gpu.buffer_from(&[2u32], Memory::Device);
    let pass = Pass {
        owners: Some(&owners),
        viewport: vk::Viewport { y: 4.0, height: -4.0, min_depth: 0.5, ..depth.viewport() },
        compare: Compare::GreaterOrEqual,
        clear: Some(0.0),
        ..Pass::new(&depth, &geometry, transforms.all(), Mat4::IDENTITY)
    };
    let ways: [&dyn Fn(&mut Draws); 4] = [
        &|draws| draws.direct(0..6, 0, 0..2),
        &|draws| (0..2).for_each(|base| draws.indirect(&indirect, 0, base)),
        &|draws| draws.multi_indirect(indirect.all(), 20, 0),
        &|draws| draws.indirect_count(indirect.all(), 20, count.all(), 0),
    ];
    for way in ways {
        let mut commands = gpu.commands();
        commands.draw(&pass, |_| {});
        commands.draw(&Pass { clear: None, ..pass }, |draws| {
            draws.use_list(list.all());
            way(draws);
        });
        commands.submit().wait();
        assert_eq!(owners.read(), quarters([NO_OWNER, NO_OWNER, 0, 1], 1));
        assert_near(&depth, &quarters([0.0, 0.0, 0.625, 0.75], 1), 0.0);
    }
}

#[test]
fn lines_and_points_are_a_pixel_wide() {
    let gpu = Gpu::open(Options::validated());
    let depth = gpu.depth_target(DepthFormat::D32, SIZE, 1);
    let geometry = gpu.geometry(&[[-0.625, 0.25, 0.5], [0.625, 0.25, 0.5]], &[0, 1]);
    let transforms = gpu.buffer_from(&[transform_rows(Mat4::IDENTITY)], Memory::Device);
    let list = gpu.buffer_from(&[0u32], Memory::Device);
    for (topology, pixels) in [(Topology::Points, 2..=2), (Topology::Lines, 5..=6)] {
        let pass =
            Pass { topology, clear: Some(1.0), ..Pass::new(&depth, &geometry, transforms.all(), Mat4::IDENTITY) };
        gpu.run(|commands| {
            commands.draw(&pass, |draws| {
                draws.use_list(list.all());
                draws.direct(0..2, 0, 0..1);
            })
        });
        assert!(pixels.contains(&depth.read().iter().filter(|&&sample| sample < 1.0).count()), "{topology:?}");
    }
}

#[test]
fn a_pass_does_not_hide_a_missing_barrier() {
    let gpu = Gpu::open(Options::validated());
    let (geometry, transforms) = quads(&gpu);
    let kernel = gpu.kernel(
        "struct Words { words: array<u32> }
        @group(0) @binding(0) var<storage, read_write> written: Words;
        @compute @workgroup_size(1) fn main() { written.words[0] = 0u; }",
    );
    let [list, indirect] = [(); 2].map(|()| gpu.buffer_from(&[0u32; 5], Memory::Device));
    for format in [DepthFormat::D32, DepthFormat::R32F] {
        let depth = gpu.depth_target(format, SIZE, 1);
        let pass = Pass::new(&depth, &geometry, transforms.all(), Mat4::IDENTITY);
        for (written, barrier) in [(&list, true), (&list, false), (&indirect, true), (&indirect, false)] {
            let mut commands = gpu.commands();
            commands.dispatch(&kernel, &[Binding::Buffer(written.all())], &[], [1; 3]);
            if barrier {
                commands.barrier(Access::COMPUTE, Access::DRAW_READ);
            }
            commands.clear_depth(&depth, 1.0);
            commands.draw(&pass, |draws| {
                draws.use_list(list.all());
                draws.indirect(&indirect, 0, 0);
            });
            let messages = gpu.take_messages();
            assert!(messages.iter().all(|message| message.starts_with("SYNC-HAZARD")), "{messages:?}");
            assert_eq!(messages.is_empty(), barrier || !gpu.validates(), "{messages:?}");
        }
    }
}

#[test]
fn a_wrapped_device_works_and_is_left_alive() {
    let owner = Gpu::open(Options::validated());
    let buffer = owner.buffer_from(&[1u32], Memory::Device);
    {
        // SAFETY: the owner outlives this block, and is idle during it.
        let gpu = unsafe { Gpu::wrap(&owner.handles()) };
        // SAFETY: so does its buffer.
        unsafe { gpu.wrap_buffer(buffer.raw(), buffer.size()) }.fill(2);
        assert_near(&gpu.depth_target(DepthFormat::D16, [1, 1], 1), &[0.0], 0.0);
    }
    assert_eq!(buffer.read::<u32>(), [2]);
}

#[test]
fn timestamps_run_forwards() {
    let gpu = Gpu::open(Options::validated());
    let timestamps = gpu.timestamps(2).expect("the queue has timestamps");
    let buffer = gpu.buffer(1 << 24, Memory::Device);
    gpu.run(|commands| {
        commands.timestamp(&timestamps, 0);
        commands.fill(buffer.all(), 1);
        commands.timestamp(&timestamps, 1);
    });
    let times = timestamps.read_us();
    assert!(times[0] == 0.0 && times[1] > 0.0, "{times:?}");
}
