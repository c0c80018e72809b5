//! From the root's space to pixels: the policy and the projection.

use glam::{DVec2, DVec3, UVec2};

pub struct Window {
    pub size: UVec2,
    /// The effective design size.
    design: DVec2,
    scale: DVec2,
    /// Pixels from the lower left to the root's origin.
    origin: DVec2,
    perspective: bool,
}

impl Window {
    pub fn new(size: UVec2, design: UVec2, policy: &str, perspective: bool) -> Self {
        let pixels = size.as_dvec2();
        let wanted = design.as_dvec2();
        let fit = pixels / wanted;
        let (scale, design) = match policy {
            "ExactFit" => (fit, design),
            "ShowAll" => (DVec2::splat(fit.min_element()), design),
            "NoBorder" => (DVec2::splat(fit.max_element()), design),
            "FixedHeight" => (DVec2::splat(fit.y), design.with_x((size.x * design.y).div_ceil(size.y))),
            "FixedWidth" => (DVec2::splat(fit.x), design.with_y((size.y * design.x).div_ceil(size.x))),
            "PixelPerfect" => (DVec2::splat(fit.min_element().floor().max(1.0)), design),
            "NoScale" => (DVec2::ONE, size),
            _ => panic!("no policy is called {policy}"),
        };
        let design = design.as_dvec2();
        let centred = (pixels - design * scale) / 2.0;
        let origin = match policy {
            "ShowAll" | "NoBorder" => centred,
            "PixelPerfect" => centred.floor(),
            _ => DVec2::ZERO,
        };
        Self { size, design, scale, origin, perspective }
    }

    /// `(x·w, y·w, w)`: x and y are pixels from the top left, and w is the depth, 1 at z = 0 and 0 at the eye.
    pub fn project(&self, point: DVec3) -> DVec3 {
        let eye = (self.design / 2.0).extend(self.design.y / 2.0 / 30_f64.to_radians().tan());
        let w = if self.perspective { 1.0 - point.z / eye.z } else { 1.0 };
        let flat = (point - eye).truncate() + eye.truncate() * w;
        let pixel = flat * self.scale + self.origin * w;
        DVec3::new(pixel.x, f64::from(self.size.y) * w - pixel.y, w)
    }

    pub fn is_in_bar(&self, pixel: DVec2) -> bool {
        let point = (pixel.with_y(f64::from(self.size.y) - pixel.y) - self.origin) / self.scale;
        point.cmplt(DVec2::ZERO).any() || point.cmpgt(self.design).any()
    }
}
