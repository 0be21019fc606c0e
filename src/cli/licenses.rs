//! The notices of all that is in pixelstep, which every export must carry too.

/// `.ci/licenses/generate` writes it.
pub const LICENSES: &str = include_str!("licenses.txt");
