//! The functions and fields that scripts use. Each is declared once, with its documentation;
//! the bindings, the load-time checks, `pixelstep api` and the reference page all come from that.

mod accessors;
mod call;
mod drawing;
mod entities;
mod fields;
mod game;
mod maths;
mod movement;
mod reference;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::LazyLock;

use rhai::{Dynamic, Engine, FuncRegistration, Module, RhaiFunc};

pub use accessors::register_own_field;
pub use call::distance;
pub use drawing::GLYPH_WIDTH;
pub use fields::{BUILT_IN_FIELDS, built_in_field};
pub use reference::{definitions, reference_page};

use self::call::Call;
use super::explain::to_script_error;
use super::{Host, Outcome};
use crate::world::Handle;

const GROUPS: [(&str, &[Declaration]); 8] = [
    ("Moving", movement::MOVING),
    ("Sensing", movement::SENSING),
    ("Life", entities::LIFE),
    ("Finding", entities::FINDING),
    ("Input", game::INPUT),
    ("Game", game::GAME),
    ("Maths", maths::MATHS),
    ("Drawing", drawing::DRAWING),
];

/// What a function does to the world, and so where it may be called.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    /// Anywhere, even in a constant.
    Nothing,
    Reads,
    /// Not in draw hooks.
    Changes,
    /// Only in draw hooks.
    Draws,
}

struct Declaration {
    access: Access,
    /// Such as `this.move_y(n: Distance, who: Entity = this) -> bool`. With `this.`, it acts on
    /// an entity: bare, on the one whose hook is running; as a method, on any.
    signature: &'static str,
    doc: &'static str,
    run: fn(&Call) -> Outcome<Dynamic>,
}

const fn declare(
    access: Access,
    signature: &'static str,
    doc: &'static str,
    run: fn(&Call) -> Outcome<Dynamic>,
) -> Declaration {
    Declaration { access, signature, doc, run }
}

/// What a parameter or field holds, where that lets a literal be checked at load.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Distance,
    Kind,
    State,
    Message,
    Action,
    Level,
    Sprite,
    Sound,
    Color,
    Plain(&'static str),
}

impl Type {
    fn parse(name: &'static str) -> Type {
        match name {
            "Distance" => Type::Distance,
            "Kind" => Type::Kind,
            "State" => Type::State,
            "Message" => Type::Message,
            "Action" => Type::Action,
            "Level" => Type::Level,
            "Sprite" => Type::Sprite,
            "Sound" => Type::Sound,
            "Color" => Type::Color,
            plain => Type::Plain(plain),
        }
    }

    fn rhai_name(self) -> &'static str {
        match self {
            Type::Plain(name) => name,
            Type::Distance => "int",
            _ => "String",
        }
    }
}

pub struct Parameter {
    pub name: &'static str,
    pub of_type: Type,
    default: Option<&'static str>,
}

/// A declaration with its signature taken apart.
pub struct Binding {
    pub name: &'static str,
    pub parameters: Vec<Parameter>,
    pub on_entity: bool,
    returns: Option<&'static str>,
    group: &'static str,
    declaration: &'static Declaration,
}

static BINDINGS: LazyLock<Vec<Binding>> = LazyLock::new(|| {
    GROUPS.iter().flat_map(|(group, list)| list.iter().map(|declaration| Binding::parse(group, declaration))).collect()
});

impl Binding {
    fn parse(group: &'static str, declaration: &'static Declaration) -> Binding {
        let split =
            |text: &'static str, at| text.split_once(at).map_or((text, None), |(before, after)| (before, Some(after)));
        let (call, returns) = split(declaration.signature, " -> ");
        let (name, parameters) = split(&call[..call.len() - 1], "(");
        let parameters = parameters.unwrap_or_default().split_terminator(", ").map(|parameter| {
            let (typed, default) = split(parameter, " = ");
            let (name, of_type) = split(typed, ": ");
            Parameter { name, of_type: Type::parse(of_type.unwrap_or("?")), default }
        });
        let on_entity = name.starts_with("this.");
        Binding {
            name: name.trim_start_matches("this."),
            parameters: parameters.collect(),
            on_entity,
            returns,
            group,
            declaration,
        }
    }

    fn argument_counts(&self) -> std::ops::RangeInclusive<usize> {
        self.parameters.iter().filter(|parameter| parameter.default.is_none()).count()..=self.parameters.len()
    }

    pub fn takes(&self, count: usize) -> bool {
        self.argument_counts().contains(&count)
    }

    /// Such as `move_y(n, who = this)`.
    pub fn usage(&self) -> String {
        let parameters = self.parameters.iter().map(|Parameter { name, default, .. }| {
            default.map_or(name.to_string(), |default| format!("{name} = {default}"))
        });
        format!("{}({})", self.name, parameters.collect::<Vec<_>>().join(", "))
    }
}

pub fn all_functions() -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter()
}

pub fn functions_named(name: &str) -> impl Iterator<Item = &'static Binding> {
    all_functions().filter(move |binding| binding.name == name)
}

/// The bindings that one name and argument count can mean.
#[derive(Clone, Copy, Default)]
struct Forms {
    bare: Option<&'static Binding>,
    /// The first argument is the entity.
    method: Option<&'static Binding>,
}

pub fn register(engine: &mut Engine, host: &Weak<Host>) {
    let mut overloads: BTreeMap<(&str, usize), Forms> = BTreeMap::new();
    for binding in all_functions() {
        for count in binding.argument_counts() {
            overloads.entry((binding.name, count)).or_default().bare = Some(binding);
            if binding.on_entity {
                overloads.entry((binding.name, count + 1)).or_default().method = Some(binding);
            }
        }
    }
    let mut module = Module::new();
    for ((name, count), forms) in overloads {
        // Every parameter takes any type, so that a wrong one gets our message and not Rhai's.
        let types = vec![TypeId::of::<Dynamic>(); count];
        let func = native(host, move |host, arguments| Call::dispatch(host, forms, arguments));
        // As a `Method`, `this.target.send(..)` would write a stale `target` back afterwards.
        let func = RhaiFunc::Pure { func, has_context: false, is_pure: true, is_volatile: true };
        FuncRegistration::new(name).set_into_module_raw(&mut module, types, func);
    }
    accessors::register_built_in_fields(&mut module, host);
    engine.register_global_module(module.into());
    maths::accept_whole_numbers(engine);
    register_entity_type(engine, host);
}

type Native =
    Rc<dyn Fn(Option<rhai::NativeCallContext>, &mut [&mut Dynamic]) -> Result<Dynamic, Box<rhai::EvalAltResult>>>;

fn native(host: &Weak<Host>, run: impl Fn(&Host, &mut [&mut Dynamic]) -> Outcome<Dynamic> + 'static) -> Native {
    let host = host.clone();
    // The host owns the engine, so it outlives every call.
    Rc::new(move |_, arguments| {
        let Some(host) = host.upgrade() else { return Ok(Dynamic::UNIT) };
        if host.budget.is_exceeded() { Err(host.budget.error()) } else { run(&host, arguments) }
            .map_err(to_script_error)
    })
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
            let kind = host
                .upgrade()
                .and_then(|host| host.world().resolve(*handle).map(|slot| host.world().entity(slot).kind));
            format!("{} #{}", kind.map_or("destroyed entity", |kind| kind.as_str()), handle.id)
        });
    }
}
