//! A lone expression, such as that of a replay's `expect`.

use rhai::Dynamic;

use super::compile::from_ast;
use super::compiled::{Outcome, Script};
use super::host::Host;
use super::internals::{Clause, clauses_of};
use super::shortcuts::ShortcutMaker;
use super::syntax::syntax_error;
use crate::files::{Diagnostic, Source};
use crate::world::describe;

pub struct Expectation {
    pub script: Script,
    clauses: Vec<Clause>,
}

impl Expectation {
    pub fn compile(host: &Host, source: Source) -> Outcome<Expectation> {
        let ast = host.engine().compile_expression(source.text.trim_end_matches(';'));
        let ast = ast.map_err(|error| syntax_error(&source, &error))?;
        let clauses = clauses_of(&ast, &ShortcutMaker { host, file: source.path.as_str().into() });
        Ok(Expectation { clauses, script: from_ast(host, source, &ast) })
    }

    /// Fails, at the part that is false, unless it is true. Call it within [`Host::run`].
    pub fn check(&self, host: &Host) -> Outcome<()> {
        let Some(clause) = self.first_false_clause(host)? else { return Ok(()) };
        let Some(left) = &clause.left else {
            return Err(self.script.locate(Diagnostic::error("this expectation is false"), clause.test.start));
        };
        let value = host.evaluate(&self.script, &mut host.new_runner(&self.script, &[]), left)?;
        let error = Diagnostic::error(format!("this expectation is false: its left side is {}", describe(&value)));
        Err(self.script.locate(error, left.start))
    }

    /// Call it, and [`Expectation::value`], within [`Host::run`].
    pub fn is_true(&self, host: &Host) -> Outcome<bool> {
        Ok(self.first_false_clause(host)?.is_none())
    }

    /// `None` if it fails, or is several tests and not one value.
    pub fn value(&self, host: &Host) -> Option<Dynamic> {
        match &self.clauses[..] {
            // Rhai compiles `()` to nothing at all.
            [] if self.script.source.text == "()" => Some(Dynamic::UNIT),
            [only] => host.evaluate(&self.script, &mut host.new_runner(&self.script, &[]), &only.test).ok(),
            _ => None,
        }
    }

    fn first_false_clause(&self, host: &Host) -> Outcome<Option<&Clause>> {
        if self.clauses.is_empty() {
            return Err(Diagnostic::error("there is nothing to expect here"));
        }
        let mut runner = host.new_runner(&self.script, &[]);
        for clause in &self.clauses {
            let value = host.evaluate(&self.script, &mut runner, &clause.test)?;
            let is_true = value.as_bool().map_err(|_| {
                let error = Diagnostic::error(format!("this should be true or false, but is {}", describe(&value)));
                self.script.locate(error, clause.test.start)
            })?;
            if !is_true {
                return Ok(Some(clause));
            }
        }
        Ok(None)
    }
}
