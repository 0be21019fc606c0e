//! What leaves a run of scripts besides the world. An undone or previewed tick just drops it.

use std::rc::Rc;

use rhai::ImmutableString;

use crate::assets::Sprite;
use crate::files::Diagnostic;
use crate::physics::Rect;
use crate::world::Color;

const MOST_PRINTS: usize = 200;
const LONGEST_PRINT: usize = 2000;
const MOST_DRAWS: usize = 100_000;

pub enum Draw {
    Rect(Rect, Color),
    Line { from: (i32, i32), to: (i32, i32), color: Color },
    Text { text: ImmutableString, at: (i32, i32), scale: i32, color: Color },
    Sprite { sprite: Rc<Sprite>, frame: usize, foot: (i32, i32), mirrored: bool, angle: f64, color: Color },
    MissingSprite(ImmutableString, Rect),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub name: ImmutableString,
    /// Both multiply the file's own.
    pub volume: f64,
    pub pitch: f64,
}

impl std::fmt::Display for Sound {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.name)
    }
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
        if self.draws.len() == MOST_DRAWS {
            return Err(Diagnostic::error("this frame draws over the limit of 100,000 things"));
        }
        self.draws.push(draw);
        Ok(())
    }
}
