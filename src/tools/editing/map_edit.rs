//! What a gesture does to the text of a Tiled map.

use super::gesture::Gesture;
use super::numbers::{move_point, points_in};
use crate::assets::{Target, WrittenObject};
use crate::files::{Diagnostic, Source, Splice};
use crate::script::Outcome;

pub fn edit_map(source: &Source, gesture: &Gesture) -> Outcome<Vec<Splice>> {
    let elsewhere =
        |what: &str| Diagnostic::error(format!("{what} is not written in this object, so change it in Tiled"));
    match *gesture {
        Gesture::Move(Target::Object(id), (dx, dy)) => {
            let position = WrittenObject::find(source, id)?.position.ok_or_else(|| elsewhere("its place"))?;
            Ok(move_point(&source.text, &position, (dx.into(), dy.into())))
        }
        Gesture::MovePoint(Target::Object(id), index, (dx, dy)) => {
            let object = WrittenObject::find(source, id)?;
            let points = object.points.map(|span| points_in(source, span)).unwrap_or_default();
            // Its points turn with it.
            let ((sin, cos), dx, dy) = (object.rotation.to_radians().sin_cos(), f64::from(dx), f64::from(dy));
            let point = points.get(index).ok_or_else(|| elsewhere("that point"))?;
            Ok(move_point(&source.text, point, (dx * cos + dy * sin, dy * cos - dx * sin)))
        }
        Gesture::Set(Target::Object(id), ref values) => {
            let object = WrittenObject::find(source, id)?;
            let splice = |(name, value): &(String, String)| {
                let own = object.properties.iter().find(|(other, ..)| other.eq_ignore_ascii_case(name));
                let (_, span, is_whole) = own.ok_or_else(|| elsewhere(&format!("`{name}`")))?;
                let rounded =
                    value.parse().ok().filter(|_| *is_whole).map(|number: f64| (number.round() as i64).to_string());
                Ok((span.clone(), rounded.unwrap_or(value.clone())))
            };
            values.iter().map(splice).collect()
        }
        _ => Err(Diagnostic::error("a map's tiles are Tiled's to paint")),
    }
}
