//! What can be done to a level with the mouse. Each is relative to the level as it was before the button went down.

use std::rc::Rc;

use crate::assets::Target;

/// A column and a row, from 0. It may be beyond an edge.
pub type Tile = (i32, i32);

#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    Paint(Brush, Vec<Tile>),
    /// A copy of the terrain in that line, before it.
    Insert(Line),
    Delete(Line),
    /// By that many pixels, which in a text level are whole tiles.
    Move(Target, (i32, i32)),
    /// Likewise, one point of its `path`.
    MovePoint(Target, usize, (i32, i32)),
    /// Properties' names, and their values as the file is to have them.
    Set(Target, Vec<(String, String)>),
    /// Gives it a copy of its legend line, under a letter that nothing else has.
    OwnLetter(Target),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Brush {
    Eraser,
    /// Of terrain, or from the legend.
    Character(char),
    /// With no properties. It gets a letter if it has none.
    Kind(Rc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    Column(i32),
    Row(i32),
}

impl Gesture {
    /// For notices.
    pub(super) fn describe(&self) -> String {
        match self {
            Gesture::Paint(..) => "the stroke".to_owned(),
            Gesture::Insert(_) | Gesture::Delete(_) => "the new size".to_owned(),
            Gesture::Move(..) | Gesture::MovePoint(..) => "the move".to_owned(),
            Gesture::Set(_, values) => {
                Vec::from_iter(values.iter().map(|(name, value)| format!("{name} = {value}"))).join(", ")
            }
            Gesture::OwnLetter(_) => "the new letter".to_owned(),
        }
    }
}

/// Every tile on the way from one to another, so that a quick stroke leaves no gap.
pub fn tiles_along(from: Tile, to: Tile) -> impl Iterator<Item = Tile> {
    let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs());
    let along =
        move |from: i32, to: i32, step| from + (f64::from((to - from) * step) / f64::from(steps)).round() as i32;
    (1..=steps).map(move |step| (along(from.0, to.0, step), along(from.1, to.1, step)))
}

/// Those of the rectangle with these two corners.
pub fn tiles_within(a: Tile, b: Tile) -> impl Iterator<Item = Tile> {
    (a.1.min(b.1)..=a.1.max(b.1)).flat_map(move |row| (a.0.min(b.0)..=a.0.max(b.0)).map(move |column| (column, row)))
}
