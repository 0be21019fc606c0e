//! Runs a routine until it waits or ends. To go on, it walks straight back down to the `wait`, running nothing on the way.

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult};

use super::routines::{Routine, Routines};
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::script::api::{expected, number};
use crate::script::compiled::Outcome;
use crate::script::explain::{CALL_DEPTH, error_at};
use crate::script::host::Host;
use crate::script::internals::{Block, Code, For, Function, Inputs, Runner, Step, WaitingCall};
use crate::script::program::Kind;
use crate::world::{Frame, Handle, ItemSource, Items, Stored, Waiting, handle_of};

/// An entity's turn in a state whose `hook` is a routine.
pub fn take_turn(host: &Host, slot: Slot, kind: &Kind, hook: &Function) -> Outcome<()> {
    let mut world = host.world_mut();
    let waiting = &mut world.entity_mut(slot).waiting;
    if let Some(Waiting { ticks_left: left @ 2.., .. }) = waiting {
        *left -= 1;
        return Ok(());
    }
    let (mut frames, this) = (waiting.take().map(|waiting| waiting.frames).unwrap_or_default(), world.handle(slot));
    drop(world);
    let (routines, is_resuming) = (&*kind.routines, !frames.is_empty());
    let routine = routines.of(hook).expect("the hook is a routine");
    let run_hook = |runner: &mut Runner| {
        let mut run = Run { host, slot, routines, runner, is_resuming, frames: Rc::make_mut(&mut frames), depth: 0 };
        match run.function(routine, Some(this), Vec::new()) {
            Err(Stop::Error(error)) => return Err(error),
            Err(Stop::Wait(ticks_left)) => {
                host.world_mut().entity_mut(slot).waiting = Some(Waiting { ticks_left, frames })
            }
            Ok(()) | Err(Stop::Over) => {}
        }
        Ok(Dynamic::UNIT)
    };
    host.call_with(slot, kind, hook, run_hook).map(drop)
}

enum Stop {
    /// For that many ticks.
    Wait(u32),
    /// It has come to a `wait`, but its entity has entered a state or been destroyed since it began.
    Over,
    /// To Rhai, `break`, `continue` and `return` are errors too.
    Error(Box<EvalAltResult>),
}

impl From<Box<EvalAltResult>> for Stop {
    fn from(error: Box<EvalAltResult>) -> Stop {
        Stop::Error(error)
    }
}

type Flow<T = ()> = Result<T, Stop>;

struct Run<'a> {
    host: &'a Host,
    slot: Slot,
    routines: &'a Routines,
    runner: &'a mut Runner,
    /// Until it is back at the `wait`.
    is_resuming: bool,
    /// Each is taken as it walks back into a function, and put back as a `wait` stops one.
    frames: &'a mut Vec<Frame>,
    /// Of helpers.
    depth: usize,
}

/// One call of a routine. Its variables are the runner's, from `base` on.
struct Place<'a> {
    routine: &'a Routine,
    base: usize,
    frame: Frame,
}

impl Run<'_> {
    /// When it is resuming, the saved frame stands in for `this` and the `arguments`.
    fn function(&mut self, routine: &Routine, this: Option<Handle>, arguments: Vec<Dynamic>) -> Flow {
        let base = self.runner.scope.len();
        let mut frame = self.frames.pop().unwrap_or(Frame { call: 0, this, variables: Vec::new(), loops: Vec::new() });
        for (value, variable) in frame.variables.drain(..).zip(&routine.calls[frame.call].variables) {
            let value = if variable.is_constant { value.into_dynamic().into_read_only() } else { value.into_dynamic() };
            self.runner.scope.push_dynamic(variable.name.clone(), value);
        }
        for (name, value) in routine.function.parameters.iter().zip(arguments) {
            self.runner.scope.push_dynamic(name.clone(), value);
        }
        self.runner.set_this(frame.this);
        let mut place = Place { routine, base, frame };
        let flow = match self.block(&routine.body, &mut place) {
            Err(Stop::Error(error)) if matches!(*error, EvalAltResult::Return(..)) => Ok(()),
            Err(Stop::Wait(ticks)) => self.keep(place).and(Err(Stop::Wait(ticks))),
            flow => flow,
        };
        self.runner.scope.rewind(base);
        flow
    }

    fn keep(&mut self, Place { routine, mut frame, .. }: Place) -> Flow {
        let call = &routine.calls[frame.call];
        for (variable, value) in call.variables.iter().rev().zip(self.runner.variables()) {
            let refusal = || format!("to be kept across a wait, the variable `{}` cannot hold", variable.name);
            frame
                .variables
                .push(self.host.store(value, 0, &refusal).map_err(|mistake| error_at(mistake, call.position))?);
        }
        frame.variables.reverse();
        frame.loops.truncate(call.loops.len());
        self.frames.push(frame);
        Ok(())
    }

    fn block(&mut self, block: &Block, place: &mut Place) -> Flow {
        let first = if self.is_resuming { block.steps.partition_point(|&(_, end)| end <= place.frame.call) } else { 0 };
        let flow = block.steps[first..].iter().try_for_each(|(step, _)| self.step(step, place));
        if !matches!(flow, Err(Stop::Wait(_))) {
            self.runner.scope.rewind(place.base + block.outer_variables);
        }
        flow
    }

    fn step(&mut self, step: &Step, place: &mut Place) -> Flow {
        match step {
            Step::Plain(code) => self.evaluate(code).map(drop),
            Step::Call(index) => self.call(*index, place),
            Step::Block(block) => self.block(block, place),
            Step::Choice(choice, blocks) => {
                let chosen = if self.is_resuming {
                    blocks.iter().find(|block| block.steps.last().is_some_and(|&(_, end)| end > place.frame.call))
                } else {
                    self.evaluate(choice)?.as_int().ok().map(|index| &blocks[index as usize])
                };
                chosen.map_or(Ok(()), |block| self.block(block, place))
            }
            Step::Loop(body) => {
                while self.once_round(body, place)? {}
                Ok(())
            }
            Step::For(each) => self.for_loop(each, place),
        }
    }

    /// False if it has ended in a `break`.
    fn once_round(&mut self, body: &Block, place: &mut Place) -> Flow<bool> {
        match self.block(body, place) {
            Err(Stop::Error(error)) if let EvalAltResult::LoopBreak(is_break, ..) = *error => Ok(!is_break),
            flow => flow.map(|()| true),
        }
    }

    fn for_loop(&mut self, each: &For, place: &mut Place) -> Flow {
        if !self.is_resuming {
            let source = self.item_source(each)?;
            place.frame.loops.truncate(each.depth);
            place.frame.loops.push(Items { taken: 0, source });
        }
        loop {
            if !self.is_resuming {
                let Items { taken, source } = &mut place.frame.loops[each.depth];
                let item = match source {
                    ItemSource::Range(first, last) => {
                        first.checked_add(*taken).filter(|next| next <= last).map(Dynamic::from)
                    }
                    ItemSource::Array(array) => array.item(&(*taken).into()).map(Stored::to_dynamic),
                };
                let Some(item) = item else { return Ok(()) };
                let values = [(*taken).into(), item].into_iter().skip(2 - each.names.len());
                each.names
                    .iter()
                    .zip(values)
                    .for_each(|(name, value)| _ = self.runner.scope.push_dynamic(name.clone(), value));
                *taken += 1;
            }
            if !self.once_round(&each.body, place)? {
                return Ok(());
            }
        }
    }

    fn item_source(&mut self, each: &For) -> Flow<ItemSource> {
        let (mut value, start) = (self.evaluate(&each.items)?, each.items.start);
        if let Some(range) = value.read_lock::<Range<i64>>() {
            return Ok(range
                .end
                .checked_sub(1)
                .map_or(ItemSource::Range(1, 0), |last| ItemSource::Range(range.start, last)));
        } else if let Some(range) = value.read_lock::<RangeInclusive<i64>>() {
            return Ok(ItemSource::Range(*range.start(), *range.end()));
        }
        if !value.is_array() {
            // Only Rhai can go through text, or a range with a step.
            self.runner.scope.push_dynamic("subject", value);
            let items = self.runner.evaluate(&self.host.engine, &each.lister);
            self.runner.scope.pop();
            value = items.map_err(|mut error| {
                error.set_position(start);
                error
            })?;
        }
        let items = self.host.store(&value, 0, &|| "a `for` that waits cannot go through".to_owned());
        Ok(ItemSource::Array(items.map_err(|mistake| error_at(mistake, start))?))
    }

    fn call(&mut self, index: usize, place: &mut Place) -> Flow {
        let call = &place.routine.calls[index];
        place.frame.call = index;
        let Some(callee) = self.routines.called_by(place.routine, index) else { return self.wait(call) };
        let (mut this, mut arguments) = (None, Vec::new());
        match &call.inputs {
            _ if self.is_resuming => {}
            Inputs::Arguments(all) => arguments = all.iter().map(|code| self.evaluate(code)).collect::<Flow<_>>()?,
            Inputs::OfMethod(code) => {
                let Ok(inputs) = self.evaluate(code)?.into_array() else { return Ok(()) };
                arguments = inputs;
                let receiver = arguments.remove(0);
                let mistake = || {
                    expected("an entity", &receiver)
                        .prefixed(&format!("`{}` waits, so what it is called on", call.name))
                };
                this = Some(handle_of(&receiver).ok_or_else(|| error_at(mistake(), call.position))?);
            }
        }
        if self.depth == CALL_DEPTH.most {
            return Err(Stop::Error(EvalAltResult::ErrorStackOverflow(call.position).into()));
        }
        self.depth += 1;
        let flow = self.function(callee, this, arguments);
        self.depth -= 1;
        self.runner.set_this(place.frame.this);
        match flow {
            // As Rhai would have it, so that the error is looked for in the helper's file.
            Err(Stop::Error(error)) => {
                let (name, file) = (call.name.to_string(), callee.script.path.to_string());
                Err(Stop::Error(EvalAltResult::ErrorInFunctionCall(name, file, error, call.position).into()))
            }
            flow => flow,
        }
    }

    fn wait(&mut self, call: &WaitingCall) -> Flow {
        // `this.wait(1)` does not load.
        let (false, Inputs::Arguments(arguments)) = (std::mem::take(&mut self.is_resuming), &call.inputs) else {
            return Ok(());
        };
        let blame = |mistake: Diagnostic| error_at(mistake.prefixed("`ticks` of `wait`"), call.position);
        let ticks = number(&self.evaluate(&arguments[0])?).map_err(blame)?;
        let world = self.host.world();
        match world.entity(self.slot) {
            _ if ticks < 1.0 => Ok(()),
            entity if entity.alive && entity.state_has_run => Err(Stop::Wait(ticks.round_ties_even() as u32)),
            _ => Err(Stop::Over),
        }
    }

    fn evaluate(&mut self, code: &Code) -> Flow<Dynamic> {
        Ok(self.runner.evaluate(&self.host.engine, code)?)
    }
}
