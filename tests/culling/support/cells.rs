//! A setup that gives even small scenes cells.

use super::Setup;
use cullis::ContextOptions;

/// Scenes have cells from this many slots on, and their blocks are tested from 32 times as many places.
pub const THRESHOLD: u32 = 64;

pub fn with_cells() -> Setup {
    Setup { options: ContextOptions { cell_threshold: THRESHOLD, ..ContextOptions::default() }, ..Setup::default() }
}
