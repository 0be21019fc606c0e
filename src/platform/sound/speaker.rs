//! The thread that keeps a device playing the mixer.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::mixer::SharedMixer;
use crate::files::Diagnostic;

/// Plays until the mixer is closed. The error says why it could not start, or could not go on.
type Driver = fn(&SharedMixer) -> Result<(), String>;

/// In order of preference.
const DRIVERS: &[Driver] = &[
    #[cfg(not(any(windows, target_os = "macos")))]
    super::pulse::play,
    #[cfg(any(windows, target_os = "macos", feature = "audio"))]
    super::device::play,
];

const RETRY_AFTER: Duration = Duration::from_secs(1);
/// A device that fails sooner than this after coming back is not reported again.
const STEADY_SECONDS: f64 = 10.0;

/// Returns only once the mixer is closed.
pub fn keep_playing(mixer: &SharedMixer, notices: &Sender<Diagnostic>) {
    let mut causes = Vec::new();
    // Only one is tried again, because ALSA prints a complaint at each failure.
    let mut chosen = None;
    for &driver in DRIVERS {
        let Some((cause, seconds)) = run(driver, mixer) else { return };
        if seconds > 0.0 {
            _ = notices.send(lost_device(&cause));
            chosen = Some(driver);
            break;
        }
        causes.push(cause);
    }
    if chosen.is_none() {
        _ = notices.send(Diagnostic::warning(format!("no sound device, so playing silently ({})", causes.join("; "))));
    }
    while !mixer.lock().is_closed {
        let started = Instant::now();
        std::thread::sleep(RETRY_AFTER);
        mixer.lock().skip(started.elapsed().as_secs_f64());
        let Some((cause, seconds)) = run(chosen.unwrap_or(DRIVERS[0]), mixer) else { return };
        if seconds > STEADY_SECONDS {
            _ = notices.send(lost_device(&cause));
        }
    }
}

fn lost_device(cause: &str) -> Diagnostic {
    Diagnostic::warning(format!("lost the sound device, so playing silently until it is back ({cause})"))
}

/// Why the driver failed, and for how many seconds it played. `None` once the mixer is closed.
fn run(driver: Driver, mixer: &SharedMixer) -> Option<(String, f64)> {
    // A driver that panics costs the sound, not the game.
    let outcome = catch_unwind(AssertUnwindSafe(|| driver(mixer)));
    let cause = outcome.unwrap_or_else(|_| Err("its driver failed".to_owned())).err()?;
    Some((cause, std::mem::take(&mut mixer.lock().seconds_mixed)))
}
