//! Checks the use of fields. Assigning makes one, so a misspelt name is otherwise silent.

use rhai::Position;
use rustc_hash::FxHashSet;

use super::checker::Checker;
use crate::files::{Diagnostic, did_you_mean};
use crate::script::api::{self, BUILT_IN_FIELDS};
use crate::script::{HookName, Receiver, check_name};

/// What other engines call things, each with what to write here.
const FIELDS_ELSEWHERE: [(&str, &str); 15] = [
    ("alpha opacity image_alpha", "fade it with its colour: `this.color = \"#ffffff80\";`"),
    (
        "image_xscale xscale scale_x",
        "`this.facing = -1;` mirrors it, and `draw_self(#{ scale_x: 2 })` in draw() stretches it",
    ),
    ("image_yscale yscale scale_y scale", "stretch it in draw(): `draw_self(#{ scale_x: 2, scale_y: 2 })`"),
    ("solid is_solid", "write `this.body = \"solid\";`"),
    ("oneway one_way jumpthrough", "write `this.body = \"jumpthrough\";`"),
    ("hspeed hsp vx vel_x velocity_x", "write `this.xvel`, and call `move_and_collide()`"),
    ("vspeed vsp vy vel_y velocity_y", "write `this.yvel`, and call `move_and_collide()`"),
    ("gravity", "nothing falls by itself: add to `this.yvel` in step(), and call `move_and_collide()`"),
    ("image_angle rotation", "write `this.angle`"),
    ("image_index", "write `this.frame`"),
    ("image_speed", "write `this.sprite_speed`"),
    ("sprite_index texture", "write `this.sprite`"),
    ("image_blend tint modulate", "write `this.color`"),
    ("flip_h flip_x", "write `this.facing = -1;`"),
    ("z_index", "write `this.depth`; higher is further back"),
];

pub fn check_fields(checker: &mut Checker) {
    let everywhere = checker.everywhere;
    let mut seen = FxHashSet::default();
    let fields = checker.script.outlines().flat_map(|outline| &outline.fields);
    for field in fields.filter(|field| field.receiver == Receiver::This) {
        let name = field.name.as_str();
        let built_in = || BUILT_IN_FIELDS.iter().map(|field| field.name);
        let written = || checker.related().flat_map(|index| index.fields_written.iter().copied());
        let similar =
            || did_you_mean(name, built_in().chain(written().filter(|name| everywhere.fields_read.contains(name))));
        let is_written = || checker.related().any(|index| index.fields_written.contains(name));
        let mistake = match (api::built_in_field(name), &field.assigned) {
            _ if !checker.has_room() => return,
            (Some(built_in), Some(_)) if built_in.set.is_none() => Some(built_in.read_only_error()),
            (Some(built_in), Some(value)) => {
                checker.text_of(value).and_then(|text| check_name(built_in.of_type, &text, checker.program).err())
            }
            (Some(_), None) => None,
            _ if !seen.insert(name) => None,
            _ if !is_written()
                && !everywhere.fields_written_on_others.contains(name)
                && !may_be_a_maps_key(checker, name, field.position) =>
            {
                let as_function =
                    api::functions_named(name).next().map(|_| format!("it is a function: write `{name}()`"));
                let help = as_function.or_else(|| did_you_mean(name, built_in().chain(written())));
                let warning = Diagnostic::warning(format!("the field `{name}` is read, but never set"));
                Some(warning.help(format!("give it a starting value in create(): `this.{name} = 0;`")).maybe_help(help))
            }
            _ if !everywhere.fields_read.contains(name) => similar()
                .or_else(|| {
                    advice_from_elsewhere(name).filter(|_| !checker.is_written_anywhere(&format!("[\"{name}\"]")))
                })
                .map(|help| Diagnostic::warning(format!("the field `{name}` is set, but never read")).help(help)),
            _ => None,
        };
        if let Some(mistake) = mistake {
            checker.report(field.position, mistake);
        }
    }
}

/// Whether `this.name` is in a helper, which may be called on a map, and some map has that key.
fn may_be_a_maps_key(checker: &Checker, name: &str, position: Position) -> bool {
    let function = checker.script.functions.iter().rfind(|function| function.position <= position);
    function.is_some_and(|function| HookName::parse(&function.name).is_none())
        && checker.everywhere.map_keys.contains(name)
}

fn advice_from_elsewhere(name: &str) -> Option<String> {
    let known = FIELDS_ELSEWHERE.iter().find(|(names, _)| names.split(' ').any(|other| other == name));
    known.map(|(_, advice)| (*advice).to_owned())
}
