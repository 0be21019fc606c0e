//! Turns Rhai's syntax tree into the parts of a script that the engine uses.

use std::rc::Rc;

use rhai::{AST, ASTFlags, ASTNode, Expr, ImmutableString, Module, Position, Stmt, StmtBlock};
use rustc_hash::FxHashMap;

use super::outline::{Outline, Receiver};
use super::rewrite::{Shortcuts, with_body, with_shortcuts};
use super::runner::{Code, Context};

pub struct Function {
    pub name: ImmutableString,
    pub parameters: Vec<ImmutableString>,
    pub body: Code,
    /// Of its name.
    pub position: Position,
    /// Of its closing brace.
    pub end: Position,
    pub outline: Outline,
    /// As they were parsed.
    pub(super) statements: Vec<Stmt>,
}

impl Function {
    /// The running script's helper of that name and number of parameters, if Rhai or the API has the name too.
    #[inline]
    pub fn visible(context: &Context, name: &str, parameters: usize) -> Option<Rc<Function>> {
        let helpers = Some(context.tag()).filter(|tag| !tag.is_unit())?.read_lock::<Vec<Rc<Function>>>()?;
        helpers.iter().find(|helper| helper.name == name && helper.parameters.len() == parameters).cloned()
    }

    /// Whether its `this` is meant to be an array, text or a map with such keys, and not an entity.
    pub fn is_written_for(&self, has_key: impl Fn(&ImmutableString) -> bool) -> bool {
        let mut keys = self.outline.fields.iter().filter(|field| field.receiver == Receiver::This);
        self.outline.uses_this_as_a_value || keys.any(|field| has_key(&field.name))
    }
}

/// A statement outside any function. Only a constant is allowed there.
pub enum TopLevel {
    /// The position is that of its name.
    Constant(ImmutableString, Position, Code),
    Let(ImmutableString, Position),
    Other(Position),
}

/// One of the tests that `&&` joins.
pub struct Clause {
    pub test: Code,
    /// Its left side, if it is a comparison.
    pub left: Option<Code>,
}

/// The functions in the order of `text`, and a module in which Rhai runs what `as_helper` makes of each.
pub fn functions_of<S: Shortcuts>(
    ast: &AST,
    text: &str,
    shortcuts: &S,
    as_helper: impl Fn(&Rc<Function>) -> S::Shortcut,
) -> (Vec<Rc<Function>>, Module) {
    let headers = header_positions(text);
    let (mut functions, mut module) = (Vec::new(), Module::new());
    for definition in ast.iter_fn_def() {
        let mut alone = Module::new();
        alone.set_script_fn(definition.clone());
        let statements = statements_of(&AST::new_from_module(alone));
        let position = headers.get(definition.name.as_str()).copied().unwrap_or(definition.body.start_position());
        let function = Rc::new(Function {
            name: definition.name.clone(),
            parameters: definition.params.to_vec(),
            outline: Outline::of(&statements),
            body: with_shortcuts(Expr::Stmt(StmtBlock::new(statements.clone(), position, position).into()), shortcuts),
            position,
            end: definition.body.end_position(),
            statements,
        });
        module.set_script_fn(with_body(definition, as_helper(&function)));
        functions.push(function);
    }
    functions.sort_by_key(|function| (function.position, function.parameters.len()));
    (functions, module)
}

pub fn top_level_of(ast: &AST, shortcuts: &impl Shortcuts) -> (Vec<TopLevel>, Outline) {
    let read = |statement: &Stmt| match statement {
        Stmt::Var(parts, flags, _) if flags.contains(ASTFlags::CONSTANT) => {
            TopLevel::Constant(parts.0.name.clone(), parts.0.pos, with_shortcuts(parts.1.clone(), shortcuts))
        }
        Stmt::Var(parts, _, start) => TopLevel::Let(parts.0.name.clone(), *start),
        other => TopLevel::Other(other.position()),
    };
    let statements = ast.statements().iter().filter(|statement| !statement.is_noop());
    (statements.map(read).collect(), Outline::of(ast.statements()))
}

/// For the tree of a lone expression. There is at least one.
pub fn clauses_of(ast: &AST, shortcuts: &impl Shortcuts) -> Vec<Clause> {
    let mut waiting = match ast.statements().first() {
        Some(Stmt::Expr(expression)) => vec![&**expression],
        // Rhai compiles `()` to nothing at all.
        _ => vec![&Expr::Unit(Position::START)],
    };
    let mut clauses = Vec::new();
    while let Some(test) = waiting.pop() {
        let left = match test {
            Expr::And(parts, _) => {
                waiting.extend(parts.iter().rev());
                continue;
            }
            Expr::FnCall(call, _) if ["==", "!=", "<", "<=", ">", ">="].contains(&call.name.as_str()) => {
                call.args.first()
            }
            _ => None,
        };
        let code = |tree: &Expr| with_shortcuts(tree.clone(), shortcuts);
        clauses.push(Clause { test: code(test), left: left.map(code) });
    }
    clauses
}

/// The outermost statements of an AST's one function, which Rhai shows only to a walk.
fn statements_of(ast: &AST) -> Vec<Stmt> {
    let mut statements = Vec::new();
    ast.walk(&mut |path| {
        if let [ASTNode::Stmt(statement)] = path {
            statements.push((*statement).clone());
        }
        true
    });
    statements
}

/// Rhai keeps only the position of a function's body, so its name is found in the text.
fn header_positions(text: &str) -> FxHashMap<&str, Position> {
    let mut positions = FxHashMap::default();
    for (line, code) in (1..=u16::MAX).zip(text.lines()) {
        let code = code.split("//").next().unwrap_or_default();
        for (at, _) in code.match_indices("fn ").take_while(|(at, _)| *at < usize::from(u16::MAX / 2)) {
            let rest = code[at + "fn ".len()..].trim_start();
            let name = rest.split(|next: char| !next.is_alphanumeric() && next != '_').next().unwrap_or_default();
            let column = code[..code.len() - rest.len()].chars().count() + 1;
            positions.entry(name).or_insert(Position::new(line, column as u16));
        }
    }
    positions
}
