//! A lone expression that must be true, as in a replay's `expect`.

use rhai::{Expr, Scope, Stmt};

use super::syntax::syntax_error;
use super::{Host, Outcome, Script};
use crate::files::{Diagnostic, Source};
use crate::world::describe;

impl Host {
    pub fn compile_expression(&self, source: Source) -> Outcome<Script> {
        Host::with_deep_stack(|| {
            let ast = self.engine.compile_expression(source.text.trim_end_matches(';'));
            let ast = ast.map_err(|error| syntax_error(&source, &error))?;
            Ok(Script::from_ast(self, source, &ast))
        })
    }

    /// Fails, at the part that is false, unless what [`Host::compile_expression`] gave is true.
    pub fn expect(&self, script: &Script) -> Outcome<()> {
        match script.top_level.first() {
            Some(Stmt::Expr(expression)) => self.expect_part(script, expression),
            _ => Err(Diagnostic::error("there is nothing to expect here")),
        }
    }

    fn expect_part(&self, script: &Script, part: &Expr) -> Outcome<()> {
        if let Expr::And(parts, _) = part {
            return parts.iter().try_for_each(|part| self.expect_part(script, part));
        }
        let evaluate = |code| self.evaluate(script, code, &mut Scope::new());
        let value = evaluate(part)?;
        let (message, culprit) = match (value.as_bool(), part) {
            (Ok(true), _) => return Ok(()),
            (Err(_), _) => (format!("this should be true or false, but is {}", describe(&value)), part),
            (_, Expr::FnCall(call, _)) if ["==", "!=", "<", "<=", ">", ">="].contains(&call.name.as_str()) => {
                let left = &call.args[0];
                (format!("this expectation is false: its left side is {}", describe(&evaluate(left)?)), left)
            }
            _ => ("this expectation is false".to_owned(), part),
        };
        Err(script.locate(Diagnostic::error(message), culprit.start_position()))
    }
}
