//! The real window, under Xvfb, with real keys and clicks. Run with `cargo test --test window -- --ignored`.

#[cfg(feature = "audio")]
mod audio;
mod desktops;
mod driver;
mod editing;
mod keyboards;
mod layout;
mod paused;
mod playing;
mod recording;
mod tools;
mod way;
