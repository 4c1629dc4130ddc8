//! The states of one mesh's pages.
//!
//! A page is drawn only while all that it needs are. One that arrives before those waits, so pages may come in any
//! order. One that a drawn page needs cannot go.

use crate::{error::Result, heap};
use std::{cmp::Reverse, collections::BinaryHeap};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum State {
    #[default]
    Absent,
    /// It came with the mesh, and goes with it.
    Fixed,
    Waiting,
    Drawn,
    /// It has been evicted, and the host has not been told that its memory is free.
    Leaving,
}

/// For each page, some others.
#[derive(Debug, Default)]
struct Edges {
    starts: Vec<u32>,
    others: Vec<u32>,
}

impl Edges {
    fn new(count: u32, sorted: &[[u32; 2]]) -> Result<Self> {
        let starts = (0..=count).map(|page| sorted.partition_point(|pair| pair[0] < page) as u32);
        Ok(Self { starts: heap::collect(starts)?, others: heap::collect(sorted.iter().map(|pair| pair[1]))? })
    }

    fn of(&self, page: u32) -> &[u32] {
        &self.others[self.starts[page as usize] as usize..self.starts[page as usize + 1] as usize]
    }
}

#[derive(Debug, Default)]
pub(super) struct Residency {
    states: Vec<State>,
    needs: Edges,
    needed_by: Edges,
    /// For each page, how many of those that need it are drawn.
    drawn_above: Vec<u32>,
}

impl Residency {
    /// `needs` is each page with each that it needs, sorted.
    pub fn new(is_fixed: impl Iterator<Item = bool>, mut needs: Vec<[u32; 2]>) -> Result<Self> {
        let states = heap::collect(is_fixed.map(|it| if it { State::Fixed } else { State::Absent }))?;
        let (count, drawn_above) = (states.len() as u32, heap::collect(states.iter().map(|_| 0))?);
        let forwards = Edges::new(count, &needs)?;
        needs.iter_mut().for_each(|pair| pair.reverse());
        needs.sort_unstable();
        Ok(Self { states, needs: forwards, needed_by: Edges::new(count, &needs)?, drawn_above })
    }

    pub fn len(&self) -> u32 {
        self.states.len() as u32
    }

    pub fn state(&self, page: u32) -> State {
        self.states[page as usize]
    }

    pub fn needs(&self, page: u32) -> &[u32] {
        self.needs.of(page)
    }

    /// A page that is drawn and needs this one.
    pub fn dependent(&self, page: u32) -> Option<u32> {
        self.needed_by.of(page).iter().copied().find(|&other| self.state(other) == State::Drawn)
    }

    /// How many of those that need it are not drawn.
    pub fn undrawn_above(&self, page: u32) -> u32 {
        self.needed_by.of(page).len() as u32 - self.drawn_above[page as usize]
    }

    /// The pages that would come to be drawn if this one arrived, each after those that it needs.
    pub fn drawn_with(&self, page: u32) -> Result<Vec<u32>> {
        let (mut drawn, mut candidates) = (Vec::new(), BinaryHeap::from([Reverse(page)]));
        while let Some(Reverse(next)) = candidates.pop() {
            let is_there =
                |it: &u32| matches!(self.state(*it), State::Fixed | State::Drawn) || drawn.binary_search(it).is_ok();
            if drawn.last() != Some(&next) && self.needs(next).iter().all(is_there) {
                heap::push(&mut drawn, next)?;
                candidates.try_reserve(self.needed_by.of(next).len())?;
                let waiting = self.needed_by.of(next).iter().filter(|&&it| self.state(it) == State::Waiting);
                candidates.extend(waiting.copied().map(Reverse));
            }
        }
        Ok(drawn)
    }

    pub fn set(&mut self, page: u32, state: State) {
        let was_drawn = std::mem::replace(&mut self.states[page as usize], state) == State::Drawn;
        let change = i32::from(state == State::Drawn) - i32::from(was_drawn);
        for &needed in self.needs.of(page) {
            self.drawn_above[needed as usize] = self.drawn_above[needed as usize].wrapping_add_signed(change);
        }
    }
}
