//! The search.

pub fn rows() {}
