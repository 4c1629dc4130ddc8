//! The bits of each kind of key that can differ, and the digits that cover those. `keys.wesl` packs the keys.

use crate::{
    gpu::{DIGIT_BITS, FIELD_BITS},
    scene::{Layout, Summary},
};
use arrayvec::ArrayVec;

/// No key has more than 123 bits in five fields.
const MAX_DIGITS: usize = 20;

/// As the kernels take them, from the least significant. There is at least one.
pub type Digits = ArrayVec<u32, MAX_DIGITS>;

/// The bits that tell `count` values apart.
fn bits_for(count: u32) -> u32 {
    u32::BITS - count.saturating_sub(1).leading_zeros()
}

pub fn of_instances(bins: u32, by_depth: bool) -> Digits {
    digits(&[[64, 32 * u32::from(by_depth)], [96, bits_for(bins.max(2))]])
}

pub fn of_draws(summary: &Summary, layout: &Layout) -> Digits {
    let (turns, slots) = (bits_for(layout.most_parts).min(15), bits_for(summary.slot_count));
    digits(&[[38, turns], [53, slots], [79, 32 + bits_for(layout.range_ids)]])
}

/// Where two meshlets of a mesh have one id, their addresses settle the tie.
pub fn of_meshlets(summary: &Summary, buckets: u32, by_depth: bool) -> Digits {
    let details = &summary.layouts.details;
    let addresses = u32::from(details.shares_ids) * bits_for(summary.meshlet_rows);
    let (ids, slots, buckets) = (details.id_bits, bits_for(summary.slot_count), bits_for(buckets.max(2)));
    digits(&[[5, addresses], [32, ids], [64, slots], [90, 21 * u32::from(by_depth)], [111, buckets]])
}

/// A field is its first bit and its width.
fn digits(fields: &[[u32; 2]]) -> Digits {
    let describe = |first: u32, width: u32| first | width << 7;
    // What the last digit can still take.
    let (mut all, mut spare) = (Digits::new(), 0);
    for &[mut first, mut width] in fields {
        while width != 0 {
            let taken = width.min(if spare == 0 { DIGIT_BITS } else { spare });
            match all.last_mut().filter(|_| spare != 0) {
                Some(last) => (*last, spare) = (*last | describe(first, taken) << FIELD_BITS, 0),
                None => {
                    all.push(describe(first, taken));
                    spare = DIGIT_BITS - taken;
                }
            }
            (first, width) = (first + taken, width - taken);
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digits_cover_each_bit_once_and_in_order() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let fields = [[5, 27], [32, 32], [64, 26], [90, 21], [111, 17]].map(|[at, most]| [at, random.u32(..=most)]);
            let bits = |field: u32| field % 128..field % 128 + (field >> 7) % 16;
            let covered = digits(&fields).into_iter().map(|it| Vec::from_iter(bits(it).chain(bits(it >> FIELD_BITS))));
            let covered = Vec::from_iter(covered);
            assert!(covered.iter().all(|bits| (1..=8).contains(&bits.len())));
            assert_eq!(covered.concat(), Vec::from_iter(fields.iter().flat_map(|&[at, width]| at..at + width)));
        }
        assert_eq!(digits(&[[32, 10], [64, 10], [111, 1]]).len(), 3);
    }
}
