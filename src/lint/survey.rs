//! The functions that some scripts define and the fields that they use, by name.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::script::{Function, Receiver, Script};

#[derive(Default)]
pub struct Survey<'a> {
    pub functions: FxHashMap<&'a str, Vec<&'a Function>>,
    /// The names after a dot.
    pub fields_read: FxHashSet<&'a str>,
    pub fields_written: FxHashSet<&'a str>,
    pub fields_written_on_others: FxHashSet<&'a str>,
}

impl<'a> Survey<'a> {
    pub fn of(scripts: impl IntoIterator<Item = &'a Script>) -> Survey<'a> {
        let mut survey = Survey::default();
        for script in scripts {
            for function in &script.functions {
                survey.functions.entry(&function.name).or_default().push(function);
            }
            for field in script.outlines().flat_map(|outline| &outline.fields) {
                let is_written = field.assigned.is_some();
                if is_written { &mut survey.fields_written } else { &mut survey.fields_read }.insert(&field.name);
                if is_written && field.receiver == Receiver::Other {
                    survey.fields_written_on_others.insert(&field.name);
                }
            }
        }
        survey
    }
}
