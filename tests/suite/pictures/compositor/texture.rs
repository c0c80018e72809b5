//! Reading an image between its texels, and shrinking it.

use glam::{BVec2, DVec2, DVec4, IVec2, UVec2};
use image::RgbaImage;

/// Premultiplied texels, from the top left.
#[derive(Clone)]
pub struct Texture {
    pub size: UVec2,
    texels: Vec<DVec4>,
    /// On these axes the far edge lies beyond each edge. On the others the edge goes on.
    wraps: BVec2,
}

impl Texture {
    pub fn new(image: &RgbaImage, wraps: BVec2) -> Self {
        let texels = image.pixels().map(|pixel| super::premultiply(pixel.0)).collect();
        Self { size: image.dimensions().into(), texels, wraps }
    }

    pub fn map(self, change: impl Fn(DVec4) -> DVec4) -> Self {
        Self { texels: self.texels.into_iter().map(change).collect(), ..self }
    }

    /// Each new texel is the mean of the old ones whose centres it covers.
    pub fn shrunk(&self, size: UVec2) -> Self {
        let first_covered = |texel: UVec2| (2 * texel * self.size + size) / (2 * size);
        let mean = |texel: UVec2| {
            let from = first_covered(texel).as_ivec2();
            let to = first_covered(texel + 1).as_ivec2();
            let covered = (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| IVec2::new(x, y)));
            covered.map(|old| self.texel(old)).sum::<DVec4>() / f64::from((to - from).element_product())
        };
        let texels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))).map(mean).collect();
        Self { size, texels, wraps: self.wraps }
    }

    /// This, and its halves down to one texel.
    pub fn mipmaps(self) -> Vec<Self> {
        let half = |last: &Self| (last.size != UVec2::ONE).then(|| last.shrunk((last.size / 2).max(UVec2::ONE)));
        std::iter::successors(Some(self), half).collect()
    }

    pub fn nearest(&self, uv: DVec2) -> DVec4 {
        self.texel((uv * self.size.as_dvec2()).floor().as_ivec2())
    }

    pub fn linear(&self, uv: DVec2) -> DVec4 {
        let point = uv * self.size.as_dvec2() - 0.5;
        let first = point.floor().as_ivec2();
        let share = point - point.floor();
        let row = |y| self.texel(first + IVec2::new(0, y)).lerp(self.texel(first + IVec2::new(1, y)), share.x);
        row(0).lerp(row(1), share.y)
    }

    fn texel(&self, at: IVec2) -> DVec4 {
        let size = self.size.as_ivec2();
        let at = IVec2::select(self.wraps, at.rem_euclid(size), at.clamp(IVec2::ZERO, size - 1));
        self.texels[(at.y * size.x + at.x) as usize]
    }
}
