//! Measures the player's jump by running its real script on an empty, flat level.

use std::rc::Rc;

use super::constants::number_in;
use crate::content::Content;
use crate::files::Diagnostic;
use crate::script::{Host, Outcome};
use crate::sim::TICKS_PER_SECOND;
use crate::tools::live::flat_run::FlatRun;

/// In ticks: the longest wait to leave the ground, and to land.
const LONGEST_CROUCH: i32 = 30;
const LONGEST_FLIGHT: i32 = 1200;

/// Of the level that the figures are for, in pixels.
pub type TileSize = (i32, i32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Jump {
    /// Of a standing jump, in pixels.
    pub height: i32,
    /// Ticks from take-off until a standing jump is first at its full height.
    pub apex: i32,
    /// From the press until a standing jump is back at its starting height.
    pub ticks: i32,
    /// Covered by a jump from full speed, in pixels.
    pub distance: i32,
}

/// What can be asked of a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JumpFigure {
    Height,
    Apex,
    Distance,
}

impl JumpFigure {
    pub const ALL: [JumpFigure; 3] = [JumpFigure::Height, JumpFigure::Apex, JumpFigure::Distance];

    pub fn name(self) -> &'static str {
        ["height", "apex", "distance"][self as usize]
    }

    /// What it is measured in.
    pub fn unit(self) -> &'static str {
        if self == JumpFigure::Apex { "ticks" } else { "px" }
    }

    /// How many of that make the unit that designers think in: a second or a tile.
    fn large_unit(self, (width, height): TileSize) -> f64 {
        [f64::from(height), TICKS_PER_SECOND as f64, f64::from(width)][self as usize]
    }

    /// Such as "3.1 tiles" or "0.35 s".
    pub fn in_large_units(self, value: i32, tile: TileSize) -> String {
        let large = f64::from(value) / self.large_unit(tile);
        if self == JumpFigure::Apex { format!("{large:.2} s") } else { format!("{large:.1} tiles") }
    }

    /// Reads a typed number: of large units, if there is a `tile`. `None` unless it comes to at least one pixel or tick.
    pub fn parse(self, text: &str, tile: Option<TileSize>) -> Option<i32> {
        let value = number_in(text)? * tile.map_or(1.0, |tile| self.large_unit(tile));
        (0.5..1e6).contains(&value).then_some(value.round() as i32)
    }

    /// Where a drag to `value` stops: at a whole tick, or at the pixel nearest to a tenth of a tile.
    pub fn stop_near(self, value: f64, tile: TileSize) -> i32 {
        let step = if self == JumpFigure::Apex { 1.0 } else { self.large_unit(tile) / 10.0 };
        ((value / step).round() * step).round() as i32
    }
}

impl Jump {
    /// In the order of [`JumpFigure::ALL`].
    pub fn figures(self) -> [i32; 3] {
        [self.height, self.apex, self.distance]
    }

    pub fn get(self, figure: JumpFigure) -> i32 {
        self.figures()[figure as usize]
    }

    /// Measures a jump with `jump` down throughout.
    pub fn held(host: &Host, content: &Rc<Content>) -> Outcome<Jump> {
        Ok(Jump::measure(host, content, [LONGEST_FLIGHT])?[0])
    }

    /// For each length of press.
    fn measure<const N: usize>(host: &Host, content: &Rc<Content>, presses: [i32; N]) -> Outcome<[Jump; N]> {
        let standing = FlatRun::standing(host, content)?;
        let running = standing.clone().at_full_speed()?;
        let mut jumps = [Jump::default(); N];
        for (jump, ticks_held) in jumps.iter_mut().zip(presses) {
            let distance = jump_from(running.clone(), &["right"], ticks_held)?.distance;
            *jump = Jump { distance, ..jump_from(standing.clone(), &[], ticks_held)? };
        }
        Ok(jumps)
    }

    pub fn describe(self, tile: TileSize) -> String {
        let [height, apex, distance] = JumpFigure::ALL.map(|figure| {
            let value = self.get(figure);
            format!("{} {value} {} ({})", figure.name(), figure.unit(), figure.in_large_units(value, tile))
        });
        format!("{height}, {} ticks, {distance}, {apex}", self.ticks)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JumpReport {
    pub held: Jump,
    /// With `jump` down for one tick.
    pub tapped: Jump,
}

impl JumpReport {
    pub fn measure(host: &Host, content: &Rc<Content>) -> Outcome<JumpReport> {
        Jump::measure(host, content, [LONGEST_FLIGHT, 1]).map(|[held, tapped]| JumpReport { held, tapped })
    }

    /// Such as "height 49 → 34 px, 3.1 → 2.1 tiles"; `None` if nothing changed.
    pub fn describe_change(&self, new: &JumpReport, tile: TileSize) -> Option<String> {
        let mut changes = Vec::new();
        let mut compare = |name: &str, old: i32, new: i32, unit: &str| {
            if old != new {
                changes.push(format!("{name}{old} → {new} {unit}"));
            }
        };
        let with_tiles = |old: Jump, new: Jump| {
            let old_tiles = f64::from(old.height) / f64::from(tile.1);
            format!("px, {old_tiles:.1} → {}", JumpFigure::Height.in_large_units(new.height, tile))
        };
        compare("height ", self.held.height, new.held.height, &with_tiles(self.held, new.held));
        compare("apex ", self.held.apex, new.held.apex, "ticks");
        compare("distance ", self.held.distance, new.held.distance, "px");
        compare("", self.held.ticks, new.held.ticks, "ticks");
        if self.held == new.held {
            compare("tapped height ", self.tapped.height, new.tapped.height, &with_tiles(self.tapped, new.tapped));
        }
        (!changes.is_empty()).then(|| changes.join("; "))
    }
}

fn jump_from(mut run: FlatRun, actions: &[&str], ticks_held: i32) -> Outcome<Jump> {
    let (start, _) = run.player()?;
    let mut jump = Jump::default();
    let mut ticks_in_the_air = 0;
    for ticks in 1..=LONGEST_FLIGHT {
        let (shape, _) = run.tick(actions.iter().chain((ticks <= ticks_held).then_some(&"jump")))?;
        let height = start.y - shape.y;
        if height > 0 {
            ticks_in_the_air += 1;
            if height > jump.height {
                jump = Jump { height, apex: ticks_in_the_air, ..Jump::default() };
            }
        } else if jump.height > 0 {
            return Ok(Jump { ticks, distance: shape.x - start.x, ..jump });
        } else if ticks == LONGEST_CROUCH {
            return Ok(jump);
        }
    }
    Err(Diagnostic::error(format!("the player's jump did not land within {LONGEST_FLIGHT} ticks")))
}
