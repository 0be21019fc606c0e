//! Checks the use of fields. Assigning makes one, so a misspelt name is otherwise silent.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Checker, check_name};
use crate::files::{Diagnostic, did_you_mean};
use crate::script::api::{self, BUILT_IN_FIELDS};
use crate::script::compiled::Script;
use crate::script::content::is_library_path;
use crate::script::outline::{FieldUse, Receiver};

/// The names that some scripts read and write after a dot.
#[derive(Default)]
pub struct Census<'a> {
    read: FxHashSet<&'a str>,
    written: FxHashSet<&'a str>,
    written_on_others: FxHashSet<&'a str>,
}

fn field_uses(script: &Script) -> impl Iterator<Item = &FieldUse> {
    script.outlines().flat_map(|outline| &outline.fields)
}

impl<'a> Census<'a> {
    pub fn of(scripts: impl Iterator<Item = &'a Rc<Script>>) -> Census<'a> {
        let mut census = Census::default();
        for field in scripts.flat_map(|script| field_uses(script)) {
            if field.assigned.is_some() { &mut census.written } else { &mut census.read }.insert(&field.name);
            if field.assigned.is_some() && field.receiver == Receiver::Other {
                census.written_on_others.insert(&field.name);
            }
        }
        census
    }
}

impl Checker<'_> {
    pub(super) fn check_fields(&mut self, everywhere: &Census) {
        let related = |script: &&Rc<Script>| {
            self.is_library() || script.path == self.script.path || is_library_path(&script.path)
        };
        let here = Census::of(self.content.scripts.iter().filter(related));
        let mut seen = FxHashSet::default();
        for field in field_uses(self.script).filter(|field| field.receiver == Receiver::This) {
            let name = field.name.as_str();
            let similar = || {
                did_you_mean(
                    name,
                    BUILT_IN_FIELDS
                        .iter()
                        .map(|field| field.name)
                        .chain(here.written.intersection(&everywhere.read).copied()),
                )
            };
            let mistake = match (api::built_in_field(name), &field.assigned) {
                _ if !self.has_room() => return,
                (Some(built_in), Some(_)) if built_in.is_read_only() => Some(built_in.read_only_error()),
                (Some(built_in), Some(value)) => {
                    let text = self.value_of(value).and_then(|(value, _)| value.into_immutable_string().ok());
                    text.and_then(|text| check_name(built_in.of_type, &text, self.content).err())
                }
                (Some(_), None) => None,
                _ if !seen.insert(name) => None,
                _ if !here.written.contains(name) && !everywhere.written_on_others.contains(name) => {
                    let as_function =
                        api::functions_named(name).next().map(|_| format!("it is a function: write `{name}()`"));
                    let help = as_function.or_else(|| {
                        did_you_mean(
                            name,
                            BUILT_IN_FIELDS.iter().map(|field| field.name).chain(here.written.iter().copied()),
                        )
                    });
                    let warning = Diagnostic::warning(format!("the field `{name}` is read, but never set"));
                    Some(warning.help(format!("give it a starting value in create(): `this.{name} = 0;`")).help(help))
                }
                _ if !everywhere.read.contains(name) => similar()
                    .map(|help| Diagnostic::warning(format!("the field `{name}` is set, but never read")).help(help)),
                _ => None,
            };
            if let Some(mistake) = mistake {
                self.report(field.position, mistake);
            }
        }
    }
}
