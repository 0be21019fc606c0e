//! A replay: what was held for how long, and what must be true along the way.

use super::input_log::InputLog;
use super::memory_text::memory_lines;
use super::tick::Moment;
use crate::files::{Diagnostic, Source};
use crate::script::{Expectation, Host, Mode, Outcome};
use crate::world::Memory;

#[derive(Default)]
pub struct Replay {
    pub level: Option<String>,
    pub seed: u64,
    /// Up to the first `reach` that is not yet resolved.
    pub inputs: InputLog,
    /// Comments, and lines such as `expect`, as they were written, each with the tick that it follows.
    pub notes: Vec<(u64, String)>,
    /// What its `remember` lines give.
    pub memory: Memory,
    /// What its `saved` lines give.
    pub saves: Memory,
    pub(super) source: Source,
    /// In order of tick.
    pub(super) checks: Vec<Check>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Expect,
    Reach,
    Never,
}

/// A line with an expression.
pub struct Check {
    pub verb: Verb,
    pub expression: Expectation,
    /// A `restart` line is waiting for the next tick.
    pub follows_a_restart: bool,
    pub(super) after_tick: u64,
    pub(super) line: usize,
    pub(super) column: usize,
    /// Its index among the notes.
    pub(super) note: usize,
}

impl Replay {
    /// The text of a replay of `inputs`, with this one's level, seed, memory and saves. Each of `notes` is a whole line,
    /// such as an `expect`, with the tick that it follows. They are in order.
    pub fn write(&self, comments: &[String], inputs: &InputLog, notes: &[(u64, String)]) -> String {
        let mut lines = Vec::from_iter(comments.iter().map(|comment| format!("# {comment}")));
        if let Some(level) = &self.level {
            let quote = if level.contains('#') || level.trim() != level { "\"" } else { "" };
            lines.push(format!("level {quote}{level}{quote}"));
        }
        lines.push(format!("seed {}", self.seed));
        lines.extend(memory_lines("remember", &self.memory));
        lines.extend(memory_lines("saved", &self.saves));
        lines.extend(Replay::lines_of(inputs, notes));
        lines.join("\n") + "\n"
    }

    pub fn lines_of(inputs: &InputLog, notes: &[(u64, String)]) -> Vec<String> {
        let mut lines = Vec::new();
        let (mut notes, mut tick) = (notes.iter().peekable(), 0);
        for (length, input) in inputs.stretches() {
            let end = tick + length;
            while tick < end {
                lines.extend(
                    std::iter::from_fn(|| notes.next_if(|(after, _)| *after <= tick)).map(|(_, note)| note.clone()),
                );
                lines.extend(input.restart.then(|| "restart".to_owned()));
                let ticks = notes.peek().map_or(end, |(after, _)| end.min(*after)) - tick;
                lines.push(input.actions().iter().fold(ticks.to_string(), |line, action| format!("{line} {action}")));
                tick += ticks;
            }
        }
        lines.extend(notes.take_while(|(after, _)| *after == tick).map(|(_, note)| note.clone()));
        lines
    }

    /// The checks that follow that tick. Any after a `reach` move to a later tick once it is resolved.
    pub fn checks_after(&self, tick: u64) -> &[Check] {
        let first = self.checks.partition_point(|check| check.after_tick < tick);
        &self.checks[first..self.checks.partition_point(|check| check.after_tick <= tick)]
    }

    pub fn expect(&self, check: &Check, host: &Host, now: &mut Moment) -> Outcome<()> {
        let (result, _) =
            host.run(&mut now.world, &now.content.program, Mode::Inspect, || check.expression.check(host));
        result.map_err(|error| self.locate(check, error).note(format!("after tick {}", now.world.tick)))
    }

    /// For a game that has quit: a check that never runs must not seem to have passed.
    pub fn check_nothing_follows(&self, tick: u64) -> Outcome<()> {
        match self.checks.iter().find(|check| check.after_tick > tick) {
            Some(check) => {
                Err(self.locate(check, Diagnostic::error(format!("the game quit on tick {tick}, before this"))))
            }
            None => Ok(()),
        }
    }

    /// Puts a mistake on the line of a check.
    pub fn locate(&self, check: &Check, error: Diagnostic) -> Diagnostic {
        if error.has_file() {
            error.moved_to_line(&self.source, check.line)
        } else {
            error.at(&self.source, check.line, check.column)
        }
    }

    pub fn next_reach(&self) -> Option<&Check> {
        self.checks.iter().find(|check| check.verb == Verb::Reach)
    }

    /// Puts `inputs` and an `expect` in place of the next `reach`.
    pub fn resolve_reach(&mut self, inputs: &InputLog) {
        let Some(index) = self.checks.iter().position(|check| check.verb == Verb::Reach) else { return };
        for (ticks, input) in inputs.stretches() {
            self.inputs.push(input, ticks);
        }
        self.checks[index].verb = Verb::Expect;
        for check in &mut self.checks[index..] {
            check.after_tick = self.inputs.end();
        }
        let first_note = self.checks[index].note;
        self.notes[first_note].1.replace_range(.."reach".len(), "expect");
        for (after_tick, _) in &mut self.notes[first_note..] {
            *after_tick = self.inputs.end();
        }
    }
}
