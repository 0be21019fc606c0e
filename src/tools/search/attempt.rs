//! Plays on from a saved world, and offers the archive the worlds that it passes through.

use super::controls::Keys;
use super::explorer::Explorer;
use super::goal::Verdict;
use super::route::{Path, Position};
use crate::assets::TILE;
use crate::sim::Moment;
use crate::world::World;

/// A player who stays in one place is looked at this often, in ticks.
const TICKS_BETWEEN_LOOKS: u32 = 12;
/// How far the player may stray from a guide, in pixels.
const GUIDE_WIDTH: i32 = 24;

pub struct Attempt<'e, 'a> {
    pub explorer: &'e mut Explorer<'a>,
    pub now: Moment,
    path: Path,
    /// What had changed about the player at the last look.
    recent: Vec<u64>,
    pub held: Keys,
    /// Where the player is, or last was.
    pub position: Position,
    ticks_since_look: u32,
    /// The game is paused, or its player has gone.
    pub is_halted: bool,
    /// Most falls out of the level are cut short, but a game may do something of interest after one.
    follows_a_fall: bool,
}

impl<'e, 'a> Attempt<'e, 'a> {
    pub fn new(explorer: &'e mut Explorer<'a>, world: &World, path: &Path) -> Attempt<'e, 'a> {
        Attempt {
            now: Moment { world: world.clone(), content: explorer.tester.start.content.clone() },
            path: path.clone(),
            recent: Vec::new(),
            held: explorer.tester.controls.keys_of(&world.input),
            position: Position::of_player(world).unwrap_or(Position { is_steady: true, ..Position::default() }),
            ticks_since_look: 0,
            is_halted: false,
            follows_a_fall: explorer.random.decimal() < 0.05,
            explorer,
        }
    }

    /// Plays the guide's keys from one of its ticks on, for as long as they lead where they did.
    pub fn follow_guide(&mut self, first: usize) {
        for tick in first..self.explorer.guide.keys.len() {
            if self.position.distance_to(self.explorer.guide.positions[tick]) > GUIDE_WIDTH
                && self.now.world.player().is_some()
            {
                break;
            }
            if self.press(self.explorer.guide.keys[tick]).is_none() && !std::mem::take(&mut self.is_halted) {
                break;
            }
        }
    }

    pub fn is_at_a_thing(&mut self) -> bool {
        let world = &mut self.now.world;
        let things = world.player().map(|player| world.touching(player, None)).unwrap_or_default();
        things.into_iter().any(|thing| self.explorer.things.contains(&world.entity(thing).kind))
    }

    /// Offers the present world to the archive.
    pub fn look(&mut self) {
        self.ticks_since_look = 0;
        if self.now.world.time.is_paused || self.has_fallen() {
            return;
        }
        self.explorer.record(&mut self.now, self.position, &self.path, &mut self.recent);
    }

    fn has_fallen(&self) -> bool {
        self.position.y > self.now.world.terrain().height() + TILE
    }

    /// Runs a tick. `None` if the world is of no further use.
    fn tick(&mut self, keys: Keys) -> Option<()> {
        let explorer = &mut *self.explorer;
        if explorer.searched() >= explorer.most_ticks {
            return None;
        }
        self.path.push(self.held, keys);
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

    /// Holds `keys` for a tick. `None` once there is no point in going on, or if the game `is_halted`.
    pub fn press(&mut self, keys: Keys) -> Option<()> {
        let (was_paused, had_player) = (self.now.world.time.is_paused, self.now.world.player().is_some());
        self.is_halted = false;
        self.tick(keys)?;
        let pressed = keys & !std::mem::replace(&mut self.held, keys);
        let (before, position) = (self.position, Position::of_player(&self.now.world));
        self.position = position.unwrap_or(before);
        let (controls, did_pause) = (&mut self.explorer.tester.controls, self.now.world.time.is_paused && !was_paused);
        if !was_paused {
            controls.note_press(pressed, did_pause);
        }
        if did_pause && controls.opens_a_menu(pressed) || self.has_fallen() && !self.follows_a_fall {
            return None;
        }
        if did_pause || had_player && position.is_none() {
            self.is_halted = true;
            return None;
        }
        self.ticks_since_look += 1;
        let has_moved = self.position.tile() != before.tile() || self.position.is_steady != before.is_steady;
        if has_moved || self.ticks_since_look >= TICKS_BETWEEN_LOOKS {
            self.look();
        }
        Some(())
    }
}
