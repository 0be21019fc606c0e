//! What must hold for any bytes at all. The fuzzers and `tests/suite/parsers.rs` share it.

use std::rc::Rc;

use pixelstep::internals::assets::parse_text_level;
use pixelstep::internals::content::{Content, Overrides};
use pixelstep::internals::files::{Diagnostic, Files, Source};
use pixelstep::internals::platform::new_host;
use pixelstep::internals::script::Host;
use pixelstep::internals::sim::Replay;

thread_local! {
    /// A game with the kind `player` and the level `test`.
    static GAME: (Rc<Host>, Content) = {
        let (host, mut files) = (new_host(), Files::default());
        files.insert("scripts/entities/player.rhai", "");
        files.insert("assets/levels/test.txt", "P\n#");
        let content = Content::load(&host, files, &Overrides::default(), &Content::default()).unwrap();
        (host, content)
    };
}

fn assert_point_inside(source: &Source, errors: &[Diagnostic]) {
    // Showing one is the slow part, and they are all shown alike.
    let shown = errors.last().expect("it was refused with no reason").to_string();
    for error in errors {
        let brief = error.one_line();
        let line = brief.strip_prefix(&source.path).and_then(|rest| rest.split(':').nth(1)?.parse().ok());
        assert!(line.is_some_and(|line| (1..=source.text.lines().count().max(1)).contains(&line)), "{shown}");
    }
}

/// A level is refused at lines that it has, or places everything inside itself.
pub fn check_level(bytes: &[u8]) {
    let source = Source::decode("level.txt", bytes);
    match parse_text_level(&source, &["player", "coin"].map(str::to_owned)) {
        Err(errors) => assert_point_inside(&source, &errors),
        Ok(level) => {
            let (width, height) = (level.terrain.width(), level.terrain.height());
            assert!(level.placements.iter().all(|at| (0..width).contains(&at.x) && (1..=height).contains(&at.y)));
        }
    }
}

pub fn parse_replay(source: &Source) -> Result<Replay, Vec<Diagnostic>> {
    GAME.with(|(host, content)| Replay::parse(source, host, content))
}

/// A replay is refused at lines that it has, or means the same once written out again.
pub fn check_replay(bytes: &[u8]) {
    let source = Source::decode("run.replay", bytes);
    match parse_replay(&source) {
        Err(errors) => assert_point_inside(&source, &errors),
        Ok(replay) => {
            let text = replay.write(&[], &replay.inputs, &[]);
            let again = parse_replay(&Source::decode("again.replay", text.as_bytes())).unwrap();
            assert!(again.inputs.stretches().eq(replay.inputs.stretches()), "{text}");
            assert_eq!(again.seed, replay.seed);
        }
    }
}
