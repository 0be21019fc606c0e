//! The kinds of shortcut: making them, and running them.

use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult, Position};

use super::access::Access;
use super::items::QUICK_METHODS;
use crate::script::api::Overload;
use crate::script::host::Host;
use crate::script::internals::{Chain, Context, Function, Receiver, RhaiResult, RunsShortcuts, Shortcuts};
use crate::script::language::to_script_error;
use crate::world::Handle;

pub enum Shortcut {
    Access(Box<Access>),
    Call(Overload, Position),
    /// A function's body, when Rhai calls it as a helper.
    Helper {
        function: Rc<Function>,
        shadows_a_method: bool,
    },
}

/// It asks the host only what Rhai's own library holds, which is the same for all hosts.
pub struct ShortcutMaker<'a>(pub &'a Host);

impl ShortcutMaker<'_> {
    pub fn helper(&self, function: &Rc<Function>) -> Shortcut {
        let shadows_a_method = self.0.rhai_takes(&function.name, function.parameters.len() + 1);
        Shortcut::Helper { function: function.clone(), shadows_a_method }
    }
}

impl Shortcuts for ShortcutMaker<'_> {
    type Shortcut = Shortcut;

    fn chain(&self, chain: Chain) -> Shortcut {
        Shortcut::Access(Access::new(chain).into())
    }

    fn speeds_up_method(&self, name: &str) -> bool {
        QUICK_METHODS.contains(&name)
    }

    fn call(&self, name: &str, arguments: usize, position: Position) -> Option<Shortcut> {
        let overload = Overload::reserved(name, arguments).filter(|_| !self.0.rhai_takes(name, arguments))?;
        Some(Shortcut::Call(overload, position))
    }
}

impl RunsShortcuts for Host {
    type Shortcut = Shortcut;

    #[inline]
    fn count_operation(&self) {
        self.budget().spend(1);
    }

    #[inline]
    fn refund_operations(&self, count: usize) {
        self.budget().refund(count as u64);
    }

    #[inline]
    fn run_shortcut(&self, shortcut: &Shortcut, context: &mut Context, inputs: &[Dynamic]) -> RhaiResult {
        match shortcut {
            Shortcut::Access(access) => access.run(self, context, inputs),
            Shortcut::Call(overload, position) => {
                let result =
                    if self.budget().is_exceeded() { Err(self.budget().error()) } else { overload.call(self, inputs) };
                result.map_err(|mistake| {
                    let mut error = to_script_error(mistake);
                    error.set_position(*position);
                    error
                })
            }
            Shortcut::Helper { function, shadows_a_method } => {
                // For the statement and the node that stand in for its body.
                self.refund_operations(2);
                let result = if *shadows_a_method { run_shadowed_method(function, context) } else { None };
                result.unwrap_or_else(|| function.body.run(self, context))
            }
        }
    }
}

/// With a helper `push(dir)` for entities, `list.push(x)` must still be the list's. `None` if the helper is meant.
fn run_shadowed_method(helper: &Function, context: &mut Context) -> Option<RhaiResult> {
    let this = context.this_ptr().filter(|this| !this.is::<Handle>() && !helper.outline.uses_this_as_a_value)?;
    let mut fields = helper.outline.fields.iter().filter(|field| field.receiver == Receiver::This);
    if this.as_map_ref().is_ok_and(|map| fields.any(|field| map.contains_key(field.name.as_str()))) {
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
