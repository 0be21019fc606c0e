//! Text levels: an optional legend, `---`, and a grid of 16 px tiles.

use std::collections::HashMap;
use std::rc::Rc;

use super::legend::{self, LegendEntry};
use super::level::{Level, MAX_ENTITIES, PLAYER, Placement};
use crate::files::{Diagnostic, Source, did_you_mean, name_character};
use crate::physics::{MAX_LEVEL_SIDE, Material, Rect, TerrainBuilder};

pub const TILE: i32 = 16;
const MOST_TILES_A_SIDE: usize = (MAX_LEVEL_SIDE / TILE) as usize;
/// One wrong character usually means many.
const MOST_ERRORS: usize = 10;

/// Reads a level whose entities may be of the given `kinds`.
pub fn parse_text_level(source: &Source, kinds: &[&str]) -> Result<Level, Vec<Diagnostic>> {
    parse_with_kinds(source, kinds).map(|(level, _)| level)
}

/// The level, and the kinds that it needs, placed or only in its legend.
pub fn parse_with_kinds(source: &Source, kinds: &[&str]) -> Result<(Level, Vec<Rc<str>>), Vec<Diagnostic>> {
    let lines: Vec<(usize, &str)> = (1..).zip(source.text.lines().map(str::trim_end)).collect();
    let is_divider = |line: &str| line.trim().len() >= 3 && line.trim().chars().all(|character| character == '-');
    let (legend_lines, grid) = match lines.iter().position(|(_, line)| is_divider(line)) {
        Some(divider) => (&lines[..divider], &lines[divider + 1..]),
        None => (&lines[..0], &lines[..]),
    };
    let mut parser =
        TextLevelParser { source, kinds, legend: HashMap::new(), placements: Vec::new(), errors: Vec::new() };
    parser.read_legend(legend_lines);
    // An empty line is only a row of sky between other rows, so stray ones don't move the level.
    let first = grid.iter().position(|(_, row)| !row.is_empty()).unwrap_or(grid.len());
    let end = grid.iter().rposition(|(_, row)| !row.is_empty()).map_or(first, |last| last + 1);
    let terrain = parser.read_grid(&grid[first..end]);
    match terrain {
        Some(terrain) if parser.errors.is_empty() => {
            let level = Level { terrain: Rc::new(terrain.build()), placements: parser.placements, ..Level::default() };
            Ok((level, parser.legend.into_values().flatten().map(|entry| entry.kind).collect()))
        }
        _ => Err(source.underlying_fault().map_or(parser.errors, |fault| vec![fault])),
    }
}

struct TextLevelParser<'a> {
    source: &'a Source,
    kinds: &'a [&'a str],
    /// `None` for a character whose mistake has been reported.
    legend: HashMap<char, Option<LegendEntry>>,
    placements: Vec<Placement>,
    errors: Vec<Diagnostic>,
}

impl TextLevelParser<'_> {
    fn read_legend(&mut self, lines: &[(usize, &str)]) {
        for &(number, line) in lines {
            let Some(character) = line.trim_start().chars().next().filter(|&first| first != ';') else { continue };
            if self.errors.len() >= MOST_ERRORS {
                return;
            }
            let entry = legend::parse_line(self.source, number, line).and_then(|entry| {
                if self.legend.contains_key(&character) {
                    return Err(self.source.error(number, 1, format!("`{character}` is in the legend twice")));
                }
                self.check_kind(&entry.kind, number, entry.kind_column).map(|()| entry)
            });
            self.legend.insert(character, entry.map_err(|error| self.errors.push(error)).ok());
        }
    }

    fn check_kind(&self, kind: &str, line: usize, column: usize) -> Result<(), Diagnostic> {
        if self.kinds.contains(&kind) {
            return Ok(());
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
        let columns = widest.chars().count();
        if columns.max(rows.len()) > MOST_TILES_A_SIDE {
            let (line, column) =
                rows.get(MOST_TILES_A_SIDE).map_or((widest_line, MOST_TILES_A_SIDE + 1), |&(line, _)| (line, 1));
            let message = format!("this level is over the limit of 65,536 px ({MOST_TILES_A_SIDE} tiles) a side");
            self.errors.push(self.source.error(line, column, message));
            return None;
        }
        let mut terrain = TerrainBuilder::new(columns as i32 * TILE, rows.len() as i32 * TILE);
        for (row, &(line, text)) in (0..).zip(rows) {
            let characters: Vec<char> = text.chars().collect();
            let mut column = 0;
            for run in characters.chunk_by(|a, b| a == b && legend::TERRAIN.contains(*a)) {
                let area = Rect::sized(column * TILE, row * TILE, run.len() as i32 * TILE, TILE);
                match run[0] {
                    ' ' | '.' => {}
                    '#' => terrain.fill(area, Material::Wall),
                    '=' => terrain.fill(area.row(area.top), Material::OneWay),
                    '/' => paint_ramp(&mut terrain, area, 1),
                    '\\' => paint_ramp(&mut terrain, area, -1),
                    other => self.place(other, area, line, text),
                }
                if self.errors.len() >= MOST_ERRORS || self.placements.len() > MAX_ENTITIES {
                    return None;
                }
                column += run.len() as i32;
            }
        }
        Some(terrain)
    }

    fn place(&mut self, character: char, tile: Rect, line: usize, row: &str) {
        let column = (tile.left / TILE + 1) as usize;
        if !self.legend.contains_key(&character) {
            let entry = match character {
                'P' => self.check_kind(PLAYER, line, column).map(|()| LegendEntry {
                    kind: PLAYER.into(),
                    kind_column: 0,
                    props: [].into(),
                }),
                _ => Err(self.unknown_character(character, line, column, row)),
            };
            self.legend.insert(character, entry.map_err(|error| self.errors.push(error)).ok());
        }
        if let Some(LegendEntry { kind, props, .. }) = self.legend[&character].clone() {
            self.placements.push(Placement { kind, x: tile.left + TILE / 2, y: tile.bottom + 1, size: None, props });
        }
        if self.placements.len() > MAX_ENTITIES {
            self.errors.push(self.source.error(line, column, "this level is over the limit of 50,000 entities"));
        }
    }

    fn unknown_character(&self, character: char, line: usize, column: usize, row: &str) -> Diagnostic {
        if let Some((name, fix)) = name_character(character) {
            return self.source.error(line, column, format!("{name} in the level's grid")).help(fix.to_owned());
        }
        let help = if character == ';' || legend::parse_line(self.source, line, row).is_ok() {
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
    let tiles = area.width() / TILE;
    terrain.paint(area, Material::Slope(dir), |y| {
        let inset = (area.bottom - y) * tiles;
        if dir > 0 { (area.left + inset, area.right) } else { (area.left, area.right - inset) }
    });
}
