//! Searches for a way through each of a game's levels.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use super::controls::Keys;
use super::explorer::Explorer;
use super::goal::{Goal, Tester};
use super::moves::search;
use super::route::{Route, input_log};
use super::shortening::shorten;
use crate::content::Content;
use crate::files::Diagnostic;
use crate::platform::{deep_thread, new_host};
use crate::script::{Host, SETTINGS_FILE, Type, check_name};
use crate::sim::{Options, Replay, Start, quoted};

/// Ticks to spend on shortening, for each tick of a route.
const SHORTENING_EFFORT: u64 = 60;

/// What a search of one level found. It can go to another thread.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    /// Ticks that were run until a first route.
    pub searched: u64,
    /// The level that the route leads to; `None` if no way was found.
    pub to: Option<String>,
    pub route: Route,
    pub replay: String,
    pub furthest: Option<(i32, i32)>,
    /// Each one's kind and foot.
    pub untouched: Vec<(String, i32, i32)>,
    /// The first script error that was met, and a replay that causes it.
    pub error: Option<(Diagnostic, String)>,
}

/// Every level that `solve_goals` does not skip, or what is wrong with that setting.
pub fn levels_to_solve(content: &Content) -> Result<Vec<String>, Diagnostic> {
    let goals = &content.settings.solve_goals;
    for name in goals.keys().chain(goals.values().flatten()) {
        check_name(Type::Level, name, &content.program)
            .map_err(|error| error.in_file(SETTINGS_FILE).note("named by `solve_goals`"))?;
    }
    let levels = content.program.levels.names().filter(|level| goals.get(*level) != Some(&None));
    Ok(levels.map(str::to_owned).collect())
}

/// Searches the level that `options` start in, trying `guide` first. `go_on` is asked every few dozen ticks.
pub fn solve_level(
    host: &Host,
    content: &Rc<Content>,
    options: &Options,
    most_ticks: u64,
    guide: Route,
    go_on: &mut dyn FnMut(&Explorer) -> bool,
) -> Result<Solution, Vec<Diagnostic>> {
    let start = Start::new(host, content, options)?;
    let to = content.settings.solve_goals.get(&start.level).and_then(Option::as_deref);
    let mut explorer = Explorer::new(host, &start.moment, Goal::Leave { to }, start.seed, most_ticks);
    explorer.guide = guide;
    search(&mut explorer, &mut *go_on);
    let replay_of = |keys: &[Keys], last_line: Option<String>| {
        let comments = content.overrides.iter().map(|(name, value)| format!("Found with --set {name}={value}"));
        let mut notes: Vec<_> = start.replay.memory_lines().into_iter().map(|line| (0, line)).collect();
        notes.extend(last_line.map(|line| (keys.len() as u64, line)));
        Replay::write(comments, &start.level, start.seed, &input_log(keys, content), &notes)
    };
    let mut solution = Solution {
        searched: explorer.searched(),
        furthest: explorer.furthest(),
        untouched: explorer.untouched(),
        error: explorer.error.take().map(|(error, keys)| (error, replay_of(&keys, None))),
        ..Solution::default()
    };
    if let Some(route) = explorer.found.clone() {
        let mut tester = Tester::new(host, &start.moment, Goal::Leave { to });
        let route = shorten(&mut tester, route, SHORTENING_EFFORT, &mut || go_on(&explorer));
        let to = route.last_level.clone();
        solution.replay = replay_of(&route.keys, Some(format!("expect level_name() == {}", quoted(&to))));
        solution.to = Some(to);
        solution.route = route;
    }
    Ok(solution)
}

/// Does `work` for each job, on up to `threads` threads that each load their own copy of the game.
/// `report` gets the results in the order of the jobs, on this thread.
pub fn in_parallel<J: Sync, T: Send>(
    content: &Content,
    jobs: &[J],
    threads: usize,
    work: impl Fn(&Host, &Rc<Content>, &J) -> T + Sync,
    mut report: impl FnMut(&J, T),
) -> Result<(), Vec<Diagnostic>> {
    let (files, overrides, next) = (&content.files, &content.overrides, AtomicUsize::new(0));
    let worker = |results: mpsc::Sender<(usize, T)>| -> Result<(), Vec<Diagnostic>> {
        let host = new_host();
        let content = Rc::new(Content::load(&host, files.clone(), overrides, &Content::default())?);
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else { return Ok(()) };
            _ = results.send((index, work(&host, &content, job)));
        }
    };
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        let mut workers = Vec::new();
        for sender in vec![sender; threads.min(jobs.len())] {
            match deep_thread().spawn_scoped(scope, || worker(sender)) {
                Ok(worker) => workers.push(worker),
                Err(cause) if workers.is_empty() => {
                    return Err(vec![Diagnostic::error(format!("cannot start a thread: {cause}"))]);
                }
                Err(_) => {}
            }
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                report(&jobs[due], result);
                due += 1;
            }
        }
        workers.into_iter().try_for_each(|worker| worker.join().unwrap_or_else(|bug| std::panic::resume_unwind(bug)))
    })
}
