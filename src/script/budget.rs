//! Stops runaway scripts. Work is counted, so the same script fails at the same point on every
//! machine; the clock and the memory only catch loops whose operations are each very costly.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::files::Diagnostic;
use crate::physics::Space;

/// Operations in one tick, one frame's drawing or one load.
const OPERATIONS: u64 = Space::MOST_WORK;
const TIME: Duration = Duration::from_millis(if cfg!(debug_assertions) { 5000 } else { 1500 });
/// Rhai does not measure a local array or map as items are assigned into it.
const MEMORY_GROWTH_KIB: u64 = 256 << 10;
/// Only a run that is already slow pays for watching the memory.
const WATCH_MEMORY_AFTER: Duration = Duration::from_millis(50);
const OPERATIONS_BETWEEN_CLOCK_READS: u64 = 512;
/// Once over the limit, a script may run this much further to reach a variable, a field or a call.
/// An error from one of those keeps its line, whereas Rhai moves its own stop out of any helper.
const OPERATIONS_TO_FIND_THE_LINE: u64 = 64;

#[derive(Clone, Copy)]
enum Limit {
    Operations,
    Time,
    Memory,
}

#[derive(Default)]
pub struct Budget {
    spent: Cell<u64>,
    next_review: Cell<u64>,
    started: Cell<Option<Instant>>,
    /// When the memory was last looked at, and how much was in use the first time.
    memory: Cell<Option<(Instant, u64)>>,
    /// Stays set, because `try` and `sort` can swallow an error.
    exceeded: Cell<Option<Limit>>,
    overrun: Cell<u64>,
}

impl Budget {
    pub fn reset(&self) {
        self.spent.set(0);
        self.next_review.set(OPERATIONS_BETWEEN_CLOCK_READS);
        self.started.set(None);
        self.memory.set(None);
        self.exceeded.set(None);
        self.overrun.set(0);
    }

    /// False once the budget is exceeded.
    #[inline]
    pub fn spend(&self, operations: u64) -> bool {
        self.spent.set(self.spent.get() + operations);
        self.spent.get() < self.next_review.get() || self.review()
    }

    /// Counts one of Rhai's own operations. False once it must stop, wherever it is.
    #[inline]
    pub fn may_continue(&self) -> bool {
        self.spend(1) || self.overrun.replace(self.overrun.get() + 1) < OPERATIONS_TO_FIND_THE_LINE
    }

    #[cold]
    fn review(&self) -> bool {
        let now = Instant::now();
        let started = self.started.get().unwrap_or(now);
        self.started.set(Some(started));
        if self.spent.get() > OPERATIONS {
            self.exceeded.set(self.exceeded.get().or(Some(Limit::Operations)));
        } else if now - started > TIME {
            self.exceeded.set(self.exceeded.get().or(Some(Limit::Time)));
        } else if now - started > WATCH_MEMORY_AFTER && self.memory_growth(now) > MEMORY_GROWTH_KIB {
            self.exceeded.set(self.exceeded.get().or(Some(Limit::Memory)));
        } else if !self.is_exceeded() {
            self.next_review.set((self.spent.get() + OPERATIONS_BETWEEN_CLOCK_READS).min(OPERATIONS + 1));
        }
        self.exceeded.get().is_none()
    }

    fn memory_growth(&self, now: Instant) -> u64 {
        let before = self.memory.get();
        if before.is_some_and(|(looked, _)| now - looked < WATCH_MEMORY_AFTER / 5) {
            return 0;
        }
        let in_use = resident_kib().unwrap_or(0);
        let at_first = before.map_or(in_use, |(_, at_first)| at_first);
        self.memory.set(Some((now, at_first)));
        in_use.saturating_sub(at_first)
    }

    #[inline]
    pub fn is_exceeded(&self) -> bool {
        self.exceeded.get().is_some()
    }

    pub fn error(&self) -> Diagnostic {
        let limit = match self.exceeded.get() {
            Some(Limit::Time) => format!("{} seconds", TIME.as_secs_f64()),
            Some(Limit::Memory) => format!("{} MiB of new memory", MEMORY_GROWTH_KIB >> 10),
            _ => format!("{} million operations", OPERATIONS / 1_000_000),
        };
        Diagnostic::error(format!("the scripts ran over the limit of {limit} in one tick")).help(
            "look for an endless loop; to wait for something, return and test it again on the next tick".to_owned(),
        )
    }
}

/// Only Linux tells.
fn resident_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok())
}
