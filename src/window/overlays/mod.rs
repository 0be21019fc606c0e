//! The tools, as the window shows them. What they do is in `tools/`.

mod field;
mod inspector;
mod messages;
mod panel;
mod scrubber;
mod shortcuts;
mod stage;
mod trails;
mod widgets;
pub(super) mod workbench;
