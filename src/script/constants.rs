//! Top-level constants, which Rhai's functions cannot see by themselves.

use std::rc::Rc;

use rhai::{ASTFlags, Dynamic, ImmutableString, Position, Scope, Stmt};
use rustc_hash::FxHashMap;

use super::compiled::Script;
use super::{Host, Outcome};
use crate::files::Diagnostic;
use crate::world::{same_value, stored_size};

#[derive(Clone)]
pub struct Constant {
    pub name: ImmutableString,
    pub value: Dynamic,
    /// Of its name.
    pub position: Position,
}

/// For each name, its values and the file that each belongs to; `None` is every file.
#[derive(Clone, Default)]
pub struct Constants(FxHashMap<Box<str>, Vec<(Option<ImmutableString>, Dynamic)>>);

impl Constants {
    /// A file's own constant hides a shared one.
    #[inline]
    pub fn get(&self, name: &str, file: Option<&str>) -> Option<&Dynamic> {
        let mut values = self.0.get(name)?.iter().rev();
        values
            .find(|(owner, _)| owner.as_ref().is_none_or(|owner| Some(owner.as_str()) == file))
            .map(|(_, value)| value)
    }

    /// Shared constants are added before any file's own.
    pub fn add(&mut self, name: &str, value: Dynamic, owner: Option<&Rc<Script>>) {
        self.0.entry(name.into()).or_default().push((owner.map(|script| script.path.clone()), value));
    }

    pub fn names_in<'a>(&'a self, file: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.keys().map(|name| &**name).filter(move |name| self.get(name, Some(file)).is_some())
    }

    /// Whether every constant that `script` names has the same value here as in `other`.
    pub fn agree_for(&self, other: &Constants, script: &Script) -> bool {
        script.outlines().flat_map(|outline| &outline.outer_names).all(|(name, ..)| {
            match (self.get(name, Some(&script.path)), other.get(name, Some(&script.path))) {
                (Some(here), Some(there)) => same_value(here, there),
                (here, there) => here.is_none() && there.is_none(),
            }
        })
    }
}

/// Runs a script's top level, which may only declare constants.
pub fn evaluate(host: &Host, script: &Script) -> Outcome<Vec<Constant>> {
    let mut scope = Scope::new();
    let mut constants: Vec<Constant> = Vec::new();
    for statement in script.top_level.iter().filter(|statement| !statement.is_noop()) {
        let refuse = |message: String, help: &str, position| {
            Err(script.locate(Diagnostic::error(message).help(help.to_owned()), position))
        };
        let Stmt::Var(declaration, flags, start) = statement else {
            let help = "outside functions, write only `const name = value;`; other code goes in a hook, such as `fn create() { ... }`";
            return refuse("this code is outside any function".to_owned(), help, statement.position());
        };
        let (name, position) = (declaration.0.name.clone(), declaration.0.pos);
        if !flags.contains(ASTFlags::CONSTANT) {
            let help =
                format!("write `const {name}`; a value that changes is a field, set in create(): `this.{name} = ...`");
            return refuse("functions cannot see a `let` outside them".to_owned(), &help, *start);
        } else if scope.contains(&name) {
            return refuse(
                format!("the constant `{name}` is declared twice"),
                "delete or rename one of them",
                position,
            );
        }
        let value = host.evaluate(script, &declaration.1, &mut scope)?;
        match stored_size(&value) {
            Ok(size) => host.spend(size).map_err(|error| script.locate(error, position))?,
            Err(what) => {
                return refuse(
                    format!("the constant `{name}` cannot be {what}"),
                    "use finite numbers, bools, strings, arrays and maps",
                    position,
                );
            }
        }
        scope.push_constant_dynamic(name.clone(), value.clone());
        constants.push(Constant { name, value, position });
    }
    Ok(constants)
}
