//! Splits triangles into meshlets, and gathers meshlets into groups.

use super::{
    failure::Result,
    geometry::divide_by_place,
    jobs::Jobs,
    memory::{self, TryGrow},
    mesh::{Mesh, Triangle},
    meshoptimizer,
};
use glam::Vec3;

/// The most triangles that meshoptimizer gets at once. It reports no progress.
const BLOCK: usize = 1 << 14;
/// The most triangles of a block that may share a vertex. meshoptimizer is quadratic in this.
const MAX_VALENCE: u32 = 512;
/// Trades round meshlets for narrow cones.
const CONE_WEIGHT: f32 = 0.5;
/// About how many triangles are simplified together. Fewer would leave too many of them on the locked border.
const GROUP_TRIANGLES: usize = 1024;
/// Groups are made by counting meshlets, so one of unusually full ones is divided at this many triangles.
const MAX_GROUP_TRIANGLES: usize = 8192;
/// How many meshlets count as neighbours through one vertex. Grouping is quadratic in this.
const MAX_SHARERS: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub triangles: usize,
    pub vertices: usize,
}

/// A meshlet that is not yet in the output.
pub(super) struct Cluster {
    pub vertices: Vec<u32>,
    /// Three of `vertices` for each triangle.
    pub corners: Vec<u8>,
}

/// Triangles with vertices of their own, since meshoptimizer takes memory for all the vertices that it is given.
pub(super) struct Block<'a> {
    vertices: Vec<u32>,
    /// These hold indices into `vertices`.
    pub triangles: &'a [Triangle],
}

impl Cluster {
    /// Replaces each of its vertices, which are indices into `vertices`.
    pub fn renumber(&mut self, vertices: &[u32]) {
        self.vertices.iter_mut().for_each(|vertex| *vertex = vertices[*vertex as usize]);
    }

    pub fn triangles(&self) -> impl ExactSizeIterator<Item = Triangle> + Clone {
        self.corners.as_chunks().0.iter().map(|corners| corners.map(|corner| self.vertices[corner as usize]))
    }

    /// Its triangles, welded, without those that draw nothing.
    pub fn facets(&self, mesh: &Mesh) -> impl Iterator<Item = Triangle> + Clone {
        self.triangles().filter(|&triangle| !mesh.is_degenerate(triangle)).map(|triangle| mesh.weld(triangle))
    }
}

/// Splits the whole mesh. Meanwhile the progress rises to `end`.
pub(super) fn split_all(
    mesh: &Mesh,
    mut triangles: Vec<Triangle>,
    limits: Limits,
    jobs: &mut Jobs<'_>,
    end: f32,
) -> Result<Vec<Cluster>> {
    let blocks = blocks(mesh, &mut triangles)?;
    let split_block = |number: usize| {
        let Block { vertices, triangles } = &blocks[number];
        let positions = memory::collect(vertices.iter().map(|&vertex| mesh.positions[vertex as usize]))?;
        let mut clusters = split(&positions, triangles, limits)?;
        clusters.iter_mut().for_each(|cluster| cluster.renumber(vertices));
        Ok(clusters)
    };
    memory::collect(jobs.map(blocks.len(), end, split_block)?.into_iter().flatten())
}

/// Puts the triangles in compact blocks, made by halving.
pub(super) fn blocks<'a>(mesh: &Mesh, triangles: &'a mut [Triangle]) -> Result<Vec<Block<'a>>> {
    let place = |triangle: &Triangle| triangle.iter().map(|&it| Vec3::from(mesh.positions[it as usize])).sum::<Vec3>();
    let mut zeros = memory::filled(0, mesh.positions.len())?;
    let (mut pending, mut blocks) = (memory::collect([triangles])?, Vec::new());
    while let Some(block) = pending.pop() {
        if block.len() <= BLOCK && greatest_valence(block, &mut zeros) <= MAX_VALENCE {
            blocks.try_push(Block::new(block, &mut zeros)?)?;
            continue;
        }
        let middle = block.len() / 2;
        divide_by_place(block, middle, place);
        let (first, second) = block.split_at_mut(middle);
        pending.try_extend([second, first])?;
    }
    Ok(blocks)
}

impl<'a> Block<'a> {
    /// `numbers` is all zeros, before and after.
    fn new(triangles: &'a mut [Triangle], numbers: &mut [u32]) -> Result<Self> {
        let mut vertices = Vec::new();
        for corner in triangles.as_flattened_mut() {
            let number = &mut numbers[*corner as usize];
            if *number == 0 {
                vertices.try_push(*corner)?;
                *number = vertices.len() as u32;
            }
            *corner = *number - 1;
        }
        vertices.iter().for_each(|&vertex| numbers[vertex as usize] = 0);
        Ok(Self { vertices, triangles })
    }
}

/// `valences` is all zeros, before and after.
fn greatest_valence(triangles: &[Triangle], valences: &mut [u32]) -> u32 {
    let vertices = triangles.as_flattened().iter().map(|&vertex| vertex as usize);
    vertices.clone().for_each(|vertex| valences[vertex] += 1);
    vertices.map(|vertex| std::mem::take(&mut valences[vertex])).fold(0, u32::max)
}

pub(super) fn split(positions: &[[f32; 3]], triangles: &[Triangle], limits: Limits) -> Result<Vec<Cluster>> {
    meshoptimizer::split(positions, triangles, limits, CONE_WEIGHT)
}

/// The group of each cluster, and how many groups there are. `aliases` is only room, which every level needs.
pub(super) fn partition<'a>(
    mesh: &Mesh,
    clusters: impl Iterator<Item = &'a Cluster> + Clone,
    aliases: &mut Vec<(u32, u32)>,
) -> Result<(Vec<u32>, usize)> {
    let (mut positions, mut indices, mut counts, mut triangles) = (Vec::new(), Vec::new(), Vec::new(), 0);
    aliases.try_extend(std::iter::repeat_n((0, 0), mesh.positions.len() - aliases.len()))?;
    let vertices = clusters.clone().flat_map(|cluster| &cluster.vertices);
    vertices.for_each(|&vertex| aliases[mesh.welded[vertex as usize] as usize] = (0, 0));
    for cluster in clusters.clone() {
        for &vertex in &cluster.vertices {
            let (alias, uses) = &mut aliases[mesh.welded[vertex as usize] as usize];
            if *uses % MAX_SHARERS == 0 {
                *alias = positions.len() as u32;
                positions.try_push(mesh.positions[vertex as usize])?;
            }
            *uses += 1;
            indices.try_push(*alias)?;
        }
        counts.try_push(cluster.vertices.len() as u32)?;
        triangles += cluster.triangles().len();
    }
    let size = (GROUP_TRIANGLES / (triangles / counts.len())).max(8);
    if counts.len() <= size {
        return Ok((memory::filled(0, counts.len())?, 1));
    }
    let (mut groups, mut count) = meshoptimizer::partition(&indices, &counts, &positions, size)?;
    let mut filling = memory::collect((0..count as u32).map(|group| (group, 0)))?;
    for (group, cluster) in groups.iter_mut().zip(clusters) {
        let (number, triangles) = &mut filling[*group as usize];
        if *triangles >= MAX_GROUP_TRIANGLES {
            (*number, *triangles, count) = (count as u32, 0, count + 1);
        }
        (*group, *triangles) = (*number, *triangles + cluster.triangles().len());
    }
    Ok((groups, count))
}
