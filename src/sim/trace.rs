//! The simulation as JSON lines.

use serde_json::{Map, Value, json};

use crate::script::{Outcome, Program};
use crate::world::{Entity, Name, World};

/// The script's own fields, in order of name.
pub fn fields_json(entity: &Entity) -> Map<String, Value> {
    let mut fields: Map<_, _> =
        entity.fields.iter().map(|(name, value)| (name.as_str().to_owned(), value.to_json())).collect();
    fields.sort_keys();
    fields
}

pub fn check_traced_kinds(program: &Program, kinds: &[String]) -> Outcome<()> {
    let checked = kinds.iter().try_for_each(|kind| program.kind_named(kind).map(drop));
    checked.map_err(|error| error.note("asked for by --trace").into_usage())
}

/// A line for each living entity of those kinds, in order of id.
pub fn trace_lines(world: &World, kinds: &[String]) -> Vec<String> {
    if kinds.is_empty() {
        return Vec::new();
    }
    let traced = world.order().iter().filter(|&&slot| kinds.iter().any(|it| it == world.entity(slot).kind.as_str()));
    let line = |&slot| {
        let (entity, shape) = (world.entity(slot), world.space.body(slot).shape);
        let line = json!({
            "tick": world.tick,
            "id": entity.id,
            "kind": entity.kind.as_str(),
            "state": entity.state.map_or("", Name::as_str),
            "x": shape.x,
            "y": shape.y,
            "xvel": entity.velocity[0],
            "yvel": entity.velocity[1],
            "fields": fields_json(entity),
        });
        line.to_string()
    };
    traced.map(line).collect()
}

pub fn summary_line(world: &World) -> String {
    let hash = format!("{:016x}", world.hash());
    json!({ "ticks": world.tick, "level": *world.level_name, "entities": world.living_count(), "hash": hash })
        .to_string()
}
