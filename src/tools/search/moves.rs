//! The search's loop, and the moves that it tries: random, but shaped like a player's, such as a jump at the ledge.

use std::ops::RangeInclusive;

use super::archive::Preference;
use super::attempt::Attempt;
use super::controls::{Controls, Keys};
use super::explorer::Explorer;
use super::goal::Verdict;
use super::route::{Path, Position};
use crate::world::{Random, World};

/// Goes on until it finds a route, runs out of ticks, or finds nothing new. `go_on` is asked after each move.
pub fn search(explorer: &mut Explorer, mut go_on: impl FnMut(&Explorer) -> bool) {
    let mut start = explorer.tester.start.clone();
    if let Verdict::Met = explorer.tester.judge(&mut start) {
        explorer.found = Some(explorer.tester.route_of(Vec::new()));
        return;
    }
    let mut attempt = Attempt::new(explorer, &start.world, &Path::default());
    attempt.look();
    attempt.follow_guide(0);
    while !explorer.is_done() && go_on(explorer) {
        match explorer.choose() {
            Some((from, preference, tries)) => {
                make_a_move(Attempt::new(explorer, &from.world, &from.path), preference, tries)
            }
            // A game that begins paused has no saved worlds yet.
            None => make_a_move(Attempt::new(explorer, &start.world, &Path::default()), Preference::Any, f32::INFINITY),
        }
    }
}

/// Makes one move, from a place where `tries` of them have begun before. The obvious ones come first.
fn make_a_move(mut game: Attempt, preference: Preference, tries: f32) {
    let explorer = &mut *game.explorer;
    if !explorer.guide.keys.is_empty() && explorer.random.decimal() < 0.3 {
        let gaps =
            explorer.guide.positions.iter().map(|position| position.distance_to(game.position)).enumerate().rev();
        if let Some((tick, 0..=4)) = gaps.min_by_key(|(_, gap)| *gap) {
            return game.follow_guide(tick);
        }
    }
    let lean = explorer.lean(&game.now, game.position, preference);
    let random = Random::new(explorer.random.decimal().to_bits());
    let had_player = game.now.world.player().is_some();
    let mut mover = Mover { game, random };
    let mut result = mover.any_move(lean, tries < 3.0);
    if mover.game.is_halted || result.is_some() && mover.game.now.world.time.is_paused {
        result = mover.sit_through(|world| world.time.is_paused || had_player && world.player().is_none());
    }
    if result.is_some() {
        mover.game.look();
    }
}

/// Its moves give `None` once there is no point in going on.
struct Mover<'e, 'a> {
    game: Attempt<'e, 'a>,
    random: Random,
}

impl Mover<'_, '_> {
    /// `lean` is which way the goal seems to be, as -1, 0 or 1 along each axis.
    fn any_move(&mut self, lean: (i32, i32), is_fresh: bool) -> Option<()> {
        let follows_lean = lean.0 != 0 && self.chance(if is_fresh { 0.8 } else { 0.5 });
        let dir = if follows_lean { lean.0 } else { self.side() };
        let (held, jump, down) = (self.game.held, self.controls().jump, self.controls().down);
        let urge_to_act = if is_fresh && !self.game.is_at_a_thing() { 0.03 } else { 0.42 };
        let holds_an_action = self.controls().others.iter().any(|action| held & action != 0);
        if !self.game.position.is_steady {
            self.fly(dir, self.toward(dir) | held & jump)
        } else if holds_an_action && is_fresh && self.chance(0.5) {
            self.keep_on(held)
        } else if lean.1 > 0 && self.chance(0.3) {
            self.game.press(down)?;
            self.hold(down | jump, 2..=2, |_| false)?;
            self.land(0)
        } else if self.chance(0.07) {
            self.wait()
        } else if self.chance(urge_to_act) {
            self.use_an_action(dir, lean.1)
        } else if self.chance(0.25) {
            self.run(dir)
        } else {
            self.leap(dir)
        }
    }

    /// For a platform to come, and then for as long as it carries the player.
    fn wait(&mut self) -> Option<()> {
        let ticks = if self.chance(0.2) { 100..=300 } else { 20..=100 };
        self.hold(0, ticks, |_| false)?;
        self.keep_on(0)
    }

    /// Holds `keys` for as long as the player moves.
    fn keep_on(&mut self, keys: Keys) -> Option<()> {
        self.hold(keys, 200..=200, is_stuck())
    }

    /// Taps one and waits to see what comes of it, or holds one, alone or with others.
    fn use_an_action(&mut self, dir: i32, lean_y: i32) -> Option<()> {
        let (forward, up) = (self.toward(dir), self.controls().up);
        let action = if lean_y < 0 && up != 0 && self.chance(0.3) { up } else { self.other_action() };
        if self.chance(0.6) {
            self.hold(forward, 1..=6, |_| false)?;
        }
        if self.chance(0.5) {
            let entities = self.game.now.world.next_id();
            self.hold(action, 2..=2, |_| false)?;
            // What it made may have a fuse.
            let ticks = if self.game.now.world.next_id() > entities { 60..=150 } else { 2..=30 };
            return self.hold(0, ticks, |_| false);
        }
        let keys = action | self.maybe(0.4, forward) | self.maybe(0.3, self.controls().jump);
        let keys = keys | if self.chance(0.2) { self.other_action() } else { 0 };
        self.hold(keys, 4..=60, is_stuck())?;
        self.land(forward)
    }

    fn run(&mut self, dir: i32) -> Option<()> {
        let forward = self.toward(dir);
        let ticks = if self.chance(0.3) { 2..=16 } else { 16..=90 };
        self.hold(forward, ticks, is_stuck())?;
        let keys = self.maybe(0.6, forward);
        self.land(keys)
    }

    fn leap(&mut self, dir: i32) -> Option<()> {
        let (forward, jump) = (self.toward(dir), self.controls().jump);
        if self.chance(0.15) {
            self.hold(self.toward(-dir), 2..=20, |game| is_at_an_edge(game, -dir))?;
        }
        if self.chance(0.5) {
            self.hold(forward, 40..=40, |game| is_at_an_edge(game, dir))?;
            // Over the last pixels, and into any coyote time.
            self.hold(forward, 0..=9, |_| false)?;
        } else if self.chance(0.5) {
            self.hold(forward, 1..=16, |_| false)?;
        }
        if self.game.held & jump != 0 {
            self.game.press(forward)?;
        }
        let keys = jump | self.maybe(0.85, forward);
        self.hold(keys, 2..=2, |_| false)?;
        self.fly(dir, keys)
    }

    /// Steers, lets go of jump, jumps again off walls or off nothing, and tries other actions, until it lands.
    fn fly(&mut self, mut dir: i32, mut keys: Keys) -> Option<()> {
        let jump = self.controls().jump;
        let kicks = self.chance(0.3);
        for _ in 0..10 {
            let ticks = if self.chance(0.45) { 90..=90 } else { 1..=36 };
            self.hold(keys, ticks, |game| game.position.is_steady || kicks && is_at_a_wall(game, dir))?;
            if self.game.position.is_steady {
                break;
            }
            let is_kicking = kicks && is_at_a_wall(&self.game, dir);
            if is_kicking || self.chance(0.15) {
                self.game.press(keys & !jump)?;
                dir = if is_kicking && self.chance(0.7) { -dir } else { dir };
                keys = self.toward(dir) | jump;
                self.game.press(keys)?;
            } else if self.chance(0.4) {
                keys |= self.other_action();
            } else if self.chance(0.3) {
                keys &= !jump;
            } else {
                dir = self.side();
                keys = self.maybe(0.7, self.toward(dir)) | keys & jump;
            }
        }
        Some(())
    }

    fn land(&mut self, keys: Keys) -> Option<()> {
        if self.game.position.is_steady { Some(()) } else { self.hold(keys, 90..=90, |game| game.position.is_steady) }
    }

    /// For some number of `ticks`, or until `is_done` after one of them.
    fn hold(
        &mut self,
        keys: Keys,
        ticks: RangeInclusive<usize>,
        mut is_done: impl FnMut(&Attempt) -> bool,
    ) -> Option<()> {
        for _ in 0..ticks.start() + self.below(ticks.end() - ticks.start() + 1) {
            self.game.press(keys)?;
            if is_done(&self.game) {
                break;
            }
        }
        Some(())
    }

    /// Waits out a fade, or taps through a dialogue or a title. `None` if the game still `is_halted` after that.
    fn sit_through(&mut self, is_halted: impl Fn(&World) -> bool) -> Option<()> {
        self.hold(0, 120..=120, |game| !is_halted(&game.now.world))?;
        for _ in 0..30 {
            if !is_halted(&self.game.now.world) {
                return Some(());
            }
            let keys = if self.chance(0.3) { self.controls().jump } else { self.other_action() };
            self.game.press(keys)?;
            self.hold(0, 5..=5, |game| !is_halted(&game.now.world))?;
        }
        None
    }

    fn other_action(&mut self) -> Keys {
        let index = self.below(self.controls().others.len());
        let keys = self.controls().others.get(index).copied().unwrap_or(0);
        if self.controls().opens_a_menu(keys) { self.maybe(0.1, keys) } else { keys }
    }

    fn controls(&self) -> &Controls {
        &self.game.explorer.tester.controls
    }

    fn toward(&self, dir: i32) -> Keys {
        self.controls().toward(dir)
    }

    fn side(&mut self) -> i32 {
        if self.chance(0.5) { -1 } else { 1 }
    }

    fn maybe(&mut self, share: f64, keys: Keys) -> Keys {
        if self.chance(share) { keys } else { 0 }
    }

    fn chance(&mut self, share: f64) -> bool {
        self.random.decimal() < share
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.random.decimal() * limit as f64) as usize
    }
}

/// A test for each tick, which is true once the player has not moved for a few.
fn is_stuck() -> impl FnMut(&Attempt) -> bool {
    let (mut last, mut still) = (Position::default(), 0);
    move |game| {
        still = if game.position == last { still + 1 } else { 0 };
        last = game.position;
        still > 6
    }
}

fn is_at_a_wall(game: &Attempt, dir: i32) -> bool {
    game.now.world.player().is_some_and(|player| game.now.world.space.wall_on_side(player, dir))
}

/// At a wall, or about to run out of ground. A slope down is not an edge.
fn is_at_an_edge(game: &Attempt, dir: i32) -> bool {
    let Position { x, y, .. } = game.position;
    let is_ground = |below: i32| game.now.world.space.ground_at(x + 2 * dir, y + below);
    !is_ground(0) && !is_ground(12) || is_at_a_wall(game, dir)
}
