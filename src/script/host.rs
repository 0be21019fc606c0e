//! Runs script code against a world.

use std::cell::{Cell, OnceCell, Ref, RefCell, RefMut};
use std::rc::{Rc, Weak};

use rhai::{Caches, Dynamic, Engine, EvalAltResult, EvalContext, Expr, GlobalRuntimeState, ImmutableString, Scope};
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::compiled::Script;
use super::{Content, Draw, Function, Hooks, Kind, Outcome, engine, explain};
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::world::{Handle, World};

/// How deep `send`, `enter`, `spawn` and the like may call hooks from within hooks.
const MAX_HOOK_DEPTH: usize = 100;
const OPERATIONS_FOR_A_HOOK_CALL: u64 = 10;
const MOST_PRINTS: usize = 200;
const LONGEST_PRINT: usize = 2000;

/// What the running code may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Work out constants: there is no world yet.
    Load,
    Simulate,
    /// Read the world and draw.
    Draw,
    /// Only read the world.
    Inspect,
}

/// What leaves a tick besides the world. An undone or previewed tick just drops it.
#[derive(Default)]
pub struct Effects {
    pub sounds: Vec<ImmutableString>,
    pub prints: Vec<String>,
    pub(super) drawing: Vec<Draw>,
}

/// Rhai's state for one kind, kept between calls for its cache of resolved functions. Kinds
/// cannot share one: it would run another script's helper of the same name.
struct Runner {
    global: GlobalRuntimeState,
    caches: Caches,
    scope: Scope<'static>,
    this: Dynamic,
}

/// Nothing here stays borrowed mutably while script code runs, so the API can always borrow it.
pub struct Host {
    pub(super) engine: Engine,
    pub(super) weak: Weak<Host>,
    pub(super) budget: Rc<Budget>,
    pub(super) mode: Cell<Mode>,
    /// The entity whose hook is running.
    pub(super) current: Cell<Option<Slot>>,
    pub(super) effects: RefCell<Effects>,
    pub(super) runaway_draw_hooks: RefCell<Vec<(Rc<Function>, Diagnostic)>>,
    world: RefCell<World>,
    content: RefCell<Rc<Content>>,
    /// Idle runners, by the index of their kind.
    #[expect(clippy::vec_box, reason = "a runner is large, and is moved in and out for every call")]
    runners: RefCell<Vec<Vec<Box<Runner>>>>,
    depth: Cell<usize>,
    rhai_functions: OnceCell<FxHashMap<String, Vec<usize>>>,
}

impl Host {
    pub fn new() -> Rc<Host> {
        let budget = Rc::<Budget>::default();
        Rc::new_cyclic(|weak| Host {
            engine: engine::game_engine(weak, &budget),
            weak: weak.clone(),
            budget,
            mode: Cell::new(Mode::Load),
            current: Cell::default(),
            effects: RefCell::default(),
            runaway_draw_hooks: RefCell::default(),
            world: RefCell::default(),
            content: RefCell::default(),
            runners: RefCell::default(),
            depth: Cell::default(),
            rhai_functions: OnceCell::new(),
        })
    }

    /// Runs `work` on a stack deep enough for any script within the limits. It is free when the
    /// stack already is, so wrapping a long loop saves making a new one for every tick.
    pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
        stacker::maybe_grow(96 << 20, 128 << 20, work)
    }

    /// Lends `world` to the scripts of `content` for the length of `work`, on one budget.
    pub fn run<T>(
        &self,
        world: &mut World,
        content: &Rc<Content>,
        mode: Mode,
        work: impl FnOnce() -> T,
    ) -> (T, Effects) {
        if !Rc::ptr_eq(content, &self.content()) {
            self.content.replace(content.clone());
            self.runaway_draw_hooks.take();
            self.runners.replace(content.kinds.iter().map(|_| Vec::new()).collect());
        }
        self.mode.set(mode);
        self.budget.reset();
        world.space.take_work();
        let random = world.random;
        std::mem::swap(world, &mut self.world_mut());
        let result = Host::with_deep_stack(work);
        std::mem::swap(world, &mut self.world_mut());
        // Code that only looks may still draw random numbers, but the simulation must not notice.
        if mode != Mode::Simulate {
            world.random = random;
        }
        (result, self.effects.take())
    }

    #[inline]
    pub fn world(&self) -> Ref<'_, World> {
        self.world.borrow()
    }

    #[inline]
    pub fn world_mut(&self) -> RefMut<'_, World> {
        self.world.borrow_mut()
    }

    #[inline]
    pub fn content(&self) -> Ref<'_, Rc<Content>> {
        self.content.borrow()
    }

    /// The argument counts of each function in Rhai's own library.
    pub(super) fn rhai_functions(&self) -> &FxHashMap<String, Vec<usize>> {
        self.rhai_functions.get_or_init(|| engine::library_functions(&self.engine))
    }

    pub(super) fn rhai_takes(&self, name: &str, count: usize) -> bool {
        self.rhai_functions().get(name).is_some_and(|counts| counts.contains(&count))
    }

    pub(super) fn print(&self, text: &str) {
        let prints = &mut self.effects.borrow_mut().prints;
        if prints.len() < MOST_PRINTS {
            prints.push(text.chars().take(LONGEST_PRINT).collect());
        } else if prints.len() == MOST_PRINTS {
            prints.push(format!("(more was printed than the limit of {MOST_PRINTS} lines in one tick)"));
        }
    }

    #[inline]
    pub(super) fn constant(&self, name: &str, file: Option<&str>) -> Option<Dynamic> {
        self.content().constants.get(name, file).cloned()
    }

    /// Counts `operations`, and the work that physics has done, against the budget.
    #[inline]
    pub fn spend(&self, operations: u64) -> Outcome<()> {
        if self.budget.spend(operations + self.world().space.take_work()) { Ok(()) } else { Err(self.budget.error()) }
    }

    /// Runs the hook that `choose` picks from an entity's kind, if there is one.
    pub fn call_if_present(
        &self,
        slot: Slot,
        choose: impl FnOnce(&Hooks) -> Option<&Rc<Function>>,
        arguments: impl FnOnce() -> Vec<Dynamic>,
    ) -> Outcome<Dynamic> {
        let content = self.content();
        let kind = content.kind(self.world().entity(slot).kind);
        match kind.and_then(|kind| Some((kind, choose(&kind.script.hooks)?))) {
            Some((kind, hook)) => self.call(slot, kind, hook, arguments()),
            None => Ok(Dynamic::UNIT),
        }
    }

    /// Runs one of `kind`'s functions with the entity in `slot` as `this`.
    pub fn call(&self, slot: Slot, kind: &Kind, function: &Function, arguments: Vec<Dynamic>) -> Outcome<Dynamic> {
        const STACK_FOR_ONE_HOOK: usize = 48 << 20;
        let depth = self.depth.get();
        if depth == MAX_HOOK_DEPTH
            || depth > 0 && stacker::remaining_stack().is_some_and(|left| left < STACK_FOR_ONE_HOOK)
        {
            let error = Diagnostic::error(format!("hooks call each other over the limit of {MAX_HOOK_DEPTH} deep"));
            return Err(error.help(
                "look for endless recursion: a `send`, `enter` or `spawn` that leads back to itself".to_owned(),
            ));
        }
        let idle = self.runners.borrow_mut()[kind.index].pop();
        let mut runner = idle.unwrap_or_else(|| self.new_runner(&kind.script, &self.content().libraries));
        let handle = self.world().handle(slot);
        // Reusing the value saves two allocations a call.
        if runner.this.write_lock::<Handle>().map(|mut this| *this = handle).is_none() {
            runner.this = Dynamic::from(handle);
        }
        for (name, value) in function.parameters.iter().zip(arguments) {
            runner.scope.push_dynamic(name.clone(), value);
        }
        let caller = self.current.replace(Some(slot));
        self.depth.set(depth + 1);
        self.budget.spend(OPERATIONS_FOR_A_HOOK_CALL);
        let result = self.evaluate_in(&mut runner, &function.body);
        self.depth.set(depth);
        self.current.set(caller);
        runner.scope.rewind(0);
        self.runners.borrow_mut()[kind.index].push(runner);
        result
            .map_err(|error| explain::run_error(self, &kind.script, function.position, Some((slot, function)), *error))
    }

    fn new_runner(&self, script: &Script, libraries: &[Rc<Script>]) -> Box<Runner> {
        let mut global = self.engine.new_global_runtime_state();
        global.lib.extend(libraries.iter().map(|library| library.module.clone()).chain([script.module.clone()]));
        global.source = Some(script.path.clone());
        Box::new(Runner { global, caches: Caches::new(), scope: Scope::new(), this: Dynamic::UNIT })
    }

    #[inline]
    fn evaluate_in(&self, runner: &mut Runner, code: &Expr) -> Result<Dynamic, Box<EvalAltResult>> {
        let Runner { global, caches, scope, this } = runner;
        let this = Some(this).filter(|this| !this.is_unit());
        let result = EvalContext::new(&self.engine, global, caches, scope, this).eval_expression_tree(&code.into());
        match result {
            Err(error) => match *error {
                EvalAltResult::Return(value, _) if !self.budget.is_exceeded() => Ok(value),
                _ => Err(error),
            },
            Ok(_) if self.budget.is_exceeded() => {
                Err(EvalAltResult::ErrorTerminated(Dynamic::UNIT, rhai::Position::NONE).into())
            }
            value => value,
        }
    }

    /// Works out code at the top level of `script`, where the values in `scope` are declared.
    pub(super) fn evaluate(&self, script: &Script, code: &Expr, scope: &mut Scope<'static>) -> Outcome<Dynamic> {
        let mut runner = self.new_runner(script, &[]);
        std::mem::swap(&mut runner.scope, scope);
        let result = self.evaluate_in(&mut runner, code);
        std::mem::swap(&mut runner.scope, scope);
        result.map_err(|error| explain::run_error(self, script, code.start_position(), None, *error))
    }
}
