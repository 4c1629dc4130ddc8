//! Divides the room of an output in the meshlet commands form among its draw ranges.
//!
//! The room goes first to what the host has reserved, then to what the ranges have needed, and the rest equally. No
//! range gets more than it can fill.

use crate::{error::Result, heap::collect, scene::MeshletRange};

/// What one range has needed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    /// The range's group, and whether it is mirrored.
    pub key: (u32, bool),
    /// In the newest frame that has come back.
    pub latest: u32,
    /// The most of recent frames. It fades.
    pub peak: u32,
}

impl Demand {
    /// Of a range, among some that are sorted by key.
    pub fn find(all: &[Self], range: &MeshletRange) -> Self {
        let key = (range.group, range.mirrored);
        all.binary_search_by_key(&key, |it| it.key).map_or(Self { key, ..Self::default() }, |at| all[at])
    }
}

/// The first command of each range, and the end of the last.
pub fn starts(ranges: &[MeshletRange], room: u32, demands: &[Demand]) -> Result<Vec<u32>> {
    let demands = collect(ranges.iter().map(|range| Demand::find(demands, range)))?;
    let mut sizes = collect(std::iter::repeat_n(0, ranges.len() + 1))?;
    let steps: [fn(&MeshletRange, &Demand) -> u32; 4] = [
        |range, _| range.reserved,
        |_, demand| demand.latest,
        |_, demand| demand.peak,
        |_, demand| demand.peak.saturating_mul(2),
    ];
    for wanted in steps {
        raise(&mut sizes, room, ranges.iter().zip(&demands).map(|(range, it)| wanted(range, it).min(range.row.size)));
    }
    let at_level = |level: u32| ranges.iter().map(move |range| range.row.size.min(level));
    let fits = |level| at_level(level).zip(&sizes).map(|(a, &b)| u64::from(a.max(b))).sum::<u64>() <= room.into();
    let level =
        (0..u32::BITS).rev().fold(0, |level, bit| if fits(level | 1 << bit) { level | 1 << bit } else { level });
    raise(&mut sizes, room, at_level(level));

    let mut end = 0;
    sizes.iter_mut().for_each(|size| end += std::mem::replace(size, end));
    Ok(sizes)
}

/// Raises each size to what it wants. If the room is too small for that, each gets the same share of what it lacks.
fn raise(sizes: &mut [u32], room: u32, wanted: impl Iterator<Item = u32> + Clone) {
    let left = u64::from(room - sizes.iter().sum::<u32>());
    let lacking: u64 = wanted.clone().zip(&*sizes).map(|(wanted, &size)| u64::from(wanted.saturating_sub(size))).sum();
    for (wanted, size) in wanted.zip(sizes) {
        *size += (u64::from(wanted.saturating_sub(*size)) * left.min(lacking) / lacking.max(1)) as u32;
    }
}

/// The least room that holds so many commands of each range, where the shares follow the demand.
pub fn room_for(ranges: &[MeshletRange], counts: impl Iterator<Item = u32>) -> u64 {
    ranges.iter().zip(counts).map(|(range, count)| u64::from(count.clamp(range.reserved, range.row.size))).sum()
}

/// The same, where they do not.
pub fn room_for_equal_shares(ranges: &[MeshletRange], counts: &[u32]) -> u64 {
    let unreserved = ranges.iter().zip(counts).filter(|(range, count)| **count > range.reserved);
    room_for(ranges, std::iter::repeat(unreserved.map(|(_, &count)| count).max().unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::MeshletRangeRow;

    fn range(group: usize, size: u32, reserved: u32) -> MeshletRange {
        let row = MeshletRangeRow { size, ..MeshletRangeRow::default() };
        MeshletRange { group: group as u32, mirrored: false, two_sided: false, reserved, row }
    }

    fn sizes(ranges: &[MeshletRange], room: u64, counts: &[u32]) -> Vec<u32> {
        let demands = (0..).zip(counts).map(|(group, &latest)| Demand { key: (group, false), latest, peak: latest });
        let starts = starts(ranges, room as u32, &Vec::from_iter(demands)).unwrap();
        assert!(starts[0] == 0 && u64::from(starts[ranges.len()]) <= room);
        starts.windows(2).map(|ends| ends[1] - ends[0]).collect()
    }

    #[test]
    fn small_ranges_get_all_they_can_fill_and_the_rest_share_equally() {
        let ranges = [range(0, 1000, 0), range(1, 10, 0), range(2, 500, 0)];
        let expected = [[0, 0, 0], [6, 6, 6], [100, 10, 100], [999, 10, 500]];
        assert_eq!([0, 20, 211, 1509].map(|room| sizes(&ranges, room, &[])), expected);
    }

    #[test]
    fn the_room_that_is_needed_holds_every_range_and_one_less_does_not() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let ranges = Vec::from_iter((0..random.usize(1..9)).map(|group| {
                let size = random.u32(1..1000);
                range(group, size, random.u32(..=size) * u32::from(random.u32(..3) == 0))
            }));
            let counts = Vec::from_iter(ranges.iter().map(|range| random.u32(1..=range.row.size)));
            let ways = [
                (room_for(&ranges, counts.iter().copied()), &counts[..]),
                (room_for_equal_shares(&ranges, &counts), &[]),
            ];
            for (room, demands) in ways {
                let holds = |room| {
                    let all = sizes(&ranges, room, demands).into_iter().zip(&ranges).zip(&counts);
                    all.into_iter()
                        .all(|((size, range), &count)| (count.max(range.reserved)..=range.row.size).contains(&size))
                };
                assert!(holds(room) && !holds(room - 1), "{room} for {counts:?} of {ranges:?}");
            }
        }
    }
}
