//! What the desktop gives a game: its disk, stack, clock and devices. It knows none of the rules.

mod folder;
#[cfg_attr(not(any(windows, target_os = "macos", feature = "gamepad")), path = "no_gamepad.rs")]
mod gamepad;
mod save_file;
mod sound;
mod storage;
mod watchdog;
mod watcher;
mod writing;

pub use folder::Folder;
pub use gamepad::Gamepads;
pub use save_file::SaveFile;
pub use sound::{Audio, Clip, is_adpcm};
pub use storage::user_saves_path;
pub use watchdog::{catch_stop_signals, deep_thread, is_asked_to_stop, new_host, with_deep_stack};
pub use watcher::{News, Watcher};
pub use writing::{check_writable, first_free, rewrite, write_new, write_whole};
