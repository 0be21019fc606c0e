//! What can be dragged or slid of the placement that is selected: its numbers, and the points of its path.

use std::rc::Rc;

use super::constants::{ConstantId, literal_of, with_its_libraries};
use super::sliders::{Slider, Tunable};
use crate::assets::{Placement, Prop, Target};
use crate::script::{Operand, Program};
use crate::sim::Moment;
use crate::tools::editing::gesture::Gesture;
use crate::tools::live::session::Session;

pub struct Selected {
    pub target: Target,
    pub foot: (i32, i32),
    /// How many placements have its legend line.
    pub sharers: usize,
    /// Its numeric properties. In a text level they include those that its script asks for, at their defaults.
    pub numbers: Vec<Tunable>,
    /// In order along its way.
    pub handles: Vec<Handle>,
}

#[derive(Clone, Copy)]
pub struct Handle {
    /// In the level's pixels.
    pub at: (i32, i32),
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
    /// Its index in the `path`.
    Point(usize),
    /// The end of `dx` and `dy`.
    End,
    /// The end of a `path` that the script asks for, and the level has yet to give.
    NewPath,
}

impl Selected {
    /// That of the selected entity, or else of the player.
    pub fn of(session: &Session) -> Option<Selected> {
        let Moment { world, content } = session.shown()?;
        let placed = world.entity(session.selected().or(world.player())?).birth.placed.as_ref()?;
        let level = Some(&placed.level).filter(|level| Rc::ptr_eq(level, &world.level))?;
        let (target, placement) = (level.target_of(placed.index)?, &level.placements[placed.index]);
        let is_text = level.first_row.is_some();
        let asked_for = props_asked_for(&content.program, &placement.kind);

        let mut numbers: Vec<Tunable> = Vec::new();
        let given = placement.props.iter().map(|(name, value)| (name.as_str(), value));
        for (name, value) in given.chain(asked_for.iter().filter(|_| is_text).map(|(name, value)| (*name, value))) {
            let is_its = |other: &str| other.eq_ignore_ascii_case(name);
            let first = placement.props.iter().find(|(other, _)| is_its(other)).map_or(value, |(_, given)| given);
            if let Some(number) = first.number().filter(|_| !numbers.iter().any(|other| is_its(&other.id.name))) {
                let has_decimals =
                    asked_for.iter().any(|(other, default)| is_its(other) && matches!(default, Prop::Decimal(_)));
                let id = ConstantId { path: level.path.to_string(), name: name.to_owned() };
                numbers.push(tunable(id, number, matches!(first, Prop::Whole(_)) && !has_decimals));
            }
        }
        let sharers =
            level.placements.iter().filter(|other| is_text && Rc::ptr_eq(&other.props, &placement.props)).count();
        let wants_a_path = is_text && asked_for.iter().any(|(name, _)| *name == "path");
        let handles = handles_of(placement, &numbers, wants_a_path);
        Some(Selected { target, foot: (placement.x, placement.y), sharers, numbers, handles })
    }

    /// What dragging a handle by that many pixels does.
    pub fn drag(&self, Handle { at, role }: Handle, by: (i32, i32)) -> Gesture {
        let ((x, y), to) = (self.foot, (at.0 + by.0, at.1 + by.1));
        let values = match role {
            Role::Point(index) => return Gesture::MovePoint(self.target, index, by),
            _ if by == (0, 0) => Vec::new(),
            Role::NewPath => vec![("path".to_owned(), format!("[[{x},{y}],[{},{}]]", to.0, to.1))],
            Role::End => {
                let moves = [("dx", to.0 - x, by.0), ("dy", to.1 - y, by.1)].into_iter();
                let has = |name: &str| self.numbers.iter().any(|number| number.id.name.eq_ignore_ascii_case(name));
                moves
                    .filter(|&(name, _, by)| by != 0 && has(name))
                    .map(|(name, to, _)| (name.to_owned(), to.to_string()))
                    .collect()
            }
        };
        Gesture::Set(self.target, values)
    }
}

/// The names that a kind's script gives to `prop`, each with its default if that is a known number.
fn props_asked_for<'a>(program: &'a Program, kind: &str) -> Vec<(&'a str, Prop)> {
    let mut found = Vec::new();
    for script in program.kind_named(kind).map(|kind| with_its_libraries(&kind.script, program)).unwrap_or_default() {
        for call in script.outlines().flat_map(|outline| &outline.calls).filter(|call| call.name == "prop") {
            let [Operand::Text(name, _), default] = &call.arguments[..] else { continue };
            let (default, _) = program.value_of(default, script).unwrap_or_default();
            let number = default.as_int().map(Prop::Whole).or(default.as_float().map(Prop::Decimal));
            found.push((name.as_str(), number.unwrap_or(Prop::Nothing)));
        }
    }
    found
}

fn tunable(id: ConstantId, value: f64, is_whole: bool) -> Tunable {
    /// In pixels: the least that the slider of a `dx` or `dy` reaches, each way.
    const LEAST_REACH: f64 = 100.0;
    let slider = if ["dx", "dy"].contains(&id.name.as_str()) {
        let high = Slider::around(value.abs().max(LEAST_REACH), is_whole).high;
        Slider { low: -high, high, is_whole }
    } else {
        Slider::around(value, is_whole)
    };
    let (shown, label) = (literal_of(value, is_whole), "A property, in the level's file.".to_owned());
    Tunable { id, label, original: shown.clone(), shown, value, slider: Some(slider) }
}

fn handles_of(placement: &Placement, numbers: &[Tunable], wants_a_path: bool) -> Vec<Handle> {
    let number =
        |name: &str| numbers.iter().find(|number| number.id.name.eq_ignore_ascii_case(name)).map(|it| it.value as i32);
    let from_foot = |(dx, dy): (i32, i32)| (placement.x.saturating_add(dx), placement.y.saturating_add(dy));
    match (placement.props.iter().find(|(name, _)| name.eq_ignore_ascii_case("path")), number("dx"), number("dy")) {
        (Some((_, Prop::List(points))), ..) => {
            let points: Vec<_> = points.iter().map_while(Prop::point).collect();
            let place = |point| if points[0] == (0, 0) { from_foot(point) } else { point };
            (0..).zip(&points).map(|(index, &point)| Handle { at: place(point), role: Role::Point(index) }).collect()
        }
        (_, None, None) => Vec::from_iter(wants_a_path.then(|| Handle { at: from_foot((0, 0)), role: Role::NewPath })),
        (_, dx, dy) => vec![Handle { at: from_foot((dx.unwrap_or(0), dy.unwrap_or(0))), role: Role::End }],
    }
}
