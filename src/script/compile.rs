//! From a script's text to a [`Script`].

use rhai::AST;

use super::compiled::{Outcome, Script};
use super::hooks::Hooks;
use super::host::Host;
use super::internals::{functions_of, top_level_of};
use super::shortcuts::ShortcutMaker;
use super::syntax::syntax_error;
use crate::files::{Diagnostic, Source};

const MAX_SCRIPT_BYTES: usize = 1 << 20;
/// Rhai counts no further, so a mistake below would be shown on the wrong line.
const MAX_LINES: usize = u16::MAX as usize;
/// Of functions, and of constants. Checking them takes time by the square of their number.
const MAX_DEFINITIONS: usize = 1000;

pub fn compile(host: &Host, source: Source) -> Outcome<Script> {
    let path = source.path.clone();
    let within = |amount: usize, most: usize, limit: &str| {
        let error = || Diagnostic::error(format!("this script is over the limit of {limit}")).in_file(&path);
        if amount > most { Err(error()) } else { Ok(()) }
    };
    within(source.text.len(), MAX_SCRIPT_BYTES, "1 MiB")?;
    within(source.text.lines().count(), MAX_LINES, "65,535 lines")?;
    let ast = host.engine().compile(&source.text).map_err(|error| syntax_error(&source, &error))?;
    within(ast.iter_functions().count(), MAX_DEFINITIONS, "1,000 functions")?;
    let script = from_ast(host, source, &ast);
    within(script.top_level.len(), MAX_DEFINITIONS, "1,000 constants")?;
    Ok(script)
}

/// Stands in for a script that does not compile.
pub fn empty_script(host: &Host, path: &str) -> Script {
    from_ast(host, Source { path: path.to_owned(), text: String::new() }, &AST::empty())
}

pub(super) fn from_ast(host: &Host, source: Source, ast: &AST) -> Script {
    let shortcuts = ShortcutMaker(host);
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
