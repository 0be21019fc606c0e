//! Makes `switch` match a number when `==` would. Rhai goes by a hash of the value, in which `1` is not `1.0`, and
//! keeps only the hashes of the cases. So each number that equals the value is tried in turn.

use std::num::NonZeroUsize;

use rhai::{BinaryExpr, Dynamic, Expr, Position, Stmt, StmtBlock, SwitchCasesCollection};

use super::runner::Context;
use crate::world::number_of;

/// A `switch` on the newest variable, which gives `true` if that is one of another's cases.
pub(super) struct Cases(Expr);

impl Cases {
    pub(super) fn of(original: &SwitchCasesCollection) -> Cases {
        let yes = || Expr::BoolConstant(true, Position::NONE);
        let cases = SwitchCasesCollection {
            expressions: original.expressions.iter().map(|_| BinaryExpr { lhs: yes(), rhs: yes() }).collect(),
            cases: original.cases.clone(),
            ranges: Default::default(),
            def_case: None,
        };
        let newest = Expr::Variable(Box::new((NonZeroUsize::new(1), "".into())), None, Position::NONE);
        let switch = Stmt::Switch(Box::new((newest, cases)), Position::NONE);
        Cases(Expr::Stmt(StmtBlock::new([switch], Position::NONE, Position::NONE).into()))
    }

    /// The number among them that equals `value`, or else `value`.
    pub(super) fn spelling_of(&self, value: Dynamic, context: &mut Context) -> Dynamic {
        let Some(number) = number_of(&value) else { return value };
        let (whole, above, below) = (number.round() + 0.0, number.next_up(), number.next_down());
        let as_whole = value.as_int().ok().or(Some(whole as i64).filter(|&whole| are_equal(number, whole as f64)));
        let decimals = [number, whole, above, below, above.next_up(), below.next_down()].into_iter();
        let decimals = decimals.filter(|&other| other == number || value.is_float() && are_equal(number, other));
        let mut spellings = as_whole.map(Dynamic::from).into_iter().chain(decimals.map(Dynamic::from));
        spellings.find(|spelling| self.have(spelling, context)).unwrap_or_else(|| value.clone())
    }

    fn have(&self, value: &Dynamic, context: &mut Context) -> bool {
        context.scope_mut().push_dynamic("", value.clone());
        let answer = context.eval_expression_tree(&(&self.0).into());
        context.scope_mut().pop();
        answer.is_ok_and(|answer| answer.is_bool())
    }
}

/// As Rhai's `==` has it, which allows for rounding.
fn are_equal(a: f64, b: f64) -> bool {
    let scale = if a * b == 0.0 { 1.0 } else { a.abs().max(b.abs()) };
    (a - b).abs() / scale <= f64::EPSILON
}
