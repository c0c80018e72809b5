//! Brings Tiled's XML formats to the shape of its JSON ones.

use roxmltree::Node;
use serde_json::{Map, Value};

/// All other attributes that are read are numbers.
const BOOLEANS: [&str; 5] = ["infinite", "visible", "repeatx", "repeaty", "wrap"];
const STRINGS: [&str; 20] = [
    "name",
    "value",
    "source",
    "template",
    "orientation",
    "renderorder",
    "draworder",
    "mode",
    "type",
    "class",
    "backgroundcolor",
    "tintcolor",
    "color",
    "objectalignment",
    "tilerendersize",
    "fillmode",
    "halign",
    "valign",
    "encoding",
    "compression",
];

pub(super) fn to_json(element: Node<'_, '_>) -> Value {
    let mut fields: Map<_, _> =
        element.attributes().map(|field| (field.name().to_owned(), value(field.name(), field.value()))).collect();
    match element.tag_name().name() {
        "layer" => set(&mut fields, "type", "tilelayer"),
        kind @ ("objectgroup" | "imagelayer" | "group") => set(&mut fields, "type", kind),
        "text" => set(&mut fields, "text", element.text().unwrap_or_default()),
        "chunk" => set(&mut fields, "data", cells(element)),
        _ => {}
    }
    let is_template = element.has_tag_name("template");
    for child in element.children().filter(Node::is_element) {
        match child.tag_name().name() {
            name @ ("tileset" | "object") if is_template => set(&mut fields, name, to_json(child)),
            name @ ("tileoffset" | "text") => set(&mut fields, name, to_json(child)),
            name @ ("properties" | "animation") => set(&mut fields, name, children_to_json(child)),
            "layer" | "objectgroup" | "imagelayer" | "group" => push(&mut fields, "layers", child),
            "tileset" => push(&mut fields, "tilesets", child),
            "object" => push(&mut fields, "objects", child),
            "tile" if element.has_tag_name("tileset") => push(&mut fields, "tiles", child),
            "image" => {
                if let Some(source) = child.attribute("source") {
                    set(&mut fields, "image", source);
                }
                if let Some(color) = child.attribute("trans") {
                    set(&mut fields, "transparentcolor", color);
                }
            }
            "data" => {
                for attribute in child.attributes() {
                    set(&mut fields, attribute.name(), attribute.value());
                }
                if child.children().any(|chunk| chunk.has_tag_name("chunk")) {
                    set(&mut fields, "chunks", children_to_json(child));
                } else {
                    set(&mut fields, "data", cells(child));
                }
            }
            _ => {}
        }
    }
    fields.into()
}

fn children_to_json(element: Node<'_, '_>) -> Value {
    element.children().filter(Node::is_element).map(to_json).collect()
}

/// The attribute `name`, with the type that it has in JSON.
fn value(name: &str, text: &str) -> Value {
    if BOOLEANS.contains(&name) {
        Value::Bool(!matches!(text.trim(), "0" | "false"))
    } else if STRINGS.contains(&name) {
        text.into()
    } else if let Ok(integer) = text.trim().parse::<i64>() {
        integer.into()
    } else if let Ok(number) = text.trim().parse::<f64>() {
        number.into()
    } else {
        text.into()
    }
}

fn set(fields: &mut Map<String, Value>, name: &str, value: impl Into<Value>) {
    fields.insert(name.to_owned(), value.into());
}

fn push(fields: &mut Map<String, Value>, list: &str, child: Node<'_, '_>) {
    match fields.get_mut(list) {
        Some(Value::Array(items)) => items.push(to_json(child)),
        _ => set(fields, list, vec![to_json(child)]),
    }
}

/// The oldest encoding has an element for each cell, and becomes CSV.
fn cells(holder: Node<'_, '_>) -> String {
    let tiles = holder.children().filter(Node::is_element);
    let gids: Vec<_> = tiles.map(|tile| tile.attribute("gid").unwrap_or("0")).collect();
    if gids.is_empty() {
        holder.children().filter(Node::is_text).filter_map(|text| text.text()).collect()
    } else {
        gids.join(",")
    }
}
