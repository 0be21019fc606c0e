//! The lines of a text level's legend, as they are being changed.

use std::ops::Range;

use super::numbers::points_in;
use crate::assets::{LegendEntry, PLAYER, Sections, parse_legend_line};
use crate::files::{Diagnostic, Source, Splice};
use crate::script::Outcome;

pub struct Legend<'a> {
    source: &'a Source,
    /// Each character, where its line starts in the text, and what that says.
    lines: Vec<(char, usize, LegendEntry)>,
    /// Where the divider starts, if there is one.
    end: Option<usize>,
    pub splices: Vec<Splice>,
}

impl<'a> Legend<'a> {
    pub fn new(source: &'a Source, sections: &Sections) -> Legend<'a> {
        let start_of = |line: &str| source.span_of(line).start;
        let read = |&(number, line): &(usize, &str)| {
            let letter = line.trim_start().chars().next().filter(|&first| first != ';')?;
            Some((letter, start_of(line), parse_legend_line(source, number, line.trim_end()).ok()?))
        };
        let lines = sections.legend.iter().filter_map(read).collect();
        Legend { source, lines, end: sections.divider.map(|(_, line)| start_of(line)), splices: Vec::new() }
    }

    fn line_of(&self, letter: char) -> Option<(usize, &LegendEntry)> {
        self.lines.iter().find(|(other, ..)| *other == letter).map(|(_, start, entry)| (*start, entry))
    }

    pub fn letters(&self) -> Vec<char> {
        self.lines.iter().map(|(letter, ..)| *letter).collect()
    }

    pub fn kind_of(&self, letter: char) -> &str {
        self.line_of(letter).map_or(PLAYER, |(_, entry)| &entry.kind)
    }

    fn value_of(&self, letter: char, name: &str) -> Option<Range<usize>> {
        let (start, entry) = self.line_of(letter)?;
        let value = &entry.values[entry.props.iter().position(|(other, _)| other.eq_ignore_ascii_case(name))?];
        Some(start + value.start..start + value.end)
    }

    /// The points of a letter's `path`.
    pub fn path_of(&self, letter: char) -> Vec<[Range<usize>; 2]> {
        self.value_of(letter, "path").map(|span| points_in(self.source, span)).unwrap_or_default()
    }

    /// A letter for that kind with no properties.
    pub fn letter_for(&mut self, kind: &str) -> Outcome<char> {
        match self.lines.iter().find(|(_, _, entry)| *entry.kind == *kind && entry.props.is_empty()) {
            Some((letter, ..)) => Ok(*letter),
            None if kind == PLAYER && self.kind_of('P') == PLAYER => Ok('P'),
            None => self.add(kind, kind),
        }
    }

    /// Another letter that means the same.
    pub fn copy_of(&mut self, letter: char) -> Outcome<char> {
        let meaning = self.line_of(letter).and_then(|(start, entry)| {
            let line = &self.source.text[start..start + entry.end];
            Some(line[line.find(letter)? + letter.len_utf8()..].split_once('=')?.1.trim_start())
        });
        let kind = self.kind_of(letter).to_owned();
        self.add(&kind, meaning.unwrap_or(PLAYER))
    }

    /// Takes a letter from the kind's name if it can.
    fn add(&mut self, kind: &str, meaning: &str) -> Outcome<char> {
        let own =
            kind.chars().filter(char::is_ascii_alphabetic).flat_map(|letter| [letter, letter.to_ascii_uppercase()]);
        let mut letters = own.chain('a'..='z').chain('A'..='Z').chain('0'..='9').chain("!$%&*+<>?@^~".chars());
        let letter = letters.find(|&letter| letter != 'P' && self.line_of(letter).is_none());
        let letter = letter.ok_or_else(|| Diagnostic::error("the legend has no letter left"))?;
        self.add_line(&format!("{letter} = {meaning}"));
        Ok(letter)
    }

    fn add_line(&mut self, line: &str) {
        let (at, divider) = self.end.map_or((0, "---\n"), |at| (at, ""));
        self.splices.push((at..at, format!("{line}\n{divider}")));
    }

    /// Replaces those that the line has, and adds the others at its end.
    pub fn set(&mut self, letter: char, values: &[(String, String)]) {
        let mut added = String::new();
        for (name, value) in values {
            match self.value_of(letter, name) {
                Some(span) => self.splices.push((span, value.clone())),
                None => added += &format!(" {name}={value}"),
            }
        }
        match self.line_of(letter).map(|(start, entry)| start + entry.end) {
            Some(end) => self.splices.push((end..end, added)),
            None => self.add_line(&format!("{letter} = {PLAYER}{added}")),
        }
    }
}
