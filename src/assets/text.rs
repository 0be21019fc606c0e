//! Text levels: an optional legend, `---`, and a grid of tiles.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::legend::{LegendEntry, TERRAIN, parse_legend_line};
use super::level::{ENTITIES, LEVEL_SIDE, Level, MAX_ENTITIES, PLAYER, Placement};
use super::locations::{Location, Spot};
use crate::files::{Diagnostic, Source, did_you_mean, is_same_name, name_character};
use crate::physics::{Material, Rect, TerrainBuilder};

/// The side of a text level's tile, in pixels, unless its legend gives a `tile_size`.
pub const TILE: i32 = 16;
/// One wrong character usually means many.
const MOST_ERRORS: usize = 10;

/// Reads a level whose entities may be of the given `kinds`.
pub fn parse_text_level(source: &Source, kinds: &[String]) -> Result<Level, Vec<Diagnostic>> {
    let Sections { legend, grid, .. } = Sections::of(&source.text);
    let (path, fingerprint) = (source.path.as_str().into(), fingerprint_of(&source.text));
    let level = Level { path, fingerprint, tile_size: (TILE, TILE), ..Level::default() };
    let mut parser = TextLevelParser { source, kinds, legend: HashMap::new(), level, errors: Vec::new() };
    parser.read_legend(&legend);
    match parser.read_grid(&Vec::from_iter(grid.iter().map(|&(number, row)| (number, row.trim_end())))) {
        Some(terrain) if parser.errors.is_empty() => {
            Ok(Level { terrain: Rc::new(terrain.build()), first_row: Some(grid[0].0), ..parser.level })
        }
        _ => Err(source.underlying_fault().map_or(parser.errors, |fault| vec![fault])),
    }
}

pub fn fingerprint_of(text: &str) -> u64 {
    FxBuildHasher.hash_one(text)
}

/// A line's number, from 1, and the line without its end.
pub type Line<'a> = (usize, &'a str);

pub struct Sections<'a> {
    pub legend: Vec<Line<'a>>,
    pub divider: Option<Line<'a>>,
    pub grid: Vec<Line<'a>>,
}

impl Sections<'_> {
    pub fn of(text: &str) -> Sections<'_> {
        let mut grid: Vec<Line> = (1..).zip(text.lines()).collect();
        let is_divider = |line: &str| line.trim().len() >= 3 && line.trim().chars().all(|character| character == '-');
        let above = grid.iter().position(|(_, line)| is_divider(line)).map_or(0, |divider| divider + 1);
        let mut legend: Vec<Line> = grid.drain(..above).collect();
        // An empty line is only a row of sky between other rows, so stray ones don't move the level.
        while grid.pop_if(|(_, row)| row.trim_end().is_empty()).is_some() {}
        grid.drain(..grid.iter().take_while(|(_, row)| row.trim_end().is_empty()).count());
        Sections { divider: legend.pop(), legend, grid }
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
            } else if let Some((name @ ("terrain" | "background"), value)) =
                line.split_once('=').map(|(name, value)| (name.trim(), value))
            {
                let value = value.split(';').next().unwrap_or_default().trim().trim_matches('"').to_owned();
                *if name == "terrain" { &mut self.level.terrain_sprite } else { &mut self.level.background } =
                    Some((value, number));
                continue;
            }
            let entry = parse_legend_line(self.source, number, line.trim_end()).and_then(|entry| {
                if self.legend.contains_key(&character) {
                    return Err(self.source.error(number, 1, format!("`{character}` is in the legend twice")));
                }
                self.check_kind(&entry.kind, number, entry.kind_column).map(|kind| LegendEntry { kind, ..entry })
            });
            self.level.letters.extend(entry.iter().map(|entry| (character, entry.kind.clone())));
            self.legend.insert(character, entry.map_err(|error| self.errors.push(error)).ok());
        }
    }

    fn read_tile_size(&mut self, line: usize, after_name: &str) {
        let value = after_name.split(';').next().and_then(|rest| rest.trim().strip_prefix('='));
        if let Some(side @ 1..=256) = value.and_then(|value| value.trim().parse().ok()) {
            self.level.tile_size = (side, side);
        } else {
            let error = self.source.error(line, 1, "`tile_size` must be a whole number from 1 to 256");
            self.errors.push(error.help("write it as `tile_size = 8`"));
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
            self.errors.push(error.help("draw rows of tiles, such as `#` for a wall and `P` for the player"));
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
            return self.source.error(line, column, format!("{name} in the level's grid")).help(fix);
        }
        let help = if character == ';'
            || ["tile_size", "terrain", "background"].iter().any(|name| row.contains(name))
            || parse_legend_line(self.source, line, row).is_ok()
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
