//! The player's real script, run alone on an empty, flat level.

use std::rc::Rc;

use crate::assets::{Level, PLAYER, parse_text_level};
use crate::content::Content;
use crate::files::{Diagnostic, Source};
use crate::physics::Shape;
use crate::script::{Host, Outcome};
use crate::sim::{Moment, start_level};
use crate::world::{Input, Name, World};

const WHILE_MEASURING: &str = "while measuring the jump on an empty level";
/// The size of the empty level, in tiles.
const FLOOR_TILES: usize = 2000;
const FLOOR_DEPTH: usize = 4;
const SKY_TILES: usize = 25;
/// In ticks: the longest wait to stand still or reach full speed.
const LONGEST_RUN_UP: u32 = 600;
/// Ticks with no change that count as steady.
const STEADY: u32 = 10;
/// A run is at full speed once it goes no further in this many ticks than in as many before them.
const STRETCH: u32 = 60;

/// As high as an ordinary level, since a script may go by `level_height()`, and long enough for any run-up.
fn flat_level() -> Outcome<Rc<Level>> {
    thread_local! {
        static FLAT: Outcome<Rc<Level>> = {
            let (sky, floor) = (".\n".repeat(SKY_TILES), format!("{}\n", "#".repeat(FLOOR_TILES)));
            let text = format!("{sky}{}P\n{}", " ".repeat(FLOOR_TILES / 10), floor.repeat(FLOOR_DEPTH));
            let level = parse_text_level(&Source { path: String::new(), text }, &[PLAYER.to_owned()]);
            level.map(Rc::new).map_err(|mut errors| errors.swap_remove(0))
        };
    }
    FLAT.with(Clone::clone)
}

/// The player's `xvel` after a run-up on flat ground.
pub fn full_speed(host: &Host, content: &Rc<Content>) -> Outcome<f64> {
    Ok(FlatRun::standing(host, content)?.steady(&["right"])?.player()?.1)
}

/// The player, alone on the empty level.
#[derive(Clone)]
pub struct FlatRun<'a> {
    host: &'a Host,
    moment: Moment,
}

impl<'a> FlatRun<'a> {
    pub fn standing(host: &'a Host, content: &Rc<Content>) -> Outcome<FlatRun<'a>> {
        content.program.kind_named(PLAYER)?;
        let level = flat_level()?;
        let mut moment = Moment { world: World::new(0), content: content.clone() };
        let start = || start_level(host, "(flat)", &level);
        moment.simulate(host, start).map_err(|error| error.note(WHILE_MEASURING))?;
        FlatRun { host, moment }.steady(&[])
    }

    /// Where it is, and its `xvel`.
    pub fn player(&self) -> Outcome<(Shape, f64)> {
        let world = &self.moment.world;
        let slot =
            world.player().ok_or_else(|| Diagnostic::error("the player did not live through a jump on flat ground"))?;
        Ok((world.space.body(slot).shape, world.entity(slot).velocity[0]))
    }

    pub fn tick<'n>(&mut self, actions: impl IntoIterator<Item = &'n &'n str>) -> Outcome<(Shape, f64)> {
        let input = Input::holding(actions.into_iter().map(|action| Name::new(action)));
        self.moment.tick(self.host, &input, None).0.map_err(|error| error.note(WHILE_MEASURING))?;
        self.player()
    }

    /// Holds `actions` until the height and speed stop changing.
    fn steady(mut self, actions: &[&str]) -> Outcome<FlatRun<'a>> {
        let (mut last, mut unchanged) = (None, 0);
        for _ in 0..LONGEST_RUN_UP {
            let (shape, speed) = self.tick(actions)?;
            unchanged = if last.replace((shape.y, speed)) == Some((shape.y, speed)) { unchanged + 1 } else { 0 };
            if unchanged == STEADY {
                break;
            }
        }
        Ok(self)
    }

    /// Runs right until it gains no more speed. That goes by where it gets to, as a script may keep its speed in any field.
    pub fn at_full_speed(self) -> Outcome<FlatRun<'a>> {
        let stretch_from = |run: &FlatRun<'a>| -> Outcome<(FlatRun<'a>, i32)> {
            let mut next = run.clone();
            (0..STRETCH).try_for_each(|_| next.tick(&["right"]).map(drop))?;
            let distance = next.player()?.0.x - run.player()?.0.x;
            Ok((next, distance))
        };
        let mut run = self.steady(&["right"])?;
        let (mut ahead, mut distance) = stretch_from(&run)?;
        for _ in 0..LONGEST_RUN_UP / STRETCH {
            // Rounding can add a pixel.
            let Some((further, more)) = stretch_from(&ahead).ok().filter(|(_, more)| *more > distance + 1) else {
                break;
            };
            (run, ahead, distance) = (ahead, further, more);
        }
        Ok(run)
    }
}
