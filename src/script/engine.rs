//! Puts a host together: the language, the API and the shortcuts.

use std::rc::{Rc, Weak};

use rhai::{Dynamic, Engine};

use super::api;
use super::budget::{Backstop, Budget};
use super::host::Host;
use super::internals::{free_reserved_word, register_shortcuts, resolve_variables};
use super::language::{limited_engine, make_safe, to_script_error};

pub fn new_host(backstop: Box<dyn Backstop>) -> Rc<Host> {
    let budget = Rc::new(Budget::new(backstop));
    Rc::new_cyclic(|host| Host::new(game_engine(host, &budget), budget))
}

fn game_engine(host: &Weak<Host>, budget: &Rc<Budget>) -> Engine {
    let mut engine = limited_engine();
    make_safe(&mut engine);
    free_reserved_word(&mut engine, "spawn");
    api::register(&mut engine, host);
    register_shortcuts(&mut engine, host.clone());

    let counted = budget.clone();
    engine.on_progress(move |_| (!counted.may_continue()).then_some(Dynamic::UNIT));
    let printer = host.clone();
    let print = move |text: &str| printer.upgrade().into_iter().for_each(|host| host.effects_mut().print(text));
    engine.on_print(print.clone()).on_debug(move |text, _, _| print(text));
    let (host, budget) = (host.clone(), budget.clone());
    resolve_variables(&mut engine, move |name, file| {
        if budget.is_exceeded() {
            return Err(to_script_error(budget.error()));
        }
        Ok(name.and_then(|name| Some(host.upgrade()?.program().constants.get(name, file)?.to_dynamic())))
    });
    engine
}
