//! Swaps parts of a syntax tree for *shortcuts*: nodes that the engine runs itself, more cheaply than
//! Rhai would. Rhai runs everything else, and calls back when it meets one.

use std::rc::Rc;

use rhai::{
    BinaryExpr, CustomExpr, Dynamic, Engine, EvalContext, Expr, Expression, FlowControl, FnCallExpr, FnCallHashes,
    OptimizationLevel, Position, ScriptFuncDef, Stmt, StmtBlock, Token,
};

use super::chain::Chain;
use super::runner::{Code, RhaiResult};

/// Marks a shortcut as Rhai's "custom syntax". No script can write it.
const MARK: &str = "(shortcut)";

/// What a shortcut runs in.
pub type Context<'a, 's, 'ps, 'g, 'c, 't> = EvalContext<'a, 's, 'ps, 'g, 'c, 't>;
/// A list that holds a few values without allocating.
pub type Values = rhai::StaticVec<Dynamic>;

/// Makes the shortcuts.
pub trait Shortcuts {
    type Shortcut: 'static;
    fn chain(&self, chain: Chain) -> Self::Shortcut;
    /// Whether a chain that starts with that method is worth a shortcut.
    fn speeds_up_method(&self, name: &str) -> bool;
    /// For a bare call, if it can have one.
    fn call(&self, name: &str, arguments: usize, position: Position) -> Option<Self::Shortcut>;
}

/// Has `run` called for each shortcut that a script reaches, with its inputs.
pub fn register_shortcuts<S: 'static>(
    engine: &mut Engine,
    run: impl Fn(&S, &mut Context, &[Expression]) -> RhaiResult + 'static,
) {
    let run = move |context: &mut Context, inputs: &[Expression], state: &Dynamic| match state.read_lock::<Rc<S>>() {
        Some(shortcut) => run(&shortcut, context, inputs),
        None => Err("this shortcut is of another type".into()),
    };
    engine.register_custom_syntax_with_state_raw(MARK, |_, _, _| Ok(None), false, run);
}

#[inline]
pub fn evaluate_inputs(context: &mut Context, inputs: &[Expression], values: &mut Values) -> RhaiResult<()> {
    for input in inputs {
        values.push(context.eval_expression_tree(input)?);
    }
    Ok(())
}

impl Code {
    pub(super) fn new(mut tree: Expr, shortcuts: &impl Shortcuts) -> Code {
        let start = tree.start_position();
        Rewriter(shortcuts).expression(&mut tree);
        Code { tree: tree.into(), start }
    }

    /// Runs it from inside a shortcut.
    #[inline]
    pub fn run_in(&self, context: &mut Context) -> RhaiResult {
        context.eval_expression_tree(&(&*self.tree).into())
    }
}

/// `function`, with one shortcut for its whole body. Only Rhai's parser can make a body, so it is handed one.
pub(super) fn with_body<S: 'static>(function: &ScriptFuncDef, shortcut: S) -> Option<ScriptFuncDef> {
    let state = Dynamic::from(Rc::new(shortcut));
    let mut parser = Engine::new_raw();
    parser.set_optimization_level(OptimizationLevel::None);
    #[expect(deprecated, reason = "Rhai's way of saying that it may change")]
    parser.on_parse_token(|token, _, _| match token {
        Token::Identifier(word) if *word == "mark" => Token::Identifier(Box::new(MARK.into())),
        other => other,
    });
    let give_state = move |_: &[_], _: &str, slot: &mut Dynamic| {
        *slot = state.clone();
        Ok(None)
    };
    parser.register_custom_syntax_with_state_raw(MARK, give_state, false, |_, _, _| Ok(Dynamic::UNIT));
    let body = parser.compile("fn f() { mark }").ok()?.iter_fn_def().next()?.body.clone();
    Some(ScriptFuncDef { body, ..function.clone() })
}

struct Rewriter<'a, S>(&'a S);

impl<S: Shortcuts> Rewriter<'_, S> {
    fn block(&self, block: &mut StmtBlock) {
        block.statements_mut().iter_mut().for_each(|statement| self.statement(statement));
    }

    fn flow(&self, flow: &mut FlowControl) {
        self.expression(&mut flow.expr);
        self.block(&mut flow.body);
        self.block(&mut flow.branch);
    }

    fn statement(&self, statement: &mut Stmt) {
        match statement {
            Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) | Stmt::TryCatch(flow, _) => self.flow(flow),
            Stmt::For(parts, _) => self.flow(&mut parts.2),
            Stmt::Switch(parts, _) => {
                self.expression(&mut parts.0);
                for case in &mut parts.1.expressions {
                    self.expression(&mut case.lhs);
                    self.expression(&mut case.rhs);
                }
            }
            Stmt::Var(parts, ..) => self.expression(&mut parts.1),
            Stmt::Block(block) => self.block(block),
            Stmt::Expr(value) | Stmt::BreakLoop(Some(value), ..) | Stmt::Return(Some(value), ..) => {
                self.expression(value)
            }
            Stmt::FnCall(call, position) => match self.call(call, *position) {
                Some(shortcut) => *statement = Stmt::Expr(shortcut.into()),
                None => call.args.iter_mut().for_each(|argument| self.expression(argument)),
            },
            Stmt::Assignment(parts) => {
                let (operator, BinaryExpr { lhs, rhs }) = &mut **parts;
                let may_append = operator.get_op_assignment_info().is_some_and(|info| info.3 == "+=")
                    && matches!(lhs, Expr::Variable(..))
                    && !matches!(rhs, Expr::IntegerConstant(..) | Expr::FloatConstant(..));
                if may_append || matches!(lhs, Expr::Dot(..) | Expr::Index(..)) {
                    let chain = Chain::new(lhs.take(), Some((operator.clone(), rhs.take())), None);
                    *statement = Stmt::Expr(self.chain(chain, operator.position()).into());
                } else {
                    self.expression(rhs);
                }
            }
            _ => {}
        }
    }

    fn expression(&self, expression: &mut Expr) {
        let position = expression.position();
        match expression {
            Expr::InterpolatedString(items, _) | Expr::Array(items, _) => {
                items.iter_mut().for_each(|item| self.expression(item))
            }
            Expr::And(items, _) | Expr::Or(items, _) | Expr::Coalesce(items, _) => {
                items.iter_mut().for_each(|item| self.expression(item));
            }
            Expr::Map(entries, _) => entries.0.iter_mut().for_each(|(_, value)| self.expression(value)),
            Expr::Stmt(block) => self.block(block),
            Expr::FnCall(call, position) => match self.call(call, *position) {
                Some(shortcut) => *expression = shortcut,
                None => call.args.iter_mut().for_each(|argument| self.expression(argument)),
            },
            // A lone call, such as `this.jump()`, has nothing to gain.
            Expr::Dot(pair, ..) if matches!(&pair.rhs, Expr::MethodCall(call, _) if !self.0.speeds_up_method(&call.name)) =>
            {
                self.expression(&mut pair.lhs);
                self.expression(&mut pair.rhs);
            }
            Expr::MethodCall(call, _) => call.args.iter_mut().for_each(|argument| self.expression(argument)),
            Expr::Dot(..) | Expr::Index(..) => {
                *expression = self.chain(Chain::new(expression.take(), None, None), position)
            }
            _ => {}
        }
    }

    fn call(&self, call: &mut FnCallExpr, position: Position) -> Option<Expr> {
        // `key in map` is `map.contains(key)`.
        if call.op_token.is_some()
            && call.name == "contains"
            && matches!(call.args[0], Expr::Dot(..) | Expr::Index(..) | Expr::Variable(..))
        {
            let container = call.args.remove(0);
            let hashes = FnCallHashes::from_native_only(call.hashes.native());
            let method = Expr::MethodCall(FnCallExpr { hashes, op_token: None, ..call.clone() }.into(), position);
            return Some(self.chain(Chain::new(container, None, Some(method)), position));
        }
        let shortcut = self.0.call(&call.name, call.args.len(), position).filter(|_| !call.capture_parent_scope)?;
        Some(self.node(shortcut, call.args.drain(..).collect(), position))
    }

    fn chain(&self, (chain, inputs): (Chain, Vec<Expr>), position: Position) -> Expr {
        self.node(self.0.chain(chain), inputs, position)
    }

    fn node(&self, shortcut: S::Shortcut, mut inputs: Vec<Expr>, position: Position) -> Expr {
        inputs.iter_mut().for_each(|input| self.expression(input));
        let custom = CustomExpr {
            inputs: inputs.into_iter().collect(),
            tokens: [MARK.into()].into_iter().collect(),
            state: Dynamic::from(Rc::new(shortcut)),
            scope_may_be_changed: false,
            self_terminated: false,
        };
        Expr::Custom(custom.into(), position)
    }
}
