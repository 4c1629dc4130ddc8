//! The city drawn from the library's batches.

use cullis::{Context, Cull, Depth, InstanceData, List, MeshDesc, Occlusion, Output, Part, Scene, Transforms};
use cullis::{View, ViewDesc};
use cullis_test_host::{Commands, Gpu, Memory, vk, vk::Handle};

use super::kit::{Kit, Piece};
use super::stage::{Renderer, Stage};
use crate::context::{self, lend};
use crate::{Result, camera::Camera, instances::Instance, lent::Lent, options::Options};

const COMMAND_BYTES: u32 = size_of::<vk::DrawIndexedIndirectCommand>() as u32;

pub struct Library {
    view: View,
    _scene: Scene,
    context: Context,
    occlusion: Occlusion,
    /// The early output, and with occlusion the late one.
    lent: Vec<Lent>,
    /// The next frame follows a camera cut.
    pub is_cut: bool,
    /// Last, so that the device outlives the context.
    _gpu: Gpu,
}

impl Library {
    pub fn new(
        stage: &Stage,
        kit: &Kit,
        instances: &[Instance],
        occlusion: Occlusion,
        options: &Options,
    ) -> Result<Self> {
        let context = context::open(&stage.gpu, options, None)?;
        let scene = Scene::new(&context)?;
        let create_mesh = |Piece { indices, bounds, .. }: &Piece| {
            let part = Part { first_index: indices.start, index_count: indices.len() as u32, ..Part::default() };
            scene.create_mesh(&MeshDesc { bounds: *bounds, parts: &[part], ..MeshDesc::default() })
        };
        let meshes = kit.pieces.iter().map(create_mesh).collect::<cullis::Result<Vec<_>>>()?;
        let meshes = Vec::from_iter(instances.iter().map(|instance| meshes[instance.mesh as usize]));
        let data = InstanceData {
            meshes: Some(meshes[..].into()),
            transforms: Some(Transforms::Rows3x4((&stage.transforms).into())),
            ..InstanceData::default()
        };
        if scene.create_instances(instances.len() as u32, &data)?.slot() != 0 {
            return Err("a new scene did not give out its slots in order".into());
        }
        scene.commit()?;

        let lists: &[List] = if occlusion == Occlusion::TwoPhase { &[List::Early, List::Late] } else { &[List::All] };
        let output = Output { first_instance: true, ..Output::default() };
        let lent = |&list| Lent::new(&stage.gpu, &scene, Output { list, ..output }, 0, Memory::Device);
        Ok(Self {
            lent: lists.iter().map(lent).collect::<Result<_>>()?,
            view: View::new(&scene, &ViewDesc::default())?,
            _scene: scene,
            context,
            occlusion,
            is_cut: false,
            _gpu: stage.gpu.clone(),
        })
    }
}

impl Renderer for Library {
    fn frame(&mut self, stage: &Stage, camera: &Camera, commands: &mut Commands) -> Result<()> {
        self.context.begin_frame(&cullis::Frame { latency: 1, ..cullis::Frame::default() })?;
        let outputs = &Vec::from_iter(self.lent.iter().map(|lent| lent.output));
        // The baseline has no size test.
        let cull = Cull { camera: camera.describe(), outputs, no_exact_size: true, ..Cull::default() };
        let camera_cut = std::mem::take(&mut self.is_cut);
        self.view.cull_early(&Cull { occlusion: self.occlusion, camera_cut, ..cull }, lend(commands))?;
        for lent in &self.lent {
            let late = lent.output.list == List::Late;
            if late {
                let [width, height] = stage.depth.size();
                let depth = Depth { image: stage.depth.view().raw().as_raw(), width, height, ..Depth::default() };
                self.view.cull_late(Some(&depth), lend(commands))?;
            }
            stage.draw(camera, late, commands, |draws| {
                draws.use_list(lent.instances.all());
                draws.multi_indirect(lent.commands.all(), COMMAND_BYTES, 0);
            });
        }
        Ok(self.context.end_frame()?)
    }

    fn slots(&self) -> Result<[Vec<u32>; 2]> {
        let mut slots = [Vec::new(), Vec::new()];
        for (lent, slots) in self.lent.iter().zip(&mut slots) {
            let list = lent.instances.read::<u32>();
            for [_, count, _, _, first] in lent.commands.read::<[u32; 5]>() {
                slots.extend(list.get(first as usize..(first + count) as usize).ok_or("a command overruns the list")?);
            }
        }
        Ok(slots)
    }
}
