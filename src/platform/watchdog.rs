//! What stops work from outside: limits on the stack, time and memory of one run of scripts, and Ctrl-C.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use crate::script::{self, Backstop, Host};

/// Enough for any script within the limits. It takes memory only as it is used. `build.rs` repeats it.
const STACK: usize = 128 << 20;
/// Helpers can nest this much deeper within one hook.
const STACK_FOR_ONE_HOOK: usize = 48 << 20;
/// Unoptimised code is about this many times slower.
const SLOWNESS: u32 = if cfg!(debug_assertions) { 3 } else { 1 };
const TIME: Duration = Duration::from_millis(1500);
/// Ten times the usual cost, so that on a slow machine too the count of operations decides.
const TIME_FOR_AN_OPERATION: Duration = Duration::from_nanos(500);
const MEMORY_GROWTH_KIB: u64 = 256 << 10;
/// Only a run that is already slow pays for asking the system.
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(20);

/// A host for this thread, which should have a deep stack.
pub fn new_host() -> Rc<Host> {
    script::new_host(Box::<Watchdog>::default())
}

/// For a thread that runs scripts.
pub fn deep_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK)
}

/// Runs the whole program on a deep stack.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    // There, only the main thread may open a window, so the linker makes its stack deep.
    if cfg!(target_os = "macos") {
        return Ok(work());
    }
    thread::scope(|scope| {
        let result = deep_thread().spawn_scoped(scope, work)?.join();
        Ok(result.unwrap_or_else(|bug| std::panic::resume_unwind(bug)))
    })
}

#[derive(Default)]
struct Watchdog {
    stack_start: Cell<usize>,
    last_look: Cell<Option<Instant>>,
    /// The thread's processor time and the memory in use, at the first look.
    baseline: Cell<Option<(ThreadTime, u64)>>,
}

fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl Backstop for Watchdog {
    fn begin(&self) {
        self.stack_start.set(stack_position());
        self.last_look.set(None);
        self.baseline.set(None);
    }

    /// Counts processor time, which stands still while the machine is busy with others, or asleep.
    fn limit_passed(&self, operations: u64) -> Option<String> {
        let now = Instant::now();
        let Some(last_look) = self.last_look.get() else {
            self.last_look.set(Some(now));
            return None;
        };
        if now - last_look < TIME_BETWEEN_LOOKS {
            return None;
        }
        self.last_look.set(Some(now));
        let memory = resident_kib().unwrap_or(0);
        let (started, first_memory) = self.baseline.get().or(ThreadTime::try_now().ok().map(|time| (time, memory)))?;
        self.baseline.set(Some((started, first_memory)));
        let allowed = (TIME + TIME_FOR_AN_OPERATION * operations as u32) * SLOWNESS;
        if started.try_elapsed().ok()? > allowed {
            Some(format!("{:.1} seconds", allowed.as_secs_f64()))
        } else if memory > first_memory + MEMORY_GROWTH_KIB {
            Some(format!("{} MiB of new memory", MEMORY_GROWTH_KIB >> 10))
        } else {
            None
        }
    }

    fn has_stack_for_a_hook(&self) -> bool {
        self.stack_start.get().abs_diff(stack_position()) < STACK - STACK_FOR_ONE_HOOK
    }
}

/// Only Linux tells.
fn resident_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok())
}

static ASKED_TO_STOP: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C, or another request to stop, is only noted, so that work can be saved. A second one
/// ends the process.
pub fn catch_stop_signals() {
    const INTERRUPTED: i32 = 130;
    // If it fails, the signals keep their usual meaning.
    _ = ctrlc::set_handler(|| {
        if ASKED_TO_STOP.swap(true, Ordering::Relaxed) {
            // A closed terminal sends two at once, so the first still gets its time.
            std::thread::sleep(std::time::Duration::from_secs(1));
            std::process::exit(INTERRUPTED);
        }
    });
}

pub fn is_asked_to_stop() -> bool {
    ASKED_TO_STOP.load(Ordering::Relaxed)
}
