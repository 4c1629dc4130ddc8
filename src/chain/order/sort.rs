//! The radix sort that orders are made of.

use super::keys::Digits;
use crate::{
    chain::common::{Phase, Planner, Shader},
    gpu::{self, Constants, DIGITS, MARKS_SHIFT, NONE, ROWS_SHIFT, SortConstants},
    plan::Role,
};

/// One sort.
pub struct Sort {
    /// The kernel that makes the keys, and its threads.
    pub maker: (Shader, u32),
    /// Of the keys, which have `room` places.
    pub counter: u32,
    pub room: u32,
    /// The keys have gaps between them, and their places are marked.
    pub has_gaps: bool,
    pub digits: Digits,
    /// If given, the sort writes the ranks of instances, and leaves no keys.
    pub bin_scale: Option<u32>,
}

/// A sort's counts, in words: the marks, three sets that the passes use in turn, and the levels of sums.
#[derive(Clone, Copy)]
pub struct Counts {
    room: u32,
    tile_shift: u32,
    top_rows: u32,
}

impl Counts {
    pub fn new(room: u32, tuned: bool) -> Self {
        match tuned {
            true => Self { room, tile_shift: gpu::TUNED_TILE_SHIFT, top_rows: gpu::TUNED_TOP_ROWS },
            false => Self { room, tile_shift: gpu::PLAIN_TILE_SHIFT, top_rows: gpu::PLAIN_TOP_ROWS },
        }
    }

    fn tiles(self) -> u32 {
        self.room.div_ceil(1 << self.tile_shift)
    }

    /// Where a set starts. The sums are where a fourth would be.
    fn set(self, which: usize) -> u32 {
        self.room.div_ceil(1 << MARKS_SHIFT) * 32 + which as u32 * self.tiles() * DIGITS
    }

    /// The rows of each level of sums.
    fn levels(self) -> impl Iterator<Item = u32> {
        let above = move |&rows: &u32| (rows > self.top_rows).then(|| rows.div_ceil(1 << ROWS_SHIFT));
        std::iter::successors(Some(self.tiles()), above).skip(1)
    }

    pub fn bytes(self) -> u64 {
        4 * u64::from(self.set(3) + self.levels().sum::<u32>() * DIGITS)
    }
}

impl Sort {
    /// Waits for what came before, makes the keys, and leaves them sorted. Returns the phase in which to read them.
    pub fn plan<'a>(&self, planner: &mut Planner<'_>, phase: &Phase<'a>) -> Phase<'a> {
        let (&Self { counter, room, ref digits, .. }, tuned) = (self, planner.settings.tuned);
        let constants = Constants { sort_counter: counter, sort_room: room, ..phase.constants };
        let (phase, counts) = (Phase { constants, ..*phase }, Counts::new(room, tuned));
        // It runs beside the kernel before, which never uses the counts.
        planner.fill_words(phase.bindings.get(Role::DigitCounts), 0, counts.set(digits.len().min(2)), 0);
        planner.barrier();

        // The last pass writes the first half.
        let half = |pass: usize| (digits.len() - pass) as u32 % 2;
        let first = digits[0] | (half(0) * gpu::IN_SECOND_HALF) | (u32::from(!tuned) * gpu::IN_PLAIN_TILES);
        phase.at(first).dispatch(planner, self.maker.0, self.maker.1);
        for (pass, &digit) in digits.iter().enumerate() {
            let constants = SortConstants {
                count_at: phase.cull.record.counters + counter,
                room,
                marks: if self.has_gaps && pass == 0 { 0 } else { NONE },
                row_shift: counts.tile_shift,
                digit,
                next_digit: digits.get(pass + 1).copied().unwrap_or(0),
                from_keys: half(pass) * room,
                to_keys: half(pass + 1) * room,
                counts: counts.set(pass % 3),
                next_counts: counts.set((pass + 1) % 3),
                spare_counts: counts.set((pass + 2) % 3),
                sums: counts.set(3),
                bin_scale: self.bin_scale.unwrap_or(NONE),
                ..SortConstants::default()
            };
            let mut level = constants;
            for rows in counts.levels() {
                planner.barrier();
                planner.dispatch((Shader::SumDigits, phase.conditions), rows * DIGITS, &level, &phase.bindings);
                (level.counts, level.sums) = (level.sums, level.sums + rows * DIGITS);
                level.row_shift += ROWS_SHIFT;
            }
            planner.barrier();
            planner.dispatch((Shader::Sort, phase.conditions), counts.tiles() * DIGITS, &constants, &phase.bindings);
        }
        phase
    }
}
