//! Which triangle lies across each edge. The triangles are welded.
//!
//! An edge's use by a triangle is numbered like the corner that it starts at: three times the triangle, plus 0 to 2.

use super::{
    failure::Result,
    memory::{self, TryGrow},
    mesh::Triangle,
};

/// In place of a neighbour: no triangle runs along the edge the other way.
pub(super) const OPEN: u32 = u32::MAX;

/// The use's triangle, turned to start with that edge.
#[inline]
pub(super) fn turned(triangles: &[Triangle], edge: u32) -> Triangle {
    let [a, b, c] = triangles[edge as usize / 3];
    let (round, first) = ([a, b, c, a, b], edge as usize % 3);
    [round[first], round[first + 1], round[first + 2]]
}

/// Visits each edge with its uses from the lesser end and those from the greater, each in order.
pub(super) fn for_each_edge(
    triangles: &[Triangle],
    mut visit: impl FnMut(&mut [u32], &mut [u32]) -> Result<()>,
) -> Result<()> {
    // A counting sort by the lesser end leaves only a few uses to sort together.
    let mask = triangles.len().next_power_of_two() - 1;
    let buckets =
        |&[a, b, c]: &Triangle| [a.min(b) as usize & mask, b.min(c) as usize & mask, c.min(a) as usize & mask];
    let (mut ends, mut uses) = (memory::filled(0, mask + 1)?, memory::filled(0, 3 * triangles.len())?);
    triangles.iter().for_each(|triangle| buckets(triangle).iter().for_each(|&bucket| ends[bucket] += 1));
    ends.iter_mut().fold(0, |start, count: &mut u32| start + std::mem::replace(count, start));
    for (triangle, number) in triangles.iter().zip(0..) {
        for (&bucket, corner) in buckets(triangle).iter().zip(0..) {
            uses[ends[bucket] as usize] = 3 * number + corner;
            ends[bucket] += 1;
        }
    }

    let (mut keyed, mut start) = (Vec::new(), 0);
    for end in ends {
        let mut uses = &mut uses[std::mem::replace(&mut start, end) as usize..end as usize];
        keyed.clear();
        for &edge in &*uses {
            let [from, to, _] = turned(triangles, edge);
            let ends = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
            keyed.try_push(u128::from(ends) << 64 | u128::from(from > to) << 32 | u128::from(edge))?;
        }
        keyed.sort_unstable();
        uses.iter_mut().zip(&keyed).for_each(|(edge, &key)| *edge = key as u32);
        for same in keyed.chunk_by(|a, b| a >> 64 == b >> 64) {
            let (own, rest) = uses.split_at_mut(same.len());
            let (rising, falling) = own.split_at_mut(same.iter().filter(|&&key| key >> 32 & 1 == 0).count());
            visit(rising, falling)?;
            uses = rest;
        }
    }
    Ok(())
}

/// For each triangle, the one across the edge that starts at each corner. Each is the other's neighbour in turn.
pub(super) fn neighbours(triangles: &[Triangle]) -> Result<Vec<[u32; 3]>> {
    let mut neighbours = memory::filled([OPEN; 3], triangles.len())?;
    for_each_edge(triangles, |rising, falling| {
        for (&first, &second) in rising.iter().zip(&*falling) {
            neighbours.as_flattened_mut()[first as usize] = second / 3;
            neighbours.as_flattened_mut()[second as usize] = first / 3;
        }
        Ok(())
    })?;
    Ok(neighbours)
}

/// Each edge as often as it is run along more one way than the other.
pub(super) fn open_edges(triangles: &[Triangle], neighbours: &[[u32; 3]]) -> impl Iterator<Item = [u32; 2]> + Clone {
    let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    edges.zip(neighbours.as_flattened()).filter(|&(_, &neighbour)| neighbour == OPEN).map(|(edge, _)| edge)
}
