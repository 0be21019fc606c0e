//! Changes constants for the tuning panel: tries values, saves them, and takes them back.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::constants::{ConstantId, Literals, save_literals, saved_literal, with_its_libraries};
use super::jump_controls::JumpControls;
use super::sliders::Tunable;
use crate::assets::PLAYER;
use crate::content::Content;
use crate::script::{SETTINGS_FILE, TUNING_FILE};
use crate::tools::live::migration::needs_restart;
use crate::tools::live::session::{Event, Session};
use crate::world::Name;

#[derive(Default)]
pub struct Tuner {
    pub jump: JumpControls,
    /// What `tunables` was made from.
    content: Rc<Content>,
    /// By the path of each script.
    tunables: BTreeMap<String, Vec<Tunable>>,
    /// Each entry holds the literals that one undo or redo brings back.
    undos: Vec<Literals>,
    redos: Vec<Literals>,
    /// The literals and the content from before the change that is under way.
    before: Option<(Literals, Rc<Content>)>,
    is_dragging: bool,
    /// Each slider's literal as the panel last saw or set it. Any other value has come from an editor.
    known: Literals,
    failed_to_save: BTreeSet<ConstantId>,
}

impl Tuner {
    /// Call it before each frame's reload, so that measuring does not delay the first tick after a save.
    pub fn update(&mut self, session: &mut Session) {
        self.list_constants(session);
        let Some(game) = &session.game else { return };
        match self.jump.take_answer(game) {
            Some(Ok(literals)) => self.set(session, &literals),
            Some(Err(error)) => session.report(error.one_line()),
            None => {}
        }
        session.game.iter().for_each(|game| self.jump.measure(game));
        if self.before.is_none()
            && let Some(change) = self.jump.take_change()
        {
            session.report(format!("jump: {change}"));
        }
    }

    fn list_constants(&mut self, session: &Session) {
        let Some(game) = session.game.as_ref().filter(|game| !Rc::ptr_eq(&game.content, &self.content)) else { return };
        self.content = game.content.clone();
        let earlier = std::mem::take(&mut self.tunables);
        let earlier: BTreeMap<_, _> = earlier.values().flatten().map(|tunable| (&tunable.id, tunable)).collect();
        for script in &self.content.program.scripts {
            let tunables = Tunable::all_in(script, &self.content, self.is_dragging, |id| earlier.get(id).copied());
            self.tunables.insert(script.path.to_string(), tunables);
        }
        self.note_outside_changes(session);
    }

    /// Makes what an editor has changed one step to undo, and forgets the steps of constants that have no slider now.
    fn note_outside_changes(&mut self, session: &Session) {
        let sliders = self.tunables.values().flatten().filter(|tunable| tunable.slider.is_some());
        let now = sliders.filter_map(|Tunable { id, .. }| Some((id.clone(), self.literal(session, id)?))).collect();
        let mut changed = std::mem::replace(&mut self.known, now);
        changed.retain(|id, literal| self.known.get(id).is_some_and(|now| now != literal));
        if !changed.is_empty() {
            self.undos.push(changed);
            self.redos.clear();
        }
        for steps in [&mut self.undos, &mut self.redos] {
            steps.iter_mut().for_each(|step| step.retain(|id, _| self.known.contains_key(id)));
            steps.retain(|step| !step.is_empty());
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
            let read = || scripts.iter().flat_map(|script| script.outlines()).flat_map(|outline| &outline.outer_names);
            tunables
                .extend(in_file(&settings.path).filter(|setting| read().any(|(name, ..)| *name == setting.id.name)));
        }
        tunables
    }

    /// Whether its value is in use, but its file could not be written.
    pub fn is_unsaved(&self, session: &Session, id: &ConstantId) -> bool {
        self.failed_to_save.contains(id) && session.unsaved_literal(id).is_some()
    }

    /// Puts a value in use, as a drag does. One that the scripts refuse, such as a zero that they divide by, is passed over.
    pub fn drag(&mut self, session: &mut Session, id: &ConstantId, literal: &str) {
        self.is_dragging = true;
        _ = self.try_literals(session, &Literals::from([(id.clone(), literal.to_owned())]));
    }

    /// Saves what [`Tuner::drag`] has changed, as one step to undo.
    pub fn let_go(&mut self, session: &mut Session) {
        self.is_dragging = false;
        self.list_constants(session);
        if let Some(undo) = self.save(session) {
            self.undos.push(undo);
            self.redos.clear();
        }
    }

    /// Puts values in use and saves them, as one step to undo.
    pub fn set(&mut self, session: &mut Session, literals: &Literals) {
        self.try_or_report(session, literals);
        self.let_go(session);
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty() || self.jump.is_searching()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    /// A jump that is still being looked for is the newest step, so then it only gives that up.
    pub fn undo(&mut self, session: &mut Session) {
        self.let_go(session);
        if !self.jump.cancel() {
            let redo = self.take_step(session, |tuner| &mut tuner.undos);
            self.redos.extend(redo);
        }
    }

    pub fn redo(&mut self, session: &mut Session) {
        self.let_go(session);
        let undo = self.take_step(session, |tuner| &mut tuner.redos);
        self.undos.extend(undo);
    }

    /// Applies the newest of those steps, and gives the step that reverses it.
    fn take_step(&mut self, session: &mut Session, steps: fn(&mut Tuner) -> &mut Vec<Literals>) -> Option<Literals> {
        let literals = steps(self).pop()?;
        if !self.try_or_report(session, &literals) {
            steps(self).push(literals);
        }
        self.save(session)
    }

    /// The literals that would put every constant back as it was when the window opened.
    pub fn originals(&self) -> Literals {
        let changed = self.tunables.values().flatten().filter(|tunable| tunable.is_changed());
        changed.map(|tunable| (tunable.id.clone(), tunable.original.clone())).collect()
    }

    fn try_or_report(&mut self, session: &mut Session, literals: &Literals) -> bool {
        self.try_literals(session, literals).map_err(|cause| session.report(format!("not changed: {cause}"))).is_ok()
    }

    fn try_literals(&mut self, session: &mut Session, literals: &Literals) -> Result<(), String> {
        self.list_constants(session);
        let content = self.content.clone();
        let now: Vec<_> = literals.keys().filter_map(|id| Some((id.clone(), self.literal(session, id)?))).collect();
        session.try_literals(literals).map_err(|findings| {
            findings.iter().find(|finding| finding.is_error()).map(|error| error.one_line()).unwrap_or_default()
        })?;
        let (before, _) = self.before.get_or_insert((Literals::new(), content));
        for (id, literal) in now {
            before.entry(id).or_insert(literal);
        }
        self.known.extend(literals.clone());
        self.list_constants(session);
        Ok(())
    }

    /// The one being tried, or else the file's.
    fn literal(&self, session: &Session, id: &ConstantId) -> Option<String> {
        session.unsaved_literal(id).or_else(|| saved_literal(&self.content.program, id)).map(str::to_owned)
    }

    /// Writes the change under way into its files. Gives the literals from before it, if any differ.
    fn save(&mut self, session: &mut Session) -> Option<Literals> {
        let (mut before, old_content) = self.before.take()?;
        self.list_constants(session);
        let mut after: Literals =
            before.keys().filter_map(|id| Some((id.clone(), self.literal(session, id)?))).collect();
        before.retain(|id, literal| after.get(id) != Some(literal));
        after.retain(|id, _| before.contains_key(id) || self.is_unsaved(session, id));
        if after.is_empty() {
            return None;
        }
        let host = session.game.as_ref()?.host.clone();
        let values: Vec<_> = after.iter().map(|(id, literal)| format!("{} = {literal}", id.name)).collect();
        let paths: BTreeSet<_> = after.keys().map(|id| id.path.as_str()).collect();
        match save_literals(&host, &self.content.files, &after) {
            Ok(()) => {
                let notice = format!("saved {} in {}", values.join(", "), Vec::from_iter(paths).join(", "));
                session.events.push(Event::Saved(notice));
                self.failed_to_save.retain(|id| !after.contains_key(id));
                session.rescan();
            }
            Err(error) => {
                session.report(format!("{} is in use, but not saved: {}", values.join(", "), error.message()));
                self.failed_to_save.extend(after.into_keys());
            }
        }
        if needs_restart(&host, session.shown()?, &old_content) == Ok(true) {
            session.report("that shows only once the level restarts: press F5");
        }
        self.list_constants(session);
        Some(before).filter(|before| !before.is_empty())
    }
}
