//! The parts of a script that the engine runs itself: uses of fields and items, and calls of the API.
//!
//! Left to Rhai, `this.grid[i] += 1` would copy the grid twice, and `list.push(x)` would count the list.

mod access;
mod items;
mod node;

pub use node::ShortcutMaker;
