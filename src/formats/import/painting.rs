//! A paint file as a stack of layers.

use std::path::Path;

use super::{Importer, pack::is_pixel_art, stack::Stack};
use crate::{
    art::{Image, Mix, PaintLayer, Painting, has_extension, painting::undrawn_warning, with_clipped},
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
        let file = PaintFile { path, relative_path: self.relative_path(path)?, painting: &painting };
        let layers = self.paint_layers(&file, &painting.layers);
        let is_pixel_art =
            has_extension(path, &["aseprite", "ase"]) || is_pixel_art(&self.shown_images(&painting, &layers));
        Ok(Stack { size: painting.canvas, is_pixel_art, is_clear: true, layers })
    }

    /// The images of the top-level `nodes` that are visible and no groups.
    fn shown_images(&self, painting: &Painting, nodes: &[ImportedNode]) -> Vec<Image> {
        let mut images = Vec::new();
        for (layers, imported) in with_clipped(&painting.layers).zip(nodes) {
            if imported.node.visible()
                && imported.children.is_empty()
                && let Some(Ok(picture)) = painting.picture(Some(&layers[0].reference), self.color_profiles)
            {
                images.push(picture.image);
            }
        }
        images
    }

    fn paint_layers(&mut self, file: &PaintFile<'_>, layers: &[PaintLayer]) -> Vec<ImportedNode> {
        with_clipped(layers).map(|layers| self.paint_layer(file, layers)).collect()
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
