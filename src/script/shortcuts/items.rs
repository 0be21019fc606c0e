//! One item of an array or a map, whether that is Rhai's own, in a variable, or [`Stored`].

use rhai::Dynamic;

use crate::script::compiled::Outcome;
use crate::script::host::Host;
use crate::world::{Edit, Size, Stored, array_index};

/// An item of this many parts is worth measuring the whole array or map for.
const LARGE_ITEM: usize = 1000;

/// An array or a map, with its number of items.
#[derive(Clone, Copy)]
pub enum Collection {
    Array(usize),
    Map(usize),
}

/// A value that a chain can read its way into.
pub trait Nested {
    fn collection(&self) -> Option<Collection>;
    /// Gives `visit` the item under `key`, if there is one.
    fn with_item<T>(&self, key: &Dynamic, visit: impl FnOnce(&Self) -> T) -> Option<T>;
    /// `None` only for an array or a map.
    fn plain(&self) -> Option<&Dynamic>;
    fn copy(&self) -> Dynamic;
}

impl Nested for Dynamic {
    fn collection(&self) -> Option<Collection> {
        let array = self.as_array_ref().map(|array| Collection::Array(array.len()));
        array.or_else(|_| self.as_map_ref().map(|map| Collection::Map(map.len()))).ok()
    }

    #[inline]
    fn with_item<T>(&self, key: &Dynamic, visit: impl FnOnce(&Dynamic) -> T) -> Option<T> {
        if self.is_array() {
            let array = self.as_array_ref().ok()?;
            Some(visit(&array[array_index(key, array.len())?]))
        } else {
            self.as_map_ref().ok()?.get(key.as_immutable_string_ref().ok()?.as_str()).map(visit)
        }
    }

    #[inline]
    fn plain(&self) -> Option<&Dynamic> {
        Some(self)
    }

    #[inline]
    fn copy(&self) -> Dynamic {
        self.clone()
    }
}

impl Nested for Stored {
    fn collection(&self) -> Option<Collection> {
        match self {
            Stored::Plain(_) => None,
            Stored::Array(array) => Some(Collection::Array(array.0.len())),
            Stored::Map(map) => Some(Collection::Map(map.0.size())),
        }
    }

    #[inline]
    fn with_item<T>(&self, key: &Dynamic, visit: impl FnOnce(&Stored) -> T) -> Option<T> {
        self.item(key).map(visit)
    }

    #[inline]
    fn plain(&self) -> Option<&Dynamic> {
        if let Stored::Plain(value) = self { Some(value) } else { None }
    }

    #[inline]
    fn copy(&self) -> Dynamic {
        self.to_dynamic()
    }
}

pub fn with_item_mut<T>(value: &mut Dynamic, key: &Dynamic, visit: impl FnOnce(&mut Dynamic) -> T) -> Option<T> {
    if value.is_array() {
        let mut array = value.as_array_mut().ok()?;
        let index = array_index(key, array.len())?;
        Some(visit(&mut array[index]))
    } else {
        value.as_map_mut().ok()?.get_mut(key.as_immutable_string_ref().ok()?.as_str()).map(visit)
    }
}

/// Changes one of Rhai's own values, and gives any item taken out of it.
///
/// Rhai would count the whole array or map after each change. Here what goes in is always measured, and paid for,
/// but the whole only when its length doubles or a large item goes in.
pub fn edit_variable(host: &Host, value: &mut Dynamic, edit: Edit<Dynamic>) -> Outcome<Dynamic> {
    let text = |key: &Dynamic| key.clone().into_immutable_string().unwrap_or_default();
    let (added, count) = match edit {
        Edit::Pop => return Ok(value.as_array_mut().ok().and_then(|mut array| array.pop()).unwrap_or_default()),
        Edit::Remove(key) => {
            return Ok(value.as_map_mut().ok().and_then(|mut map| map.remove(text(key).as_str())).unwrap_or_default());
        }
        Edit::Replace(new) => {
            let (size, old) = (Size::of(&new), std::mem::replace(value, new));
            size.check()?;
            return host.spend(size.items().saturating_sub(Size::of(&old).items()) as u64).map(Dynamic::from);
        }
        Edit::Set(key, item) if value.with_item(key, |_| ()).is_some() => {
            return with_item_mut(value, key, |old| edit_variable(host, old, Edit::Replace(item)))
                .expect("it is there");
        }
        Edit::Set(key, item) => {
            let added = Size::of(&item);
            _ = value.as_map_mut().map(|mut map| map.insert(text(key).into(), item));
            (added, 1)
        }
        Edit::Append(items) => {
            let added = (items.iter().map(Size::of).sum(), items.len());
            _ = value.as_array_mut().map(|mut array| array.extend(items));
            added
        }
    };
    let (Collection::Array(length) | Collection::Map(length)) = value.collection().unwrap_or(Collection::Array(count));
    let has_doubled = length.checked_ilog2() != (length - count).checked_ilog2();
    let at_least = Size { array_items: length, ..Size::default() };
    if has_doubled || added.items() >= LARGE_ITEM { Size::of(value) } else { at_least }.check()?;
    host.spend(added.items() as u64).map(Dynamic::from)
}
