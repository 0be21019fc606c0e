//! The search, and the replay lines that use it.
