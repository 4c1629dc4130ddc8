//! A copy of the vertices in use. meshoptimizer sees nothing else, since the others have not been checked.

use super::{
    BuildDesc,
    failure::Result,
    geometry::Corners,
    memory::{self, TryGrow},
};
use glam::{DVec3, Vec3};
use std::collections::HashMap;

pub(super) type Triangle = [u32; 3];

const UNNUMBERED: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Mesh {
    /// The host's index of each vertex, or of the one that it is a copy of.
    pub host_indices: Vec<u32>,
    /// Divided by `unit`, so that areas neither overflow nor vanish in a float.
    pub positions: Vec<[f32; 3]>,
    /// A power of two, so that dividing by it rounds only what underflows.
    pub unit: f64,
    /// For each vertex, the first one at its position. Each layer of a doubled sheet counts as having its own.
    pub welded: Vec<u32>,
    /// For each vertex, as many floats as there are `weights`.
    pub attributes: Vec<f32>,
    pub weights: Vec<f32>,
    /// For each of those floats, whether its seams are kept.
    pub keep_seams: Vec<bool>,
    pub clockwise: bool,
    pub lock_border: bool,
    /// Whether split vertices are joined. If not, each is on a seam.
    pub joins_splits: bool,
    /// Whether some vertices at one position are not welded, since they are in different layers.
    pub has_layers: bool,
    pub foliage: bool,
    /// The vertices of enlarged leaves come last: how many others there are, here and in the host's positions.
    pub first_added: u32,
    pub host_count: u32,
}

impl Mesh {
    pub fn read(desc: &BuildDesc<'_>) -> Result<(Self, Vec<Triangle>)> {
        let &BuildDesc { clockwise, lock_border, weld, foliage, .. } = desc;
        let mut mesh = Self { clockwise, lock_border, joins_splits: weld, foliage, ..Self::default() };
        let triangles = mesh.read_indices(desc)?;
        mesh.read_positions(desc)?;
        if desc.lod {
            mesh.read_attributes(desc)?;
            mesh.welded = mesh.first_at_each_position()?;
        }
        (mesh.first_added, mesh.host_count) = (mesh.positions.len() as u32, desc.positions.len() as u32);
        Ok((mesh, triangles))
    }

    /// Numbers the vertices afresh: one part may use few of a large buffer's.
    fn read_indices(&mut self, desc: &BuildDesc<'_>) -> Result<Vec<Triangle>> {
        let mut triangles = memory::filled([0; 3], desc.indices.len() / 3)?;
        let corners = triangles.as_flattened_mut();
        corners.iter_mut().enumerate().for_each(|(at, corner)| *corner = desc.indices.get(at));
        let (first, last) = corners.iter().fold((u32::MAX, 0), |(first, last), &it| (first.min(it), last.max(it)));
        // A table is much quicker than a map, but its size must be in proportion to the triangles.
        let span = (last - first) as usize;
        let mut table = memory::filled(UNNUMBERED, if span / 2 < corners.len() { span + 1 } else { 0 })?;
        let mut map = HashMap::new();
        for corner in corners {
            let number = match table.get_mut((*corner - first) as usize) {
                Some(number) => number,
                None => memory::entry(&mut map, *corner)?.or_insert(UNNUMBERED),
            };
            if *number == UNNUMBERED {
                *number = self.host_indices.len() as u32;
                self.host_indices.try_push(*corner)?;
            }
            *corner = *number;
        }
        Ok(triangles)
    }

    fn read_positions(&mut self, desc: &BuildDesc<'_>) -> Result<()> {
        self.positions = memory::collect(self.host_indices.iter().map(|&index| desc.positions.get(index as usize)))?;
        let values = self.positions.as_flattened_mut();
        let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        // Only the exponent is kept.
        let unit = f32::from_bits(largest.to_bits() & f32::INFINITY.to_bits());
        values.iter_mut().for_each(|value| *value /= unit);
        self.unit = unit.into();
        Ok(())
    }

    fn read_attributes(&mut self, desc: &BuildDesc<'_>) -> Result<()> {
        let mut channels = Vec::new();
        for attribute in desc.attributes {
            for channel in attribute.channels() {
                channels.try_push(channel)?;
                self.weights.try_push(attribute.weight)?;
                self.keep_seams.try_push(attribute.keep_seams)?;
            }
        }
        self.attributes.try_reserve_exact(self.host_indices.len().saturating_mul(channels.len()))?;
        for &index in &self.host_indices {
            self.attributes.try_extend(channels.iter().map(|channel| channel.get(index as usize)))?;
        }
        Ok(())
    }

    fn first_at_each_position(&self) -> Result<Vec<u32>> {
        // Adding zero leaves no negative zero.
        let keys = self.positions.iter().map(|position| position.map(|value| (value + 0.0).to_bits()));
        let (mut sorted, mut firsts) = (memory::collect(keys.zip(0..))?, memory::filled(0, self.positions.len())?);
        sorted.sort_unstable();
        for same in sorted.chunk_by(|a, b| a.0 == b.0) {
            same.iter().for_each(|&(_, vertex): &(_, u32)| firsts[vertex as usize] = same[0].1);
        }
        Ok(firsts)
    }

    /// Adds a vertex that is like another, but is at `position` and is welded to `first`.
    pub fn copy_vertex(&mut self, vertex: u32, position: [f32; 3], first: u32) -> Result<()> {
        let (vertex, width) = (vertex as usize, self.weights.len());
        self.host_indices.try_push(self.host_indices[vertex])?;
        self.positions.try_push(position)?;
        self.attributes.try_reserve(width)?;
        self.attributes.extend_from_within(vertex * width..(vertex + 1) * width);
        self.welded.try_push(first)
    }

    /// Moves layers apart by the least step, since meshoptimizer joins all vertices that have one position.
    pub fn part_layers(&mut self) -> Result<()> {
        let firsts = (0..self.welded.len()).filter(|&vertex| self.welded[vertex] as usize == vertex);
        let mut sorted = memory::collect(firsts.map(|it| (self.positions[it].map(|value| value + 0.0), it)))?;
        let line = |[x, y, _]: [f32; 3]| [x, y].map(f32::to_bits);
        sorted.sort_unstable_by(|a, b| line(a.0).cmp(&line(b.0)).then(a.0[2].total_cmp(&b.0[2])).then(a.1.cmp(&b.1)));
        for on_line in sorted.chunk_by(|a, b| line(a.0) == line(b.0)) {
            let mut last = f32::MIN;
            for &([_, _, z], vertex) in on_line {
                last = z.max(last.next_up());
                self.positions[vertex][2] = last;
            }
        }
        (0..self.welded.len()).for_each(|it| self.positions[it] = self.positions[self.welded[it] as usize]);
        Ok(())
    }

    /// A mesh of just these vertices, in which those at one position follow each other.
    pub fn subset(&self, vertices: &[u32]) -> Result<Self> {
        let width = self.weights.len();
        let (mut welded, mut attributes) = (Vec::new(), Vec::new());
        for same in vertices.chunk_by(|&a, &b| self.welded[a as usize] == self.welded[b as usize]) {
            welded.try_extend(std::iter::repeat_n(welded.len() as u32, same.len()))?;
        }
        for &vertex in vertices {
            attributes.try_extend(self.attributes[vertex as usize * width..][..width].iter().copied())?;
        }
        Ok(Self {
            host_indices: Vec::new(),
            positions: memory::collect(vertices.iter().map(|&vertex| self.positions[vertex as usize]))?,
            welded,
            attributes,
            weights: memory::collect(self.weights.iter().copied())?,
            keep_seams: memory::collect(self.keep_seams.iter().copied())?,
            ..*self
        })
    }

    /// The vertex's index in the output.
    #[inline]
    pub fn host_index(&self, vertex: u32) -> u32 {
        vertex.checked_sub(self.first_added).map_or(self.host_indices[vertex as usize], |it| self.host_count + it)
    }

    #[inline]
    pub fn point(&self, vertex: u32) -> DVec3 {
        Vec3::from(self.positions[vertex as usize]).as_dvec3()
    }

    #[inline(always)]
    pub fn corners(&self, [a, b, c]: Triangle) -> Corners {
        [self.point(a), self.point(b), self.point(c)]
    }

    #[inline]
    pub fn weld(&self, [a, b, c]: Triangle) -> Triangle {
        [self.welded[a as usize], self.welded[b as usize], self.welded[c as usize]]
    }

    /// Whether a seam that must stay runs between two vertices at one position.
    pub fn are_across_seam(&self, a: u32, b: u32) -> bool {
        let width = self.weights.len();
        let value = |vertex: u32, channel: usize| self.attributes[vertex as usize * width + channel];
        a != b && (!self.joins_splits || (0..width).any(|it| self.keep_seams[it] && value(a, it) != value(b, it)))
    }

    /// Whether two corners are welded together, so that it neither draws nor joins anything.
    #[inline]
    pub fn is_degenerate(&self, triangle: Triangle) -> bool {
        let [a, b, c] = self.weld(triangle);
        a == b || b == c || c == a
    }
}

/// Whether no two corners are in one place, in whatever layers.
#[inline]
pub(super) fn draws(positions: &[[f32; 3]], [a, b, c]: Triangle) -> bool {
    let (a, b, c) = (positions[a as usize], positions[b as usize], positions[c as usize]);
    a != b && b != c && c != a
}
