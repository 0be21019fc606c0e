//! Runs shortcuts, and the commonest code between them: blocks, `if`, `&&`, `||` and sums of numbers. Going back
//! through Rhai for each would make a tick half as long again. Loops, variables and calls of helpers are Rhai's.

use std::rc::{Rc, Weak};

use rhai::{CustomExpr, Dynamic, Engine, EvalAltResult, Expr, Expression, FnCallExpr, Position, Stmt, StmtBlock};

use super::runner::{Context, RhaiResult};
use super::switch::Cases;
use crate::world::number_of;

/// To Rhai, a node is "custom syntax" of this name. No script can write it.
pub(super) const MARK: &str = "(shortcut)";
/// Those that [`calculate`] knows, and `!`.
const OPERATORS: [&str; 12] = ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "!"];

pub trait RunsShortcuts: 'static {
    type Shortcut: 'static;
    /// `inputs` are the values of the expressions inside it.
    fn run_shortcut(&self, shortcut: &Self::Shortcut, context: &mut Context, inputs: &mut [Dynamic]) -> RhaiResult;
}

pub(super) enum Node<S> {
    Value(Dynamic),
    /// With its inputs.
    Shortcut(S, Vec<Rc<Node<S>>>),
    Block(Vec<Rc<Node<S>>>),
    /// Their variables stay.
    Statements(Vec<Rc<Node<S>>>),
    If(Test<S>, Rc<Node<S>>, Rc<Node<S>>),
    /// The first test that gives this answer decides: `true` for `||`, and `false` for `&&`.
    Until(bool, Vec<Test<S>>),
    /// One of the [`OPERATORS`], Rhai's call of it without its operands, and those.
    Operator(&'static str, Box<FnCallExpr>, Position, Vec<Rc<Node<S>>>),
    /// What a `switch` is on.
    Subject(Rc<Node<S>>, Cases),
    Rhai(Expr),
}

/// A node that must give a bool.
pub(super) struct Test<S>(Rc<Node<S>>, Position);

/// Has Rhai hand over each node that it meets.
pub fn register_shortcuts<R: RunsShortcuts>(engine: &mut Engine, runner: Weak<R>) {
    let run = move |context: &mut Context, _: &[Expression], state: &Dynamic| {
        let node = state.read_lock::<Rc<Node<R::Shortcut>>>().expect("every shortcut is of one type");
        node.run(&*runner.upgrade().ok_or("the host is gone")?, context)
    };
    engine.register_custom_syntax_with_state_raw(MARK, |_, _, _| Ok(None), false, run);
}

impl<S: 'static> Node<S> {
    /// For an expression whose shortcuts are in place.
    pub(super) fn of(expression: Expr) -> Rc<Node<S>> {
        let tests = |tests: &[Expr]| tests.iter().cloned().map(Test::of).collect();
        Rc::new(match expression {
            Expr::Custom(custom, _) => return custom.state.cast(),
            Expr::IntegerConstant(whole, _) => Node::Value(whole.into()),
            Expr::FloatConstant(decimal, _) => Node::Value((*decimal).into()),
            Expr::StringConstant(text, _) => Node::Value(text.into()),
            Expr::Stmt(block) => return Node::of_block(*block),
            Expr::And(all, _) => Node::Until(false, tests(&all)),
            Expr::Or(any, _) => Node::Until(true, tests(&any)),
            Expr::FnCall(mut call, position)
                if let Some(operator) = OPERATORS.iter().find(|name| call.name == **name) =>
            {
                let operands = call.args.drain(..).map(Node::of).collect();
                Node::Operator(operator, call, position, operands)
            }
            other => Node::Rhai(other),
        })
    }

    fn of_block(block: StmtBlock) -> Rc<Node<S>> {
        Rc::new(Node::Block(Node::of_statements(block.statements())))
    }

    pub(super) fn of_statements(statements: &[Stmt]) -> Vec<Rc<Node<S>>> {
        let node = |statement: Stmt| match statement {
            Stmt::Expr(expression) => Node::of(*expression),
            Stmt::If(flow, _) => {
                Rc::new(Node::If(Test::of(flow.expr), Node::of_block(flow.body), Node::of_block(flow.branch)))
            }
            other => {
                let position = other.position();
                Rc::new(Node::Rhai(Expr::Stmt(StmtBlock::new([other], position, position).into())))
            }
        };
        statements.iter().cloned().map(node).collect()
    }

    pub(super) fn into_expression(self: Rc<Self>, position: Position) -> Expr {
        let custom = CustomExpr {
            inputs: Default::default(),
            tokens: [MARK.into()].into_iter().collect(),
            state: Dynamic::from(self),
            scope_may_be_changed: false,
            self_terminated: false,
        };
        Expr::Custom(custom.into(), position)
    }

    fn run(&self, runner: &impl RunsShortcuts<Shortcut = S>, context: &mut Context) -> RhaiResult {
        match self {
            Node::Value(value) => Ok(value.clone()),
            Node::Shortcut(shortcut, inputs) => {
                with_values(inputs, runner, context, |context, values| runner.run_shortcut(shortcut, context, values))
            }
            Node::Block(statements) => {
                let variables = context.scope().len();
                let result = run_in_order(statements, runner, context);
                if context.scope().len() > variables {
                    context.scope_mut().rewind(variables);
                }
                result
            }
            Node::Statements(statements) => run_in_order(statements, runner, context),
            Node::If(test, then, otherwise) => {
                if test.passes(runner, context)? { then } else { otherwise }.run(runner, context)
            }
            Node::Until(decisive, tests) => {
                for test in tests {
                    if test.passes(runner, context)? == *decisive {
                        return Ok((*decisive).into());
                    }
                }
                Ok((!decisive).into())
            }
            Node::Operator(operator, call, position, operands) => {
                with_values(operands, runner, context, |context, values| {
                    let result = match (*operator, &*values) {
                        (_, [left, right]) => calculate(left, operator, right),
                        ("!", [value]) => value.as_bool().ok().map(|value| (!value).into()),
                        ("-", [value]) => calculate(value, "*", &Dynamic::NEGATIVE_ONE),
                        _ => None,
                    };
                    result.map_or_else(|| leave_to_rhai(call, *position, context, values), Ok)
                })
            }
            Node::Subject(value, cases) => Ok(cases.spelling_of(value.run(runner, context)?, context)),
            // A `let` leaves its variable for the rest of the block.
            #[expect(deprecated, reason = "Rhai's way of saying that it may change")]
            Node::Rhai(expression) => context.eval_expression_tree_raw(&expression.into(), false),
        }
    }
}

impl<S: 'static> Test<S> {
    fn of(expression: Expr) -> Test<S> {
        let position = expression.position();
        Test(Node::of(expression), position)
    }

    #[inline]
    fn passes(&self, runner: &impl RunsShortcuts<Shortcut = S>, context: &mut Context) -> RhaiResult<bool> {
        let not_a_bool = |found: &str| EvalAltResult::ErrorMismatchDataType("bool".into(), found.into(), self.1).into();
        self.0.run(runner, context)?.as_bool().map_err(not_a_bool)
    }
}

/// Gives the last one's value. A fold would copy the others' too, which shows in a tick's time.
#[inline(always)]
fn run_in_order<R: RunsShortcuts>(all: &[Rc<Node<R::Shortcut>>], runner: &R, context: &mut Context) -> RhaiResult {
    let Some((last, others)) = all.split_last() else { return Ok(Dynamic::UNIT) };
    others.iter().try_for_each(|statement| statement.run(runner, context).map(drop))?;
    last.run(runner, context)
}

/// The usual few values need no allocation.
#[inline(always)]
fn with_values<S: 'static>(
    nodes: &[Rc<Node<S>>],
    runner: &impl RunsShortcuts<Shortcut = S>,
    context: &mut Context,
    then: impl FnOnce(&mut Context, &mut [Dynamic]) -> RhaiResult,
) -> RhaiResult {
    let mut run = |node: &Rc<Node<S>>| node.run(runner, context);
    let values: &mut [Dynamic] = match nodes {
        [] => &mut [],
        [only] => &mut [run(only)?],
        [first, second] => &mut [run(first)?, run(second)?],
        _ => &mut nodes.iter().map(run).collect::<RhaiResult<Vec<_>>>()?,
    };
    then(context, values)
}

#[cold]
fn leave_to_rhai(call: &FnCallExpr, position: Position, context: &mut Context, operands: &mut [Dynamic]) -> RhaiResult {
    let args = operands.iter_mut().map(|value| Expr::DynamicConstant(value.take().into(), position)).collect();
    context.eval_expression_tree(&(&Expr::FnCall(FnCallExpr { args, ..call.clone() }.into(), position)).into())
}

/// The usual sums and comparisons. Rhai does the others, and reports an overflow.
#[inline]
pub fn calculate(left: &Dynamic, operator: &str, right: &Dynamic) -> Option<Dynamic> {
    let order = if let (Ok(left), Ok(right)) = (left.as_int(), right.as_int()) {
        match operator {
            "+" => return left.checked_add(right).map(Dynamic::from_int),
            "-" => return left.checked_sub(right).map(Dynamic::from_int),
            "*" => return left.checked_mul(right).map(Dynamic::from_int),
            "/" => return left.checked_div(right).map(Dynamic::from_int),
            "%" => return left.checked_rem(right).map(Dynamic::from_int),
            _ => left.cmp(&right),
        }
    } else if let (Some(left), Some(right)) = (number_of(left), number_of(right)) {
        match (operator, left - right) {
            ("+", _) => return Some((left + right).into()),
            ("-", gap) => return Some(gap.into()),
            ("*", _) => return Some((left * right).into()),
            ("/", _) => return Some((left / right).into()),
            ("%", _) => return Some((left % right).into()),
            // Rhai counts decimals that are very close as equal, and is left to say how close.
            (_, gap) if gap == 0.0 || gap.abs() > 1e-9 * (1.0 + left.abs() + right.abs()) => gap.partial_cmp(&0.0)?,
            _ => return None,
        }
    } else {
        left.as_immutable_string_ref().ok()?.cmp(&*right.as_immutable_string_ref().ok()?)
    };
    Some(Dynamic::from_bool(match operator {
        "==" => order.is_eq(),
        "!=" => order.is_ne(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        _ => return None,
    }))
}
