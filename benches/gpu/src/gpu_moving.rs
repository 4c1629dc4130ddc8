//! The row in which the host's compute rewrites every transform in each frame. That kernel is not timed, and the
//! library's reading of what it wrote is.

use cullis::Source;
use cullis_test_host::{Access, Binding, Buffer, Commands, Kernel, Memory};
use glam::Vec3;

use crate::instances::{self, Instance};
use crate::setup::{Measurement, Side};
use crate::timing::{Culler, Entry, Frame, Timer};
use crate::work::Work;
use crate::{Result, backdrop::Backdrop, check::Expected, figure::Figure, lent, meter, options::Options, ours::Ours};

const WIDTH: u32 = 256;
/// Moves every instance along x.
const MOVE: &str = "
    struct Rows { at: array<vec4<f32>> }
    @group(0) @binding(0) var<storage, read> start: Rows;
    @group(0) @binding(1) var<storage, read_write> moved: Rows;
    var<immediate> shift: f32;

    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3<u32>) {
        if id.x < arrayLength(&start.at) {
            moved.at[id.x] = start.at[id.x] + vec4(0.0, 0.0, 0.0, select(0.0, shift, id.x % 3u == 0u));
        }
    }";

struct Moved<'a> {
    ours: Ours<'a>,
    kernel: Kernel,
    start: Buffer,
    moved: Buffer,
    shift: f32,
}

pub fn measure(timer: Timer, count: u32, options: &Options) -> Result<Measurement> {
    let (field, backdrop, gpu) = (instances::field(count), Backdrop::empty(), timer.gpu);
    let start = gpu.buffer_from(&Vec::from_iter(field.iter().map(Instance::transform)), Memory::Device);
    let (moved, depth) = (gpu.buffer(start.size(), Memory::Device), backdrop.depth(gpu, timer.size));
    let source = Some(Source { transforms: lent::whole(&moved), ..Source::default() });
    let ours = Ours::new(gpu, Work { instances: &field, source, ..Work::default() }, &depth, options)?;
    let mut culler = Moved { ours, kernel: gpu.kernel(MOVE), start, moved, shift: 0.0 };

    let times = timer.measure(&mut culler)?;
    culler.ours.start_profile();
    meter::take();
    timer.play(&mut culler, 1 - timer.frames as i32..1)?;
    let (cpu_us, profile) = (meter::take().us() / f64::from(timer.frames), culler.ours.end_profile()?);

    let shifted = |it: &Instance| it.moved_by(Vec3::X * culler.shift);
    let last = Vec::from_iter(field.iter().map(shifted));
    let expected = Expected::new(&last, &backdrop, &timer.last_camera());
    let side = Side::checked("the library", culler.drawn()?, times, |drawn| expected.check(drawn))?;
    let statistics = Some(culler.ours.statistics()?);
    culler.ours.check_transforms(&last)?;

    let figure = Figure::new(times.median_us)
        .with("cpu_us", cpu_us)
        .with("uploaded_bytes", profile.iter().map(|frame| frame.uploaded_bytes).sum::<u64>() as f64);
    Ok(Measurement { figure: Some(figure), ..Measurement::new(field.len(), Side { statistics, ..side }) })
}

impl Culler for Moved<'_> {
    fn begin(&mut self, frame: &Frame, commands: &mut Commands) -> Result<()> {
        // Never zero, so the library cannot pass with the transforms that the CPU gave it.
        self.shift = (1 + frame.number % 8) as f32 / 4.0;
        let bindings = [self.start.all(), self.moved.all()].map(Binding::Buffer);
        let workgroups = ((self.start.size() / 16) as u32).div_ceil(WIDTH);
        commands.dispatch(&self.kernel, &bindings, &self.shift.to_ne_bytes(), [workgroups, 1, 1]);
        commands.barrier(Access::ALL, Access::ALL);
        self.ours.begin(frame, commands)
    }

    fn early(&mut self, commands: &mut Commands) -> Result<()> {
        self.ours.early(commands)
    }

    fn pyramid(&mut self, commands: &mut Commands) -> Result<()> {
        self.ours.pyramid(commands)
    }

    fn late(&mut self, commands: &mut Commands) -> Result<()> {
        self.ours.late(commands)
    }

    fn drawn(&self) -> Result<[Vec<Entry>; 2]> {
        self.ours.drawn()
    }
}
