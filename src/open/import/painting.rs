//! A paint file as a stack of layers.

use std::path::Path;

use super::{
    Importer,
    outline::{Outline, Sketch},
    pack::is_pixel_art,
};
use crate::{
    Diagnostic,
    art::{Mix, PaintLayer, Painting, has_extension, with_clipped},
};

impl Importer<'_> {
    pub(super) fn painting(&mut self, path: &Path) -> Result<Outline, Diagnostic> {
        let painting = self.library.painting(self.files, path).map_err(|fault| fault.diagnostic("paint file"))?;
        let layers: Vec<_> =
            with_clipped(&painting.layers).map(|layers| self.sketch(path, &painting, layers)).collect();
        let shown = layers.iter().filter(|layer| layer.visible).filter_map(|layer| layer.image.as_ref());
        let pictures = shown.filter_map(|(_, layer)| painting.picture(layer.as_deref())?.ok());
        let is_pixel_art = has_extension(path, &["aseprite", "ase"])
            || is_pixel_art(&pictures.map(|picture| picture.image).collect::<Vec<_>>());
        Ok(Outline { size: painting.canvas, is_pixel_art, is_clear: true, layers })
    }

    /// `layers` are one layer and those clipped to it, which its image takes in.
    fn sketch(&mut self, path: &Path, painting: &Painting, layers: &[PaintLayer]) -> Sketch {
        let layer = &layers[0];
        let warning = layer.mix_warning().filter(|_| layer.visible);
        self.warnings.extend(warning.map(|warning| super::undrawn(path, &warning)));
        let sketch = Sketch {
            visible: layer.visible && !matches!(layer.mix, Mix::Erasing(_)),
            opacity: layer.opacity,
            blend: layer.mix.blend(),
            ..Sketch::new(&layer.name, path, Some(&layer.reference))
        };
        if layer.reaches_behind() && layers.len() == 1 {
            let children = with_clipped(layer.children()).map(|layers| self.sketch(path, painting, layers)).collect();
            return Sketch { image: None, size: Some(painting.canvas), children, ..sketch };
        }
        sketch
    }
}
