//! What a browser gives a game, in the same shapes as the desktop does. `page.js` is its other half.

pub mod browser;
mod devices;
#[path = "../save_file.rs"]
mod save_file;
mod storage;
mod watchdog;

pub use devices::Audio;
pub use save_file::SaveFile;
pub use storage::user_saves_path;
pub use watchdog::new_host;
