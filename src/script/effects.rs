//! What leaves a run of scripts besides the world. An undone or previewed tick just drops it.

use std::rc::Rc;

use rhai::ImmutableString;

use crate::assets::Sprite;
use crate::assets::font::Font;
use crate::files::{Diagnostic, Limit};
use crate::physics::{Rect, Shape};
use crate::world::Color;

const MOST_PRINTS: usize = 200;
const LONGEST_PRINT: usize = 2000;
const DRAWS: Limit = Limit::new(100_000, "100,000 things");

pub enum Draw {
    Rect(Rect, Color),
    Line { from: (i32, i32), to: (i32, i32), color: Color },
    Text { text: ImmutableString, font: Rc<Font>, at: (i32, i32), scale: i32, color: Color },
    Circle { centre: (i32, i32), radius: f64, color: Color },
    Figure(Figure),
}

/// Something that stands on a foot.
#[derive(Clone)]
pub struct Figure {
    pub art: Art,
    /// The foot, and the size of a box or of a missing sprite.
    pub shape: Shape,
    pub is_mirrored: bool,
    pub style: Style,
}

#[derive(Clone)]
pub enum Art {
    Frame(Rc<Sprite>, usize),
    Box,
    MissingSprite(ImmutableString),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// About the foot.
    pub scale: (f64, f64),
    /// Degrees clockwise, about the centre.
    pub angle: f64,
    pub color: Color,
    /// From 0 to 1; it multiplies both colours' own.
    pub alpha: f64,
    /// Fills the silhouette.
    pub flash: Option<Color>,
    /// In pixels.
    pub offset: (i32, i32),
}

impl Style {
    pub const PLAIN: Style =
        Style { scale: (1.0, 1.0), angle: 0.0, color: Color::WHITE, alpha: 1.0, flash: None, offset: (0, 0) };
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub name: ImmutableString,
    /// They scale the file's loudness and speed.
    pub volume: f64,
    pub pitch: f64,
}

#[derive(Default)]
pub struct Effects {
    pub sounds: Vec<Sound>,
    /// A script has called `quit()`.
    pub quits: bool,
    pub prints: Vec<String>,
    pub(super) draws: Vec<Draw>,
}

impl Effects {
    pub(super) fn print(&mut self, text: &str) {
        if self.prints.len() < MOST_PRINTS {
            self.prints.push(text.chars().take(LONGEST_PRINT).collect());
        } else if self.prints.len() == MOST_PRINTS {
            self.prints.push(format!("(more was printed than the limit of {MOST_PRINTS} lines in one tick)"));
        }
    }

    pub(super) fn draw(&mut self, draw: Draw) -> Result<(), Diagnostic> {
        DRAWS.check(self.draws.len() + 1, "this frame draws")?;
        self.draws.push(draw);
        Ok(())
    }
}
