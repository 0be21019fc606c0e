//! The characters of a text level's grid, as they are being changed.

use std::ops::Range;

use super::gesture::{Line, Tile};
use crate::assets::Sections;
use crate::files::{Source, Splice};
use crate::tools::live::remap::Places;

pub struct Grid<'a> {
    text: &'a str,
    /// Where each row was in the text, without its line's end.
    spans: Vec<Range<usize>>,
    rows: Vec<Vec<char>>,
    width: usize,
    /// Where each of the text's columns and rows is by now.
    pub places: Places,
    /// A space or a dot, whichever this level is drawn with.
    pub blank: char,
}

impl<'a> Grid<'a> {
    pub fn new(source: &'a Source, sections: &Sections) -> Grid<'a> {
        let lines = || sections.grid.iter().map(|&(_, row)| row);
        let count = |character| lines().map(|row| row.matches(character).count()).sum::<usize>();
        let width = lines().map(|row| row.trim_end().chars().count()).max().unwrap_or(0);
        Grid {
            text: &source.text,
            spans: lines().map(|row| source.span_of(row)).collect(),
            rows: lines().map(|row| row.chars().collect()).collect(),
            width,
            places: [width, sections.grid.len()].map(|count| (0..count).map(Some).collect()),
            // One dot in a row only keeps that row from being ignored.
            blank: if count('.') > count(' ') + sections.grid.len() { '.' } else { ' ' },
        }
    }

    pub fn size(&self) -> [usize; 2] {
        [self.width, self.rows.len()]
    }

    pub fn at(&self, (column, row): Tile) -> char {
        let character =
            usize::try_from(row).ok().and_then(|row| self.rows.get(row)?.get(usize::try_from(column).ok()?));
        character.copied().filter(|character| !character.is_whitespace() && *character != '.').unwrap_or(self.blank)
    }

    pub fn holds(&self, character: char) -> bool {
        self.rows.iter().any(|row| row.contains(&character))
    }

    pub fn erase_all(&mut self, character: char) {
        self.rows.iter_mut().flatten().filter(|old| **old == character).for_each(|old| *old = self.blank);
    }

    /// The level grows to hold them, unless they are blank.
    pub fn paint(&mut self, tiles: &[Tile], character: char) {
        let tiles: Vec<Tile> = tiles.iter().copied().filter(|&tile| self.at(tile) != character).collect();
        let (left, top) = tiles.iter().fold((0, 0), |(left, top), &(column, row)| (left.max(-column), top.max(-row)));
        self.insert_columns(0, left as usize, |_| None);
        (0..top).for_each(|_| self.insert_row(0, Vec::new()));
        for (column, row) in tiles.into_iter().map(|(column, row)| ((column + left) as usize, (row + top) as usize)) {
            self.width = self.width.max(column + 1);
            self.rows.resize(self.rows.len().max(row + 1), Vec::new());
            self.put(column, row, character);
        }
    }

    fn put(&mut self, column: usize, row: usize, character: char) {
        let row = &mut self.rows[row];
        // Only at a row's end may there be a tab or the like.
        row.iter_mut().take(column).filter(|old| old.is_whitespace()).for_each(|old| *old = ' ');
        row.resize(row.len().max(column + 1), self.blank);
        row[column] = character;
    }

    /// Walls go on through the new line, and so do one-ways and ramps through a column. `None` if there is no such line.
    pub fn insert(&mut self, line: Line) -> Option<()> {
        match line {
            Line::Column(at) => {
                self.insert_columns(index(at, self.width)?, 1, |old| "#=/\\.".contains(old).then_some(old))
            }
            Line::Row(at) => {
                let at = index(at, self.rows.len())?;
                let copy = self.rows[at].iter().map(|&old| if old == '#' { old } else { self.blank }).collect();
                self.insert_row(at, copy);
            }
        }
        Some(())
    }

    /// `copy` gives what goes before the character that was there, unless that is a blank.
    fn insert_columns(&mut self, at: usize, count: usize, copy: impl Fn(char) -> Option<char>) {
        // A row that is blank from there on needs no more.
        for row in
            self.rows.iter_mut().filter(|row| row.iter().skip(at).any(|old| !old.is_whitespace()) && **row != ['.'])
        {
            row.splice(at..at, std::iter::repeat_n(copy(row[at]).unwrap_or(self.blank), count));
        }
        self.width += count;
        self.places[0].iter_mut().flatten().filter(|place| **place >= at).for_each(|place| *place += count);
    }

    fn insert_row(&mut self, at: usize, row: Vec<char>) {
        self.rows.insert(at, row);
        self.places[1].iter_mut().flatten().filter(|place| **place >= at).for_each(|place| *place += 1);
    }

    /// `None` if there is no such line, or no other.
    pub fn delete(&mut self, line: Line) -> Option<()> {
        let (axis, at) = match line {
            Line::Column(at) => (0, at),
            Line::Row(at) => (1, at),
        };
        let at = index(at, self.size()[axis]).filter(|_| self.size()[axis] > 1)?;
        if axis == 0 {
            self.rows.iter_mut().filter(|row| row.len() > at).for_each(|row| _ = row.remove(at));
            self.width -= 1;
        } else {
            self.rows.remove(at);
        }
        for place in &mut self.places[axis] {
            *place = place.filter(|&place| place != at).map(|place| place - usize::from(place > at));
        }
        Some(())
    }

    /// Blanks at the edges would be ignored, so dots keep the level its size.
    fn mark_the_edges(&mut self) {
        let length =
            |row: &[char]| row.iter().rposition(|character| !character.is_whitespace()).map_or(0, |last| last + 1);
        if self.rows.iter().all(|row| length(row) < self.width) {
            self.put(self.width - 1, self.rows.len() - 1, '.');
        }
        for row in [0, self.rows.len() - 1] {
            if length(&self.rows[row]) == 0 {
                self.put(0, row, '.');
            }
        }
    }

    /// What makes the text into the grid as it is now.
    pub fn splices(&mut self) -> Vec<Splice> {
        self.mark_the_edges();
        let new_rows =
            |rows: Range<usize>| self.rows[rows].iter().map(|row| String::from_iter(row).trim_end().to_owned());
        let (mut splices, mut next) = (Vec::new(), 0);
        for (span, place) in self.spans.iter().zip(&self.places[1]) {
            let Some(place) = *place else {
                let is_last = span.end == self.text.len();
                splices
                    .push((if is_last { span.start - 1..span.end } else { span.start..span.end + 1 }, String::new()));
                continue;
            };
            let (old, new) = (&self.text[span.clone()], String::from_iter(&self.rows[place]));
            // A row gains no spaces at its end.
            let new = if old.trim_end() == old { new.trim_end() } else { &new };
            splices.push((span.start..span.start, new_rows(next..place).map(|row| row + "\n").collect()));
            splices.extend((new != old).then(|| (span.clone(), new.to_owned())));
            next = place + 1;
        }
        let end = self.spans.last().map_or(0, |span| span.end);
        splices.push((end..end, new_rows(next..self.rows.len()).map(|row| format!("\n{row}")).collect()));
        splices.retain(|(range, text)| !range.is_empty() || !text.is_empty());
        splices
    }
}

fn index(at: i32, count: usize) -> Option<usize> {
    usize::try_from(at).ok().filter(|&at| at < count)
}
