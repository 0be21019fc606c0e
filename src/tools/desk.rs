//! A session and all the tools that work on it. The window shows a desk, and changes it only by a [`Request`].

use super::editing::editor::edit_level;
use super::editing::gesture::Gesture;
use super::editing::history::History;
use super::live::game::Profile;
use super::live::live_search::{LiveSearch, Wanted};
use super::live::recorder::Recorder;
use super::live::session::Session;
use super::tuning::constants::{ConstantId, Literals};
use super::tuning::jump::JumpFigure;
use super::tuning::tuner::Tuner;
use crate::physics::Slot;

pub struct Desk {
    pub session: Session,
    pub history: History,
    pub tuner: Tuner,
    pub search: LiveSearch,
    pub recorder: Option<Recorder>,
}

#[derive(Clone)]
pub enum Request {
    Pause(bool),
    /// That many ticks forward.
    Step(i64),
    Seek(u64),
    /// That many notches faster.
    Speed(isize),
    Restart,
    Record,
    GoToLevel(String),
    /// Whether to time each kind's hooks.
    Profile(bool),
    Select(Option<Slot>),
    /// To that foot.
    DragPlayer((i32, i32)),
    /// To that literal, until [`Request::LetGo`].
    DragConstant(ConstantId, String),
    /// Likewise.
    Edit(Gesture),
    LetGo,
    SetConstants(Literals),
    FitJump(JumpFigure, i32),
    Undo,
    Redo,
    Report(String),
}

impl Desk {
    pub fn new(session: Session) -> Desk {
        let (history, tuner, search) = Default::default();
        let mut desk = Desk { session, history, tuner, search, recorder: None };
        desk.update(Wanted::Nothing);
        desk
    }

    /// Call it for every frame, before the session reloads.
    pub fn update(&mut self, wanted: Wanted) {
        self.history.follow(&mut self.session);
        self.tuner.update(&mut self.session, &mut self.history);
        self.search.update(&mut self.session, wanted);
        self.recorder.iter_mut().for_each(|recorder| recorder.keep_up(&self.session));
    }

    pub fn perform(&mut self, request: Request) {
        let Desk { session, history, tuner, .. } = self;
        if matches!(request, Request::LetGo | Request::Undo | Request::Redo) {
            tuner.let_go(session, history);
        }
        match request {
            Request::Pause(is_paused) => session.set_paused(is_paused),
            Request::Step(ticks) => session.step(ticks),
            Request::Seek(tick) => session.seek(tick),
            Request::Speed(steps) => session.change_speed(steps),
            Request::Restart => session.restart_level(),
            Request::Record => match session.recording().map(|recording| recording.save_as_new()) {
                Some(Ok(report)) => session.report(report),
                Some(Err(cause)) => session.report(format!("cannot save the recording: {cause}")),
                None => session.report("there is nothing to record until the game starts"),
            },
            Request::GoToLevel(name) => session.go_to_level(&name),
            Request::Profile(is_on) => session.profile = is_on.then(Profile::default),
            Request::Select(slot) => session.select(slot),
            Request::DragPlayer(foot) => session.drag_player(foot),
            Request::DragConstant(id, literal) => tuner.drag(session, history, id, literal),
            Request::Edit(gesture) => edit_level(session, history, gesture),
            Request::LetGo => {}
            Request::SetConstants(literals) => tuner.set(session, history, literals),
            Request::FitJump(figure, value) => tuner.jump.ask(figure, value),
            // A jump that is still being looked for is the newest step.
            Request::Undo if tuner.jump.cancel() => {}
            Request::Undo => history.undo(session),
            Request::Redo => history.redo(session),
            Request::Report(notice) => session.report(notice),
        }
        tuner.list_constants(session);
    }
}
