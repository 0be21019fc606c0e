//! `solve` and `playtest`: search each level, and say what was found.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, thread};

use clap::Args;
use serde_json::{Value, json};

use super::console::{Failure, cannot_write, out_or_drop, say, show_mistake};
use super::game_arguments::StartArguments;
use crate::content::Content;
use crate::files::{Diagnostic, Files, count, listed};
use crate::platform::write_whole;
use crate::script::{Host, Type, check_name};
use crate::sim::Options;
use crate::tools::search::{DEFAULT_TICKS, Findings, LevelSearch, SearchOptions, in_parallel, levels_to_solve};

/// The first line of a file that `--save` may replace.
const SIGNATURE: &str = "# Written by `pixelstep solve --save`, which replaces it for as long as this line is here.";
const MOST_WINDOWS_SHOWN: usize = 3;
const MOST_PLACES_SHOWN: usize = 4;
const TICKS_BETWEEN_REPORTS: u64 = 4096;
const INDENT: &str = "\n      ";

#[derive(Args)]
pub struct SearchArguments {
    #[command(flatten)]
    start: StartArguments,
    /// A level to search (repeatable) [default: all that `solve_goals` does not skip]
    #[arg(long, value_name = "NAME")]
    level: Vec<String>,
    /// The most ticks for any one search
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TICKS)]
    ticks: u64,
    /// The seed of the game's random numbers, and of the search's
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Never press this action (repeatable)
    #[arg(long, value_name = "ACTION")]
    without: Vec<String>,
    /// Print a JSON line for each level
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct SolveArguments {
    #[command(flatten)]
    search: SearchArguments,
    /// Write each route as tests/replays/solved-<level>.replay
    #[arg(long)]
    save: bool,
}

#[derive(Args)]
pub struct PlaytestArguments {
    #[command(flatten)]
    search: SearchArguments,
    /// Fail if a press has a narrower window than this
    #[arg(long, value_name = "TICKS", default_value_t = 0)]
    min_window: usize,
}

pub fn solve(SolveArguments { search, save }: &SolveArguments, built_in: &Files) -> Result<(), Failure> {
    let folder = search.start.game.folder()?.filter(|_| *save);
    if *save && folder.is_none() {
        let help = "`pixelstep new DIR` gives an editable copy";
        return Err(Failure::Usage(Diagnostic::error("the built-in game has no folder to save in").help(help)));
    }
    let work = |mut level: LevelSearch| {
        if level.solve() && *save {
            level.shorten();
        }
        level.findings
    };
    let result = search_levels(search, built_in, work, |level, findings| {
        let line = if search.json { to_json(level, findings).to_string() } else { solution_text(level, findings) };
        out_or_drop(line)?;
        if let (Some(folder), Some(_)) = (&folder, &findings.to) {
            save_route(folder.root(), level, &findings.replay)?;
        }
        Ok(findings.passes(0))
    });
    if *save && !search.start.game.overrides().is_empty() {
        say("note: these routes play back only with the same `--set` values");
    }
    result
}

pub fn playtest(PlaytestArguments { search, min_window }: &PlaytestArguments, built_in: &Files) -> Result<(), Failure> {
    let report = |level: &str, findings: &Findings| {
        if search.json {
            out_or_drop(playtest_json(level, findings))?;
        } else {
            out_or_drop(playtest_text(level, findings, *min_window))?;
        }
        Ok(findings.passes(*min_window))
    };
    let result = search_levels(search, built_in, |level| level.playtest(), report);
    if !search.json && matches!(result, Ok(()) | Err(Failure::Reported)) {
        out_or_drop(
            "This is evidence, not proof: a search can miss a trap, a way out of one, or an easier way round.",
        )?;
    }
    result
}

/// Does `work` for each level. `report` tells of each in turn, and says whether it passes.
fn search_levels(
    arguments: &SearchArguments,
    built_in: &Files,
    work: impl Fn(LevelSearch) -> Findings + Sync,
    report: impl Fn(&str, &Findings) -> Result<bool, Failure>,
) -> Result<(), Failure> {
    let (host, content) = arguments.start.game.load(built_in)?;
    let start = Options { seed: Some(arguments.seed), ..arguments.start.options() };
    start.check_memory(&host)?;
    for action in &arguments.without {
        check_name(Type::Action, action, &content.program).map_err(Failure::Usage)?;
    }
    let levels = chosen_levels(arguments, &content)?;
    let searched = AtomicU64::new(0);
    let work = |host: &Host, content: &Rc<Content>, level: &String| {
        let start = Options { level: Some(level.clone()), ..start.clone() };
        let options = SearchOptions { start, most_ticks: arguments.ticks, without: arguments.without.clone() };
        let go_on = |ticks: u64| {
            if ticks.is_multiple_of(TICKS_BETWEEN_REPORTS) {
                let before = searched.fetch_add(TICKS_BETWEEN_REPORTS, Ordering::Relaxed);
                show_progress(&format!("{} ticks searched", before + TICKS_BETWEEN_REPORTS));
            }
            true
        };
        let on_doubt = |findings: &Findings| {
            let end = findings.furthest.map(|foot| format!(" beyond {foot:?}")).unwrap_or_default();
            say(format!("{level}: no way yet{end}, after {} ticks; still looking", findings.searched));
        };
        LevelSearch::new(host, content, &options, &go_on).map(|mut search| {
            search.on_doubt = &on_doubt;
            work(search)
        })
    };
    let report = |level: &String, result: Result<Findings, Vec<Diagnostic>>| match result {
        Ok(findings) => {
            let passes = report(level, &findings)?;
            if let (Some((error, replay)), false) = (&findings.error, arguments.json) {
                show_mistake(&error.clone().note(format!("this replay causes it:\n{}", replay.trim_end())));
            }
            if passes { Ok(()) } else { Err(Failure::Reported) }
        }
        Err(errors) => {
            let text = errors.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n");
            let line = json!({ "level": level, "solved": false, "searched": 0, "error": text });
            out_or_drop(if arguments.json { line.to_string() } else { format!("FAIL  {level}: it does not start") })?;
            Err(Failure::Game(errors))
        }
    };
    let mut has_failed = false;
    in_parallel(&content, &levels, thread::available_parallelism().map_or(1, usize::from), work, |level, result| {
        show_progress("");
        has_failed |= report(level, result).map_err(Failure::report).is_err();
    })?;
    if has_failed { Err(Failure::Reported) } else { Ok(()) }
}

fn chosen_levels(arguments: &SearchArguments, content: &Content) -> Result<Vec<String>, Failure> {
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

fn to_json(level: &str, findings: &Findings) -> Value {
    let Findings { searched, to, route, replay, furthest, error, .. } = findings;
    let mut line = match to {
        Some(to) => json!({
            "level": level, "solved": true, "to": to, "ticks": route.keys.len(), "searched": searched, "replay": replay,
        }),
        None => json!({
            "level": level, "solved": false, "searched": searched,
            "furthest": furthest.map(|(x, y)| json!({ "x": x, "y": y })), "untouched": untouched_json(findings),
        }),
    };
    for (name, needs) in [("remembered", &findings.remembered), ("saved", &findings.saved)] {
        if !needs.is_empty() {
            line[name] = needs.clone().into();
        }
    }
    if let Some((error, replay)) = error {
        line["error"] = error.to_string().into();
        line["error_replay"] = replay.as_str().into();
    }
    line
}

fn playtest_json(level: &str, findings: &Findings) -> Value {
    let (tightest, traps) = (findings.tightest.iter().take(MOST_WINDOWS_SHOWN), findings.traps.iter());
    let mut line = to_json(level, findings);
    line["tightest"] = tightest
        .map(|it| json!({ "x": it.foot.0, "y": it.foot.1, "action": it.action, "window": it.window }))
        .collect();
    line["unmeasured"] = findings.unmeasured.iter().map(|(x, y)| json!({ "x": x, "y": y })).collect();
    line["traps"] =
        traps.map(|it| json!({ "x": it.foot.0, "y": it.foot.1, "cause": it.cause, "replay": it.replay })).collect();
    line["incomplete"] = findings.is_incomplete.into();
    line["untouched"] = untouched_json(findings);
    line
}

fn untouched_json(findings: &Findings) -> Value {
    findings.untouched.iter().map(|(kind, x, y)| json!({ "kind": kind, "x": x, "y": y })).collect()
}

fn solution_text(level: &str, findings: &Findings) -> String {
    let Findings { searched, route, furthest, error, .. } = findings;
    if let Some(to) = &findings.to {
        let (verdict, caveat) = if error.is_some() { ("FAIL", ", but a script failed") } else { ("ok  ", "") };
        let (length, proviso) = (count(route.keys.len(), "tick"), findings.proviso());
        return format!("{verdict}  {level}: a way to {to} in {length}{proviso} ({searched} searched){caveat}");
    }
    let mut lines = vec![format!("FAIL  {level}: no way found ({searched} searched)")];
    lines.extend(furthest.map(|(x, y)| format!("got as far as ({x}, {y})")));
    lines.extend(untouched_lines(findings));
    lines.join(INDENT)
}

fn playtest_text(level: &str, findings: &Findings, min_window: usize) -> String {
    let Some(to) = &findings.to else { return solution_text(level, findings) };
    let verdict = if findings.passes(min_window) { "ok  " } else { "FAIL" };
    let (proviso, brief, searched) = (findings.proviso(), findings.in_brief(), findings.searched);
    let mut lines = vec![format!("{verdict}  {level}: a way to {to}{proviso}; {brief} ({searched} searched)")];
    for press in findings.tightest.iter().take(MOST_WINDOWS_SHOWN) {
        let remark = if press.window < min_window { format!(", under {min_window}") } else { String::new() };
        let window = count(press.window, "tick");
        lines.push(format!("{} at {:?} has a window of {window}{remark}", press.action, press.foot));
    }
    if !findings.unmeasured.is_empty() {
        lines.push(format!("not measured: jumps at {}", list_places(&findings.unmeasured)));
    }
    for trap in &findings.traps {
        let what = trap.cause.as_deref().unwrap_or(if trap.is_of_place() {
            "a place with no way out"
        } else {
            "what was done by then"
        });
        lines.push(format!("trap at {:?}: {what}; `--json` gives a replay", trap.foot));
    }
    lines.extend(untouched_lines(findings));
    lines.extend(findings.is_incomplete.then(|| "it ran out of `--ticks` with more to look at".to_owned()));
    lines.join(INDENT)
}

/// One for each kind. The rarest come first, so that spikes do not crowd out the key.
fn untouched_lines(findings: &Findings) -> impl Iterator<Item = String> {
    let mut by_kind: BTreeMap<&str, Vec<(i32, i32)>> = BTreeMap::new();
    for (kind, x, y) in &findings.untouched {
        by_kind.entry(kind).or_default().push((*x, *y));
    }
    let mut by_kind = Vec::from_iter(by_kind);
    by_kind.sort_by_key(|(_, places)| places.len());
    by_kind.into_iter().map(|(kind, places)| format!("never touched {kind} at {}", list_places(&places)))
}

fn list_places(places: &[(i32, i32)]) -> String {
    listed(places.iter().map(|place| format!("{place:?}")), MOST_PLACES_SHOWN)
}

fn save_route(folder: &Path, level: &str, replay: &str) -> Result<(), Diagnostic> {
    // A level in a folder keeps it, so that no two levels share a file.
    let path = folder.join(format!("tests/replays/solved-{level}.replay"));
    let is_ours = |old: Vec<u8>| old.starts_with(SIGNATURE.as_bytes());
    if path.symlink_metadata().is_ok() && !fs::read(&path).is_ok_and(is_ours) {
        let error = Diagnostic::error(format!("{} was not written by `solve`, so it is left alone", path.display()));
        return Err(error.help("rename or delete it"));
    }
    let made = fs::create_dir_all(path.parent().unwrap_or(folder));
    made.and_then(|()| write_whole(&path, format!("{SIGNATURE}\n{replay}").as_bytes()))
        .map_err(|cause| cannot_write(&path, &cause))?;
    say(format!("wrote {}", path.display()));
    Ok(())
}

/// Leaves the cursor at the line's start, so that whatever is printed next replaces it.
fn show_progress(line: &str) {
    if io::stderr().is_terminal() {
        _ = write!(io::stderr().lock(), "{line:30}\r");
    }
}
