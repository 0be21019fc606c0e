//! Works out the constants at a script's top level.

use rhai::{Dynamic, ImmutableString, Position};

use super::compiled::{Outcome, Script};
use super::explain::advise;
use super::host::Host;
use super::internals::TopLevel;
use crate::world::Stored;

pub struct Constant {
    pub name: ImmutableString,
    pub value: Stored,
    /// Of its name.
    pub position: Position,
}

pub fn evaluate_constants(host: &Host, script: &Script) -> Outcome<Vec<Constant>> {
    let mut runner = host.new_runner(script, &[]);
    let mut constants = Vec::new();
    for statement in &script.top_level {
        let refuse = |message: String, help: &str, position| script.locate(advise(message, help), position);
        let (name, position, code) = match statement {
            TopLevel::Constant(name, position, code) => (name, *position, code),
            TopLevel::Let(name, start) => {
                let help = format!(
                    "write `const {name}`; a value that changes is a field, set in create(): `this.{name} = ...`"
                );
                return Err(refuse("functions cannot see a `let` outside them".to_owned(), &help, *start));
            }
            TopLevel::Other(start) => {
                let help = "outside functions, write only `const name = value;`; other code goes in a hook, such as `fn create() { ... }`";
                return Err(refuse("this code is outside any function".to_owned(), help, *start));
            }
        };
        if runner.scope.contains(name) {
            return Err(refuse(
                format!("the constant `{name}` is declared twice"),
                "delete or rename one of them",
                position,
            ));
        }
        let result: Dynamic = host.evaluate(script, &mut runner, code)?;
        let value = Stored::new(&result, 0).map_err(|what| {
            let help = "use finite numbers, bools, strings, arrays and maps";
            refuse(format!("the constant `{name}` cannot be {what}"), help, position)
        })?;
        host.admit(value.size()).map_err(|error| script.locate(error, position))?;
        runner.scope.push_constant_dynamic(name.clone(), result);
        constants.push(Constant { name: name.clone(), value, position });
    }
    Ok(constants)
}
