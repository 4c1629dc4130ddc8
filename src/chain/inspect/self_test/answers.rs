//! What the self-test's read-back must hold.

use crate::plan::Region;

#[derive(Debug)]
struct Answer {
    first: usize,
    words: Vec<u32>,
    /// The order is the GPU's to choose, and `words` is sorted.
    is_set: bool,
}

#[derive(Debug, Default)]
pub struct Answers(Vec<Answer>);

impl Answers {
    /// These words, from word `first` of a region of the read-back.
    pub fn expect(&mut self, region: Region, first: u32, words: Vec<u32>) {
        self.0.push(Answer { first: region.offset as usize / 4 + first as usize, words, is_set: false });
    }

    /// The same in any order.
    pub fn expect_set(&mut self, region: Region, first: u32, mut words: Vec<u32>) {
        words.sort_unstable();
        self.0.push(Answer { first: region.offset as usize / 4 + first as usize, words, is_set: true });
    }

    pub fn are_in(&self, readback: &[u32]) -> bool {
        self.0.iter().all(|Answer { first, words, is_set }| {
            let mut found = readback[*first..][..words.len()].to_vec();
            if *is_set {
                found.sort_unstable();
            }
            found == *words
        })
    }
}
