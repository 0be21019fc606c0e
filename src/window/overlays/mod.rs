//! The tools, as the window shows them. What they do is in `tools/`.

mod banner;
mod field;
mod help;
mod inspector;
mod layout;
mod notices;
mod panel;
mod scrubber;
mod shortcuts;
mod stage;
mod trails;
mod way;
mod widgets;
mod workbench;

pub use layout::window_for;
pub use workbench::Workbench;
