//! What can be asked of one level: a way through it, its tightest jumps, its traps and what is out of reach.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use super::attempt::GUIDE_WIDTH;
use super::controls::Keys;
use super::explorer::{DEFAULT_TICKS, Explorer};
use super::forgiving::make_forgiving;
use super::goal::Goal;
use super::moves::{find_route, search, without_deaths};
use super::route::{Path, Route, Tile};
use super::shortening::shorten;
use super::tester::Tester;
use super::traps::{Trap, find_traps};
use crate::content::Content;
use crate::files::Diagnostic;
use crate::platform::{deep_thread, new_host};
use crate::script::{Host, SETTINGS_FILE, Type, check_name};
use crate::sim::{Options, Replay, Start, quoted};

/// Ticks to spend on a route that will be watched, for each of its ticks.
const SHORTENING_EFFORT: u64 = 60;
/// Ticks times entities: an amount of shortening that nobody waits for.
const MOMENT_OF_WORK: u64 = 20_000;
/// Shares of the wait for something new that a search for the exit has.
const PATIENCE_IN_ROAMING: f64 = 0.4;
const PATIENCE_IN_A_TRAP: f64 = 0.5;

#[derive(Clone)]
pub struct SearchOptions {
    pub start: Options,
    /// For each search.
    pub most_ticks: u64,
    /// Actions that are never pressed.
    pub without: Vec<String>,
}

impl From<Options> for SearchOptions {
    fn from(start: Options) -> SearchOptions {
        SearchOptions { start, most_ticks: DEFAULT_TICKS, without: Vec::new() }
    }
}

/// What is known of a level so far. It can go to another thread.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    /// Ticks that were run until a first route, or in all for a playtest.
    pub searched: u64,
    /// The level that the route leads to; `None` if no way was found.
    pub to: Option<String>,
    pub route: Route,
    pub replay: String,
    /// The last safe footing, if no way was found.
    pub furthest: Option<(i32, i32)>,
    /// Each one's kind and foot.
    pub untouched: Vec<(String, i32, i32)>,
    /// The first script error that was met, and a replay that causes it.
    pub error: Option<(Diagnostic, String)>,
    /// The narrowest first.
    pub tightest: Vec<TightPress>,
    pub traps: Vec<Trap>,
    /// The ticks ran out while there was more to look at.
    pub is_incomplete: bool,
    /// All that the player has been in, and their side in pixels.
    pub tiles: BTreeSet<Tile>,
    pub tile_side: i32,
}

impl Findings {
    /// Whether it is fit to ship, where no window may be narrower than that.
    pub fn passes(&self, min_window: usize) -> bool {
        let is_forgiving = self.tightest.iter().all(|press| press.window >= min_window);
        self.to.is_some() && self.error.is_none() && self.traps.is_empty() && is_forgiving
    }

    /// A playtest's verdict, in a few words.
    pub fn in_brief(&self) -> String {
        let traps = match self.traps.len() {
            _ if self.to.is_none() => return "no way found".to_owned(),
            0 => "no trap".to_owned(),
            1 => "1 trap".to_owned(),
            count => format!("{count} traps"),
        };
        let tightest = self
            .tightest
            .first()
            .map_or("nothing tight".to_owned(), |press| format!("tightest {}", in_ticks(press.window)));
        format!("{tightest}, {traps}{}", if self.error.is_some() { ", but a script failed" } else { "" })
    }
}

pub fn in_ticks(count: usize) -> String {
    format!("{count} tick{}", if count == 1 { "" } else { "s" })
}

#[derive(Clone, Debug, PartialEq)]
pub struct TightPress {
    pub foot: (i32, i32),
    pub action: &'static str,
    /// In ticks.
    pub window: usize,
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

/// Call [`LevelSearch::solve`] first. Each step adds to the `findings`.
pub struct LevelSearch<'a> {
    pub findings: Findings,
    explorer: Explorer<'a>,
    start: Start,
    options: &'a SearchOptions,
}

impl<'a> LevelSearch<'a> {
    /// `go_on` is given the count of ticks every few dozen, and cancels the search by giving false.
    pub fn new(
        host: &'a Host,
        content: &'a Rc<Content>,
        options: &'a SearchOptions,
        go_on: &'a dyn Fn(u64) -> bool,
    ) -> Result<LevelSearch<'a>, Vec<Diagnostic>> {
        let start = Start::new(host, content, &options.start)?;
        let to = content.settings.solve_goals.get(&start.level).and_then(Option::as_deref);
        let mut tester = Tester::new(host, &start.moment, Goal::Leave { to }, &options.without);
        tester.go_on = go_on;
        Ok(LevelSearch { findings: Findings::default(), explorer: Explorer::new(tester, start.seed), start, options })
    }

    /// Has the search try that route first. If it no longer works, gives the last footing at which it does.
    pub fn try_first(&mut self, old: Route) -> Option<(i32, i32)> {
        let new = self.explorer.tester.route_of(old.keys.clone());
        let together =
            new.positions.iter().zip(&old.positions).take_while(|(new, old)| new.distance_to(**old) <= GUIDE_WIDTH);
        let parting = together.map(|(new, _)| new).filter(|position| position.is_on_ground()).last();
        let has_failed = new.last_level != old.last_level;
        self.explorer.guide = old;
        parting.or(new.positions.first()).filter(|_| has_failed).map(|position| position.foot())
    }

    /// True if a way was found. Its route is shortened only for as long as does not hold up the answer.
    pub fn solve(&mut self) -> bool {
        let route = find_route(&mut self.explorer, self.options.most_ticks);
        let searched = self.explorer.tester.ticks;
        match route {
            Some(route) => {
                let entities = self.start.moment.world.order().len().max(8) as u64;
                let effort = (searched / 3).max(MOMENT_OF_WORK / entities);
                // Each edit that works is played to the end, so a little effort would be overspent.
                let is_enough = effort >= 2 * route.keys.len() as u64;
                self.shorten_for(route, if is_enough { effort } else { 0 });
            }
            None => self.findings.furthest = self.explorer.furthest(),
        }
        self.note_sights();
        self.findings.searched = searched;
        self.findings.to.is_some()
    }

    /// Takes every step.
    pub fn playtest(mut self) -> Findings {
        if self.solve() {
            self.measure_windows();
            self.find_traps();
        }
        self.findings
    }

    /// Makes the route fit to watch.
    pub fn shorten(&mut self) {
        let effort = SHORTENING_EFFORT * (self.findings.route.keys.len() as u64).clamp(500, 10_000);
        let route = without_deaths(&mut self.explorer, self.findings.route.clone(), effort);
        self.shorten_for(route, effort);
    }

    fn shorten_for(&mut self, route: Route, most_ticks: u64) {
        let route = shorten(&mut self.explorer.tester, route, 0, most_ticks);
        self.adopt(route);
    }

    /// Finds the tightest jumps, and the route on which they are the most forgiving.
    pub fn measure_windows(&mut self) {
        let (route, searched) = (self.findings.route.clone(), self.findings.searched);
        let (route, tights) = make_forgiving(&mut self.explorer, route, searched, self.options.most_ticks);
        let controls = &self.explorer.tester.controls;
        let timings = tights.into_iter().map(|tight| tight.timing);
        let presses =
            timings.map(|it| TightPress { foot: it.foot, action: controls.name_of(it.action), window: it.window });
        self.findings.tightest = presses.collect();
        self.adopt(route);
        self.note_sights();
    }

    /// Looks everywhere, for traps and for all that can be touched.
    pub fn find_traps(&mut self) {
        let explorer = &mut self.explorer;
        (explorer.guide, explorer.is_roaming, explorer.patience) =
            (self.findings.route.clone(), true, PATIENCE_IN_ROAMING);
        search(explorer, &self.start.moment.world, &Path::default(), self.options.most_ticks, |_| false);
        let has_seen_all = explorer.has_given_up();
        (explorer.is_roaming, explorer.patience) = (false, PATIENCE_IN_A_TRAP);
        let (traps, is_incomplete) = find_traps(explorer, self.options.most_ticks);
        self.findings.is_incomplete = is_incomplete || !has_seen_all;
        for (mut trap, path) in traps {
            trap.replay = self.replay_of(&path.keys(), None);
            self.findings.traps.push(trap);
        }
        self.note_sights();
    }

    fn adopt(&mut self, route: Route) {
        let arrival = format!("expect level_name() == {}", quoted(&route.last_level));
        self.findings.replay = self.replay_of(&route.keys, Some(arrival));
        self.findings.to = Some(route.last_level.clone());
        self.findings.route = route;
    }

    fn note_sights(&mut self) {
        if let Some((error, path)) = self.explorer.error.clone() {
            self.findings.error = Some((error, self.replay_of(&path.keys(), None)));
        }
        let (findings, explorer) = (&mut self.findings, &self.explorer);
        findings.searched = explorer.tester.ticks;
        findings.untouched = explorer.touches.untouched();
        (findings.tiles, findings.tile_side) = (explorer.tiles.clone(), explorer.tile_side);
    }

    fn replay_of(&mut self, keys: &[Keys], last_line: Option<String>) -> String {
        let Start { replay, level, seed, moment, .. } = &self.start;
        let comments = moment.content.overrides.iter().map(|(name, value)| format!("Found with --set {name}={value}"));
        let mut notes: Vec<_> = replay.memory_lines().into_iter().map(|line| (0, line)).collect();
        notes.extend(last_line.map(|line| (keys.len() as u64, line)));
        Replay::write(comments, level, *seed, &self.explorer.tester.controls.input_log(keys), &notes)
    }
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
