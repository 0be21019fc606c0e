//! What the player can do, found by trying each action on an empty floor: which one jumps, which run, which help in
//! mid-air, and how far all that carries.

use std::ops::Range;
use std::rc::Rc;

use super::controls::{Controls, Keys};
use super::route::Position;
use crate::physics::{MAX_LEVEL_SIDE, Material, Rect, TerrainBuilder};
use crate::script::Host;
use crate::sim::Moment;

/// A number of ticks that no flight lasts.
pub const ALWAYS: usize = 300;
/// In ticks: how long a jump is held, when the direction is let go, and when a second press comes.
const HOLDS: [usize; 4] = [ALWAYS, 2, 7, 14];
const LETTINGS_GO: [usize; 6] = [ALWAYS, 40, 31, 23, 15, 7];
const DELAYS: [usize; 5] = [24, 16, 32, 42, 8];
/// For how many ticks a second press is aimed.
const AIM: usize = 10;
/// In pixels: how far down a flight is followed, and the least that counts as higher or further.
const DEPTH: i32 = 320;
const GAIN: i32 = 4;

/// A fixed way to play a jump. Its ticks count from the take-off.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Plan {
    /// Nothing, for a walk.
    pub press: Keys,
    pub hold: usize,
    /// When the direction is held.
    pub forward: Range<usize>,
    pub second: Option<SecondPress>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SecondPress {
    pub delay: usize,
    pub action: Keys,
    /// Up, or nothing.
    pub aim: Keys,
    /// Whether it is aimed forward too.
    pub leans: bool,
}

impl Plan {
    pub fn held(press: Keys, let_go: usize) -> Plan {
        Plan { press, hold: ALWAYS, forward: 0..let_go, second: None }
    }

    pub fn keys_at(&self, tick: usize, controls: &Controls, dir: i32) -> Keys {
        let forward = if self.forward.contains(&tick) { controls.toward(dir) } else { 0 };
        let keys = controls.run | forward | if tick < self.hold { self.press } else { 0 };
        match self.second {
            Some(SecondPress { delay, action, .. }) if tick + 2 >= delay && tick < delay => keys & !action,
            Some(SecondPress { delay, action, aim, leans }) if (delay..delay + AIM).contains(&tick) => {
                action | aim | if leans { keys } else { keys & !forward }
            }
            Some(SecondPress { delay, action, .. }) if tick > delay => keys | action,
            _ => keys,
        }
    }
}

#[derive(Default)]
pub struct Abilities {
    /// From a run. The plainest comes first, and no two fly alike.
    pub plans: Vec<Plan>,
    /// In pixels: how far the player slides after letting go at full speed, and how far it runs in a second.
    pub slide: i32,
    pub speed: i32,
    /// Of each flight, from its take-off.
    feet: Vec<(i32, i32)>,
}

impl Abilities {
    /// Also tells `controls` which action jumps, and which run.
    pub fn learn(host: &Host, controls: &mut Controls, now: &Moment) -> Abilities {
        let mut gym = Gym { host, controls, met_a_runaway: false };
        gym.standing(now).map(|standing| gym.learn(&standing)).unwrap_or_default()
    }

    /// Whether a jump might get from one place for feet to the other. It knows nothing of walls.
    pub fn might_reach(&self, from: Rect, to: Rect) -> bool {
        /// In pixels, for the player's width and for a jump just after the ledge.
        const SLACK: i32 = 32;
        let (gap, drop) = ((to.left - from.right).max(from.left - to.right), to.bottom - from.top);
        let gets_there = |&(x, y): &(i32, i32)| x + SLACK + (drop - DEPTH).max(0) >= gap && y - GAIN <= drop;
        self.feet.iter().any(gets_there)
    }
}

struct Gym<'a> {
    host: &'a Host,
    controls: &'a mut Controls,
    /// It would take a second in every try.
    met_a_runaway: bool,
}

impl Gym<'_> {
    /// The world with a floor in place of its terrain, and the player on that, far from everything else.
    fn standing(&mut self, now: &Moment) -> Option<Moment> {
        let (mut now, floor) = (now.clone(), now.world.terrain().height().max(DEPTH));
        let mut terrain = TerrainBuilder::new(MAX_LEVEL_SIDE, floor + 2 * DEPTH);
        terrain.fill(Rect::new(0, floor, EDGE - 1, floor), Material::Wall);
        now.world.space.swap_terrain(Rc::new(terrain.build()), |_| (0, 0));
        put_player_at(&mut now, (EDGE - 4096, floor))?;
        self.hold(&mut now, 0, 60).last().filter(|position| position.is_on_ground())?;
        Some(now)
    }

    /// Where the player is after each tick, for as long as there is one and it has not fallen far.
    fn play(&mut self, now: &mut Moment, ticks: usize, keys_at: impl Fn(&Controls, usize) -> Keys) -> Vec<Position> {
        let lowest = now.world.terrain().height() - DEPTH;
        let ticks = if self.met_a_runaway { 0 } else { ticks };
        let play_one = |tick| {
            let keys = keys_at(self.controls, tick);
            let (result, _) = now.tick(self.host, self.controls.input(keys), None);
            result.inspect_err(|error| self.met_a_runaway |= error.is_over_limit()).ok()?;
            Position::of_player(&now.world).filter(|position| position.y <= lowest && !now.world.time.is_paused)
        };
        (0..ticks).map_while(play_one).collect()
    }

    fn hold(&mut self, now: &mut Moment, keys: Keys, ticks: usize) -> Vec<Position> {
        self.play(now, ticks, |_, _| keys)
    }

    fn learn(&mut self, standing: &Moment) -> Abilities {
        let (right, up) = (self.controls.right, self.controls.up);
        let actions = [self.controls.buttons.clone(), vec![up, self.controls.down]].concat();
        let floor = Position::of_player(&standing.world).unwrap_or_default().y;
        let mut rise_of = |action| self.hold(&mut standing.clone(), action, 30).iter().map(|it| floor - it.y).max();
        let rising: Vec<Keys> = actions.iter().copied().filter(|&action| rise_of(action) >= Some(GAIN)).collect();
        if let Some(&first) = rising.first().filter(|_| !rising.contains(&self.controls.jump)) {
            self.controls.jump = first;
        }
        let mut speed_with = |action| match &self.hold(&mut standing.clone(), right | action, 120)[..] {
            [.., last] if !last.is_on_ground() => 0,
            path => path.get(119).map_or(0, |last| last.x - path[89].x),
        };
        let walking = speed_with(0);
        self.controls.run = actions.iter().filter(|&&action| speed_with(action) > walking + GAIN).sum();

        let (mut running, jump, run) = (standing.clone(), self.controls.jump, self.controls.run);
        let [before, x] =
            [60; 2].map(|ticks| self.hold(&mut running, right | run, ticks).last().map_or(0, |last| last.x));
        let slide = self.hold(&mut running.clone(), 0, 90).last().map_or(0, |last| last.x - x);
        put_player_at(&mut running, (EDGE - 1, floor));
        let mut fly = |plan: &Plan| {
            let path = self.play(&mut running.clone(), ALWAYS, |controls, tick| plan.keys_at(tick, controls, 1));
            Vec::from_iter(path.iter().map(|position| (position.x - EDGE, position.y - floor)))
        };

        let jumps =
            HOLDS.into_iter().flat_map(|hold| LETTINGS_GO.map(|let_go| Plan { hold, ..Plan::held(jump, let_go) }));
        let mut plans: Vec<Plan> = jumps.collect();
        let (walk, leap) = (fly(&Plan::held(0, ALWAYS)), fly(&plans[0]));
        let mut seen = vec![leap.clone()];
        for action in actions.into_iter().filter(|&action| action & !run != 0) {
            if action != jump && does_more(&fly(&Plan::held(action, ALWAYS)), &walk) {
                plans.extend([ALWAYS, 20].map(|let_go| Plan::held(action, let_go)));
            }
            for (aim, leans) in [(0, true), (up, true), (up, false)] {
                let with = |delay, let_go| Plan {
                    second: Some(SecondPress { delay, action, aim, leans }),
                    ..Plan::held(jump, let_go)
                };
                let (path, aim_alone) = (fly(&with(DELAYS[0], ALWAYS)), action == aim);
                if !aim_alone && seen.iter().all(|other| does_more(&path, other)) {
                    seen.push(path);
                    plans.extend(
                        [ALWAYS, 2 * AIM, 4 * AIM]
                            .into_iter()
                            .flat_map(|more| DELAYS.map(|delay| with(delay, delay + more))),
                    );
                }
            }
        }
        let mut paths = Vec::new();
        plans.retain(|plan| {
            let path = fly(plan);
            !paths.contains(&path) && {
                paths.push(path);
                true
            }
        });
        // Only a foot that no other is both further and higher than bears on what can be reached.
        let mut feet = paths.concat();
        feet.sort_unstable_by_key(|&(x, y)| (-x, y));
        feet.dedup_by(|(_, y), (_, highest)| y >= highest);
        Abilities { plans, slide, speed: x - before, feet }
    }
}

/// Where the floor ends.
const EDGE: i32 = MAX_LEVEL_SIDE - 4096;

/// Whether one path gets somewhere that is higher or further than the other does.
fn does_more(path: &[(i32, i32)], other: &[(i32, i32)]) -> bool {
    path.iter().any(|(x, y)| other.iter().all(|(other_x, other_y)| *x > other_x + GAIN || *y < other_y - GAIN))
}

pub fn put_player_at(now: &mut Moment, (x, y): (i32, i32)) -> Option<()> {
    let player = now.world.player()?;
    let from = now.world.space.body(player).shape;
    now.world.space.teleport_by(player, (x - from.x, y - from.y));
    Some(())
}
