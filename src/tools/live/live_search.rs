//! Keeps a background search on the level that is being played, under the newest files and constants.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::event::Event;
use super::game::Game;
use super::session::Session;
use crate::content::Content;
use crate::physics::Rect;
use crate::sim::{Moment, Options, memory_text};
use crate::tools::search::{BackgroundSearch, Findings, NextJump, SearchReport, SearchStatus};
use crate::world::{Memory, World};

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Nothing,
    AWay,
    /// What is in that part of the level is measured first.
    APlaytest(Rect),
}

impl Wanted {
    fn covers(self, other: Wanted) -> bool {
        self == other || other == Wanted::Nothing || matches!(self, Wanted::APlaytest(_))
    }
}

#[derive(Default)]
pub struct LiveSearch {
    /// What the search has found so far.
    pub report: Arc<SearchReport>,
    /// Its thread starts when it is first wanted.
    background: Option<BackgroundSearch>,
    /// The version and the level that the report is of, and how much was wanted.
    subject: Option<(Rc<Content>, String, Wanted)>,
    /// What the game remembered as it last came to each level. The search starts with that.
    arrivals: BTreeMap<String, Memory>,
    level: String,
    /// The way has been said to be lost or not found.
    was_lost: bool,
    /// The player that is shown stands in a trap.
    pub is_trapped: bool,
    pub next_jump: Option<NextJump>,
    /// When the preview that `next_jump` is of was made.
    previewed: Option<Instant>,
}

impl LiveSearch {
    /// Call it for every frame. It never waits for the search.
    pub fn update(&mut self, session: &mut Session, wanted: Wanted) {
        self.measure_next_jump(session, wanted);
        let Some(game) = &session.game else { return };
        self.note_arrival(game);
        let is_current = |(content, level, depth): &(_, String, Wanted)| {
            Rc::ptr_eq(content, &game.content) && *level == self.level && depth.covers(wanted)
        };
        if !self.subject.as_ref().is_some_and(is_current) {
            self.subject = Some((game.content.clone(), self.level.clone(), wanted));
            if wanted == Wanted::Nothing {
                self.background.iter().for_each(BackgroundSearch::cancel);
            } else if let Err(cause) = self.start_search(game, wanted) {
                session.report(format!("cannot search for the way: {cause}"));
            }
        }
        let Some(background) = &self.background else { return };
        let before = std::mem::replace(&mut self.report, background.report());
        let Findings { traps, tile_side, .. } = &self.report.findings;
        let is_caught = |shown: &Moment| traps.iter().any(|trap| trap.has_caught(shown, *tile_side));
        // A jump does not get the player out.
        if let Some(shown) = session.shown().filter(|shown| traps.is_empty() || is_standing(&shown.world)) {
            self.is_trapped = is_caught(shown);
        }
        if wanted != Wanted::Nothing {
            self.announce(&before, session);
        }
    }

    fn measure_next_jump(&mut self, session: &Session, wanted: Wanted) {
        const TIME_IN_A_FRAME: Duration = Duration::from_millis(6);
        let (Some(game), Some(preview)) = (&session.game, session.preview().filter(|_| wanted != Wanted::Nothing))
        else {
            (self.next_jump, self.previewed) = (None, None);
            return;
        };
        if !preview.is_complete() {
            return;
        }
        if self.previewed.replace(preview.made) != Some(preview.made) {
            // The old figure stays until the new one is known, so that it does not flicker under a slider.
            let old = self.next_jump.take().and_then(|jump| jump.window);
            self.next_jump = NextJump::on_trail(&game.host, &preview.start, &preview.new.inputs);
            self.next_jump.iter_mut().for_each(|jump| jump.window = old);
        }
        self.next_jump.iter_mut().for_each(|jump| jump.advance(&game.host, TIME_IN_A_FRAME));
    }

    fn note_arrival(&mut self, game: &Game) {
        let world = game.world();
        if *world.level_name != self.level {
            self.level = world.level_name.to_string();
            self.was_lost = false;
            if !game.is_in_the_past() {
                self.arrivals.insert(self.level.clone(), world.memory.clone());
            }
        }
    }

    fn start_search(&mut self, game: &Game, wanted: Wanted) -> std::io::Result<()> {
        let background = match &self.background {
            Some(background) => background,
            None => self.background.insert(BackgroundSearch::new()?),
        };
        let options = Options {
            level: Some(self.level.clone()),
            seed: Some(game.replay.seed),
            overrides: game.content.overrides.clone(),
            remembered: self.arrivals.get(&self.level).map(memory_text).unwrap_or_default(),
            ..Options::default()
        };
        let view = if let Wanted::APlaytest(view) = wanted { Some(view) } else { None };
        background.search(game.content.files.clone(), options, view);
        Ok(())
    }

    fn announce(&mut self, before: &SearchReport, session: &mut Session) {
        let error_of =
            |report: &SearchReport| report.error.clone().or_else(|| Some(report.findings.error.as_ref()?.0.clone()));
        let SearchReport { level, status, .. } = &*self.report;
        if let Some(error) = error_of(&self.report).filter(|_| error_of(before).is_none()) {
            session.events.push(Event::Mistake(error.into_warning().note(format!("met in a search of `{level}`"))));
        }
        match status {
            _ if *status == before.status => {}
            // A game of one level has no way to lose.
            _ if session.shown().is_some_and(|now| now.content.program.levels.names().count() == 1) => {}
            // The change may have come before the first search had ended.
            SearchStatus::Lost | SearchStatus::NotFound
                if !std::mem::replace(&mut self.was_lost, true) || *status == SearchStatus::Lost =>
            {
                session.report(self.summary())
            }
            SearchStatus::Found | SearchStatus::Playtested if std::mem::take(&mut self.was_lost) => {
                session.report(format!("a way through `{level}` is found again"));
            }
            _ => {}
        }
    }

    pub fn has_bad_news(&self) -> bool {
        self.is_trapped || matches!(self.report.status, SearchStatus::InDoubt | SearchStatus::Lost)
    }

    /// One sentence on how the search of this level stands.
    pub fn summary(&self) -> String {
        let SearchReport { level, findings, .. } = &*self.report;
        let end = findings.furthest.map(|(x, y)| format!("({x}, {y})")).unwrap_or("the start".to_owned());
        let proviso = findings.proviso();
        match self.report.status {
            _ if self.is_trapped => format!("you are in a trap: no way to finish `{level}` was found from here"),
            SearchStatus::Unknown if self.report.error.is_some() => format!("`{level}` could not be searched"),
            SearchStatus::Unknown if level.is_empty() => String::new(),
            SearchStatus::Unknown => format!("`solve_goals` skips `{level}`"),
            SearchStatus::Sought => format!("looking for a way through `{level}`: {} ticks tried", findings.searched),
            SearchStatus::InDoubt => format!("the last route now fails after {end}; looking for another"),
            SearchStatus::Found => {
                format!("there is a way through `{level}`{proviso}; playtesting: {} ticks", findings.searched)
            }
            SearchStatus::Playtested => format!("there is a way through `{level}`{proviso}: {}", findings.in_brief()),
            SearchStatus::Lost => format!("this change loses the way through `{level}`: it ends at {end}"),
            SearchStatus::NotFound => format!("no way found through `{level}`: it ends at {end}"),
        }
    }
}

fn is_standing(world: &World) -> bool {
    world.player().is_none_or(|player| world.space.on_ground(player))
}
