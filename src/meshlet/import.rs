//! Checks one part's meshlets, and finds their bounds.

use super::{
    Meshlet, Meshlets, NO_LOD_GROUP, Part,
    heights::{self, DECLARED_THINNESS},
    shapes::{Cone, Sphere},
};
use crate::{
    error::{Result, ensure},
    limits::{MAX_MESHLET_TRIANGLES, MAX_MESHLET_VERTICES, MAX_SCALE},
};
use glam::{DVec3, Vec3};
use std::ops::Range;

/// What one instance of a part can add to an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Workload {
    pub meshlets: u64,
    pub triangles: u64,
    /// Of the meshlets that have no source.
    pub finest_triangles: u32,
    pub has_graph: bool,
    /// In one meshlet.
    pub most_triangles: u32,
}

/// A meshlet that has been checked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Checked {
    pub sphere: Sphere,
    pub cone: Cone,
    /// Of the triangles that the cone answers for.
    pub least_height: f64,
    /// The cone is the host's word alone.
    pub is_declared: bool,
    /// Among the part's indices, and in `triangles`.
    pub first_corner: u32,
    pub triangles: u32,
}

impl Checked {
    pub fn corners(&self) -> Range<usize> {
        self.first_corner as usize..self.first_corner as usize + 3 * self.triangles as usize
    }
}

impl Meshlets<'_> {
    /// All that takes no more than a look at each meshlet's counts. The errors go on from the name of the meshlets.
    pub(super) fn check_ranges(&self, part: &Part) -> Result<Workload> {
        self.check_arrays()?;
        let mut workload =
            Workload { meshlets: self.count.into(), has_graph: !self.lod_groups.is_empty(), ..Workload::default() };
        for index in 0..self.count as usize {
            let triangles = self.check_range(index, part).map_err(|error| about_meshlet(error, index))?;
            workload.triangles += u64::from(triangles);
            if index >= self.sources.len() || self.sources.get(index) == NO_LOD_GROUP {
                workload.finest_triangles = workload.finest_triangles.saturating_add(triangles);
            }
            workload.most_triangles = workload.most_triangles.max(triangles);
        }
        Ok(workload)
    }

    /// Follows `check_ranges`. Vertices may move by `margin`, which can turn a triangle any way; and lines and points
    /// have no back.
    pub(super) fn bound(&self, margin: f32, lines_or_points: bool) -> Result<Vec<Checked>> {
        let (mut checked, mut corners, mut normals) = (Vec::new(), Vec::new(), Vec::new());
        checked.try_reserve_exact(self.count as usize)?;
        for index in 0..self.count as usize {
            let one = self.bound_one(index, &mut corners, &mut normals).map_err(|error| about_meshlet(error, index))?;
            let sphere = one.sphere.grown(one.sphere.slack() / 8.0 + f64::from(margin));
            checked.push(Checked {
                sphere,
                cone: if margin > 0.0 || lines_or_points { Cone::NONE } else { one.cone },
                ..one
            });
        }
        Ok(checked)
    }

    pub(super) fn check_arrays(&self) -> Result<()> {
        let (count, first_id, has_own) = (self.count, self.first_id, !self.meshlets.is_empty());
        ensure!(
            has_own == self.index_ranges.is_empty(),
            InvalidArgument,
            " has {} meshlets {} index_ranges; give one",
            if has_own { "both" } else { "neither" },
            if has_own { "and" } else { "nor" }
        );
        ensure!(
            has_own || (self.triangles.is_empty() && self.vertices.is_empty()),
            InvalidArgument,
            " has vertices or triangles, which go with meshlets and not with index_ranges"
        );
        ensure!(
            first_id.checked_add(count - 1).is_some(),
            InvalidArgument,
            ".first_id is {first_id}; {count} meshlets from there run past 2^32"
        );
        ensure!(
            !self.spheres.is_empty() || !self.positions.is_empty(),
            InvalidArgument,
            " has neither spheres nor the positions from which to compute them"
        );
        ensure!(
            self.has_corners() || self.positions.is_empty() || !(self.spheres.is_empty() || self.cones.is_empty()),
            InvalidArgument,
            " has positions, but not the {} that computing bounds needs too",
            if has_own { "vertices and triangles" } else { "indices" }
        );
        let lengths = [
            (".meshlets", self.meshlets.len()),
            (".index_ranges", self.index_ranges.len()),
            (".spheres", self.spheres.len()),
            (".cones", self.cones.len()),
        ];
        for (name, held) in lengths {
            ensure!(
                held == 0 || held >= count as usize,
                InvalidArgument,
                "{name} holds {held} values; {count} are needed"
            );
        }
        Ok(())
    }

    /// Whether the triangles' corners can be found.
    fn has_corners(&self) -> bool {
        let has_own = !self.triangles.is_empty() && !self.vertices.is_empty();
        !self.positions.is_empty() && if self.meshlets.is_empty() { !self.indices.is_empty() } else { has_own }
    }

    /// Its first corner, and how many it has.
    pub(super) fn corners_of(&self, index: usize) -> (u32, u64) {
        if self.meshlets.is_empty() {
            let [first, count] = self.index_ranges.get(index);
            (first, count.into())
        } else {
            let meshlet = self.meshlets.get(index);
            (meshlet.triangle_offset, 3 * u64::from(meshlet.triangle_count))
        }
    }

    /// Returns its triangles.
    fn check_range(&self, index: usize, part: &Part) -> Result<u32> {
        let (first, count) = self.corners_of(index);
        ensure!(count % 3 == 0, InvalidArgument, " has {count} indices, which is not a multiple of 3");
        let triangles = count / 3;
        ensure!(triangles != 0, InvalidArgument, " has no triangles");
        ensure!(
            triangles <= MAX_MESHLET_TRIANGLES.into(),
            Limit,
            " has {triangles} triangles; the limit is {MAX_MESHLET_TRIANGLES}"
        );
        let end = u64::from(first) + count;
        let ends = [
            ("triangles", self.triangles.len() as u64),
            ("indices", self.indices.len() as u64),
            ("the part's index_count", part.index_count.into()),
        ];
        for (name, held) in ends {
            ensure!(
                held == 0 || end <= held,
                InvalidArgument,
                " has {count} indices from {first}, past the end of {name} at {held}"
            );
        }
        ensure!(
            u64::from(part.first_index) + end <= u32::MAX.into(),
            InvalidArgument,
            " has {count} indices from {first}, which with the part's first_index run past 2^32"
        );
        if !self.meshlets.is_empty() {
            let Meshlet { vertex_offset: first, vertex_count: count, .. } = self.meshlets.get(index);
            let held = self.vertices.len() as u64;
            ensure!(count <= MAX_MESHLET_VERTICES, Limit, " has {count} vertices; the limit is {MAX_MESHLET_VERTICES}");
            ensure!(
                held == 0 || u64::from(first) + u64::from(count) <= held,
                InvalidArgument,
                " has {count} vertices from {first}, past the end of vertices at {held}"
            );
        }
        Ok(triangles as u32)
    }

    fn bound_one(&self, index: usize, corners: &mut Vec<DVec3>, normals: &mut Vec<DVec3>) -> Result<Checked> {
        let (first_corner, count) = self.corners_of(index);
        let mut checked = Checked {
            sphere: Sphere::default(),
            cone: Cone::NONE,
            least_height: f64::MAX,
            is_declared: false,
            first_corner,
            triangles: count as u32 / 3,
        };
        self.gather(index, checked.corners(), corners)?;

        if self.spheres.is_empty() {
            checked.sphere = Sphere::around(corners.iter().copied().map(Sphere::point));
        } else {
            let sphere = self.spheres.get(index);
            check_sphere(sphere)?;
            checked.sphere = Sphere::from_floats(sphere);
        }
        normals.clear();
        for (normal, height) in corners.as_chunks().0.iter().copied().filter_map(heights::normal_and_height) {
            normals.extend((height != 0.0).then_some(if self.clockwise { -normal } else { normal }));
            checked.least_height = checked.least_height.min(height);
        }
        if self.cones.is_empty() {
            checked.cone = Cone::of_normals(normals);
        } else {
            let cone = self.cones.get(index);
            ensure!(
                cone.iter().all(|value| value.is_finite()) && cone[3] >= 0.0,
                InvalidArgument,
                " has the cone {cone:?}; every value must be finite, and the last a sine that is not negative"
            );
            checked.cone = Cone::from_floats(cone, normals);
            if corners.is_empty() {
                let thinness = heights::thinness_of(cone);
                checked.least_height = checked.sphere.radius / thinness.unwrap_or(DECLARED_THINNESS);
                checked.is_declared = thinness.is_none();
            }
        }
        Ok(checked)
    }

    /// Checks what its triangles point at, and gives their corners if there are positions.
    fn gather(&self, index: usize, range: Range<usize>, corners: &mut Vec<DVec3>) -> Result<()> {
        corners.clear();
        let own = (!self.triangles.is_empty()).then(|| self.meshlets.get(index));
        if let Some(Meshlet { vertex_count, .. }) = own {
            let highest = self.triangles[range.clone()].iter().copied().max().unwrap_or(0);
            ensure!(
                u32::from(highest) < vertex_count,
                InvalidArgument,
                " has {vertex_count} vertices, but a triangle uses its vertex {highest}"
            );
        }
        for corner in range.filter(|_| self.has_corners()) {
            let vertex = match own {
                Some(own) => self.vertices.get(own.vertex_offset as usize + usize::from(self.triangles[corner])),
                None => self.indices.get(corner),
            } as usize;
            let held = self.positions.len();
            ensure!(vertex < held, InvalidArgument, " uses vertex {vertex}, past the end of positions at {held}");
            let position = self.positions.get(vertex);
            ensure!(
                position.iter().all(|value| value.abs() <= MAX_SCALE),
                InvalidArgument,
                " uses vertex {vertex} at {position:?}; every value must be finite and within {MAX_SCALE:e}"
            );
            corners.push(Vec3::from(position).as_dvec3());
        }
        Ok(())
    }
}

pub(super) fn about_meshlet(error: crate::Error, index: usize) -> crate::Error {
    error.about(format_args!(": meshlet {index}"))
}

pub(super) fn check_sphere(sphere: [f32; 4]) -> Result<()> {
    ensure!(
        sphere.iter().all(|value| value.abs() <= MAX_SCALE) && sphere[3] >= 0.0,
        InvalidArgument,
        " has the sphere {sphere:?}; every value must be finite and within {MAX_SCALE:e}, and the radius not negative"
    );
    Ok(())
}
