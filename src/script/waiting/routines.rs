//! A kind's functions that wait, each taken apart.

use std::rc::Rc;

use crate::files::Diagnostic;
use crate::script::compiled::Script;
use crate::script::internals::{Block, Function, WaitingCall};

pub(super) struct Routine {
    pub script: Rc<Script>,
    pub function: Rc<Function>,
    pub body: Block,
    pub calls: Vec<WaitingCall>,
    /// For each of those, the index of the routine that it calls. `None` for `wait` itself.
    pub callees: Vec<Option<usize>>,
}

/// Those of one kind, with the libraries that it has.
#[derive(Default)]
pub struct Routines {
    pub(super) all: Vec<Routine>,
    pub mistakes: Vec<Diagnostic>,
}

impl Routines {
    #[inline]
    pub(super) fn of(&self, function: &Function) -> Option<&Routine> {
        self.all.iter().find(|routine| std::ptr::eq(&*routine.function, function))
    }

    #[inline]
    pub fn has(&self, function: &Function) -> bool {
        self.of(function).is_some()
    }

    pub(super) fn called_by(&self, routine: &Routine, call: usize) -> Option<&Routine> {
        Some(&self.all[routine.callees[call]?])
    }
}
