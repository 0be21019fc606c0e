//! Turns frames of any length into ticks of one length.

use std::time::Duration;

pub const TICKS_PER_SECOND: u64 = 60;

/// A frame longer than this was a stall, and is not caught up with.
const STALL: Duration = Duration::from_millis(200);
/// A frame within this fraction of a tick counts as one, so a 60 Hz display never gets 0 then 2.
const SNAP: f64 = 0.02;

pub struct Pacer {
    /// Ticks that are due, with the fraction.
    owed: f64,
}

impl Default for Pacer {
    fn default() -> Pacer {
        Pacer { owed: 0.5 }
    }
}

impl Pacer {
    /// How many ticks to run for a frame. `speed` is 1 for real time.
    pub fn ticks_for(&mut self, frame: Duration, speed: f64) -> u32 {
        let ticks = frame.as_secs_f64() * TICKS_PER_SECOND as f64;
        self.owed += speed * if frame > STALL || (ticks - 1.0).abs() < SNAP { 1.0 } else { ticks };
        let due = self.owed.floor();
        self.owed -= due;
        due as u32
    }
}
