//! An exported game: the game alone, with none of the tools.
