//! Runs shortcuts, and the commonest code between them: blocks, `if`, `&&`, `||` and sums of numbers.
//! Going back through Rhai for each would cost more than most shortcuts do.

use std::any::Any;
use std::rc::{Rc, Weak};

use rhai::{Dynamic, Engine, EvalAltResult, EvalContext, Expr, Expression, FnCallExpr, Position};

/// Marks a [`Node`] as Rhai's "custom syntax". No script can write it.
pub(super) const MARK: &str = "(shortcut)";
/// Those that [`calculate`] knows, and `!`.
pub(super) const OPERATORS: [&str; 12] = ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "!"];

pub type RhaiResult<T = Dynamic> = Result<T, Box<EvalAltResult>>;
/// What a shortcut runs in.
pub type Context<'a, 's, 'ps, 'g, 'c, 't> = EvalContext<'a, 's, 'ps, 'g, 'c, 't>;

pub trait RunsShortcuts: 'static {
    type Shortcut: 'static;
    fn count_operation(&self);
    /// Takes back those that Rhai counts only because of a trip to or from a node. No script may cost more than in plain Rhai.
    fn refund_operations(&self, count: usize);
    fn run_shortcut(&self, shortcut: &Self::Shortcut, context: &mut Context, inputs: &[Dynamic]) -> RhaiResult;
}

/// An expression, or a function's body.
#[derive(Clone)]
pub struct Code {
    /// A [`Node`].
    pub(super) node: Rc<dyn Any>,
    pub start: Position,
}

pub(super) enum Node<S> {
    Value(Dynamic),
    /// With its inputs.
    Shortcut(S, Vec<Node<S>>),
    Block(Vec<Node<S>>),
    If(Box<(Test<S>, Node<S>, Node<S>)>),
    /// The first test that gives this answer decides: `true` for `||`, and `false` for `&&`.
    Until(bool, Vec<Test<S>>),
    /// One of the [`OPERATORS`], Rhai's call of it without its operands, and those.
    Operator(&'static str, Box<(FnCallExpr, Position)>, Vec<Node<S>>),
    Rhai(Expr),
}

/// A node that must give a bool.
pub(super) struct Test<S>(pub Node<S>, pub Position);

/// Has Rhai hand over each node that it meets.
pub fn register_shortcuts<R: RunsShortcuts>(engine: &mut Engine, runner: Weak<R>) {
    let run = move |context: &mut Context, _: &[Expression], state: &Dynamic| {
        let node = state.read_lock::<Rc<Node<R::Shortcut>>>().ok_or("this shortcut is of another type")?;
        let runner = runner.upgrade().ok_or("the host is gone")?;
        // Rhai has counted this node already.
        runner.refund_operations(usize::from(node.is_counted()));
        node.run(&*runner, context)
    };
    engine.register_custom_syntax_with_state_raw(MARK, |_, _, _| Ok(None), false, run);
}

impl Code {
    #[inline]
    pub fn run<R: RunsShortcuts>(&self, runner: &R, context: &mut Context) -> RhaiResult {
        self.node.downcast_ref::<Node<R::Shortcut>>().ok_or("this code is of another type")?.run(runner, context)
    }
}

impl<S> Node<S> {
    fn is_counted(&self) -> bool {
        !matches!(self, Node::Block(_) | Node::Rhai(_))
    }

    fn run(&self, runner: &impl RunsShortcuts<Shortcut = S>, context: &mut Context) -> RhaiResult {
        if self.is_counted() {
            runner.count_operation();
        }
        match self {
            Node::Value(value) => Ok(value.clone()),
            Node::Shortcut(shortcut, inputs) => {
                with_values(inputs, runner, context, |context, values| runner.run_shortcut(shortcut, context, values))
            }
            Node::Block(statements) => {
                let variables = context.scope().len();
                let result = statements.iter().try_fold(Dynamic::UNIT, |_, next| next.run(runner, context));
                if context.scope().len() > variables {
                    context.scope_mut().rewind(variables);
                }
                result
            }
            Node::If(parts) => if parts.0.passes(runner, context)? { &parts.1 } else { &parts.2 }.run(runner, context),
            Node::Until(decisive, tests) => {
                for test in tests {
                    if test.passes(runner, context)? == *decisive {
                        return Ok((*decisive).into());
                    }
                }
                Ok((!decisive).into())
            }
            Node::Operator(operator, call, operands) => with_values(operands, runner, context, |context, values| {
                let result = match (*operator, &*values) {
                    (_, [left, right]) => calculate(left, operator, right),
                    ("!", [value]) => value.as_bool().ok().map(|value| (!value).into()),
                    ("-", [value]) => calculate(value, "*", &Dynamic::NEGATIVE_ONE),
                    _ => None,
                };
                result.map(Ok).unwrap_or_else(|| {
                    runner.refund_operations(1 + values.len());
                    leave_to_rhai(call, context, values)
                })
            }),
            // A `let` leaves its variable for the rest of the block.
            #[expect(deprecated, reason = "Rhai's way of saying that it may change")]
            Node::Rhai(expression) => context.eval_expression_tree_raw(&expression.into(), false),
        }
    }
}

impl<S> Test<S> {
    #[inline]
    fn passes(&self, runner: &impl RunsShortcuts<Shortcut = S>, context: &mut Context) -> RhaiResult<bool> {
        let not_a_bool = |found: &str| EvalAltResult::ErrorMismatchDataType("bool".into(), found.into(), self.1).into();
        self.0.run(runner, context)?.as_bool().map_err(not_a_bool)
    }
}

/// The usual few values need no allocation.
#[inline(always)]
fn with_values<S>(
    nodes: &[Node<S>],
    runner: &impl RunsShortcuts<Shortcut = S>,
    context: &mut Context,
    then: impl FnOnce(&mut Context, &mut [Dynamic]) -> RhaiResult,
) -> RhaiResult {
    let mut run = |node: &Node<S>| node.run(runner, context);
    let values: &mut [Dynamic] = match nodes {
        [] => &mut [],
        [only] => &mut [run(only)?],
        [first, second] => &mut [run(first)?, run(second)?],
        _ => &mut nodes.iter().map(run).collect::<RhaiResult<Vec<_>>>()?,
    };
    then(context, values)
}

#[cold]
fn leave_to_rhai(
    (call, position): &(FnCallExpr, Position),
    context: &mut Context,
    operands: &mut [Dynamic],
) -> RhaiResult {
    let args = operands.iter_mut().map(|value| Expr::DynamicConstant(value.take().into(), *position)).collect();
    context.eval_expression_tree(&(&Expr::FnCall(FnCallExpr { args, ..call.clone() }.into(), *position)).into())
}

/// The usual sums and comparisons. Rhai does the others, and reports an overflow.
#[inline]
pub fn calculate(left: &Dynamic, operator: &str, right: &Dynamic) -> Option<Dynamic> {
    let number = |value: &Dynamic| value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)).ok();
    let order = if let (Ok(left), Ok(right)) = (left.as_int(), right.as_int()) {
        match operator {
            "+" => return left.checked_add(right).map(Dynamic::from_int),
            "-" => return left.checked_sub(right).map(Dynamic::from_int),
            "*" => return left.checked_mul(right).map(Dynamic::from_int),
            "/" => return left.checked_div(right).map(Dynamic::from_int),
            "%" => return left.checked_rem(right).map(Dynamic::from_int),
            _ => left.cmp(&right),
        }
    } else if let (Some(left), Some(right)) = (number(left), number(right)) {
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
