//! Runs script code against a world.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::BTreeSet;
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::Budget;
use super::compiled::{Outcome, Script};
use super::control_names::ControlNames;
use super::effects::Effects;
use super::explain::{placed_mistake, run_error};
use super::hooks::Hooks;
use super::internals::{Code, Function, RhaiResult, Runner, argument_counts};
use super::program::{Kind, Program};
use crate::files::{Diagnostic, Limit};
use crate::physics::Slot;
use crate::world::{Stored, World};

/// How deep `send`, `enter`, `spawn` and the like may call hooks from within hooks.
const HOOK_DEPTH: Limit = Limit::new(100, "100 deep");
const OPERATIONS_FOR_A_HOOK_CALL: u64 = 10;

/// What the running code may do.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// Work out constants: there is no world yet.
    #[default]
    Load,
    Simulate,
    /// Read the world and draw.
    Draw,
    /// Only read the world.
    Inspect,
}

/// Idle runners, by the index of their kind. Boxed, since they are moved in and out for every call.
type Runners = Vec<Vec<Box<Runner>>>;

/// Nothing here stays borrowed mutably while script code runs, so the API can always borrow it.
pub struct Host {
    /// Only draw hooks can read it, so it cannot change a run.
    pub control_names: RefCell<ControlNames>,
    /// The argument counts of each function in Rhai's own library.
    pub rhai_functions: FxHashMap<String, BTreeSet<usize>>,
    pub(super) engine: Engine,
    pub(super) budget: Rc<Budget>,
    api_names: FxHashSet<&'static str>,
    world: RefCell<World>,
    program: RefCell<Rc<Program>>,
    runners: RefCell<Runners>,
    mode: Cell<Mode>,
    effects: RefCell<Effects>,
    /// The entity whose hook is running.
    current: Cell<Option<Slot>>,
    depth: Cell<usize>,
}

impl Host {
    /// `engine` has only Rhai's own library.
    pub(super) fn new(engine: Engine, budget: Rc<Budget>, api_names: FxHashSet<&'static str>) -> Host {
        Host {
            control_names: RefCell::default(),
            rhai_functions: argument_counts(&engine),
            engine,
            budget,
            api_names,
            world: RefCell::default(),
            program: RefCell::default(),
            runners: RefCell::default(),
            mode: Cell::default(),
            effects: RefCell::default(),
            current: Cell::default(),
            depth: Cell::default(),
        }
    }

    /// Lends `world` to the scripts of `program` for the length of `work`, on one budget.
    pub fn run<T>(
        &self,
        world: &mut World,
        program: &Rc<Program>,
        mode: Mode,
        work: impl FnOnce() -> T,
    ) -> (T, Effects) {
        if !Rc::ptr_eq(program, &self.program()) {
            self.switch_to(program);
        }
        self.mode.set(mode);
        self.budget.reset();
        world.space.take_work();
        let random = world.random;
        std::mem::swap(world, &mut self.world_mut());
        let result = work();
        std::mem::swap(world, &mut self.world_mut());
        // Code that only looks may still draw random numbers, but the simulation must not notice.
        if mode != Mode::Simulate {
            world.random = random;
        }
        (result, self.effects.take())
    }

    /// A preview takes turns with two programs, so each kind whose code is the same keeps its caches.
    fn switch_to(&self, program: &Rc<Program>) {
        let (older, mut runners) = (self.program.replace(program.clone()), self.runners.take());
        let kept = |kind: &Kind| match older.kind(kind.name) {
            Some(old) if program.has_code_of(&older, kind) => std::mem::take(&mut runners[old.index]),
            _ => Vec::new(),
        };
        self.runners.replace(program.kinds.iter().map(kept).collect());
    }

    /// For ticks that have run before, and so must not fail now, however slow the machine has become.
    pub fn without_backstop<T>(&self, work: impl FnOnce() -> T) -> T {
        let asked = self.budget.asks_backstop.replace(false);
        let result = work();
        self.budget.asks_backstop.set(asked);
        result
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
    pub fn program(&self) -> Ref<'_, Rc<Program>> {
        self.program.borrow()
    }

    #[inline]
    pub fn is_alive(&self, slot: Slot) -> bool {
        self.world().entity(slot).alive
    }

    #[inline]
    pub(super) fn mode(&self) -> Mode {
        self.mode.get()
    }

    #[inline]
    pub(super) fn current(&self) -> Option<Slot> {
        self.current.get()
    }

    /// What has been printed in this run so far.
    pub fn take_prints(&self) -> Vec<String> {
        std::mem::take(&mut self.effects_mut().prints)
    }

    pub(super) fn effects_mut(&self) -> RefMut<'_, Effects> {
        self.effects.borrow_mut()
    }

    pub fn rhai_takes(&self, name: &str, count: usize) -> bool {
        self.rhai_functions.get(name).is_some_and(|counts| counts.contains(&count))
    }

    /// Counts `operations`, and the work that physics has done, against the budget.
    #[inline]
    pub fn spend(&self, operations: u64) -> Outcome<()> {
        if self.budget.spend(operations + self.world().space.take_work()) { Ok(()) } else { Err(self.budget.error()) }
    }

    /// A script's value as it is kept, inside `depth` arrays or maps. That counts against the budget.
    /// `refusal` starts the message if it cannot be kept, as in "the field `hp` cannot hold".
    #[inline]
    pub(super) fn store(&self, value: &Dynamic, depth: usize, refusal: &dyn Fn() -> String) -> Outcome<Stored> {
        let value = Stored::new(value, depth).map_err(|what| what.prefixed(&refusal()))?;
        let size = value.size();
        size.check()?;
        if self.budget.spend(size.operations()) { Ok(value) } else { Err(self.budget.error()) }
    }

    /// Runs the hook that `choose` picks from an entity's kind, if there is one.
    pub fn call_if_present(
        &self,
        slot: Slot,
        choose: impl FnOnce(&Hooks) -> Option<&Rc<Function>>,
        arguments: impl FnOnce() -> Vec<Dynamic>,
    ) -> Outcome<Dynamic> {
        let program = self.program();
        let kind = program.kind(self.world().entity(slot).kind);
        match kind.and_then(|kind| Some((kind, choose(&kind.script.hooks)?))) {
            Some((kind, hook)) => self.call(slot, kind, hook, arguments()),
            None => Ok(Dynamic::UNIT),
        }
    }

    /// Runs one of `kind`'s functions with the entity in `slot` as `this`.
    pub fn call(&self, slot: Slot, kind: &Kind, function: &Function, arguments: Vec<Dynamic>) -> Outcome<Dynamic> {
        self.call_with(slot, kind, function, |runner| {
            for (name, value) in function.parameters.iter().zip(arguments) {
                runner.scope.push_dynamic(name.clone(), value);
            }
            runner.run(&self.engine, &function.body)
        })
    }

    /// Likewise, with `run` to do the running.
    #[inline]
    pub(super) fn call_with(
        &self,
        slot: Slot,
        kind: &Kind,
        function: &Function,
        run: impl FnOnce(&mut Runner) -> RhaiResult,
    ) -> Outcome<Dynamic> {
        let depth = self.depth.get();
        if depth == HOOK_DEPTH.most || depth > 0 && !self.budget.backstop.has_stack_for_a_hook() {
            let help = "look for endless recursion: a `send`, `enter` or `spawn` that leads back to itself";
            return Err(HOOK_DEPTH.error("hooks call each other").help(help));
        }
        let idle = self.runners.borrow_mut()[kind.index].pop();
        let mut runner = idle.unwrap_or_else(|| self.new_runner(&kind.script, &self.program().libraries).into());
        runner.set_this(Some(self.world().handle(slot)));
        let caller = self.current.replace(Some(slot));
        self.depth.set(depth + 1);
        self.budget.spend(OPERATIONS_FOR_A_HOOK_CALL);
        let result = self.within_budget(run(&mut runner));
        self.depth.set(depth);
        self.current.set(caller);
        runner.scope.rewind(0);
        self.runners.borrow_mut()[kind.index].push(runner);
        result.map_err(|error| self.explain_in_hook(slot, kind, function, *error))
    }

    /// Works out code at the top level of `script`.
    pub(super) fn evaluate(&self, script: &Script, runner: &mut Runner, code: &Code) -> Outcome<Dynamic> {
        self.within_budget(runner.run(&self.engine, code)).map_err(|error| self.explain(script, code.start, *error))
    }

    pub(super) fn new_runner(&self, script: &Script, libraries: &[Rc<Script>]) -> Runner {
        let scripts = || libraries.iter().map(|library| &**library).chain([script]);
        let functions = scripts().flat_map(|script| &script.functions);
        // For `Function::visible`.
        let is_taken = |name: &str| self.rhai_functions.contains_key(name) || self.api_names.contains(name);
        let namesakes: Vec<_> = functions.filter(|function| is_taken(&function.name)).cloned().collect();
        let tag = if namesakes.is_empty() { Dynamic::UNIT } else { Dynamic::from(namesakes) };
        Runner::new(&self.engine, &script.path, scripts().map(|script| script.module.clone()), tag)
    }

    #[inline]
    fn within_budget(&self, result: RhaiResult) -> RhaiResult {
        let value = result?;
        if self.budget.is_exceeded() {
            return Err(EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into());
        }
        Ok(value)
    }

    fn explain(&self, script: &Script, start: Position, error: EvalAltResult) -> Diagnostic {
        run_error(&self.program(), script, start, &error, self.budget.is_exceeded().then(|| self.budget.error()))
    }

    /// Also says which entity ran it, unless a hook further in has.
    #[cold]
    fn explain_in_hook(&self, slot: Slot, kind: &Kind, hook: &Function, error: EvalAltResult) -> Diagnostic {
        if let Some(mistake) = placed_mistake(&error) {
            return mistake;
        }
        let mistake = self.explain(&kind.script, hook.position, error);
        let world = self.world();
        let entity = world.entity(slot);
        let state = entity.state.map_or("with no state".to_owned(), |state| format!("in state \"{state}\""));
        mistake.note(format!("in {}() of {} #{}, {state}, on tick {}", hook.name, entity.kind, entity.id, world.tick))
    }
}
