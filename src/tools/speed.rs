//! Slow motion and fast forward.

use std::time::Duration;

use crate::sim::Pacer;

const FACTORS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const REAL_TIME: usize = 3;

pub struct Speed {
    /// In [`FACTORS`].
    index: usize,
    pacer: Pacer,
}

impl Default for Speed {
    fn default() -> Speed {
        Speed { index: REAL_TIME, pacer: Pacer::default() }
    }
}

impl Speed {
    pub fn factor(&self) -> f64 {
        FACTORS[self.index]
    }

    pub fn change(&mut self, steps: isize) {
        self.index = self.index.saturating_add_signed(steps).min(FACTORS.len() - 1);
    }

    pub(super) fn ticks_for(&mut self, frame: Duration) -> u32 {
        self.pacer.ticks_for(frame, self.factor())
    }
}
