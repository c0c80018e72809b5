//! A scene as it is written: RON text in, nodes and the files that they ask for out.
//! It reads no files, and knows nothing of wgpu or winit.

mod actions;
mod fields;
mod node;
mod parse;
mod patch;
mod reparse;
mod report;
mod scan;
mod syntax_error;
mod tiles;
mod values;
mod write;

pub(crate) use fields::Field;
pub(crate) use parse::{MAX_DEPTH, MAX_NODES, OPTIONS, parse, too_deep, too_many};
pub(crate) use patch::{Change, patch};
pub(crate) use reparse::Memory;
pub(crate) use report::{Place, Report};
pub(crate) use scan::{first_field, node_starts};

pub(crate) use write::{Art, Sketch, number, settings_fields, write};

use crate::{
    art::{Align, ColorProfiles, Param, TileMap},
    base::Color,
    scene::{Node, Settings, Slot},
};

/// One file's nodes, parents first. The root is node 0.
///
/// They are whole but for what comes from other files, so that a scene can take them over without a copy.
#[derive(Clone)]
pub(crate) struct Document {
    pub settings: Settings,
    /// For the images that this file names.
    pub color_profiles: ColorProfiles,
    pub nodes: Vec<Node>,
    /// One for each node.
    pub entries: Vec<Entry>,
    /// Each image's path as written, with the first node that names it.
    pub images: Vec<(String, Slot)>,
    pub wants: Vec<(Slot, Want)>,
}

/// What the text says of a node besides its properties.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub parent: Slot,
    /// The byte at which the node's first field starts. Its other fields are found from there if a fault needs them.
    pub at: u32,
    /// Of [`Document::images`].
    pub image: Option<u32>,
    /// The number of its ancestors.
    pub depth: u16,
    /// Whether a fault in it has been reported, from which others might follow.
    pub is_faulty: bool,
}

/// A rarer need of a node. Paths are as written.
#[derive(Clone)]
pub(crate) enum Want {
    Text(TextSpec),
    /// Its images are numbers of [`Document::images`].
    Tiles(Box<TileMap<u32>>),
    ColorKey(Color),
    Shader {
        path: String,
        params: Vec<(String, Param)>,
    },
    Include {
        path: String,
        has_size: bool,
    },
}

#[derive(Clone, Default)]
pub(crate) struct TextSpec {
    pub string: String,
    pub font: Option<String>,
    pub size: Option<f64>,
    pub line_height: Option<f64>,
    pub width: Option<f64>,
    pub align: Align,
}
