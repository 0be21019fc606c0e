//! The search, on the released sample and on the puzzles.

#[path = "../../tests/puzzles/set.rs"]
mod set;

use std::rc::Rc;

use pixelstep::internals::content::Content;
use pixelstep::internals::script::Host;
use pixelstep::internals::sim::{Options, Start};
use pixelstep::internals::tools::Game;
use pixelstep::internals::tools::search::{
    DEFAULT_TICKS, Explorer, Route, Solution, in_parallel, levels_to_solve, solve_level,
};

use crate::measure::{Amount, Target, median, race, row, seconds};

const SEEDS: u64 = 10;

fn solve(host: &Host, content: &Rc<Content>, level: &str, seed: u64, shortens: bool) -> Solution {
    let options = Options { level: Some(level.to_owned()), seed: Some(seed), ..Options::default() };
    let mut go_on = |explorer: &Explorer| shortens || explorer.found.is_none();
    solve_level(host, content, &options, DEFAULT_TICKS, Route::default(), &mut go_on).unwrap()
}

fn ticks_row(work: &str, ours: f64, against: &str, theirs: f64, most: f64) {
    let met = if ours <= most * theirs { "yes" } else { "**no**" };
    println!("| {work} | {ours} ticks | {against} | {theirs} ticks | {:.2}× | ≤ {most}× | {met} |", ours / theirs);
}

pub fn rows() {
    let Game { host, content, .. } = Game::load(set::released_sample(), &Options::default()).unwrap();
    let levels = ["cave", "meadow", "mill"];
    for level in levels {
        level_rows(&host, &content, level);
    }
    let on_cores = |threads| {
        let work = |host: &Host, content: &Rc<Content>, level: &&str| solve(host, content, level, 0, true);
        in_parallel(&content, &levels, threads, work, |_, _| {}).unwrap();
    };
    let [two, one] = race(3, 1, [&mut || on_cores(2), &mut || on_cores(1)]);
    row("Solving those three on two cores", two, "on one", one, Target::Faster(Some(1.5)));
    puzzle_row();
}

fn level_rows(host: &Host, content: &Rc<Content>, level: &str) {
    let replay = content.files.source(&format!("tests/replays/{level}.replay")).ok();
    let recorded = Start::new(host, content, &Options { replay, ..Options::default() }).unwrap();
    let length = recorded.replay.inputs.end();
    let (mut searched, mut routes, mut search_time, mut plain_ticks) = (Vec::new(), Vec::new(), 0.0, Vec::new());
    for seed in 0..SEEDS {
        search_time += seconds(|| searched.push(solve(host, content, level, seed, false).searched as f64));
        let mut now = recorded.moment.clone();
        let play =
            || (1..=length).for_each(|tick| now.tick(host, recorded.replay.inputs.at(tick).unwrap(), None).0.unwrap());
        plain_ticks.push(seconds(play) / length as f64);
        routes.push(solve(host, content, level, seed, true).route.keys.len() as f64);
    }
    let searched_tick = Amount::Seconds(search_time / searched.iter().sum::<f64>());
    let plain_tick = Amount::Seconds(median(plain_ticks));
    ticks_row(
        &format!("Searching the {level}, median of 10 seeds"),
        median(searched),
        "its recorded route",
        length as f64,
        20.0,
    );
    ticks_row("The route found there", median(routes), "the recorded one", length as f64, 1.5);
    row("A searched tick there", searched_tick, "one of the recorded route", plain_tick, Target::AtMost(Some(1.25)));
}

fn puzzle_row() {
    let content = Game::load(set::puzzles(), &Options::default()).unwrap().content;
    let mut levels = levels_to_solve(&content).unwrap();
    levels.retain(|level| !level.starts_with("no_"));
    let jobs: Vec<_> = levels.iter().flat_map(|level| (0..SEEDS).map(move |seed| (level, seed))).collect();
    let work = |host: &Host, content: &Rc<Content>, &(level, seed): &(&String, u64)| {
        let solution = solve(host, content, level, seed, false);
        if solution.to.is_some() { solution.searched as f64 } else { f64::INFINITY }
    };
    let mut searched = Vec::new();
    in_parallel(&content, &jobs, 2, work, |_, ticks| searched.push(ticks)).unwrap();
    let (worst, budget) = (searched.iter().copied().fold(0.0, f64::max), DEFAULT_TICKS as f64);
    ticks_row(
        &format!("Searching {} puzzles on 10 seeds: the median", levels.len()),
        median(searched),
        "the budget",
        budget,
        1.0,
    );
    ticks_row("The longest of those searches", worst, "the budget", budget, 1.0);
}
