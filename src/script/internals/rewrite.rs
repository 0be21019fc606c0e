//! Swaps parts of a syntax tree for *shortcuts*: nodes that the engine runs itself. To Rhai they are "custom
//! syntax". It runs everything else, and calls back when it meets one.

use std::rc::Rc;

use rhai::{
    ASTNode, BinaryExpr, Dynamic, Engine, Expr, FlowControl, FnCallExpr, OptimizationLevel, Position, ScriptFuncDef,
    Stmt, StmtBlock, Token,
};

use super::chain::{Chain, outer_name};
use super::node::{MARK, Node};
use super::outline::is_changer;
use super::runner::Code;
use super::switch::Cases;

/// Makes the shortcuts.
pub trait Shortcuts {
    type Shortcut: 'static;
    fn chain(&self, chain: Chain) -> Self::Shortcut;
    /// Whether a call of that name is worth making a chain of, when it is the only link.
    fn is_about_an_item(&self, name: &str) -> bool;
    /// Whether Rhai's own library has a function of that name.
    fn is_rhais(&self, name: &str) -> bool;
    /// For a bare call, if it can have one.
    fn call(&self, name: &str, arguments: usize, position: Position) -> Option<Self::Shortcut>;
    /// For the block after a `try`.
    fn attempt(&self, block: Code) -> Self::Shortcut;
}

pub(super) fn with_shortcuts<S: Shortcuts>(mut tree: Expr, shortcuts: &S) -> Code {
    let start = tree.start_position();
    Rewriter(shortcuts).expression(&mut tree);
    Code { tree: Node::<S::Shortcut>::of(tree).into_expression(start), start }
}

/// Unlike a block, they leave their variables for the code that follows.
pub(super) fn statements_with_shortcuts<S: Shortcuts>(mut all: Vec<Stmt>, start: Position, shortcuts: &S) -> Code {
    all.iter_mut().for_each(|statement| Rewriter(shortcuts).statement(statement));
    Code { tree: Rc::new(Node::<S::Shortcut>::Statements(Node::of_statements(&all))).into_expression(start), start }
}

/// `function`, with one shortcut for its whole body. Only Rhai's parser can make a body, so it is handed one.
pub(super) fn with_body<S: 'static>(function: &ScriptFuncDef, shortcut: S) -> ScriptFuncDef {
    let state = Dynamic::from(Rc::new(Node::Shortcut(shortcut, Vec::new())));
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
    let parsed = parser.compile("fn f() { mark }").expect("this is always the same text");
    let body = parsed.iter_fn_def().next().expect("it has a function").body.clone();
    ScriptFuncDef { body, ..function.clone() }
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
        let position = statement.position();
        match statement {
            Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => self.flow(flow),
            Stmt::For(parts, _) => self.flow(&mut parts.2),
            Stmt::Block(block) => self.block(block),
            Stmt::Var(parts, ..) => self.expression(&mut parts.1),
            Stmt::Expr(value) | Stmt::BreakLoop(Some(value), ..) | Stmt::Return(Some(value), ..) => {
                self.expression(value)
            }
            Stmt::Switch(parts, _) => {
                self.expression(&mut parts.0);
                let subject = Node::<S::Shortcut>::Subject(Node::of(parts.0.take()), Cases::of(&parts.1));
                parts.0 = Rc::new(subject).into_expression(position);
                for case in &mut parts.1.expressions {
                    self.expression(&mut case.lhs);
                    self.expression(&mut case.rhs);
                }
            }
            Stmt::TryCatch(flow, _) => {
                self.block(&mut flow.branch);
                let block = with_shortcuts(Expr::Stmt(std::mem::take(&mut flow.body).into()), self.0);
                let attempt = self.shortcut(self.0.attempt(block), Vec::new(), position);
                flow.body = StmtBlock::new([Stmt::Expr(attempt.into())], position, position);
            }
            Stmt::FnCall(call, position) => {
                if let Some(shortcut) = self.call(call, *position) {
                    *statement = Stmt::Expr(shortcut.into());
                }
            }
            Stmt::Assignment(parts) => {
                let (operator, BinaryExpr { lhs, rhs }) = &mut **parts;
                let may_append = operator.get_op_assignment_info().is_some_and(|info| info.3 == "+=")
                    && !matches!(rhs, Expr::IntegerConstant(..) | Expr::FloatConstant(..));
                if may_append || matches!(lhs, Expr::Dot(..) | Expr::Index(..)) {
                    let chain = Chain::new(lhs, Some((operator.clone(), rhs.take())), None);
                    *statement = Stmt::Expr(self.chain(chain, position).into());
                } else {
                    self.expression(rhs);
                }
            }
            _ => {}
        }
    }

    fn expression(&self, expression: &mut Expr) {
        let position = expression.position();
        if self.is_chain(expression) {
            *expression = self.chain(Chain::new(expression, None, None), position);
            return;
        }
        match expression {
            Expr::Stmt(block) => self.block(block),
            Expr::And(items, _) | Expr::Or(items, _) | Expr::Coalesce(items, _) => self.each(items.iter_mut()),
            Expr::InterpolatedString(items, _) | Expr::Array(items, _) => self.each(items.iter_mut()),
            Expr::Map(entries, _) => self.each(entries.0.iter_mut().map(|(_, value)| value)),
            Expr::Dot(pair, ..) => self.each([&mut pair.lhs, &mut pair.rhs]),
            Expr::MethodCall(call, _) => self.each(call.args.iter_mut()),
            Expr::FnCall(call, _) => {
                if let Some(shortcut) = self.call(call, position) {
                    *expression = shortcut;
                }
            }
            _ => {}
        }
    }

    fn each<'e>(&self, expressions: impl IntoIterator<Item = &'e mut Expr>) {
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    /// A constant is a chain with no links. A lone call, such as `this.jump()`, has nothing to gain.
    fn is_chain(&self, expression: &Expr) -> bool {
        match expression {
            Expr::Dot(pair, ..) if let Expr::MethodCall(call, _) = &pair.rhs => {
                self.0.is_about_an_item(&call.name) || outer_name(&pair.lhs).is_some()
            }
            Expr::Dot(..) | Expr::Index(..) => true,
            _ => outer_name(expression).is_some(),
        }
    }

    /// `None` if it stays Rhai's, with shortcuts in its arguments.
    fn call(&self, call: &mut FnCallExpr, position: Position) -> Option<Expr> {
        // A chain is followed after its inputs are worked out, but Rhai copies a first argument before the others.
        let may_be_a_chain = match &call.args[..] {
            _ if !self.0.is_about_an_item(&call.name) || call.capture_parent_scope => false,
            [Expr::Variable(..), ..] => true,
            [Expr::Dot(..) | Expr::Index(..), others @ ..] => others.iter().all(|other| self.changes_nothing(other)),
            _ => false,
        };
        if may_be_a_chain {
            let first = call.args.remove(0);
            return Some(self.chain(Chain::new(&first, None, Some((call.clone(), position))), position));
        } else if let Some(shortcut) = self.0.call(&call.name, call.args.len(), position) {
            return Some(self.shortcut(shortcut, call.args.drain(..).collect(), position));
        }
        self.each(call.args.iter_mut());
        None
    }

    fn changes_nothing(&self, expression: &Expr) -> bool {
        expression.walk(&mut Vec::new(), &mut |path| match path.last() {
            Some(
                ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _)),
            ) => call.op_token.is_some() || self.0.is_rhais(&call.name) && !is_changer(&call.name),
            node => !matches!(node, Some(ASTNode::Stmt(Stmt::Assignment(_)))),
        })
    }

    fn chain(&self, (chain, inputs): (Chain, Vec<Expr>), position: Position) -> Expr {
        self.shortcut(self.0.chain(chain), inputs, position)
    }

    fn shortcut(&self, shortcut: S::Shortcut, mut inputs: Vec<Expr>, position: Position) -> Expr {
        self.each(&mut inputs);
        Rc::new(Node::Shortcut(shortcut, inputs.into_iter().map(Node::of).collect())).into_expression(position)
    }
}
