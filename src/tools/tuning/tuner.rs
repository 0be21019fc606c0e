//! Changes constants for the tuning panel: tries values, saves them, and takes them back.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::constants::{ConstantId, Literals, save_literals, saved_literal, with_its_libraries};
use super::jump::{Jump, JumpFigure, JumpReport};
use super::jump_fit::{Fit, JumpTarget, constants_to_vary};
use super::sliders::{Slider, Tunable};
use crate::assets::PLAYER;
use crate::content::Content;
use crate::files::Diagnostic;
use crate::script::{Outcome, SETTINGS_FILE, TUNING_FILE};
use crate::tools::live::game::Game;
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
    /// Each entry holds the literals that one undo or redo brings back.
    undos: Vec<Literals>,
    redos: Vec<Literals>,
    /// The literals and the content from before the change that is under way.
    before: Option<(Literals, Rc<Content>)>,
    failed_to_save: BTreeSet<ConstantId>,
}

impl Tuner {
    /// Call it before each frame's reload, so that measuring does not delay the first tick after a save.
    pub fn update(&mut self, session: &mut Session) {
        self.list_constants(session);
        let Some(game) = &session.game else { return };
        self.jump.measure(game);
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
            let tunables = Tunable::all_in(script, &self.content, |id| earlier.get(id).copied());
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
        _ = self.try_literals(session, &Literals::from([(id.clone(), literal.to_owned())]));
    }

    /// Saves what [`Tuner::drag`] has changed, as one step to undo.
    pub fn let_go(&mut self, session: &mut Session) {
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
        !self.undos.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    pub fn undo(&mut self, session: &mut Session) {
        self.let_go(session);
        let Some(literals) = self.undos.pop() else { return };
        if !self.try_or_report(session, &literals) {
            self.undos.push(literals);
        }
        let redo = self.save(session);
        self.redos.extend(redo);
    }

    pub fn redo(&mut self, session: &mut Session) {
        self.let_go(session);
        // A redo is an undo with the two stacks exchanged.
        std::mem::swap(&mut self.undos, &mut self.redos);
        self.undo(session);
        std::mem::swap(&mut self.undos, &mut self.redos);
    }

    /// The literals that would put every constant back as it was when the window opened.
    pub fn originals(&self) -> Literals {
        let changed = self.tunables.values().flatten().filter(|tunable| tunable.is_changed());
        changed.map(|tunable| (tunable.id.clone(), tunable.original.clone())).collect()
    }

    /// Finds and saves constants that give the jump that figure, and leave its other two as they are.
    pub fn ask_for_jump(&mut self, session: &mut Session, figure: JumpFigure, value: i32) {
        let Some(game) = &session.game else { return };
        match self.jump.fit(game, figure, value) {
            Ok(literals) => self.set(session, &literals),
            Err(error) => session.report(error.one_line()),
        }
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
                session.report(format!("saved {} in {}", values.join(", "), Vec::from_iter(paths).join(", ")));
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

/// The panel's sliders for the jump: its figures now, and those asked for.
#[derive(Default)]
pub struct JumpControls {
    pub figures: Option<Outcome<JumpReport>>,
    /// What they were measured with.
    content: Rc<Content>,
    /// The figures that the user was last told of.
    reported: Option<JumpReport>,
    /// The last figures asked for, and the jump that came of it, which may be a pixel off. While the
    /// jump is still that, the next target starts from those figures, so that such pixels do not add up.
    last_fit: Option<([i32; 3], Jump)>,
    /// The end of each figure's slider.
    ends: [i32; 3],
}

impl JumpControls {
    fn measure(&mut self, game: &Game) {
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
    fn take_change(&mut self) -> Option<String> {
        let new = *self.figures.as_ref()?.as_ref().ok()?;
        self.reported.replace(new)?.describe_change(&new)
    }

    pub fn slider(&self, figure: JumpFigure) -> Slider {
        Slider { low: 0.0, high: f64::from(self.ends[figure as usize]), is_whole: true }
    }

    /// The figure as last asked for, or else as measured. A nudge starts from it.
    pub fn target(&self, figure: JumpFigure) -> i32 {
        match self.last_fit {
            Some((asked, jump)) if Some(jump) == self.held() => asked[figure as usize],
            _ => self.held().map_or(0, |held| held.get(figure)),
        }
    }

    fn fit(&mut self, game: &Game, figure: JumpFigure, value: i32) -> Outcome<Literals> {
        self.measure(game);
        let mut target = JumpTarget { figures: JumpFigure::ALL.map(|figure| self.target(figure)), asked: [false; 3] };
        target.ask(figure, value.max(1));
        let varied = constants_to_vary(&game.content, &[])?;
        let fit = Fit::find(&game.host, &game.content, &varied, target)?;
        if !fit.is_close_enough {
            return Err(Diagnostic::error(format!("no such jump was found; the nearest has {}", fit.jump)));
        }
        self.last_fit = Some((target.figures, fit.jump));
        Ok(fit.literals)
    }
}
