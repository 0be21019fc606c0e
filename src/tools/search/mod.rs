//! Finds keys that get a game to a goal, by playing it.
