//! For `check`: runs and draws a level with nothing held, to see what goes wrong.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::content::Content;
use crate::files::Diagnostic;
use crate::script::{DrawHooks, Host};
use crate::sim::{Moment, Options, Start, start_level_named};
use crate::world::{Input, Name};

const TICKS: u64 = 180;

pub struct LevelTrial<'a> {
    host: &'a Host,
    content: &'a Rc<Content>,
    options: &'a Options,
    /// A world with the survivors of every level, if the game has any.
    with_survivors: OnceCell<Option<Moment>>,
}

impl<'a> LevelTrial<'a> {
    pub fn new(host: &'a Host, content: &'a Rc<Content>, options: &'a Options) -> LevelTrial<'a> {
        LevelTrial { host, content, options, with_survivors: OnceCell::new() }
    }

    pub fn mistakes_in(&self, level: &str) -> Vec<Diagnostic> {
        let options = Options { level: Some(level.to_owned()), ..self.options.clone() };
        let mut mistakes = match Start::new(self.host, self.content, &options) {
            Ok(start) if start.effects.quits => Vec::new(),
            Ok(start) => self.run(start.moment),
            Err(errors) => errors,
        };
        // A later level may rely on what has survived from an earlier one.
        if mistakes.iter().any(Diagnostic::is_error)
            && self.content.first_level() != Ok(level)
            && let Some(survivors) = self.with_survivors.get_or_init(|| self.gather_survivors())
            && let Some(arrival) = self.enter(survivors, level)
        {
            mistakes = self.run(arrival);
        }
        let in_level = |error: Diagnostic| error.note(format!("in the level `{level}`, with no keys held"));
        mistakes.into_iter().map(|mistake| if mistake.is_error() { in_level(mistake) } else { mistake }).collect()
    }

    fn gather_survivors(&self) -> Option<Moment> {
        let start = Start::new(self.host, self.content, self.options).ok()?;
        let mut now = start.moment;
        for level in self.content.program.levels.names() {
            now = self.enter(&now, level).unwrap_or(now);
        }
        now.world.order().iter().any(|&slot| now.world.entity(slot).persists).then_some(now)
    }

    fn enter(&self, from: &Moment, level: &str) -> Option<Moment> {
        let mut next = from.clone();
        next.simulate(self.host, || start_level_named(self.host, level)).ok()?;
        Some(next)
    }

    /// A failed tick is undone, and the run goes on without the kind at fault.
    fn run(&self, start: Moment) -> Vec<Diagnostic> {
        let (program, view_size) = (&self.content.program, self.content.settings.view_size);
        let (mut now, mut mistakes, mut font_warning) = (start, Vec::new(), None);
        for _ in 0..TICKS {
            let before = now.clone();
            let (result, effects) = now.tick(self.host, &Input::default(), None);
            if result.is_err() {
                now = before;
            } else if effects.quits {
                break;
            }
            let error = result.err().or_else(|| {
                let view = now.world.view(view_size);
                let drawing = DrawHooks::default().draw(self.host, &mut now.world, program, view);
                font_warning = font_warning.take().or_else(|| drawing.font_warning());
                drawing.error
            });
            let Some(error) = error else { continue };
            let at_fault = program.kinds.iter().find(|kind| kind.script.source.path == error.path());
            mistakes.push(error);
            if !at_fault.is_some_and(|kind| remove_kind(&mut now, kind.name)) {
                break;
            }
        }
        mistakes.extend(font_warning);
        mistakes
    }
}

/// Runs no hook. False if there was none of that kind.
fn remove_kind(now: &mut Moment, kind: Name) -> bool {
    let slots: Vec<_> = now.world.of_kind(kind).collect();
    slots.iter().for_each(|&slot| now.world.destroy(slot));
    now.world.sweep();
    !slots.is_empty()
}
