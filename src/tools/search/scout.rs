//! Searches one level in the background, for the window to draw.

use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use rustc_hash::FxHashSet;

use super::attempts::search;
use super::explorer::{DEFAULT_TICKS, Explorer};
use super::goal::Goal;
use super::levels::{levels_to_solve, solve_level};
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
    pub tiles: Vec<(i32, i32)>,
    /// The player's foot at each tick of the route. Unless the way is found, it is the last route that worked.
    pub route: Vec<(i32, i32)>,
    /// Where the way ends, unless it is found.
    pub furthest: Option<(i32, i32)>,
    /// Why the level did not start, or a script error that the search met.
    pub error: Option<Diagnostic>,
}

/// The newest survey, and the number of the request that may replace it.
type Board = Mutex<(u64, Arc<SearchReport>)>;

fn lock(board: &Board) -> MutexGuard<'_, (u64, Arc<SearchReport>)> {
    board.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Request {
    number: u64,
    files: Files,
    options: Options,
}

/// No method waits for the search. Dropping it ends its thread.
pub struct Scout {
    requests: mpsc::Sender<Request>,
    board: Arc<Board>,
}

impl Scout {
    pub fn new() -> std::io::Result<Scout> {
        let (requests, inbox) = mpsc::channel();
        let board = Arc::<Board>::default();
        let shared = board.clone();
        deep_thread().spawn(move || {
            let mut worker = Worker { host: new_host(), content: Rc::default(), board: shared, last_way: None };
            while let Ok(request) = inbox.recv() {
                worker.serve(inbox.try_iter().last().unwrap_or(request));
            }
        })?;
        Ok(Scout { requests, board })
    }

    /// Drops any search under way, and starts on the level that `options` start in.
    pub fn search(&self, files: Files, options: Options) {
        let mut board = lock(&self.board);
        let level = options.level.clone().unwrap_or_default();
        // Keeping the old route in sight spares a flicker at each move of a slider.
        let route = if board.1.level == level { board.1.route.clone() } else { Vec::new() };
        *board = (
            board.0 + 1,
            Arc::new(SearchReport { level, status: SearchStatus::Sought, route, ..SearchReport::default() }),
        );
        _ = self.requests.send(Request { number: board.0, files, options });
    }

    pub fn cancel(&self) {
        let mut board = lock(&self.board);
        *board = (board.0 + 1, Arc::default());
    }

    /// Cheap enough for every frame.
    pub fn survey(&self) -> Arc<SearchReport> {
        lock(&self.board).1.clone()
    }
}

impl Drop for Scout {
    fn drop(&mut self) {
        self.cancel();
    }
}

struct Worker {
    host: Rc<Host>,
    content: Rc<Content>,
    board: Arc<Board>,
    /// The level that a way was last found in, and that way.
    last_way: Option<(String, Route)>,
}

impl Worker {
    fn serve(&mut self, request: Request) {
        let (number, level) = (request.number, request.options.level.clone().unwrap_or_default());
        let mut survey = SearchReport { level, ..SearchReport::default() };
        if let Err(errors) = self.search(request, &mut survey) {
            survey.status = SearchStatus::Unknown;
            survey.error = errors.into_iter().find(Diagnostic::is_error);
        }
        self.post(number, &survey);
    }

    fn post(&self, number: u64, survey: &SearchReport) {
        let survey = Arc::new(survey.clone());
        let mut board = lock(&self.board);
        if board.0 == number {
            board.1 = survey;
        }
    }

    fn search(&mut self, request: Request, survey: &mut SearchReport) -> Result<(), Vec<Diagnostic>> {
        let Request { number, files, options } = request;
        self.content = Rc::new(Content::load(&self.host, files, &options.overrides, &self.content)?);
        if !levels_to_solve(&self.content).map_err(|error| vec![error])?.contains(&survey.level) {
            return Ok(());
        }
        let guide = self.last_way.clone().filter(|(level, _)| *level == survey.level).map(|(_, route)| route);
        let had_a_way = guide.is_some();
        let guide = guide.unwrap_or_default();
        survey.status = SearchStatus::Sought;
        survey.route = points_of(&guide);
        let mut go_on = |explorer: &Explorer| {
            let is_newly_found = explorer.found.is_some() && survey.status != SearchStatus::Found;
            survey.tiles.extend_from_slice(&explorer.tiles[survey.tiles.len()..]);
            if is_newly_found || explorer.searched() >= survey.searched + TICKS_BETWEEN_REPORTS {
                survey.searched = explorer.searched();
                survey.furthest = explorer.furthest();
                if let Some(route) = &explorer.found {
                    survey.status = SearchStatus::Found;
                    survey.route = points_of(route);
                    survey.furthest = None;
                } else if had_a_way && survey.searched >= TICKS_UNTIL_DOUBT {
                    survey.status = SearchStatus::InDoubt;
                }
                self.post(number, survey);
            }
            lock(&self.board).0 == number
        };
        let solution = solve_level(&self.host, &self.content, &options, DEFAULT_TICKS, guide, &mut go_on)?;
        survey.searched = solution.searched;
        survey.error = solution.error.map(|(error, _)| error);
        if solution.to.is_some() {
            survey.status = SearchStatus::Found;
            survey.route = points_of(&solution.route);
            self.last_way = Some((survey.level.clone(), solution.route));
            self.post(number, survey);
            self.roam(number, &options, survey)?;
        } else {
            survey.status = if had_a_way { SearchStatus::Lost } else { SearchStatus::NotFound };
            survey.furthest = solution.furthest;
        }
        Ok(())
    }

    /// A quick search sees little beside its route, so this looks for the other places that the player can get to.
    fn roam(&self, number: u64, options: &Options, survey: &mut SearchReport) -> Result<(), Vec<Diagnostic>> {
        let start = Start::new(&self.host, &self.content, options)?;
        let nowhere = Goal::Leave { to: Some("") };
        let mut explorer = Explorer::new(&self.host, &start.moment, nowhere, start.seed, TICKS_OF_ROAMING);
        let (mut known, mut copied): (FxHashSet<_>, _) = (survey.tiles.iter().copied().collect(), 0);
        let mut next_report = 0;
        search(&mut explorer, |explorer| {
            survey.tiles.extend(explorer.tiles[copied..].iter().filter(|&&tile| known.insert(tile)));
            copied = explorer.tiles.len();
            if explorer.searched() >= next_report {
                next_report = explorer.searched() + TICKS_BETWEEN_REPORTS;
                self.post(number, survey);
            }
            lock(&self.board).0 == number
        });
        Ok(())
    }
}

fn points_of(route: &Route) -> Vec<(i32, i32)> {
    route.spots.iter().map(|spot| (spot.x, spot.y)).collect()
}
