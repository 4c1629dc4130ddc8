//! Procedural meshes, and cuts through what is built from them.

use cullis::{BuildDesc, BuiltMeshlets, NO_LOD_GROUP, build_meshlets};
use glam::{DVec3, EulerRot, Quat, Vec3};
use std::{collections::BTreeMap, f32::consts::FRAC_PI_2};

pub type Triangle = [u32; 3];
/// A position, as something that can be sorted.
pub type Place = [u32; 3];

#[derive(Clone, Default)]
pub struct Shape {
    pub positions: Vec<[f32; 3]>,
    pub indices: Vec<u32>,
}

impl Shape {
    /// `n` by `n` squares, placed by their whole coordinates.
    pub fn grid(n: u32, mut place: impl FnMut(u32, u32) -> Vec3) -> Self {
        let points = (0..=n).flat_map(|y| (0..=n).map(move |x| (x, y)));
        let squares = points.clone().filter(|&(x, y)| x < n && y < n).map(|(x, y)| y * (n + 1) + x);
        Self {
            // Adding zero leaves no negative zero.
            positions: points.map(|(x, y)| (place(x, y) + 0.0).into()).collect(),
            indices: squares.flat_map(|at| [at, at + 1, at + n + 2, at, at + n + 2, at + n + 1]).collect(),
        }
    }

    /// Open, and rough, with a few spikes that an average would miss.
    pub fn terrain(n: u32, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self::grid(n, |x, y| {
            let (x, y) = (x as f32 / n as f32, y as f32 / n as f32);
            let spike = if random.u32(..200) == 0 { 0.03 } else { 0.0 };
            Vec3::new(x, y, 0.1 * (7.0 * x).sin() * (5.0 * y).cos() + 0.002 * random.f32() + spike)
        })
    }

    /// Closed and bumpy, of six grids that meet by position alone.
    pub fn ball(n: u32) -> Self {
        let face = |face: usize| {
            Self::grid(n, |x, y| {
                let [x, y] = [x, y].map(|value| (2 * value) as f32 - n as f32);
                let mut on_cube = if face < 3 { [x, y, n as f32] } else { [y, x, -(n as f32)] };
                on_cube.rotate_left(face % 3);
                let unit = Vec3::from(on_cube).normalize();
                unit * (1.0 + 0.05 * (9.0 * unit.x).sin() * (7.0 * unit.y + 3.0 * unit.z).cos())
            })
        };
        Self::joined((0..6).map(face))
    }

    /// Closed, and thin enough that simplifying flattens it.
    pub fn ring(n: u32) -> Self {
        Self::grid(n, |x, y| {
            let [around, across] = [x, y].map(|value| (value % n) as f32 / n as f32 * std::f32::consts::TAU);
            (Vec3::new(around.cos(), around.sin(), 0.0) * (1.0 + 0.05 * across.cos())).with_z(0.05 * across.sin())
        })
    }

    /// A disc whose triangles all share its centre.
    pub fn fan(count: u32) -> Self {
        let angles = (0..count).map(|at| at as f32 / count as f32 * std::f32::consts::TAU);
        Self {
            positions: angles.map(|angle| [angle.cos(), angle.sin(), 0.0]).chain([[0.0; 3]]).collect(),
            indices: (0..count).flat_map(|at| [count, at, (at + 1) % count]).collect(),
        }
    }

    /// Many small closed things, which vanish one by one.
    pub fn gravel(count: u32) -> Self {
        let mut random = fastrand::Rng::with_seed(5);
        Self::joined((0..count).map(|_| {
            let (at, size) = (Vec3::from([0; 3].map(|_| random.f32())), 0.01 + 0.04 * random.f32());
            Self::ball(1).mapped(|point| at + point * size)
        }))
    }

    /// Square leaves 0.05 wide, turned at random, in a ball of radius 2.
    pub fn crown(count: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(6);
        let places = std::iter::repeat_with(|| [0; 2].map(|_| Vec3::from([0; 3].map(|_| 4.0 * random.f32() - 2.0))));
        Self::joined(places.filter(|[at, _]| at.length() < 2.0).take(count).map(|[at, angles]| {
            let turn =
                Quat::from_euler(EulerRot::XYZ, angles.x * FRAC_PI_2, angles.y * FRAC_PI_2, angles.z * FRAC_PI_2);
            Self::grid(1, |x, y| at + turn * Vec3::new(x as f32 - 0.5, y as f32 - 0.5, 0.0) * 0.05)
        }))
    }

    /// Each face again, in the other winding.
    pub fn doubled(mut self) -> Self {
        self.indices.extend(self.indices.clone().iter().rev());
        self
    }

    pub fn joined(shapes: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for shape in shapes {
            all.indices.extend(shape.indices.iter().map(|index| index + all.positions.len() as u32));
            all.positions.extend(shape.positions);
        }
        all
    }

    pub fn mapped(self, map: impl Fn(Vec3) -> Vec3) -> Self {
        Self { positions: self.positions.iter().map(|&it| (map(it.into()) + 0.0).into()).collect(), ..self }
    }

    /// No two triangles share a vertex, as with flat shading.
    pub fn unwelded(&self) -> Self {
        let positions: Vec<_> = self.indices.iter().map(|&index| self.positions[index as usize]).collect();
        Self { indices: (0..positions.len() as u32).collect(), positions }
    }

    pub fn triangles(&self) -> &[Triangle] {
        self.indices.as_chunks().0
    }

    pub fn corners(&self, triangle: Triangle) -> [DVec3; 3] {
        triangle.map(|index| Vec3::from(self.positions[index as usize]).as_dvec3())
    }

    /// It welds, since the shapes are made of grids that meet by position alone.
    pub fn desc(&self, lod: bool) -> BuildDesc<'_> {
        BuildDesc {
            positions: (&self.positions).into(),
            indices: (&self.indices).into(),
            lod,
            weld: true,
            ..BuildDesc::default()
        }
    }

    /// By position, the edges that are run along more often one way than the other, and by how many.
    pub fn open_edges(&self, triangles: &[Triangle]) -> BTreeMap<[Place; 2], i32> {
        let mut edges = BTreeMap::new();
        for [a, b, c] in triangles.iter().map(|it| it.map(|index| self.positions[index as usize].map(f32::to_bits))) {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *edges.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
            }
        }
        edges.retain(|_, balance| *balance != 0);
        edges
    }
}

pub fn build(desc: &BuildDesc<'_>) -> BuiltMeshlets {
    build_meshlets(desc, |_| true).unwrap()
}

pub fn triangles_of(built: &BuiltMeshlets, meshlet: usize) -> &[Triangle] {
    let meshlet = built.meshlets[meshlet];
    &built.indices[meshlet.triangle_offset as usize..].as_chunks().0[..meshlet.triangle_count as usize]
}

/// The meshlets that are drawn when just those groups are accepted.
pub fn cut_where(built: &BuiltMeshlets, accepted: impl Fn(usize) -> bool) -> Vec<usize> {
    let drawn = |&meshlet: &usize| {
        let source = built.sources[meshlet];
        (source == NO_LOD_GROUP || accepted(source as usize)) && !accepted(built.parents[meshlet] as usize)
    };
    (0..built.meshlets.len()).filter(drawn).collect()
}

pub fn triangles_in(built: &BuiltMeshlets, meshlets: &[usize]) -> Vec<Triangle> {
    meshlets.iter().flat_map(|&meshlet| triangles_of(built, meshlet)).copied().collect()
}

pub fn cut(built: &BuiltMeshlets, threshold: f32) -> Vec<Triangle> {
    triangles_in(built, &cut_where(built, |group| built.lod_groups[group].error <= threshold))
}

/// Every threshold at which the cut changes, least first.
pub fn thresholds(built: &BuiltMeshlets) -> Vec<f32> {
    let mut errors: Vec<f32> = built.lod_groups.iter().map(|it| it.error).filter(|&it| it < f32::MAX).collect();
    errors.sort_by(f32::total_cmp);
    errors
}
