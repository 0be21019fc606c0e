pub mod files;
pub mod level;
pub mod physics;
