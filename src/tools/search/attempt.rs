//! Plays on from a saved world, and offers the archive the worlds that it passes through.

use super::changes::Change;
use super::controls::Keys;
use super::explorer::Explorer;
use super::route::{Path, Position, Support};
use super::tester::Verdict;
use crate::assets::TILE;
use crate::sim::Moment;
use crate::world::World;

/// A player who stays in one place is looked at this often, in ticks.
const TICKS_BETWEEN_LOOKS: u32 = 12;
/// How far the player may stray from a guide, in pixels.
pub const GUIDE_WIDTH: i32 = 24;

pub struct Attempt<'e, 'a> {
    pub explorer: &'e mut Explorer<'a>,
    pub now: Moment,
    path: Path,
    /// As of the last look.
    changes: Option<Vec<Change>>,
    pub held: Keys,
    /// Where the player is, or last was.
    pub position: Position,
    ticks_since_look: u32,
    has_moved: bool,
    /// The game is paused, or its player has gone.
    pub is_halted: bool,
    /// Most falls out of the level are cut short, but a game may do something of interest after one.
    follows_a_fall: bool,
}

impl<'e, 'a> Attempt<'e, 'a> {
    pub fn new(explorer: &'e mut Explorer<'a>, world: &World, path: &Path) -> Attempt<'e, 'a> {
        let nowhere = Position { support: Support::Terrain, ..Position::default() };
        Attempt {
            now: explorer.moment_of(world),
            path: path.clone(),
            changes: None,
            held: explorer.tester.controls.keys_of(&world.input),
            position: Position::of_player(world).map_or(nowhere, |position| position.after_hanging(path.hanging_for)),
            ticks_since_look: 0,
            has_moved: false,
            is_halted: false,
            follows_a_fall: explorer.random.decimal() < 0.05,
            explorer,
        }
    }

    /// If the guide passes here, plays its keys for as long as they lead where they did. False if it does not.
    pub fn follow_guide(&mut self) -> bool {
        let guide = self.explorer.progress.quest.guide.clone();
        // A guide may pass a place twice, as when it fetches a key, so this takes the pass that comes next.
        let gap_at = |tick: &usize| guide.positions[*tick].distance_to(self.position);
        let ticks = (self.path.guided_to.saturating_sub(GUIDE_WIDTH as usize)..guide.keys.len())
            .skip_while(|tick| gap_at(tick) > 4);
        let pass = ticks.take_while(|tick| gap_at(tick) <= 4);
        let Some(first) = pass.min_by_key(|tick| (gap_at(tick), tick.abs_diff(self.path.guided_to))) else {
            return false;
        };
        for tick in first..guide.keys.len() {
            if self.position.distance_to(guide.positions[tick]) > GUIDE_WIDTH && self.now.world.player().is_some() {
                break;
            }
            self.path.guided_to = tick + 1;
            if self.press(guide.keys[tick]).is_none() && !std::mem::take(&mut self.is_halted) {
                break;
            }
        }
        true
    }

    /// Offers the present world to the archive.
    pub fn look(&mut self) {
        self.ticks_since_look = 0;
        if !self.now.world.time.is_paused && !self.has_fallen() {
            self.explorer.record(&mut self.now, self.position, &mut self.path, &mut self.changes);
        }
    }

    fn has_fallen(&self) -> bool {
        self.position.y > self.now.world.terrain().height() + TILE
    }

    /// Runs a tick. `None` if the world is of no further use.
    fn tick(&mut self, keys: Keys) -> Option<()> {
        let explorer = &mut *self.explorer;
        if explorer.is_cut_short() {
            return None;
        }
        self.path.push(self.held, keys);
        if self.now.world.level_name == explorer.tester.start.world.level_name {
            explorer.touches.before_tick(&mut self.now.world);
        }
        let level_starts = self.now.world.level_starts;
        let verdict = explorer.tester.tick(&mut self.now, keys);
        if self.now.world.level_starts != level_starts {
            self.changes = None;
        }
        explorer.touches.after_tick(&self.now.world, self.now.world.level_starts == level_starts);
        match verdict {
            Verdict::GoOn => return Some(()),
            Verdict::Met => self.explorer.note_finish(&self.now.world, &self.path),
            Verdict::Astray => {}
            Verdict::Failed(error) => _ = self.explorer.error.get_or_insert_with(|| (error, self.path.clone())),
        }
        None
    }

    /// Holds `keys` for a tick. `None` once there is no point in going on, or if the game `is_halted`.
    pub fn press(&mut self, keys: Keys) -> Option<()> {
        let (was_paused, had_player) = (self.now.world.time.is_paused, self.now.world.player().is_some());
        self.is_halted = false;
        self.tick(keys)?;
        let pressed = keys & !std::mem::replace(&mut self.held, keys);
        let (before, position) = (self.position, Position::of_player(&self.now.world));
        let hangs = position.is_some_and(|position| position.support == Support::Hanging);
        self.path.hanging_for = if hangs { self.path.hanging_for + 1 } else { 0 };
        let position = position.map(|position| position.after_hanging(self.path.hanging_for));
        self.position = position.unwrap_or(before);
        let (controls, did_pause) = (&mut self.explorer.tester.controls, self.now.world.time.is_paused && !was_paused);
        if !was_paused {
            controls.note_press(pressed, did_pause);
        }
        if did_pause && controls.opens_a_menu(pressed) || self.has_fallen() && !self.follows_a_fall {
            return None;
        }
        if !self.has_moved && self.position.is_teleported_from(before) {
            self.explorer.progress.archive.shun_the_last_choice();
        }
        self.has_moved |= self.position != before;
        if self.explorer.progress.quest.avoids_teleports && self.position.is_teleported_from(before) {
            return None;
        }
        if did_pause || had_player && position.is_none() {
            self.is_halted = true;
            return None;
        }
        self.ticks_since_look += 1;
        let place = |position: Position| (position.tile(self.explorer.tile_side), position.is_steady());
        if place(self.position) != place(before) || self.ticks_since_look >= TICKS_BETWEEN_LOOKS {
            self.look();
        }
        Some(())
    }
}
