//! Finds the places and lasting changes from which a level cannot be finished.
//!
//! A path that finishes shows that its footholds and changes are harmless. Whatever else was come upon gets a search
//! of its own, for the exit or for a foothold that is known to lead there. It is a trap if that finds neither.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::archive::Snapshot;
use super::changes::{Change, facts_of};
use super::explorer::{Explorer, Quest};
use super::goal::Goal;
use super::moves::search;
use super::route::{Foothold, Path, Position, Tile};
use crate::sim::Moment;

/// A search can miss a way by bad luck, so this many must fail.
const SEARCHES_TO_CONFIRM: usize = 2;
/// The share of the usual wait for something new that each has.
const PATIENCE: f64 = 0.5;
/// Each takes whole searches, and a level with more has a deeper fault.
const MOST_TRAPS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trap {
    /// The player's, as `replay` ends.
    pub foot: (i32, i32),
    pub replay: String,
    /// The change that makes it one, in a designer's words, unless it is a pit.
    pub cause: Option<String>,
    /// Where a player who is caught can stand.
    pub tiles: BTreeSet<Tile>,
    /// What must be so for those tiles to be a trap. Nothing, for a pit.
    condition: Vec<Change>,
}

impl Trap {
    /// All of a pit; or for a change, only where it is made.
    pub fn shaded_tiles(&self, tile_side: i32) -> Vec<Tile> {
        let entrance = Position { x: self.foot.0, y: self.foot.1, ..Position::default() }.tile(tile_side);
        if self.is_of_place() { self.tiles.iter().copied().collect() } else { vec![entrance] }
    }

    /// Whether the place alone makes it a trap, as with a pit, whatever has changed.
    pub fn is_of_place(&self) -> bool {
        self.condition.is_empty()
    }

    pub fn has_caught(&self, now: &Moment, tile_side: i32) -> bool {
        let position = Position::of_player(&now.world).filter(|position| position.is_steady());
        position.is_some_and(|position| self.tiles.contains(&position.tile(tile_side)))
            && (self.is_of_place() || {
                let facts = all_facts(now);
                self.condition.iter().all(|fact| facts.contains(fact))
            })
    }
}

fn all_facts(now: &Moment) -> FxHashSet<Change> {
    facts_of(&now.world, &now.content.program.kinds.iter().map(|kind| kind.name).collect::<Vec<_>>())
}

/// What the paths that finish have shown.
#[derive(Default)]
struct Evidence {
    /// How far from the goal each change has done no harm. A crate may be blown up once it has been climbed, but no sooner.
    harmless: FxHashMap<Change, i32>,
    /// Those that every finish has had, such as a key that is gone.
    needed: Option<Vec<Change>>,
    /// For each tile, the changes with which a player has gone on from there.
    safe: FxHashMap<Tile, FxHashSet<Rc<[Change]>>>,
}

impl Evidence {
    fn learn<'f>(&mut self, footholds: impl Iterator<Item = &'f Foothold>) {
        for &Foothold { tile, distance, ref changes } in footholds {
            self.safe.entry(tile).or_default().insert(changes.clone());
            for &change in changes.iter() {
                self.harmless.entry(change).and_modify(|most| *most = distance.max(*most)).or_insert(distance);
            }
        }
    }

    fn learn_finish(&mut self, path: &Path) {
        self.learn(path.footholds.iter());
        let last = path.footholds.first().map(|foothold| foothold.changes.to_vec()).unwrap_or_default();
        self.needed.get_or_insert_with(|| last.clone()).retain(|change| last.contains(change));
    }

    /// The variables of the changes that are not known to be harmless.
    fn suspects(&self, explorer: &Explorer, foothold: &Foothold) -> Vec<u64> {
        let is_harmless = |change: &Change| self.harmless.get(change).is_some_and(|&most| foothold.distance <= most);
        let is_suspect = |change: &&Change| !is_harmless(change) && !explorer.baseline().is_ignored(change);
        foothold.changes.iter().filter(is_suspect).map(|change| change.variable).collect()
    }

    fn is_safe(&self, explorer: &Explorer, foothold: &Foothold) -> bool {
        let needed = self.needed.iter().flatten().filter(|change| !explorer.baseline().is_ignored(change));
        let missing: Vec<_> = needed.filter(|change| !foothold.changes.contains(change)).collect();
        let did_without = |changes: &Rc<[Change]>| missing.iter().all(|change| !changes.contains(change));
        self.suspects(explorer, foothold).is_empty()
            && self.safe.get(&foothold.tile).is_some_and(|all| all.iter().any(did_without))
    }

    /// Whether a foothold is part of that dead end.
    fn is_within(&self, explorer: &Explorer, foothold: &Foothold, dead_end: &DeadEnd) -> bool {
        let suspects = self.suspects(explorer, foothold);
        let causes = self.suspects(explorer, &dead_end.foothold);
        dead_end.tiles.contains(&foothold.tile) && causes.iter().all(|cause| suspects.contains(cause))
    }
}

/// A world that no search got out of, and where those searches stood.
struct DeadEnd {
    snapshot: Rc<Snapshot>,
    foothold: Foothold,
    tiles: BTreeSet<Tile>,
}

/// Judges all that the explorer's last search came upon. Gives each trap with the way into it, but no `replay`; and
/// whether any search was cut short.
pub fn find_traps(explorer: &mut Explorer) -> (Vec<(Trap, Path)>, bool) {
    let quest = Quest { is_roaming: false, ..explorer.progress.quest.clone() };
    let mut evidence = Evidence::default();
    explorer.progress.finishes.iter().for_each(|path| evidence.learn_finish(path));
    let with_foothold = |snapshot: Rc<Snapshot>| Some((snapshot.path.footholds.first()?.clone(), snapshot));
    let landmarks: Vec<_> = explorer.progress.archive.landmarks().into_iter().filter_map(with_foothold).collect();
    // A door back is a way out too.
    let goal = std::mem::replace(&mut explorer.tester.goal, Goal::Leave { to: None });
    let has_one_exit = matches!(goal, Goal::Leave { to: None });

    // A quick success from a world that has changed much clears many others.
    let quickly = Quest { most_ticks: quest.most_ticks.min(8 * quest.guide.keys.len() as u64), ..quest.clone() };
    for (foothold, snapshot) in landmarks.iter().rev() {
        if !evidence.suspects(explorer, foothold).is_empty() {
            escape(explorer, &mut evidence, snapshot, &quickly, has_one_exit);
        }
    }
    let (mut dead_ends, mut is_incomplete) = (Vec::<DeadEnd>::new(), false);
    for (foothold, snapshot) in landmarks {
        let is_known = dead_ends.iter().any(|dead_end| evidence.is_within(explorer, &foothold, dead_end));
        if is_known || evidence.is_safe(explorer, &foothold) {
            continue;
        }
        let mut tiles = BTreeSet::new();
        let is_stuck = dead_ends.len() < MOST_TRAPS
            && (0..SEARCHES_TO_CONFIRM).all(|_| {
                let has_escaped = escape(explorer, &mut evidence, &snapshot, &quest, has_one_exit);
                tiles.extend(&explorer.progress.footholds);
                is_incomplete |= !has_escaped && !explorer.is_stale(PATIENCE);
                !has_escaped && explorer.is_stale(PATIENCE)
            });
        if !is_stuck {
            continue;
        }
        // A crate that is lost a little further on is the same trap.
        let is_the_same = |old: &&mut DeadEnd| {
            !old.tiles.is_disjoint(&tiles)
                && evidence.suspects(explorer, &old.foothold) == evidence.suspects(explorer, &foothold)
        };
        if let Some(old) = dead_ends.iter_mut().find(is_the_same) {
            old.tiles.extend(tiles);
        } else {
            let dead_end = DeadEnd { snapshot, foothold, tiles };
            dead_ends.retain(|old| !evidence.is_within(explorer, &old.foothold, &dead_end));
            dead_ends.push(dead_end);
        }
    }
    explorer.tester.goal = goal;
    (dead_ends.into_iter().map(|dead_end| describe(explorer, &evidence, dead_end)).collect(), is_incomplete)
}

/// Whether a search from there finishes the level, or gets to a foothold that is safe.
fn escape(explorer: &mut Explorer, evidence: &mut Evidence, from: &Snapshot, quest: &Quest, is_the_goal: bool) -> bool {
    let has_escaped = |explorer: &Explorer| {
        let latest = &explorer.progress.latest.footholds;
        let is_safe =
            latest.len() > from.path.footholds.len() && latest.first().is_some_and(|it| evidence.is_safe(explorer, it));
        is_safe || !explorer.progress.finishes.is_empty()
    };
    search(explorer, &from.world, &from.path, quest.clone(), |explorer| {
        has_escaped(explorer) || explorer.is_stale(PATIENCE)
    });
    let has_escaped = has_escaped(explorer);
    match explorer.progress.finishes.first() {
        Some(path) if is_the_goal => evidence.learn_finish(path),
        Some(path) => evidence.learn(path.footholds.iter()),
        None if has_escaped => evidence.learn(explorer.progress.latest.footholds.iter()),
        None => {}
    }
    has_escaped
}

fn describe(
    explorer: &Explorer,
    evidence: &Evidence,
    DeadEnd { snapshot, foothold, mut tiles }: DeadEnd,
) -> (Trap, Path) {
    let mut causes = evidence.suspects(explorer, &foothold);
    if causes.is_empty() {
        let missing = evidence.needed.iter().flatten().filter(|change| !foothold.changes.contains(change));
        causes.extend(missing.map(|change| change.variable));
    }
    // If nobody has ever got on from anywhere in it, the place is to blame.
    let is_never_safe = |tile: &Tile| !evidence.safe.contains_key(tile);
    if causes.is_empty() || tiles.iter().all(is_never_safe) {
        causes.clear();
        tiles.retain(is_never_safe);
    }
    let mut condition = Vec::from_iter(all_facts(&explorer.moment_of(&snapshot.world)));
    condition.retain(|fact| causes.contains(&fact.variable));
    let cause = explorer.baseline().describe(&snapshot.world, &causes);
    let foot = Position::of_player(&snapshot.world).unwrap_or_default().foot();
    (Trap { foot, replay: String::new(), cause, tiles, condition }, snapshot.path.clone())
}
