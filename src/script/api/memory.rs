//! Values that outlast a level, and values that outlast the program.

use rhai::Dynamic;

use super::call::Call;
use super::convert::text;
use super::declaration::Access::{Changes, Reads};
use super::declaration::{Declaration, declare};
use crate::files::Diagnostic;
use crate::script::compiled::Outcome;
use crate::world::{MAX_ITEMS, Memory, Stored, World};

pub const MEMORY: &[Declaration] = &[
    declare(
        Changes,
        "remember(name: String, value: ?)",
        "Keeps a value across levels and restarts. It cannot hold entities.",
        |call| keep(call, "remembered", |world| &mut world.memory),
    ),
    declare(
        Reads,
        "recall(name: String, default: ?) -> ?",
        "What was remembered under that name, else `default`.",
        |call| look_up(call, &call.host.world().memory),
    ),
    declare(Changes, "forget_all()", "Forgets all that was remembered.", |call| {
        call.change(|world| world.memory = Memory::new())
    }),
    declare(
        Changes,
        "save(name: String, value: ?)",
        "Like `remember`, but kept after quitting, and apart from it: `forget_all()` spares it.",
        |call| keep(call, "saved", |world| &mut world.saves),
    ),
    declare(Reads, "saved(name: String, default: ?) -> ?", "What was saved under that name, else `default`.", |call| {
        look_up(call, &call.host.world().saves)
    }),
    declare(Changes, "erase_saves()", "Forgets all that was saved.", |call| {
        call.change(|world| world.saves = Memory::new())
    }),
];

fn look_up(call: &Call, memory: &Memory) -> Outcome<Dynamic> {
    Ok(memory.get(call.get(0, text)?.as_str()).map_or_else(|| call.any(1), Stored::to_dynamic))
}

fn keep(call: &Call, kept: &str, memory_of: fn(&mut World) -> &mut Memory) -> Outcome<Dynamic> {
    let name = call.get(0, text)?;
    let refusal = |what: &str| Diagnostic::error(format!("`{}` cannot keep {what}", call.name));
    let value = Stored::new(&call.arguments[1], 0).map_err(|what| refusal(&what))?;
    if value.any_handle(&|_| true) {
        return Err(
            refusal("an entity").help("entities end with their level: remember a position or an id instead".to_owned())
        );
    }
    call.host.admit(value.size())?;
    call.host.spend(name.len() as u64 / 16)?;
    let mut world = call.host.world_mut();
    let memory = memory_of(&mut world);
    match memory.get(name.as_str()) {
        // Left alone, it stays shared with the snapshots, and so is seen at once to be unchanged.
        Some(old) if *old == value => {}
        None if memory.size() >= MAX_ITEMS => {
            return Err(Diagnostic::error(format!("this would be over the limit of 50,000 {kept} names")));
        }
        _ => memory.insert_mut(name.as_str().into(), value),
    }
    Ok(Dynamic::UNIT)
}
