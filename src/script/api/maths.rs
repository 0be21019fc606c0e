//! Numbers. Rhai's own maths refuses whole numbers, so it is given overloads that take them.

use rhai::{Dynamic, Engine};

use super::call::{Call, bounded, expected, number};
use super::declaration::Permission::{Nothing, Reads};
use super::declaration::{Declaration, declare};
use crate::files::Diagnostic;
use crate::script::compiled::Outcome;

pub const MATHS: &[Declaration] = &[
    declare(
        Nothing,
        "approach(value: float, target: float, step: float) -> float",
        "`value` moved toward `target` by at most `step`. Whole if all three are.",
        |call| {
            let (value, target, step) = (call.get(0, number)?, call.get(1, number)?, call.get(2, number)?.abs());
            Ok(like_arguments(call, if value < target { target.min(value + step) } else { target.max(value - step) }))
        },
    ),
    declare(
        Nothing,
        "clamp(value: float, low: float, high: float) -> float",
        "`value` kept from `low` to `high`. Whole if all three are.",
        |call| {
            let (value, low, high) = (call.get(0, number)?, call.get(1, number)?, call.get(2, number)?);
            check_order(call, low, high)?;
            Ok(like_arguments(call, value.clamp(low, high)))
        },
    ),
    declare(
        Nothing,
        "lerp(a: float, b: float, t: float) -> float",
        "`a` when `t` is 0, `b` when it is 1, and in a straight line elsewhere.",
        |call| {
            let (a, b, t) = (call.get(0, number)?, call.get(1, number)?, call.get(2, number)?);
            Ok(if t == 1.0 { b } else { a + (b - a) * t }.into())
        },
    ),
    declare(
        Reads,
        "random() -> float",
        "A decimal from 0 up to, but not including, 1. It follows the seed (SplitMix64).",
        |call| Ok(random(call).into()),
    ),
    declare(
        Reads,
        "random(low: float, high: float) -> float",
        "A decimal from `low` up to, but not including, `high`.",
        |call| {
            let (low, high) = (call.get(0, number)?, call.get(1, number)?);
            let value = low + (high - low) * random(call);
            // Rounding can reach the top.
            Ok(if value == high { low } else { value }.into())
        },
    ),
    declare(
        Reads,
        "random_int(low: int, high: int) -> int",
        "A whole number from `low` to `high`, both included. Each is within ±100,000,000.",
        |call| {
            let (low, high) = (call.get(0, bounded)?.ceil(), call.get(1, bounded)?.floor());
            check_order(call, low, high)?;
            Ok((low as i64 + ((high - low + 1.0) * random(call)) as i64).into())
        },
    ),
    declare(Reads, "choose(items: Array) -> ?", "One of the items, at random.", choose),
];

fn check_order(call: &Call, low: f64, high: f64) -> Outcome<()> {
    let error = || Diagnostic::error(format!("`low` of `{}` is {low}, which is above `high`, {high}", call.name));
    if low > high { Err(error()) } else { Ok(()) }
}

fn like_arguments(call: &Call, result: f64) -> Dynamic {
    if (0..3).all(|index| call.any(index).is_int()) { (result as i64).into() } else { result.into() }
}

fn random(call: &Call) -> f64 {
    call.host.world_mut().random.decimal()
}

fn choose(call: &Call) -> Outcome<Dynamic> {
    call.get(0, |value| {
        let items = value.as_array_ref().map_err(|_| expected("an array, such as [-1, 1]", value))?;
        items.get((random(call) * items.len() as f64) as usize).cloned().ok_or_else(|| Diagnostic::error("is empty"))
    })
}

pub fn accept_whole_numbers(engine: &mut Engine) {
    type Unary = fn(f64) -> f64;
    type Binary = fn(f64, f64) -> f64;
    let unary: [(&str, Unary); 19] = [
        ("sin", f64::sin),
        ("cos", f64::cos),
        ("tan", f64::tan),
        ("asin", f64::asin),
        ("acos", f64::acos),
        ("atan", f64::atan),
        ("sinh", f64::sinh),
        ("cosh", f64::cosh),
        ("tanh", f64::tanh),
        ("asinh", f64::asinh),
        ("acosh", f64::acosh),
        ("atanh", f64::atanh),
        ("sqrt", f64::sqrt),
        ("exp", f64::exp),
        ("ln", f64::ln),
        ("log", f64::log10),
        ("fraction", f64::fract),
        ("to_radians", f64::to_radians),
        ("to_degrees", f64::to_degrees),
    ];
    for (name, function) in unary {
        engine.register_fn(name, move |whole: i64| function(whole as f64));
    }
    for name in ["floor", "ceiling", "round", "int", "to_int"] {
        engine.register_fn(name, |whole: i64| whole);
    }
    let binary: [(&str, Binary); 3] = [("atan", f64::atan2), ("hypot", f64::hypot), ("log", f64::log)];
    for (name, function) in binary {
        engine.register_fn(name, move |a: i64, b: i64| function(a as f64, b as f64));
        engine.register_fn(name, move |a: i64, b: f64| function(a as f64, b));
        engine.register_fn(name, move |a: f64, b: i64| function(a, b as f64));
    }
}
