//! The largest sizes and distances that the physics can take.

/// The longest side of a level, in pixels.
pub const MAX_LEVEL_SIDE: i32 = 65_536;
/// The longest side of a body, in pixels.
pub const MAX_BODY_SIDE: i32 = 4_096;
/// The largest position, distance or speed, in pixels. Sums of a few still fit an `i32`.
pub const MAX_DISTANCE: i32 = 100_000_000;
