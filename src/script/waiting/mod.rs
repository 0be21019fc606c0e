//! `wait`: a state's hook that stops, and goes on in a later tick.
//!
//! A function that waits, itself or through a helper, is a *routine*. `internals/steps.rs` takes it apart, and `run.rs`
//! walks the parts. Where it has stopped is data in the entity, which `place.rs` carries over to new code.

mod finding;
mod place;
pub(super) mod routines;
mod run;

pub use finding::{find_routines, not_a_statement};
pub use place::{keep_place, lines_waited_at};
pub use run::take_turn;
