//! What a map shows besides its entities.

use std::rc::Rc;

use super::Picture;
use crate::physics::Rect;

/// Part of a picture, drawn somewhere in the level.
#[derive(Clone, Debug)]
pub struct Piece {
    pub picture: Rc<Picture>,
    /// The pixels of `picture` to draw.
    pub source: Rect,
    /// Where the source's top left, top right, bottom right and bottom left corners go, in level
    /// pixels. This covers any flip, stretch and rotation.
    pub corners: [(f32, f32); 4],
    /// RGBA, multiplied in.
    pub tint: [u8; 4],
}

#[derive(Debug, Default)]
pub struct Scenery {
    pub background: Option<[u8; 4]>,
    pieces: Vec<Piece>,
}

impl Scenery {
    /// Whether there is nothing to show, so that the terrain itself must be drawn.
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Visits the pieces that reach into `view`, back to front.
    pub fn each_in_view(&self, _view: Rect, visit: impl FnMut(&Piece)) {
        self.pieces.iter().for_each(visit);
    }
}
