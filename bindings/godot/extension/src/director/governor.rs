//! Lets occlusion, or all of a world's culling, rest while it costs more than it saves.
//!
//! Costs are counted in the triangles that a GPU draws in the same time. They are not timed, so the same scene always
//! gets the same choice.

use crate::updates::Loads;

/// Work rests once it has not paid for this many frames.
const PATIENCE: u64 = 60;
/// While occlusion rests it is tried this often, for two frames: one to build a pyramid, and one to count.
const TRIAL_INTERVAL: u64 = 32;
const CENSUS_INTERVAL: u64 = 8;
/// How often the nodes are weighed.
const WEIGHING_INTERVAL: u64 = 16;

const CULLING_COST: u64 = 50_000;
const NODE_COST: u64 = 4_000;
const OCCLUSION_COST: u64 = 50_000;
const PIXELS_PER_TRIANGLE: u64 = 32;

#[derive(Default)]
pub struct Governor {
    frame: u64,
    last_stirred: u64,
    last_heavy: u64,
    last_paid: u64,
    last_asked: u64,
    /// Occlusion would pay if it hid all that is in view.
    could_pay: bool,
}

impl Governor {
    pub fn begin_frame(&mut self, loads: Option<Loads>, was_asked: bool) {
        self.frame += 1;
        if was_asked {
            self.last_asked = self.frame;
        }
        if let Some(Loads { in_view, hidden, pixels }) = loads {
            let cost = OCCLUSION_COST + pixels / PIXELS_PER_TRIANGLE;
            self.could_pay = in_view > cost;
            if hidden > cost {
                self.last_paid = self.frame;
            }
        }
    }

    /// A node is new, or has other settings.
    pub fn stir(&mut self) {
        [self.last_stirred, self.last_heavy, self.last_paid, self.last_asked] = [self.frame; 4];
    }

    pub fn is_due_for_weighing(&self) -> bool {
        self.frame.is_multiple_of(WEIGHING_INTERVAL) || self.frame == self.last_stirred
    }

    /// `load` is that of drawing all of a node's instances in full. What culling could save at most, unless the node is
    /// to rest.
    pub fn saving(&self, load: u64) -> Option<u64> {
        load.checked_sub(NODE_COST).or((self.frame - self.last_stirred <= PATIENCE).then_some(0))
    }

    /// Of all the nodes.
    pub fn weigh(&mut self, saving: u64) {
        if saving > CULLING_COST {
            self.keep_culling();
        }
    }

    pub fn keep_culling(&mut self) {
        self.last_heavy = self.frame;
    }

    /// It may not rest, or it had no chance to pay.
    pub fn keep_occluding(&mut self) {
        self.last_paid = self.frame;
    }

    pub fn culls(&self) -> bool {
        self.frame - self.last_heavy <= PATIENCE
    }

    pub fn occludes(&self) -> bool {
        self.frame - self.last_paid <= PATIENCE || (self.could_pay && self.frame % TRIAL_INTERVAL < 2)
    }

    pub fn takes_census(&self) -> bool {
        self.frame - self.last_asked <= CENSUS_INTERVAL || self.frame % CENSUS_INTERVAL == 1
    }
}
