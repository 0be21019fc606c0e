//! Tiled's custom properties as a level's props.

use std::collections::{BTreeMap, HashMap};

use ::tiled::{Color, Properties, PropertyValue};

use crate::assets::Prop;

/// Whether a property of that name, in any letter case, is `true` as a bool or as text.
pub fn is_true(properties: &Properties, name: &str) -> bool {
    properties.iter().filter(|(other, _)| other.eq_ignore_ascii_case(name)).any(|(_, value)| match value {
        PropertyValue::BoolValue(truth) => *truth,
        PropertyValue::StringValue(text) => text.trim().eq_ignore_ascii_case("true"),
        _ => false,
    })
}

/// In order of name. Later sets override earlier ones, in any letter case. `entities` gives the
/// placement of each object id.
pub fn convert<'a>(
    sets: impl IntoIterator<Item = &'a Properties>,
    entities: &HashMap<u32, usize>,
) -> Vec<(String, Prop)> {
    let mut props = BTreeMap::new();
    for set in sets {
        // Sorted, so that `Speed` beside `speed` gives the same result on every run.
        for (name, value) in set.iter().collect::<BTreeMap<_, _>>() {
            props.insert(name.to_lowercase(), (name.clone(), convert_value(value, entities)));
        }
    }
    props.into_values().collect()
}

fn convert_value(value: &PropertyValue, entities: &HashMap<u32, usize>) -> Prop {
    match value {
        PropertyValue::BoolValue(truth) => Prop::Bool(*truth),
        PropertyValue::IntValue(whole) => Prop::Whole((*whole).into()),
        // By way of its digits, so that 0.1 is the 0.1 of a script and not 0.10000000149.
        PropertyValue::FloatValue(decimal) => match decimal.to_string().parse::<f64>() {
            Ok(decimal) if decimal.is_finite() => Prop::Decimal(decimal),
            _ => Prop::Nothing,
        },
        PropertyValue::ColorValue(Color { red, green, blue, alpha }) => {
            Prop::Text(format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}"))
        }
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => Prop::Text(text.clone()),
        PropertyValue::ObjectValue(id) => entities.get(id).map_or(Prop::Nothing, |&index| Prop::Entity(index)),
        PropertyValue::ListValue(items) => Prop::List(items.iter().map(|item| convert_value(item, entities)).collect()),
        PropertyValue::ClassValue { properties, .. } => Prop::Map(convert([properties], entities)),
    }
}
