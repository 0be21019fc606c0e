//! The tuning panel's constants: which have sliders, and the changes to files that those make.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::constants::{ConstantId, Literals, with_its_libraries, with_literals};
use super::jump_controls::JumpControls;
use super::sliders::Tunable;
use crate::assets::PLAYER;
use crate::content::Content;
use crate::script::{SETTINGS_FILE, TUNING_FILE};
use crate::tools::editing::history::{Change, History};
use crate::tools::live::migration::needs_restart;
use crate::tools::live::session::Session;
use crate::world::Name;

#[derive(Default)]
pub struct Tuner {
    pub jump: JumpControls,
    /// What `tunables` was made from.
    content: Rc<Content>,
    /// By the path of each script.
    tunables: BTreeMap<String, Vec<Tunable>>,
    /// During a drag: the content from before it began.
    drag: Option<Rc<Content>>,
}

impl Tuner {
    /// Call it before each frame's reload, so that measuring does not delay the first tick after a save.
    pub fn update(&mut self, session: &mut Session, history: &mut History) {
        let Some(game) = &session.game else { return };
        match self.jump.take_answer(game) {
            Some(Ok(literals)) => self.set(session, history, literals),
            Some(Err(error)) => session.report(error.one_line()),
            None => {}
        }
        self.list_constants(session);
        session.game.iter().for_each(|game| self.jump.measure(game));
        if self.drag.is_none()
            && let Some(change) = self.jump.take_change()
        {
            session.report(format!("jump: {change}"));
        }
    }

    pub fn list_constants(&mut self, session: &Session) {
        let Some(game) = session.game.as_ref().filter(|game| !Rc::ptr_eq(&game.content, &self.content)) else { return };
        self.content = game.content.clone();
        let earlier = std::mem::take(&mut self.tunables);
        let earlier: BTreeMap<_, _> = earlier.values().flatten().map(|tunable| (&tunable.id, tunable)).collect();
        for script in &self.content.program.scripts {
            let tunables = Tunable::all_in(script, &self.content, self.drag.is_some(), |id| earlier.get(id).copied());
            self.tunables.insert(script.path.to_string(), tunables);
        }
    }

    /// A kind's own constants, its helpers', the tuning file's (first, for the player), and the settings that it reads.
    pub fn tunables_of(&self, kind: Name) -> Vec<Tunable> {
        let program = &self.content.program;
        let mut scripts = program.kind(kind).map(|kind| with_its_libraries(&kind.script, program)).unwrap_or_default();
        if let Some(tuning) = program.script(TUNING_FILE) {
            scripts.insert(if kind.as_str() == PLAYER { 0 } else { scripts.len() }, tuning);
        }
        let in_file = |path: &str| self.tunables.get(path).into_iter().flatten().cloned();
        let mut tunables: Vec<_> = scripts.iter().flat_map(|script| in_file(&script.path)).collect();
        if let Some(settings) = program.script(SETTINGS_FILE) {
            let is_read = |setting: &Tunable| scripts.iter().any(|script| script.reads(&setting.id.name));
            tunables.extend(in_file(&settings.path).filter(is_read));
        }
        tunables
    }

    /// The literals that would put every constant back as it was when the window opened.
    pub fn originals(&self) -> Literals {
        let changed = self.tunables.values().flatten().filter(|tunable| tunable.is_changed());
        changed.map(|tunable| (tunable.id.clone(), tunable.original.clone())).collect()
    }

    /// Puts a value in use, until [`Tuner::let_go`].
    pub fn drag(&mut self, session: &mut Session, history: &mut History, id: ConstantId, literal: String) {
        if let Some((what, change)) = self.change_for(session, Literals::from([(id, literal)])) {
            self.drag.get_or_insert_with(|| self.content.clone());
            history.drag(session, what, change);
        }
    }

    /// Ends any drag, as one step to undo.
    pub fn let_go(&mut self, session: &mut Session, history: &mut History) {
        if let (true, Some(before)) = (history.let_go(session), self.drag.take()) {
            advise_a_restart(session, &before);
        }
    }

    /// Puts values in use and saves them, as one step to undo.
    pub fn set(&mut self, session: &mut Session, history: &mut History, literals: Literals) {
        if self.change_for(session, literals).is_some_and(|(what, change)| history.commit(session, &what, &change)) {
            advise_a_restart(session, &self.content);
        }
    }

    /// The change that writes those values, and its name for notices. It ends any `--set` of them, as a slider wins.
    fn change_for(&self, session: &mut Session, literals: Literals) -> Option<(String, Box<Change>)> {
        let host = session.game.as_ref()?.host.clone();
        let is_changed = |key: &str| literals.keys().any(|id| id.has_key(&self.content.program, key));
        session.reloader.options.overrides.retain(|key, _| !is_changed(key));
        let values: Vec<_> = literals.iter().map(|(id, literal)| format!("{} = {literal}", id.name)).collect();
        Some((values.join(", "), Box::new(move |files| with_literals(&host, files, &literals))))
    }
}

fn advise_a_restart(session: &mut Session, before: &Rc<Content>) {
    if let (Some(game), Some(shown)) = (&session.game, session.shown())
        && needs_restart(&game.host, shown, before) == Ok(true)
    {
        session.report("that shows only once the level restarts: press F5");
    }
}
