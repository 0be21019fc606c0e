//! Plays an exported game, with none of the tools, in a window or in a web page.

mod bundle;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod frontend;
mod run;
#[cfg(target_family = "wasm")]
mod web;

pub use bundle::Bundle;
#[cfg(not(target_family = "wasm"))]
pub use desktop::play_in_window;
pub use run::{Launch, Run};
#[cfg(target_family = "wasm")]
pub use web::play_in_page;
