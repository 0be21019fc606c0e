//! The search's loop, and the moves that it tries: random, but shaped like a player's, such as a jump at the ledge.

use std::ops::RangeInclusive;

use super::archive::Preference;
use super::attempt::Attempt;
use super::controls::{Controls, Keys};
use super::explorer::{Explorer, Quest};
use super::route::{Path, Position, Route};
use crate::physics::{Rect, Shape};
use crate::world::{Fields, Name, Random, World};

/// Longer than any action must be held, in ticks.
const LONGEST_HOLD: usize = 150;
/// Its share of the usual wait for something new, once all that can be touched has been.
const PATIENCE_IN_ROAMING: f64 = 0.4;

/// Searches on from where `path` has led, until it `is_done` or runs out of ticks.
pub fn search(
    explorer: &mut Explorer,
    world: &World,
    path: &Path,
    quest: Quest,
    is_done: impl FnMut(&Explorer) -> bool,
) {
    explorer.begin(quest);
    let mut start = explorer.moment_of(world);
    if explorer.tester.is_met(&mut start) {
        return explorer.progress.finishes.push(path.clone());
    }
    explorer.level_index(&start);
    let mut attempt = Attempt::new(explorer, world, path);
    attempt.look();
    attempt.follow_guide();
    search_on(explorer, world, path, is_done);
}

/// Goes on with the last search, which began at that world.
pub fn search_on(explorer: &mut Explorer, world: &World, path: &Path, mut is_done: impl FnMut(&Explorer) -> bool) {
    while !is_done(explorer) && !explorer.is_cut_short() {
        match explorer.choose() {
            Some((from, preference, tries)) => {
                make_a_move(Attempt::new(explorer, &from.world, &from.path), preference, tries)
            }
            // A game that begins paused has no saved worlds yet.
            None => make_a_move(Attempt::new(explorer, world, path), Preference::Any, f32::INFINITY),
        }
    }
}

/// The first route that is found from the start, unless it `gives_up` first.
pub fn find_route(explorer: &mut Explorer, quest: Quest, mut gives_up: impl FnMut(&Explorer) -> bool) -> Option<Route> {
    let start = explorer.tester.start.world.clone();
    search(explorer, &start, &Path::default(), quest, |explorer| {
        !explorer.progress.finishes.is_empty() || gives_up(explorer)
    });
    explorer.first_route()
}

/// Looks everywhere from the start. False if the ticks ran out while there was more to look at.
pub fn roam(explorer: &mut Explorer, quest: Quest) -> bool {
    let start = explorer.tester.start.world.clone();
    let has_seen_all =
        |it: &Explorer| it.is_stale(if it.touches.is_any_untouched() { 1.0 } else { PATIENCE_IN_ROAMING });
    search(explorer, &start, &Path::default(), Quest { is_roaming: true, ..quest }, has_seen_all);
    has_seen_all(explorer)
}

/// A route that follows `guide` as far as it can and does not die on the way, if that is found in `most_ticks`.
pub fn find_route_like(explorer: &mut Explorer, guide: Route, most_ticks: u64) -> Option<Route> {
    let quest = Quest { most_ticks, guide: guide.into(), avoids_teleports: true, is_roaming: false };
    find_route(explorer, quest, |explorer| explorer.is_stale(1.0))
}

/// A first route often dies on the way for no reason.
pub fn without_deaths(explorer: &mut Explorer, route: Route, most_ticks: u64) -> Route {
    route.has_a_teleport().then(|| find_route_like(explorer, route.clone(), most_ticks)).flatten().unwrap_or(route)
}

/// Makes one move, the last of `tries` from this cell. The obvious ones come first.
fn make_a_move(mut game: Attempt, preference: Preference, tries: f32) {
    if game.explorer.random.decimal() < 0.3 && game.follow_guide() {
        return;
    }
    let lean = game.explorer.lean(&game.now, game.position, preference);
    let mut random = Random::new(game.explorer.random.decimal().to_bits());
    let run = if random.decimal() < 0.8 { game.explorer.tester.controls.run } else { 0 };
    let had_player = game.now.world.player().is_some();
    let mut mover = Mover { game, random, run };
    let mut result = mover.any_move(lean, tries <= 3.0);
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
    /// Held with each direction in this move.
    run: Keys,
}

impl Mover<'_, '_> {
    /// `lean` is the side that the goal seems to be on: -1, 0 or 1.
    fn any_move(&mut self, lean: i32, is_fresh: bool) -> Option<()> {
        let follows_lean = lean != 0 && self.chance(if is_fresh { 0.8 } else { 0.5 });
        let dir = if follows_lean { lean } else { self.side() };
        if !self.game.position.is_steady() {
            let mut keys = self.toward(dir) | self.game.held & self.controls().jump;
            if self.chance(0.6) {
                keys = self.press_in_flight(dir, keys)?;
            }
            self.fly(dir, keys)
        } else if self.game.explorer.progress.quest.is_roaming
            && let Some(side) = side_of_a_solid(&mut self.game.now.world)
            && self.chance(0.4)
        {
            // It may be a crate, which a careless player pushes as far as it goes.
            self.hold(self.toward(side), 300..=300, is_stuck())
        } else if self.game.explorer.progress.quest.is_roaming && self.chance(0.3) {
            self.long_jump(dir)
        } else if self.chance(0.07) {
            self.wait()
        } else if self.chance(if is_fresh { 0.1 } else { 0.5 }) {
            self.act(dir)
        } else if self.chance(0.25) {
            self.run(dir)
        } else {
            self.leap(dir)
        }
    }

    /// For a platform to come, a door to open or a fuse to burn.
    fn wait(&mut self) -> Option<()> {
        let ticks = if self.chance(0.2) { 100..=600 } else { 20..=100 };
        self.hold(0, ticks, |_| false)
    }

    /// One of the eight directions or none. It leans to `dir`, and upward.
    fn direction(&mut self, dir: i32) -> Keys {
        let vertical = if self.chance(0.65) { self.controls().up } else { self.controls().down };
        let side = if self.chance(0.85) { dir } else { -dir };
        self.maybe(0.6, vertical) | self.maybe(0.5, self.toward(side))
    }

    /// Taps or holds any button or none, with any direction, and sees what comes of it.
    fn act(&mut self, dir: i32) -> Option<()> {
        if self.chance(0.6) {
            self.hold(self.toward(dir), 1..=6, |_| false)?;
        }
        let (button, direction) = (self.button(), self.direction(dir));
        let keys = self.maybe(0.7, button) | direction & !self.maybe(0.5, self.controls().left | self.controls().right);
        let before = surroundings(&mut self.game.now.world);
        self.hold(keys, 3..=3, |_| false)?;
        // Most chords do nothing in most places, so a long hold is for those that have begun something.
        let has_begun = surroundings(&mut self.game.now.world) != before || self.chance(0.05);
        if has_begun && self.chance(0.6) {
            let ticks = if self.chance(0.5) { 1..=LONGEST_HOLD } else { LONGEST_HOLD..=LONGEST_HOLD };
            let (was_steady, has_button) = (self.game.position.is_steady(), keys & !direction != 0);
            let is_a_run = direction & keys & (self.controls().left | self.controls().right) != 0 && !has_button;
            let ticks = if is_a_run { 1..=30 } else { ticks };
            self.hold(keys, ticks, |game| !was_steady && game.position.is_on_ground())?;
        }
        let keys = self.maybe(0.6, self.toward(dir));
        self.hold(keys, 2..=2, |_| false)?;
        self.fly(dir, keys)
    }

    /// Presses any button afresh, with any direction. Gives the keys to fly on with.
    fn press_in_flight(&mut self, dir: i32, keys: Keys) -> Option<Keys> {
        let (button, direction, jump) = (self.button(), self.direction(dir), self.controls().jump);
        if self.game.held & button != 0 {
            self.game.press(keys & !button)?;
        }
        self.hold(button | direction | keys & jump, 2..=6, |_| false)?;
        Some(self.toward(dir) | self.game.held & jump)
    }

    fn run(&mut self, dir: i32) -> Option<()> {
        let forward = self.toward(dir);
        let ticks = if self.chance(0.3) { 2..=16 } else { 16..=90 };
        self.hold(forward, ticks, is_stuck())?;
        let keys = self.maybe(0.6, forward);
        self.fly(dir, keys)
    }

    fn leap(&mut self, dir: i32) -> Option<()> {
        let (forward, jump) = (self.toward(dir), self.controls().jump);
        if self.chance(0.25) {
            self.hold(self.toward(-dir), 2..=50, |game| is_near_an_edge(game, -dir, 2))?;
        }
        if self.chance(0.5) {
            self.hold(forward, 40..=40, |game| is_near_an_edge(game, dir, 2))?;
            // Over the last pixels, and into any coyote time.
            self.hold(forward, 0..=9, |_| false)?;
        } else if self.chance(0.5) {
            self.hold(forward, 1..=16, |_| false)?;
        }
        if self.game.held & jump != 0 {
            self.game.press(forward)?;
        }
        let upright = self.direction(0);
        let keys = jump | self.maybe(0.85, forward) | self.maybe(0.3, upright);
        // A jump may have a wind-up.
        self.hold(keys, 20..=20, |game| !game.position.is_steady())?;
        self.fly(dir, keys)
    }

    /// With a full run-up, and nothing let go of. What is off the way is often put just within reach of one.
    fn long_jump(&mut self, dir: i32) -> Option<()> {
        let (forward, start, short_by) = (self.toward(dir), self.game.position.x, 4 + self.below(8).pow(2) as i32);
        // It may take as far to stop as it has come.
        let must_turn = |game: &Attempt| is_near_an_edge(game, -dir, (game.position.x - start).abs());
        self.hold(self.toward(-dir), 1..=60, must_turn)?;
        self.hold(forward, 60..=120, |game| is_near_an_edge(game, dir, short_by))?;
        self.hold(forward | self.controls().jump, 3..=3, |_| false)?;
        self.hold(forward | self.controls().jump, 120..=120, |game| game.position.is_steady())
    }

    /// Steers, lets go of jump, kicks off walls and presses chords, until it lands. It changes keys at random times, and
    /// where a player would: at a wall, at the top of the jump, and over a ledge.
    fn fly(&mut self, mut dir: i32, mut keys: Keys) -> Option<()> {
        let jump = self.controls().jump;
        let (kicks, lands) = (self.chance(0.3), self.chance(0.5));
        for _ in 0..10 {
            if self.game.position.is_steady() {
                break;
            }
            let ticks = if self.chance(0.25) { 90..=90 } else { 1..=36 };
            let stops_at_the_top = self.chance(0.5);
            let (mut last_y, mut was_over_ground, mut is_over_a_ledge) = (None, true, false);
            self.hold(keys, ticks, |game| {
                let is_at_the_top = stops_at_the_top && last_y.replace(game.position.y) == last_y;
                is_over_a_ledge =
                    lands && !std::mem::replace(&mut was_over_ground, is_over_ground(game)) && was_over_ground;
                game.position.is_steady() || kicks && is_at_a_wall(game, dir) || is_at_the_top || is_over_a_ledge
            })?;
            if self.game.position.is_steady() {
                break;
            }
            if is_over_a_ledge {
                keys &= jump;
            } else if kicks && is_at_a_wall(&self.game, dir) {
                self.game.press(keys & !jump)?;
                dir = if self.chance(0.7) { -dir } else { dir };
                keys = self.toward(dir) | jump;
                self.game.press(keys)?;
            } else if self.chance(0.7) {
                keys = self.press_in_flight(dir, keys)?;
            } else if self.chance(0.3) {
                keys &= !jump;
            } else {
                dir = self.side();
                keys = self.maybe(0.7, self.toward(dir)) | keys & jump;
            }
        }
        Some(())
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
            let keys = if self.chance(0.7) { self.button() } else { self.direction(1) };
            self.game.press(keys)?;
            self.hold(0, 5..=5, |game| !is_halted(&game.now.world))?;
        }
        None
    }

    /// One of them; or all that do not jump, as most do nothing at most times.
    fn button(&mut self) -> Keys {
        let (index, is_all) = (self.below(self.controls().buttons.len()), self.chance(0.5));
        let controls = self.controls();
        let is_plain = |&&keys: &&Keys| keys != controls.jump && !controls.opens_a_menu(keys);
        match controls.buttons.get(index).copied().unwrap_or(0) {
            _ if is_all => controls.buttons.iter().filter(is_plain).sum(),
            keys if controls.opens_a_menu(keys) => self.maybe(0.1, keys),
            keys => keys,
        }
    }

    fn controls(&self) -> &Controls {
        &self.game.explorer.tester.controls
    }

    fn toward(&self, dir: i32) -> Keys {
        self.controls().toward(dir) | if dir == 0 { 0 } else { self.run }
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

/// The place, state and fields of the player and of all that is near it.
fn surroundings(world: &mut World) -> Vec<(Shape, Option<Name>, Fields)> {
    const REACH: i32 = 32;
    let area = world.player().map(|player| world.space.body(player).rect().grown(REACH));
    let near = area.map(|area| world.space.overlapping(area, |_, _| true)).unwrap_or_default();
    let describe = |slot| (world.space.body(slot).shape, world.entity(slot).state, world.entity(slot).fields.clone());
    near.into_iter().map(describe).collect()
}

/// -1 or 1, if one is a few steps from the player.
fn side_of_a_solid(world: &mut World) -> Option<i32> {
    const REACH: i32 = 32;
    let player = world.player()?;
    let Rect { left, top, right, bottom } = world.space.body(player).rect();
    let beside = Rect::new(left - REACH, top, right + REACH, bottom);
    let solid = *world.space.overlapping(beside, |slot, body| slot != player && body.is_platform()).first()?;
    Some(if world.space.body(solid).shape.x < left { -1 } else { 1 })
}

fn is_at_a_wall(game: &Attempt, dir: i32) -> bool {
    game.now.world.player().is_some_and(|player| game.now.world.space.wall_on_side(player, dir))
}

fn is_over_ground(game: &Attempt) -> bool {
    (0..48).step_by(4).any(|below| game.now.world.space.ground_at(game.position.x, game.position.y + below))
}

/// At a wall, or with no ground that many pixels ahead. A slope down is not an edge.
fn is_near_an_edge(game: &Attempt, dir: i32, ahead: i32) -> bool {
    let Position { x, y, .. } = game.position;
    let is_ground = |below: i32| game.now.world.space.ground_at(x + ahead * dir, y + below);
    !is_ground(0) && !is_ground(12) || is_at_a_wall(game, dir)
}
