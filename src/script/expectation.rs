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
        let Some(clause) = self.first_false_clause(host)? else { return Ok(()) };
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
        let mut runner = host.new_runner(&self.script, &[]);
        for (index, clause) in self.clauses.iter().enumerate() {
            let outcome = host.evaluate(&self.script, &mut runner, &clause.test);
            match outcome.map(|value| self.truth_of(clause, &value)) {
                Ok(Ok(is_true)) => {
                    if index == trial.clauses_that_worked {
                        (trial.clauses_that_worked, trial.failure) = (index + 1, None);
                    }
                    if is_true {
                        continue;
                    }
                }
                Ok(Err(error)) => _ = trial.not_a_test.get_or_insert(error),
                Err(error) if index == trial.clauses_that_worked => _ = trial.failure.get_or_insert(error),
                Err(_) => {}
            }
            return false;
        }
        if self.clauses.is_empty() {
            trial.not_a_test = Some(nothing_to_expect());
        }
        !self.clauses.is_empty()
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
            return Err(nothing_to_expect());
        }
        let mut runner = host.new_runner(&self.script, &[]);
        for clause in &self.clauses {
            if !self.truth_of(clause, &host.evaluate(&self.script, &mut runner, &clause.test)?)? {
                return Ok(Some(clause));
            }
        }
        Ok(None)
    }

    fn truth_of(&self, clause: &Clause, value: &Dynamic) -> Outcome<bool> {
        value.as_bool().map_err(|_| {
            let error = Diagnostic::error(format!("this should be true or false, but is {}", describe(value)));
            self.script.locate(error, clause.test.start)
        })
    }
}

fn nothing_to_expect() -> Diagnostic {
    Diagnostic::error("there is nothing to expect here")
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
    /// What is wrong with the expression itself, if anything.
    pub fn mistake(&self) -> Option<Diagnostic> {
        let failure = || Some(self.failure.clone()?.note("it failed in every state that was searched"));
        self.not_a_test.clone().or_else(failure)
    }
}
