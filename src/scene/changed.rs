//! Where in the world a commit has changed instances, so that a view which does not reach there can keep its result.

use super::{field::Field, instance_data::Selection, instances::Instances, meshes::Meshes};
use crate::gpu::{self, MeshRecord, SLOT_BIN, SLOT_HIDDEN, SLOT_LIVE, SLOT_NO_FRUSTUM, SLOT_OWN_BOUNDS};
use glam::{DVec3, DVec4, Vec3, Vec4, Vec4Swizzles};

/// Past this many, the whole world counts as changed.
const MAX_PLACES: usize = 1 << 18;
/// A set of places is halved until it has no more than this.
const FEW_PLACES: usize = 8;
/// The most that a place is widened by for rounding, as a share of the numbers that it is made from.
const ROUNDING: f64 = 1e-5;

/// A box of the world in which an instance was or is, and which views draw that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub low: Vec3,
    pub high: Vec3,
    pub layers: u32,
    /// Its `SLOT_` flags that keep it out of some views.
    pub flags: u32,
}

impl Place {
    fn around(self, other: Self) -> Self {
        let (low, high) = (self.low.min(other.low), self.high.max(other.high));
        Self { low, high, layers: self.layers | other.layers, flags: self.flags & other.flags }
    }

    /// `None` if no view draws it.
    fn of(slot: u32, instances: &Instances, meshes: &Meshes) -> Option<Self> {
        let [info, layers] = instances.infos.get(slot);
        let flags = info & (gpu::SLOT_NO_SHADOWS | gpu::SLOT_SHADOWS_ONLY);
        let everywhere = Self { low: Vec3::MIN, high: Vec3::MAX, layers, flags };
        if info & (SLOT_LIVE | SLOT_HIDDEN | SLOT_NO_FRUSTUM | gpu::SLOT_SOURCED) != SLOT_LIVE {
            return (info & (SLOT_LIVE | SLOT_HIDDEN) == SLOT_LIVE).then_some(everywhere);
        }
        let MeshRecord { mut center, mut extents, .. } = bytemuck::cast(meshes.records.get((info & SLOT_BIN) / 2));
        if info & SLOT_OWN_BOUNDS != 0 {
            let [x, y, z, a, b, c, _]: [f32; Field::OwnBounds.width()] = bytemuck::cast(instances.own_bounds.get(slot));
            (center, extents) = ([x, y, z], [a, b, c]);
        }
        let [center, extents] = [center, extents].map(|it| Vec3::from(it).as_dvec3());
        let rows: [[f32; 4]; 3] = bytemuck::cast(instances.transforms.get(slot));
        let rows = rows.map(|row| Vec4::from(row).as_dvec4());
        let each = |value: &dyn Fn(DVec4) -> f64| DVec3::from(rows.map(value));
        let middle = each(&|row| row.dot(center.extend(1.0)));
        let reach = each(&|row| row.xyz().abs().dot(center.abs() + extents)).max_element();
        // The last term covers a low translation, and the rounding to floats.
        let half = each(&|row| row.xyz().abs().dot(extents)) + ROUNDING * reach;
        let half = half + 2.0 * f64::from(f32::EPSILON) * (middle.abs() + half);
        Some(Self { low: (middle - half).as_vec3(), high: (middle + half).as_vec3(), ..everywhere })
    }
}

/// What some edits have changed.
#[derive(Debug, Default)]
pub(crate) struct Changed {
    /// If so, `places` is empty.
    is_everywhere: bool,
    places: Vec<Place>,
    /// The kernels' numbers of the pages of meshlets that have begun or ceased to be drawn.
    pages: Vec<u32>,
    /// In a commit: the version of the scene before the edits. `None` if there have been none.
    since: Option<u64>,
}

impl Changed {
    pub fn everywhere(&mut self) {
        self.is_everywhere = true;
        self.places.clear();
    }

    /// Adds where some instances are now. A lack of memory only makes this say less.
    pub(super) fn note(&mut self, selection: &Selection<'_>, instances: &Instances, meshes: &Meshes) {
        if self.has_room_for(selection.len()) {
            self.places.extend(selection.slots().filter_map(|(_, slot)| Place::of(slot, instances, meshes)));
        }
    }

    pub(super) fn note_pages(&mut self, pages: &[u32]) {
        match self.pages.len() + pages.len() <= MAX_PLACES && self.pages.try_reserve(pages.len()).is_ok() {
            true => self.pages.extend(pages),
            false => self.everywhere(),
        }
    }

    /// Sorted.
    pub fn pages(&mut self) -> &[u32] {
        self.pages.sort_unstable();
        &self.pages
    }

    fn has_room_for(&mut self, more: usize) -> bool {
        if self.is_everywhere || self.places.len() + more > MAX_PLACES || self.places.try_reserve(more).is_err() {
            self.everywhere();
        }
        !self.is_everywhere
    }

    /// Moves the edits since `version` into an empty commit.
    pub(super) fn commit_to(&mut self, commit: &mut Self, version: u64) {
        std::mem::swap(self, commit);
        self.clear();
        commit.since = Some(version);
    }

    pub fn absorb(&mut self, newer: &mut Self) {
        self.since = self.since.or(newer.since);
        self.is_everywhere |= newer.is_everywhere;
        if self.places.is_empty() && !self.is_everywhere {
            std::mem::swap(&mut self.places, &mut newer.places);
        } else if self.has_room_for(newer.places.len()) {
            self.places.append(&mut newer.places);
        }
        self.note_pages(&newer.pages);
        newer.clear();
    }

    /// Storage is kept only if it was needed.
    pub fn clear(&mut self) {
        if self.places.len() < self.places.capacity() / 4 && self.places.capacity() > MAX_PLACES / 64 {
            self.places = Vec::new();
        }
        self.places.clear();
        self.pages.clear();
        (self.is_everywhere, self.since) = (false, None);
    }

    /// The oldest version from which all changes are in some of the places.
    pub fn known_since(&self) -> Option<u64> {
        self.since.filter(|_| !self.is_everywhere)
    }

    /// Leaves in `watchers` those that reach no place.
    pub fn keep_untouched<T: Copy>(&mut self, watchers: &mut Vec<T>, reaches: &impl Fn(T, &Place) -> bool) {
        let untouched = untouched(&mut self.places, watchers, reaches);
        watchers.truncate(untouched);
    }
}

/// Moves the watchers that reach no place to the front, and counts them. It halves the places only where some watcher
/// is near, so a few views cost a few passes over them, and many views no more than a sort.
fn untouched<T: Copy>(places: &mut [Place], watchers: &mut [T], reaches: &impl Fn(T, &Place) -> bool) -> usize {
    if places.len() <= FEW_PLACES || watchers.is_empty() {
        return to_front(watchers, |watcher| !places.iter().any(|place| reaches(watcher, place)));
    }
    let all = places.iter().copied().fold(places[0], Place::around);
    let far = to_front(watchers, |watcher| !reaches(watcher, &all));
    let near = &mut watchers[far..];
    if near.is_empty() {
        return far;
    }
    let (axis, half) = ((all.high.as_dvec3() - all.low.as_dvec3()).max_position(), places.len() / 2);
    places.select_nth_unstable_by(half, |a, b| a.low[axis].total_cmp(&b.low[axis]));
    let (first, second) = places.split_at_mut(half);
    let left = untouched(first, near, reaches);
    far + untouched(second, &mut near[..left], reaches)
}

fn to_front<T: Copy>(items: &mut [T], is_wanted: impl Fn(T) -> bool) -> usize {
    let mut count = 0;
    for at in 0..items.len() {
        if is_wanted(items[at]) {
            items.swap(count, at);
            count += 1;
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_finds_the_watchers_that_a_test_of_every_pair_does() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut cube = |side: f32| {
            let low = Vec3::from([(); 3].map(|()| 100.0 * random.f32()));
            Place { low, high: low + side, layers: 1 << random.u32(..2), flags: 0 }
        };
        let meets = |a: Place, b: &Place| (a.low.cmple(b.high) & b.low.cmple(a.high)).all() && a.layers & b.layers != 0;
        for count in [8, 100, 2000] {
            let (places, views) = (
                Vec::from_iter((0..count).map(|_| cube(1.0))),
                [(); 300].map(|()| cube(if count == 8 { 40.0 } else { 12.0 })),
            );
            let expected = Vec::from_iter((0..300).filter(|&at| !places.iter().any(|it| meets(views[at], it))));
            let mut found = Vec::from_iter(0..300);
            Changed { places, ..Changed::default() }.keep_untouched(&mut found, &|at, it| meets(views[at], it));
            found.sort_unstable();
            assert!(found == expected && (1..300).contains(&found.len()), "{count}: {}", found.len());
        }
    }
}
