//! The functions that the engine calls, found by name once so that a tick never searches.

use std::rc::Rc;

use super::internals::Function;
use crate::world::Name;

/// Each hook's signature and when it runs. `<name>` stands for any name.
pub const HOOKS: [(&str, &str); 16] = [
    ("create()", "Once, as the entity is made. A level's entities all exist before any is created."),
    (
        "state_<name>()",
        "Each tick while in that state, from the tick after a `spawn`. `state_time` is 0 on its first run.",
    ),
    ("step()", "Each tick, after the state's hook. Entities step in order of id."),
    ("enter_<name>()", "At once, on `enter(\"name\")`."),
    ("exit_<name>()", "At once, on leaving that state, before the next one's `enter_` hook."),
    (
        "touch_<kind>(other)",
        "After all have stepped, for each overlapping entity of that kind. Pairs are found once, run in order of id, and skipped once either is destroyed.",
    ),
    ("touch(other)", "Likewise, for each overlapping entity of any kind."),
    ("bumped(other, dx, dy)", "On a solid or jumpthrough that stops `other`'s move in that direction."),
    (
        "on_<message>(value)",
        "At once, on `send(\"message\", value)`. The parameter is optional, and `send` gives the hook's result.",
    ),
    ("crushed(by)", "When the solid `by` stops because it cannot push or lift this body."),
    (
        "fell()",
        "On each tick that it is wholly below the level (a survivor, only as it moves down). Without this hook it is destroyed.",
    ),
    ("destroyed()", "On `destroy()`."),
    ("draw()", "Each frame, in level coordinates, in place of the sprite. It cannot change the simulation."),
    ("draw_hud()", "Each frame, in screen coordinates, over everything. It cannot change the simulation."),
    (
        "while_paused()",
        "Each tick while the game is paused by `set_paused`, in place of the `state_`, `step`, `touch` and `fell` hooks.",
    ),
    (
        "level_started()",
        "On one that has called `persist`, after each change or restart of the level, once the level's `create()` hooks have run.",
    ),
];

/// A function's name, read as a hook's.
pub struct HookName<'a> {
    pub signature: &'static str,
    /// The whole of a fixed name; otherwise what comes before the `<name>`.
    pub stem: &'static str,
    /// What stands for `<name>`.
    pub subject: &'a str,
}

pub fn hook_stem(signature: &str) -> &str {
    signature.split(['<', '(']).next().unwrap_or_default()
}

impl HookName<'_> {
    pub fn parse(name: &str) -> Option<HookName<'_>> {
        HOOKS.iter().find_map(|&(signature, _)| {
            let stem = hook_stem(signature);
            let subject = name.strip_prefix(stem).filter(|subject| subject.is_empty() != stem.ends_with('_'))?;
            Some(HookName { signature, stem, subject })
        })
    }

    pub fn accepts(&self, parameters: usize) -> bool {
        let expected = if self.signature.ends_with("()") { 0 } else { self.signature.split(',').count() };
        parameters == expected || self.stem == "on_" && parameters == 0
    }
}

type Hook = Option<Rc<Function>>;

pub struct State {
    pub name: Name,
    pub run: Hook,
    pub enter: Hook,
    pub exit: Hook,
}

#[derive(Default)]
pub struct Hooks {
    pub create: Hook,
    pub step: Hook,
    pub touch: Hook,
    pub bumped: Hook,
    pub crushed: Hook,
    pub fell: Hook,
    pub destroyed: Hook,
    pub draw: Hook,
    pub draw_hud: Hook,
    pub while_paused: Hook,
    pub level_started: Hook,
    pub states: Vec<State>,
    /// By the other's kind.
    pub touches: Vec<(Name, Rc<Function>)>,
    pub messages: Vec<(Name, Rc<Function>)>,
}

impl Hooks {
    pub(super) fn find(functions: &[Rc<Function>]) -> Hooks {
        let mut hooks = Hooks::default();
        for function in functions {
            let Some(name) = HookName::parse(&function.name).filter(|name| name.accepts(function.parameters.len()))
            else {
                continue;
            };
            let (subject, hook) = (Name::new(name.subject), Some(function.clone()));
            match name.stem {
                "create" => hooks.create = hook,
                "step" => hooks.step = hook,
                "touch" => hooks.touch = hook,
                "bumped" => hooks.bumped = hook,
                "crushed" => hooks.crushed = hook,
                "fell" => hooks.fell = hook,
                "destroyed" => hooks.destroyed = hook,
                "draw" => hooks.draw = hook,
                "draw_hud" => hooks.draw_hud = hook,
                "while_paused" => hooks.while_paused = hook,
                "level_started" => hooks.level_started = hook,
                "state_" => hooks.declare_state(subject).run = hook,
                "enter_" => hooks.declare_state(subject).enter = hook,
                "exit_" => hooks.declare_state(subject).exit = hook,
                "touch_" => hooks.touches.push((subject, function.clone())),
                _ => hooks.messages.push((subject, function.clone())),
            }
        }
        // An `exit_` hook alone is more likely left behind by a rename than a state.
        hooks.states.retain(|state| state.run.is_some() || state.enter.is_some());
        hooks
    }

    fn declare_state(&mut self, name: Name) -> &mut State {
        let index = self.states.iter().position(|state| state.name == name).unwrap_or_else(|| {
            self.states.push(State { name, run: None, enter: None, exit: None });
            self.states.len() - 1
        });
        &mut self.states[index]
    }

    #[inline]
    pub fn state(&self, name: Name) -> Option<&State> {
        self.states.iter().find(|state| state.name == name)
    }

    pub fn state_names(&self) -> impl Iterator<Item = Name> {
        self.states.iter().map(|state| state.name)
    }
}
