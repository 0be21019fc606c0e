//! What a search is for, and a guess at where in a level that is.

use crate::assets::PLAYER;
use crate::physics::Slot;
use crate::script::{Expectation, Operand, Program, Script};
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
