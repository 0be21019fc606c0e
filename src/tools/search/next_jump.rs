//! The window of the next jump on a paused game's trail, worked out a little in each frame.

use std::time::{Duration, Instant};

use super::crossings::{FALL, SHORT_HOLD_UP};
use super::footing::Passage;
use super::goal::Goal;
use super::route::Position;
use super::sweep::{Beyond, Plan, Sweep, Target, Try};
use super::tester::Tester;
use super::windows::RUN_LENGTHS;
use crate::script::Host;
use crate::sim::Moment;
use crate::world::Input;

/// How much of the trail to look at, in ticks.
const MOST_TICKS: usize = 300;
/// A jump this many pixels before a footing's end is taken to be a try at what lies beyond.
const REACH: i32 = 160;
/// In a level where a try takes longer, measuring would make the window stutter.
const SLOWEST_TRY: Duration = Duration::from_millis(250);

pub struct NextJump {
    /// Where the trail takes off.
    pub foot: (i32, i32),
    /// In ticks, once it is known.
    pub window: Option<usize>,
    start: Moment,
    target: Target,
    /// `None` once it has ended.
    sweep: Option<Sweep>,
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
            let has_jumped = now.world.input.holds("jump") && !position.is_on_ground();
            match &mut stand {
                Some(stand) if has_jumped && position.y < stand.1.y => break stand.clone(),
                Some((_, last)) if position.is_on_ground() && last.y.abs_diff(position.y) <= 4 => *last = position,
                _ if position.is_on_ground() => stand = Some((now.clone(), position)),
                _ => {}
            }
        };
        let mut end = takeoff;
        while let Some(position) = play(&mut now).filter(|position| !position.is_teleported_from(end) || end == takeoff)
        {
            end = position;
            if position.is_on_ground() {
                break;
            }
        }
        let passage = Passage::between(takeoff, end, true, &start.world);
        let has_crossed = end.is_on_ground() && passage.from != passage.to && end.y <= takeoff.y + FALL;
        let edge = passage.from.ends().map_or(takeoff.x, |(left, right)| if passage.dir < 0 { left } else { right });
        let (x, beyond) = match (edge - takeoff.x).abs() {
            ..REACH if !has_crossed => (edge, Beyond::Any),
            _ => (end.x, Beyond::These(Vec::new())),
        };
        let target = Target { passage, x, beyond, lowest: takeoff.y + FALL, patience: SHORT_HOLD_UP };

        let mut tester = tester_for(host, &start);
        let forward = tester.controls.toward(target.passage.dir);
        let back_off = Try::new(start.clone()).back_off(&mut tester, &target, takeoff.x);
        let plan =
            Plan { stretches: vec![back_off, (forward, 0)], last: forward | tester.controls.jump, steers: false };
        let sweep = Sweep::new(&mut tester, &target, &start, (&plan, 1), (2, RUN_LENGTHS + MOST_TICKS));
        Some(NextJump { foot: takeoff.foot(), window: None, start, target, sweep: Some(sweep) })
    }

    /// Measures for about that long.
    pub fn advance(&mut self, host: &Host, time: Duration) {
        let began = Instant::now();
        let Some(sweep) = &mut self.sweep else { return };
        let mut tester = tester_for(host, &self.start);
        let mut goes_on = true;
        while goes_on && began.elapsed() < time {
            goes_on = sweep.advance(&mut tester, &self.target);
        }
        if !goes_on || began.elapsed() > SLOWEST_TRY {
            self.window = self.sweep.take().filter(|_| !goes_on).map(|sweep| sweep.window().len());
        }
    }
}

fn tester_for<'a>(host: &'a Host, start: &Moment) -> Tester<'a> {
    Tester::new(host, start, Goal::Leave { to: None }, &[])
}
