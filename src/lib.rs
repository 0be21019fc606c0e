pub mod files;
pub mod level;
pub mod physics;

pub mod internals {
    pub use crate::{files, level, physics};
}
