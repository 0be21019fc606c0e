//! `solve`: searches for keys that finish each level.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use clap::Args;
use serde_json::{Value, json};

use super::console::{Failure, cannot_write, out_or_drop, say, show_mistake};
use super::game_arguments::StartArguments;
use crate::content::Content;
use crate::files::{Diagnostic, Files};
use crate::platform::write_whole;
use crate::script::{Host, Type, check_name};
use crate::sim::Options;
use crate::tools::search::{DEFAULT_TICKS, Explorer, Route, Solution, in_parallel, levels_to_solve, solve_level};

/// The first line of a file that `--save` may replace.
const SIGNATURE: &str = "# Written by `pixelstep solve --save`, which replaces it for as long as this line is here.";
const MOST_UNTOUCHED_SHOWN: usize = 8;

#[derive(Args)]
pub struct SolveArguments {
    #[command(flatten)]
    start: StartArguments,
    /// A level to search (repeatable) [default: all that `solve_goals` does not skip]
    #[arg(long, value_name = "NAME")]
    level: Vec<String>,
    /// The most ticks to search for each level
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TICKS)]
    ticks: u64,
    /// The seed of the game's random numbers, and of the search's
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print a JSON line for each level
    #[arg(long)]
    json: bool,
    /// Write each route as tests/replays/solved-<level>.replay
    #[arg(long)]
    save: bool,
}

pub fn solve(arguments: &SolveArguments, built_in: &Files) -> Result<(), Failure> {
    let folder = arguments.start.game.folder()?;
    if arguments.save && folder.is_none() {
        let help = "`pixelstep new DIR` gives an editable copy".to_owned();
        return Err(Failure::Usage(Diagnostic::error("the built-in game has no folder to save in").help(help)));
    }
    let (host, content) = arguments.start.game.load(built_in)?;
    let options = Options { seed: Some(arguments.seed), ..arguments.start.options() };
    options.check_memory(&host)?;
    let levels = chosen_levels(arguments, &content)?;
    let progress = Mutex::new(Progress::default());
    let progress = || progress.lock().unwrap_or_else(PoisonError::into_inner);
    let is_watched = io::stderr().is_terminal();
    let work = |host: &Host, content: &Rc<Content>, level: &String| {
        let options = Options { level: Some(level.clone()), ..options.clone() };
        let mut go_on = |explorer: &Explorer| {
            if is_watched {
                progress().update(level, explorer);
            }
            true
        };
        let result = solve_level(host, content, &options, arguments.ticks, Route::default(), &mut go_on);
        progress().levels.remove(level);
        result
    };
    let mut has_failed = false;
    let report = |level: &String, result| {
        let mut progress = progress();
        progress.erase();
        let save_in = folder.as_ref().filter(|_| arguments.save).map(|folder| folder.root());
        if let Err(failure) = report(level, result, arguments.json, save_in) {
            failure.report();
            has_failed = true;
        }
    };
    in_parallel(&content, &levels, thread::available_parallelism().map_or(1, usize::from), work, report)?;
    if arguments.save && !content.overrides.is_empty() {
        say("note: these routes play back only with the same `--set` values");
    }
    if has_failed { Err(Failure::Reported) } else { Ok(()) }
}

fn chosen_levels(arguments: &SolveArguments, content: &Content) -> Result<Vec<String>, Failure> {
    let all = levels_to_solve(content)?;
    if arguments.level.is_empty() {
        if all.is_empty() {
            content.first_level()?;
            say("`solve_goals` skips every level");
        }
        return Ok(all);
    }
    let mut levels = Vec::new();
    for level in &arguments.level {
        check_name(Type::Level, level, &content.program).map_err(Failure::Usage)?;
        if !levels.contains(level) {
            levels.push(level.clone());
        }
    }
    Ok(levels)
}

fn report(
    level: &str,
    result: Result<Solution, Vec<Diagnostic>>,
    as_json: bool,
    save_in: Option<&Path>,
) -> Result<(), Failure> {
    let solution = match result {
        Ok(solution) => solution,
        Err(errors) => {
            let text = errors.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n");
            let line = json!({ "level": level, "solved": false, "searched": 0, "error": text });
            out_or_drop(if as_json { line.to_string() } else { format!("FAIL  {level}: it does not start") })?;
            return Err(Failure::Game(errors));
        }
    };
    out_or_drop(if as_json { to_json(level, &solution).to_string() } else { to_text(level, &solution) })?;
    if let (Some((error, replay)), false) = (&solution.error, as_json) {
        show_mistake(&error.clone().note(format!("this replay causes it:\n{}", replay.trim_end())));
    }
    if let (Some(folder), Some(_)) = (save_in, &solution.to) {
        save(folder, level, &solution.replay)?;
    }
    if solution.to.is_some() && solution.error.is_none() { Ok(()) } else { Err(Failure::Reported) }
}

fn to_json(level: &str, solution: &Solution) -> Value {
    let Solution { searched, to, route, replay, furthest, untouched, error } = solution;
    let mut line = match to {
        Some(to) => json!({
            "level": level, "solved": true, "to": to, "ticks": route.keys.len(), "searched": searched, "replay": replay,
        }),
        None => json!({
            "level": level, "solved": false, "searched": searched,
            "furthest": furthest.map(|(x, y)| json!({ "x": x, "y": y })),
            "untouched": untouched.iter().map(|(kind, x, y)| json!({ "kind": kind, "x": x, "y": y })).collect::<Value>(),
        }),
    };
    if let Some((error, replay)) = error {
        line["error"] = error.to_string().into();
        line["error_replay"] = replay.as_str().into();
    }
    line
}

fn to_text(level: &str, solution: &Solution) -> String {
    let Solution { searched, to, route, furthest, untouched, error, .. } = solution;
    if let Some(to) = to {
        let (verdict, caveat) = if error.is_some() { ("FAIL", ", but a script failed") } else { ("ok  ", "") };
        return format!(
            "{verdict}  {level}: a way to {to} in {} ticks ({searched} searched){caveat}",
            route.keys.len()
        );
    }
    let mut text = format!("FAIL  {level}: no way found ({searched} searched)");
    if let Some((x, y)) = furthest {
        text += &format!("\n      got as far as ({x}, {y})");
    }
    // The rarest kinds first, so that coins do not crowd out the key.
    let mut by_kind: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (kind, x, y) in untouched {
        by_kind.entry(kind).or_default().push(format!("({x}, {y})"));
    }
    let mut by_kind = Vec::from_iter(by_kind);
    by_kind.sort_by_key(|(_, places)| places.len());
    for (kind, places) in by_kind {
        let (shown, others) = places.split_at(places.len().min(MOST_UNTOUCHED_SHOWN));
        let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        text += &format!("\n      never touched {kind} at {}{more}", shown.join(", "));
    }
    text
}

fn save(folder: &Path, level: &str, replay: &str) -> Result<(), Diagnostic> {
    // A level in a folder keeps it, so that no two levels share a file.
    let path = folder.join(format!("tests/replays/solved-{level}.replay"));
    let is_ours = |old: Vec<u8>| old.starts_with(SIGNATURE.as_bytes());
    if path.symlink_metadata().is_ok() && !fs::read(&path).is_ok_and(is_ours) {
        let error = Diagnostic::error(format!("{} was not written by `solve`, so it is left alone", path.display()));
        return Err(error.help("rename or delete it".to_owned()));
    }
    let made = fs::create_dir_all(path.parent().unwrap_or(folder));
    made.and_then(|()| write_whole(&path, format!("{SIGNATURE}\n{replay}").as_bytes()))
        .map_err(|cause| cannot_write(&path, &cause))?;
    say(format!("wrote {}", path.display()));
    Ok(())
}

/// One line on the terminal, which is written over and over.
#[derive(Default)]
struct Progress {
    /// For each level under way: the ticks searched, or `None` while its route is shortened.
    levels: BTreeMap<String, Option<u64>>,
    last_shown: Option<Instant>,
}

impl Progress {
    /// A longer line might wrap, and could not be written over.
    const WIDTH: usize = 79;

    fn update(&mut self, level: &str, explorer: &Explorer) {
        self.levels.insert(level.to_owned(), explorer.found.is_none().then(|| explorer.searched()));
        if self.last_shown.is_some_and(|shown| shown.elapsed() < Duration::from_millis(100)) {
            return;
        }
        self.last_shown = Some(Instant::now());
        let part = |(level, ticks): (&String, &Option<u64>)| match ticks {
            Some(ticks) => format!("{level}: {ticks} ticks"),
            None => format!("{level}: shortening"),
        };
        let line = self.levels.iter().map(part).collect::<Vec<_>>().join(", ");
        _ = write!(io::stderr(), "\r{line:0$.0$}", Progress::WIDTH);
    }

    fn erase(&mut self) {
        if self.last_shown.take().is_some() {
            _ = write!(io::stderr(), "\r{:1$}\r", "", Progress::WIDTH);
        }
    }
}
