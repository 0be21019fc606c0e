//! The search, on the sample and on the puzzles.

#[path = "../../tests/puzzles/set.rs"]
mod set;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

use pixelstep::internals::content::Content;
use pixelstep::internals::files::Files;
use pixelstep::internals::script::Host;
use pixelstep::internals::sim::Options;
use pixelstep::internals::tools::Game;
use pixelstep::internals::tools::search::{
    DEFAULT_TICKS, Findings, LevelSearch, SearchOptions, in_parallel, levels_to_solve,
};

use crate::measure::{Amount, Target, median, memory_of, process_status, row, seconds};
use crate::sample;

const SEEDS: u64 = 10;

fn options(level: &str, seed: u64) -> SearchOptions {
    Options { level: Some(level.to_owned()), seed: Some(seed), ..Options::default() }.into()
}

fn load(files: Files) -> Game {
    Game::load(files, &Options::default()).unwrap()
}

/// Each level that has a way through, on each seed.
fn search_all(content: &Content, seeds: u64, threads: usize, search: fn(LevelSearch) -> Findings) -> Vec<Findings> {
    let mut levels = levels_to_solve(content).unwrap();
    levels.retain(|level| !level.starts_with("no_"));
    let jobs: Vec<_> = levels.iter().flat_map(|level| (0..seeds).map(|seed| options(level, seed))).collect();
    let work = |host: &Host, content: &Rc<Content>, options: &SearchOptions| {
        search(LevelSearch::new(host, content, options, &|_| true).unwrap())
    };
    let mut all = Vec::new();
    in_parallel(content, &jobs, threads, work, |_, findings| all.push(findings)).unwrap();
    all
}

fn solve(mut search: LevelSearch) -> Findings {
    search.solve();
    search.findings
}

fn ticks_row(work: &str, ticks: f64, most: f64) {
    let (share, budget) = (ticks / DEFAULT_TICKS as f64, DEFAULT_TICKS);
    let met = if share <= most { "yes" } else { "**no**" };
    println!("| {work} | {ticks} ticks | the budget | {budget} ticks | {share:.2}× | ≤ {most}× | {met} |");
}

pub fn rows() {
    verdict_row("the sample", sample::files(), &["cave", "meadow", "mill"]);
    let mut crowded = sample::files();
    let (walkers, floor) = ("  w       ".repeat(50), "#".repeat(502));
    let level =
        format!("w = walker\nE = exit to=mill\n---\n#{walkers}#\n{floor}\n.\n.\n.\n P{}E\n{floor}", " ".repeat(499));
    crowded.insert("assets/levels/crowd.txt", level);
    verdict_row("a level with 50 walkers", crowded, &["crowd"]);
    playtest_rows();
    let found = search_all(&load(set::puzzles()).content, SEEDS, 2, solve);
    let ticks: Vec<_> =
        found.iter().map(|it| if it.to.is_some() { it.searched as f64 } else { f64::INFINITY }).collect();
    ticks_row("Solving a puzzle, the median of 10 seeds of each", median(ticks.clone()), 1.0);
    ticks_row("The longest of those searches", ticks.into_iter().fold(0.0, f64::max), 1.0);
}

fn verdict_row(name: &str, files: Files, levels: &[&str]) {
    let Game { host, content, .. } = load(files);
    let (mut verdict, mut search_alone) = (0.0, 0.0);
    for options in levels.iter().flat_map(|level| (0..3).map(|seed| options(level, seed))) {
        let (began, times) = (Instant::now(), RefCell::new(Vec::new()));
        let note_time = |ticks| {
            times.borrow_mut().push((ticks, began.elapsed().as_secs_f64()));
            true
        };
        let searched = solve(LevelSearch::new(&host, &content, &options, &note_time).unwrap()).searched;
        verdict += began.elapsed().as_secs_f64();
        search_alone += times.take().into_iter().rfind(|(ticks, _)| *ticks <= searched).unwrap().1;
    }
    let (verdict, search_alone) = (Amount::Seconds(verdict), Amount::Seconds(search_alone));
    row(
        &format!("`solve`'s verdict on {name}, 3 seeds"),
        verdict,
        "its search alone",
        search_alone,
        Target::AtMost(Some(1.5)),
    );
}

fn playtest_rows() {
    let content = load(sample::files()).content;
    let solve_and_shorten = |mut search: LevelSearch| {
        search.solve();
        search.shorten();
        search.findings
    };
    let time = |search| Amount::Seconds(seconds(|| _ = search_all(&content, 1, 2, search)));
    let (playtest, saving) = (time(|search| search.playtest()), time(solve_and_shorten));
    row("`playtest` of the sample, on two cores", playtest, "`solve --save`", saving, Target::AtMost(Some(5.0)));
    row("Its peak of memory", memory_of("playtest", 2), "300 MB", Amount::Bytes(300e6), Target::AtMost(Some(1.0)));
}

pub fn playtest_memory(threads: usize) {
    search_all(&load(sample::files()).content, 1, threads, |search| search.playtest());
    println!("{}", process_status("self", "VmHWM:"));
}
