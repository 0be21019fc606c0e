//! Ctrl-C, and the system's other requests to stop.

use std::sync::atomic::{AtomicBool, Ordering};

static ASKED_TO_STOP: AtomicBool = AtomicBool::new(false);

/// From now on such a request is only noted, so that work can be saved. A second one ends the process.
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
