//! How a run of a game begins.

use std::rc::Rc;

use super::level_start::start_level;
use super::memory_text::{MemoryText, value_of};
use super::replay::Replay;
use super::saves::decode;
use super::tick::Moment;
use crate::content::{Content, Overrides};
use crate::files::{Diagnostic, Source};
use crate::script::{Effects, Host, Outcome};
use crate::world::World;

/// How to start a run. What is given here wins over the replay's lines.
#[derive(Clone, Default)]
pub struct Options {
    pub level: Option<String>,
    pub seed: Option<u64>,
    pub replay: Option<Source>,
    pub overrides: Overrides,
    /// What the game starts with, for `recall`.
    pub remembered: MemoryText,
    /// Likewise for `saved`. They win over any others.
    pub given_saves: MemoryText,
    /// The text of a file of saves, in place of the replay's `saved` lines.
    pub saved: Option<String>,
}

impl Options {
    /// Fails if a value to start with is not a literal.
    pub fn check_memory(&self, host: &Host) -> Outcome<()> {
        self.add_memory_to(&mut Replay::default(), host)
    }

    fn add_memory_to(&self, replay: &mut Replay, host: &Host) -> Outcome<()> {
        if let Some(text) = &self.saved {
            replay.saves = decode(text.as_bytes()).map_err(Diagnostic::error)?;
        }
        for (given, memory) in [(&self.remembered, &mut replay.memory), (&self.given_saves, &mut replay.saves)] {
            for (name, literal) in given {
                let blame = |error: Diagnostic| error.note(format!("given for `{name}`")).into_usage();
                memory.insert_mut(name.as_str().into(), value_of(host, literal).map_err(blame)?);
            }
        }
        Ok(())
    }
}

pub struct Start {
    /// Before the first tick.
    pub moment: Moment,
    /// Empty if none was given. Its `level`, `seed`, `memory` and `saves` are those that the run began with.
    pub replay: Replay,
    /// What `create()` hooks played and printed.
    pub effects: Effects,
}

impl Start {
    pub fn new(host: &Host, content: &Rc<Content>, options: &Options) -> Result<Start, Vec<Diagnostic>> {
        let mut replay = match &options.replay {
            Some(source) => Replay::parse(source, host, content)?,
            None => Replay::default(),
        };
        let name = match options.level.as_ref().or(replay.level.as_ref()) {
            Some(name) => name.clone(),
            None => content.first_level().map_err(|error| vec![error])?.to_owned(),
        };
        let blame =
            |error: Diagnostic| if error.has_file() || options.level.is_none() { error } else { error.into_usage() };
        let level =
            content.program.levels.get(&name).map_err(|errors| errors.into_iter().map(blame).collect::<Vec<_>>())?;
        (replay.level, replay.seed) = (Some(name.clone()), options.seed.unwrap_or(replay.seed));
        options.add_memory_to(&mut replay, host).map_err(|error| vec![error])?;
        let mut moment = Moment { world: World::new(replay.seed), content: content.clone() };
        moment.world.memory = replay.memory.clone();
        moment.world.saves = replay.saves.clone();
        let ((), effects) = moment.simulate(host, || start_level(host, &name, &level)).map_err(|error| vec![error])?;
        moment.world.update_camera();
        Ok(Start { moment, replay, effects })
    }
}
