//! Names that were added to the API change no game.
