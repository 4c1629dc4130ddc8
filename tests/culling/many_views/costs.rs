//! The dispatches and the memory of a call do not grow with its views.

use crate::support::{heap::allocations, model::cube, *};
use cullis::{
    BufferRange, Commands, ContextOptions, Cull, Frame, InstanceData, Occlusion, Output, Part, Scene, Shadow, Step,
    Steps, Strided, View,
};

const SLOTS: u32 = 300_000;

struct Cost {
    dispatches: usize,
    /// Of the buffers that the first frame asks for.
    bytes: u64,
    /// In a steady frame.
    allocations: usize,
}

/// Of a frame of shadow views. Nothing is run.
fn cost(count: u64, share_buffers: bool, occlusion: Occlusion) -> Cost {
    let context = without_a_device(ContextOptions::default());
    let scene = Scene::new(&context).unwrap();
    let mesh = scene.create_mesh(&cube(&[Part { index_count: 36, ..Part::default() }])).unwrap();
    scene
        .create_instances(SLOTS, &InstanceData { meshes: Some(Strided::repeat(&mesh)), ..Default::default() })
        .unwrap();
    scene.commit().unwrap();
    let range = |tag: u64, view: u64, size: u64| match share_buffers {
        true => BufferRange { buffer: tag, offset: view * size, size },
        false => BufferRange { buffer: tag + 2 * view, offset: 0, size },
    };
    let output = |view| [Output { commands: range(1, view, 20), instances: range(2, view, 1024), ..Output::default() }];
    let outputs = Vec::from_iter((0..count).map(output));
    let views = Vec::from_iter((0..count).map(|_| View::new(&scene, &Default::default()).unwrap()));
    let light = Cull { camera: camera(64, 64), shadow: Some(Shadow::default()), occlusion, ..Cull::default() };
    let culls = Vec::from_iter(outputs.iter().map(|outputs| Cull { outputs, ..light }));

    let (views, mut steps, zeros) = (Vec::from_iter(&views), Steps::default(), vec![0; 1 << 20]);
    let frames = [0, 1, 2, 3, 4, 5, 6, 7].map(|frame| {
        let before = allocations();
        context.begin_frame(&Frame::default()).unwrap();
        match frame {
            0 => scene.upload(Commands::default()).unwrap(),
            _ => View::cull_early_together(&views, &culls, Commands::default()).unwrap(),
        }
        context.end_frame().and_then(|()| context.take_steps(&mut steps)).unwrap();
        let (mut dispatches, mut bytes) = (0, 0);
        for step in steps.iter() {
            match step {
                Step::Dispatch { .. } => dispatches += 1,
                Step::Create { size, .. } => bytes += size,
                Step::ReadBack { size, ticket, .. } => context.deliver(ticket, &zeros[..size as usize]).unwrap(),
                _ => {}
            }
        }
        Cost { dispatches, bytes, allocations: (allocations() - before) as usize }
    });
    Cost { bytes: frames[1].bytes, ..frames[7] }
}

#[test]
fn lights_that_share_buffers_take_four_dispatches_and_no_memory_by_the_slot() {
    for (count, occlusion) in [(2, Occlusion::Off), (1024, Occlusion::Off), (1024, Occlusion::TwoPhase)] {
        let Cost { dispatches, bytes, allocations } = cost(count, true, occlusion);
        assert_eq!((dispatches, allocations), (4, 0), "{count} lights");
        assert!(bytes < 4 << 20, "{count} lights take {bytes} bytes");
    }
}

#[test]
fn lights_with_their_own_buffers_share_their_queues() {
    let [few, many] = [32, 256].map(|count| cost(count, false, Occlusion::TwoPhase).bytes);
    assert!(many - few < 224 * u64::from(SLOTS) / 4, "32 lights take {few} bytes, and 256 take {many}");
}
