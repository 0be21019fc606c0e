//! All that a search has learnt so far.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::archive::{Archive, Arrival, Choice};
use super::changes::{Baseline, hash_of};
use super::controls::Keys;
use super::distances::Distances;
use super::front::{Aim, Path, Sighting};
use super::goal::{Goal, reacts_to_player};
use super::route::{Route, Spot};
use super::tester::{Tester, Verdict};
use super::touches::Touches;
use crate::assets::TILE;
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::script::Host;
use crate::sim::Moment;
use crate::world::{Name, Random};

/// The most to search for one goal, unless told otherwise.
pub const DEFAULT_TICKS: u64 = 1_000_000;
/// It gives up after this many ticks for each cell with nothing new, within the range below.
const PATIENCE_FOR_A_CELL: u64 = 400;
const PATIENCE: (u64, u64) = (20_000, 300_000);
/// After this many with nothing new, it looks for another way round.
const TICKS_UNTIL_STUCK: u64 = 1500;
/// Each can take a second.
const MOST_RUNAWAY_SCRIPTS: u32 = 5;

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
    pub(super) most_ticks: u64,
    pub(super) random: Random,
    pub(super) archive: Archive,
    /// A route that worked before the game was changed.
    pub(super) guide: Route,
    /// The kinds that react to the player.
    pub(super) things: Vec<Name>,
    /// One for each level entered. `touches`, `tiles` and `furthest` cover only the first.
    charts: Vec<Chart>,
    pub(super) touches: Touches,
    /// The top left corner of each tile that the player has been in.
    pub tiles: Vec<(i32, i32)>,
    /// The foothold that is the longest way from the start, and how long that is.
    furthest: Option<(i32, Spot)>,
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
            charts: Vec::new(),
            touches: Touches::new(&start.world, &things),
            things,
            tiles: Vec::new(),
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
        self.furthest.map(|(_, spot)| (spot.x, spot.y))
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

    /// Where to make the next move from, and what to aim it at.
    pub(super) fn choose(&mut self) -> Option<(Choice, Aim)> {
        // While the main front makes headway, the others can wait.
        let is_stuck = self.searched() - self.last_news > TICKS_UNTIL_STUCK;
        let is_main = self.random.decimal() < if is_stuck { 0.4 } else { 0.9 };
        let is_ignored = |level: usize, variable| self.charts[level].baseline.is_ignored(variable);
        let front = self.archive.choose_front(is_main, is_ignored);
        let front = front.or_else(|| self.archive.choose_front(true, is_ignored))?;
        let errand = if is_stuck && self.random.decimal() < 0.35 { self.errand(front) } else { None };
        let aim = errand.unwrap_or_else(|| match self.random.decimal() {
            ..0.6 => Aim::Goal,
            0.6..0.9 => Aim::Newest,
            _ => Aim::Anywhere,
        });
        Some((self.archive.choose_cell(front, aim, &mut self.random)?, aim))
    }

    /// Something to go and touch, that is still there in one of the front's worlds. Each kind is as likely.
    fn errand(&mut self, front: usize) -> Option<Aim> {
        let node = self.archive.newest_node(front)?;
        let wants_untouched = self.random.decimal() < 0.5;
        let is_wanted = |slot: &Slot| !wants_untouched || self.touches.is_untouched(node.world.entity(*slot).id);
        let of_kind = |&kind: &Name| node.world.of_kind(kind).filter(is_wanted).collect::<Vec<_>>();
        let kinds: Vec<_> = self.things.iter().map(of_kind).filter(|slots| !slots.is_empty()).collect();
        let slots = kinds.get((self.random.decimal() * kinds.len() as f64) as usize)?;
        let shape = node.world.space.body(slots[(self.random.decimal() * slots.len() as f64) as usize]).shape;
        Some(Aim::Point(shape.x, shape.y))
    }

    /// Which way to go from `spot`, as -1, 0 or 1 along each axis.
    pub(super) fn lean(&mut self, now: &Moment, spot: Spot, aim: Aim) -> (i32, i32) {
        let level = self.chart_of(now);
        let chart = &self.charts[level];
        match (aim, &chart.to_goal) {
            (Aim::Point(x, y), _) => ((x - spot.x).signum(), ((y - spot.y) / TILE).signum()),
            (Aim::Goal, Some(to_goal)) => to_goal.downhill(spot.x, spot.y),
            (Aim::Anywhere, _) => (0, 0),
            _ => (-chart.from_start.downhill(spot.x, spot.y).0, 0),
        }
    }

    /// Offers a world to the archive. `platforms` is a hash of those near the player, and `recent` is for
    /// [`Baseline::note_undone`].
    pub(super) fn record(&mut self, now: &Moment, spot: Spot, platforms: u64, path: &Path, recent: &mut Vec<u64>) {
        let (world, level) = (&now.world, self.chart_of(now));
        let place = hash_of((spot.tile(), spot.is_steady));
        let player = world.player().map(|slot| world.entity(slot));
        let state = player.and_then(|player| player.state).map(Name::as_str);
        let heading = player.filter(|_| !spot.is_steady).map(|player| player.velocity.map(|speed| speed < 0.0));
        let chart = &mut self.charts[level];
        let distance = match &chart.to_goal {
            Some(to_goal) => to_goal.at(spot.x, spot.y),
            None => -chart.from_start.at(spot.x, spot.y),
        };
        let changes = chart.baseline.changes_in(world);
        chart.baseline.note_undone(recent, &changes);
        for news in changes.iter().map(|change| (change.variable, change.value)).chain([(0, place)]) {
            if self.seen.insert(hash_of((level, news))) {
                self.last_news = self.searched();
            }
        }
        if level == 0 && player.is_some() {
            self.note_spot(spot);
        }
        let sighting =
            Sighting { place, cell: hash_of((place, state, heading, platforms)), spot, distance, cost: path.cost };
        let arrival = Arrival { world, level, sighting, changes: &changes, path };
        self.archive.offer(&arrival, &mut self.random);
    }

    fn note_spot(&mut self, spot: Spot) {
        let (column, row) = spot.tile();
        if self.seen.insert(hash_of((column, row, "tile"))) {
            self.tiles.push((column * TILE, row * TILE));
        }
        let way = if spot.is_steady { self.charts[0].from_start.at(spot.x, spot.y) } else { -1 };
        if self.furthest.is_none_or(|(longest, _)| way > longest) {
            self.furthest = Some((way, spot));
        }
    }

    /// The index of the chart for the level that `now` is in.
    fn chart_of(&mut self, now: &Moment) -> usize {
        let (world, program) = (&now.world, &now.content.program);
        if let Some(index) = self.charts.iter().position(|chart| chart.name == world.level_name) {
            return index;
        }
        let foot = |slot: Slot| (world.space.body(slot).shape.x, world.space.body(slot).shape.y);
        let targets = self.tester.goal.targets(world, program);
        let to_goal = (!targets.is_empty()).then(|| Distances::new(world.terrain(), targets.into_iter().map(foot)));
        let from_start = Distances::new(world.terrain(), [world.player().map_or((0, 0), foot)].into_iter());
        let baseline = self.watch_idly(now);
        self.charts.push(Chart { name: world.level_name.clone(), baseline, from_start, to_goal });
        self.charts.len() - 1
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
