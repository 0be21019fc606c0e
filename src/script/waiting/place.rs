//! Where in its scripts an entity waits, and where that is after they have been edited.

use rhai::Position;

use super::routines::{Routine, Routines};
use crate::script::internals::{Inputs, Variable, WaitingCall};
use crate::script::program::{Kind, Program};
use crate::world::{Entity, Frame, Stored};

/// The hook of its state, if that waits.
fn hook_of<'a>(entity: &Entity, kind: &'a Kind) -> Option<&'a Routine> {
    kind.routines.of(kind.script.hooks.state(entity.state?)?.run.as_ref()?)
}

/// Each frame with its routine, from the hook inward.
fn stack_of<'a>(entity: &'a Entity, kind: &'a Kind) -> impl Iterator<Item = (&'a Routine, &'a Frame)> {
    let frames = entity.waiting.iter().flat_map(|waiting| waiting.frames.iter().rev());
    frames.scan(hook_of(entity, kind), |next, frame| {
        let routine = (*next)?;
        *next = kind.routines.called_by(routine, frame.call);
        Some((routine, frame))
    })
}

/// A file and a line for its hook, and for each helper that it is in.
pub fn lines_waited_at<'a>(entity: &'a Entity, program: &'a Program) -> Vec<(&'a str, usize)> {
    let stack = program.kind(entity.kind).into_iter().flat_map(|kind| stack_of(entity, kind));
    stack
        .map(|(routine, frame)| (&*routine.script.path, routine.calls[frame.call].position.line().unwrap_or(1)))
        .collect()
}

/// Moves an entity's wait from the `old` code to the `new`. False if that has no such place, and the wait has ended.
pub fn keep_place(entity: &mut Entity, old: &Kind, new: &Kind) -> bool {
    let frames = frames_in(&new.routines, hook_of(entity, new), stack_of(entity, old));
    entity.waiting = entity.waiting.take().zip(frames).map(|(mut waiting, frames)| {
        waiting.frames = frames.into();
        waiting
    });
    entity.waiting.is_some()
}

fn frames_in<'a>(
    routines: &'a Routines,
    mut next: Option<&'a Routine>,
    stack: impl Iterator<Item = (&'a Routine, &'a Frame)>,
) -> Option<Vec<Frame>> {
    let mut frames = Vec::new();
    for (old, frame) in stack {
        let new = next?;
        let call = matching_call(old, frame.call, new)?;
        let mut saved = Vec::from_iter(old.calls[frame.call].variables.iter().zip(&frame.variables));
        let mut value_of = |variable: &Variable| match saved.iter().position(|(old, _)| old.name == variable.name) {
            Some(index) => Some(saved.remove(index).1.clone()),
            None => (!is_used_after(new, call, variable)).then(|| Stored::Plain(().into())),
        };
        let variables = new.calls[call].variables.iter().map(&mut value_of).collect::<Option<_>>()?;
        frames.insert(0, Frame { call, variables, ..frame.clone() });
        next = routines.called_by(new, call);
    }
    next.is_none().then_some(frames)
}

/// While a function has the same calls that wait, each is itself. If some have come or gone, it goes by the text round them.
fn matching_call(old: &Routine, index: usize, new: &Routine) -> Option<usize> {
    let callee = |call: &WaitingCall| (call.name.clone(), matches!(call.inputs, Inputs::OfMethod(_)));
    let fits = |&other: &usize| {
        callee(&old.calls[index]) == callee(&new.calls[other]) && old.calls[index].loops == new.calls[other].loops
    };
    if old.calls.iter().map(callee).eq(new.calls.iter().map(callee)) {
        return Some(index).filter(fits);
    }
    let (old_texts, new_texts) = (texts_round_calls(old), texts_round_calls(new));
    let likeness = |old: &[String; 3], new: &[String; 3]| {
        old.iter().zip(new).filter(|(old, new)| old == new && !old.is_empty()).count()
    };
    let only_best = |scores: Vec<usize>| {
        let best = scores.iter().copied().max().filter(|&best| best > 0)?;
        scores.iter().position(|&score| score == best).filter(|&first| !scores[first + 1..].contains(&best))
    };
    // Each must be more like the other than any third is.
    let found = only_best(new_texts.iter().map(|new| likeness(&old_texts[index], new)).collect()).filter(fits)?;
    (only_best(old_texts.iter().map(|old| likeness(old, &new_texts[found])).collect())? == index).then_some(found)
}

/// For each call that waits: the code since the one before, the call itself, and the code up to the next.
fn texts_round_calls(routine: &Routine) -> Vec<[String; 3]> {
    let calls = routine.calls.iter().map(|call| call.position);
    let places = Vec::from_iter([routine.function.position].into_iter().chain(calls).chain([routine.function.end]));
    let pieces = Vec::from_iter(places.windows(2).map(|pair| code_between(routine, pair[0], pair[1]).join("")));
    let call_and_rest =
        |piece: &str| <[&str; 2]>::from(piece.split_once(';').unwrap_or((piece, ""))).map(str::to_owned);
    let texts_of = |index: usize| {
        let [call, after] = call_and_rest(&pieces[index + 1]);
        [if index == 0 { pieces[0].clone() } else { call_and_rest(&pieces[index])[1].clone() }, call, after]
    };
    (0..routine.calls.len()).map(texts_of).collect()
}

/// Whether a variable's name appears in code that may run after that call.
fn is_used_after(routine: &Routine, call: usize, variable: &Variable) -> bool {
    let from = variable.loop_start.unwrap_or(routine.calls[call].position);
    let code = code_between(routine, from, routine.function.end);
    code.iter()
        .flat_map(|word| word.split(|next: char| !next.is_alphanumeric() && next != '_'))
        .any(|word| word == variable.name)
}

/// Without its spaces, or comments that start with `//`.
fn code_between(routine: &Routine, from: Position, to: Position) -> Vec<&str> {
    let source = &routine.script.source;
    let [from, to] = [from, to].map(|at| source.offset(at.line().unwrap_or(1), at.position().unwrap_or(1)));
    let lines = source.text[from..to.max(from)].lines();
    lines.flat_map(|line| line.split("//").next().unwrap_or_default().split_whitespace()).collect()
}
