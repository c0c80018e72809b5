//! A paint file as a stack of layers.

use std::path::Path;

use rayon::prelude::*;

use super::{
    Importer,
    pack::is_pixel_art,
    speeds,
    stack::{Stack, Travel},
};
use crate::{
    art::{Image, Mix, PaintLayer, Painting, has_extension, node_layers, painting::undrawn_warning},
    base::Diagnostic,
    formats::import::outline::{Art, ImportedNode},
    scene::Node,
};

/// A paint file that is being imported.
struct PaintFile<'a> {
    path: &'a Path,
    /// The path by which the scene names it.
    relative_path: String,
    painting: &'a Painting,
}

impl Importer<'_> {
    pub(super) fn painting(&mut self, path: &Path) -> Result<Stack, Diagnostic> {
        let painting = self.cache.painting(self.files, path).map_err(|fault| fault.diagnostic("paint file"))?;
        let file = PaintFile { path, relative_path: self.relative_path(path), painting: &painting };
        let layers = self.paint_layers(&file, &painting.layers);
        let images = self.shown_images(&painting, &layers);
        let shown: Vec<_> = images.iter().flatten().cloned().collect();
        let is_pixel_art = has_extension(path, &["aseprite", "ase"]) || is_pixel_art(&shown);
        let speed_ranks = speeds::ranks(&layers, images);
        Ok(Stack { size: painting.canvas, is_pixel_art, is_clear: true, layers, speed_ranks, travel: Travel::Sideways })
    }

    /// For each of the top-level `nodes`, its first frame if it is visible and no group.
    fn shown_images(&self, painting: &Painting, nodes: &[ImportedNode]) -> Vec<Option<Image>> {
        let profiles = self.color_profiles;
        let layers: Vec<_> = node_layers(&painting.layers).collect();
        let image = |(layers, imported): (&&[PaintLayer], &ImportedNode)| {
            if !imported.node.visible() || !imported.children.is_empty() {
                return None;
            }
            Some(painting.picture(Some(&layers[0].reference), profiles)?.ok()?.first_frame())
        };
        layers.par_iter().zip(nodes).with_max_len(1).map(image).collect()
    }

    fn paint_layers(&mut self, file: &PaintFile<'_>, layers: &[PaintLayer]) -> Vec<ImportedNode> {
        node_layers(layers).map(|layers| self.paint_layer(file, layers)).collect()
    }

    /// `layers` are one layer and those clipped to it, which its image takes in.
    fn paint_layer(&mut self, file: &PaintFile<'_>, layers: &[PaintLayer]) -> ImportedNode {
        let layer = &layers[0];
        if layer.visible
            && let Some(warning) = layer.mix_warning()
        {
            self.warnings.push(undrawn_warning(file.path, &warning));
        }
        let node = Node::new()
            .with_name(&layer.name)
            .with_opacity(layer.opacity)
            .with_blend(layer.mix.blend())
            .with_visible(layer.visible && !matches!(layer.mix, Mix::Erasing(_)));
        if layer.blends_with_backdrop() && layers.len() == 1 {
            let children = self.paint_layers(file, layer.children());
            return ImportedNode { children, ..node.with_size(file.painting.canvas.as_dvec2()).into() };
        }
        ImportedNode { art: Art::Image(format!("{}#{}", file.relative_path, layer.reference), None), ..node.into() }
    }
}
