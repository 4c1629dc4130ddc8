//! Gathers the groups of a cluster LOD graph into pages, and puts the arrays in the order of those.
//!
//! Coarser levels come first, so a page needs only pages before it. A level is cut into pages by place, so that a view
//! which needs one group of a page is likely to need the others.

use super::{
    BuiltMeshlets,
    failure::Result,
    memory::{self, TryGrow},
};
use crate::{Meshlet, NO_LOD_GROUP};
use glam::Vec3;

#[derive(Clone, Copy)]
struct Group {
    number: u32,
    /// The most simplifications that lead up to it.
    level: u32,
    center: Vec3,
    triangles: u64,
}

/// A page has at most `most` triangles, unless it is a single group.
pub(super) fn arrange(built: &mut BuiltMeshlets, most: u32) -> Result<()> {
    let (mut groups, most) = (read_groups(built)?, u64::from(most));
    groups.sort_unstable_by_key(|group| (std::cmp::Reverse(group.level), group.number));
    let mut pages = Vec::new();
    for level in groups.chunk_by_mut(|a, b| a.level == b.level) {
        match pages.last_mut() {
            Some((count, triangles)) if *triangles + triangles_in(level) <= most => {
                (*count, *triangles) = (*count + level.len(), *triangles + triangles_in(level));
            }
            _ => divide(level, most, &mut pages)?,
        }
    }

    let (mut ranks, mut ranked) = (memory::filled((0, 0), groups.len())?, groups.iter().zip(0u32..));
    for (page, &(count, _)) in (0u32..).zip(&pages) {
        ranked.by_ref().take(count).for_each(|(group, rank)| ranks[group.number as usize] = (page, rank));
    }
    let rank_of = |&meshlet: &u32| ranks[built.parents[meshlet as usize] as usize];
    let mut order = memory::collect(0..built.meshlets.len() as u32)?;
    order.sort_unstable_by_key(|meshlet| (rank_of(meshlet), *meshlet));
    let sizes = order.chunk_by(|a, b| rank_of(a).0 == rank_of(b).0).map(|page| page.len() as u32);
    built.pages = memory::collect(sizes.scan(0, |first, size| Some(std::mem::replace(first, *first + size))))?;
    reorder(built, &order)
}

/// A group's meshlets follow those of the groups that they are made from.
fn read_groups(built: &BuiltMeshlets) -> Result<Vec<Group>> {
    let numbered = (0..).zip(&built.lod_groups);
    let mut groups = memory::collect(numbered.map(|(number, it)| Group {
        number,
        level: 0,
        center: it.center.into(),
        triangles: 0,
    }))?;
    for ((meshlet, &parent), &source) in built.meshlets.iter().zip(&built.parents).zip(&built.sources) {
        let level = if source == NO_LOD_GROUP { 0 } else { groups[source as usize].level + 1 };
        let group = &mut groups[parent as usize];
        (group.level, group.triangles) = (group.level.max(level), group.triangles + u64::from(meshlet.triangle_count));
    }
    Ok(groups)
}

fn triangles_in(groups: &[Group]) -> u64 {
    groups.iter().map(|group| group.triangles).sum()
}

/// Orders one level's groups into pages, and adds the groups and the triangles of each to `pages`.
fn divide(level: &mut [Group], most: u64, pages: &mut Vec<(usize, u64)>) -> Result<()> {
    let mut pending = memory::collect([level])?;
    while let Some(groups) = pending.pop() {
        let triangles = triangles_in(groups);
        if triangles <= most || groups.len() == 1 {
            pages.try_push((groups.len(), triangles))?;
            continue;
        }
        let (low, high) =
            groups.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it.center), high.max(it.center)));
        let axis = (high - low).max_position();
        groups.sort_unstable_by(|a, b| a.center[axis].total_cmp(&b.center[axis]).then(a.number.cmp(&b.number)));
        // Each side gets a whole number of pages' worth.
        let per_page = (most * groups.len() as u64 / triangles).max(1) as usize;
        let count = groups.len().div_ceil(per_page).max(2);
        let (first, second) = groups.split_at_mut((groups.len() as u64 * (count / 2) as u64 / count as u64) as usize);
        pending.try_extend([second, first])?;
    }
    Ok(())
}

fn reorder(built: &mut BuiltMeshlets, order: &[u32]) -> Result<()> {
    fn pick<T: Copy>(values: &mut Vec<T>, order: &[u32]) -> Result<()> {
        memory::collect(order.iter().map(|&index| values[index as usize])).map(|picked| *values = picked)
    }
    fn join<T: Copy>(values: &mut Vec<T>, ranges: impl Iterator<Item = (u32, u32)>) -> Result<()> {
        let mut joined = Vec::new();
        joined.try_reserve_exact(values.len())?;
        ranges.for_each(|(first, count)| joined.extend_from_slice(&values[first as usize..][..count as usize]));
        *values = joined;
        Ok(())
    }

    pick(&mut built.meshlets, order)?;
    pick(&mut built.spheres, order)?;
    pick(&mut built.cones, order)?;
    pick(&mut built.parents, order)?;
    pick(&mut built.sources, order)?;
    let corners = built.meshlets.iter().map(|it| (it.triangle_offset, 3 * it.triangle_count));
    join(&mut built.triangles, corners.clone())?;
    join(&mut built.indices, corners)?;
    join(&mut built.vertices, built.meshlets.iter().map(|it| (it.vertex_offset, it.vertex_count)))?;
    let (mut vertices, mut corners) = (0, 0);
    for Meshlet { vertex_offset, triangle_offset, vertex_count, triangle_count } in &mut built.meshlets {
        (*vertex_offset, *triangle_offset) = (vertices, corners);
        (vertices, corners) = (vertices + *vertex_count, corners + 3 * *triangle_count);
    }
    Ok(())
}
