//! Seeds, random scenes and cameras, and the oracle that judges each frame.

pub mod cameras;
pub mod oracle;
pub mod scenes;

use crate::support::*;
use fastrand::Rng;
use oracle::{Oracle, Verdict};
use std::ops::Range;

/// `CULLIS_TEST_SEEDS` is a count or a range.
pub fn seeds(default: u64) -> Range<u64> {
    let Ok(text) = std::env::var("CULLIS_TEST_SEEDS") else { return 0..default };
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    let [first, end] = [first, end].map(|number| number.parse().expect("CULLIS_TEST_SEEDS is N or FIRST..END"));
    first..end
}

/// How many instances were kept, and how many the oracle made the library cull, by its reason.
#[derive(Debug, Default)]
pub struct Tally {
    pub frames: u32,
    pub kept: usize,
    pub outside: usize,
    pub unsampled: usize,
    pub hidden: usize,
}

impl Tally {
    /// Draws a frame. Occlusion is owed only once the view is `settled`: its history shows this very picture.
    pub fn draw(&mut self, world: &World, viewer: &mut Viewer, settled: bool) {
        let culled = viewer.draw(world);
        assert!(culled.all.iter().all(|slot| world.instances.contains_key(slot)), "a free slot is in {culled:?}");
        self.frames += 1;
        self.kept += culled.all.len();
        let oracle = Oracle::new(world, viewer);
        for (&slot, (_, instance)) in &world.instances {
            let verdict = oracle.judge(instance);
            match verdict {
                Verdict::Unshown => {}
                Verdict::Outside => self.outside += 1,
                Verdict::Unsampled => self.unsampled += 1,
                Verdict::Hidden if settled => self.hidden += 1,
                Verdict::Hidden | Verdict::Unclear => continue,
            }
            assert!(!culled.keeps(slot), "slot {slot} is {verdict:?}, but kept: {instance:?}\n{:?}", viewer.cull);
        }
    }

    /// Without a rebuild, the first still frame's pyramid is the first to hold everything visible.
    pub fn draw_until_settled(&mut self, world: &World, viewer: &mut Viewer) {
        if !viewer.rebuilds {
            self.draw(world, viewer, false);
        }
        self.draw(world, viewer, true);
    }
}

pub fn replay(seeds: Range<u64>, mut test: impl FnMut(&mut Rng)) {
    for seed in seeds {
        let run = std::panic::AssertUnwindSafe(|| test(&mut Rng::with_seed(seed)));
        assert!(std::panic::catch_unwind(run).is_ok(), "failed with CULLIS_TEST_SEEDS={seed}..{}", seed + 1);
    }
}
