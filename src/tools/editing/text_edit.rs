//! What a gesture does to the text of a text level.

use super::gesture::{Brush, Gesture, Tile};
use super::grid::Grid;
use super::legend::Legend;
use super::numbers::{move_point, point_at};
use crate::assets::{PLAYER, Sections, TERRAIN, Target};
use crate::files::{Diagnostic, Source, Splice};
use crate::script::Outcome;
use crate::tools::live::remap::{Places, Remap};

pub struct TextEdit {
    pub splices: Vec<Splice>,
    /// Where the columns and rows have gone, and how many of each there are now.
    pub places: Places,
    pub size: [usize; 2],
}

/// `side` is that of a tile, in pixels.
pub fn edit_text(source: &Source, side: i32, gesture: &Gesture) -> Outcome<TextEdit> {
    let (text, sections) = (&source.text, Sections::of(&source.text));
    if sections.grid.is_empty() {
        return Err(Diagnostic::error("this level has no grid").in_file(&source.path));
    }
    let (mut grid, mut legend) = (Grid::new(source, &sections), Legend::new(source, &sections));
    let no_line = || Diagnostic::error("point at a row or column of the level, and leave it at least one");
    // The letter whose path goes along with it, and how far.
    let mut carried = None;
    match *gesture {
        Gesture::Paint(ref brush, ref tiles) => paint(&mut grid, &mut legend, brush, tiles)?,
        Gesture::Insert(line) => grid.insert(line).ok_or_else(no_line)?,
        Gesture::Delete(line) => grid.delete(line).ok_or_else(no_line)?,
        Gesture::Move(target, (dx, dy)) => {
            let (from, letter) = placement(&grid, target)?;
            let to = (from.0 + dx / side, from.1 + dy / side);
            grid.paint(&[from], grid.blank);
            if grid.at(to) != grid.blank {
                return Err(Diagnostic::error("that tile is not empty"));
            }
            let foot = (f64::from(from.0 * side + side / 2), f64::from(from.1 * side + side));
            let starts_here = legend.path_of(letter).first().is_some_and(|first| point_at(text, first) == foot);
            carried = (starts_here && !grid.holds(letter)).then_some((letter, (dx, dy)));
            grid.paint(&[to], letter);
        }
        Gesture::MovePoint(target, index, (dx, dy)) => {
            let path = legend.path_of(placement(&grid, target)?.1);
            legend.splices.extend(move_point(text, path.get(index).ok_or_else(changed)?, (dx.into(), dy.into())));
        }
        Gesture::Set(target, ref values) => legend.set(placement(&grid, target)?.1, values),
        Gesture::OwnLetter(target) => {
            let (tile, letter) = placement(&grid, target)?;
            grid.paint(&[tile], legend.copy_of(letter)?);
        }
    }

    // Paths are in the level's pixels, and move with its tiles. One that starts at [0, 0] is taken to be relative.
    let remap = Remap::new((side, side), &grid.places);
    for letter in legend.letters() {
        let path = legend.path_of(letter);
        for point in path.iter().filter(|_| point_at(text, &path[0]) != (0.0, 0.0)) {
            let (x, y) = point_at(text, point);
            let (dx, dy) = remap.offset_at((x as i32, y as i32));
            let own = carried.filter(|(other, _)| *other == letter).map_or((0, 0), |(_, by)| by);
            legend.splices.extend(move_point(text, point, ((dx + own.0).into(), (dy + own.1).into())));
        }
    }
    Ok(TextEdit { splices: [legend.splices, grid.splices()].concat(), size: grid.size(), places: grid.places })
}

fn paint(grid: &mut Grid, legend: &mut Legend, brush: &Brush, mut tiles: &[Tile]) -> Outcome<()> {
    let character = match brush {
        Brush::Eraser => grid.blank,
        Brush::Character(character) => *character,
        Brush::Kind(kind) => legend.letter_for(kind)?,
    };
    // A level has one player, so that brush moves it.
    if character == 'P' && legend.kind_of(character) == PLAYER {
        grid.erase_all(character);
        tiles = &tiles[tiles.len().saturating_sub(1)..];
    }
    grid.paint(tiles, character);
    Ok(())
}

/// Its tile and its letter.
fn placement(grid: &Grid, target: Target) -> Outcome<(Tile, char)> {
    match target {
        Target::Tile(column, row) if !TERRAIN.contains(grid.at((column, row))) => {
            Ok(((column, row), grid.at((column, row))))
        }
        _ => Err(changed()),
    }
}

fn changed() -> Diagnostic {
    Diagnostic::error("another program has moved or changed that placement")
}
