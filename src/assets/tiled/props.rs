//! Tiled's custom properties, and the props that a level makes of them.

use std::collections::{BTreeMap, HashMap};

use super::element::Element;
use crate::assets::level::Prop;

/// In order of lower-case name, and no name twice.
pub type Properties = Vec<(String, Property)>;

#[derive(Clone)]
pub enum Property {
    Plain(Prop),
    /// An object's id.
    Object(u32),
    List(Vec<Property>),
    Class(Properties),
}

/// Those of `owner`, on top of those that it inherits.
pub fn read_properties(owner: &Element, inherited: Properties) -> Properties {
    let own = owner.all("properties").flat_map(|properties| properties.all("property"));
    // In order of name, so that of `Speed` and `speed` on one owner, the lower-case one wins.
    let own: BTreeMap<_, _> =
        own.map(|property| (property.get("name").unwrap_or_default().to_owned(), read_value(property))).collect();
    let by_name: BTreeMap<_, _> =
        inherited.into_iter().chain(own).map(|property| (property.0.to_ascii_lowercase(), property)).collect();
    by_name.into_values().collect()
}

/// As in Tiled, a value that does not fit its type is no error.
fn read_value(property: &Element) -> Property {
    let text = property.get("value").unwrap_or(&property.text);
    Property::Plain(match property.get("type").unwrap_or_default() {
        "class" => return Property::Class(read_properties(property, Vec::new())),
        "list" => return Property::List(property.all("item").map(read_value).collect()),
        "object" => return Property::Object(text.parse().unwrap_or(0)),
        "bool" => Prop::Bool(text == "1" || text.eq_ignore_ascii_case("true")),
        "int" if let Ok(whole) = text.parse() => Prop::Whole(whole),
        "int" | "float" => decimal(text).map_or(Prop::Nothing, Prop::Decimal),
        "color" if let Some([red, green, blue, alpha]) = property.color("value") => {
            Prop::Text(format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}"))
        }
        _ => Prop::Text(text.to_owned()),
    })
}

/// To the digits of single precision, so that 0.10000000149 is the 0.1 of a script.
fn decimal(text: &str) -> Option<f64> {
    let single = text.parse::<f32>().ok().filter(|single| single.is_finite())?;
    single.to_string().parse().ok()
}

/// Whether a property of that lower-case name, in any letter case, is `true` as a bool or as text.
pub fn is_true(properties: &Properties, name: &str) -> bool {
    let order = |(other, _): &(String, _)| other.bytes().map(|byte| byte.to_ascii_lowercase()).cmp(name.bytes());
    properties.binary_search_by(order).is_ok_and(|index| match &properties[index].1 {
        Property::Plain(Prop::Bool(truth)) => *truth,
        Property::Plain(Prop::Text(text)) => text.trim().eq_ignore_ascii_case("true"),
        _ => false,
    })
}

/// In order of name. Later sets override earlier ones, in any letter case. `entities` gives the
/// placement of each object id.
pub fn to_props<'a>(
    sets: impl IntoIterator<Item = &'a Properties>,
    entities: &HashMap<u32, usize>,
) -> Vec<(String, Prop)> {
    let mut props = BTreeMap::new();
    for (name, value) in sets.into_iter().flatten() {
        props.insert(name.to_lowercase(), (name.clone(), to_prop(value, entities)));
    }
    props.into_values().collect()
}

fn to_prop(value: &Property, entities: &HashMap<u32, usize>) -> Prop {
    match value {
        Property::Plain(prop) => prop.clone(),
        Property::Object(id) => entities.get(id).map_or(Prop::Nothing, |&index| Prop::Entity(index)),
        Property::List(items) => Prop::List(items.iter().map(|item| to_prop(item, entities)).collect()),
        Property::Class(members) => Prop::Map(to_props([members], entities)),
    }
}
