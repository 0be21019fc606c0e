//! Keeps a background search on the level that is being played, under the newest files and constants.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::background::{BackgroundSearch, SearchReport, SearchStatus};
use crate::content::Content;
use crate::sim::{Options, memory_text};
use crate::tools::live::game::Game;
use crate::tools::live::session::{Event, Session};
use crate::world::Memory;

#[derive(Default)]
pub struct LiveSearch {
    /// What the search has found so far.
    pub report: Arc<SearchReport>,
    /// Its thread starts when it is first wanted.
    background: Option<BackgroundSearch>,
    /// The version and the level that the report is of.
    subject: Option<(Rc<Content>, String)>,
    /// What the game remembered as it last came to each level. The search starts with that.
    arrivals: BTreeMap<String, Memory>,
    level: String,
    /// The way has been said to be lost, in doubt or not found.
    was_lost: bool,
}

impl LiveSearch {
    /// Call it for every frame. It never waits for the search.
    pub fn update(&mut self, session: &mut Session, is_wanted: bool) {
        let Some(game) = &session.game else { return };
        self.note_arrival(game);
        let is_current = |(content, level): &(_, String)| Rc::ptr_eq(content, &game.content) && *level == self.level;
        if !self.subject.as_ref().is_some_and(is_current) {
            self.subject = is_wanted.then(|| (game.content.clone(), self.level.clone()));
            if !is_wanted {
                self.background.iter().for_each(BackgroundSearch::cancel);
            } else if let Err(cause) = self.start_search(game) {
                session.report(format!("cannot search for the way: {cause}"));
            }
        }
        let Some(background) = &self.background else { return };
        let before = std::mem::replace(&mut self.report, background.report());
        if is_wanted {
            self.announce(&before, session);
        }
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

    fn start_search(&mut self, game: &Game) -> std::io::Result<()> {
        let background = match &self.background {
            Some(background) => background,
            None => self.background.insert(BackgroundSearch::new()?),
        };
        let options = Options {
            level: Some(self.level.clone()),
            seed: Some(game.seed),
            overrides: game.content.overrides.clone(),
            remembered: self.arrivals.get(&self.level).map(memory_text).unwrap_or_default(),
            ..Options::default()
        };
        background.search(game.content.files.clone(), options);
        Ok(())
    }

    fn announce(&mut self, before: &SearchReport, session: &mut Session) {
        let SearchReport { level, status, error, .. } = &*self.report;
        if let Some(error) = error.clone().filter(|_| before.error.is_none()) {
            session.events.push(Event::Mistake(error.into_warning().note(format!("met in a search of `{level}`"))));
        }
        if *status == before.status {
            return;
        }
        match status {
            SearchStatus::InDoubt | SearchStatus::Lost => {
                self.was_lost = true;
                session.report(self.summary());
            }
            // The change may have come before the first search had ended.
            SearchStatus::NotFound if !std::mem::replace(&mut self.was_lost, true) => session.report(self.summary()),
            SearchStatus::Found if std::mem::take(&mut self.was_lost) => {
                session.report(format!("a way through `{level}` is found again"));
            }
            _ => {}
        }
    }

    /// One sentence on how the search stands.
    pub fn summary(&self) -> String {
        let SearchReport { level, searched, route, furthest, .. } = &*self.report;
        let end = furthest.map(|(x, y)| format!(": it ends at ({x}, {y})")).unwrap_or_default();
        match self.report.status {
            SearchStatus::Unknown if self.report.error.is_some() => format!("`{level}` could not be searched"),
            SearchStatus::Unknown if level.is_empty() => String::new(),
            SearchStatus::Unknown => format!("`solve_goals` skips `{level}`"),
            SearchStatus::Sought => format!("looking for a way through `{level}`: {searched} ticks tried"),
            SearchStatus::InDoubt => format!("this change may have lost the way through `{level}`; still looking"),
            SearchStatus::Found => format!("there is a way through `{level}`, of {} ticks", route.len()),
            SearchStatus::Lost => format!("this change loses the way through `{level}`{end}"),
            SearchStatus::NotFound => format!("no way found through `{level}`{end}"),
        }
    }
}
