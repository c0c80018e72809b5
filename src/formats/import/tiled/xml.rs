//! Brings Tiled's XML formats to the shape of its JSON ones.

use roxmltree::Node;
use serde_json::{Map, Value};

/// All other attributes that are read are numbers.
const SWITCHES: [&str; 5] = ["infinite", "visible", "repeatx", "repeaty", "wrap"];
const WORDS: [&str; 20] = [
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
        "layer" => drop(fields.insert("type".into(), "tilelayer".into())),
        kind @ ("objectgroup" | "imagelayer" | "group") => drop(fields.insert("type".into(), kind.into())),
        "text" => drop(fields.insert("text".into(), element.text().unwrap_or_default().into())),
        "chunk" => drop(fields.insert("data".into(), cells(element))),
        _ => {}
    }
    let is_template = element.has_tag_name("template");
    for child in element.children().filter(Node::is_element) {
        let all = || child.children().filter(Node::is_element).map(to_json).collect::<Value>();
        match child.tag_name().name() {
            name @ ("tileset" | "object") if is_template => drop(fields.insert(name.into(), to_json(child))),
            name @ ("tileoffset" | "text") => drop(fields.insert(name.into(), to_json(child))),
            name @ ("properties" | "animation") => drop(fields.insert(name.into(), all())),
            "layer" | "objectgroup" | "imagelayer" | "group" => push(&mut fields, "layers", child),
            "tileset" => push(&mut fields, "tilesets", child),
            "object" => push(&mut fields, "objects", child),
            "tile" if element.has_tag_name("tileset") => push(&mut fields, "tiles", child),
            "image" => {
                fields.extend(child.attribute("source").map(|source| ("image".into(), source.into())));
                fields.extend(child.attribute("trans").map(|color| ("transparentcolor".into(), color.into())));
            }
            "data" => {
                fields.extend(child.attributes().map(|field| (field.name().to_owned(), field.value().into())));
                let has_chunks = child.children().any(|chunk| chunk.has_tag_name("chunk"));
                fields.extend([if has_chunks { ("chunks".into(), all()) } else { ("data".into(), cells(child)) }]);
            }
            _ => {}
        }
    }
    fields.into()
}

fn value(name: &str, text: &str) -> Value {
    let number =
        || text.trim().parse::<i64>().map(Value::from).or_else(|_| text.trim().parse::<f64>().map(Value::from)).ok();
    match name {
        _ if SWITCHES.contains(&name) => (!matches!(text.trim(), "0" | "false")).into(),
        _ if WORDS.contains(&name) => text.into(),
        _ => number().unwrap_or_else(|| text.into()),
    }
}

fn push(fields: &mut Map<String, Value>, list: &str, child: Node<'_, '_>) {
    match fields.get_mut(list) {
        Some(Value::Array(items)) => items.push(to_json(child)),
        _ => drop(fields.insert(list.into(), vec![to_json(child)].into())),
    }
}

/// The oldest encoding has an element for each cell.
fn cells(holder: Node<'_, '_>) -> Value {
    let tiles = holder.children().filter(Node::is_element).map(|tile| tile.attribute("gid").unwrap_or("0"));
    match tiles.collect::<Vec<_>>() {
        tiles if tiles.is_empty() => {
            holder.children().filter(Node::is_text).filter_map(|text| text.text()).collect::<String>().into()
        }
        tiles => tiles.join(",").into(),
    }
}
