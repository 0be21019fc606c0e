//! Go-Explore: go back to a saved world, make a random move from it, and save the worlds that are new.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::archive::{Archive, Preference, Snapshot, Visit};
use super::changes::{Baseline, hash_of};
use super::controls::Keys;
use super::distances::Distances;
use super::goal::{Goal, Tester, Verdict, reacts_to_player};
use super::route::{Path, Position, Route};
use super::touches::Touches;
use crate::assets::TILE;
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::script::Host;
use crate::sim::Moment;
use crate::world::{Name, Random, World};

/// The most to search for one goal, unless told otherwise.
pub const DEFAULT_TICKS: u64 = 1_000_000;
/// It gives up after this many ticks for each cell with nothing new, within the range below.
const PATIENCE_FOR_A_CELL: u64 = 400;
const PATIENCE: (u64, u64) = (20_000, 300_000);
/// After this many with nothing new, it turns to the layers of lasting changes.
const TICKS_UNTIL_STUCK: u64 = 1500;
/// How near a platform must be for its place to matter, in pixels.
const PLATFORM_REACH: i32 = 48;
/// Each can take a second.
const MOST_RUNAWAY_SCRIPTS: u32 = 5;

/// What is known of one level.
struct LevelInfo {
    name: Rc<str>,
    baseline: Baseline,
    from_start: Distances,
    /// `None` if there is no telling where the goal is. Then further from the start is better.
    to_goal: Option<Distances>,
}

pub struct Explorer<'a> {
    pub(super) tester: Tester<'a>,
    pub(super) most_ticks: u64,
    pub(super) random: Random,
    archive: Archive,
    /// A route that worked before the game was changed.
    pub(super) guide: Route,
    /// The kinds that react to the player.
    pub(super) things: Vec<Name>,
    /// One for each level entered. `touches`, `tiles` and `furthest` cover only the first.
    levels: Vec<LevelInfo>,
    pub(super) touches: Touches,
    /// The top left corner of each tile that the player has been in.
    pub tiles: BTreeSet<(i32, i32)>,
    /// The foothold that is the longest way from the start, and how long that is.
    furthest: Option<(i32, Position)>,
    /// Hashes of the places and changes that have been seen.
    seen: FxHashSet<u64>,
    /// The count of ticks when the last of those turned up.
    last_news: u64,
    pub(super) runaway_scripts: u32,
    /// A route that meets the goal.
    pub found: Option<Route>,
    /// The first script error, and keys that cause it.
    pub error: Option<(Diagnostic, Vec<Keys>)>,
}

impl<'a> Explorer<'a> {
    pub fn new(host: &'a Host, start: &Moment, goal: Goal<'a>, seed: u64, most_ticks: u64) -> Explorer<'a> {
        let program = &start.content.program;
        let kinds = program.kinds.iter().map(|kind| kind.name);
        let things: Vec<Name> = kinds.filter(|&kind| reacts_to_player(program, kind)).collect();
        Explorer {
            tester: Tester::new(host, start, goal),
            most_ticks,
            random: Random::new(hash_of((seed, "search"))),
            archive: Archive::default(),
            guide: Route::default(),
            levels: Vec::new(),
            touches: Touches::new(&start.world, &things),
            things,
            tiles: BTreeSet::new(),
            furthest: None,
            seen: FxHashSet::default(),
            last_news: 0,
            runaway_scripts: 0,
            found: None,
            error: None,
        }
    }

    pub fn searched(&self) -> u64 {
        self.tester.ticks
    }

    pub fn furthest(&self) -> Option<(i32, i32)> {
        self.furthest.map(|(_, position)| (position.x, position.y))
    }

    pub fn untouched(&self) -> Vec<(String, i32, i32)> {
        self.touches.untouched()
    }

    pub(super) fn met_too_many_runaways(&self) -> bool {
        self.runaway_scripts >= MOST_RUNAWAY_SCRIPTS
    }

    pub(super) fn is_done(&self) -> bool {
        let patience = (PATIENCE_FOR_A_CELL * self.archive.cell_count as u64).clamp(PATIENCE.0, PATIENCE.1);
        let has_given_up = self.searched() - self.last_news > patience || self.met_too_many_runaways();
        self.found.is_some() || self.searched() >= self.most_ticks || has_given_up
    }

    /// Where to make the next move from, why there, and how many moves have begun there before.
    pub(super) fn choose(&mut self) -> Option<(Rc<Snapshot>, Preference, f32)> {
        // While the main layer makes headway, the others can wait.
        let is_stuck = self.searched() - self.last_news > TICKS_UNTIL_STUCK;
        let is_main = self.random.decimal() < if is_stuck { 0.4 } else { 0.9 };
        let is_ignored = |level: usize, variable| self.levels[level].baseline.is_ignored(variable);
        let layer = self.archive.choose_layer(is_main, is_ignored);
        let layer = layer.or_else(|| self.archive.choose_layer(true, is_ignored))?;
        let thing = if is_stuck && self.random.decimal() < 0.35 { self.thing_to_touch(layer) } else { None };
        let preference = match self.random.decimal() {
            _ if let Some(thing) = thing => Preference::Near(thing),
            ..0.6 => Preference::NearGoal,
            0.6..0.9 => Preference::Newest,
            _ => Preference::Any,
        };
        let (snapshot, tries) = self.archive.choose(layer, preference, &mut self.random)?;
        Some((snapshot, preference, tries))
    }

    /// Where something is that reacts to the player, in that layer. Each kind is as likely, so coins do not hide a lever.
    fn thing_to_touch(&mut self, layer: usize) -> Option<Position> {
        let world = self.archive.recent_world(layer)?;
        let mut pick = |count: usize| (self.random.decimal() * count as f64) as usize;
        let kinds: Vec<Name> = self.things.iter().copied().filter(|&kind| world.count_of_kind(kind) > 0).collect();
        let kind = *kinds.get(pick(kinds.len()))?;
        let shape = world.space.body(world.of_kind(kind).nth(pick(world.count_of_kind(kind)))?).shape;
        Some(Position { x: shape.x, y: shape.y, is_steady: true })
    }

    /// Which way to go from `position`, as -1, 0 or 1 along each axis.
    pub(super) fn lean(&mut self, now: &Moment, position: Position, preference: Preference) -> (i32, i32) {
        let level = self.level_index(now);
        let info = &self.levels[level];
        match (preference, &info.to_goal) {
            (Preference::NearGoal, Some(to_goal)) => to_goal.downhill(position.x, position.y),
            (Preference::Near(thing), _) => ((thing.x - position.x).signum(), ((thing.y - position.y) / TILE).signum()),
            (Preference::Any, _) => (0, 0),
            _ => (-info.from_start.downhill(position.x, position.y).0, 0),
        }
    }

    /// Offers a world to the archive. `recent` is for [`Baseline::note_undone`].
    pub(super) fn record(&mut self, now: &mut Moment, position: Position, path: &Path, recent: &mut Vec<u64>) {
        let platforms = platforms_near(&mut now.world);
        let (world, level) = (&now.world, self.level_index(now));
        let place = hash_of((position.tile(), position.is_steady));
        let player = world.player().map(|slot| world.entity(slot));
        let state = player.and_then(|player| player.state).map(Name::as_str);
        let heading = player.filter(|_| !position.is_steady).map(|player| player.velocity.map(|speed| speed < 0.0));
        let info = &mut self.levels[level];
        let distance = match &info.to_goal {
            Some(to_goal) => to_goal.at(position.x, position.y),
            None => -info.from_start.at(position.x, position.y),
        };
        let changes = info.baseline.changes_in(world);
        info.baseline.note_undone(recent, &changes);
        for news in changes.iter().map(|change| (change.variable, change.value)).chain([(0, place)]) {
            if self.seen.insert(hash_of((level, news))) {
                self.last_news = self.searched();
            }
        }
        if level == 0 && player.is_some() {
            self.note_position(position);
        }
        let cell = hash_of((place, state, heading, platforms));
        let visit = Visit { world, path, level, changes: &changes, place, cell, position, distance };
        self.archive.offer(&visit, &mut self.random);
    }

    fn note_position(&mut self, position: Position) {
        let (column, row) = position.tile();
        self.tiles.insert((column * TILE, row * TILE));
        let way = if position.is_steady { self.levels[0].from_start.at(position.x, position.y) } else { -1 };
        if self.furthest.is_none_or(|(longest, _)| way > longest) {
            self.furthest = Some((way, position));
        }
    }

    /// The index of the level that `now` is in, among `levels`.
    fn level_index(&mut self, now: &Moment) -> usize {
        let (world, program) = (&now.world, &now.content.program);
        if let Some(index) = self.levels.iter().position(|info| info.name == world.level_name) {
            return index;
        }
        let foot = |slot: Slot| (world.space.body(slot).shape.x, world.space.body(slot).shape.y);
        let targets = self.tester.goal.targets(world, program);
        let to_goal = (!targets.is_empty()).then(|| Distances::new(world.terrain(), targets.into_iter().map(foot)));
        let from_start = Distances::new(world.terrain(), [world.player().map_or((0, 0), foot)].into_iter());
        let baseline = self.watch_idly(now);
        self.levels.push(LevelInfo { name: world.level_name.clone(), baseline, from_start, to_goal });
        self.levels.len() - 1
    }

    /// Lets things settle, and then learns what changes with no help from the player.
    fn watch_idly(&mut self, from: &Moment) -> Baseline {
        const TICKS_TO_SETTLE: u64 = 40;
        const TICKS: u64 = 200;
        let mut baseline = Baseline::new(&from.world, &self.things);
        let mut now = from.clone();
        for tick in 1..=TICKS.min(self.most_ticks.saturating_sub(self.searched()) / 4) {
            let has_failed = matches!(self.tester.tick(&mut now, 0), Verdict::Failed(_));
            if has_failed || now.world.level_starts != from.world.level_starts {
                break;
            } else if tick == TICKS_TO_SETTLE {
                baseline = Baseline::new(&now.world, &self.things);
            } else if tick > TICKS_TO_SETTLE && tick % 4 == 0 {
                baseline.ignore_changes_in(&now.world);
            }
        }
        baseline
    }
}

/// A hash of where the platforms near the player are and which way they go; 0 if there are none.
fn platforms_near(world: &mut World) -> u64 {
    let Some(player) = world.player() else { return 0 };
    let area = world.space.body(player).rect().grown(PLATFORM_REACH);
    let mut hash = 0;
    for slot in world.space.overlapping(area, |slot, body| slot != player && body.is_platform()) {
        let shape = world.space.body(slot).shape;
        let heading = world.entity(slot).velocity.map(|speed| speed.partial_cmp(&0.0));
        hash = hash_of((hash, 1, shape.x.div_euclid(TILE), shape.y.div_euclid(TILE), heading));
    }
    hash
}
