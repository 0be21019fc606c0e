//! From a script's text to a [`Script`] and its constants, and the host that does that.

use std::rc::{Rc, Weak};

use rhai::{AST, Dynamic, Engine, ImmutableString, Position};

use super::api;
use super::budget::{Backstop, Budget};
use super::compiled::{Outcome, Script};
use super::explain::advise;
use super::hooks::Hooks;
use super::host::Host;
use super::internals::{TopLevel, free_reserved_word, functions_of, register_shortcuts, register_steps, top_level_of};
use super::language::{limited_engine, make_safe};
use super::shortcuts::ShortcutMaker;
use super::syntax::syntax_error;
use crate::files::{Limit, Source};
use crate::world::Stored;

/// Puts a host together: the language, the API and the shortcuts.
pub fn new_host(backstop: Box<dyn Backstop>) -> Rc<Host> {
    let budget = Rc::new(Budget::new(backstop));
    let api_names = api::all_functions().map(|binding| binding.name).collect();
    Rc::new_cyclic(|weak| {
        let mut host = Host::new(limited_engine(), budget.clone(), api_names);
        equip(&mut host.engine, weak, budget);
        host
    })
}

fn equip(engine: &mut Engine, host: &Weak<Host>, budget: Rc<Budget>) {
    make_safe(engine);
    free_reserved_word(engine, "spawn");
    api::register(engine, host);
    register_shortcuts(engine, host.clone());
    register_steps(engine);

    engine.on_progress(move |_| (!budget.spend(1)).then_some(Dynamic::UNIT));
    let printer = host.clone();
    let print = move |text: &str| printer.upgrade().into_iter().for_each(|host| host.effects_mut().print(text));
    engine.on_print(print.clone()).on_debug(move |text, _, _| print(text));
}

const SCRIPT_BYTES: Limit = Limit::new(1 << 20, "1 MiB");
/// Rhai counts no further, so a mistake below would be shown on the wrong line.
const LINES: Limit = Limit::new(u16::MAX as usize, "65,535 lines");
/// Checking these, and likewise constants, takes time by the square of their number.
const FUNCTIONS: Limit = Limit::new(1000, "1,000 functions");
const CONSTANTS: Limit = Limit::new(1000, "1,000 constants");

pub fn compile(host: &Host, source: Source) -> Outcome<Script> {
    let path = source.path.clone();
    let check = |limit: Limit, amount| limit.check(amount, "this script is").map_err(|error| error.in_file(&path));
    check(SCRIPT_BYTES, source.text.len())?;
    check(LINES, source.text.lines().count())?;
    let ast = host.engine.compile(&source.text).map_err(|error| syntax_error(&source, &error))?;
    check(FUNCTIONS, ast.iter_functions().count())?;
    let script = from_ast(host, source, &ast);
    check(CONSTANTS, script.top_level.len())?;
    Ok(script)
}

/// Stands in for a script that does not compile.
pub fn empty_script(host: &Host, path: &str) -> Script {
    from_ast(host, Source { path: path.to_owned(), text: String::new() }, &AST::empty())
}

pub(super) fn from_ast(host: &Host, source: Source, ast: &AST) -> Script {
    let shortcuts = ShortcutMaker { host, file: source.path.as_str().into() };
    let (functions, mut module) = functions_of(ast, &source.text, &shortcuts, |function| shortcuts.helper(function));
    module.set_id(source.path.as_str());
    let (top_level, top_level_outline) = top_level_of(ast, &shortcuts);
    Script {
        path: source.path.as_str().into(),
        hooks: Hooks::find(&functions),
        module: module.into(),
        source,
        functions,
        top_level,
        top_level_outline,
    }
}

pub struct Constant {
    pub name: ImmutableString,
    pub value: Stored,
    /// Of its name.
    pub position: Position,
}

/// Call it within [`Host::run`].
pub fn evaluate_constants(host: &Host, script: &Script) -> Outcome<Vec<Constant>> {
    let mut runner = host.new_runner(script, &[]);
    let mut constants = Vec::new();
    for statement in &script.top_level {
        let refuse = |message: &str, help: &str, position| script.locate(advise(message, help), position);
        let (name, position, code) = match statement {
            TopLevel::Constant(name, position, code) => (name, *position, code),
            TopLevel::Let(name, start) => {
                let help = format!(
                    "write `const {name}`; a value that changes is a field, set in create(): `this.{name} = ...`"
                );
                return Err(refuse("functions cannot see a `let` outside them", &help, *start));
            }
            TopLevel::Other(start) => {
                let help = "outside functions, write only `const name = value;`; other code goes in a hook, such as `fn create() { ... }`";
                return Err(refuse("this code is outside any function", help, *start));
            }
        };
        if runner.scope.contains(name) {
            let message = format!("the constant `{name}` is declared twice");
            return Err(refuse(&message, "delete or rename one of them", position));
        }
        let result: Dynamic = host.evaluate(script, &mut runner, code)?;
        let value = host.store(&result, 0, &|| format!("the constant `{name}` cannot be"));
        let value = value.map_err(|error| script.locate(error, position))?;
        runner.scope.push_constant_dynamic(name.clone(), result);
        constants.push(Constant { name: name.clone(), value, position });
    }
    Ok(constants)
}
