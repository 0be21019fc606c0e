//! Names of kinds, states, fields and actions, which compare in one instruction.

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};

use rhai::ImmutableString;
use rustc_hash::FxHashMap;

/// A name keeps its identity across reloads, so an old world fits new scripts.
#[derive(Clone, Copy)]
pub struct Name(&'static Interned);

struct Interned {
    text: ImmutableString,
    index: usize,
}

thread_local! {
    /// Never freed: only names that a designer has typed come here.
    static NAMES: RefCell<FxHashMap<&'static str, Name>> = RefCell::default();
}

impl Name {
    pub fn new(text: &str) -> Name {
        Name::existing(text).unwrap_or_else(|| {
            NAMES.with_borrow_mut(|names| {
                let name = Name(Box::leak(Box::new(Interned { text: text.into(), index: names.len() })));
                names.insert(name.as_str(), name);
                name
            })
        })
    }

    /// For text that a script computed, which must not fill the table.
    pub fn existing(text: &str) -> Option<Name> {
        NAMES.with_borrow(|names| names.get(text).copied())
    }

    pub fn as_str(self) -> &'static str {
        &self.0.text
    }

    pub fn to_script_string(self) -> ImmutableString {
        self.0.text.clone()
    }

    /// Small and unique, for use in tables. It differs from run to run.
    #[inline]
    pub fn index(self) -> usize {
        self.0.index
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Name) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_usize(self.index());
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}
