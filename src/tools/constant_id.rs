//! Names one constant of one script.

use std::collections::BTreeMap;

use crate::content::{Content, constant_named};
use crate::files::stem;
use crate::script::{Outcome, Program, Script, TUNING_FILE};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConstantId {
    pub path: String,
    pub name: String,
}

/// Values as script text.
pub type Literals = BTreeMap<ConstantId, String>;

impl ConstantId {
    pub fn new(script: &Script, name: &str) -> ConstantId {
        ConstantId { path: script.path.to_string(), name: name.to_owned() }
    }

    /// The constant that `--set` means by `key`.
    pub fn from_key(program: &Program, key: &str) -> Outcome<ConstantId> {
        constant_named(program, key).map(|(script, name)| ConstantId::new(script, name))
    }

    /// The shortest name for it that `--set` takes.
    pub fn key(&self, program: &Program) -> String {
        let ConstantId { path, name } = self;
        if path.eq_ignore_ascii_case(TUNING_FILE) {
            return name.clone();
        }
        let short = format!("{}.{name}", stem(path));
        if ConstantId::from_key(program, &short).is_ok() {
            return short;
        }
        let without_extension = path.rsplit_once('.').map_or(path.as_str(), |(start, _)| start);
        format!("{}.{name}", without_extension.trim_start_matches("scripts/"))
    }

    /// Whether an override's key means this constant.
    pub(super) fn has_key(&self, program: &Program, key: &str) -> bool {
        ConstantId::from_key(program, key).is_ok_and(|other| other == *self)
    }

    /// Its value in use, if that is a number.
    pub(super) fn number(&self, content: &Content) -> Option<f64> {
        let value = content.program.constants.get(&self.name, Some(&self.path))?.to_dynamic();
        value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)).ok()
    }
}
