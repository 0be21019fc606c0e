//! Swaps parts of a syntax tree for *shortcuts*: nodes that the engine runs itself, more cheaply than
//! Rhai would. Rhai runs everything else, and calls back when it meets one.

use std::rc::Rc;

use rhai::{
    BinaryExpr, CustomExpr, Dynamic, Engine, Expr, FlowControl, FnCallExpr, FnCallHashes, OptimizationLevel, Position,
    ScriptFuncDef, Stmt, StmtBlock, Token,
};

use super::chain::Chain;
use super::direct::{Code, MARK, Node, OPERATORS, Test};

/// Makes the shortcuts.
pub trait Shortcuts {
    type Shortcut: 'static;
    fn chain(&self, chain: Chain) -> Self::Shortcut;
    /// Whether a chain that starts with that method is worth a shortcut.
    fn speeds_up_method(&self, name: &str) -> bool;
    /// For a bare call, if it can have one.
    fn call(&self, name: &str, arguments: usize, position: Position) -> Option<Self::Shortcut>;
}

impl Code {
    pub(super) fn new(tree: Expr, shortcuts: &impl Shortcuts) -> Code {
        Code { start: tree.start_position(), node: Rc::new(Rewriter(shortcuts).node(tree)) }
    }
}

/// `function`, with one shortcut for its whole body. Only Rhai's parser can make a body, so it is handed one.
pub(super) fn with_body<S: 'static>(function: &ScriptFuncDef, shortcut: S) -> Option<ScriptFuncDef> {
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
    let body = parser.compile("fn f() { mark }").ok()?.iter_fn_def().next()?.body.clone();
    Some(ScriptFuncDef { body, ..function.clone() })
}

struct Rewriter<'a, S>(&'a S);

impl<S: Shortcuts> Rewriter<'_, S> {
    /// For an expression that Rhai will meet.
    fn expression(&self, expression: &mut Expr) {
        *expression = for_rhai(expression.position(), self.node(expression.take()));
    }

    /// For a block that Rhai runs, such as a loop's. It keeps its statements, so that they count as they do in Rhai.
    fn block(&self, block: &mut StmtBlock) {
        for statement in block.statements_mut() {
            let position = statement.position();
            match statement {
                Stmt::If(flow, _) => self.flow(flow),
                Stmt::Block(inner) => self.block(inner),
                _ => {
                    if let Some(node) = self.statement(statement) {
                        *statement = Stmt::Expr(for_rhai(position, node).into());
                    }
                }
            }
        }
    }

    fn flow(&self, flow: &mut FlowControl) {
        self.expression(&mut flow.expr);
        self.block(&mut flow.body);
        self.block(&mut flow.branch);
    }

    /// `None` if it stays Rhai's, with shortcuts inside it.
    fn statement(&self, statement: &mut Stmt) -> Option<Node<S::Shortcut>> {
        match statement {
            Stmt::If(flow, _) => {
                let test = self.test(&mut flow.expr);
                return Some(Node::If(
                    (test, self.block_node(&mut flow.body), self.block_node(&mut flow.branch)).into(),
                ));
            }
            Stmt::Block(block) => return Some(self.block_node(block)),
            Stmt::Expr(value) => return Some(self.node(value.take())),
            Stmt::FnCall(call, position) => return self.call(call, *position),
            Stmt::While(flow, _) | Stmt::Do(flow, ..) | Stmt::TryCatch(flow, _) => self.flow(flow),
            Stmt::For(parts, _) => self.flow(&mut parts.2),
            Stmt::Switch(parts, _) => {
                self.expression(&mut parts.0);
                for case in &mut parts.1.expressions {
                    self.expression(&mut case.lhs);
                    self.expression(&mut case.rhs);
                }
            }
            Stmt::Var(parts, ..) => self.expression(&mut parts.1),
            Stmt::BreakLoop(Some(value), ..) | Stmt::Return(Some(value), ..) => self.expression(value),
            Stmt::Assignment(parts) => {
                let (operator, BinaryExpr { lhs, rhs }) = &mut **parts;
                let may_append = operator.get_op_assignment_info().is_some_and(|info| info.3 == "+=")
                    && matches!(lhs, Expr::Variable(..))
                    && !matches!(rhs, Expr::IntegerConstant(..) | Expr::FloatConstant(..));
                if may_append || matches!(lhs, Expr::Dot(..) | Expr::Index(..)) {
                    return Some(self.chain(Chain::new(lhs.take(), Some((operator.clone(), rhs.take())), None)));
                }
                self.expression(rhs);
            }
            _ => {}
        }
        None
    }

    fn block_node(&self, block: &mut StmtBlock) -> Node<S::Shortcut> {
        let node = |statement: &mut Stmt| {
            let position = statement.position();
            let alone = |statement| Node::Rhai(Expr::Stmt(StmtBlock::new([statement], position, position).into()));
            self.statement(statement).unwrap_or_else(|| alone(statement.take()))
        };
        let mut nodes: Vec<_> = block.statements_mut().iter_mut().map(node).collect();
        // Without its block, a `let` would outlive it, and `{ list }.clear()` would clear the variable.
        let needs_block = nodes.len() != 1 || matches!(nodes[0], Node::Rhai(_));
        if needs_block { Node::Block(nodes) } else { nodes.remove(0) }
    }

    fn test(&self, expression: &mut Expr) -> Test<S::Shortcut> {
        let position = expression.position();
        Test(self.node(expression.take()), position)
    }

    fn node(&self, mut expression: Expr) -> Node<S::Shortcut> {
        let is_or = matches!(expression, Expr::Or(..));
        match &mut expression {
            Expr::And(items, _) | Expr::Or(items, _) => {
                return Node::Until(is_or, items.iter_mut().map(|item| self.test(item)).collect());
            }
            Expr::Stmt(block) => return self.block_node(block),
            Expr::InterpolatedString(items, _) | Expr::Array(items, _) => {
                items.iter_mut().for_each(|item| self.expression(item))
            }
            Expr::Coalesce(items, _) => items.iter_mut().for_each(|item| self.expression(item)),
            Expr::Map(entries, _) => entries.0.iter_mut().for_each(|(_, value)| self.expression(value)),
            Expr::FnCall(call, position) => {
                if let Some(node) = self.call(call, *position) {
                    return node;
                }
            }
            // A lone call, such as `this.jump()`, has nothing to gain.
            Expr::Dot(pair, ..) if matches!(&pair.rhs, Expr::MethodCall(call, _) if !self.0.speeds_up_method(&call.name)) =>
            {
                self.expression(&mut pair.lhs);
                self.expression(&mut pair.rhs);
            }
            Expr::MethodCall(call, _) => call.args.iter_mut().for_each(|argument| self.expression(argument)),
            Expr::Dot(..) | Expr::Index(..) => return self.chain(Chain::new(expression, None, None)),
            _ => {}
        }
        Node::Rhai(expression)
    }

    /// `None` if it stays Rhai's, with shortcuts in its arguments.
    fn call(&self, call: &mut FnCallExpr, position: Position) -> Option<Node<S::Shortcut>> {
        if let Some(operator) = OPERATORS.iter().find(|&&operator| call.op_token.is_some() && call.name == operator) {
            let operands = self.inputs(call.args.drain(..));
            return Some(Node::Operator(operator, (call.clone(), position).into(), operands));
        }
        // `key in map` is `map.contains(key)`.
        if call.op_token.is_some()
            && call.name == "contains"
            && matches!(call.args[0], Expr::Dot(..) | Expr::Index(..) | Expr::Variable(..))
        {
            let container = call.args.remove(0);
            let hashes = FnCallHashes::from_native_only(call.hashes.native());
            let method = Expr::MethodCall(FnCallExpr { hashes, op_token: None, ..call.clone() }.into(), position);
            return Some(self.chain(Chain::new(container, None, Some(method))));
        }
        let Some(shortcut) = self.0.call(&call.name, call.args.len(), position).filter(|_| !call.capture_parent_scope)
        else {
            call.args.iter_mut().for_each(|argument| self.expression(argument));
            return None;
        };
        Some(Node::Shortcut(shortcut, self.inputs(call.args.drain(..))))
    }

    fn chain(&self, (chain, inputs): (Chain, Vec<Expr>)) -> Node<S::Shortcut> {
        Node::Shortcut(self.0.chain(chain), self.inputs(inputs.into_iter()))
    }

    fn inputs(&self, inputs: impl Iterator<Item = Expr>) -> Vec<Node<S::Shortcut>> {
        let input = |input| match input {
            Expr::IntegerConstant(whole, _) => Node::Value(whole.into()),
            Expr::FloatConstant(decimal, _) => Node::Value((*decimal).into()),
            Expr::BoolConstant(answer, _) => Node::Value(answer.into()),
            Expr::StringConstant(text, _) => Node::Value(text.into()),
            other => self.node(other),
        };
        inputs.map(input).collect()
    }
}

fn for_rhai<S: 'static>(position: Position, node: Node<S>) -> Expr {
    if let Node::Rhai(expression) = node {
        return expression;
    }
    let custom = CustomExpr {
        inputs: Default::default(),
        tokens: [MARK.into()].into_iter().collect(),
        state: Dynamic::from(Rc::new(node)),
        scope_may_be_changed: false,
        self_terminated: false,
    };
    Expr::Custom(custom.into(), position)
}
