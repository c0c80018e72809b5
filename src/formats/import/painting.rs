//! A paint file as a stack of layers.

use std::path::Path;

use super::{Importer, pack::is_pixel_art, stack::Stack};
use crate::{
    art::{Mix, PaintLayer, Painting, has_extension, with_clipped},
    base::Diagnostic,
    formats::import::outline::{Art, ImportedNode},
    scene::Node,
};

impl Importer<'_> {
    pub(super) fn painting(&mut self, path: &Path) -> Result<Stack, Diagnostic> {
        let painting = self.cache.painting(self.files, path).map_err(|fault| fault.diagnostic("paint file"))?;
        let written = self.relative_path(path)?;
        let layers: Vec<_> =
            with_clipped(&painting.layers).map(|layers| self.imported((path, &written), &painting, layers)).collect();
        let shown = with_clipped(&painting.layers)
            .zip(&layers)
            .filter(|(_, imported)| imported.node.visible() && imported.children.is_empty());
        let pictures =
            shown.filter_map(|(layers, _)| painting.picture(Some(&layers[0].reference), self.color_profiles)?.ok());
        let is_pixel_art = has_extension(path, &["aseprite", "ase"])
            || is_pixel_art(&pictures.map(|picture| picture.image).collect::<Vec<_>>());
        Ok(Stack { size: painting.canvas, is_pixel_art, is_clear: true, layers })
    }

    /// `layers` are one layer and those clipped to it, which its image takes in.
    fn imported(
        &mut self,
        file @ (path, written): (&Path, &str),
        painting: &Painting,
        layers: &[PaintLayer],
    ) -> ImportedNode {
        let layer = &layers[0];
        let warning = layer.mix_warning().filter(|_| layer.visible);
        self.warnings.extend(warning.map(|warning| super::undrawn(path, &warning)));
        let node = Node::new().with_name(&layer.name).with_opacity(layer.opacity).with_blend(layer.mix.blend());
        let node = node.with_visible(layer.visible && !matches!(layer.mix, Mix::Erasing(_)));
        if layer.reaches_behind() && layers.len() == 1 {
            let children = with_clipped(layer.children()).map(|layers| self.imported(file, painting, layers)).collect();
            return ImportedNode { children, ..node.with_size(painting.canvas.as_dvec2()).into() };
        }
        ImportedNode { art: Art::Image(format!("{written}#{}", layer.reference), None), ..node.into() }
    }
}
