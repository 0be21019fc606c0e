//! All the API's functions, which of them a call means, and telling Rhai of them.

use std::rc::Weak;
use std::sync::LazyLock;

use rhai::{Dynamic, Engine, Module, Position};
use rustc_hash::FxHashMap;

use super::call::{Call, refusal, resolve, shown};
use super::declaration::{Binding, Declaration, Permission};
use super::maths::accept_whole_numbers;
use super::{drawing, entities, game, maths, movement};
use crate::files::Diagnostic;
use crate::script::compiled::Outcome;
use crate::script::explain::error_at;
use crate::script::host::{Host, Mode};
use crate::script::internals::{Values, register_native};
use crate::world::{Handle, describe, handle_of};

pub(super) const GROUPS: [(&str, &[Declaration]); 11] = [
    ("Moving", movement::MOVING),
    ("Sensing", movement::SENSING),
    ("Life", entities::LIFE),
    ("Finding", entities::FINDING),
    ("Input", game::INPUT),
    ("Game", game::GAME),
    ("Memory and saves", game::MEMORY),
    ("Camera", game::CAMERA),
    ("Sound", game::SOUND),
    ("Maths", maths::MATHS),
    ("Drawing", drawing::DRAWING),
];

static BINDINGS: LazyLock<Vec<Binding>> = LazyLock::new(|| {
    GROUPS.iter().flat_map(|(group, list)| list.iter().map(|declaration| Binding::parse(group, declaration))).collect()
});

pub fn all_functions() -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter()
}

pub fn functions_named(name: &str) -> impl Iterator<Item = &'static Binding> {
    static BY_NAME: LazyLock<FxHashMap<&str, Vec<&Binding>>> = LazyLock::new(|| {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        all_functions().for_each(|binding| by_name.entry(binding.name).or_default().push(binding));
        by_name
    });
    BY_NAME.get(name).into_iter().flatten().copied()
}

/// The bindings that one name and argument count can mean.
#[derive(Clone, Copy)]
pub struct Overload {
    bare: Option<&'static Binding>,
    /// The first argument is the entity.
    method: Option<&'static Binding>,
}

impl Overload {
    pub fn of(name: &str, count: usize) -> Option<Overload> {
        let bare = functions_named(name).find(|binding| binding.takes(count));
        let method = functions_named(name).find(|binding| binding.on_entity && count > 0 && binding.takes(count - 1));
        bare.or(method).map(|_| Overload { bare, method })
    }

    pub fn name(self) -> &'static str {
        self.bare.or(self.method).map_or("", |binding| binding.name)
    }

    #[inline]
    pub fn call(self, host: &Host, arguments: &[Dynamic]) -> Outcome<Dynamic> {
        let receiver = self.method.and_then(|binding| Some((binding, handle_of(&arguments[0])?)));
        let (binding, me, arguments) = match (receiver, self.bare) {
            (Some((binding, receiver)), _) => (binding, Some(resolve(host, receiver)?), &arguments[1..]),
            (None, Some(binding)) if self.method.is_none() || !arguments[0].is_unit() => {
                (binding, host.current(), arguments)
            }
            _ => return Err(not_an_entity(self, &arguments[0])),
        };
        let allowed = match (binding.declaration.permission, host.mode()) {
            (Permission::Nothing, _) | (Permission::Changes, Mode::Simulate) | (Permission::Draws, Mode::Draw) => true,
            (permission, mode) => permission == Permission::Reads && mode != Mode::Load,
        };
        if !allowed {
            return Err(refusal(host, &format!("`{}`", binding.name)));
        } else if binding.on_entity && me.is_none() {
            return Err(Diagnostic::error(format!("`{0}` needs an entity here", binding.name))
                .help(format!("write `find(\"player\").{}(...)`", binding.name)));
        }
        let call =
            Call { host, me: me.unwrap_or_default(), arguments, name: binding.name, parameters: &binding.parameters };
        let result = (binding.declaration.run)(&call)?;
        host.spend(0)?;
        Ok(result)
    }
}

#[cold]
fn not_an_entity(overload: Overload, receiver: &Dynamic) -> Diagnostic {
    let name = overload.name();
    Diagnostic::error(format!("`{name}` was given {} where an entity should be", describe(receiver)))
        .help("`find`, `touching`, `ground` and `blocker` give `()` when there is none: test with `alive(e)` first")
}

/// Tells Rhai of the API.
pub fn register(engine: &mut Engine, host: &Weak<Host>) {
    let mut module = Module::new();
    for binding in all_functions() {
        // As a method, it has one more.
        for count in 0..=binding.parameters.len() + 1 {
            let Some(overload) = Overload::of(binding.name, count) else { continue };
            let host = host.clone();
            // Every parameter takes any type, so that a wrong one gets our message and not Rhai's.
            register_native(&mut module, binding.name, count, move |arguments| {
                let values: Values = arguments.iter_mut().map(|argument| argument.take()).collect();
                let result = overload.call(&*host.upgrade().ok_or("the host is gone")?, &values);
                result.map_err(|mistake| error_at(mistake, Position::NONE))
            });
        }
    }
    engine.register_global_module(module.into());
    accept_whole_numbers(engine);
    register_entity_type(engine, host);
}

fn register_entity_type(engine: &mut Engine, host: &Weak<Host>) {
    engine.register_type_with_name::<Handle>("Entity");
    for (operator, when_equal) in [("==", true), ("!=", false)] {
        engine.register_fn(operator, move |a: &mut Handle, b: Handle| (*a == b) == when_equal);
        engine.register_fn(operator, move |_: &mut Handle, _: ()| !when_equal);
        engine.register_fn(operator, move |_: (), _: Handle| !when_equal);
    }
    for name in ["to_string", "to_debug"] {
        let host = host.clone();
        engine.register_fn(name, move |handle: &mut Handle| {
            host.upgrade().map(|host| shown(&host, &Dynamic::from(*handle))).unwrap_or_default()
        });
    }
}
