//! What a browser gives a game, in the same shapes as the desktop does. `page.js` is its other half.

mod audio;
pub mod browser;
mod gamepad;
mod save_file;
mod watchdog;

pub use audio::Audio;
pub use gamepad::Gamepads;
pub use save_file::{SaveFile, user_saves_path};
pub use watchdog::new_host;
