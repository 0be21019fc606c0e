//! Changing a game's constants, by slider or by asking for a jump. Start at `tuner.rs`.

pub mod constants;
pub mod jump;
pub mod jump_controls;
pub mod jump_fit;
pub mod placement;
pub mod sliders;
pub mod tuner;
