//! The tools, as the window shows them. They only draw, and give back what was asked for; `tools/` does it.

mod bar;
mod captions;
mod editor;
mod findings;
pub(super) mod framing;
mod inspector;
pub(super) mod layout;
mod number_input;
mod palette;
mod panel;
mod pointer;
mod shortcuts;
mod stage;
mod trails;
mod widgets;
pub(super) mod workbench;
