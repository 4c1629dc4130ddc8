//! A scene of meshes with several parts that is really drawn, with a door that slides across it.

use super::{host::*, model::cube, target::Target, *};
use cullis::{InstanceData, InstanceId, Part, Scene, Strided, Transforms, View, ViewDesc};

/// The door hides the left half for two frames and then the right, so that the left half comes late.
pub const DOOR_PLACES: [f32; 3] = [-5.0, -5.0, 5.0];

pub struct Street<'r> {
    pub scene: Scene,
    pub view: View,
    pub depth: LentDepth<'r>,
    rig: &'r Rig,
    geometry: Geometry,
    /// By slot. The door is the first.
    instances: Vec<(InstanceId, Mat4, Vec<Part>)>,
}

impl<'r> Street<'r> {
    pub fn new(rig: &'r Rig) -> Self {
        // Four quads: one whole, then three strips, each at its own depth.
        let spans = [(-1.0, 1.0, 0.0), (-1.0, -0.4, 0.5), (-0.3, 0.3, -0.5), (0.4, 1.0, 0.9)];
        let positions = spans.map(|(a, b, z)| [[a, -1.0, z], [b, -1.0, z], [b, 1.0, z], [a, 1.0, z]]);
        let geometry = rig.gpu.geometry(positions.as_flattened(), &[0, 0, 0, 0, 1, 2, 0, 2, 3]);
        let part = |quad: i32, group| Part { first_index: 3, index_count: 6, vertex_offset: 4 * quad, group };
        let parts = [vec![part(0, 1)], vec![part(1, 0), part(3, 1)], vec![part(1, 2), part(2, 0), part(3, 2)]];

        let scene = Scene::new(&rig.context).unwrap();
        let meshes = parts.each_ref().map(|parts| scene.create_mesh(&cube(parts)).unwrap());
        let instance = |index: usize| {
            let (x, y) = ((index % 4) as f32 * 8.0 - 12.0, (index / 4) as f32 * 7.0 - 14.0);
            let place = at(x, y, if index % 7 == 6 { 20.0 } else { -20.0 - index as f32 / 8.0 });
            let transform = place * Mat4::from_scale(vec3(if index % 5 == 4 { -2.5 } else { 2.5 }, 2.5, 1.0));
            let data = InstanceData { meshes: Some(Strided::repeat(&meshes[index % 3])), ..InstanceData::default() };
            (scene.create_instances(1, &data).unwrap(), transform, parts[index % 3].clone())
        };
        let instances = (0..20).map(instance).collect();
        let (view, depth) = (View::new(&scene, &ViewDesc::default()).unwrap(), rig.depth(Format::D32, [64, 64], 1));
        let mut street = Self { scene, view, depth, rig, geometry, instances };
        street.slide_door(DOOR_PLACES[0]);
        street
    }

    /// Also commits.
    pub fn slide_door(&mut self, x: f32) {
        self.instances[0].1 = scaled(5.0, [x, 0.0, -5.0]);
        for (id, transform, _) in &self.instances {
            let columns = transform.to_cols_array();
            let transforms = Some(Transforms::Columns4x4(Strided::repeat(&columns)));
            self.scene.patch_instances(*id, &InstanceData { transforms, ..InstanceData::default() }).unwrap();
        }
        self.scene.commit().unwrap();
    }

    pub fn draw(&self, commands: &mut Commands, transforms: &Buffer, target: &Target, clears: bool) {
        commands.draw(&self.pass(transforms, clears), |draws| target.draw(draws));
    }

    /// Asserts that the depth is what drawing everything without the library gives, which it then holds. Blocks.
    #[track_caller]
    pub fn assert_whole(&self, what: impl std::fmt::Debug) {
        let (gpu, drawn) = (&self.rig.gpu, self.depth.host.read());
        let rows: Vec<_> = self.instances.iter().map(|(_, transform, _)| transform_rows(*transform)).collect();
        let transforms = gpu.buffer_from(&rows, Memory::Host);
        let slots = gpu.buffer_from(&Vec::from_iter(0..rows.len() as u32), Memory::Host);
        gpu.run(|commands| {
            commands.draw(&self.pass(&transforms, true), |draws| {
                draws.use_list(slots.all());
                for ((_, _, parts), slot) in self.instances.iter().zip(0..) {
                    parts.iter().for_each(|part| draws.direct(3..9, part.vertex_offset, slot..slot + 1));
                }
            });
        });
        super::target::assert_same(&drawn, &self.depth.host.read(), what);
    }

    /// Asserts that the frame with this index into [`DOOR_PLACES`] culled, and drew late, as it should.
    #[track_caller]
    pub fn assert_culled(&self, frame: usize) {
        let found = self.view.statistics().unwrap().unwrap();
        let culled = [found.rejected_frustum, found.rejected_occlusion, found.drawn_late].map(|count| count != 0);
        assert_eq!((culled, found.overflowed), ([true, frame == 1, frame == 2], 0), "{found:?}");
    }

    fn pass<'a>(&'a self, transforms: &'a Buffer, clears: bool) -> Pass<'a> {
        let pass = Pass::new(&self.depth.host, &self.geometry, transforms.all(), camera(64, 64).vulkan_matrix());
        Pass { clear: clears.then_some(1.0), ..pass }
    }
}
