//! What the desktop gives a game: its disk, stack, clock and devices. It knows none of the rules.

#[cfg(feature = "audio")]
mod audio;
mod folder;
#[cfg(feature = "gamepad")]
mod gamepad;
mod save_file;
mod signals;
mod watchdog;
mod watcher;
mod writing;

#[cfg(feature = "audio")]
pub use audio::Audio;
pub use folder::Folder;
#[cfg(feature = "gamepad")]
pub use gamepad::Gamepads;
pub use save_file::{SaveFile, user_saves_path};
pub use signals::{catch_stop_signals, is_asked_to_stop};
pub use watchdog::{deep_thread, new_host, with_deep_stack};
pub use watcher::Watcher;
pub use writing::{check_writable, rewrite, write_new, write_whole};
