//! Rhai as games get it: its limits, what is taken away, and the functions that are made safe.

use rhai::packages::{Package, StandardPackage};
use rhai::{
    Array, Dynamic, Engine, FnPtr, FuncRegistration, ImmutableString, NativeCallContext, OptimizationLevel, Position,
};

use super::explain::{CALL_DEPTH, VARIABLES, advise, error_at};
use super::internals::RhaiResult;
use crate::files::{Diagnostic, Limit};
use crate::world::{ITEMS, TEXT_BYTES, describe, number_of, too_large};

pub const EXPRESSION_DEPTH: Limit = Limit::new(128, "128 deep");

/// Rhai's functions that a deterministic game cannot have, each with what to do instead. A load refuses them.
pub const FORBIDDEN: [(&str, &str); 6] = [
    ("sleep", "in a state, `wait(60);` waits for a second"),
    ("timestamp", "scripts have no clock; `tick()` counts sixtieths of a second"),
    ("exit", "`return` leaves a function, and `destroy()` removes an entity"),
    ("eval", "write the code in the script"),
    ("curry", "write a named function"),
    ("parse_json", "write the data as a constant: `const data = #{ name: 1 };`"),
];

pub fn forbidden(name: &str, advice: &str) -> Diagnostic {
    Diagnostic::error(format!("scripts cannot use `{name}`")).help(advice)
}

/// Rhai with its own library and the game's limits, but none of the game's API.
pub fn limited_engine() -> Engine {
    let mut engine = Engine::new_raw();
    engine.register_global_module(StandardPackage::new().as_shared_module());
    // The optimiser would fold away the very mistakes that the checks look for.
    engine.set_optimization_level(OptimizationLevel::None);
    // Rhai's defaults differ between debug and release builds.
    engine.set_max_call_levels(CALL_DEPTH.most).set_max_expr_depths(EXPRESSION_DEPTH.most, EXPRESSION_DEPTH.most);
    engine.set_max_string_size(TEXT_BYTES.most).set_max_array_size(ITEMS.most).set_max_map_size(ITEMS.most);
    engine.set_max_variables(VARIABLES.most).set_allow_anonymous_fn(false).set_fail_on_invalid_map_property(true);
    engine
}

/// Turns off the syntax that is [`FORBIDDEN`], and replaces the functions that could hang, panic or exhaust memory.
pub fn make_safe(engine: &mut Engine) {
    engine.disable_symbol("eval").disable_symbol("curry");
    // A load cannot see one that is called through `Fn`, and this one would hang.
    let refuse = || Err::<(), _>(error_at(forbidden("sleep", FORBIDDEN[0].1), Position::NONE));
    engine.register_fn("sleep", move |_: i64| refuse()).register_fn("sleep", move |_: f64| refuse());
    engine.register_fn("replace", |text: &mut ImmutableString, from: &str, to: &str| replace(text, from, to));
    engine.register_fn("replace", |text: &mut ImmutableString, from: char, to: &str| {
        replace(text, &from.to_string(), to)
    });
    engine.register_fn("pad", pad);
    type Rearrange = fn(NativeCallContext, &mut Array, FnPtr) -> RhaiResult<()>;
    for (name, rearrange) in [("sort", sort as Rearrange), ("sort_by", sort), ("dedup", dedup)] {
        let changer = || FuncRegistration::new(name).with_purity(false);
        changer().register_into_engine(engine, rearrange);
        changer().register_into_engine(engine, move |context: NativeCallContext, items: &mut Array, name: &str| {
            rearrange(context, items, FnPtr::new(name)?)
        });
    }
    for name in ["order", "order_by"] {
        engine.register_fn(name, |context: NativeCallContext, mut items: Array, comparer: FnPtr| {
            sort(context, &mut items, comparer).map(|()| items)
        });
    }
}

/// Rhai's own hides the comparer's errors.
fn dedup(context: NativeCallContext, items: &mut Array, are_alike: FnPtr) -> RhaiResult<()> {
    let mut kept = Array::new();
    for item in items.iter() {
        let compare = |last: &Dynamic| are_alike.call_raw(&context, None, [last.clone(), item.clone()]);
        if kept.last().map(compare).transpose()?.is_none_or(|answer| answer.as_bool() != Ok(true)) {
            kept.push(item.clone());
        }
    }
    *items = kept;
    Ok(())
}

/// Rhai's own hides the comparer's errors, takes a decimal for a tie, and lets Rust's sort panic on a comparer
/// that contradicts itself, which would end a web page.
fn sort(context: NativeCallContext, items: &mut Array, comparer: FnPtr) -> RhaiResult<()> {
    let is_less = |a: &Dynamic, b: &Dynamic| {
        let answer = comparer.call_raw(&context, None, [a.clone(), b.clone()])?;
        match number_of(&answer) {
            Some(order) if !order.is_nan() => Ok(order < 0.0),
            _ if let Ok(is_less) = answer.as_bool() => Ok(is_less),
            // A comparer often gives nothing for a tie.
            _ if answer.is_unit() => Ok(false),
            _ => {
                let message = format!("the function given to `sort` gave {}", describe(&answer));
                let help = "give a number, which is below 0 if the first goes first";
                Err(error_at(advise(message, help), Position::NONE))
            }
        }
    };
    *items = merge_sort(items.clone(), &is_less)?;
    Ok(())
}

fn merge_sort(mut items: Array, is_less: &impl Fn(&Dynamic, &Dynamic) -> RhaiResult<bool>) -> RhaiResult<Array> {
    if items.len() <= 1 {
        return Ok(items);
    }
    let second_half = items.split_off(items.len() / 2);
    let (first, mut second) = (merge_sort(items, is_less)?, merge_sort(second_half, is_less)?.into_iter().peekable());
    let mut merged = Array::new();
    for item in first {
        while second.peek().map_or(Ok(false), |other| is_less(other, &item))? {
            merged.extend(second.next());
        }
        merged.push(item);
    }
    merged.extend(second);
    Ok(merged)
}

/// Rhai's own builds the result before it checks the size, which can take gigabytes.
fn replace(text: &mut ImmutableString, from: &str, to: &str) -> RhaiResult<()> {
    if text.matches(from).count().saturating_mul(to.len()) > TEXT_BYTES.most {
        return Err(error_at(too_large(true), Position::NONE));
    }
    *text = text.replace(from, to).into();
    Ok(())
}

/// Rhai's own never returns if the padding is empty.
fn pad(text: &mut ImmutableString, length: i64, padding: &str) -> RhaiResult<()> {
    if length > TEXT_BYTES.most as i64 {
        return Err(error_at(too_large(true), Position::NONE));
    }
    let missing = (length.max(0) as usize).saturating_sub(text.chars().count());
    text.make_mut().extend(padding.chars().cycle().take(missing));
    Ok(())
}
