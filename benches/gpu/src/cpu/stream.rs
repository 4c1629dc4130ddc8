//! One mesh streams in and one out in each frame, among many meshes against among a hundredth as many.
//!
//! Each has four LODs of two parts in two of 200 groups, and one instance. The scene has three group maps, and one
//! group that is drawn back to front.

use cullis::{
    Batch, Bounds, Context, Cull, Detail, Frame, GroupFlags, InstanceData, InstanceId, Lod, MeshDesc, MeshId,
    Occlusion, Output, Part, Scene, Strided, Transforms, View, ViewDesc,
};
use cullis_test_host::{Buffer, Gpu, Memory};
use fastrand::Rng;

use super::medians;
use crate::instances::{self, Instance};
use crate::timing::{SCREEN, Timer};
use crate::{Result, camera::Camera, context, figure::Figure, lent, meter, options::Options};

const GROUPS: u32 = 200;
const WARM_UP: u32 = 4;
const PARTS: [&str; 4] = ["commit_us", "reread_us", "record_us", "sent_bytes"];

struct Streamed<'a> {
    view: View,
    scene: Scene,
    context: Context,
    gpu: &'a Gpu,
    field: Vec<Instance>,
    loaded: Vec<(MeshId, InstanceId)>,
    rng: Rng,
    /// The host's copy, and its version.
    batches: Vec<Option<Batch>>,
    version: u64,
    lent: [Buffer; 2],
}

/// The value is the worst ratio of the parts.
pub fn measure(timer: Timer, count: u32, options: &Options) -> Result<Figure> {
    let [mut few, mut many] =
        [Streamed::new(timer.gpu, count / 100, options)?, Streamed::new(timer.gpu, count, options)?];
    let costs: [f64; 8] = medians(WARM_UP, timer.frames, || Ok(bytemuck::cast([few.stream()?, many.stream()?])))?;
    let mut figure = Figure::default();
    for (name, (few, many)) in PARTS.into_iter().zip(costs.iter().zip(&costs[PARTS.len()..])) {
        figure.value = figure.value.max(many / few);
        figure = figure.with(format!("few_{name}"), *few).with(format!("many_{name}"), *many);
    }
    few.check()?;
    many.check().map(|()| figure)
}

impl<'a> Streamed<'a> {
    fn new(gpu: &'a Gpu, count: u32, options: &Options) -> Result<Self> {
        let context = context::open(gpu, options, None)?;
        let (scene, field, mut rng) = (Scene::new(&context)?, instances::field(count).to_vec(), Rng::with_seed(3));
        let loaded = field.iter().map(|instance| load(&scene, instance, rng.u32(..GROUPS))).collect::<Result<_>>()?;
        (0..3).try_for_each(|_| scene.create_group_map(&[0; GROUPS as usize + 1]).map(drop))?;
        scene.set_group(7, GroupFlags::BACK_TO_FRONT)?;
        context::flush(gpu, &context, &scene)?;
        let (view, sizes) = (View::new(&scene, &ViewDesc::default())?, scene.layout(&Output::default())?.sizes());
        let lent = [sizes.commands, sizes.instances].map(|size| gpu.buffer(2 * size, Memory::Device));
        Ok(Self { view, scene, context, gpu, field, loaded, rng, batches: Vec::new(), version: 0, lent })
    }

    fn stream(&mut self) -> Result<[f64; PARTS.len()]> {
        let (at, group, scene) = (self.rng.usize(..self.loaded.len()), self.rng.u32(..GROUPS), &self.scene);
        meter::take();
        self.loaded[at] = meter::library(|| -> Result<_> {
            scene.destroy_instances(self.loaded[at].1)?;
            scene.destroy_mesh(self.loaded[at].0)?;
            let new = load(scene, &self.field[at], group)?;
            Ok(scene.commit().map(|()| new)?)
        })?;
        let commit_us = meter::take().us();

        let [commands, instances] = self.lent.each_ref().map(lent::whole);
        let outputs = [Output { commands, instances, ..Output::default() }];
        let number = meter::library(|| self.context.begin_frame(&Frame::default()))?;
        let layout = meter::library(|| scene.layout(&outputs[0]))?;
        let begin_us = meter::take().us();
        meter::library(|| {
            self.batches.resize(layout.batch_count() as usize, None);
            layout.changed_batches(self.version).for_each(|batch| self.batches[batch.index as usize] = Some(batch));
            self.version = layout.version();
            std::hint::black_box(Vec::from_iter(layout.ranges()));
        });
        let reread_us = meter::take().us();

        let (camera, detail) = (Camera::at(0, SCREEN).describe(), Some(Detail::default()));
        let cull = Cull { camera, outputs: &outputs, detail, occlusion: Occlusion::Off, ..Cull::default() };
        self.gpu.run(|commands| {
            meter::library(|| {
                self.view.cull_early(&cull, context::lend(commands)).and_then(|()| self.context.end_frame())
            })
        })?;
        let record_us = begin_us + meter::take().us();
        self.context.frames_finished(number)?;
        let statistics = self.view.statistics()?.filter(|it| it.overflowed == 0).ok_or("the frame overflowed")?;
        Ok([commit_us, reread_us, record_us, statistics.uploaded_bytes as f64])
    }

    /// The host's copy is the layout, and each command lists only the instance of its batch's mesh.
    fn check(&self) -> Result<()> {
        let layout = self.scene.layout(&Output::default())?;
        if !layout.batches().iter().copied().map(Some).eq(self.batches.iter().copied()) {
            return Err("the changes did not bring the host's copy of the batches up to date".into());
        }
        let (commands, list) = (self.lent[0].read::<[u32; 5]>(), self.lent[1].read::<u32>());
        let mut meshes = vec![MeshId::default(); self.loaded.len()];
        self.loaded.iter().for_each(|&(mesh, instance)| meshes[instance.slot() as usize] = mesh);
        let drawn = Vec::from_iter(layout.batches().iter().zip(commands).filter(|(_, command)| command[1] != 0));
        let is_right = |&(batch, [_, count, first_index, ..]): &(&Batch, [u32; 5])| {
            (count, first_index, meshes[list[batch.first_instance as usize] as usize]) == (1, batch.part, batch.mesh)
        };
        let is_culled = !drawn.is_empty() && drawn.len() < 2 * self.loaded.len();
        if is_culled && drawn.iter().all(is_right) { Ok(()) } else { Err("the streamed scene is drawn wrongly".into()) }
    }
}

fn load(scene: &Scene, instance: &Instance, group: u32) -> Result<(MeshId, InstanceId)> {
    let parts: [Part; 8] =
        std::array::from_fn(|at| Part { first_index: at as u32, group: group + at as u32 % 2, ..Part::default() });
    let lods = [0.0, 0.01, 0.1, 1.0].map(|threshold| Lod { part_count: 2, threshold });
    let bounds = Bounds::from_sphere([0.0; 3], 1.0);
    let mesh = scene.create_mesh(&MeshDesc { bounds, parts: &parts, lods: &lods, ..MeshDesc::default() })?;
    let transform = instance.transform();
    let (meshes, transforms) = (Some(Strided::repeat(&mesh)), Some(Transforms::Rows3x4(Strided::repeat(&transform))));
    Ok((mesh, scene.create_instances(1, &InstanceData { meshes, transforms, ..InstanceData::default() })?))
}
