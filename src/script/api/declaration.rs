//! How an API function is declared: once, with its documentation.

use rhai::Dynamic;

use super::call::{Call, Parameter};
use crate::script::compiled::Outcome;
use crate::script::names::Type;

/// What a function does to the world, and so where it may be called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    /// Anywhere, even in a constant.
    Nothing,
    Reads,
    /// Not in draw hooks.
    Changes,
    /// Only in draw hooks.
    Draws,
}

pub struct Declaration {
    pub permission: Permission,
    /// Such as `this.move_y(n: Distance, who: Entity = this) -> bool`. With `this.`, it acts on
    /// an entity: bare, on the one whose hook is running; as a method, on any.
    signature: &'static str,
    pub doc: &'static str,
    pub run: fn(&Call) -> Outcome<Dynamic>,
}

pub const fn declare(
    permission: Permission,
    signature: &'static str,
    doc: &'static str,
    run: fn(&Call) -> Outcome<Dynamic>,
) -> Declaration {
    Declaration { permission, signature, doc, run }
}

/// A declaration with its signature taken apart.
pub struct Binding {
    pub name: &'static str,
    pub parameters: Vec<Parameter>,
    pub on_entity: bool,
    pub(super) returns: Option<&'static str>,
    pub(super) group: &'static str,
    pub(super) declaration: &'static Declaration,
}

impl Binding {
    pub(super) fn parse(group: &'static str, declaration: &'static Declaration) -> Binding {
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
        let name = name.trim_start_matches("this.");
        Binding { name, parameters: parameters.collect(), on_entity, returns, group, declaration }
    }

    pub(super) fn argument_counts(&self) -> std::ops::RangeInclusive<usize> {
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
