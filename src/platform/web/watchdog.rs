//! The web's backstop: limits on the time, memory and stack of one run of scripts.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use super::browser;
use crate::script::{self, Backstop, Host};

/// A page has only the wall clock, which runs on while the machine is busy with others. So these are generous.
const TIME: Duration = Duration::from_secs(4);
const TIME_FOR_AN_OPERATION: Duration = Duration::from_micros(1);
const MEMORY_GROWTH: usize = 256 << 20;
/// The browser's own stack, of about 1 MB, cannot be seen from here, but ours grows in step with it.
const STACK_FOR_HOOKS: usize = 512 << 10;

pub fn new_host() -> Rc<Host> {
    script::new_host(Box::<PageWatchdog>::default())
}

#[derive(Default)]
struct PageWatchdog {
    stack_start: Cell<usize>,
    /// The time and the memory in use, at the first look.
    baseline: Cell<Option<(Duration, usize)>>,
}

fn stack_depth() -> usize {
    usize::MAX - std::ptr::from_mut(std::hint::black_box(&mut 0_u8)).addr()
}

impl Backstop for PageWatchdog {
    fn begin(&self) {
        self.stack_start.set(stack_depth());
        self.baseline.set(None);
    }

    fn limit_passed(&self, operations: u64) -> Option<String> {
        const PAGE: usize = 64 << 10;
        let (now, memory) = (browser::clock(), std::arch::wasm32::memory_size(0).saturating_mul(PAGE));
        let (started, first_memory) = self.baseline.get().unwrap_or((now, memory));
        self.baseline.set(Some((started, first_memory)));
        let allowed = TIME + TIME_FOR_AN_OPERATION * operations as u32;
        if now.saturating_sub(started) > allowed {
            return Some(format!("{:.1} seconds", allowed.as_secs_f64()));
        }
        (memory - first_memory > MEMORY_GROWTH).then(|| format!("{} MiB of new memory", MEMORY_GROWTH >> 20))
    }

    fn has_stack_for_a_hook(&self) -> bool {
        stack_depth().saturating_sub(self.stack_start.get()) < STACK_FOR_HOOKS
    }
}
