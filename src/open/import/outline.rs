//! What an importer makes: a stack of layers, which is written as the scene that a person would type.

use std::{
    fmt::Write,
    path::{Component, Path, PathBuf},
};

use glam::{IVec2, UVec2};

use crate::{Blend, Diagnostic};

pub(in crate::open) struct Outline {
    pub size: UVec2,
    pub is_pixel_art: bool,
    /// Whether the background is left see-through, as on a paint program's canvas.
    pub is_clear: bool,
    /// From the back to the front.
    pub layers: Vec<Sketch>,
}

/// One node.
pub(in crate::open) struct Sketch {
    pub name: String,
    /// The file, and the layer in it if it is a paint file.
    pub image: Option<(PathBuf, Option<String>)>,
    pub size: Option<UVec2>,
    pub offset: IVec2,
    pub repeats: bool,
    pub visible: bool,
    pub opacity: f32,
    pub blend: Blend,
    pub children: Vec<Sketch>,
}

impl Sketch {
    pub fn new(name: &str, file: &Path, layer: Option<&str>) -> Self {
        Self {
            name: name.to_owned(),
            image: Some((file.to_owned(), layer.map(str::to_owned))),
            size: None,
            offset: IVec2::ZERO,
            repeats: true,
            visible: true,
            opacity: 1.0,
            blend: Blend::Normal,
            children: Vec::new(),
        }
    }
}

impl Outline {
    /// The text of a scene file in `folder`.
    pub fn text(&self, folder: &Path) -> Result<String, Diagnostic> {
        let mut text = format!("Scene(\n    design_size: ({}, {}),\n", self.size.x, self.size.y);
        text += if self.is_pixel_art { "    filter: Nearest,\n" } else { "" };
        text += if self.is_clear { "    background: \"#00000000\",\n" } else { "" };
        text += "    camera: (min: (None, 0), max: (None, 0)),\n    children: [\n        (\n";
        text += "            name: \"world\",\n";
        text +=
            "            // From the back to the front. A ratio of 0 stands still, and 1 keeps pace with the camera.\n";
        text += "            layers: [\n";
        for (index, layer) in self.layers.iter().enumerate() {
            write_node(&mut text, layer, Some(ratio(index, self.layers.len())), folder, 16)?;
        }
        Ok(text + "            ],\n        ),\n    ],\n)\n")
    }
}

/// Each layer is faster than the one behind by the same factor, which the eye takes for even steps of depth.
fn ratio(index: usize, count: usize) -> f64 {
    let steps = (count - 1).max(1) as f64;
    let exact = 0.4_f64.powf(steps).max(0.05).powf((count - 1 - index) as f64 / steps);
    // As few digits as keep neighbours apart.
    let scale = 10_f64.powf((steps * 8.0).log10().ceil().max(2.0));
    (exact * scale).round() / scale
}

fn write_node(
    text: &mut String,
    node: &Sketch,
    ratio: Option<f64>,
    folder: &Path,
    indent: usize,
) -> Result<(), Diagnostic> {
    let image = node.image.as_ref().map(|(file, layer)| {
        relative(file, folder).map(|path| layer.as_ref().map_or(path.clone(), |layer| format!("{path}#{layer}")))
    });
    let fields = [
        Some(format!("name: {}", quoted(&node.name))),
        image.transpose()?.map(|image| format!("image: {}", quoted(&image))),
        node.size.map(|size| format!("size: ({}, {})", size.x, size.y)),
        ratio.map(|ratio| format!("ratio: {ratio}")),
        (node.offset != IVec2::ZERO).then(|| format!("offset: ({}, {})", node.offset.x, node.offset.y)),
        (node.repeats && ratio.is_some()).then(|| "repeat: X".to_owned()),
        (node.opacity != 1.0).then(|| format!("opacity: {}", (node.opacity * 1000.0).round() / 1000.0)),
        (node.blend != Blend::Normal).then(|| format!("blend: {:?}", node.blend)),
        (!node.visible).then(|| "visible: false".to_owned()),
    ];
    let _ = write!(text, "{:indent$}({}", "", fields.into_iter().flatten().collect::<Vec<_>>().join(", "));
    if !node.children.is_empty() {
        *text += ", children: [\n";
        node.children.iter().try_for_each(|child| write_node(text, child, None, folder, indent + 4))?;
        let _ = write!(text, "{:indent$}]", "");
    }
    *text += "),\n";
    Ok(())
}

fn quoted(text: &str) -> String {
    ron::to_string(text).expect("any string can be written").replace("\\'", "'")
}

/// By way of the real folders, so that `..` leads where it seems to.
fn relative(file: &Path, folder: &Path) -> Result<String, Diagnostic> {
    let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
    let path = || {
        let path = pathdiff::diff_paths(real(file.parent()?)?.join(file.file_name()?), real(folder)?)?;
        let parts: Option<Vec<_>> = path.components().map(|part: Component<'_>| part.as_os_str().to_str()).collect();
        Some(parts?.join("/"))
    };
    path().ok_or_else(|| {
        Diagnostic::error(format!("a scene in `{}` cannot name `{}`", folder.display(), file.display()))
            .hint("check that the folder exists, and that the file's path is valid Unicode")
    })
}
