//! Plays one try: a run along a footing, a jump by a plan, and a stop.

use super::abilities::{ALWAYS, Abilities, Plan};
use super::controls::Keys;
use super::footing::{Footing, FootingId, Footings};
use super::route::{Path, Position, Support};
use super::tester::{Tester, Verdict};
use crate::physics::Rect;
use crate::sim::Moment;

/// A window of this many ticks asks for no timing.
pub const EASY: usize = 60;
/// Stands for the end of the level, in place of a footing.
pub const GOAL: FootingId = usize::MAX;
/// For how many ticks after a ledge a jump may still work.
const LONGEST_COYOTE: usize = 12;
/// A run keeps a world for every so many ticks.
const SPACING: usize = 4;

#[derive(Clone)]
pub struct Try {
    pub now: Moment,
    pub position: Position,
    /// The keys that have led here.
    pub path: Path,
    /// For how many ticks it has not moved.
    still_for: usize,
}

impl Try {
    pub fn new(now: Moment) -> Try {
        Try { position: Position::of_player(&now.world).unwrap_or_default(), now, path: Path::default(), still_for: 0 }
    }

    /// From the middle of any platform that it is on.
    fn foot(&self) -> (i32, i32) {
        let world = &self.now.world;
        let carrier = world
            .player()
            .filter(|_| matches!(self.position.support, Support::Platform(_)))
            .and_then(|slot| world.space.carrier(slot));
        carrier.map_or(self.position.foot(), |slot| (self.position.x - world.space.body(slot).shape.x, 0))
    }
}

/// Why a try cannot go on.
#[derive(PartialEq)]
enum End {
    Goal,
    Lost,
}

/// The same keys held for a while, from each tick of which a jump can be tried.
#[derive(Clone)]
pub struct Run {
    pub from: FootingId,
    pub dir: i32,
    keys: Keys,
    saved: Vec<Try>,
    /// Before each tick that a jump can start on.
    pub positions: Vec<Position>,
    /// It ends against a wall, and could go on so for ever.
    pub ends_at_a_wall: bool,
}

pub struct Landing {
    pub footing: FootingId,
    pub on: Try,
    pub ticks: usize,
    /// It went where a crusher or the like goes, or ended on a lift, so it depends on when it began.
    pub was_lucky: bool,
}

pub struct Pilot<'t, 'a> {
    pub tester: &'t mut Tester<'a>,
    pub footings: Footings,
    pub abilities: Abilities,
}

impl Pilot<'_, '_> {
    fn press(&mut self, it: &mut Try, keys: Keys) -> Result<(), End> {
        let (before, foot, level_starts) = (it.position, it.foot(), it.now.world.level_starts);
        it.path.push(0, keys);
        match self.tester.tick(&mut it.now, keys) {
            Verdict::GoOn if it.now.world.level_starts == level_starts => {}
            Verdict::Met => return Err(End::Goal),
            _ => return Err(End::Lost),
        }
        // An exit may take the player away before its fade.
        it.position = Position::of_player(&it.now.world).unwrap_or(Position { support: Support::Nothing, ..before });
        it.still_for = if it.foot() == foot { it.still_for + 1 } else { 0 };
        let has_fallen = it.position.y > it.now.world.terrain().height() + 2 * EASY as i32;
        if has_fallen || it.position.is_teleported_from(before) { Err(End::Lost) } else { Ok(()) }
    }

    fn footing_of(&mut self, it: &Try) -> Option<FootingId> {
        self.footings.under(&it.now.world, it.position)
    }

    pub fn forward(&self, dir: i32) -> Keys {
        self.tester.controls.toward(dir) | self.tester.controls.run
    }

    /// Holds `keys` for at most that many ticks, until it has left the footing or is stopped. With none, it waits.
    pub fn run(&mut self, mut it: Try, from: FootingId, (keys, dir): (Keys, i32), ticks: usize) -> Run {
        let mut run = Run { from, dir, keys, saved: Vec::new(), positions: Vec::new(), ends_at_a_wall: false };
        let mut off_for = 0;
        it.still_for = 0;
        while run.positions.len() < ticks && off_for <= LONGEST_COYOTE && !run.ends_at_a_wall {
            run.saved.extend(run.positions.len().is_multiple_of(SPACING).then(|| it.clone()));
            run.positions.push(it.position);
            let x = it.position.x;
            let has_ended = self.press(&mut it, keys).is_err();
            // What it would push stays where it is.
            if has_ended || self.footings.is_in_an_obstacle(it.position) && (it.position.x - x) * dir > 0 {
                break;
            }
            off_for = match self.footing_of(&it) {
                Some(footing) if footing == from => 0,
                _ if it.position.is_on_ground() && !self.footings.is_in_an_obstacle(it.position) => break,
                _ => off_for + 1,
            };
            run.ends_at_a_wall = keys != 0 && it.still_for > LONGEST_COYOTE;
        }
        run
    }

    /// As it is before that tick of the run.
    pub fn try_at(&mut self, run: &Run, tick: usize) -> Try {
        let mut it = run.saved[tick / SPACING].clone();
        (0..tick % SPACING).for_each(|_| _ = self.press(&mut it, run.keys));
        it
    }

    /// Plays a plan until it gets to another footing. `None` if it never does.
    pub fn fly(&mut self, mut it: Try, from: FootingId, dir: i32, plan: &Plan) -> Option<Landing> {
        let (mut has_flown, mut was_lucky, mut lead) = (false, false, 0);
        it.still_for = 0;
        for tick in 0..ALWAYS {
            let keys = plan.keys_at(tick, &self.tester.controls, dir);
            match self.press(&mut it, keys) {
                Ok(()) => {}
                Err(End::Goal) => return Some(Landing { footing: GOAL, on: it, ticks: tick, was_lucky }),
                Err(End::Lost) => return None,
            }
            was_lucky |= self.footings.is_crossed(Rect::pixel(it.position.x, it.position.y));
            match self.footing_of(&it) {
                Some(footing) if footing != from => {
                    return Some(Landing {
                        footing,
                        on: it,
                        ticks: tick,
                        was_lucky: was_lucky || self.footings.all[footing].moves,
                    });
                }
                // A walk is held up for as long as an exit's fade may take.
                Some(_) if plan.press == 0 && plan.forward.contains(&tick) && it.still_for < 2 * EASY => {}
                Some(_) if has_flown || it.still_for > LONGEST_COYOTE || lead > 2 * LONGEST_COYOTE => return None,
                Some(_) => lead += 1,
                None if it.position.is_on_ground() && self.footings.is_in_an_obstacle(it.position) => return None,
                None => has_flown = true,
            }
        }
        None
    }

    /// Where a plan has the player after that many ticks.
    pub fn foot_after(&mut self, it: &mut Try, dir: i32, plan: &Plan, ticks: usize) -> (i32, i32) {
        (0..ticks).for_each(|tick| _ = self.press(it, plan.keys_at(tick, &self.tester.controls, dir)));
        it.position.foot()
    }

    pub fn can_stop(&mut self, landing: &Landing, dir: i32) -> bool {
        let Some(Footing { area, .. }) = self.footings.all.get(landing.footing) else { return true };
        let Position { x, support, .. } = landing.on.position;
        let room = if dir < 0 { x - area.left } else { area.right - x };
        support == Support::Terrain && area.height() == 1 && room > self.abilities.slide
            || self.stop(&landing.on, landing.footing, dir).is_some()
    }

    /// Stands still on that footing, by letting go or else by pulling back. `None` if neither keeps it there.
    pub fn stop(&mut self, it: &Try, footing: FootingId, dir: i32) -> Option<Try> {
        [0, self.tester.controls.toward(-dir)].into_iter().find_map(|mut keys| {
            let mut it = Try { still_for: 0, ..it.clone() };
            // A belt never lets it rest.
            for _ in 0..if keys == 0 { 2 * EASY } else { EASY } {
                let x = it.position.x;
                match self.press(&mut it, keys) {
                    Err(end) => return (end == End::Goal).then_some(it),
                    Ok(()) if self.footing_of(&it) != Some(footing) => return None,
                    Ok(()) if it.still_for >= SPACING => break,
                    Ok(()) if (it.position.x - x) * dir <= 0 => keys = 0,
                    Ok(()) => {}
                }
            }
            Some(it)
        })
    }

    /// Standing as far along a run as it can stop.
    pub fn stop_at_the_end(&mut self, run: &Run) -> Option<Try> {
        let mut stop_from = |tick| {
            let it = self.try_at(run, tick);
            self.stop(&it, run.from, run.dir)
        };
        let (mut stopped, mut low, mut high) = (None, 0, run.positions.len());
        while low < high {
            // Most runs that end at a wall need only one try.
            let tick = if high == run.positions.len() { high - 1 } else { low.midpoint(high) };
            match stop_from(tick) {
                Some(it) => (stopped, low) = (Some(it), tick + 1),
                None => high = tick,
            }
        }
        stopped
    }
}
