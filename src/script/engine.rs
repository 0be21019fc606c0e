//! Sets up Rhai: its limits, and what is taken away from it.

use std::rc::{Rc, Weak};

use rhai::packages::{Package, StandardPackage};
use rhai::{Dynamic, Engine, EvalAltResult, ImmutableString, OptimizationLevel, Token};
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::explain::to_script_error;
use super::{Host, api};
use crate::assets::MAX_ENTITIES;
use crate::files::Diagnostic;

pub const MAX_CALL_DEPTH: usize = 64;
pub const MAX_EXPRESSION_DEPTH: usize = 128;
pub const MAX_STRING_BYTES: usize = 1 << 20;
/// Enough for `find_all`.
pub const MAX_ITEMS: usize = MAX_ENTITIES;

/// Rhai's functions that a deterministic game cannot have, each with what to do instead.
pub const FORBIDDEN: [(&str, &str); 6] = [
    ("sleep", "to wait, count ticks: `if this.state_time > 60 { ... }`"),
    ("timestamp", "scripts have no clock; `tick()` counts sixtieths of a second"),
    ("exit", "`return` leaves a function, and `destroy()` removes an entity"),
    ("eval", "write the code in the script"),
    ("curry", "write a named function"),
    ("parse_json", "write the data as a constant: `const data = #{ name: 1 };`"),
];

pub fn forbidden(name: &str, advice: &str) -> Diagnostic {
    Diagnostic::error(format!("scripts cannot use `{name}`")).help(advice.to_owned())
}

/// Rhai with its own library and the game's limits, but none of the game's API.
pub fn limited_engine() -> Engine {
    let mut engine = Engine::new_raw();
    engine.register_global_module(StandardPackage::new().as_shared_module());
    // The optimiser would fold away the very mistakes that the checks look for.
    engine.set_optimization_level(OptimizationLevel::None);
    // Rhai's defaults differ between debug and release builds.
    engine.set_max_call_levels(MAX_CALL_DEPTH).set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH);
    engine.set_max_string_size(MAX_STRING_BYTES).set_max_array_size(MAX_ITEMS).set_max_map_size(MAX_ITEMS);
    engine.set_max_variables(1024).set_allow_anonymous_fn(false).set_fail_on_invalid_map_property(true);
    engine
}

pub fn game_engine(host: &Weak<Host>, budget: &Rc<Budget>) -> Engine {
    let mut engine = limited_engine();
    engine.disable_symbol("eval").disable_symbol("curry");
    for (name, advice) in FORBIDDEN.into_iter().filter(|(name, _)| !["eval", "curry"].contains(name)) {
        let refuse = move || Err::<(), _>(to_script_error(forbidden(name, advice)));
        // Rhai prefers an exact type to `Dynamic`, so each of its own must be covered.
        engine.register_fn(name, refuse).register_fn(name, move |_: Dynamic| refuse());
        engine.register_fn(name, move |_: i64| refuse()).register_fn(name, move |_: f64| refuse());
        engine.register_fn(name, move |_: ImmutableString| refuse());
    }
    engine.register_fn("replace", |text: &mut ImmutableString, from: &str, to: &str| replace(text, from, to));
    engine.register_fn("replace", |text: &mut ImmutableString, from: char, to: &str| {
        replace(text, &from.to_string(), to)
    });
    engine.register_fn("pad", pad);
    api::register(&mut engine, host);

    let (budget, for_progress) = (budget.clone(), budget.clone());
    engine.on_progress(move |_| (!for_progress.may_continue()).then_some(Dynamic::UNIT));
    let (for_print, for_debug, for_constants) = (host.clone(), host.clone(), host.clone());
    engine.on_print(move |text| for_print.upgrade().into_iter().for_each(|host| host.print(text)));
    engine.on_debug(move |text, _, _| for_debug.upgrade().into_iter().for_each(|host| host.print(text)));
    // Rhai marks these two as deprecated to say that they may change.
    #[allow(deprecated)]
    engine
        .on_parse_token(|token, _, _| match token {
            Token::Reserved(word) if *word == "spawn" => Token::Identifier(word),
            other => other,
        })
        .on_var(move |name, local_index, context| {
            if budget.is_exceeded() {
                return Err(to_script_error(budget.error()));
            }
            let is_local = local_index > 0;
            Ok(if is_local {
                None
            } else {
                for_constants.upgrade().and_then(|host| host.constant(name, context.source()))
            })
        });
    engine
}

pub fn library_functions(engine: &Engine) -> FxHashMap<String, Vec<usize>> {
    let list = |with_library| {
        engine.collect_fn_metadata(
            None,
            |info| Some((info.metadata.name.to_string(), info.metadata.num_params)),
            with_library,
        )
    };
    let mut surplus: FxHashMap<(String, usize), i32> = FxHashMap::default();
    for (with_library, weight) in [(true, 1), (false, -1)] {
        list(with_library).into_iter().for_each(|function| *surplus.entry(function).or_default() += weight);
    }
    let mut functions: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for ((name, count), _) in
        surplus.into_iter().filter(|((name, _), surplus)| *surplus > 0 && rhai::is_valid_identifier(name))
    {
        functions.entry(name).or_default().push(count);
    }
    functions
}

/// Rhai's own builds the result before it checks the size, which can take gigabytes.
fn replace(text: &mut ImmutableString, from: &str, to: &str) -> Result<(), Box<EvalAltResult>> {
    if text.matches(from).count().saturating_mul(to.len()) > MAX_STRING_BYTES {
        return Err(text_too_long());
    }
    *text = text.replace(from, to).into();
    Ok(())
}

/// Rhai's own never returns if the padding is empty.
fn pad(text: &mut ImmutableString, length: i64, padding: &str) -> Result<(), Box<EvalAltResult>> {
    if length > MAX_STRING_BYTES as i64 {
        return Err(text_too_long());
    }
    let missing = (length.max(0) as usize).saturating_sub(text.chars().count());
    text.make_mut().extend(padding.chars().cycle().take(missing));
    Ok(())
}

fn text_too_long() -> Box<EvalAltResult> {
    EvalAltResult::ErrorDataTooLarge("Length of string".to_owned(), rhai::Position::NONE).into()
}
