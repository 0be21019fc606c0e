//! Measures the player's jump by running its real script on an empty, flat level.

use std::fmt;
use std::rc::Rc;

use crate::assets::{PLAYER, parse_text_level};
use crate::content::Content;
use crate::files::{Diagnostic, Source};
use crate::physics::Shape;
use crate::script::{Host, Outcome};
use crate::sim::{Kept, Moment, start_level};
use crate::world::{Input, Name, World};

const FLOOR_TILES: usize = 2000;
/// In ticks: the longest wait to stand still or reach full speed; to leave the ground; to land.
const LONGEST_RUN_UP: u32 = 600;
const LONGEST_CROUCH: u32 = 30;
const LONGEST_FLIGHT: u32 = 1200;
/// Ticks with no change that count as steady.
const STEADY: u32 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Jump {
    /// Of a standing jump, in pixels.
    pub height: i32,
    /// From the press until a standing jump is back at its starting height.
    pub ticks: u32,
    /// Covered by a jump from full speed, in pixels.
    pub distance: i32,
}

fn tiles(pixels: i32) -> f64 {
    f64::from(pixels) / 16.0
}

impl fmt::Display for Jump {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Jump { height, ticks, distance } = *self;
        let (high, far) = (tiles(height), tiles(distance));
        write!(
            formatter,
            "height {height} px ({high:.1} tiles), {ticks} ticks, distance {distance} px ({far:.1} tiles)"
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JumpFigures {
    pub held: Jump,
    /// With `jump` down for one tick.
    pub tapped: Jump,
}

impl JumpFigures {
    pub fn measure(host: &Host, content: &Rc<Content>) -> Outcome<JumpFigures> {
        let standing = Trial::standing(host, content)?;
        let running = standing.clone().steady(&["right"])?;
        let measure = |ticks_held| -> Outcome<Jump> {
            let distance = running.clone().jump(&["right"], ticks_held)?.distance;
            Ok(Jump { distance, ..standing.clone().jump(&[], ticks_held)? })
        };
        Ok(JumpFigures { held: measure(LONGEST_FLIGHT)?, tapped: measure(1)? })
    }

    /// Such as "height 49 → 34 px, 3.1 → 2.1 tiles"; `None` if nothing changed.
    pub fn describe_change(&self, new: &JumpFigures) -> Option<String> {
        let (old_held, held) = (self.held, new.held);
        let pixels = |name: &str, old, new| {
            (old != new).then(|| format!("{name} {old} → {new} px, {:.1} → {:.1} tiles", tiles(old), tiles(new)))
        };
        let changes: Vec<String> = [
            pixels("height", old_held.height, held.height),
            (old_held.distance != held.distance)
                .then(|| format!("distance {} → {} px", old_held.distance, held.distance)),
            (old_held.ticks != held.ticks).then(|| format!("{} → {} ticks", old_held.ticks, held.ticks)),
            pixels("tapped height", self.tapped.height, new.tapped.height).filter(|_| old_held == held),
        ]
        .into_iter()
        .flatten()
        .collect();
        (!changes.is_empty()).then(|| changes.join("; "))
    }
}

/// The player's `xvel` after a run-up on flat ground.
pub(super) fn full_speed(host: &Host, content: &Rc<Content>) -> Outcome<f64> {
    Ok(Trial::standing(host, content)?.steady(&["right"])?.player()?.1)
}

#[derive(Clone)]
struct Trial<'a> {
    host: &'a Host,
    moment: Moment,
}

impl<'a> Trial<'a> {
    fn standing(host: &'a Host, content: &Rc<Content>) -> Outcome<Trial<'a>> {
        content.program.kind_named(PLAYER)?;
        let text = format!("{}P\n{}", " ".repeat(FLOOR_TILES / 10), "#".repeat(FLOOR_TILES));
        let level = parse_text_level(&Source { path: String::new(), text }, &[PLAYER])
            .map_err(|mut errors| errors.swap_remove(0))?;
        let mut moment = Moment { world: World::new(0), content: content.clone() };
        moment.simulate(host, || start_level(host, "(flat)", &Rc::new(level), Kept::default()))?;
        Trial { host, moment }.steady(&[])
    }

    /// Where it is, and its `xvel`.
    fn player(&self) -> Outcome<(Shape, f64)> {
        let world = &self.moment.world;
        let slot =
            world.player().ok_or_else(|| Diagnostic::error("the player did not live through a jump on flat ground"))?;
        Ok((world.space.body(slot).shape, world.entity(slot).velocity[0]))
    }

    fn tick<'n>(&mut self, actions: impl IntoIterator<Item = &'n &'n str>) -> Outcome<(Shape, f64)> {
        let input = Input::holding(actions.into_iter().map(|action| Name::new(action)));
        self.moment
            .tick(self.host, &input, None)
            .0
            .map_err(|error| error.note("while measuring the jump on an empty level"))?;
        self.player()
    }

    /// Holds `actions` until the height and speed stop changing.
    fn steady(mut self, actions: &[&str]) -> Outcome<Trial<'a>> {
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

    fn jump(mut self, actions: &[&str], ticks_held: u32) -> Outcome<Jump> {
        let (start, _) = self.player()?;
        let mut height = 0;
        for ticks in 1..=LONGEST_FLIGHT {
            let (shape, _) = self.tick(actions.iter().chain((ticks <= ticks_held).then_some(&"jump")))?;
            height = height.max(start.y - shape.y);
            if height > 0 && shape.y >= start.y {
                return Ok(Jump { height, ticks, distance: shape.x - start.x });
            } else if height == 0 && ticks == LONGEST_CROUCH {
                return Ok(Jump::default());
            }
        }
        Err(Diagnostic::error(format!("the player's jump did not land within {LONGEST_FLIGHT} ticks")))
    }
}
