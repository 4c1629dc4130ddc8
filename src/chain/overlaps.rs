//! Checks the ranges of a whole call against each other.

use super::cull::Cull;
use crate::{
    error::{Result, error},
    scene::PlacedSource,
};

/// No range that a call writes may overlap another, a payload or a source. The outputs have been checked one by one.
pub fn check(culls: &[Cull<'_>], sources: &[PlacedSource], sorted: &mut Vec<[u64; 4]>) -> Result<()> {
    let outputs =
        || culls.iter().enumerate().flat_map(|(view, cull)| cull.outputs.iter().enumerate().map(move |it| (view, it)));
    let ranges = || {
        outputs().flat_map(|(view, (index, output))| {
            output.all_ranges().map(move |(name, range)| (view, index, name, range))
        })
    };
    sorted.clear();
    // The last word is the range's place among all of them, over a bit that says it is only read.
    let lent = (0..).zip(ranges()).filter(|(_, (.., range))| range.size != 0);
    sorted.extend(lent.map(|(place, (.., name, it))| {
        [it.buffer, it.offset, it.offset + it.size, 2 * place + u64::from(name == "payload")]
    }));
    let sources = sources.iter().flat_map(PlacedSource::ranges);
    sorted.extend(sources.map(|(_, it)| [it.buffer, it.offset, it.offset + it.size, u64::MAX]));
    sorted.sort_unstable();
    let name = |word: u64| {
        let Some((view, index, name, _)) = ranges().nth(word as usize / 2) else { return "a source".into() };
        format!("{}outputs[{index}].{name}", if culls.len() == 1 { String::new() } else { format!("view {view}'s ") })
    };
    for same in sorted.chunk_by(|a, b| a[0] == b[0]) {
        // Of the ranges so far, the written one and the read one that end last.
        let mut last = [(0, 0); 2];
        for &[_, start, end, word] in same {
            let is_read = word as usize % 2;
            if let Some(&(_, other)) = last[..2 - is_read].iter().find(|(end, _)| start < *end) {
                return Err(error!(InvalidArgument, "{} overlaps {}", name(word.max(other)), name(word.min(other))));
            }
            last[is_read] = last[is_read].max((end, word));
        }
    }
    Ok(())
}
