//! The self-test's scene, cameras and depth, of which every right answer is known by construction.
//!
//! Boxes stand in a grid, four pixels apart, before an orthographic camera. A wall hides those on the left, and then
//! draws back. No box is near enough to an edge for a test to go either way.

use crate::{
    Strided,
    error::Result,
    ids::MeshId,
    meshlet::{Meshlets, Part},
    plan::BufferRange,
    scene::{Bounds, Draft, InstanceData, Lod, MeshDesc, Prepared, Source, Transforms},
    view::{Camera, Viewport},
};
use glam::{Mat4, vec3};

/// More than a tree with one level of nodes holds, and few enough for the smallest storage binding.
pub const BOXES: u32 = 1536;
/// Of the viewport: three tiles of the pyramid.
pub const SIDE: u32 = 160;
/// The columns that the wall covers in each frame.
pub const WALLS: [u32; 2] = [24, 12];
const COLUMNS: u32 = 48;
const COLUMNS_IN_VIEW: u32 = SIDE / 4;
const UNCLIPPED_ROWS: u32 = 16;
/// The error of each mesh's coarser LOD, in pixels.
const ERRORS: [Option<f32>; 3] = [Some(0.25), Some(4.0), None];

/// It is an instance in the slot of its number, and also a meshlet of the instance in slot [`BOXES`].
#[derive(Clone, Copy)]
pub struct GridBox {
    column: u32,
    row: u32,
}

impl GridBox {
    /// Neighbours in the grid are far apart in the slots.
    pub fn of(number: u32) -> Self {
        let place = number * 577 % BOXES;
        Self { column: place % COLUMNS, row: place / COLUMNS }
    }

    fn is_before_wall(self) -> bool {
        WALLS.iter().any(|&edge| (edge - 2..edge + 2).contains(&self.column))
    }

    pub fn is_seen(self, is_clipped: bool, wall: u32) -> bool {
        self.column < COLUMNS_IN_VIEW
            && (self.row < UNCLIPPED_ROWS || !is_clipped)
            && (self.column >= wall || self.is_before_wall())
    }

    fn center(self) -> [f32; 3] {
        let x = 4 * self.column + 2 + if self.column < COLUMNS_IN_VIEW { 0 } else { 64 };
        let y = 4 * self.row + 2 + if self.row < UNCLIPPED_ROWS { 0 } else { 24 };
        [x as f32, y as f32, if self.is_before_wall() { 10.0 } else { 50.0 }]
    }
}

/// The mesh of each box by its number modulo three, and the LOD that an error of a pixel gives it.
pub type Kinds = [(MeshId, u32); 3];

/// The boxes' transforms, as a source has them.
pub fn source_words() -> impl Iterator<Item = u32> {
    let rows = |[x, y, z]: [f32; 3]| [1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z];
    (0..BOXES).flat_map(move |number| rows(GridBox::of(number).center())).map(f32::to_bits)
}

/// With a `source`, the boxes get no transforms on the CPU. With `many_bins`, a sort by bin takes two passes.
pub fn build(draft: &mut Draft, max_rows: u32, source: Option<BufferRange>, many_bins: bool) -> Result<Kinds> {
    let (parts, mut kinds) = ([Part { index_count: 3 * BOXES, ..Part::default() }; 2], Kinds::default());
    for (kind, error) in kinds.iter_mut().zip(ERRORS) {
        let lods = [0.0, error.unwrap_or(0.0)].map(|threshold| Lod { part_count: 1, threshold });
        let (count, bounds) = (1 + usize::from(error.is_some()), Bounds::from_box([-1.0; 3], [1.0; 3]));
        let desc = MeshDesc { bounds, parts: &parts[..count], lods: &lods[..count], ..MeshDesc::default() };
        *kind = (draft.create_mesh(Prepared::new(&desc, max_rows)?)?, error.is_some_and(|error| error < 1.0).into());
    }
    for _ in 0..u32::from(many_bins) * crate::gpu::DIGITS / 2 {
        draft.create_mesh(Prepared::new(&MeshDesc::default(), max_rows)?)?;
    }
    let centers = || (0..BOXES).map(|number| GridBox::of(number).center());
    let meshes = Vec::from_iter((0..BOXES as usize).map(|number| kinds[number % 3].0));
    let transforms = Vec::from_iter(centers().map(|center| Mat4::from_translation(center.into()).to_cols_array()));
    let (meshes, transforms) = (Some((&meshes).into()), Some(Transforms::Columns4x4((&transforms).into())));
    let transforms = transforms.filter(|_| source.is_none());
    let first = draft.create_instances(BOXES, &InstanceData { meshes, transforms, ..InstanceData::default() })?;
    if let Some(transforms) = source {
        draft.set_source(first, BOXES, Some(&Source { transforms, ..Source::default() }))?;
    }

    let ranges = Vec::from_iter((0..BOXES).map(|number| [3 * number, 3]));
    let spheres = Vec::from_iter(centers().map(|[x, y, z]| [x, y, z, 1.5]));
    let (index_ranges, spheres) = ((&ranges).into(), (&spheres).into());
    let meshlets = [Meshlets { count: BOXES, index_ranges, spheres, ..Meshlets::default() }];
    let bounds = Bounds::from_box([0.0; 3], [260.0, 160.0, 60.0]);
    let desc = MeshDesc { bounds, parts: &parts[..1], meshlets: &meshlets, ..MeshDesc::default() };
    let mesh = draft.create_mesh(Prepared::new(&desc, max_rows)?)?;
    draft.create_instances(1, &InstanceData { meshes: Some(Strided::repeat(&mesh)), ..InstanceData::default() })?;
    Ok(kinds)
}

pub fn camera(is_clipped: bool) -> Camera {
    let scale = 2.0 / SIDE as f32;
    let projection = Mat4::from_translation(vec3(-1.0, -1.0, 0.0)) * Mat4::from_scale(vec3(scale, scale, 0.01));
    let mut camera = Camera {
        view: Mat4::IDENTITY.to_cols_array(),
        projection: projection.to_cols_array(),
        viewport: Viewport::new(SIDE, SIDE),
        ..Camera::default()
    };
    if is_clipped {
        camera.clip_planes[0] = [0.0, -1.0, 0.0, (4 * UNCLIPPED_ROWS + 12) as f32];
    }
    camera
}

/// It is rough, so that a pyramid is wrong if it misses any value.
pub fn depth(wall: u32, [x, y]: [u32; 2]) -> f32 {
    let roughness = ((y * SIDE + x).wrapping_mul(0x9e37_79b1) >> 16) as f32 / (1 << 22) as f32;
    roughness + if x < 4 * wall { 0.25 } else { 0.875 }
}
