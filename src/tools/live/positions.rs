//! Moves the positions that an entity keeps in its fields, such as a checkpoint's, along with an edited level.
//!
//! A number is a position if its starting value follows the place where the entity is created.

use rhai::Dynamic;

use super::level_edit::LevelEdit;
use crate::world::{Entity, FieldName, Stored, number_of};

/// In pixels: how far off `create()` is tried, to see which numbers follow. The two differ, to tell an x from a y.
pub const PROBE: (i32, i32) = (7, -5);

/// Each of `fields` has its name, what `create()` put in it, and what that puts in it when tried at the [`PROBE`].
pub fn move_positions(entity: &mut Entity, fields: &[(&FieldName, &Stored, &Stored)], edit: &LevelEdit) {
    let mut held = Vec::new();
    change_positions(entity, fields, &mut |axis, pixel| {
        held.push((axis, pixel));
        0
    });
    let followed = edit.moved.iter().find(|[(x, y), _]| held.contains(&(0, *x)) && held.contains(&(1, *y)));
    change_positions(entity, fields, &mut |axis, pixel| match followed.map(|feet| feet.map(<[i32; 2]>::from)) {
        Some([from, to]) if from[axis] == pixel => to[axis] - pixel,
        _ => <[i32; 2]>::from(edit.remap.offset_at((pixel, pixel)))[axis],
    });
}

/// Given an axis and a position along it, how far to move that.
type Offset<'a> = &'a mut dyn FnMut(usize, i32) -> i32;

fn change_positions(entity: &mut Entity, fields: &[(&FieldName, &Stored, &Stored)], offset: Offset) {
    for &(name, start, probed) in fields {
        if let Some(now) = entity.field(name).filter(|_| start != probed) {
            entity.set_field(name, changed(now, start, probed, offset));
        }
    }
}

fn changed(now: &Stored, start: &Stored, probed: &Stored, offset: Offset) -> Stored {
    let mut item = |key: Dynamic, now: &Stored| match (start.item(&key), probed.item(&key)) {
        (Some(start), Some(probed)) => changed(now, start, probed, offset),
        _ => now.clone(),
    };
    match (now, start, probed) {
        (Stored::Array(array), ..) => {
            Stored::array((0..).zip(&array.0).map(|(index, now)| item(Dynamic::from_int(index), now)).collect())
        }
        (Stored::Map(map), ..) => {
            Stored::map(map.0.iter().map(|(key, now)| (key.clone(), item((&**key).into(), now))).collect())
        }
        (Stored::Plain(value), Stored::Plain(start), Stored::Plain(probed))
            if let [Some(number), Some(start), Some(probed)] = [value, start, probed].map(number_of)
                && let Some(axis) =
                    [PROBE.0, PROBE.1].iter().position(|&by| (probed - start).round() == f64::from(by)) =>
        {
            let by = offset(axis, number.clamp(-1e8, 1e8).round() as i32);
            Stored::Plain(
                value.as_int().map_or((number + f64::from(by)).into(), |whole| whole.saturating_add(by.into()).into()),
            )
        }
        _ => now.clone(),
    }
}
