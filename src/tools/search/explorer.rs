//! What a search knows: the levels that it has entered, the worlds that it has saved, and where to go on from.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::abilities::Abilities;
use super::archive::{Archive, Preference, Snapshot, Visit};
use super::changes::{Baseline, Change, hash_of};
use super::distances::Distances;
use super::goal::reacts_to_player;
use super::luggage::Luggage;
use super::route::{Foothold, Path, Position, Route, Support, Tile};
use super::tester::{Tester, Verdict};
use super::touches::Touches;
use crate::assets::TILE;
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::sim::Moment;
use crate::world::{Name, Random, World};

/// The most to search for one goal, unless told otherwise.
pub const DEFAULT_TICKS: u64 = 1_000_000;
/// How many ticks it goes on for with nothing new: so many for each cell, within these bounds.
const PATIENCE_FOR_A_CELL: u64 = 3000;
const LEAST_PATIENCE: u64 = 30_000;
const MOST_PATIENCE: u64 = 130_000;
/// How near a platform must be for its place to matter, in pixels.
const PLATFORM_REACH: i32 = 48;

/// Something that a search has not seen before.
#[derive(Clone, Copy)]
enum News {
    /// A place in mid-air or on a platform, or one more value of something that has changed before.
    Minor,
    /// A foothold, or a thing's first change.
    Major,
    /// A foothold that is further on than any other.
    Headway,
}

/// For each kind of [`News`], the share of its patience that a search gets back.
const WORTH_OF_NEWS: [f64; 3] = [0.06, 0.5, 1.0];

/// What is known of one level.
struct LevelInfo {
    name: Rc<str>,
    baseline: Baseline,
    from_start: Distances,
    /// `None` if there is no telling where the goal is. Then further from the start is better.
    to_goal: Option<Distances>,
}

/// How one search is to go.
#[derive(Clone, Default)]
pub struct Quest {
    pub most_ticks: u64,
    /// An earlier route, whose keys are tried wherever the search comes near it.
    pub guide: Rc<Route>,
    /// It ends any move in which the player is teleported, which as a rule means a death.
    pub avoids_teleports: bool,
    /// It looks everywhere, rather than heading for the goal.
    pub is_roaming: bool,
}

/// What one search has come to. An explorer can make many, which share what it knows of the game.
#[derive(Default)]
pub struct Progress {
    pub quest: Quest,
    pub archive: Archive,
    /// Those that met the goal.
    pub finishes: Vec<Path>,
    /// For each level that they led to, the most that was brought there.
    pub arrivals: BTreeMap<Rc<str>, Luggage>,
    /// Where the player has stood, in the first level.
    pub footholds: BTreeSet<Tile>,
    /// The way to the last world that was looked at.
    pub latest: Path,
    /// The tester's count of ticks at which to stop.
    pub last_tick: u64,
    /// The level of the foothold that is furthest on, and minus its distance from the goal.
    best: Option<(usize, i32)>,
    /// Hashes of the places and changes that have been seen.
    seen: FxHashSet<u64>,
    /// For each kind of [`News`], the count of ticks when the last turned up.
    last_news: [u64; 3],
}

pub struct Explorer<'a> {
    pub tester: Tester<'a>,
    pub random: Random,
    pub progress: Progress,
    /// The kinds that react to the player.
    pub things: Vec<Name>,
    /// One for each level entered. `touches` and `tiles` cover only the first.
    levels: Vec<LevelInfo>,
    pub touches: Touches,
    /// In pixels: that of the first level's own tiles, within reason.
    pub tile_side: i32,
    /// All that the player has been in.
    pub tiles: BTreeSet<Tile>,
    /// The first script error, and the way to it.
    pub error: Option<(Diagnostic, Path)>,
}

impl<'a> Explorer<'a> {
    pub fn new(mut tester: Tester<'a>, seed: u64) -> Explorer<'a> {
        Abilities::learn(tester.host, &mut tester.controls, &tester.start);
        let Moment { world, content } = &tester.start;
        let kinds = content.program.kinds.iter().map(|kind| kind.name);
        let things: Vec<Name> = kinds.filter(|&kind| reacts_to_player(&content.program, kind)).collect();
        Explorer {
            random: random_for(seed),
            progress: Progress::default(),
            levels: Vec::new(),
            touches: Touches::new(world, &things),
            things,
            tile_side: world.level.tile_size.1.clamp(8, TILE),
            tiles: BTreeSet::new(),
            error: None,
            tester,
        }
    }

    /// Forgets the last search.
    pub fn begin(&mut self, quest: Quest) {
        let (last_tick, last_news) = (self.tester.ticks.saturating_add(quest.most_ticks), [self.tester.ticks; 3]);
        self.progress = Progress { quest, last_tick, last_news, ..Progress::default() };
    }

    pub fn reseed(&mut self, seed: u64) {
        self.random = random_for(seed);
    }

    pub fn note_finish(&mut self, world: &World, path: &Path) {
        self.progress.finishes.push(path.clone());
        let (luggage, best) = (Luggage::on_arrival(world), self.progress.arrivals.entry(world.level_name.clone()));
        let best = best.or_default();
        if luggage.worth() > best.worth() {
            *best = luggage;
        }
    }

    pub fn moment_of(&self, world: &World) -> Moment {
        Moment { world: world.clone(), content: self.tester.start.content.clone() }
    }

    pub fn first_route(&mut self) -> Option<Route> {
        let keys = self.progress.finishes.first()?.keys();
        Some(self.tester.route_of(keys))
    }

    /// Whether nothing new has turned up for so long that there seems to be no more to find. `patience` is a share of
    /// the usual wait.
    pub fn is_stale(&self, patience: f64) -> bool {
        let Progress { archive, last_news, .. } = &self.progress;
        let ticks = (PATIENCE_FOR_A_CELL * archive.cell_count as u64).clamp(LEAST_PATIENCE, MOST_PATIENCE);
        let is_stale =
            |(last, worth): (&u64, f64)| (self.tester.ticks - last) as f64 >= ticks as f64 * worth * patience;
        last_news.iter().zip(WORTH_OF_NEWS).all(is_stale)
    }

    pub fn is_cut_short(&self) -> bool {
        self.tester.ticks >= self.progress.last_tick || self.tester.is_cancelled
    }

    /// The baseline of the level that the search starts in.
    pub fn baseline(&self) -> &Baseline {
        &self.levels[0].baseline
    }

    /// Of the places where the player can stand in safety, the one that is the longest way from the start.
    pub fn furthest(&mut self) -> Option<(i32, i32)> {
        const TICKS_OF_SAFETY: usize = 120;
        let mut places = Vec::new();
        for landmark in self.progress.archive.landmarks() {
            places.extend(Position::of_player(&landmark.world).map(|position| (position.foot(), landmark)));
        }
        places.sort_by_key(|&((x, y), _)| -self.levels[0].from_start.at(x, y));
        let mut is_safe = |world: &World| {
            let mut now = self.moment_of(world);
            !self.is_at_a_thing(&mut now.world) && self.tester.is_safe(now, TICKS_OF_SAFETY)
        };
        let safe = places.iter().find(|(_, landmark)| is_safe(&landmark.world));
        let start = || Position::of_player(&self.tester.start.world).map(Position::foot);
        safe.map(|(foot, _)| *foot).or_else(start)
    }

    fn is_at_a_thing(&self, world: &mut World) -> bool {
        let touched = world.player().map(|player| world.touching(player, None)).unwrap_or_default();
        touched.into_iter().any(|thing| self.things.contains(&world.entity(thing).kind))
    }

    /// Where to make the next move from, why there, and how often that has been chosen.
    pub fn choose(&mut self) -> Option<(Rc<Snapshot>, Preference, f32)> {
        let is_main = self.random.decimal() < 0.4;
        let is_ignored = |level: usize, change: &Change| self.levels[level].baseline.is_ignored(change);
        let layer = self.progress.archive.choose_layer(is_main, is_ignored);
        let layer = layer.or_else(|| self.progress.archive.choose_layer(true, is_ignored))?;
        let preference = match self.random.decimal() {
            ..0.35 if self.progress.quest.is_roaming => {
                self.thing_to_touch(layer).map_or(Preference::Any, Preference::Near)
            }
            ..0.6 if !self.progress.quest.is_roaming => Preference::NearGoal,
            _ => Preference::Any,
        };
        let (snapshot, tries) = self.progress.archive.choose(layer, preference, &mut self.random)?;
        Some((snapshot, preference, tries))
    }

    /// The place of an untouched or solid thing in that layer. Each kind is as likely, so coins do not hide a lever.
    fn thing_to_touch(&mut self, layer: usize) -> Option<Position> {
        let world = self.progress.archive.recent_world(layer)?;
        // What is solid may have to be pushed from either side.
        let is_wanted =
            |&slot: &Slot| self.touches.is_untouched(world.entity(slot).id) || world.space.body(slot).is_platform();
        let of_kind = |&kind: &Name| world.of_kind(kind).filter(is_wanted).collect::<Vec<_>>();
        let kinds: Vec<Vec<Slot>> = self.things.iter().map(of_kind).filter(|slots| !slots.is_empty()).collect();
        let mut pick = |count: usize| (self.random.decimal() * count as f64) as usize;
        let slots = kinds.get(pick(kinds.len()))?;
        let shape = world.space.body(slots[pick(slots.len())]).shape;
        Some(Position { x: shape.x, y: shape.y, support: Support::Terrain })
    }

    /// Which way to go from `position`: -1, 0 or 1.
    pub fn lean(&mut self, now: &Moment, position: Position, preference: Preference) -> i32 {
        let level = self.level_index(now);
        let info = &self.levels[level];
        match (preference, &info.to_goal) {
            (Preference::NearGoal, Some(to_goal)) => to_goal.downhill(position.x, position.y),
            (Preference::Near(thing), _) => (thing.x - position.x).signum(),
            (Preference::Any, _) => 0,
            _ => -info.from_start.downhill(position.x, position.y),
        }
    }

    /// Offers a world to the archive. `last` has the changes of a few ticks before, and is brought up to date.
    pub fn record(&mut self, now: &mut Moment, position: Position, path: &mut Path, last: &mut Option<Vec<Change>>) {
        let platforms = platforms_near(&mut now.world);
        let (world, level) = (&now.world, self.level_index(now));
        let (tile, is_steady) = (position.tile(self.tile_side), position.is_steady());
        // In mid-air, smaller tiles would only make more cells.
        let place = hash_of((if is_steady { tile } else { position.tile(TILE) }, is_steady));
        let player = world.player().map(|slot| world.entity(slot));
        let info = &mut self.levels[level];
        let distance = match &info.to_goal {
            Some(to_goal) => to_goal.at(position.x, position.y),
            None => -info.from_start.at(position.x, position.y),
        };
        let ((changes, stance), earlier) = (info.baseline.changes_in(world), last.take());
        let (changes, earlier) = (&*last.insert(changes), earlier.as_deref());
        info.baseline.note_undone(earlier.unwrap_or_default(), changes);
        let of_place = match position.support {
            Support::Nothing | Support::Platform(_) => News::Minor,
            _ if self.progress.best.is_some_and(|best| best >= (level, -distance)) => News::Major,
            _ => {
                self.progress.best = Some((level, -distance));
                News::Headway
            }
        };
        // A count may have no end, so it is no news, and no trap is put down to one.
        let lasting = || changes.iter().copied().filter(|change| !change.is_a_count);
        let of_changes = lasting().flat_map(|change| [(change.variable, News::Major), (hash_of(change), News::Minor)]);
        for (hash, news) in of_changes.chain([(place, of_place)]) {
            if self.progress.seen.insert(hash_of((level, hash))) {
                self.progress.last_news[news as usize] = self.tester.ticks;
            }
        }
        if level == 0 && player.is_some() {
            self.tiles.insert(tile);
            if is_steady {
                self.progress.footholds.insert(tile);
                path.stand_at(Foothold { tile, distance, changes: lasting().collect() });
            }
        }
        let state = player.and_then(|player| player.state).map(Name::as_str);
        let flight = player.filter(|_| !is_steady).map(|player| (player.velocity.map(|speed| speed < 0.0), stance));
        let cell = hash_of((place, state, flight, platforms));
        let visit = Visit { world, path, level, changes, earlier, cell, position, distance };
        self.progress.archive.offer(&visit, &mut self.random);
        self.progress.latest = path.clone();
    }

    /// The index of the level that `now` is in, among `levels`.
    pub fn level_index(&mut self, now: &Moment) -> usize {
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
        for tick in 1..=TICKS.min(self.progress.last_tick.saturating_sub(self.tester.ticks) / 4) {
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

/// Its numbers are not the game's own.
fn random_for(seed: u64) -> Random {
    Random::new(hash_of((seed, "search")))
}

/// A hash of where the platforms near the player are and which way they go, of those that have moved; 0 if none has.
fn platforms_near(world: &mut World) -> u64 {
    let Some(player) = world.player() else { return 0 };
    let area = world.space.body(player).rect().grown(PLATFORM_REACH);
    let mut hash = 0;
    for slot in world.space.overlapping(area, |slot, body| slot != player && body.is_platform()) {
        let shape = world.space.body(slot).shape;
        let placed = world.entity(slot).birth.shape;
        if (shape.x, shape.y) == (placed.x, placed.y) {
            continue;
        }
        let heading = world.entity(slot).velocity.map(|speed| speed.partial_cmp(&0.0));
        hash = hash_of((hash, 1, shape.x.div_euclid(TILE), shape.y.div_euclid(TILE), heading));
    }
    hash
}
