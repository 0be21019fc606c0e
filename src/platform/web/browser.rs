//! The functions of `page.js`. This is the project's only `unsafe`: Rust cannot check their declarations.

use std::io;
use std::time::Duration;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    safe fn frame_milliseconds() -> f64;
    pub safe fn has_focus() -> bool;
    pub safe fn set_volumes(sound: f64, music: f64);
    // These only read, and only until they return.
    safe fn print(text: *const u8, length: usize);
    safe fn stop(message: *const u8, length: usize);
    safe fn notify(text: *const u8, length: usize);
    safe fn store(key: *const u8, key_length: usize, bytes: *const u8, length: usize) -> bool;
    safe fn play(name: *const u8, name_length: usize, file: *const u8, length: usize, volume: f64, pitch: f64);
    safe fn music(file: *const u8, length: usize, fade_seconds: f64, loop_from: f64);
    // These give the length of an answer, or -1 for none.
    safe fn ask_game() -> isize;
    safe fn ask_events() -> isize;
    safe fn ask_option(name: *const u8, length: usize) -> isize;
    safe fn ask_stored(key: *const u8, length: usize) -> isize;
    /// Writes the last answer, and no more than `room` bytes of it.
    fn take_answer(into: *mut u8, room: usize);
}

fn answer(length: isize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; usize::try_from(length).ok()?];
    // SAFETY: it writes only within the vector.
    unsafe { take_answer(bytes.as_mut_ptr(), bytes.len()) };
    Some(bytes)
}

/// Since the page opened.
pub fn clock() -> Duration {
    Duration::from_secs_f64(milliseconds() / 1000.0)
}

/// When the display began this frame. Unlike the clock, it does not jitter.
pub fn frame_time() -> Duration {
    Duration::from_secs_f64(frame_milliseconds() / 1000.0)
}

/// To the browser's console.
pub fn log(text: &str) {
    print(text.as_ptr(), text.len());
}

/// Shows it to the player, in place of the last.
pub fn tell(text: &str) {
    notify(text.as_ptr(), text.len());
}

/// Ends the game, and shows why. No frame comes after this one.
pub fn end(message: &str) {
    stop(message.as_ptr(), message.len());
}

/// The bundle that is in the page.
pub fn game() -> Vec<u8> {
    answer(ask_game()).unwrap_or_default()
}

/// What the player has done since the last call, a line each.
pub fn events() -> String {
    answer(ask_events()).and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default()
}

/// From the end of the page's address, as in `#ticks=60&trace=player`.
pub fn option(name: &str) -> Option<String> {
    String::from_utf8(answer(ask_option(name.as_ptr(), name.len()))?).ok()
}

/// Also `None` if storage is refused.
pub fn stored(key: &str) -> Option<Vec<u8>> {
    answer(ask_stored(key.as_ptr(), key.len()))
}

pub fn try_store(key: &str, text: &[u8]) -> io::Result<()> {
    let was_stored = store(key.as_ptr(), key.len(), text.as_ptr(), text.len());
    if was_stored { Ok(()) } else { Err(io::Error::other("it is refused or full")) }
}

/// The file is decoded once for each name.
pub fn play_sound(name: &str, file: &[u8], volume: f64, pitch: f64) {
    play(name.as_ptr(), name.len(), file.as_ptr(), file.len(), volume, pitch);
}

/// An empty file is silence.
pub fn play_music(file: &[u8], fade_seconds: f64, loop_from: f64) {
    music(file.as_ptr(), file.len(), fade_seconds, loop_from);
}
