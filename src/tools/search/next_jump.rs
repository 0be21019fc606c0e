//! The window of the next jump on a paused game's trail, worked out a little in each frame.

use std::time::{Duration, Instant};

use super::abilities::{ALWAYS, Abilities, Plan};
use super::flight::{EASY, Pilot, Run, Try};
use super::footing::{FootingId, Footings};
use super::goal::Goal;
use super::route::Position;
use super::survey::Survey;
use super::tester::Tester;
use crate::script::Host;
use crate::sim::Moment;
use crate::world::Input;

/// How much of the trail to look at, in ticks.
const MOST_TICKS: usize = 300;
/// A landing this many pixels below the take-off is the bottom of a pit.
const FALL: i32 = 24;
/// In a level where a try takes longer, measuring would make the window stutter.
const SLOWEST_TRY: Duration = Duration::from_millis(250);

pub struct NextJump {
    /// Where the trail takes off.
    pub foot: (i32, i32),
    /// In ticks, once it is known.
    pub window: Option<usize>,
    start: Moment,
    footings: Footings,
    /// `None` once it has ended.
    run: Option<Run>,
    /// With what the trail holds as it takes off, but for the direction.
    plan: Plan,
    /// Where the trail lands, unless it misses. Then any other footing will do.
    target: Option<FootingId>,
    /// For each tick of the run so far.
    works: Vec<bool>,
}

impl NextJump {
    /// `None` if `inputs` hold no jump from the ground.
    pub fn on_trail(host: &Host, start: &Moment, inputs: &[Input]) -> Option<NextJump> {
        let (began, mut now, mut inputs) = (Instant::now(), start.clone(), inputs.iter().take(MOST_TICKS));
        let mut play = |now: &mut Moment| {
            now.tick(host, inputs.next().filter(|_| began.elapsed() < SLOWEST_TRY)?, None).0.ok()?;
            Position::of_player(&now.world)
        };
        // The run-up begins where the player last came to the ground.
        let mut stand = Position::of_player(&now.world).filter(|it| it.is_on_ground()).map(|it| (now.clone(), it));
        let (start, takeoff) = loop {
            let position = play(&mut now)?;
            match &mut stand {
                Some(stand) if !position.is_on_ground() && position.y < stand.1.y => break stand.clone(),
                Some((_, last)) if position.is_on_ground() && last.y.abs_diff(position.y) <= 4 => *last = position,
                _ if position.is_on_ground() => stand = Some((now.clone(), position)),
                _ => {}
            }
        };
        let mut tester = tester_for(host, &start);
        let held = tester.controls.keys_of(&now.world.input) & !(tester.controls.left | tester.controls.right);
        let mut end = takeoff;
        while let Some(position) = play(&mut now).filter(|position| !position.is_teleported_from(end) || end == takeoff)
        {
            end = position;
            if position.is_on_ground() {
                break;
            }
        }
        let mut footings = Footings::new(&start.world, &Survey::default());
        let (from, dir) = (footings.under(&start.world, takeoff)?, if end.x < takeoff.x { -1 } else { 1 });
        let target = footings.under(&start.world, end).filter(|&to| to != from && end.y <= takeoff.y + FALL);
        // Whatever was held before the take-off too is for running.
        tester.controls.run = tester.controls.keys_of(&start.world.input) & held & !tester.controls.jump;
        let plan = Plan::held(held, ALWAYS);
        let mut pilot = Pilot { tester: &mut tester, footings, abilities: Abilities::default() };
        let back = pilot.run(Try::new(start.clone()), from, (pilot.forward(-dir), -dir), EASY);
        let far_end = pilot.stop_at_the_end(&back).unwrap_or(Try::new(start.clone()));
        let run = pilot.run(far_end, from, (pilot.forward(dir), dir), MOST_TICKS + 2 * EASY);
        let footings = pilot.footings;
        (held != 0).then(|| NextJump {
            foot: takeoff.foot(),
            window: None,
            start,
            footings,
            run: Some(run),
            plan,
            target,
            works: Vec::new(),
        })
    }

    /// Measures for about that long.
    pub fn advance(&mut self, host: &Host, time: Duration) {
        let (began, mut tester) = (Instant::now(), tester_for(host, &self.start));
        let Some(run) = &self.run else { return };
        let mut pilot = Pilot {
            tester: &mut tester,
            footings: std::mem::take(&mut self.footings),
            abilities: Abilities::default(),
        };
        // From the end of the run, where the jumps that work are.
        while let Some(tick) = run.positions.len().checked_sub(self.works.len() + 1).filter(|_| began.elapsed() < time)
        {
            let it = pilot.try_at(run, tick);
            let is_good = |footing, y| self.target.map_or(y <= self.foot.1 + FALL, |target| footing == target);
            let landing = pilot.fly(it, run.from, run.dir, &self.plan);
            self.works.push(landing.is_some_and(|landing| is_good(landing.footing, landing.on.position.y)));
        }
        self.footings = pilot.footings;
        let is_against_a_wall = run.ends_at_a_wall && self.works.first() == Some(&true);
        let widest = self.works.split(|works| !works).map(<[bool]>::len).max().unwrap_or(0);
        let is_past_it = widest > 0 && self.works.last() == Some(&false) || self.works.len() >= 3 * EASY;
        if is_against_a_wall || widest >= EASY || is_past_it || self.works.len() == run.positions.len() {
            (self.window, self.run) = (Some(if is_against_a_wall { EASY } else { widest }), None);
        } else if began.elapsed() > SLOWEST_TRY {
            (self.window, self.run) = (None, None);
        }
    }
}

fn tester_for<'a>(host: &'a Host, start: &Moment) -> Tester<'a> {
    Tester::new(host, start, Goal::Leave { to: None }, &[])
}
