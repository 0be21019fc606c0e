//! Text levels: an optional legend, `---`, and a grid of tiles.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::level::{ENTITIES, LEVEL_SIDE, Level, MAX_ENTITIES, PLAYER, Placement, Prop};
use super::locations::{Location, Spot};
use crate::files::{Diagnostic, Limit, Source, did_you_mean, is_same_name, name_character};
use crate::physics::{Material, Rect, TerrainBuilder};

/// The side of a text level's tile, in pixels, unless its legend gives a `tile_size`.
pub const TILE: i32 = 16;
/// One wrong character usually means many.
const MOST_ERRORS: usize = 10;

/// Reads a level whose entities may be of the given `kinds`.
pub fn parse_text_level(source: &Source, kinds: &[&str]) -> Result<Level, Vec<Diagnostic>> {
    read_text_level(source, &Vec::from_iter(kinds.iter().map(|&kind| kind.to_owned())), &mut BTreeSet::new())
}

/// Also notes the kinds that it `needs`, placed or only in its legend.
pub fn read_text_level(
    source: &Source,
    kinds: &[String],
    needs: &mut BTreeSet<String>,
) -> Result<Level, Vec<Diagnostic>> {
    let lines: Vec<(usize, &str)> = (1..).zip(source.text.lines().map(str::trim_end)).collect();
    let is_divider = |line: &str| line.trim().len() >= 3 && line.trim().chars().all(|character| character == '-');
    let (legend_lines, grid) = match lines.iter().position(|(_, line)| is_divider(line)) {
        Some(divider) => (&lines[..divider], &lines[divider + 1..]),
        None => (&lines[..0], &lines[..]),
    };
    let level = Level { path: source.path.as_str().into(), tile_size: (TILE, TILE), ..Level::default() };
    let mut parser = TextLevelParser { source, kinds, legend: HashMap::new(), level, errors: Vec::new() };
    parser.read_legend(legend_lines);
    // An empty line is only a row of sky between other rows, so stray ones don't move the level.
    let first = grid.iter().position(|(_, row)| !row.is_empty()).unwrap_or(grid.len());
    let end = grid.iter().rposition(|(_, row)| !row.is_empty()).map_or(first, |last| last + 1);
    match parser.read_grid(&grid[first..end]) {
        Some(terrain) if parser.errors.is_empty() => {
            needs.extend(parser.legend.into_values().flatten().map(|entry| entry.kind.to_string()));
            Ok(Level { terrain: Rc::new(terrain.build()), first_row: Some(grid[first].0), ..parser.level })
        }
        _ => Err(source.underlying_fault().map_or(parser.errors, |fault| vec![fault])),
    }
}

struct TextLevelParser<'a> {
    source: &'a Source,
    kinds: &'a [String],
    /// `None` for a character whose mistake has been reported.
    legend: HashMap<char, Option<LegendEntry>>,
    level: Level,
    errors: Vec<Diagnostic>,
}

impl TextLevelParser<'_> {
    fn read_legend(&mut self, lines: &[(usize, &str)]) {
        for &(number, line) in lines {
            let Some(character) = line.trim_start().chars().next().filter(|&first| first != ';') else { continue };
            if self.errors.len() >= MOST_ERRORS {
                return;
            } else if let Some(rest) = line.trim_start().strip_prefix("tile_size") {
                self.read_tile_size(number, rest);
                continue;
            }
            let entry = parse_legend_line(self.source, number, line).and_then(|entry| {
                if self.legend.contains_key(&character) {
                    return Err(self.source.error(number, 1, format!("`{character}` is in the legend twice")));
                }
                self.check_kind(&entry.kind, number, entry.kind_column).map(|kind| LegendEntry { kind, ..entry })
            });
            self.legend.insert(character, entry.map_err(|error| self.errors.push(error)).ok());
        }
    }

    fn read_tile_size(&mut self, line: usize, after_name: &str) {
        let value = after_name.split(';').next().and_then(|rest| rest.trim().strip_prefix('='));
        if let Some(side @ 1..=256) = value.and_then(|value| value.trim().parse().ok()) {
            self.level.tile_size = (side, side);
        } else {
            let error = self.source.error(line, 1, "`tile_size` must be a whole number from 1 to 256");
            self.errors.push(error.help("write it as `tile_size = 8`".to_owned()));
        }
    }

    fn check_kind(&self, kind: &str, line: usize, column: usize) -> Result<Rc<str>, Diagnostic> {
        if let Some(known) = self.kinds.iter().find(|known| is_same_name(kind, known)) {
            return Ok(known.as_str().into());
        }
        let help = did_you_mean(kind, self.kinds)
            .unwrap_or_else(|| format!("a kind is a script: add scripts/entities/{kind}.rhai"));
        Err(self.source.error(line, column, format!("there is no kind `{kind}`")).help(help))
    }

    fn read_grid(&mut self, rows: &[(usize, &str)]) -> Option<TerrainBuilder> {
        let Some(&(widest_line, widest)) = rows.iter().max_by_key(|(_, row)| row.chars().count()) else {
            let error = self.source.error(usize::MAX, 1, "this level has no grid");
            self.errors
                .push(error.help("draw rows of tiles, such as `#` for a wall and `P` for the player".to_owned()));
            return None;
        };
        let (columns, tile) = (widest.chars().count(), self.level.tile_size.0);
        let most = LEVEL_SIDE.most / tile as usize;
        if columns.max(rows.len()) > most {
            let error = Diagnostic::over_limit("this level is", &format!("65,536 px ({most} tiles) a side"));
            let (line, column) = rows.get(most).map_or((widest_line, most + 1), |&(line, _)| (line, 1));
            self.errors.push(error.at(self.source, line, column));
            return None;
        }
        let mut terrain = TerrainBuilder::new(columns as i32 * tile, rows.len() as i32 * tile);
        for (row, &(line, text)) in (0..).zip(rows) {
            let characters: Vec<char> = text.chars().collect();
            let mut column = 0;
            for run in characters.chunk_by(|a, b| a == b && TERRAIN.contains(*a)) {
                let area = Rect::sized(column * tile, row * tile, run.len() as i32 * tile, tile);
                match run[0] {
                    ' ' | '.' => {}
                    '#' => terrain.fill(area, Material::Wall),
                    '=' => terrain.fill(area.row(area.top), Material::OneWay),
                    '/' => paint_ramp(&mut terrain, area, 1),
                    '\\' => paint_ramp(&mut terrain, area, -1),
                    other => self.place(other, area, line, text),
                }
                if self.errors.len() >= MOST_ERRORS || self.level.placements.len() > MAX_ENTITIES {
                    return None;
                }
                column += run.len() as i32;
            }
        }
        Some(terrain)
    }

    fn place(&mut self, character: char, tile: Rect, line: usize, row: &str) {
        let column = (tile.left / tile.width() + 1) as usize;
        if !self.legend.contains_key(&character) {
            let entry = match character {
                'P' => self.check_kind(PLAYER, line, column).map(|kind| LegendEntry { kind, ..LegendEntry::default() }),
                _ => Err(self.unknown_character(character, line, column, row)),
            };
            self.legend.insert(character, entry.map_err(|error| self.errors.push(error)).ok());
        }
        if let Some(LegendEntry { kind, props, prop_locations, .. }) = self.legend[&character].clone() {
            let (x, y) = (tile.left + tile.width() / 2, tile.bottom + 1);
            self.level.placements.push(Placement { kind, x, y, size: None, props, tile: None });
            let location = Location { path: self.level.path.clone(), spot: Spot::Character { line, column } };
            self.level.locations.push((location, prop_locations));
        }
        if let Err(error) = ENTITIES.check(self.level.placements.len(), "this level is") {
            self.errors.push(error.at(self.source, line, column));
        }
    }

    fn unknown_character(&self, character: char, line: usize, column: usize, row: &str) -> Diagnostic {
        if let Some((name, fix)) = name_character(character) {
            return self.source.error(line, column, format!("{name} in the level's grid")).help(fix.to_owned());
        }
        let help = if character == ';' || row.contains("tile_size") || parse_legend_line(self.source, line, row).is_ok()
        {
            "the legend and comments go above a line of `---`, and the grid below it".to_owned()
        } else if character == 'p' {
            "the player is a capital `P`".to_owned()
        } else {
            format!("add it to the legend, above a line of `---`: `{character} = coin`")
        };
        self.source
            .error(line, column, format!("unknown character `{}` in the level's grid", character.escape_debug()))
            .help(help)
    }
}

/// One ramp that rises a tile over the whole of `area`, toward `dir`.
fn paint_ramp(terrain: &mut TerrainBuilder, area: Rect, dir: i32) {
    let tiles = area.width() / area.height();
    terrain.paint(area, Material::Slope(dir), |y| {
        let inset = (area.bottom - y) * tiles;
        if dir > 0 { (area.left + inset, area.right) } else { (area.left, area.right - inset) }
    });
}

/// The characters that a legend cannot redefine.
const TERRAIN: &str = "#=/\\. ";
const ARRAY_DEPTH: Limit = Limit::new(8, "8 deep");

#[derive(Clone, Default)]
struct LegendEntry {
    kind: Rc<str>,
    kind_column: usize,
    props: Rc<[(String, Prop)]>,
    prop_locations: Rc<[Location]>,
}

/// One line of the legend: `L = lift dx=48 label="up here" stops=[0, 48]`.
fn parse_legend_line(source: &Source, number: usize, line: &str) -> Result<LegendEntry, Diagnostic> {
    let mut cursor = LegendCursor { source, number, line, rest: line.trim_start() };
    let start = cursor.rest;
    let character = cursor.next().unwrap_or(' ');
    if TERRAIN.contains(character) {
        let error = cursor.error_at(start, format!("`{character}` is terrain, and cannot be in the legend"));
        return Err(error.help("comments start with `;`, and the grid goes below the `---`".to_owned()));
    }
    if !cursor.skip('=') {
        return Err(cursor.expected("`=` after one character").help("a legend line looks like `c = coin`".to_owned()));
    }
    cursor.skip_spaces();
    let kind_column = cursor.column_of(cursor.rest);
    let kind = cursor.word(" \t;").ok_or_else(|| cursor.expected("the name of a kind"))?.into();
    let mut props: Vec<(String, Prop)> = Vec::new();
    while cursor.skip_spaces().is_some_and(|next| next != ';') {
        let start = cursor.rest;
        if start.starts_with(['#', '/']) {
            let error = cursor.expected("a property, such as `speed=0.5`");
            return Err(error.help("comments start with `;`".to_owned()));
        }
        let name = cursor.word(" \t=,[]\"").ok_or_else(|| cursor.expected("a property, such as `speed=0.5`"))?;
        if !cursor.skip('=') {
            return Err(cursor
                .error_at(start, format!("the property `{name}` has no value"))
                .help(format!("write `{name}=value`, with quotes round any spaces")));
        }
        if props.iter().any(|(other, _)| other.eq_ignore_ascii_case(name)) {
            return Err(cursor.error_at(start, format!("the property `{name}` is given twice")));
        }
        props.push((name.to_owned(), cursor.value(0)?));
        if let Some(after_comma) = cursor.rest.strip_prefix(',') {
            if after_comma.starts_with(|next: char| next.is_ascii_digit()) {
                return Err(cursor
                    .error_at(cursor.rest, "a decimal comma")
                    .help("use a point, as in `0.5`".to_owned()));
            }
            cursor.rest = after_comma;
        }
    }
    let location = Location { path: source.path.as_str().into(), spot: Spot::Line(number) };
    Ok(LegendEntry { kind, kind_column, prop_locations: vec![location; props.len()].into(), props: props.into() })
}

struct LegendCursor<'a> {
    source: &'a Source,
    number: usize,
    line: &'a str,
    rest: &'a str,
}

impl<'a> LegendCursor<'a> {
    fn column_of(&self, rest: &str) -> usize {
        self.line[..self.line.len() - rest.len()].chars().count() + 1
    }

    fn error_at(&self, rest: &str, message: impl Into<String>) -> Diagnostic {
        self.source.error(self.number, self.column_of(rest), message)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        match self.rest.chars().next().and_then(name_character) {
            Some((name, fix)) => {
                self.error_at(self.rest, format!("{name} where {what} should be")).help(fix.to_owned())
            }
            None => self.error_at(self.rest, format!("expected {what}")),
        }
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    /// Gives the character after the spaces.
    fn skip_spaces(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn skip(&mut self, expected: char) -> bool {
        self.skip_spaces() == Some(expected) && self.next().is_some()
    }

    fn word(&mut self, ends: &str) -> Option<&'a str> {
        let length =
            self.rest.find(|next| ends.contains(next) || name_character(next).is_some()).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some(word).filter(|word| !word.is_empty())
    }

    fn value(&mut self, depth: usize) -> Result<Prop, Diagnostic> {
        self.skip_spaces();
        let start = self.rest;
        if self.skip('"') {
            self.rest_of_text().ok_or_else(|| {
                self.error_at(start, "this quote is never closed").help("end it with a straight quote: \"".to_owned())
            })
        } else if self.skip('[') {
            let mut items = Vec::new();
            while !self.skip(']') {
                if self.rest.is_empty() {
                    return Err(self.error_at(start, "this `[` is never closed"));
                } else if depth == ARRAY_DEPTH.most {
                    return Err(ARRAY_DEPTH.error("arrays nest").at(self.source, self.number, self.column_of(start)));
                }
                items.push(self.value(depth + 1)?);
                self.skip(',');
            }
            Ok(Prop::List(items))
        } else {
            let word = self.word(" \t,;[]=\"").ok_or_else(|| self.expected("a value"))?;
            plain_value(word).ok_or_else(|| self.error_at(start, "this number is too large"))
        }
    }

    fn rest_of_text(&mut self) -> Option<Prop> {
        let mut text = String::new();
        loop {
            text.push(match self.next()? {
                '"' => return Some(Prop::Text(text)),
                '\\' => self.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped })?,
                other => other,
            });
        }
    }
}

/// `None` for a number that no decimal can hold.
fn plain_value(word: &str) -> Option<Prop> {
    if let Ok(truth) = word.to_lowercase().parse() {
        Some(Prop::Bool(truth))
    } else if let Ok(whole) = word.parse() {
        Some(Prop::Whole(whole))
    } else if let Ok(decimal) = word.parse::<f64>()
        && word.contains(|character: char| character.is_ascii_digit())
    {
        decimal.is_finite().then_some(Prop::Decimal(decimal))
    } else {
        Some(Prop::Text(word.to_owned()))
    }
}
