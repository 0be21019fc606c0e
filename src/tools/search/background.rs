//! Searches the level that is being played in the background, and then the others, for the window to draw.

use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use super::findings::Findings;
use super::level_search::{LevelSearch, SearchOptions, levels_to_solve};
use super::route::Route;
use crate::content::Content;
use crate::files::{Diagnostic, Files};
use crate::physics::Rect;
use crate::platform::{deep_thread, new_host};
use crate::script::Host;
use crate::sim::Options;

const TICKS_BETWEEN_REPORTS: u64 = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SearchStatus {
    /// Nothing is being searched: none was asked for, the game does not load, or `solve_goals` skips the level.
    #[default]
    Unknown,
    Sought,
    /// Still sought, and the route from an earlier search of this level no longer works.
    InDoubt,
    Found,
    /// Found, and its jumps and traps are known too.
    Playtested,
    /// None has been found, though one was in an earlier search of this level. The search may yet go on to find one.
    Lost,
    /// Likewise, but none was before.
    NotFound,
}

/// What a search has found so far.
#[derive(Clone, Debug, Default)]
pub struct SearchReport {
    pub level: String,
    pub status: SearchStatus,
    /// Unless the way is found, its route is the last that worked. While that is in doubt, it ends at `furthest`.
    pub findings: Findings,
    /// Why the level did not start.
    pub error: Option<Diagnostic>,
    /// A few words on each of the other levels that has been playtested, and whether all is well there.
    pub others: Vec<(String, String, bool)>,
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
    playtests: Option<Rect>,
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

    /// Drops any search under way, and starts on the level that `options` start in. One that `playtests` goes on
    /// once it has found a way, and measures that part of the level first.
    pub fn search(&self, files: Files, options: Options, playtests: Option<Rect>) {
        let mut latest = lock(&self.latest);
        let level = options.level.clone().unwrap_or_default();
        let mut report = SearchReport { level, status: SearchStatus::Sought, ..SearchReport::default() };
        // Keeping the old route in sight spares a flicker at each move of a slider.
        if latest.1.level == report.level {
            report.findings.route = latest.1.findings.route.clone();
        }
        *latest = (latest.0 + 1, Arc::new(report));
        _ = self.requests.send(Request { number: latest.0, files, options, playtests });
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
        if let Err(errors) = self.search(&request) {
            let error = errors.into_iter().find(Diagnostic::is_error);
            post(&self.latest, &request, |report| (report.status, report.error) = (SearchStatus::Unknown, error));
        }
    }

    fn search(&mut self, request: &Request) -> Result<(), Vec<Diagnostic>> {
        self.content =
            Rc::new(Content::load(&self.host, request.files.clone(), &request.options.overrides, &self.content)?);
        let mut levels = levels_to_solve(&self.content).map_err(|error| vec![error])?;
        match levels.iter().position(|level| Some(level) == request.options.level.as_ref()) {
            Some(index) => self.search_current(request, levels.remove(index))?,
            None => post(&self.latest, request, |report| report.status = SearchStatus::Unknown),
        }
        let is_wanted = |_| lock(&self.latest).0 == request.number;
        for level in levels.into_iter().take_while(|_| request.playtests.is_some() && is_wanted(0)) {
            let options = SearchOptions::from(Options {
                level: Some(level.clone()),
                remembered: Vec::new(),
                ..request.options.clone()
            });
            let findings = LevelSearch::new(&self.host, &self.content, &options, &is_wanted).map(LevelSearch::playtest);
            let (verdict, is_well) =
                findings.map_or(("does not start".to_owned(), false), |it| (it.in_brief(), it.passes(0)));
            post(&self.latest, request, |report| report.others.push((level, verdict, is_well)));
        }
        Ok(())
    }

    fn search_current(&mut self, request: &Request, level: String) -> Result<(), Vec<Diagnostic>> {
        let latest = &*self.latest;
        let go_on = |ticks: u64| {
            if ticks.is_multiple_of(TICKS_BETWEEN_REPORTS) {
                post(latest, request, |report| report.findings.searched = ticks);
            }
            lock(latest).0 == request.number
        };
        let options = SearchOptions::from(request.options.clone());
        let old_route = self.last_way.clone().filter(|(old, _)| *old == level).map(|(_, route)| route);
        let show_no_way = |findings: &Findings| {
            let status = if old_route.is_some() { SearchStatus::Lost } else { SearchStatus::NotFound };
            let findings = Findings { route: old_route.clone().unwrap_or_default(), ..findings.clone() };
            post(latest, request, |report| (report.status, report.findings) = (status, findings));
        };
        let mut search = LevelSearch::new(&self.host, &self.content, &options, &go_on)?;
        search.on_doubt = &show_no_way;
        search.ignore_the_seed();
        if let Some(end) = old_route.clone().and_then(|route| search.try_first(route)) {
            post(latest, request, |report| {
                (report.status, report.findings.furthest) = (SearchStatus::InDoubt, Some(end))
            });
        }
        if !search.solve() {
            show_no_way(&search.findings);
            return Ok(());
        }
        let mut show = |search: &LevelSearch, status| {
            self.last_way = Some((level.clone(), search.findings.route.clone()));
            post(latest, request, |report| (report.status, report.findings) = (status, search.findings.clone()));
        };
        show(&search, SearchStatus::Found);
        if let Some(view) = request.playtests {
            search.measure_windows_in(view);
            show(&search, SearchStatus::Found);
            search.measure_windows();
            show(&search, SearchStatus::Found);
            search.find_traps();
            show(&search, SearchStatus::Playtested);
        }
        Ok(())
    }
}

/// Changes the report, unless a newer request has taken it over.
fn post(latest: &Latest, request: &Request, change: impl FnOnce(&mut SearchReport)) {
    let mut latest = lock(latest);
    if latest.0 == request.number {
        change(Arc::make_mut(&mut latest.1));
    }
}
