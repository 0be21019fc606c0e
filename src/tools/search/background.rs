//! Searches one level in the background, for the window to draw.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use super::explorer::{DEFAULT_TICKS, Explorer};
use super::goal::Goal;
use super::levels::{levels_to_solve, solve_level};
use super::moves::search;
use super::route::Route;
use crate::content::Content;
use crate::files::{Diagnostic, Files};
use crate::platform::{deep_thread, new_host};
use crate::script::Host;
use crate::sim::{Options, Start};

const TICKS_BETWEEN_REPORTS: u64 = 1000;
const TICKS_UNTIL_DOUBT: u64 = 100_000;
const TICKS_OF_ROAMING: u64 = 150_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SearchStatus {
    /// Nothing is being searched: none was asked for, the game does not load, or `solve_goals` skips the level.
    #[default]
    Unknown,
    Sought,
    /// Still sought, after much longer than most ways take, and one was found in an earlier search of this level.
    InDoubt,
    Found,
    /// None was found, but one was in an earlier search of this level.
    Lost,
    NotFound,
}

/// What a search has found so far. Places are in the level's pixels.
#[derive(Clone, Debug, Default)]
pub struct SearchReport {
    pub level: String,
    pub status: SearchStatus,
    pub searched: u64,
    /// The top left corner of each square, of side `TILE`, that the player has been in.
    pub tiles: BTreeSet<(i32, i32)>,
    /// The player's foot at each tick of the route. Unless the way is found, it is the last route that worked.
    pub route: Vec<(i32, i32)>,
    /// Where the way ends, unless it is found.
    pub furthest: Option<(i32, i32)>,
    /// Why the level did not start, or a script error that the search met.
    pub error: Option<Diagnostic>,
}

/// The newest report, and the number of the request that may replace it.
type Latest = Mutex<(u64, Arc<SearchReport>)>;

fn lock(latest: &Latest) -> MutexGuard<'_, (u64, Arc<SearchReport>)> {
    latest.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Request {
    number: u64,
    files: Files,
    options: Options,
}

/// No method waits for the search. Dropping it ends its thread.
pub struct BackgroundSearch {
    requests: mpsc::Sender<Request>,
    latest: Arc<Latest>,
}

impl BackgroundSearch {
    pub fn new() -> std::io::Result<BackgroundSearch> {
        let (requests, inbox) = mpsc::channel();
        let latest = Arc::<Latest>::default();
        let shared = latest.clone();
        deep_thread().spawn(move || {
            let mut worker = Worker { host: new_host(), content: Rc::default(), latest: shared, last_way: None };
            while let Ok(request) = inbox.recv() {
                worker.serve(inbox.try_iter().last().unwrap_or(request));
            }
        })?;
        Ok(BackgroundSearch { requests, latest })
    }

    /// Drops any search under way, and starts on the level that `options` start in.
    pub fn search(&self, files: Files, options: Options) {
        let mut latest = lock(&self.latest);
        let level = options.level.clone().unwrap_or_default();
        // Keeping the old route in sight spares a flicker at each move of a slider.
        let route = if latest.1.level == level { latest.1.route.clone() } else { Vec::new() };
        *latest = (
            latest.0 + 1,
            Arc::new(SearchReport { level, status: SearchStatus::Sought, route, ..SearchReport::default() }),
        );
        _ = self.requests.send(Request { number: latest.0, files, options });
    }

    pub fn cancel(&self) {
        let mut latest = lock(&self.latest);
        *latest = (latest.0 + 1, Arc::default());
    }

    /// Cheap enough for every frame.
    pub fn report(&self) -> Arc<SearchReport> {
        lock(&self.latest).1.clone()
    }
}

impl Drop for BackgroundSearch {
    fn drop(&mut self) {
        self.cancel();
    }
}

struct Worker {
    host: Rc<Host>,
    content: Rc<Content>,
    latest: Arc<Latest>,
    /// The level that a way was last found in, and that way.
    last_way: Option<(String, Route)>,
}

impl Worker {
    fn serve(&mut self, request: Request) {
        let (number, level) = (request.number, request.options.level.clone().unwrap_or_default());
        let mut report = SearchReport { level, ..SearchReport::default() };
        if let Err(errors) = self.search(request, &mut report) {
            report.status = SearchStatus::Unknown;
            report.error = errors.into_iter().find(Diagnostic::is_error);
        }
        self.post(number, &report);
    }

    fn post(&self, number: u64, report: &SearchReport) {
        let report = Arc::new(report.clone());
        let mut latest = lock(&self.latest);
        if latest.0 == number {
            latest.1 = report;
        }
    }

    fn search(&mut self, request: Request, report: &mut SearchReport) -> Result<(), Vec<Diagnostic>> {
        let Request { number, files, options } = request;
        self.content = Rc::new(Content::load(&self.host, files, &options.overrides, &self.content)?);
        if !levels_to_solve(&self.content).map_err(|error| vec![error])?.contains(&report.level) {
            return Ok(());
        }
        let guide = self.last_way.clone().filter(|(level, _)| *level == report.level).map(|(_, route)| route);
        let had_a_way = guide.is_some();
        let guide = guide.unwrap_or_default();
        report.status = SearchStatus::Sought;
        report.route = points_of(&guide);
        let mut go_on = |explorer: &Explorer| {
            let is_newly_found = explorer.found.is_some() && report.status != SearchStatus::Found;
            if is_newly_found || explorer.searched() >= report.searched + TICKS_BETWEEN_REPORTS {
                report.searched = explorer.searched();
                report.tiles.extend(&explorer.tiles);
                report.furthest = explorer.furthest();
                if let Some(route) = &explorer.found {
                    report.status = SearchStatus::Found;
                    report.route = points_of(route);
                    report.furthest = None;
                } else if had_a_way && report.searched >= TICKS_UNTIL_DOUBT {
                    report.status = SearchStatus::InDoubt;
                }
                self.post(number, report);
            }
            lock(&self.latest).0 == number
        };
        let solution = solve_level(&self.host, &self.content, &options, DEFAULT_TICKS, guide, &mut go_on)?;
        report.searched = solution.searched;
        report.error = solution.error.map(|(error, _)| error);
        if solution.to.is_some() {
            report.status = SearchStatus::Found;
            report.route = points_of(&solution.route);
            self.last_way = Some((report.level.clone(), solution.route));
            self.post(number, report);
            self.roam(number, &options, report)?;
        } else {
            report.status = if had_a_way { SearchStatus::Lost } else { SearchStatus::NotFound };
            report.furthest = solution.furthest;
        }
        Ok(())
    }

    /// A quick search sees little beside its route, so this looks for the other places that the player can get to.
    fn roam(&self, number: u64, options: &Options, report: &mut SearchReport) -> Result<(), Vec<Diagnostic>> {
        let start = Start::new(&self.host, &self.content, options)?;
        let nowhere = Goal::Leave { to: Some("") };
        let mut explorer = Explorer::new(&self.host, &start.moment, nowhere, start.seed, TICKS_OF_ROAMING);
        let mut next_report = 0;
        search(&mut explorer, |explorer| {
            if explorer.searched() >= next_report {
                next_report = explorer.searched() + TICKS_BETWEEN_REPORTS;
                report.tiles.extend(&explorer.tiles);
                self.post(number, report);
            }
            lock(&self.latest).0 == number
        });
        report.tiles.extend(&explorer.tiles);
        Ok(())
    }
}

fn points_of(route: &Route) -> Vec<(i32, i32)> {
    route.positions.iter().map(|position| (position.x, position.y)).collect()
}
