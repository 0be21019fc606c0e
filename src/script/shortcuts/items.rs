//! The uses of an array or a map that touch one item, and so should cost the same at any size.

use rhai::Dynamic;

use crate::script::compiled::Outcome;
use crate::script::explain::too_large;
use crate::script::host::Host;
use crate::script::internals::{Chain, Link};
use crate::world::{Edit, MAX_ITEMS, Stored, array_index};

pub const QUICK_METHODS: [&str; 9] = ["len", "is_empty", "contains", "get", "set", "push", "append", "pop", "remove"];

/// An array or a map, with its number of items.
#[derive(Clone, Copy)]
pub enum Collection {
    Array(usize),
    Map(usize),
}

pub enum Quick<'a> {
    Answer(Dynamic),
    Contains(&'a Dynamic),
    /// The item, or `()`.
    Get(&'a Dynamic),
    Edit(Edit<'a, &'a Dynamic>),
    /// All the items of that array.
    AppendAll(&'a Dynamic),
}

impl Collection {
    pub fn of(value: &Dynamic) -> Option<Collection> {
        let array = value.as_array_ref().map(|array| Collection::Array(array.len()));
        array.or_else(|_| value.as_map_ref().map(|map| Collection::Map(map.len()))).ok()
    }

    pub fn of_stored(value: &Stored) -> Option<Collection> {
        match value {
            Stored::Plain(_) => None,
            Stored::Array(array) => Some(Collection::Array(array.0.len())),
            Stored::Map(map) => Some(Collection::Map(map.0.size())),
        }
    }

    /// What is left of `chain` from link `at` on does to it, if that is quick.
    pub fn quick<'a>(self, host: &Host, chain: &'a Chain, at: usize, inputs: &'a [Dynamic]) -> Option<Quick<'a>> {
        use Collection::{Array, Map};
        let (name, arguments) = match (&chain.links[at..], chain.assigns) {
            ([], Some("+=")) => (if inputs[0].is_array() { "append" } else { "push" }, &inputs[..1]),
            ([Link::Index(key)], Some("=")) => return self.set(&inputs[*key], &inputs[0]),
            ([Link::Property(key)], Some("=")) => return self.set(key, &inputs[0]),
            ([Link::Property(name)], None) => {
                let is_length = *name.as_immutable_string_ref().ok()? == "len";
                return if let (Array(length), true) = (self, is_length) {
                    Some(Quick::Answer((length as i64).into()))
                } else {
                    None
                };
            }
            ([Link::Method(name, arguments)], None) if !host.program().shadowed_methods.contains(name) => {
                (name.as_str(), &inputs[arguments.clone()])
            }
            _ => return None,
        };
        Some(match (self, name, arguments) {
            (Array(length) | Map(length), "len", []) => Quick::Answer((length as i64).into()),
            (Array(length) | Map(length), "is_empty", []) => Quick::Answer((length == 0).into()),
            (Map(_), "contains", [key]) if key.is_string() => Quick::Contains(key),
            (_, "get", [key]) if self.may_hold(key) => Quick::Get(key),
            (_, "set", [key, value]) => self.set(key, value)?,
            (Array(_), "push", [item]) => Quick::Edit(Edit::Append(vec![item])),
            (Array(_), "append", [items]) if items.is_array() => Quick::AppendAll(items),
            (Array(_), "pop", []) => Quick::Edit(Edit::Pop),
            (Map(_), "remove", [key]) if key.is_string() => Quick::Edit(Edit::Remove(key)),
            _ => return None,
        })
    }

    fn may_hold(self, key: &Dynamic) -> bool {
        match self {
            Collection::Array(length) => array_index(key, length).is_some(),
            Collection::Map(_) => key.is_string(),
        }
    }

    fn set<'a>(self, key: &'a Dynamic, value: &'a Dynamic) -> Option<Quick<'a>> {
        self.may_hold(key).then_some(Quick::Edit(Edit::Set(key, value)))
    }
}

/// Gives `visit` the item under `key`, if the variable's value has one.
#[inline]
pub fn with_item<T>(value: &mut Dynamic, key: &Dynamic, visit: impl FnOnce(&mut Dynamic) -> T) -> Option<T> {
    if value.is_array() {
        let mut array = value.as_array_mut().ok()?;
        let index = array_index(key, array.len())?;
        Some(visit(&mut array[index]))
    } else {
        value.as_map_mut().ok()?.get_mut(key.as_immutable_string_ref().ok()?.as_str()).map(visit)
    }
}

/// Does it to a variable's value, which is Rhai's own array or map.
pub fn apply_to_variable(host: &Host, value: &mut Dynamic, quick: Quick) -> Outcome<Dynamic> {
    let text = |key: &Dynamic| key.clone().into_immutable_string().unwrap_or_default();
    let added: &[Dynamic] = match quick {
        Quick::Answer(answer) => return Ok(answer),
        Quick::Contains(key) => return Ok(with_item(value, key, |_| ()).is_some().into()),
        Quick::Get(key) => return Ok(with_item(value, key, |item| item.clone()).unwrap_or_default()),
        Quick::Edit(Edit::Pop) => {
            return Ok(value.as_array_mut().ok().and_then(|mut array| array.pop()).unwrap_or_default());
        }
        Quick::Edit(Edit::Remove(key)) => {
            return Ok(value.as_map_mut().ok().and_then(|mut map| map.remove(text(key).as_str())).unwrap_or_default());
        }
        Quick::Edit(Edit::Set(key, item)) => {
            if with_item(value, key, |old| *old = item.clone()).is_some() {
                return Ok(Dynamic::UNIT);
            }
            value.as_map_mut().iter_mut().for_each(|map| _ = map.insert(text(key).into(), item.clone()));
            std::slice::from_ref(item)
        }
        Quick::Edit(Edit::Append(items)) => {
            value.as_array_mut().iter_mut().for_each(|array| array.push(items[0].clone()));
            std::slice::from_ref(items[0])
        }
        Quick::AppendAll(items) => {
            let more = items.clone().into_array().unwrap_or_default();
            value.as_array_mut().iter_mut().for_each(|array| array.extend_from_slice(&more));
            return check_growth(host, value, &more);
        }
    };
    check_growth(host, value, added)
}

/// The outer length is checked each time. What is inside is counted only as that doubles, and paid for meanwhile.
fn check_growth(host: &Host, value: &Dynamic, added: &[Dynamic]) -> Outcome<Dynamic> {
    let (Some(Collection::Array(length) | Collection::Map(length)), false) = (Collection::of(value), added.is_empty())
    else {
        return Ok(Dynamic::UNIT);
    };
    let has_doubled = length.checked_ilog2() != (length - added.len()).checked_ilog2();
    if length > MAX_ITEMS {
        return Err(too_large(false));
    } else if has_doubled && let Err(error) = host.engine().ensure_data_size_within_limits(value) {
        return Err(too_large(error.to_string().contains("string")));
    }
    host.spend(added.iter().map(items_inside).sum()).map(Dynamic::from)
}

fn items_inside(value: &Dynamic) -> u64 {
    if let Ok(array) = value.as_array_ref() {
        array.iter().map(|item| 1 + items_inside(item)).sum()
    } else if let Ok(map) = value.as_map_ref() {
        map.values().map(|item| 1 + items_inside(item)).sum()
    } else {
        0
    }
}
