//! What a search is for: a guess at where in a level that is, and a test of it after each tick.

use super::controls::{Controls, Keys};
use super::route::{Position, Route};
use crate::assets::PLAYER;
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::script::{Expectation, Host, Mode, Operand, Program, Script};
use crate::sim::Moment;
use crate::world::{Name, Stored, World};

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// To start that level, or any other, straight from the first.
    Leave { to: Option<&'a str> },
    /// To make it true, in any level.
    Make(&'a Expectation),
}

impl Goal<'_> {
    /// The entities to head for. They only order the search, so a wrong guess costs time and nothing else.
    pub fn targets(self, world: &World, program: &Program) -> Vec<Slot> {
        match self {
            Goal::Leave { to } => exits(world, program, to),
            Goal::Make(expression) => {
                let calls = &expression.script.top_level_outline.calls;
                if calls.iter().any(|call| call.name == "level_name") {
                    return exits(world, program, None);
                }
                let named = calls.iter().flat_map(|call| &call.arguments).filter_map(|argument| match argument {
                    Operand::Text(text, _) if text != PLAYER => Name::existing(text),
                    _ => None,
                });
                named.flat_map(|kind| world.of_kind(kind)).collect()
            }
        }
    }
}

/// Those with a property or field that names the next level, or else those whose script loads one.
fn exits(world: &World, program: &Program, to: Option<&str>) -> Vec<Slot> {
    let names_the_level = |value: &Stored| {
        let Stored::Plain(value) = value else { return false };
        let Ok(name) = value.as_immutable_string_ref() else { return false };
        let is_another = **name != *world.level_name && program.levels.names().any(|level| *name == level);
        is_another && to.is_none_or(|to| *name == to)
    };
    let (mut naming, mut loading) = (Vec::new(), Vec::new());
    for kind in program.kinds.iter().filter(|kind| kind.name.as_str() != PLAYER) {
        let is_exit = loads_a_level(&kind.script) && reacts_to_player(program, kind.name);
        for slot in world.of_kind(kind.name) {
            let entity = world.entity(slot);
            let props = entity.birth.props.iter().map(|(_, value)| value);
            if props.chain(entity.fields.iter().map(|(_, value)| value)).any(names_the_level) {
                naming.push(slot);
            } else if is_exit {
                loading.push(slot);
            }
        }
    }
    if naming.is_empty() { loading } else { naming }
}

fn loads_a_level(script: &Script) -> bool {
    script.outlines().flat_map(|outline| &outline.calls).any(|call| call.name == "load_level")
}

/// Whether a touch between the player and that kind runs any code.
pub fn reacts_to_player(program: &Program, kind: Name) -> bool {
    let feels = |one: Name, other: Name| {
        let Some(script) = program.kind(one).map(|kind| &kind.script) else { return false };
        let mut calls = script.outlines().flat_map(|outline| &outline.calls);
        let is_other = |argument: &Operand| matches!(argument, Operand::Text(text, _) if text == other.as_str());
        script.hooks.touches.iter().any(|(name, _)| *name == other)
            || calls.any(|call| call.name == "touching" && call.arguments.iter().any(is_other))
    };
    let player = Name::new(PLAYER);
    let feels_all = program.kind(kind).is_some_and(|kind| kind.script.hooks.touch.is_some());
    // The player's own `touch` hook meets every kind, and tells them apart by name.
    let is_named_by_player = program.kind(player).is_some_and(|player| {
        player.script.hooks.touch.is_some() && player.script.source.text.contains(&format!("\"{kind}\""))
    });
    kind != player && (feels_all || is_named_by_player || feels(kind, player) || feels(player, kind))
}

pub enum Verdict {
    GoOn,
    Met,
    /// It quit, or left for a level that does not count.
    Astray,
    Failed(Diagnostic),
}

/// Runs ticks for a search: counts them, and tests the goal after each.
pub struct Tester<'a> {
    host: &'a Host,
    pub start: Moment,
    pub goal: Goal<'a>,
    pub controls: Controls,
    pub ticks: u64,
    /// Why the goal's expression failed, for as long as it has failed in every state.
    pub expression_error: Option<Diagnostic>,
    has_expression_worked: bool,
}

impl<'a> Tester<'a> {
    pub fn new(host: &'a Host, start: &Moment, goal: Goal<'a>) -> Tester<'a> {
        let (start, controls) = (start.clone(), Controls::new(&start.content));
        Tester { host, start, goal, controls, ticks: 0, expression_error: None, has_expression_worked: false }
    }

    pub fn tick(&mut self, now: &mut Moment, keys: Keys) -> Verdict {
        self.ticks += 1;
        match now.tick(self.host, self.controls.input(keys), None) {
            (Ok(()), effects) => match self.judge(now) {
                Verdict::GoOn if effects.quits => Verdict::Astray,
                verdict => verdict,
            },
            (Err(error), _) => Verdict::Failed(error),
        }
    }

    pub fn judge(&mut self, now: &mut Moment) -> Verdict {
        let level = &now.world.level_name;
        let expression = match self.goal {
            Goal::Leave { .. } if *level == self.start.world.level_name => return Verdict::GoOn,
            Goal::Leave { to } if to.is_none_or(|to| to == &**level) => return Verdict::Met,
            Goal::Leave { .. } => return Verdict::Astray,
            Goal::Make(expression) => expression,
        };
        let host = self.host;
        match host.run(&mut now.world, &now.content.program, Mode::Inspect, || expression.is_true(host)).0 {
            Ok(is_true) => {
                self.has_expression_worked = true;
                self.expression_error = None;
                return if is_true { Verdict::Met } else { Verdict::GoOn };
            }
            Err(error) if !self.has_expression_worked => _ = self.expression_error.get_or_insert(error),
            Err(_) => {}
        }
        Verdict::GoOn
    }

    /// Plays `keys` from the start. These ticks are not counted, as they search for nothing.
    pub fn route_of(&mut self, keys: Vec<Keys>) -> Route {
        let (mut now, mut positions, mut position) = (self.start.clone(), Vec::new(), Position::default());
        for &held in &keys {
            position = Position::of_player(&now.world).unwrap_or(position);
            positions.push(position);
            _ = now.tick(self.host, self.controls.input(held), None);
        }
        Route { keys, positions, last_level: now.world.level_name.to_string() }
    }
}
