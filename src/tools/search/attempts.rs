//! The search itself: go back to a saved world, make a random move from it, and save the worlds that are new.

use std::rc::Rc;

use super::changes::hash_of;
use super::controls::{Controls, Keys};
use super::explorer::Explorer;
use super::front::{Aim, Node, Path};
use super::moves::{Hints, Mover, Playable};
use super::route::{Spot, cost_of_tick};
use super::tester::Verdict;
use crate::assets::TILE;
use crate::sim::Moment;
use crate::world::{Random, World};

/// A player who stays in one place is looked at this often, in ticks.
const TICKS_BETWEEN_LOOKS: u32 = 12;
/// How near a platform must be for its place to matter, in pixels.
const PLATFORM_REACH: i32 = 48;
/// How far the player may stray from a guide, in pixels.
const GUIDE_WIDTH: i32 = 24;

/// Goes on until it finds a route, runs out of ticks, or finds nothing new. `go_on` is asked after each move.
pub fn search(explorer: &mut Explorer, mut go_on: impl FnMut(&Explorer) -> bool) {
    let mut start = explorer.tester.start.clone();
    if let Verdict::Met = explorer.tester.judge(&mut start) {
        explorer.found = Some(explorer.tester.route_of(Vec::new()));
        return;
    }
    let root = Node { world: start.world, path: Rc::default(), luck: 0.0, _counter: Rc::default() };
    let mut attempt = Attempt::new(explorer, &root);
    attempt.look();
    attempt.follow_guide(0);
    while !explorer.is_done() && go_on(explorer) {
        // A game that begins paused has no saved worlds yet.
        let Some((choice, aim)) = explorer.choose() else {
            Attempt::new(explorer, &root).make_a_move(Aim::Anywhere, f32::INFINITY);
            continue;
        };
        if Attempt::new(explorer, &choice.node).make_a_move(aim, choice.tries).is_none() {
            explorer.archive.discourage(&choice);
        }
    }
}

/// One move from a saved world.
struct Attempt<'e, 'a> {
    explorer: &'e mut Explorer<'a>,
    now: Moment,
    path: Path,
    /// What had changed about the player at the last look.
    recent: Vec<u64>,
    held: Keys,
    /// Where the player is, or last was.
    spot: Spot,
    ticks_since_look: u32,
    /// The game is paused, or its player has gone.
    is_halted: bool,
    /// Most falls out of the level are cut short, but a game may do something of interest after one.
    follows_a_fall: bool,
}

impl<'e, 'a> Attempt<'e, 'a> {
    fn new(explorer: &'e mut Explorer<'a>, from: &Node) -> Attempt<'e, 'a> {
        Attempt {
            now: Moment { world: from.world.clone(), content: explorer.tester.start.content.clone() },
            path: Path { before: Some(from.path.clone()), stretches: Vec::new(), cost: from.path.cost },
            recent: Vec::new(),
            held: explorer.tester.controls.keys_of(&from.world.input),
            spot: Spot::of_player(&from.world).unwrap_or(Spot { is_steady: true, ..Spot::default() }),
            ticks_since_look: 0,
            is_halted: false,
            follows_a_fall: explorer.random.decimal() < 0.05,
            explorer,
        }
    }

    /// `None` if it ended badly, or ended the search.
    fn make_a_move(&mut self, aim: Aim, tries: f32) -> Option<()> {
        let explorer = &mut *self.explorer;
        if !explorer.guide.keys.is_empty() && explorer.random.decimal() < 0.3 {
            let gaps = explorer.guide.spots.iter().map(|spot| spot.distance_to(self.spot)).enumerate().rev();
            if let Some((tick, 0..=4)) = gaps.min_by_key(|(_, gap)| *gap) {
                return self.follow_guide(tick);
            }
        }
        let lean = explorer.lean(&self.now, self.spot, aim);
        let random = Random::new(explorer.random.decimal().to_bits());
        let hints =
            Hints { lean, tries, is_near_a_platform: self.platforms_near() != 0, is_at_a_thing: self.is_at_a_thing() };
        let had_player = self.now.world.player().is_some();
        let mut mover = Mover { game: self, random };
        let result = mover.make_a_move(hints);
        if mover.game.is_halted || result.is_some() && mover.game.now.world.time.is_paused {
            mover.sit_through(|world| world.time.is_paused || had_player && world.player().is_none())?;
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
        let world = &mut self.now.world;
        let things = world.player().map(|player| world.touching(player, None)).unwrap_or_default();
        things.into_iter().any(|thing| self.explorer.things.contains(&world.entity(thing).kind))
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
        if self.now.world.time.is_paused || self.has_fallen() {
            return;
        }
        let platforms = self.platforms_near();
        self.explorer.record(&self.now, self.spot, platforms, &self.path, &mut self.recent);
    }

    fn has_fallen(&self) -> bool {
        self.spot.y > self.now.world.terrain().height() + TILE
    }

    /// Runs a tick. `None` if the world is of no further use.
    fn tick(&mut self, keys: Keys) -> Option<()> {
        let explorer = &mut *self.explorer;
        if explorer.searched() >= explorer.most_ticks {
            return None;
        }
        match self.path.stretches.last_mut() {
            Some((held, ticks)) if *held == keys => *ticks += 1,
            _ => self.path.stretches.push((keys, 1)),
        }
        self.path.cost += cost_of_tick(self.held, keys);
        if self.now.world.level_name == explorer.tester.start.world.level_name {
            explorer.touches.before_tick(&mut self.now.world);
        }
        let level_starts = self.now.world.level_starts;
        let verdict = explorer.tester.tick(&mut self.now, keys);
        if self.now.world.level_starts != level_starts {
            self.recent.clear();
        }
        explorer.touches.after_tick(&self.now.world);
        match verdict {
            Verdict::GoOn => return Some(()),
            Verdict::Met => explorer.found = Some(explorer.tester.route_of(self.path.keys())),
            Verdict::Astray => {}
            Verdict::Failed(error) => {
                explorer.runaway_scripts += u32::from(error.is_over_limit());
                explorer.error.get_or_insert_with(|| (error, self.path.keys()));
            }
        }
        None
    }
}

impl Playable for Attempt<'_, '_> {
    fn press(&mut self, keys: Keys) -> Option<()> {
        let (was_paused, had_player) = (self.now.world.time.is_paused, self.now.world.player().is_some());
        self.is_halted = false;
        self.tick(keys)?;
        let pressed = keys & !std::mem::replace(&mut self.held, keys);
        let (before, spot) = (self.spot, Spot::of_player(&self.now.world));
        self.spot = spot.unwrap_or(before);
        let (controls, did_pause) = (&mut self.explorer.tester.controls, self.now.world.time.is_paused && !was_paused);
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
        let has_moved = self.spot.tile() != before.tile() || self.spot.is_steady != before.is_steady;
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
