//! A picture cut into timed frames.

use std::rc::Rc;

use super::picture::{LazyPicture, Picture};
use crate::physics::Rect;

#[derive(Debug)]
pub struct Sprite {
    pub(super) picture: Rc<LazyPicture>,
    /// Never empty.
    pub frames: Vec<Frame>,
}

impl Sprite {
    /// Decodes it, the first time.
    pub fn picture(&self) -> Rc<Picture> {
        self.picture.decoded()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Its pixels in the sprite's picture.
    pub source: Rect,
    /// How long it shows, at 60 a second; always more than 0.
    pub ticks: f64,
    /// The pivot of an Aseprite slice, in pixels from the frame's top left.
    pub pivot: Option<(i32, i32)>,
}
