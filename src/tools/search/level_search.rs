//! What can be asked of one level: a way through it, its tightest jumps, its traps and what is out of reach.

use std::rc::Rc;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use super::attempt::GUIDE_WIDTH;
use super::controls::Keys;
use super::explorer::{DEFAULT_TICKS, Explorer, Quest};
use super::findings::Findings;
use super::goal::Goal;
use super::journey::fetch_luggage;
use super::luggage::Luggage;
use super::moves::{find_route, find_route_like, roam, search_on, without_deaths};
use super::route::{Path, Route};
use super::shortening::shorten;
use super::survey::Survey;
use super::tester::Tester;
use super::traps::find_traps;
use super::windows::measure_windows;
use crate::content::Content;
use crate::files::Diagnostic;
use crate::physics::Rect;
use crate::platform::{deep_thread, new_host};
use crate::script::{Host, SETTINGS_FILE, Type, check_name};
use crate::sim::{Options, Start, quoted};
use crate::world::{Memory, to_json};

/// Ticks to spend on a route that will be watched, for each of its ticks.
const SHORTENING_EFFORT: u64 = 60;
/// Likewise on one that will be measured.
const TIDYING_EFFORT: u64 = 6;
/// A tick takes longer the more entities there are. Shortening gets at least this many ticks, divided by their number.
const MOMENT_OF_WORK: u64 = 20_000;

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
    /// Called if no way has been found by the time that nothing new turns up. The search goes on.
    pub on_doubt: &'a dyn Fn(&Findings),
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
        let to = content.settings.solve_goals.get(&*start.moment.world.level_name).and_then(Option::as_deref);
        let mut tester = Tester::new(host, &start.moment, Goal::Leave { to }, &options.without);
        tester.go_on = go_on;
        let explorer = Explorer::new(tester, start.replay.seed);
        Ok(LevelSearch { findings: Findings::default(), on_doubt: &|_| {}, explorer, start, options })
    }

    /// For a route that will be measured. Windows rest on its deeds, such as where it leaves a crate, and must not vary with
    /// the seed. That comes back into play for traps.
    pub fn ignore_the_seed(&mut self) {
        self.explorer.reseed(0);
    }

    /// Has the search try that route first. If it no longer works, gives the last footing at which it does.
    pub fn try_first(&mut self, old: Route) -> Option<(i32, i32)> {
        let new = self.explorer.tester.route_of(old.keys.clone());
        let together =
            new.positions.iter().zip(&old.positions).take_while(|(new, old)| new.distance_to(**old) <= GUIDE_WIDTH);
        let parting = together.map(|(new, _)| new).filter(|position| position.is_on_ground()).last();
        let has_failed = new.last_level != old.last_level;
        self.findings.route = old;
        parting.or(new.positions.first()).filter(|_| has_failed).map(|position| position.foot())
    }

    /// True if a way was found. Its route is shortened only for as long as does not hold up the answer.
    pub fn solve(&mut self) -> bool {
        let (most_ticks, guide) = (self.options.most_ticks, std::mem::take(&mut self.findings.route).into());
        let quest = Quest { most_ticks, guide, ..Quest::default() };
        let mut route = find_route(&mut self.explorer, quest.clone(), |explorer| explorer.is_stale(1.0));
        if route.is_none() && !self.explorer.is_cut_short() {
            route = self.go_on_in_doubt();
        }
        let mut searched = self.explorer.tester.ticks;
        if route.is_none() {
            route = self.find_route_with_luggage(quest).inspect(|_| searched = self.explorer.tester.ticks);
        }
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

    fn go_on_in_doubt(&mut self) -> Option<Route> {
        let furthest = self.explorer.furthest();
        self.note_sights();
        (self.on_doubt)(&Findings { furthest, ..self.findings.clone() });
        let has_finished = |explorer: &Explorer| !explorer.progress.finishes.is_empty();
        search_on(&mut self.explorer, &self.start.moment.world, &Path::default(), has_finished);
        self.explorer.first_route()
    }

    /// If there is one, all else is done with what it needs.
    fn find_route_with_luggage(&mut self, quest: Quest) -> Option<Route> {
        let (options, tester) = (&self.options.start, &mut self.explorer.tester);
        if !options.remembered.is_empty() || !options.given_saves.is_empty() || tester.is_cancelled {
            return None;
        }
        let mut luggage = fetch_luggage(tester, options, quest.most_ticks)?;
        let start_with = |luggage: &Luggage| {
            let options = luggage.options_for(&tester.start.world.level_name, options);
            let start = Start::new(tester.host, &tester.start.content, &options).ok()?;
            Some((tester.followed_by(&start.moment, tester.goal, &self.options.without), start))
        };
        let (laden, start) = start_with(&luggage)?;
        let route = find_route(&mut Explorer::new(laden, start.replay.seed), quest, |explorer| explorer.is_stale(1.0))?;
        let play = |tester: &mut Tester| tester.route_of(route.keys.clone());
        luggage.lighten(|lighter| start_with(lighter).is_some_and(|(mut tester, _)| play(&mut tester) == route));
        let (laden, start) = start_with(&luggage)?;
        (self.explorer, self.start) = (Explorer::new(laden, start.replay.seed), start);
        let as_json =
            |memory: &Memory| memory.iter().map(|(name, it)| (name.to_string(), to_json(&it.to_dynamic()))).collect();
        (self.findings.remembered, self.findings.saved) = (as_json(&luggage.memory), as_json(&luggage.saves));
        Some(route)
    }

    /// Takes every step.
    pub fn playtest(mut self) -> Findings {
        self.ignore_the_seed();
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
        let route = shorten(&mut self.explorer.tester, route, &Route::default(), most_ticks);
        self.adopt(route);
    }

    /// A first figure for the jumps of the route where it passes through `view`.
    pub fn measure_windows_in(&mut self, view: Rect) {
        let (route, tester) = (&self.findings.route, &mut self.explorer.tester);
        let is_in_view = |tick: &usize| view.overlaps(Rect::pixel(route.positions[*tick].x, route.positions[*tick].y));
        let stands = || (0..route.keys.len()).filter(|&tick| route.positions[tick].is_on_ground());
        let (Some(first), Some(last)) = (stands().find(is_in_view), stands().rfind(is_in_view)) else { return };
        // The jump that leaves the view counts too.
        let end = stands().find(|&tick| tick > last).map_or(route.keys.len(), |tick| tick + 1);
        let survey = Survey::of(tester, route, &self.explorer.things);
        self.findings.tightest = measure_windows(tester, route, &survey, first..end).tight;
    }

    /// Finds the tightest jumps, and the route on which they are the most forgiving.
    pub fn measure_windows(&mut self) {
        let effort = (TIDYING_EFFORT * self.findings.route.keys.len() as u64)
            .max(self.findings.searched)
            .min(self.options.most_ticks);
        let explorer = &mut self.explorer;
        let route = without_deaths(explorer, self.findings.route.clone(), 4 * effort);
        let route = shorten(&mut explorer.tester, route, &Route::default(), effort);
        let survey = Survey::of(&mut explorer.tester, &route, &explorer.things);
        let windows = measure_windows(&mut explorer.tester, &route, &survey, 0..route.keys.len());
        (self.findings.tightest, self.findings.unmeasured) = (windows.tight, windows.unmeasured);
        let careful = find_route_like(explorer, windows.guide.clone(), 4 * effort);
        let route = careful.map_or(route, |careful| shorten(&mut explorer.tester, careful, &windows.guide, effort));
        self.adopt(route);
        self.note_sights();
    }

    /// Looks everywhere, for traps and for all that can be touched.
    pub fn find_traps(&mut self) {
        let explorer = &mut self.explorer;
        let (most_ticks, guide) = (self.options.most_ticks, self.findings.route.clone().into());
        explorer.reseed(self.start.replay.seed);
        let has_seen_all = roam(explorer, Quest { most_ticks, guide, ..Quest::default() });
        let (traps, is_incomplete) = find_traps(explorer);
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
        let overrides = self.start.moment.content.overrides.iter();
        let comments = Vec::from_iter(overrides.map(|(name, value)| format!("Found with --set {name}={value}")));
        let notes = Vec::from_iter(last_line.map(|line| (keys.len() as u64, line)));
        self.start.replay.write(&comments, &self.explorer.tester.controls.input_log(keys), &notes)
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
) -> Result<(), Diagnostic> {
    let (files, overrides) = (&content.files, &content.overrides);
    let (senders, results): (Vec<_>, Vec<_>) = jobs.iter().map(|_| mpsc::channel()).unzip();
    // Once no thread holds the queue, no more results are waited for.
    let queue = Arc::new(Mutex::new(jobs.iter().zip(senders)));
    let worker = |queue: Arc<Mutex<_>>| {
        let host = new_host();
        let Ok(content) = Content::load(&host, files.clone(), overrides, &Content::default()).map(Rc::new) else {
            return;
        };
        while let Some((job, sender)) = queue.lock().ok().and_then(|mut queue| Iterator::next(&mut *queue)) {
            _ = mpsc::Sender::send(&sender, work(&host, &content, job));
        }
    };
    thread::scope(|scope| {
        for queue in vec![queue; threads.min(jobs.len())] {
            _ = deep_thread().spawn_scoped(scope, || worker(queue));
        }
        jobs.iter().zip(results).try_for_each(|(job, result)| result.recv().map(|result| report(job, result)))
    })
    .map_err(|_| Diagnostic::error("cannot start the search on a thread of its own"))
}
