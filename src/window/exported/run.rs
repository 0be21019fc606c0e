//! One run of an exported game: its ticks and its saves, with no window and no history.

use std::rc::Rc;

use crate::content::Content;
use crate::files::{Diagnostic, Source};
use crate::platform::{SaveFile, user_saves_path};
use crate::script::{Effects, Host, Outcome, Sound};
use crate::sim::{
    Buttons, Moment, Options, Replay, Start, TICKS_PER_SECOND, check_traced_kinds, summary_line, trace_lines,
};

/// A notice is timed in ticks of play, so that it cannot come and go while nobody is looking.
const NOTICE_TICKS: u64 = 10 * TICKS_PER_SECOND;

/// What the command line, or the page's address, asks for. A player asks for none of it.
#[derive(Default)]
pub struct Launch {
    pub replay: Option<Source>,
    pub ticks: Option<u64>,
    pub traced: Vec<String>,
}

pub struct Run {
    pub host: Rc<Host>,
    pub now: Moment,
    pub buttons: Buttons,
    replay: Replay,
    last_tick: Option<u64>,
    traced: Vec<String>,
    saves: SaveFile,
    /// For the player, and the ticks for which it is still shown.
    notice: (&'static str, u64),
    has_quit: bool,
    /// These three grow until they are taken. Results are JSON lines, and messages are for people.
    pub sounds: Vec<Sound>,
    pub results: Vec<String>,
    pub messages: Vec<String>,
}

impl Run {
    pub fn start(
        host: Rc<Host>,
        content: &Rc<Content>,
        save_name: &str,
        launch: &Launch,
    ) -> Result<Run, Vec<Diagnostic>> {
        check_traced_kinds(&content.program, &launch.traced).map_err(|error| vec![error])?;
        let mut options = Options { replay: launch.replay.clone(), ..Options::default() };
        let mut saves = SaveFile::open(user_saves_path(save_name), &mut options);
        let Start { moment, replay, effects } = Start::new(&host, content, &options)?;
        if let Some(reach) = replay.next_reach() {
            let help = "`pixelstep solve --save` writes replays that hold only keys";
            return Err(vec![replay.locate(reach, Diagnostic::error("an exported game cannot search").help(help))]);
        }
        saves.keep(&moment.world.saves);
        let mut run = Run {
            host,
            now: moment,
            buttons: Buttons::default(),
            replay,
            last_tick: launch.ticks,
            traced: launch.traced.clone(),
            saves,
            notice: ("", 0),
            has_quit: false,
            sounds: Vec::new(),
            results: Vec::new(),
            messages: Vec::new(),
        };
        run.take_effects(effects);
        Ok(run)
    }

    pub fn is_replaying(&self) -> bool {
        self.now.world.tick < self.replay.inputs.end()
    }

    pub fn is_over(&self) -> bool {
        self.has_quit || self.last_tick.is_some_and(|last| self.now.world.tick >= last)
    }

    pub fn set_button(&mut self, button: &str, is_down: bool) {
        self.buttons.set(button, is_down, &self.now.content.settings);
        if is_down {
            self.host.control_names.borrow_mut().note_press(button);
        }
    }

    /// Once a replay ends, the player has the controls. After an error, the run is of no further use.
    pub fn tick(&mut self) -> Outcome<()> {
        let held = self.buttons.next_input(&self.now.content.settings);
        let input = self.replay.inputs.at(self.now.world.tick + 1).unwrap_or(&held);
        let (result, effects) = self.now.tick(&self.host, input, None);
        self.take_effects(effects);
        result?;
        self.results.extend(trace_lines(&self.now.world, &self.traced));
        self.saves.keep(&self.now.world.saves);
        self.notice.1 = self.notice.1.saturating_sub(1);
        Ok(())
    }

    fn take_effects(&mut self, effects: Effects) {
        self.sounds.extend(effects.sounds);
        self.messages.extend(effects.prints);
        self.has_quit |= effects.quits && cfg!(not(target_family = "wasm"));
    }

    /// Call it each frame.
    pub fn attend_to_saves(&mut self) {
        let Some(trouble) = self.saves.poll() else { return };
        self.messages.push(trouble.cause);
        if let Some(text) = trouble.for_the_player {
            self.notice = (text, NOTICE_TICKS);
        }
    }

    /// What the player must be shown now.
    pub fn notice(&self) -> Option<&'static str> {
        let (text, ticks_left) = self.notice;
        (ticks_left > 0).then_some(text)
    }

    /// For when another copy of the game may have saved.
    pub fn take_in_saves(&mut self) {
        self.saves.take_in(&mut self.now.world.saves);
    }

    /// Waits until the saves are written. A run of so many ticks ends with the line that `sim` gives.
    pub fn finish(&mut self) {
        self.saves.finish();
        if self.last_tick.is_some() && self.is_over() && self.traced.is_empty() {
            self.results.push(summary_line(&self.now.world));
        }
    }
}
