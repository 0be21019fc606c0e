//! Stops runaway scripts. Work is counted, so the same script fails at the same point on every machine.

use std::cell::{Cell, RefCell};

use crate::files::Diagnostic;
use crate::physics::Space;

/// Operations in one tick, one frame's drawing or one load.
const OPERATIONS: u64 = Space::MOST_WORK;
const OPERATIONS_BETWEEN_REVIEWS: u64 = 512;

/// What the platform watches besides the count, to catch loops whose operations are each very costly.
pub trait Backstop {
    /// A run of scripts begins.
    fn begin(&self);
    /// Asked every few hundred operations. Gives the limit that the run has passed, such as "2 seconds".
    fn limit_passed(&self, operations: u64) -> Option<String>;
    fn has_stack_for_a_hook(&self) -> bool;
}

pub struct Budget {
    pub backstop: Box<dyn Backstop>,
    /// Off while ticks that have run before are run again.
    pub asks_backstop: Cell<bool>,
    spent: Cell<u64>,
    next_review: Cell<u64>,
    /// Such as "2 seconds". It stays set until the next run of scripts.
    passed_limit: RefCell<Option<String>>,
}

impl Budget {
    pub fn new(backstop: Box<dyn Backstop>) -> Budget {
        let (spent, next_review, passed_limit) = Default::default();
        Budget { backstop, asks_backstop: Cell::new(true), spent, next_review, passed_limit }
    }

    pub fn reset(&self) {
        self.spent.set(0);
        self.next_review.set(OPERATIONS_BETWEEN_REVIEWS);
        self.passed_limit.take();
        self.backstop.begin();
    }

    /// False once the budget is exceeded.
    #[inline]
    pub fn spend(&self, operations: u64) -> bool {
        self.spent.set(self.spent.get() + operations);
        self.spent.get() < self.next_review.get() || self.review()
    }

    #[cold]
    fn review(&self) -> bool {
        if self.is_exceeded() {
            return false;
        }
        let passed = match self.spent.get() {
            spent if spent > OPERATIONS => Some(format!("{} million operations", OPERATIONS / 1_000_000)),
            spent if self.asks_backstop.get() => self.backstop.limit_passed(spent),
            _ => None,
        };
        match passed {
            Some(_) => _ = self.passed_limit.replace(passed),
            None => self.next_review.set((self.spent.get() + OPERATIONS_BETWEEN_REVIEWS).min(OPERATIONS + 1)),
        }
        !self.is_exceeded()
    }

    #[inline]
    pub fn is_exceeded(&self) -> bool {
        self.passed_limit.borrow().is_some()
    }

    #[cold]
    pub fn error(&self) -> Diagnostic {
        let limit = self.passed_limit.borrow().clone().unwrap_or_default();
        Diagnostic::over_limit("the scripts ran", &format!("{limit} in one tick")).help(
            "look for an endless loop; in a state, one that waits for something needs `wait(1);` on each way round",
        )
    }
}
