//! What the search has to say of a level.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::route::{Route, Tile};
use super::traps::Trap;
use super::windows::TightPress;
use crate::files::{Diagnostic, count};

/// What is known of a level so far. It can go to another thread.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    /// Ticks that were run until a first route, or in all for a playtest.
    pub searched: u64,
    /// The level that the route leads to; `None` if no way was found.
    pub to: Option<String>,
    pub route: Route,
    pub replay: String,
    /// What the route needs to have been remembered, and saved, in the levels before.
    pub remembered: Map<String, Value>,
    pub saved: Map<String, Value>,
    /// The last safe footing, if no way was found.
    pub furthest: Option<(i32, i32)>,
    /// Each one's kind and foot.
    pub untouched: Vec<(String, i32, i32)>,
    /// The first script error that was met, and a replay that causes it.
    pub error: Option<(Diagnostic, String)>,
    /// The narrowest first.
    pub tightest: Vec<TightPress>,
    /// The feet of the route's jumps that have no figure.
    pub unmeasured: Vec<(i32, i32)>,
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
        self.to.is_some() && self.error.is_none() && self.traps.is_empty() && is_forgiving && !self.is_incomplete
    }

    /// A playtest's verdict, in a few words.
    pub fn in_brief(&self) -> String {
        if self.to.is_none() {
            return "no way found".to_owned();
        }
        let mut parts =
            Vec::from_iter(self.tightest.first().map(|it| format!("tightest {}", count(it.window, "tick"))));
        match self.unmeasured.len() {
            0 if parts.is_empty() => parts.push("nothing tight".to_owned()),
            0 => {}
            count => parts.push(format!("{count} not measured")),
        }
        match self.traps.len() {
            0 if self.is_incomplete => {}
            0 => parts.push("no trap".to_owned()),
            traps => parts.push(count(traps, "trap")),
        }
        parts.extend(self.is_incomplete.then(|| "incomplete".to_owned()));
        parts.extend(self.error.as_ref().map(|_| "but a script failed".to_owned()));
        parts.join(", ")
    }

    /// Words to follow "a way", if it needs anything from the levels before.
    pub fn proviso(&self) -> String {
        let needs = Vec::from_iter(self.remembered.iter().chain(&self.saved).map(|(name, it)| format!("{name}={it}")));
        if needs.is_empty() { String::new() } else { format!(" (needs {} from before)", needs.join(", ")) }
    }
}
