//! What a browser gives a game, in the same shapes as the desktop does. `page.js` is its other half.

mod audio;
pub mod browser;
#[path = "../save_file.rs"]
mod save_file;
mod storage;
mod watchdog;

pub use audio::Audio;
pub use save_file::SaveFile;
pub use storage::user_saves_path;
pub use watchdog::new_host;
