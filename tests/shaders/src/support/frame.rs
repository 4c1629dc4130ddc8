//! A two-phase frame in one command buffer, so that only the library's barriers stand between it and the draws.

use cullis::{BufferRange, Camera, CameraFlags, Cull, Depth, Detail, Frame, List, Output, Statistics, View, Viewport};
use cullis_test_host::vk::Handle;
use cullis_test_host::{Buffer, Commands, Memory};

use super::painter::Painter;
use super::rig::{Rig, SIZE, Shaders};
use super::world::{PROJECTION, World};

/// How a frame is culled and drawn.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub shaders: Shaders,
    /// Without its list and its ranges.
    pub output: Output,
    pub detail: Option<Detail>,
    pub only_group: Option<u32>,
}

impl Way {
    pub fn new(shaders: Shaders, output: Output) -> Self {
        Self { shaders, output, detail: None, only_group: None }
    }
}

/// The buffers of an output. They start as zeros.
pub struct Lent {
    pub commands: Buffer,
    pub instances: Buffer,
    pub counts: Buffer,
    pub draw_map: Buffer,
    pub indices: Buffer,
    pub gathered: Buffer,
    payload: Buffer,
}

impl Lent {
    /// It gathers if the output has a payload, which is then the complement of the slot.
    fn new(world: &World, output: Output) -> Self {
        let (gpu, sizes) = (&world.rig.gpu, world.scene.layout(&output).unwrap().sizes());
        let (gathered, payloads) =
            if output.payload_size == 0 { (0, 0) } else { (sizes.gathered, world.instances.len()) };
        let sizes = [sizes.commands, sizes.instances, sizes.counts, sizes.draw_map, sizes.indices, gathered];
        let [commands, instances, counts, draw_map, indices, gathered] =
            sizes.map(|size| gpu.buffer_from(&vec![0u8; size as usize], Memory::Host));
        let payload = gpu.buffer_from(&Vec::from_iter((0..payloads as u32).map(|slot| !slot)), Memory::Host);
        Self { commands, instances, counts, draw_map, indices, gathered, payload }
    }

    fn output(&self, list: List, output: Output) -> Output {
        let Self { commands, instances, counts, draw_map, indices, gathered, payload } = self;
        let buffers = [commands, instances, counts, draw_map, indices, gathered, payload];
        let [commands, instances, counts, draw_map, indices, gathered, payload] =
            buffers.map(|buffer| match buffer.size() {
                0 => BufferRange::default(),
                size => BufferRange { buffer: buffer.raw().as_raw(), offset: 0, size },
            });
        Output { list, commands, instances, counts, draw_map, indices, gathered, payload, ..output }
    }
}

pub struct Drawn {
    pub depth: Vec<f32>,
    pub statistics: Statistics,
    pub early: Lent,
}

pub fn draw(world: &World, view: &View, way: Way) -> Drawn {
    let Rig { gpu, context, depth, .. } = world.rig;
    let [early, late] = [(); 2].map(|()| Lent::new(world, way.output));
    let outputs = &[early.output(List::Early, way.output), late.output(List::Late, way.output)];
    // Where a range's meshlets go depends on the room that is lent.
    let layout = world.scene.layout(&outputs[0]).unwrap();
    let [width, height] = SIZE;
    let camera = Camera {
        view: glam::Mat4::IDENTITY.to_cols_array(),
        projection: PROJECTION.to_cols_array(),
        origin: world.origin.to_array(),
        viewport: Viewport::new(width, height),
        flags: CameraFlags::REVERSED_DEPTH,
        ..Camera::default()
    };
    // SAFETY: it is recording outside a render pass, and the buffers and the depth outlive the wait below.
    let lend = |commands: &Commands| unsafe { cullis::Commands::vulkan(commands.raw()) };

    let mut commands = gpu.commands();
    let frame = context.begin_frame(&Frame::default()).unwrap();
    view.cull_early(&Cull { camera, outputs, detail: way.detail, ..Cull::default() }, lend(&commands)).unwrap();
    let painter = Painter::new(world, way, &layout);
    commands.pass(depth, Some(0.0), |commands| painter.draw(commands, &early));
    let drawn = Depth { image: depth.view().raw().as_raw(), width, height, ..Depth::default() };
    view.cull_late(Some(&drawn), lend(&commands)).unwrap();
    commands.pass(depth, None, |commands| painter.draw(commands, &late));
    context.end_frame().unwrap();
    commands.submit().wait();
    context.frames_finished(frame).unwrap();

    let statistics = view.statistics().unwrap().unwrap();
    assert_eq!((statistics.frame, statistics.overflowed), (frame, 0), "{way:?}");
    gpu.assert_clean();
    Drawn { depth: depth.read(), statistics, early }
}
