//! The parts of a script that the engine runs itself: uses of fields, items and constants, and calls of the API.
//!
//! Left to Rhai, `this.grid[i] += 1` would copy the grid twice, and `list.push(x)` would count the list.
//! `tests/suite/plain_rhai.rs` holds them to what plain Rhai does.

mod items;
mod walk;

use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult, ImmutableString, Position};

use self::walk::ChainShortcut;
use super::api::Overload;
use super::explain::{as_caught, error_at, past_every_catch};
use super::host::Host;
use super::internals::{Chain, Code, Context, Function, RhaiResult, RunsShortcuts, Shortcuts};
use crate::world::Handle;

pub enum Shortcut {
    Chain(Box<ChainShortcut>),
    Call(Overload, Position),
    /// A function's body, when Rhai calls it as a helper.
    Helper {
        function: Rc<Function>,
        file: ImmutableString,
        has_a_methods_name: bool,
    },
    /// The block after a `try`.
    Attempt {
        block: Code,
        file: ImmutableString,
    },
}

pub struct ShortcutMaker<'a> {
    /// It is asked only what Rhai's own library holds, which is the same for all hosts.
    pub host: &'a Host,
    /// The script's path.
    pub file: ImmutableString,
}

impl ShortcutMaker<'_> {
    pub fn helper(&self, function: &Rc<Function>) -> Shortcut {
        let has_a_methods_name = self.host.rhai_takes(&function.name, function.parameters.len() + 1);
        Shortcut::Helper { function: function.clone(), file: self.file.clone(), has_a_methods_name }
    }
}

impl Shortcuts for ShortcutMaker<'_> {
    type Shortcut = Shortcut;

    fn chain(&self, chain: Chain) -> Shortcut {
        Shortcut::Chain(ChainShortcut::new(chain, self.file.clone()).into())
    }

    fn is_about_an_item(&self, name: &str) -> bool {
        walk::ITEM_METHODS.contains(&name)
    }

    fn is_rhais(&self, name: &str) -> bool {
        self.host.rhai_functions.contains_key(name)
    }

    fn call(&self, name: &str, arguments: usize, position: Position) -> Option<Shortcut> {
        let overload = Overload::of(name, arguments).filter(|_| !self.host.rhai_takes(name, arguments))?;
        Some(Shortcut::Call(overload, position))
    }

    fn attempt(&self, block: Code) -> Shortcut {
        Shortcut::Attempt { block, file: self.file.clone() }
    }
}

impl RunsShortcuts for Host {
    type Shortcut = Shortcut;

    #[inline]
    fn run_shortcut(&self, shortcut: &Shortcut, context: &mut Context, inputs: &mut [Dynamic]) -> RhaiResult {
        match shortcut {
            Shortcut::Chain(chain) => chain.run(self, context, inputs),
            Shortcut::Call(overload, position)
                if Function::visible(context, overload.name(), inputs.len()).is_some() =>
            {
                call_helper(context, overload.name(), inputs, *position)
            }
            Shortcut::Call(overload, position) => {
                overload.call(self, inputs).map_err(|mistake| error_at(mistake, *position))
            }
            Shortcut::Helper { function, file, has_a_methods_name } => {
                let result = if *has_a_methods_name { run_method_instead(function, context) } else { None };
                result.unwrap_or_else(|| function.body.run(context).map_err(|error| past_every_catch(error, file)))
            }
            Shortcut::Attempt { block, file } => {
                block.run(context).map_err(|error| as_caught(past_every_catch(error, file), file))
            }
        }
    }
}

/// For a game's own function, in place of the API's of that name.
#[cold]
fn call_helper(context: &mut Context, name: &str, inputs: &mut [Dynamic], position: Position) -> RhaiResult {
    context.call_fn_raw(name, false, false, &mut Vec::from_iter(inputs)).map_err(|mut error| {
        error.set_position(position);
        error
    })
}

/// With a helper `remove(x)` for entities, `list.remove(0)` must still be the list's. `None` if the helper is meant.
fn run_method_instead(helper: &Function, context: &mut Context) -> Option<RhaiResult> {
    let this = context.this_ptr().filter(|this| !this.is::<Handle>())?;
    if helper.is_written_for(|key| this.as_map_ref().is_ok_and(|map| map.contains_key(key.as_str()))) {
        return None;
    }
    let mut arguments = vec![context.this_ptr_mut()?.take()];
    arguments.extend(helper.parameters.iter().map(|name| context.scope().get(name).cloned().unwrap_or_default()));
    let result =
        context.call_native_fn_raw(&helper.name, true, &mut arguments.iter_mut().collect::<Vec<&mut Dynamic>>());
    *context.this_ptr_mut()? = arguments.swap_remove(0);
    let has_no_such_method =
        matches!(result.as_ref().map_err(|error| &**error), Err(EvalAltResult::ErrorFunctionNotFound(..)));
    (!has_no_such_method).then_some(result)
}
