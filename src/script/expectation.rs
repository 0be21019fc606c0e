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
        let ast = host.engine.compile_expression(source.text.trim_end_matches(';'));
        let ast = ast.map_err(|error| syntax_error(&source, &error))?;
        let clauses = clauses_of(&ast, &ShortcutMaker { host, file: source.path.as_str().into() });
        Ok(Expectation { clauses, script: from_ast(host, source, &ast) })
    }

    /// Fails, at the part that is false, unless it is true. Call it within [`Host::run`].
    pub fn check(&self, host: &Host) -> Outcome<()> {
        let Some((index, result)) = self.first_clause_not_true(host) else { return Ok(()) };
        let clause = &self.clauses[index];
        self.check_is_a_test(clause, &result?)?;
        let Some(left) = &clause.left else {
            return Err(self.script.locate(Diagnostic::error("this expectation is false"), clause.test.start));
        };
        let value = host.evaluate(&self.script, &mut host.new_runner(&self.script, &[]), left)?;
        let error = Diagnostic::error(format!("this expectation is false: its left side is {}", describe(&value)));
        Err(self.script.locate(error, left.start))
    }

    /// Whether it is true. A part that fails counts as false, and `trial` keeps track of that. Call it, and
    /// [`Expectation::value`], within [`Host::run`].
    pub fn try_out(&self, host: &Host, trial: &mut Trial) -> bool {
        let Some((index, result)) = self.first_clause_not_true(host) else {
            trial.note_working(self.clauses.len());
            return true;
        };
        trial.note_working(index);
        match result.map(|value| self.check_is_a_test(&self.clauses[index], &value)) {
            Ok(Ok(())) => trial.note_working(index + 1),
            Ok(Err(error)) => _ = trial.not_a_test.get_or_insert(error),
            Err(error) if index == trial.clauses_that_worked => _ = trial.failure.get_or_insert(error),
            Err(_) => {}
        }
        false
    }

    /// `None` if it fails, or is several tests and not one value.
    pub fn value(&self, host: &Host) -> Option<Dynamic> {
        let [only] = &self.clauses[..] else { return None };
        host.evaluate(&self.script, &mut host.new_runner(&self.script, &[]), &only.test).ok()
    }

    /// Its index, and what it gives instead.
    fn first_clause_not_true(&self, host: &Host) -> Option<(usize, Outcome<Dynamic>)> {
        let mut runner = host.new_runner(&self.script, &[]);
        let results = self.clauses.iter().map(|clause| host.evaluate(&self.script, &mut runner, &clause.test));
        results.enumerate().find(|(_, result)| !result.as_ref().is_ok_and(|value| value.as_bool() == Ok(true)))
    }

    fn check_is_a_test(&self, clause: &Clause, value: &Dynamic) -> Outcome<()> {
        let error = || Diagnostic::error(format!("this should be true or false, but is {}", describe(value)));
        if value.is_bool() { Ok(()) } else { Err(self.script.locate(error(), clause.test.start)) }
    }
}

/// How an expression has fared in many worlds.
#[derive(Default)]
pub struct Trial {
    /// How many of its `&&` parts have ever given true or false, and why the next one has not.
    clauses_that_worked: usize,
    failure: Option<Diagnostic>,
    not_a_test: Option<Diagnostic>,
}

impl Trial {
    fn note_working(&mut self, clauses: usize) {
        if clauses > self.clauses_that_worked {
            (self.clauses_that_worked, self.failure) = (clauses, None);
        }
    }

    /// What is wrong with the expression itself, if anything.
    pub fn mistake(&self) -> Option<Diagnostic> {
        let failure = || Some(self.failure.clone()?.note("it failed in every state that was searched"));
        self.not_a_test.clone().or_else(failure)
    }
}
