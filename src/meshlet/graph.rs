//! Checks a cluster LOD graph, and makes every cut through it free of cracks.
//!
//! A group is *accepted* if its error is small enough from where the eye is. A meshlet is drawn if its source is
//! accepted and its parent is not. That covers each surface once, provided that a group is accepted whenever one above
//! it is. So each group's sphere and error are grown to hold those below, with slack that rounding cannot undo. The
//! cone bias may shrink a group's error, but never to under that of a group below.

use super::{
    LodGroup, Meshlets, NO_LOD_GROUP,
    import::{Checked, about_meshlet, check_sphere},
    shapes::{Cone, SLACK, Sphere},
};
use crate::{
    error::{Result, ensure, error},
    gpu::LodGroupRow,
    limits::{MAX_LOD_DEPTH, MAX_MESHLETS, MAX_SCALE},
};

/// What decides whether a group is accepted.
#[derive(Clone, Copy, Debug)]
pub(super) struct LodBounds {
    pub sphere: Sphere,
    pub error: f64,
    pub cone: Cone,
    /// The greatest error of the groups below.
    pub floor: f64,
}

impl LodBounds {
    /// Accepted only where all of them are.
    pub fn above(all_bounds: impl Iterator<Item = Self> + Clone) -> Self {
        let center = Sphere::around(all_bounds.clone().map(|bounds| bounds.sphere)).center;
        all_bounds
            .fold(Self { sphere: Sphere::point(center), error: 0.0, cone: Cone::NONE, floor: 0.0 }, Self::raised_over)
    }

    /// Accepted wherever any of them is. Its radius is likely to be negative.
    pub fn below(all_bounds: impl Iterator<Item = Self> + Clone) -> Self {
        let center = Sphere::around(all_bounds.clone().map(|bounds| Sphere::point(bounds.sphere.center))).center;
        let within =
            |Self { sphere, .. }| sphere.radius - sphere.slack() - sphere.center.distance(center) * (1.0 + SLACK);
        Self {
            sphere: Sphere { center, radius: all_bounds.clone().map(within).fold(f64::MAX, f64::min) },
            error: all_bounds.map(|bounds| bounds.error).fold(f64::MAX, f64::min) * (1.0 - SLACK),
            cone: Cone::NONE,
            floor: 0.0,
        }
    }

    fn raised_over(self, lower: Self) -> Self {
        let reach = Sphere { radius: lower.sphere.reach_from(self.sphere.center), ..self.sphere };
        let radius = self.sphere.radius.max(reach.radius + reach.slack());
        let floor = self.floor.max(lower.error * (1.0 + SLACK));
        Self { sphere: Sphere { radius, ..self.sphere }, error: self.error.max(floor), floor, ..self }
    }

    pub fn to_rows(self) -> [[u32; 4]; 2] {
        let least_weight = if self.floor > 0.0 { (self.floor / self.error) as f32 } else { 0.0 };
        let row = LodGroupRow { error: self.error as f32, cone: self.cone.to_word(), least_weight, padding: 0 };
        [self.sphere.to_row(), bytemuck::cast(row)]
    }
}

/// A meshlet's groups. One that was not simplified is never accepted, and so is no parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Links {
    pub source: Option<u32>,
    pub parent: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    pub bounds: Vec<LodBounds>,
    /// For each group, the most simplifications that lead up to and include its own.
    pub depths: Vec<u32>,
    /// For each meshlet, or empty.
    pub links: Vec<Links>,
}

impl Graph {
    /// The errors go on from the name of the meshlets.
    pub fn new(input: &Meshlets<'_>, meshlets: &[Checked]) -> Result<Self> {
        let mut graph = Self::default();
        if input.lod_groups.is_empty() && input.parents.is_empty() && input.sources.is_empty() {
            return Ok(graph);
        }
        graph.read(input)?;
        let mut members = Vec::new();
        members.try_reserve_exact(meshlets.len())?;
        members.extend((0..).zip(&graph.links).filter_map(|(index, links)| Some((links.parent?, index))));
        members.sort_unstable();
        let order = graph.finest_first(&members)?;
        graph.check_links(&members)?;
        for &group in &order {
            graph.raise(group, members_of(&members, group), meshlets)?;
        }
        for Links { parent, .. } in &mut graph.links {
            parent.take_if(|parent| !is_simplified(&graph.bounds[*parent as usize]));
        }
        Ok(graph)
    }

    fn read(&mut self, input: &Meshlets<'_>) -> Result<()> {
        let (count, groups) = (input.count as usize, input.lod_groups.len());
        ensure!(groups <= MAX_MESHLETS as usize, Limit, ".lod_groups holds {groups}; the limit is {MAX_MESHLETS}");
        input.parents.check(".parents", count)?;
        input.sources.check(".sources", count)?;
        self.bounds.try_reserve_exact(groups)?;
        self.depths.try_reserve_exact(groups)?;
        self.depths.resize(groups, 0);
        self.links.try_reserve_exact(count)?;
        for index in 0..groups {
            let LodGroup { center: [x, y, z], radius, error } = input.lod_groups.get(index);
            let bounds = LodBounds {
                sphere: Sphere::from_floats([x, y, z, radius]),
                error: error.into(),
                cone: Cone::NONE,
                floor: 0.0,
            };
            check_sphere([x, y, z, radius]).and_then(|()| check_error(error)).map_err(|error| {
                let names = |meshlet: &usize| {
                    [input.parents, input.sources].map(|it| it.get(*meshlet) as usize).contains(&index)
                };
                match (0..count).find(names) {
                    Some(meshlet) => about_meshlet(error.about(format_args!("'s LOD group {index}")), meshlet),
                    None => error.about(format_args!(": LOD group {index}")),
                }
            })?;
            self.bounds.push(bounds);
        }
        for index in 0..count {
            let [source, parent] = [("source", input.sources), ("parent", input.parents)].map(|(name, links)| {
                let group = links.get(index);
                ensure!(
                    (group as usize) < groups || group == NO_LOD_GROUP,
                    InvalidArgument,
                    ": meshlet {index} has the {name} {group}, past the end of lod_groups at {groups}"
                );
                Ok((group != NO_LOD_GROUP).then_some(group))
            });
            self.links.push(Links { source: source?, parent: parent? });
        }
        Ok(())
    }

    /// Every group after the sources of its meshlets, by a depth-first walk.
    fn finest_first(&self, members: &[(u32, u32)]) -> Result<Vec<u32>> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            New,
            Open,
            Done,
        }
        let (mut order, mut marks, mut path) = (Vec::new(), Vec::new(), Vec::new());
        order.try_reserve_exact(self.bounds.len())?;
        marks.try_reserve_exact(self.bounds.len())?;
        marks.resize(self.bounds.len(), Mark::New);
        for start in 0..self.bounds.len() as u32 {
            if marks[start as usize] == Mark::New {
                path.push((start, members_of(members, start)));
            }
            while let Some((group, rest)) = path.last_mut() {
                marks[*group as usize] = Mark::Open;
                let Some(meshlet) = rest.next() else {
                    marks[*group as usize] = Mark::Done;
                    order.push(*group);
                    path.pop();
                    continue;
                };
                match self.links[meshlet].source.map(|source| (source, marks[source as usize])) {
                    Some((source, Mark::New)) => {
                        path.try_reserve(1)?;
                        path.push((source, members_of(members, source)));
                    }
                    Some((source, Mark::Open)) => {
                        return Err(error!(
                            InvalidArgument,
                            ": meshlet {meshlet} closes a cycle: its source, LOD group {source}, is made from its \
                             parent, LOD group {group}"
                        ));
                    }
                    _ => {}
                }
            }
        }
        Ok(order)
    }

    /// Refuses what would leave a hole at some distance.
    fn check_links(&self, members: &[(u32, u32)]) -> Result<()> {
        let mut is_source = Vec::new();
        is_source.try_reserve_exact(self.bounds.len())?;
        is_source.resize(self.bounds.len(), false);
        for (index, &Links { source, parent }) in self.links.iter().enumerate() {
            let Some(source) = source else { continue };
            let bounds = &self.bounds[source as usize];
            let (own, next) = (bounds.error as f32, parent.map(|parent| self.bounds[parent as usize].error as f32));
            if let Some((parent, next)) = parent.zip(next).filter(|&(_, next)| next < own) {
                return Err(error!(
                    InvalidArgument,
                    ": meshlet {index} has an error that shrinks towards the root: {own:?} in its source, LOD group \
                     {source}, and {next:?} in its parent, LOD group {parent}"
                ));
            }
            if !std::mem::replace(&mut is_source[source as usize], true) {
                ensure!(
                    is_simplified(bounds) && members_of(members, source).next().is_some(),
                    InvalidArgument,
                    ": meshlet {index} has LOD group {source} for its source, which has no meshlets or no finite error"
                );
            }
        }
        for &(parent, index) in members {
            ensure!(
                is_source[parent as usize] || !is_simplified(&self.bounds[parent as usize]),
                InvalidArgument,
                ": meshlet {index} is in LOD group {parent}, which has a finite error but is no meshlet's source"
            );
        }
        Ok(())
    }

    fn raise(&mut self, group: u32, members: impl Iterator<Item = usize> + Clone, meshlets: &[Checked]) -> Result<()> {
        let (mut bounds, mut depth) = (self.bounds[group as usize], 1);
        let sources = members.clone().filter_map(|meshlet| Some((meshlet, self.links[meshlet].source? as usize)));
        for (meshlet, source) in sources {
            (bounds, depth) = (bounds.raised_over(self.bounds[source]), depth.max(self.depths[source] + 1));
            ensure!(depth <= MAX_LOD_DEPTH, Limit, ": meshlet {meshlet} is more than {MAX_LOD_DEPTH} levels deep");
        }
        bounds.cone = Cone::usual(members.map(|meshlet| meshlets[meshlet].cone));
        (self.bounds[group as usize], self.depths[group as usize]) = (bounds, depth);
        Ok(())
    }
}

/// `members` is sorted pairs of a group and a meshlet.
fn members_of(members: &[(u32, u32)], group: u32) -> impl Iterator<Item = usize> + Clone {
    let first = members.partition_point(|&(parent, _)| parent < group);
    members[first..].iter().take_while(move |&&(parent, _)| parent == group).map(|&(_, meshlet)| meshlet as usize)
}

fn is_simplified(bounds: &LodBounds) -> bool {
    bounds.error < f32::MAX.into()
}

fn check_error(error: f32) -> Result<()> {
    ensure!(
        (0.0..=MAX_SCALE).contains(&error) || error >= f32::MAX,
        InvalidArgument,
        " has the error {error:?}; it must be 0 to {MAX_SCALE:e}, or the greatest float"
    );
    Ok(())
}
