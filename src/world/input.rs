//! What the player does in one tick.

use std::rc::Rc;

use super::name::Name;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// In alphabetical order.
    held: Rc<[Name]>,
    /// The level starts again as the tick begins.
    pub restart: bool,
}

impl Input {
    pub fn holding(actions: impl IntoIterator<Item = Name>) -> Input {
        let mut held: Vec<Name> = actions.into_iter().collect();
        held.sort_by_key(|action| action.as_str());
        held.dedup();
        Input { held: held.into(), restart: false }
    }

    pub fn restarting(&self) -> Input {
        Input { restart: true, ..self.clone() }
    }

    /// The actions that pass `keep`.
    pub fn only(&self, keep: impl Fn(&str) -> bool) -> Input {
        Input::holding(self.held.iter().copied().filter(|action| keep(action.as_str())))
    }

    pub fn and(&self, other: &Input) -> Input {
        Input::holding(self.held.iter().chain(other.held.iter()).copied())
    }

    pub fn actions(&self) -> &[Name] {
        &self.held
    }

    pub fn holds(&self, action: &str) -> bool {
        self.held.iter().any(|held| held.as_str() == action)
    }
}
