//! Tells Rhai of the API.

use std::any::TypeId;
use std::rc::Weak;

use rhai::{Dynamic, Engine, Module};

use super::accessors::Accessor;
use super::catalogue::OVERLOADS;
use super::convert::{resolve, shown, text};
use super::maths::accept_whole_numbers;
use crate::script::compiled::Outcome;
use crate::script::host::Host;
use crate::script::internals::{RhaiResult, Values, register_native};
use crate::script::language::to_script_error;
use crate::world::Handle;

pub fn register(engine: &mut Engine, host: &Weak<Host>) {
    let mut module = Module::new();
    for (name, by_count) in OVERLOADS.iter() {
        for (&count, &overload) in by_count {
            // Every parameter takes any type, so that a wrong one gets our message and not Rhai's.
            let types = vec![TypeId::of::<Dynamic>(); count];
            // As a method, `targets[0].send(..)` would write a stale item back afterwards.
            let call = with_host(host, move |host, arguments| {
                overload.call(host, &arguments.iter_mut().map(|argument| argument.take()).collect::<Values>())
            });
            register_native(&mut module, name, &types, false, call);
        }
    }
    register_fields(&mut module, host);
    engine.register_global_module(module.into());
    accept_whole_numbers(engine);
    register_entity_type(engine, host);
}

fn with_host<F>(host: &Weak<Host>, run: F) -> impl Fn(&mut [&mut Dynamic]) -> RhaiResult + use<F>
where
    F: Fn(&Host, &mut [&mut Dynamic]) -> Outcome<Dynamic>,
{
    let host = host.clone();
    move |arguments| {
        let host = host.upgrade().ok_or("the host is gone")?;
        if host.budget().is_exceeded() { Err(host.budget().error()) } else { run(&host, arguments) }
            .map_err(to_script_error)
    }
}

/// For the few uses of a field that no shortcut covers, such as `list.pop().x`. Rhai tries `["x"]` for those.
fn register_fields(module: &mut Module, host: &Weak<Host>) {
    let types = [TypeId::of::<Handle>(), TypeId::of::<Dynamic>(), TypeId::of::<Dynamic>()];
    // Every value has a `tag` of Rhai's own, which would hide a field of that name.
    for (name, count, fixed) in
        [("index$get$", 2, None), ("index$set$", 3, None), ("get$tag", 1, Some("tag")), ("set$tag", 2, Some("tag"))]
    {
        let access = with_host(host, move |host, arguments| {
            let me = resolve(host, arguments[0].clone_cast())?;
            let field = fixed.map_or_else(|| text(arguments[1]), |name| Ok(name.into()));
            let accessor = Accessor::named(field.map_err(|error| error.prefixed("a field's name"))?);
            match name.contains("get") {
                true => accessor.get(host, me),
                false => accessor.set(host, me, arguments[count - 1]).map(Dynamic::from),
            }
        });
        register_native(module, name, &types[..count], true, access);
    }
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
