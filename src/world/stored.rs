//! A value at rest, in a field, a constant or the game's memory.
//!
//! Rhai's own arrays and maps are copied whole. These are trees whose copies share their branches,
//! so one item is as cheap to change in a large one as in a small one, even with snapshots about.

use std::fmt;
use std::iter::{Sum, once};
use std::ops::{Add, Sub};
use std::rc::Rc;

use rhai::Dynamic;
use rpds::{RedBlackTreeMap, Vector};

use super::value::{Handle, describe, handle_of, quoted, to_json};
use crate::files::{Diagnostic, Limit};

/// Of the arrays in one value, and likewise of its maps. Enough for `find_all`.
pub const ITEMS: Limit = Limit::new(50_000, "50,000 items");
pub const TEXT_BYTES: Limit = Limit::new(1 << 20, "1 MiB");
/// Bounds the recursion of everything that walks a stored value.
const NESTING: Limit = Limit::new(32, "32 deep");

#[derive(Clone)]
pub enum Stored {
    /// Anything but an array or a map.
    Plain(Dynamic),
    Array(Rc<(Vector<Stored>, Size)>),
    Map(Rc<(RedBlackTreeMap<Box<str>, Stored>, Size)>),
}

/// All that is inside a value, at any depth.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub array_items: usize,
    pub map_items: usize,
    pub text_bytes: usize,
}

/// A change to a value. If that is an array or a map, its other items are not touched.
pub enum Edit<'a, T> {
    /// Of the whole value.
    Replace(T),
    /// A map may gain the key; an array must have it.
    Set(&'a Dynamic, T),
    Append(Vec<T>),
    Pop,
    /// Of a map.
    Remove(&'a Dynamic),
}

/// The place in an array that `key` means. A negative one counts from the end.
#[inline]
pub fn array_index(key: &Dynamic, length: usize) -> Option<usize> {
    let index = key.as_int().ok()?;
    usize::try_from(if index < 0 { index + length as i64 } else { index }).ok().filter(|&index| index < length)
}

impl Stored {
    /// For a value that goes inside `depth` arrays or maps. The error names what cannot be kept.
    #[inline]
    pub fn new(value: &Dynamic, depth: usize) -> Result<Stored, Diagnostic> {
        match value.as_float() {
            Ok(decimal) if decimal.is_finite() => Ok(Stored::Plain(decimal.into())),
            _ if value.is_int() || value.is_bool() || value.is_string() => Ok(Stored::Plain(value.clone())),
            _ => Stored::new_unusual(value, depth),
        }
    }

    fn new_unusual(value: &Dynamic, depth: usize) -> Result<Stored, Diagnostic> {
        let inner = |item| Stored::new(item, depth + 1);
        if value.is_unit() || value.is_char() || value.is::<Handle>() {
            Ok(Stored::Plain(value.clone()))
        } else if depth >= NESTING.most && (value.is_array() || value.is_map()) {
            Err(NESTING.error("arrays or maps nested"))
        } else if let Some(array) = value.read_lock::<rhai::Array>().as_deref() {
            Ok(Stored::array(array.iter().map(inner).collect::<Result<_, _>>()?))
        } else if let Some(map) = value.read_lock::<rhai::Map>().as_deref() {
            let entry = |(key, item)| Ok((Box::from(AsRef::<str>::as_ref(key)), Stored::new(item, depth + 1)?));
            Ok(Stored::map(map.iter().map(entry).collect::<Result<_, Diagnostic>>()?))
        } else {
            let help = "only finite numbers, bools, strings, arrays, maps, entities and `()` can be kept; look for a division by zero";
            Err(Diagnostic::error(describe(value)).help(help))
        }
    }

    pub fn array(items: Vector<Stored>) -> Stored {
        let size = items.iter().map(Stored::size_in_array).sum();
        Stored::Array(Rc::new((items, size)))
    }

    pub fn map(items: RedBlackTreeMap<Box<str>, Stored>) -> Stored {
        let size = items.values().map(Stored::size_in_map).sum();
        Stored::Map(Rc::new((items, size)))
    }

    /// A copy for a script.
    #[inline]
    pub fn to_dynamic(&self) -> Dynamic {
        match self {
            Stored::Plain(value) => value.clone(),
            Stored::Array(array) => Dynamic::from_array(array.0.iter().map(Stored::to_dynamic).collect()),
            Stored::Map(map) => {
                Dynamic::from_map(map.0.iter().map(|(key, item)| ((&**key).into(), item.to_dynamic())).collect())
            }
        }
    }

    #[inline]
    pub fn into_dynamic(self) -> Dynamic {
        if let Stored::Plain(value) = self { value } else { self.to_dynamic() }
    }

    pub fn to_json(&self) -> serde_json::Value {
        to_json(&self.to_dynamic())
    }

    /// Equal in type and value, all the way down: `1` is not `1.0`.
    pub fn equals(&self, other: &Dynamic) -> bool {
        match self {
            Stored::Plain(value) if value.type_id() != other.type_id() => false,
            Stored::Plain(value) => match (value.as_float(), value.as_immutable_string_ref()) {
                (Ok(decimal), _) => other.as_float().is_ok_and(|other| other.to_bits() == decimal.to_bits()),
                (_, Ok(text)) => other.as_immutable_string_ref().is_ok_and(|other| *other == *text),
                _ => {
                    (value.as_int(), value.as_bool(), value.as_char(), handle_of(value))
                        == (other.as_int(), other.as_bool(), other.as_char(), handle_of(other))
                }
            },
            Stored::Array(array) => other.as_array_ref().is_ok_and(|other| {
                array.0.len() == other.len() && array.0.iter().zip(other.iter()).all(|(item, other)| item.equals(other))
            }),
            Stored::Map(map) => other.as_map_ref().is_ok_and(|other| {
                map.0.size() == other.len()
                    && map.0.iter().zip(other.iter()).all(|(a, b)| **a.0 == **b.0 && a.1.equals(b.1))
            }),
        }
    }

    #[inline]
    pub fn size(&self) -> Size {
        match self {
            Stored::Plain(value) => Size::of(value),
            Stored::Array(array) => array.1,
            Stored::Map(map) => map.1,
        }
    }

    fn size_in_array(&self) -> Size {
        self.size() + Size { array_items: 1, ..Size::default() }
    }

    fn size_in_map(&self) -> Size {
        self.size() + Size { map_items: 1, ..Size::default() }
    }

    #[inline]
    pub fn item(&self, key: &Dynamic) -> Option<&Stored> {
        match self {
            Stored::Plain(_) => None,
            Stored::Array(array) => array.0.get(array_index(key, array.0.len())?),
            Stored::Map(map) => map.0.get(key.as_immutable_string_ref().ok()?.as_str()),
        }
    }

    /// Changes the item that the keys of `path` lead to, and gives any item taken out of that.
    pub fn edit<'a>(&mut self, mut path: impl Iterator<Item = &'a Dynamic>, edit: Edit<Stored>) -> Option<Stored> {
        let Some(key) = path.next() else { return self.edit_here(edit) };
        let (item, size) = match self {
            Stored::Plain(_) => return None,
            Stored::Array(array) => {
                let (items, size) = Rc::make_mut(array);
                (items.get_mut(array_index(key, items.len())?)?, size)
            }
            Stored::Map(map) => {
                let (items, size) = Rc::make_mut(map);
                (items.get_mut(key.as_immutable_string_ref().ok()?.as_str())?, size)
            }
        };
        let others = *size - item.size();
        let taken = item.edit(path, edit);
        *size = others + item.size();
        taken
    }

    fn edit_here(&mut self, edit: Edit<Stored>) -> Option<Stored> {
        match (self, edit) {
            (old, Edit::Replace(new)) => {
                *old = new;
                None
            }
            (items, Edit::Set(key, new)) if items.item(key).is_some() => items.edit(once(key), Edit::Replace(new)),
            (Stored::Array(array), Edit::Append(more)) => {
                let (items, size) = Rc::make_mut(array);
                for item in more {
                    *size = *size + item.size_in_array();
                    items.push_back_mut(item);
                }
                None
            }
            (Stored::Array(array), Edit::Pop) => {
                let (items, size) = Rc::make_mut(array);
                let last = items.last()?.clone();
                items.drop_last_mut();
                *size = *size - last.size_in_array();
                Some(last)
            }
            (Stored::Map(map), Edit::Set(key, new)) => {
                let (items, size) = Rc::make_mut(map);
                let key = key.as_immutable_string_ref().ok()?;
                *size = *size + new.size_in_map();
                items.insert_mut(key.as_str().into(), new);
                None
            }
            (Stored::Map(map), Edit::Remove(key)) => {
                let (items, size) = Rc::make_mut(map);
                let key = key.as_immutable_string_ref().ok()?;
                let removed = items.get(key.as_str())?.clone();
                items.remove_mut(key.as_str());
                *size = *size - removed.size_in_map();
                Some(removed)
            }
            _ => None,
        }
    }

    /// Whether it holds an entity that passes `test`.
    pub fn any_handle(&self, test: &impl Fn(Handle) -> bool) -> bool {
        match self {
            Stored::Plain(value) => handle_of(value).is_some_and(test),
            Stored::Array(array) => array.0.iter().any(|item| item.any_handle(test)),
            Stored::Map(map) => map.0.values().any(|item| item.any_handle(test)),
        }
    }

    /// Swaps each entity in it for another, or for `()`.
    pub fn replace_handles(&mut self, replace: &impl Fn(Handle) -> Option<Handle>) {
        if !self.any_handle(&|handle| replace(handle) != Some(handle)) {
            return;
        }
        let replaced = |item: &Stored| {
            let mut item = item.clone();
            item.replace_handles(replace);
            item
        };
        *self = match &*self {
            Stored::Plain(value) => {
                Stored::Plain(handle_of(value).and_then(replace).map_or(Dynamic::UNIT, Dynamic::from))
            }
            Stored::Array(array) => Stored::array(array.0.iter().map(replaced).collect()),
            Stored::Map(map) => Stored::map(map.0.iter().map(|(key, item)| (key.clone(), replaced(item))).collect()),
        };
    }
}

/// As a Rhai literal that fits on a line, unless it holds an entity.
impl fmt::Debug for Stored {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Stored::Plain(value) if let Some(handle) = handle_of(value) => handle.fmt(formatter),
            Stored::Plain(value) if let Ok(text) = value.as_immutable_string_ref() => {
                formatter.write_str(&quoted(&text))
            }
            Stored::Plain(value) if let Ok(letter) = value.as_char() => write!(formatter, "'\\U{:08x}'", letter as u32),
            Stored::Plain(value) if let Ok(decimal) = value.as_float() => decimal.fmt(formatter),
            Stored::Plain(value) => value.fmt(formatter),
            Stored::Array(array) => formatter.debug_list().entries(&array.0).finish(),
            Stored::Map(map) => {
                let entries: Vec<_> = map.0.iter().map(|(key, item)| format!("{}: {item:?}", quoted(key))).collect();
                write!(formatter, "#{{{}}}", entries.join(", "))
            }
        }
    }
}

impl PartialEq for Stored {
    fn eq(&self, other: &Stored) -> bool {
        match (self, other) {
            (_, Stored::Plain(value)) => self.equals(value),
            (Stored::Array(a), Stored::Array(b)) => Rc::ptr_eq(a, b) || a.0 == b.0,
            (Stored::Map(a), Stored::Map(b)) => Rc::ptr_eq(a, b) || a.0 == b.0,
            _ => false,
        }
    }
}

impl Size {
    /// Of one of Rhai's own values. It takes time by the size.
    pub fn of(value: &Dynamic) -> Size {
        if let Ok(array) = value.as_array_ref() {
            array.iter().map(Size::of).sum::<Size>() + Size { array_items: array.len(), ..Size::default() }
        } else if let Ok(map) = value.as_map_ref() {
            map.values().map(Size::of).sum::<Size>() + Size { map_items: map.len(), ..Size::default() }
        } else {
            Size { text_bytes: value.as_immutable_string_ref().map_or(0, |text| text.len()), ..Size::default() }
        }
    }

    pub fn items(self) -> usize {
        self.array_items + self.map_items
    }

    /// What making a value of this size counts as, in operations.
    pub fn operations(self) -> u64 {
        (1 + self.items() + self.text_bytes / 16) as u64
    }

    #[inline]
    pub fn check(self) -> Result<(), Diagnostic> {
        let is_text = self.text_bytes > TEXT_BYTES.most;
        if is_text || self.array_items.max(self.map_items) > ITEMS.most { Err(too_large(is_text)) } else { Ok(()) }
    }
}

/// For text, or else an array or a map.
#[cold]
pub fn too_large(is_text: bool) -> Diagnostic {
    let error = if is_text { TEXT_BYTES.error("text grew") } else { ITEMS.error("an array or map grew") };
    error.help("look for something that is added to without end")
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Size>>(sizes: I) -> Size {
        sizes.fold(Size::default(), Size::add)
    }
}

impl Add for Size {
    type Output = Size;
    fn add(self, other: Size) -> Size {
        Size {
            array_items: self.array_items + other.array_items,
            map_items: self.map_items + other.map_items,
            text_bytes: self.text_bytes + other.text_bytes,
        }
    }
}

impl Sub for Size {
    type Output = Size;
    fn sub(self, other: Size) -> Size {
        Size {
            array_items: self.array_items - other.array_items,
            map_items: self.map_items - other.map_items,
            text_bytes: self.text_bytes - other.text_bytes,
        }
    }
}
