//! The tools, as the window shows them.

pub mod inspector;
pub mod messages;
pub mod panel;
pub mod scrubber;
