//! Reads the JSON form of a map, tileset or template, as the tree that its XML form would give.
//!
//! Values stay as slices of the text until they are needed. So each knows its place in the file,
//! and a layer's numbers take no memory.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::element::{ENDS_TOO_SOON, Element, PATH_KEYS, WrittenPaths};
use crate::files::{Diagnostic, Source};

/// An object's values, as raw JSON.
type JsonObject<'a> = BTreeMap<Cow<'a, str>, &'a str>;

/// The root is named `map`, `tileset` or `template` if it is one, and is otherwise unnamed.
pub fn parse_json<'a>(source: &'a Source, paths: &mut WrittenPaths) -> Result<Element<'a>, Diagnostic> {
    let root: &RawValue = serde_json::from_str(&source.text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let message =
            if error.is_eof() { ENDS_TOO_SOON.to_owned() } else { format!("this is not valid JSON: {cause}") };
        source.error(error.line(), error.column(), message)
    })?;
    let mut translator = JsonTranslator { source, depth: 0, paths };
    let mut root = translator.element("", root.get())?;
    root.name = match root.get("type") {
        Some("map") if root.get("tilewidth").is_some() => "map",
        _ if root.child("object").is_some() => "template",
        _ if root.get("tilewidth").is_none() => "",
        _ if root.get("orientation").is_some() => "map",
        _ => "tileset",
    };
    Ok(root)
}

struct JsonTranslator<'a, 'b> {
    source: &'a Source,
    depth: usize,
    paths: &'b mut WrittenPaths,
}

impl<'a> JsonTranslator<'a, '_> {
    /// An element with nothing in it, at the place of `json`.
    fn blank(&self, name: &'a str, json: &'a str) -> Result<Element<'a>, Diagnostic> {
        let element = Element::new(self.source, self.source.span_of(json), name);
        element.check_depth(self.depth)?;
        Ok(element)
    }

    fn element(&mut self, name: &'a str, json: &'a str) -> Result<Element<'a>, Diagnostic> {
        self.depth += 1;
        let mut element = self.blank(name, json)?;
        let object = members(json);
        for (key, &value) in &object {
            if value != "null" {
                self.add_member(&mut element, key.clone(), value, &object)?;
            }
        }
        self.depth -= 1;
        Ok(element)
    }

    fn elements(&mut self, name: &'a str, array: &'a str) -> Result<Vec<Element<'a>>, Diagnostic> {
        inside(array, '[').map(|item| self.element(name, item)).collect()
    }

    /// Adds to `parent` what one member of its `object` stands for.
    fn add_member(
        &mut self,
        parent: &mut Element<'a>,
        key: Cow<'a, str>,
        value: &'a str,
        object: &JsonObject<'a>,
    ) -> Result<(), Diagnostic> {
        if PATH_KEYS.contains(&&*key) && value.starts_with('"') {
            self.paths.push((self.source.span_of(&value[1..value.len() - 1]), scalar(value).into_owned()));
        }
        let children = &mut parent.children;
        match &*key {
            "tilesets" => children.extend(self.elements("tileset", value)?),
            "propertyTypes" => children.extend(self.elements("class", value)?),
            "objects" => children.extend(self.elements("object", value)?),
            "layers" => {
                for mut layer in self.elements("layer", value)? {
                    let sort =
                        ["objectgroup", "imagelayer", "group"].into_iter().find(|&sort| layer.class() == Some(sort));
                    layer.name = sort.unwrap_or("layer");
                    children.push(layer);
                }
            }
            "tiles" if value.starts_with('[') => children.extend(self.elements("tile", value)?),
            // Before Tiled 1.2, tiles and their properties were in two objects, by id.
            "tiles" => {
                for (id, tile) in members(value) {
                    let mut tile = self.element("tile", tile)?;
                    tile.attributes.push(("id".into(), id));
                    children.push(tile);
                }
            }
            "tileproperties" => {
                let types = members(object.get("tilepropertytypes").unwrap_or(&""));
                for (id, properties) in members(value) {
                    let mut tile = self.blank("tile", properties)?;
                    tile.children.push(self.properties(properties, types.get(&id).copied())?);
                    tile.attributes.push(("id".into(), id));
                    children.push(tile);
                }
            }
            "properties" | "members" => children.push(self.properties(value, object.get("propertytypes").copied())?),
            "animation" => {
                children.push(Element { children: self.elements("frame", value)?, ..self.blank("animation", value)? });
            }
            "image" => {
                let mut image = self.blank("image", value)?;
                let names = [
                    ("image", "source"),
                    ("imagewidth", "width"),
                    ("imageheight", "height"),
                    ("transparentcolor", "trans"),
                ];
                copy_members(object, &names, &mut image);
                children.push(image);
            }
            "data" if parent.name == "chunk" => parent.text = tile_numbers(value),
            "data" | "chunks" => {
                let mut data = self.blank("data", value)?;
                copy_members(object, &[("encoding", "encoding"), ("compression", "compression")], &mut data);
                if key == "data" {
                    data.text = tile_numbers(value);
                } else {
                    data.children = self.elements("chunk", value)?;
                }
                children.push(data);
            }
            "polygon" => children.push(self.points("polygon", value)?),
            "polyline" => children.push(self.points("polyline", value)?),
            key if let Some(name) = single_child(key) => {
                if value != "false" {
                    children.push(self.element(name, value)?);
                }
            }
            _ if value.starts_with(['[', '{']) => {}
            _ => parent.attributes.push((key, scalar(value))),
        }
        Ok(())
    }

    fn points(&mut self, name: &'a str, array: &'a str) -> Result<Element<'a>, Diagnostic> {
        let mut points = String::new();
        for point in inside(array, '[') {
            let point = members(point);
            points.extend([point.get("x").unwrap_or(&"0"), ",", point.get("y").unwrap_or(&"0"), " "]);
        }
        Ok(Element { attributes: vec![("points".into(), points.into())], ..self.blank(name, array)? })
    }

    /// `json` is an array of properties, or else their values by name, as in a class and before
    /// Tiled 1.2. Then `types` may give their types by name.
    fn properties(&mut self, json: &'a str, types: Option<&'a str>) -> Result<Element<'a>, Diagnostic> {
        let mut properties = self.blank("properties", json)?;
        for property in inside(json, '[') {
            properties.children.push(self.typed_property("property", property)?);
        }
        let types = members(types.unwrap_or_default());
        for (name, value) in members(json) {
            let mut property = self.property("property", value, types.get(&name).copied())?;
            property.attributes.push(("name".into(), name));
            properties.children.push(property);
        }
        Ok(properties)
    }

    /// From an object with a `value`, and perhaps a `type` and a `name`.
    fn typed_property(&mut self, name: &'a str, json: &'a str) -> Result<Element<'a>, Diagnostic> {
        let object = members(json);
        let value = object.get("value").copied().unwrap_or(json);
        let mut property = self.property(name, value, object.get("type").copied())?;
        // A project spells it one way, and a map the other.
        let names = [("name", "name"), ("propertyType", "propertytype"), ("propertytype", "propertytype")];
        copy_members(&object, &names, &mut property);
        Ok(property)
    }

    fn property(&mut self, name: &'a str, value: &'a str, sort: Option<&'a str>) -> Result<Element<'a>, Diagnostic> {
        self.depth += 1;
        let mut property = self.blank(name, value)?;
        let evident_sort = if value.starts_with('{') {
            property.children.push(self.properties(value, None)?);
            "class"
        } else if value.starts_with('[') {
            property.children =
                inside(value, '[').map(|item| self.typed_property("item", item)).collect::<Result<_, _>>()?;
            "list"
        } else {
            property.attributes.push(("value".into(), scalar(value)));
            match value {
                "true" | "false" => "bool",
                _ if value.parse::<i64>().is_ok() => "int",
                _ if value.parse::<f64>().is_ok() => "float",
                _ => "string",
            }
        };
        property.attributes.push(("type".into(), sort.map_or(evident_sort.into(), scalar)));
        self.depth -= 1;
        Ok(property)
    }
}

/// Empty for anything but an object.
fn members(json: &str) -> JsonObject<'_> {
    let mut parts = inside(json, '{');
    std::iter::from_fn(|| Some((scalar(parts.next()?), parts.next()?))).collect()
}

/// The members that become one element of the same name.
fn single_child(key: &str) -> Option<&'static str> {
    let names = ["tileset", "object", "objectgroup", "tileoffset", "text", "ellipse", "capsule", "point"];
    // `export` holds a path, which an exported game must not give away.
    let names = names.into_iter().chain(["editorsettings", "export"]);
    names.into_iter().find(|&name| name == key)
}

/// `names` pairs a member of `object` with the attribute that it becomes.
fn copy_members<'a>(object: &JsonObject<'a>, names: &[(&str, &'static str)], element: &mut Element<'a>) {
    for &(member, attribute) in names {
        element.attributes.extend(object.get(member).map(|value| (attribute.into(), scalar(value))));
    }
}

/// The items of a valid array, or the keys and values of an object in turn. None unless `json`
/// starts with `bracket`.
fn inside(json: &str, bracket: char) -> impl Iterator<Item = &str> {
    let mut rest = json.strip_prefix(bracket).unwrap_or_default();
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([',', ':', ' ', '\t', '\n']);
        let part: &RawValue = serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()?;
        rest = &rest[part.get().len()..];
        Some(part.get())
    })
}

/// A string without its quotes and escapes, and anything else as it is written.
fn scalar(json: &str) -> Cow<'_, str> {
    match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) if text.contains('\\') => serde_json::from_str::<String>(json).map_or(text.into(), Cow::Owned),
        Some(text) => text.into(),
        None => json.into(),
    }
}

/// An array as CSV, or a string of base64.
fn tile_numbers(json: &str) -> Cow<'_, str> {
    json.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map_or_else(|| scalar(json), Cow::Borrowed)
}
