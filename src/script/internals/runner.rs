//! Runs code by itself, which skips Rhai's search by name and keeps its caches between calls.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::rc::Rc;

use rhai::{
    Caches, Dynamic, Engine, EvalAltResult, EvalContext, Expr, FuncRegistration, GlobalRuntimeState, ImmutableString,
    Module, Position, RhaiFunc, Scope, Token,
};
use rustc_hash::FxHashMap;

use crate::world::Handle;

pub type RhaiResult<T = Dynamic> = Result<T, Box<EvalAltResult>>;
/// What running code can see: its variables, `this`, and the functions.
pub type Context<'a, 's, 'ps, 'g, 'c, 't> = EvalContext<'a, 's, 'ps, 'g, 'c, 't>;
/// A list that holds a few values without allocating.
pub type Values = rhai::StaticVec<Dynamic>;

/// An expression or a block, with its shortcuts in place.
#[derive(Clone)]
pub struct Code {
    pub(super) tree: Expr,
    pub start: Position,
}

impl Code {
    #[inline]
    pub fn run(&self, context: &mut Context) -> RhaiResult {
        context.eval_expression_tree(&(&self.tree).into())
    }
}

/// Rhai's state for one script. Scripts cannot share one: it would run another's helper of the same name.
pub struct Runner {
    global: GlobalRuntimeState,
    caches: Caches,
    pub scope: Scope<'static>,
    this: Dynamic,
}

impl Runner {
    /// `modules` hold the functions that the script at `path` can call. Shortcuts can read the `tag`.
    pub fn new(
        engine: &Engine,
        path: &ImmutableString,
        modules: impl Iterator<Item = Rc<Module>>,
        tag: Dynamic,
    ) -> Runner {
        let mut global = engine.new_global_runtime_state();
        global.lib.extend(modules);
        global.source = Some(path.clone());
        global.tag = tag;
        Runner { global, caches: Caches::new(), scope: Scope::new(), this: Dynamic::UNIT }
    }

    #[inline]
    pub fn set_this(&mut self, entity: Option<Handle>) {
        // Reusing the value saves two allocations a call.
        if self.this.write_lock::<Handle>().zip(entity).map(|(mut this, entity)| *this = entity).is_none() {
            self.this = entity.map_or(Dynamic::UNIT, Dynamic::from);
        }
    }

    /// Runs a function's body, or a lone expression.
    #[inline]
    pub fn run(&mut self, engine: &Engine, code: &Code) -> RhaiResult {
        self.evaluate(engine, code).or_else(|error| match *error {
            EvalAltResult::Return(value, _) => Ok(value),
            _ => Err(error),
        })
    }

    /// Runs a part of a function. A `return` comes out as an error.
    #[inline]
    pub fn evaluate(&mut self, engine: &Engine, code: &Code) -> RhaiResult {
        let this = Some(&mut self.this).filter(|this| !this.is_unit());
        code.run(&mut EvalContext::new(engine, &mut self.global, &mut self.caches, &mut self.scope, this))
    }

    /// Their values, from the newest.
    pub fn variables(&self) -> impl Iterator<Item = &Dynamic> {
        self.scope.iter_raw().map(|(_, _, value)| value)
    }
}

/// Registers a function that takes `count` values of any type. Rhai takes it to leave them alone, and so does not
/// write a stale `targets[0]` back after `targets[0].send(..)`.
pub fn register_native(
    module: &mut Module,
    name: &str,
    count: usize,
    run: impl Fn(&mut [&mut Dynamic]) -> RhaiResult + 'static,
) {
    let func = Rc::new(move |_: Option<rhai::NativeCallContext>, arguments: &mut [&mut Dynamic]| run(arguments));
    let func = RhaiFunc::Pure { func, has_context: false, is_pure: true, is_volatile: true };
    FuncRegistration::new(name).set_into_module_raw(module, vec![TypeId::of::<Dynamic>(); count], func);
}

/// Lets scripts use a word that Rhai keeps for itself.
#[expect(deprecated, reason = "Rhai's way of saying that it may change")]
pub fn free_reserved_word(engine: &mut Engine, free: &'static str) {
    engine.on_parse_token(move |token, _, _| match token {
        Token::Reserved(word) if *word == free => Token::Identifier(word),
        other => other,
    });
}

/// The argument counts of each function that the engine has so far, but for its operators.
pub fn argument_counts(engine: &Engine) -> FxHashMap<String, BTreeSet<usize>> {
    let signature = |info: rhai::FuncInfo| Some((info.metadata.name.to_string(), info.metadata.num_params));
    let mut functions = FxHashMap::<_, BTreeSet<_>>::default();
    for (name, count) in engine.collect_fn_metadata(None, signature, true) {
        if rhai::is_valid_identifier(&name) {
            functions.entry(name).or_default().insert(count);
        }
    }
    functions
}
