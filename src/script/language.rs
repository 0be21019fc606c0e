//! Rhai as games get it: its limits, what is taken away, and the functions that are made safe.

use std::cmp::Ordering;

use rhai::packages::{Package, StandardPackage};
use rhai::{
    Array, Dynamic, Engine, EvalAltResult, FnPtr, ImmutableString, NativeCallContext, OptimizationLevel, Position,
};

use crate::files::Diagnostic;
use crate::world::{MAX_ITEMS, MAX_TEXT_BYTES};

pub const MAX_CALL_DEPTH: usize = 64;
pub const MAX_EXPRESSION_DEPTH: usize = 128;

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
    engine.set_max_string_size(MAX_TEXT_BYTES).set_max_array_size(MAX_ITEMS).set_max_map_size(MAX_ITEMS);
    engine.set_max_variables(1024).set_allow_anonymous_fn(false).set_fail_on_invalid_map_property(true);
    engine
}

/// Takes away what is [`FORBIDDEN`], and replaces the functions that could hang, panic or exhaust memory.
pub fn make_safe(engine: &mut Engine) {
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
    for name in ["sort", "sort_by"] {
        rhai::FuncRegistration::new(name).with_purity(false).register_into_engine(engine, sort);
    }
    for name in ["order", "order_by"] {
        engine.register_fn(name, |context: NativeCallContext, mut items: Array, comparer: FnPtr| {
            sort(context, &mut items, comparer).map(|()| items)
        });
    }
}

/// Carries a mistake out through Rhai.
pub fn to_script_error(mistake: Diagnostic) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(mistake), Position::NONE).into()
}

/// Rhai's own lets Rust's sort panic on a comparer that contradicts itself, which would end a web page.
fn sort(context: NativeCallContext, items: &mut Array, comparer: FnPtr) -> Result<(), Box<EvalAltResult>> {
    let is_less = |a: &Dynamic, b: &Dynamic| {
        let answer = comparer.call_raw(&context, None, [a.clone(), b.clone()]).unwrap_or_default();
        let answer = answer.as_int().map(|order| order < 0).or(answer.as_bool());
        answer.unwrap_or_else(|_| a.type_id().cmp(&b.type_id()) == Ordering::Less)
    };
    let is_short = items.len() <= LONGEST_INSERTION_SORT;
    *items = merge_sort(std::mem::take(items), &is_less);
    // A comparer that says "less" of equal items is common, and harmless.
    if is_short || items.array_windows().all(|[a, b]| !is_less(b, a) || is_less(a, b)) {
        return Ok(());
    }
    let help = "it must always order the same two items the same way; to pick at random, use `choose`";
    Err(to_script_error(Diagnostic::error("the function given to `sort` contradicts itself").help(help.to_owned())))
}

/// Up to this length Rust uses an insertion sort, which accepts a random comparer. Games shuffle that way,
/// so this makes the same comparisons in the same order.
const LONGEST_INSERTION_SORT: usize = 20;

fn merge_sort(mut items: Array, is_less: &impl Fn(&Dynamic, &Dynamic) -> bool) -> Array {
    if items.len() <= LONGEST_INSERTION_SORT {
        for next in 1..items.len() {
            let place =
                (0..next).rfind(|&before| !is_less(&items[next], &items[before])).map_or(0, |before| before + 1);
            items[place..=next].rotate_right(1);
        }
        return items;
    }
    let second_half = items.split_off(items.len() / 2);
    let (first, mut second) = (merge_sort(items, is_less), merge_sort(second_half, is_less).into_iter().peekable());
    let mut merged = Array::new();
    for item in first {
        merged.extend(std::iter::from_fn(|| second.next_if(|other| is_less(other, &item))));
        merged.push(item);
    }
    merged.extend(second);
    merged
}

/// Rhai's own builds the result before it checks the size, which can take gigabytes.
fn replace(text: &mut ImmutableString, from: &str, to: &str) -> Result<(), Box<EvalAltResult>> {
    if text.matches(from).count().saturating_mul(to.len()) > MAX_TEXT_BYTES {
        return Err(text_too_long());
    }
    *text = text.replace(from, to).into();
    Ok(())
}

/// Rhai's own never returns if the padding is empty.
fn pad(text: &mut ImmutableString, length: i64, padding: &str) -> Result<(), Box<EvalAltResult>> {
    if length > MAX_TEXT_BYTES as i64 {
        return Err(text_too_long());
    }
    let missing = (length.max(0) as usize).saturating_sub(text.chars().count());
    text.make_mut().extend(padding.chars().cycle().take(missing));
    Ok(())
}

fn text_too_long() -> Box<EvalAltResult> {
    EvalAltResult::ErrorDataTooLarge("Length of string".to_owned(), Position::NONE).into()
}
