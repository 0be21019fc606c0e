//! The sample as a whole game.
