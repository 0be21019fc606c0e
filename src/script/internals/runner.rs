//! Runs code by itself, which skips Rhai's search by name and keeps its caches between calls.

use std::any::TypeId;
use std::rc::Rc;

use rhai::{
    Caches, Dynamic, Engine, EvalAltResult, EvalContext, FuncRegistration, GlobalRuntimeState, ImmutableString, Module,
    RhaiFunc, Scope, Token,
};
use rustc_hash::FxHashMap;

use super::direct::{Code, RhaiResult, RunsShortcuts};
use crate::world::Handle;

/// A list that holds a few values without allocating.
pub type Values = rhai::StaticVec<Dynamic>;

/// Rhai's state for one script. Scripts cannot share one: it would run another's helper of the same name.
pub struct Runner {
    global: GlobalRuntimeState,
    caches: Caches,
    pub scope: Scope<'static>,
    this: Dynamic,
}

impl Runner {
    /// `modules` hold the functions that the script at `path` can call.
    pub fn new(engine: &Engine, path: &ImmutableString, modules: impl Iterator<Item = Rc<Module>>) -> Runner {
        let mut global = engine.new_global_runtime_state();
        global.lib.extend(modules);
        global.source = Some(path.clone());
        Runner { global, caches: Caches::new(), scope: Scope::new(), this: Dynamic::UNIT }
    }

    #[inline]
    pub fn set_this(&mut self, entity: Handle) {
        // Reusing the value saves two allocations a call.
        if self.this.write_lock::<Handle>().map(|mut this| *this = entity).is_none() {
            self.this = Dynamic::from(entity);
        }
    }

    #[inline]
    pub fn run(&mut self, engine: &Engine, host: &impl RunsShortcuts, code: &Code) -> RhaiResult {
        let this = Some(&mut self.this).filter(|this| !this.is_unit());
        let mut context = EvalContext::new(engine, &mut self.global, &mut self.caches, &mut self.scope, this);
        code.run(host, &mut context).or_else(|error| match *error {
            EvalAltResult::Return(value, _) => Ok(value),
            _ => Err(error),
        })
    }
}

/// Registers a function of those types. Unless `is_method`, Rhai takes it to leave its first argument alone.
pub fn register_native(
    module: &mut Module,
    name: &str,
    types: &[TypeId],
    is_method: bool,
    run: impl Fn(&mut [&mut Dynamic]) -> RhaiResult + 'static,
) {
    let func = Rc::new(move |_: Option<rhai::NativeCallContext>, arguments: &mut [&mut Dynamic]| run(arguments));
    let func = match is_method {
        true => RhaiFunc::Method { func, has_context: false, is_pure: true, is_volatile: true },
        false => RhaiFunc::Pure { func, has_context: false, is_pure: true, is_volatile: true },
    };
    FuncRegistration::new(name).set_into_module_raw(module, types, func);
}

/// Lets scripts use a word that Rhai keeps for itself.
#[expect(deprecated, reason = "Rhai's way of saying that it may change")]
pub fn free_reserved_word(engine: &mut Engine, free: &'static str) {
    engine.on_parse_token(move |token, _, _| match token {
        Token::Reserved(word) if *word == free => Token::Identifier(word),
        other => other,
    });
}

/// Asks `resolve` before each use of a variable, with its name unless it is local, and the running script's path.
#[expect(deprecated, reason = "Rhai's way of saying that it may change")]
pub fn resolve_variables(
    engine: &mut Engine,
    resolve: impl Fn(Option<&str>, Option<&str>) -> RhaiResult<Option<Dynamic>> + 'static,
) {
    engine.on_var(move |name, local_index, context| resolve((local_index == 0).then_some(name), context.source()));
}

/// The argument counts of each function in Rhai's own library.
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
