//! The jump of a game that is being tuned: its figures now, and those asked for.

use std::rc::Rc;

use super::constant_id::Literals;
use super::game::Game;
use super::jump::{Jump, JumpFigure, JumpReport};
use super::jump_fit::{Fit, Wish, constants_to_vary};
use super::slider::Slider;
use crate::content::Content;
use crate::files::Diagnostic;
use crate::script::Outcome;

#[derive(Default)]
pub struct JumpGauge {
    pub figures: Option<Outcome<JumpReport>>,
    /// What they were measured with.
    content: Rc<Content>,
    reported: Option<JumpReport>,
    /// The last figures asked for, and the jump that came of it, which may be a pixel off. While the
    /// jump is still that, the next wish starts from those figures, so that such pixels do not add up.
    granted: Option<([i32; 3], Jump)>,
    /// The end of each figure's slider.
    ends: [i32; 3],
}

impl JumpGauge {
    pub(super) fn measure(&mut self, game: &Game) {
        if Rc::ptr_eq(&self.content, &game.content) {
            return;
        }
        self.content = game.content.clone();
        self.figures = Some(JumpReport::measure(&game.host, &game.content));
        let Some(held) = self.held() else { return };
        for (end, figure) in self.ends.iter_mut().zip(JumpFigure::ALL) {
            if *end == 0 || held.get(figure) > *end {
                *end = (2 * held.get(figure)).max(16);
            }
        }
    }

    fn held(&self) -> Option<Jump> {
        Some(self.figures.as_ref()?.as_ref().ok()?.held)
    }

    /// How the jump has changed since this was last called, if it has.
    pub(super) fn take_change(&mut self) -> Option<String> {
        let new = *self.figures.as_ref()?.as_ref().ok()?;
        self.reported.replace(new)?.describe_change(&new)
    }

    pub fn slider(&self, figure: JumpFigure) -> Slider {
        Slider { low: 0.0, high: f64::from(self.ends[figure as usize]), is_whole: true }
    }

    /// What a nudge starts from.
    pub fn aim(&self, figure: JumpFigure) -> i32 {
        match self.granted {
            Some((asked, jump)) if Some(jump) == self.held() => asked[figure as usize],
            _ => self.held().map_or(0, |held| held.get(figure)),
        }
    }

    pub(super) fn fit(&mut self, game: &Game, figure: JumpFigure, value: i32) -> Outcome<Literals> {
        self.measure(game);
        let mut wish = Wish { figures: JumpFigure::ALL.map(|figure| self.aim(figure)), asked: [false; 3] };
        wish.ask(figure, value.max(1));
        let varied = constants_to_vary(&game.content, &[])?;
        let fit = Fit::find(&game.host, &game.content, &varied, wish)?;
        if !fit.is_close_enough {
            return Err(Diagnostic::error(format!("no such jump was found; the nearest has {}", fit.jump)));
        }
        self.granted = Some((wish.figures, fit.jump));
        Ok(fit.literals)
    }
}
