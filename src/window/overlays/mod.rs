//! The tools, as the window shows them. What they do is in `tools/`.

mod bar;
mod findings;
mod inspector;
mod number_input;
mod panel;
mod shortcuts;
pub(super) mod stage;
mod trails;
mod widgets;
pub(super) mod workbench;
