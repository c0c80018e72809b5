//! Tiled's files, in the shape of its JSON format. `xml` brings the other format to this one.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{SeqAccess, Visitor},
};

use crate::{base::Color, formats::round_trip};

#[derive(Deserialize)]
pub(super) struct Map {
    pub orientation: String,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    #[serde(default)]
    pub infinite: bool,
    pub renderorder: Option<String>,
    pub backgroundcolor: Option<String>,
    pub parallaxoriginx: Option<f64>,
    pub parallaxoriginy: Option<f64>,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    #[serde(default)]
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: u32,
    /// The file that holds all the other fields.
    pub source: Option<String>,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: Option<String>,
    pub transparentcolor: Option<String>,
    pub tileoffset: Offset,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub tiles: Vec<Tile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Offset {
    pub x: f64,
    pub y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: u32,
    pub image: Option<String>,
    pub x: u32,
    pub y: u32,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub animation: Vec<Frame>,
}

#[derive(Deserialize)]
pub(super) struct Frame {
    pub tileid: u32,
    /// In milliseconds.
    pub duration: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub r#type: String,
    pub name: String,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub tintcolor: Option<String>,
    pub mode: Option<String>,
    pub offsetx: f64,
    pub offsety: f64,
    pub parallaxx: Option<f64>,
    pub parallaxy: Option<f64>,
    pub properties: Properties,

    pub width: u32,
    pub height: u32,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub encoding: String,
    pub compression: String,

    pub image: String,
    pub transparentcolor: Option<String>,
    pub repeatx: bool,
    pub repeaty: bool,

    pub draworder: String,
    pub objects: Vec<Object>,

    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

pub(super) enum Data {
    Numbers(Vec<u32>),
    /// In the layer's encoding.
    Text(String),
}

/// What it lacks may come from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub template: Option<String>,
    pub name: Option<String>,
    pub gid: Option<u32>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub opacity: Option<f32>,
    pub visible: Option<bool>,
    pub text: Option<Text>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Text {
    pub text: String,
    pub pixelsize: Option<f64>,
    pub color: Option<String>,
    pub halign: String,
    pub valign: String,
    pub wrap: bool,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

/// A list of names and values, or in old maps an object of them.
#[derive(Default, Deserialize)]
pub(super) struct Properties(serde_json::Value);

impl Properties {
    /// Of those that the map's author has added.
    pub fn names(&self) -> Vec<&str> {
        let listed = self.0.as_array().into_iter().flatten().filter_map(|property| property["name"].as_str());
        let keyed = self.0.as_object().into_iter().flat_map(|object| object.keys().map(String::as_str));
        listed.chain(keyed).filter(|&name| name != round_trip::KEY).collect()
    }

    pub fn metadata(&self) -> Option<&str> {
        self.0.as_array()?.iter().find(|property| property["name"] == round_trip::KEY)?["value"].as_str()
    }
}

/// Tiled writes `#rrggbb` or `#aarrggbb`, and a transparent colour without the sign.
pub(super) fn color(text: &Option<String>) -> Option<Color> {
    let digits = text.as_ref()?.trim_start_matches('#');
    let (alpha, rgb) = digits.split_at_checked(digits.len().checked_sub(6)?)?;
    format!("#{rgb}{alpha}").parse().ok()
}

impl<'de> Deserialize<'de> for Data {
    /// By hand, because serde's way to try two shapes would hold 32 bytes for each cell.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct DataVisitor;
        impl<'de> Visitor<'de> for DataVisitor {
            type Value = Data;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a layer's tiles")
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Text(text.to_owned()))
            }

            fn visit_string<E>(self, text: String) -> Result<Data, E> {
                Ok(Data::Text(text))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Data, A::Error> {
                let mut numbers = Vec::new();
                while let Some(number) = seq.next_element()? {
                    numbers.push(number);
                }
                Ok(Data::Numbers(numbers))
            }
        }
        deserializer.deserialize_any(DataVisitor)
    }
}
