//! The search: go back to a saved world, make a random move from it, and save the worlds that are new.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::archive::{Archive, Arrival};
use super::changes::{Baseline, TILE, hash_of};
use super::controls::{Controls, Keys};
use super::distances::Distances;
use super::front::{Node, Path, Sighting, knob};
use super::goal::{Goal, reacts_to_player};
use super::moves::{Hints, Mover, Pad};
use super::route::{Route, Spot, cost_of_tick};
use super::tester::{Tester, Verdict};
use super::touches::Touches;
use crate::assets::PLAYER;
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::script::Host;
use crate::sim::Moment;
use crate::world::{Name, Random, World};

/// The most to search for one goal, unless told otherwise.
pub const DEFAULT_TICKS: u64 = 1_000_000;
/// It gives up after this many ticks for each cell with nothing new, within the range below.
const PATIENCE_FOR_A_CELL: u64 = 200;
const PATIENCE: (u64, u64) = (20_000, 300_000);
/// Each can take a second.
const MOST_RUNAWAY_SCRIPTS: u32 = 5;
/// A player who stays in one place is looked at this often, in ticks.
const TICKS_BETWEEN_LOOKS: u32 = 12;
/// How near a platform must be for its place to matter, in pixels.
const PLATFORM_REACH: i32 = 48;
/// How far the player may stray from a guide, in pixels.
const GUIDE_WIDTH: i32 = 24;

/// What is known of one level.
struct Chart {
    name: Rc<str>,
    baseline: Baseline,
    from_start: Distances,
    /// `None` if there is no telling where the goal is. Then further from the start is better.
    to_goal: Option<Distances>,
}

pub struct Explorer<'a> {
    pub(super) tester: Tester<'a>,
    random: Random,
    archive: Archive,
    /// The first is of the level that the search began in, which is all that the fields below tell of.
    charts: Vec<Chart>,
    /// A route that worked before the game was changed.
    guide: Route,
    touches: Touches,
    seen_places: FxHashSet<u64>,
    /// The top left corner of each tile that the player has been in.
    pub tiles: Vec<(i32, i32)>,
    /// The foothold that is the longest way from the start, and how long that is.
    furthest: Option<(i32, Spot)>,
    /// The count of ticks when something new last turned up.
    last_news: u64,
    runaway_scripts: u32,
    /// A route that meets the goal.
    pub found: Option<Route>,
    /// The first script error, and keys that cause it.
    pub error: Option<(Diagnostic, Vec<Keys>)>,
}

impl<'a> Explorer<'a> {
    pub fn new(host: &'a Host, start: &Moment, goal: Goal<'a>, seed: u64, guide: Route) -> Explorer<'a> {
        Explorer {
            tester: Tester::new(host, start, goal),
            random: Random::new(hash_of((seed, "search"))),
            archive: Archive::default(),
            charts: Vec::new(),
            guide,
            touches: Touches::new(&start.world, &start.content.program),
            seen_places: FxHashSet::default(),
            tiles: Vec::new(),
            furthest: None,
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
        self.furthest.map(|(_, spot)| (spot.x, spot.y))
    }

    pub fn untouched(&self) -> Vec<(String, i32, i32)> {
        self.touches.untouched()
    }

    /// Searches until it finds keys, has run `most_ticks`, or finds nothing new. `go_on` is asked after each move.
    pub fn search(&mut self, most_ticks: u64, mut go_on: impl FnMut(&Explorer) -> bool) {
        let mut start = self.tester.start.clone();
        if let Verdict::Met = self.tester.judge(&mut start) {
            self.found = Some(Route::default());
            return;
        }
        let root = Node { world: start.world, path: Rc::default(), cost: 0, luck: 0.0, _counter: Rc::default() };
        let mut attempt = Attempt::new(self, &root, most_ticks);
        attempt.look();
        attempt.follow_guide(0);
        while self.found.is_none() && self.searched() < most_ticks && !self.has_given_up() && go_on(self) {
            // While the main front makes headway, the others can wait.
            let is_stuck = self.searched() - self.last_news > knob("STUCK", 1500.0) as u64;
            let is_main = self.random.decimal() < if is_stuck { knob("MAIN", 0.4) } else { 0.9 };
            let is_ignored = |level: usize, variable| self.charts[level].baseline.is_ignored(variable);
            let choice = self.archive.choose(is_main, is_ignored, &mut self.random);
            let choice = choice.or_else(|| self.archive.choose(true, is_ignored, &mut self.random));
            let mut attempt = Attempt::new(self, choice.as_ref().map_or(&root, |choice| &choice.node), most_ticks);
            if let (None, Some(choice)) = (attempt.make_a_move(choice.as_ref().map_or(0.0, |choice| choice.tries)), &choice) {
                self.archive.discourage(choice);
            }
        }
    }

    fn has_given_up(&self) -> bool {
        let patience = (PATIENCE_FOR_A_CELL * self.archive.cell_count as u64).clamp(PATIENCE.0, PATIENCE.1);
        self.searched() - self.last_news > patience || self.runaway_scripts >= MOST_RUNAWAY_SCRIPTS
    }

    /// The index of the chart for the level that `now` is in.
    fn chart_of(&mut self, now: &Moment, most_ticks: u64) -> usize {
        let (world, program) = (&now.world, &now.content.program);
        if let Some(index) = self.charts.iter().position(|chart| chart.name == world.level_name) {
            return index;
        }
        let foot = |slot: Slot| (world.space.body(slot).shape.x, world.space.body(slot).shape.y);
        let targets = self.tester.goal.targets(world, program);
        let to_goal = (!targets.is_empty()).then(|| Distances::new(world.terrain(), targets.into_iter().map(foot)));
        let from_start = Distances::new(world.terrain(), [world.player().map_or((0, 0), foot)].into_iter());
        let baseline = self.watch_idly(now, most_ticks);
        self.charts.push(Chart { name: world.level_name.clone(), baseline, from_start, to_goal });
        self.charts.len() - 1
    }

    /// Lets things settle, and then learns what changes with no help from the player.
    fn watch_idly(&mut self, from: &Moment, most_ticks: u64) -> Baseline {
        const TICKS_TO_SETTLE: u64 = 40;
        const TICKS: u64 = 200;
        let mut baseline = Baseline::new(&from.world, &from.content.program);
        let mut now = from.clone();
        for tick in 1..=TICKS.min(most_ticks.saturating_sub(self.searched()) / 4) {
            let has_failed = matches!(self.tester.tick(&mut now, 0), Verdict::Failed(_));
            if has_failed || now.world.level_starts != from.world.level_starts {
                break;
            } else if tick == TICKS_TO_SETTLE {
                baseline = Baseline::new(&now.world, &now.content.program);
            } else if tick > TICKS_TO_SETTLE && tick % 4 == 0 {
                baseline.ignore_changes_in(&now.world);
            }
        }
        baseline
    }

    fn note_place(&mut self, level: usize, spot: Spot, place: u64) {
        if self.seen_places.insert(hash_of((level, place))) {
            self.last_news = self.searched();
        }
        if level > 0 {
            return;
        }
        let (column, row) = tile_of(spot);
        if self.seen_places.insert(hash_of((column, row, "tile"))) {
            self.tiles.push((column * TILE, row * TILE));
        }
        let way = if spot.is_steady { self.charts[0].from_start.at(spot.x, spot.y) } else { -1 };
        if self.furthest.is_none_or(|(longest, _)| way > longest) {
            self.furthest = Some((way, spot));
        }
    }
}

fn tile_of(spot: Spot) -> (i32, i32) {
    (spot.x.div_euclid(TILE), (spot.y - 1).div_euclid(TILE))
}

/// One move from a saved world.
struct Attempt<'e, 'a> {
    explorer: &'e mut Explorer<'a>,
    now: Moment,
    path: Path,
    cost: u64,
    held: Keys,
    /// Where the player is, or last was.
    spot: Spot,
    ticks_since_look: u32,
    most_ticks: u64,
    /// The game is paused, or its player has gone.
    is_halted: bool,
    /// Most falls out of the level are cut short, but a game may do something of interest after one.
    follows_a_fall: bool,
}

impl<'e, 'a> Attempt<'e, 'a> {
    fn new(explorer: &'e mut Explorer<'a>, from: &Node, most_ticks: u64) -> Attempt<'e, 'a> {
        Attempt {
            now: Moment { world: from.world.clone(), content: explorer.tester.start.content.clone() },
            path: Path { before: Some(from.path.clone()), stretches: Vec::new() },
            cost: from.cost,
            held: explorer.tester.controls.keys_of(&from.world.input),
            spot: Spot::of_player(&from.world).unwrap_or(Spot { is_steady: true, ..Spot::default() }),
            ticks_since_look: 0,
            most_ticks,
            is_halted: false,
            follows_a_fall: explorer.random.decimal() < 0.05,
            explorer,
        }
    }

    /// `None` if it ended badly, or ended the search.
    fn make_a_move(&mut self, tries: f32) -> Option<()> {
        let (Spot { x, y, .. }, explorer) = (self.spot, &mut *self.explorer);
        if !explorer.guide.keys.is_empty() && explorer.random.decimal() < 0.3 {
            let gaps = explorer.guide.spots.iter().map(|spot| spot.distance_to(self.spot)).enumerate().rev();
            if let Some((tick, 0..=4)) = gaps.min_by_key(|(_, gap)| *gap) {
                return self.follow_guide(tick);
            }
        }
        let level = explorer.chart_of(&self.now, self.most_ticks);
        let chart = &explorer.charts[level];
        let outward = (-chart.from_start.downhill(x, y).0, 0);
        let lean = chart.to_goal.as_ref().map_or(outward, |to_goal| to_goal.downhill(x, y));
        let random = Random::new(explorer.random.decimal().to_bits());
        let hints = Hints { lean, tries, is_near_a_platform: self.platforms_near() != 0, is_at_a_thing: self.is_at_a_thing() };
        let had_player = self.now.world.player().is_some();
        let mut mover = Mover { pad: self, random };
        let result = mover.make_a_move(hints);
        if mover.pad.is_halted {
            mover.sit_through(|world| world.is_paused || had_player && world.player().is_none())?;
        } else {
            result?;
        }
        self.look();
        Some(())
    }

    /// Plays the guide's keys from one of its ticks on, for as long as they lead where they did.
    fn follow_guide(&mut self, first: usize) -> Option<()> {
        for tick in first..self.explorer.guide.keys.len() {
            if self.spot.distance_to(self.explorer.guide.spots[tick]) > GUIDE_WIDTH && self.now.world.player().is_some()
            {
                break;
            }
            if self.press(self.explorer.guide.keys[tick]).is_none() && !std::mem::take(&mut self.is_halted) {
                return None;
            }
        }
        Some(())
    }

    fn is_at_a_thing(&mut self) -> bool {
        let (world, program) = (&mut self.now.world, &self.now.content.program);
        let things = world.player().map(|player| world.touching(player, None, 0, 0)).unwrap_or_default();
        things.into_iter().any(|thing| reacts_to_player(program, world.entity(thing).kind))
    }

    /// A hash of where the platforms near the player are and which way they go; 0 if there are none.
    fn platforms_near(&mut self) -> u64 {
        let world = &mut self.now.world;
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

    /// Offers the present world to the archive.
    fn look(&mut self) {
        self.ticks_since_look = 0;
        if self.now.world.is_paused || self.has_fallen() {
            return;
        }
        let platforms = self.platforms_near();
        let (explorer, world, spot) = (&mut *self.explorer, &self.now.world, self.spot);
        let level = explorer.chart_of(&self.now, self.most_ticks);
        let place = hash_of((tile_of(spot), spot.is_steady));
        let player = world.player().map(|slot| world.entity(slot));
        let state = player.and_then(|player| player.state).map(Name::as_str);
        let heading = player.filter(|_| !spot.is_steady).map(|player| player.velocity.map(|speed| speed < 0.0));
        if player.is_some() {
            explorer.note_place(level, spot, place);
        }
        let chart = &mut explorer.charts[level];
        let distance = match &chart.to_goal {
            Some(to_goal) => to_goal.at(spot.x, spot.y),
            None => -chart.from_start.at(spot.x, spot.y),
        };
        let cell = hash_of((place, state, heading, platforms));
        let sighting = Sighting { place, cell, is_steady: spot.is_steady, distance, cost: self.cost };
        let changes = chart.baseline.changes_in(world);
        for change in &changes {
            if explorer.seen_places.insert(hash_of((level, change.variable, change.value))) {
                explorer.last_news = explorer.tester.ticks;
            }
        }
        let arrival = Arrival { world, level, sighting, changes: &changes, player: hash_of(PLAYER), path: &self.path };
        explorer.archive.offer(&arrival, &mut explorer.random);
    }

    fn has_fallen(&self) -> bool {
        self.spot.y > self.now.world.terrain().height() + TILE
    }

    /// Runs a tick. `None` if the world is of no further use.
    fn tick(&mut self, keys: Keys) -> Option<()> {
        let explorer = &mut *self.explorer;
        if explorer.searched() >= self.most_ticks {
            return None;
        }
        match self.path.stretches.last_mut() {
            Some((held, ticks)) if *held == keys => *ticks += 1,
            _ => self.path.stretches.push((keys, 1)),
        }
        self.cost += cost_of_tick(self.held, keys);
        if self.now.world.level_name == explorer.tester.start.world.level_name {
            explorer.touches.before_tick(&mut self.now.world);
        }
        let verdict = explorer.tester.tick(&mut self.now, keys);
        explorer.touches.after_tick(&self.now.world);
        match verdict {
            Verdict::GoOn => return Some(()),
            Verdict::Met => explorer.found = Some(explorer.tester.route_of(self.path.keys())),
            Verdict::Astray => {}
            Verdict::Failed(error) => {
                explorer.runaway_scripts += u32::from(error.message().contains("ran over the limit"));
                explorer.error.get_or_insert_with(|| (error, self.path.keys()));
            }
        }
        None
    }
}

impl Pad for Attempt<'_, '_> {
    fn press(&mut self, keys: Keys) -> Option<()> {
        let (was_paused, had_player) = (self.now.world.is_paused, self.now.world.player().is_some());
        self.is_halted = false;
        self.tick(keys)?;
        let pressed = keys & !std::mem::replace(&mut self.held, keys);
        let (before, spot) = (self.spot, Spot::of_player(&self.now.world));
        self.spot = spot.unwrap_or(before);
        let (controls, did_pause) = (&mut self.explorer.tester.controls, self.now.world.is_paused && !was_paused);
        if !was_paused {
            controls.note_press(pressed, did_pause);
        }
        if did_pause && controls.opens_a_menu(pressed) || self.has_fallen() && !self.follows_a_fall {
            return None;
        }
        if did_pause || had_player && spot.is_none() {
            self.is_halted = true;
            return None;
        }
        self.ticks_since_look += 1;
        let has_moved = tile_of(self.spot) != tile_of(before) || self.spot.is_steady != before.is_steady;
        if has_moved || self.ticks_since_look >= TICKS_BETWEEN_LOOKS {
            self.look();
        }
        Some(())
    }

    fn world(&self) -> &World {
        &self.now.world
    }

    fn spot(&self) -> Spot {
        self.spot
    }

    fn held(&self) -> Keys {
        self.held
    }

    fn controls(&self) -> &Controls {
        &self.explorer.tester.controls
    }
}
