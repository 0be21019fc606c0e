//! One script file, compiled. It holds no constant's value, so it outlives changes to tuning.

use std::rc::Rc;

use rhai::{AST, ASTNode, Expr, ImmutableString, Module, Position, Stmt, StmtBlock};
use rustc_hash::FxHashMap;

use super::outline::Outline;
use super::syntax::syntax_error;
use super::{Hooks, Host, Outcome, api};
use crate::files::{Diagnostic, Source};

const MAX_SCRIPT_BYTES: usize = 1 << 20;
/// Rhai counts no further, so a mistake below would be shown on the wrong line.
const MAX_LINES: usize = u16::MAX as usize;
/// Of functions, and of constants. Checking them takes time by the square of their number.
const MAX_DEFINITIONS: usize = 1000;

pub struct Function {
    pub name: ImmutableString,
    pub parameters: Vec<ImmutableString>,
    /// Run directly, it skips Rhai's search by name and keeps the position of a limit's error.
    pub(super) body: Expr,
    /// Of its name.
    pub(super) position: Position,
    pub(super) outline: Outline,
}

pub struct Script {
    pub source: Source,
    /// The source's path, as Rhai holds it.
    pub(super) path: ImmutableString,
    /// In the file's order.
    pub(super) functions: Vec<Rc<Function>>,
    pub(super) top_level: Vec<Stmt>,
    pub(super) top_level_outline: Outline,
    /// Its functions, and accessors for the fields that it names.
    pub(super) module: Rc<Module>,
    pub hooks: Hooks,
}

impl Script {
    pub fn compile(host: &Host, source: Source) -> Outcome<Script> {
        let within = |amount: usize, most: usize, limit: &str| {
            let error = || Diagnostic::error(format!("this script is over the limit of {limit}")).in_file(&source.path);
            if amount > most { Err(error()) } else { Ok(()) }
        };
        within(source.text.len(), MAX_SCRIPT_BYTES, "1 MiB")?;
        within(source.text.lines().count(), MAX_LINES, "65,535 lines")?;
        let ast = host.engine.compile(&source.text).map_err(|error| syntax_error(&source, &error))?;
        within(ast.iter_fn_def().count(), MAX_DEFINITIONS, "1,000 functions")?;
        within(
            ast.statements().iter().filter(|statement| !statement.is_noop()).count(),
            MAX_DEFINITIONS,
            "1,000 constants",
        )?;
        Ok(Script::from_ast(host, source, &ast))
    }

    pub(super) fn from_ast(host: &Host, source: Source, ast: &AST) -> Script {
        let mut module = Module::new();
        module.set_id(source.path.as_str());
        let headers = header_positions(&source.text);
        let mut functions = Vec::new();
        for definition in ast.iter_fn_def() {
            let mut alone = Module::new();
            alone.set_script_fn(definition.clone());
            module.set_script_fn(definition.clone());
            let statements = statements_of(&AST::new_from_module(alone));
            let position = headers.get(definition.name.as_str()).copied().unwrap_or(definition.body.start_position());
            functions.push(Rc::new(Function {
                name: definition.name.clone(),
                parameters: definition.params.to_vec(),
                outline: Outline::of(&statements),
                body: Expr::Stmt(StmtBlock::new(statements, position, position).into()),
                position,
            }));
        }
        functions.sort_by_key(|function| (function.position, function.parameters.len()));
        for field in functions.iter().flat_map(|function| &function.outline.fields) {
            api::register_own_field(&mut module, &host.weak, &field.name);
        }
        Script {
            path: source.path.as_str().into(),
            hooks: Hooks::find(&functions),
            top_level: ast.statements().to_vec(),
            top_level_outline: Outline::of(ast.statements()),
            module: module.into(),
            functions,
            source,
        }
    }

    pub(super) fn outlines(&self) -> impl Iterator<Item = &Outline> {
        self.functions.iter().map(|function| &function.outline).chain([&self.top_level_outline])
    }

    pub(super) fn constant_names(&self) -> impl Iterator<Item = &str> {
        self.top_level.iter().filter_map(|statement| match statement {
            Stmt::Var(declaration, ..) => Some(declaration.0.name.as_str()),
            _ => None,
        })
    }

    /// Puts a mistake at a position in this file.
    pub(super) fn locate(&self, mistake: Diagnostic, position: Position) -> Diagnostic {
        mistake.at(&self.source, position.line().unwrap_or(1), position.position().unwrap_or(1))
    }

    /// Puts a mistake at the name of one of this file's functions.
    pub fn blame(&self, mistake: Diagnostic, function: &Function) -> Diagnostic {
        self.locate(mistake, function.position)
    }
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
