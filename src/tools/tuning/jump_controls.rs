//! The panel's sliders for the jump: its figures now, and the search for those asked for.

use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use super::constants::Literals;
use super::jump::{Jump, JumpFigure, JumpReport, TileSize};
use super::jump_fit::{Fit, JumpTarget, constants_to_vary};
use super::sliders::Slider;
use crate::content::{Content, Overrides};
use crate::files::{Diagnostic, Files};
use crate::platform::{deep_thread, new_host};
use crate::script::Outcome;
use crate::tools::live::game::Game;

#[derive(Default)]
pub struct JumpControls {
    pub figures: Option<Outcome<JumpReport>>,
    /// Of the level being played.
    pub tile: TileSize,
    /// What they were measured with.
    content: Rc<Content>,
    /// The first jump that was measured, which sets the sliders' ranges.
    first: Option<Jump>,
    /// The figures that the user was last told of.
    reported: Option<JumpReport>,
    search: Option<Search>,
    /// The last figures asked for, and the jump that came of it, which may be a pixel off. While the
    /// jump is still that, the next target starts from those figures, so that such pixels do not add up.
    last_fit: Option<([i32; 3], Jump)>,
}

/// A fit can take seconds, so it runs on a thread of its own.
struct Search {
    target: JumpTarget,
    /// The version of the game that it started from.
    content: Rc<Content>,
    answer: Receiver<Outcome<(Literals, Jump)>>,
}

impl Search {
    fn start(content: &Rc<Content>, target: JumpTarget, tile: TileSize) -> Search {
        let (files, overrides) = (content.files.clone(), content.overrides.clone());
        let (sender, answer) = mpsc::channel();
        // If the thread cannot start, the channel closes.
        _ = deep_thread().spawn(move || _ = sender.send(fit(files, &overrides, target, tile)));
        Search { target, content: content.clone(), answer }
    }
}

fn fit(files: Files, overrides: &Overrides, target: JumpTarget, tile: TileSize) -> Outcome<(Literals, Jump)> {
    let host = new_host();
    let content = Content::load(&host, files, overrides, &Content::default());
    let content = Rc::new(content.map_err(|mut errors| errors.swap_remove(0))?);
    let fit = Fit::find(&host, &content, &constants_to_vary(&content, &[])?, target)?;
    if !fit.is_close_enough {
        return Err(Diagnostic::error(format!("no such jump was found; the nearest has {}", fit.jump.describe(tile))));
    }
    Ok((fit.literals, fit.jump))
}

impl JumpControls {
    pub(super) fn measure(&mut self, game: &Game) {
        self.tile = game.world().level.tile_size;
        let (before, program) = (std::mem::replace(&mut self.content, game.content.clone()), &game.content.program);
        // A stroke of the editor makes a new version on every frame, with the same jump.
        let has_same_code = || {
            program.scripts.len() == before.program.scripts.len()
                && program.kinds.iter().all(|kind| program.runs_like(&before.program, kind))
        };
        if !Rc::ptr_eq(&before, &game.content) && (self.figures.is_none() || !has_same_code()) {
            self.figures = Some(JumpReport::measure(&game.host, &game.content));
            self.first = self.first.or(self.held());
        }
    }

    fn held(&self) -> Option<Jump> {
        Some(self.figures.as_ref()?.as_ref().ok()?.held)
    }

    /// How the jump has changed since this was last called, if it has.
    pub(super) fn take_change(&mut self) -> Option<String> {
        let new = *self.figures.as_ref()?.as_ref().ok()?;
        self.reported.replace(new)?.describe_change(&new, self.tile)
    }

    /// Up to twice the first figure, or twice the present one while that is beyond it.
    pub fn slider(&self, figure: JumpFigure) -> Slider {
        let [first, now] = [self.first, self.held()].map(|jump| jump.unwrap_or_default().get(figure));
        let end = 2 * if now > 2 * first { now } else { first };
        Slider { low: 0.0, high: f64::from(end.max(16)), is_whole: true }
    }

    /// The figure as last asked for, or else as measured. A nudge starts from it.
    pub fn target(&self, figure: JumpFigure) -> i32 {
        match (&self.search, self.last_fit) {
            (Some(search), _) => search.target.figures[figure as usize],
            (_, Some((asked, jump))) if Some(jump) == self.held() => asked[figure as usize],
            _ => self.held().map_or(0, |held| held.get(figure)),
        }
    }

    /// Starts to look for constants that give the jump that figure, and leave its other two as they are.
    pub fn ask(&mut self, figure: JumpFigure, value: i32) {
        let mut target = JumpTarget { figures: JumpFigure::ALL.map(|figure| self.target(figure)), asked: [false; 3] };
        target.ask(figure, value.max(1));
        self.search = Some(Search::start(&self.content, target, self.tile));
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// True if there was a search to give up.
    pub fn cancel(&mut self) -> bool {
        self.search.take().is_some()
    }

    /// The constants that were found, once the search has ended.
    pub(super) fn take_answer(&mut self, game: &Game) -> Option<Outcome<Literals>> {
        let answer = match self.search.as_ref()?.answer.try_recv() {
            Err(TryRecvError::Empty) => return None,
            ended => ended.unwrap_or_else(|_| Err(Diagnostic::error("the search for that jump failed"))),
        };
        let Search { target, content, .. } = self.search.take()?;
        if !Rc::ptr_eq(&content, &game.content) {
            // The answer is for a version of the game that has gone.
            self.search = Some(Search::start(&game.content, target, self.tile));
            return None;
        }
        Some(answer.map(|(literals, jump)| {
            self.last_fit = Some((target.figures, jump));
            literals
        }))
    }
}
