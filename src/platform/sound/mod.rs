//! Sounds and music, from a game's files to the speaker.

mod audio;
mod clip;
#[cfg(any(windows, target_os = "macos", feature = "audio"))]
mod device;
mod mixer;
#[cfg(not(any(windows, target_os = "macos")))]
mod pulse;
mod speaker;

pub use audio::Audio;
pub use clip::{Clip, is_adpcm};
