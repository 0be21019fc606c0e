//! Warnings about a map that opens but will not play as its author meant, each with what mends it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::model::{LayerContent, LayerStyle, MapLayer, ObjectShape, PLATFORM, Point, Property, whole, whole_point};
use crate::assets::context::{Vocabulary, is_same_word};
use crate::assets::level::PLAYER;
use crate::files::Diagnostic;
use crate::physics::{Body, Moved, Rect, Shape, Space, Terrain};

const MOST_NAMES: usize = 20;

/// What names often hold, the surest first.
const SOLID_HINTS: &str = "colli solid wall terrain ground floor";
const LAYER_HINTS: &str = "colli solid wall terrain ground platform floor main world level";
const ONE_WAY_HINTS: &str = "oneway jumpthr passthr semisolid";
const PLAYER_HINTS: &str = "player hero start spawn";

/// The map's own words that no kind or setting explains, as it spells them.
#[derive(Default)]
pub struct Advice {
    /// Classes and objects' names.
    pub unknown_names: BTreeSet<String>,
    /// The classes and true properties of tiles and shapes that are not what those suggest.
    solid_marks: BTreeSet<String>,
    one_way_marks: BTreeSet<String>,
}

impl Advice {
    /// For a tile or shape that is no entity, and has that style.
    pub fn note_marks(&mut self, class: &str, properties: &[Property], style: LayerStyle) {
        let true_ones = properties.iter().filter(|property| property.is_true()).map(|property| property.name.as_str());
        for mark in true_ones.chain([class]).filter(|mark| !mark.is_empty() && !style.one_way) {
            if hint_in(mark, ONE_WAY_HINTS).is_some() || mark == class && is_same_word(class, PLATFORM) {
                self.one_way_marks.insert(mark.to_owned());
            } else if hint_in(mark, SOLID_HINTS).is_some() && !style.collides {
                self.solid_marks.insert(mark.to_owned());
            }
        }
    }

    pub fn of_one_ways(&self, vocabulary: &Vocabulary) -> Option<Diagnostic> {
        let warning = Diagnostic::warning(format!("`{}` in this map makes no one-way", self.one_way_marks.first()?));
        let line = list_setting("oneway_classes", vocabulary.oneway_classes.iter().chain(&self.one_way_marks));
        Some(warning.help(format!("if it should, say so in scripts/game.rhai: {line}")))
    }

    /// `None` if no layer has anything that could collide.
    pub fn nothing_collides(&self, layers: &[MapLayer], vocabulary: &Vocabulary) -> Option<Diagnostic> {
        let filled = layers.iter().filter(|layer| could_collide(layer));
        let likeliest = filled.clone().min_by_key(|layer| {
            (hint_in(&layer.name, LAYER_HINTS).unwrap_or(usize::MAX), !matches!(layer.content, LayerContent::Tiles(_)))
        })?;
        let help = if likeliest.style.collides {
            format!("all that the layer {} holds is outside the map, or is an entity", literal(&likeliest.name))
        } else if self.solid_marks.is_empty() || hint_in(&likeliest.name, SOLID_HINTS).is_some() {
            let line = list_setting("solid_layers", vocabulary.solid_layers.iter().chain([&likeliest.name]));
            format!("name its solid layers in scripts/game.rhai, as in: {line}")
        } else {
            let line = list_setting("solid_classes", vocabulary.solid_classes.iter().chain(&self.solid_marks));
            format!("name its solid classes in scripts/game.rhai, as in: {line}")
        };
        let names = list("layers", filled.map(|layer| &layer.name));
        Some(Diagnostic::warning("nothing in this map collides").help(help).note(names))
    }

    pub fn no_player(&self, level: &str, terrain: &Terrain, vocabulary: &Vocabulary) -> Diagnostic {
        let hinted = self.unknown_names.iter().filter_map(|name| Some((hint_in(name, PLAYER_HINTS)?, name)));
        let line = if let Some((_, start)) = hinted.min() {
            let kept = vocabulary.kind_aliases.iter().filter(|(name, _)| !is_same_word(name, start));
            let aliases = kept.map(|(name, kind)| (&**name, literal(kind)));
            map_setting("kind_aliases", aliases.chain([(&**start, literal(PLAYER))]))
        } else {
            let kept = vocabulary.place_player.iter().map(|(level, foot)| (&**level, *foot));
            let written = |foot: Option<Point>| foot.map_or("()".to_owned(), |(x, y)| format!("[{x}, {y}]"));
            let places = kept.chain([(level, Some(standing_room(terrain)))]);
            map_setting("place_player", places.map(|(level, foot)| (level, written(foot))))
        };
        let warning = Diagnostic::warning(format!("nothing in this map places a `{PLAYER}`"))
            .help(format!("give its start in scripts/game.rhai, as in: {line}"))
            .note(format!("if it needs none, put `{}: ()` in `place_player`", literal(level)));
        if self.unknown_names.is_empty() {
            warning
        } else {
            warning.note(list("classes and names", self.unknown_names.iter()))
        }
    }
}

/// A foot on the lowest floor near the left edge, or else in the air there.
fn standing_room(terrain: &Terrain) -> Point {
    const SIDE: i32 = 32;
    let columns = (SIDE..terrain.width()).step_by(SIDE as usize).take(100);
    let mut feet = columns.flat_map(|x| (SIDE..terrain.height()).rev().map(move |y| (x, y)));
    let has_room = |x, y| !terrain.at(x, y - 1).any() && !terrain.holds(Shape { x, y, w: SIDE, h: SIDE });
    let (x, y) = feet.find(|&(x, y)| terrain.at(x, y).any() && has_room(x, y)).unwrap_or((SIDE, SIDE));
    (x.into(), y.into())
}

/// `steps` are in the level's pixels, and are told in the map's own.
pub fn hairline_steps(steps: &BTreeSet<(i32, i32)>, origin: (i32, i32)) -> Option<Diagnostic> {
    let mut places = steps.iter().map(|(x, y)| format!("({}, {})", x - origin.0, y - origin.1));
    let warning =
        Diagnostic::warning(format!("a step or crack of 1 px at {} blocks the way along a floor", places.next()?))
            .help(
                "corners are rounded to whole pixels: give the shapes that meet there the same whole position"
                    .to_owned(),
            );
    let others: Vec<String> = places.take(MOST_NAMES).collect();
    Some(if others.is_empty() { warning } else { warning.note(format!("there are more at {}", others.join(", "))) })
}

fn could_collide(layer: &MapLayer) -> bool {
    match &layer.content {
        LayerContent::Tiles(cells) => !cells.is_empty(),
        LayerContent::Objects { objects, .. } => {
            objects.iter().any(|object| !matches!(object.shape, ObjectShape::Point | ObjectShape::Text))
        }
        LayerContent::Image { .. } => false,
    }
}

/// The place among `hints` of the first that a name holds.
fn hint_in(name: &str, hints: &str) -> Option<usize> {
    // The last two would pass for "ground".
    let ignored = [" ", "-", "_", "background", "foreground"];
    let name = ignored.iter().fold(name.to_lowercase(), |name, part| name.replace(part, ""));
    hints.split(' ').position(|hint| name.contains(hint))
}

fn list<'a>(what: &str, mut names: impl Iterator<Item = &'a String>) -> String {
    let shown: Vec<String> = names.by_ref().take(MOST_NAMES).map(|name| literal(name)).collect();
    format!("its {what} are {}{}", shown.join(", "), if names.next().is_some() { " and more" } else { "" })
}

fn list_setting<'a>(setting: &str, names: impl Iterator<Item = &'a String>) -> String {
    format!("const {setting} = [{}];", Vec::from_iter(names.map(|name| literal(name))).join(", "))
}

fn map_setting<'a>(setting: &str, entries: impl Iterator<Item = (&'a str, String)>) -> String {
    let entries: Vec<String> = entries.map(|(key, value)| format!("{}: {value}", literal(key))).collect();
    format!("const {setting} = #{{ {} }};", entries.join(", "))
}

/// As a script would write it: Rhai reads the escapes of JSON.
fn literal(name: &str) -> String {
    serde_json::Value::from(name).to_string()
}

/// How much of a map is searched.
const MOST_ROW_PIXELS: i64 = 1_000_000;
const MOST_RAMP_ENDS: usize = 20_000;

/// Where shapes were not on whole pixels. Rounding them can leave a step or crack in a floor, too small to see.
#[derive(Default)]
pub struct Roundings {
    /// For each flat edge that is not at a whole height, the row of pixels that it passes through.
    rows: Vec<Rect>,
    row_pixels: i64,
    ramp_ends: Vec<(i32, i32)>,
}

impl Roundings {
    pub fn add_edge(&mut self, a: Point, b: Point) {
        if a.1 == b.1 && a.1.fract() != 0.0 {
            let y = whole(a.1.floor());
            self.rows.push(Rect::new(whole(a.0.min(b.0)), y, whole(a.0.max(b.0)) - 1, y));
        } else if a.1 != b.1 && (a.1 - b.1).abs() < (a.0 - b.0).abs() + 0.5 {
            let rounded = [a, b].into_iter().filter(|(x, y)| x.fract() != 0.0 || y.fract() != 0.0);
            self.ramp_ends.extend(rounded.map(whole_point));
        }
    }

    pub fn add_moved(&mut self, other: &Roundings, (dx, dy): (i32, i32)) {
        for row in &other.rows {
            if self.row_pixels > MOST_ROW_PIXELS {
                break;
            }
            self.row_pixels += i64::from(row.width() + 1);
            self.rows.push(row.offset(dx, dy));
        }
        let room = MOST_RAMP_ENDS - self.ramp_ends.len();
        self.ramp_ends.extend(other.ramp_ends.iter().take(room).map(|(x, y)| (x + dx, y + dy)));
    }

    pub fn steps_in(&self, terrain: &Rc<Terrain>) -> BTreeSet<(i32, i32)> {
        let mut steps = BTreeSet::new();
        for &Rect { left, right, top: y, .. } in &self.rows {
            let columns = left.max(1)..=(right + 1).min(terrain.width() - 1);
            let stepped = columns.filter(|&x| is_step(terrain, x - 1, x, y) || is_step(terrain, x, x - 1, y));
            steps.extend(stepped.map(|x| (x, y)));
        }
        let mut space = Space::new(terrain.clone());
        let blocks = |&end: &(i32, i32)| {
            [1, -1].into_iter().any(|dir| trips_at(&mut space, end, dir) || is_cracked(terrain, end, dir))
        };
        steps.extend(self.ramp_ends.iter().copied().filter(blocks));
        steps
    }
}

/// Whether column `high` is a flat floor at `y`, and column `low` one at a pixel below that.
fn is_step(terrain: &Terrain, high: i32, low: i32, y: i32) -> bool {
    let is_floor = |x, y| {
        let here = terrain.at(x, y);
        (here.wall || here.one_way) && !here.slope && !terrain.at(x, y - 1).any()
    };
    is_floor(high, y) && terrain.at(high, y).wall && is_floor(low, y + 1)
}

/// Whether a ramp that rises toward `dir` stops a pixel short of the floor it leads to. A wide body then meets that
/// floor's corner.
fn is_cracked(terrain: &Terrain, (x, y): (i32, i32), dir: i32) -> bool {
    let crack = x.min(x + dir);
    let at = |along: i32, down: i32| terrain.at(crack + dir * along, y + down);
    at(-1, 1).slope && !at(0, 1).any() && at(1, 1).wall && !at(1, -2).any()
}

/// Whether a small body that walks over that point is stopped, but gets past once it is lifted a little.
fn trips_at(space: &mut Space, (x, y): (i32, i32), dir: i32) -> bool {
    const REACH: i32 = 5;
    const LIFT: i32 = 2;
    space.take_work();
    space.insert(0, Body::new(1, Shape { x: x - dir * REACH, y: y - 2 * REACH, w: 4, h: 4 }));
    let stands = !space.wall_at(0, 0, 0) && space.move_y(0, 4 * REACH) != Moved::Fully && space.steep_side(0) == 0;
    let gets_past = |space: &mut Space| space.move_x(0, x + dir * REACH - space.body(0).shape.x, true) == Moved::Fully;
    stands && !gets_past(space) && space.move_y(0, -LIFT) == Moved::Fully && gets_past(space)
}
