//! One script file, compiled. It holds no constant's value and no host, so it outlives changes to
//! tuning and runs under any host of its thread.

use std::rc::Rc;

use rhai::{ImmutableString, Module, Position};

use super::hooks::Hooks;
use super::internals::{Function, Outline, TopLevel};
use crate::files::{Diagnostic, Source};

/// What script code gives: a value, or a mistake to show the designer.
pub type Outcome<T> = Result<T, Diagnostic>;

pub const TUNING_FILE: &str = "scripts/tuning.rhai";
pub const SETTINGS_FILE: &str = "scripts/game.rhai";

/// What a script is for, which its path decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Kind,
    Library,
    /// Every script can read its constants.
    Shared,
}

impl Role {
    pub fn of(path: &str) -> Option<Role> {
        if path.starts_with("scripts/entities/") {
            Some(Role::Kind)
        } else if path.starts_with("scripts/lib/") {
            Some(Role::Library)
        } else {
            [TUNING_FILE, SETTINGS_FILE].iter().any(|shared| path.eq_ignore_ascii_case(shared)).then_some(Role::Shared)
        }
    }
}

pub struct Script {
    pub source: Source,
    /// The source's path, as Rhai holds it.
    pub path: ImmutableString,
    /// In the file's order.
    pub functions: Vec<Rc<Function>>,
    pub top_level: Vec<TopLevel>,
    pub top_level_outline: Outline,
    pub hooks: Hooks,
    /// Its functions, for Rhai to call as helpers.
    pub(super) module: Rc<Module>,
}

impl Script {
    pub fn is(&self, role: Role) -> bool {
        Role::of(&self.path) == Some(role)
    }

    pub fn outlines(&self) -> impl Iterator<Item = &Outline> {
        self.functions.iter().map(|function| &function.outline).chain([&self.top_level_outline])
    }

    /// Whether its code names a constant called that.
    pub fn reads(&self, constant: &str) -> bool {
        self.outlines().flat_map(|outline| &outline.outer_names).any(|(name, ..)| name == constant)
    }

    /// Each constant's name, and where that is.
    pub fn constants(&self) -> impl Iterator<Item = (&str, Position)> {
        self.top_level.iter().filter_map(|statement| match statement {
            TopLevel::Constant(name, position, _) => Some((name.as_str(), *position)),
            _ => None,
        })
    }

    /// Puts a mistake at a position in this file.
    pub fn locate(&self, mistake: Diagnostic, position: Position) -> Diagnostic {
        mistake.at(&self.source, position.line().unwrap_or(1), position.position().unwrap_or(1))
    }
}
