//! What holds for a whole scene, and how its design size meets a window.

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::ShotKey;
use crate::base::{Color, Rect};

/// The fields of a scene other than its nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The size that the scene was designed for, in points.
    pub design_size: DVec2,
    /// How that size meets the window.
    pub policy: Policy,
    /// How nodes off the plane z = 0 are drawn.
    pub projection: Projection,
    /// What shows where no node does.
    pub background: Color,
    /// `None` means `Nearest` under [`Policy::PixelPerfect`], and otherwise `Linear`.
    pub filter: Option<Filter>,
    /// Where the camera starts.
    pub camera_start: DVec2,
    /// Where the window lets the camera go. An open side is infinite.
    pub camera_bounds: Rect,
    /// Whether the bounds hold the view's far edges too, as a level's do.
    pub camera_holds_edges: bool,
    /// The point of the view that shows the same place in a window of any shape, as a fraction of its size.
    pub camera_anchor: DVec2,
    /// A move of the camera, by rising time. See [`Scene::shot_view`](crate::Scene::shot_view).
    pub shot: Vec<ShotKey>,
}

/// How the design size meets the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Policy {
    /// Stretches each axis to fit.
    ExactFit,
    /// Shows all of the design, between black bars.
    ShowAll,
    /// Fills the window, and crops the design.
    NoBorder,
    /// Fits the height; the design's width follows the window.
    #[default]
    FixedHeight,
    /// Fits the width; the design's height follows the window.
    FixedWidth,
    /// The largest whole-number scale that fits, between black bars.
    PixelPerfect,
    /// One point is one pixel; the design size follows the window.
    NoScale,
    /// Shows all of the design, and more of the scene where the window has room.
    Expand,
    /// As `Expand` in a wider window, and between black bars in a taller one.
    ExpandWidth,
    /// As `Expand` in a taller window, and between black bars in a wider one.
    ExpandHeight,
}

/// How nodes off the plane z = 0 are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Projection {
    /// A 60° vertical field of view, from where z = 0 maps 1:1.
    #[default]
    Perspective,
    /// z is ignored.
    Orthographic,
}

/// How an image's pixels are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Filter {
    /// Smoothly, and averaged when the image is shrunk.
    Linear,
    /// Each as a hard square, for pixel art.
    Nearest,
}

/// A design size fitted to a window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The window, in pixels.
    pub window: UVec2,
    /// The effective design size, which is the root's size.
    pub design: DVec2,
    /// The part of the root's space that shows.
    pub visible: Rect,
    /// Pixels to a point.
    pub scale: DVec2,
    /// Pixels from the window's lower left to the root's origin.
    origin: DVec2,
    /// The share of the way to the eye that a point of z is. 0 without perspective.
    pub(super) toward_eye: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            design_size: DVec2::new(1280.0, 720.0),
            policy: Policy::default(),
            projection: Projection::default(),
            background: Color::BLACK,
            filter: None,
            camera_start: DVec2::ZERO,
            camera_bounds: Rect::EVERYTHING,
            camera_holds_edges: false,
            camera_anchor: DVec2::ZERO,
            shot: Vec::new(),
        }
    }
}

impl Settings {
    /// The window that shows the design size 1:1.
    pub fn natural_window(&self) -> UVec2 {
        self.design_size.ceil().as_uvec2().max(UVec2::ONE)
    }

    /// The axis that the camera mainly travels on: X, unless it is bounded there and has more room on Y.
    pub(crate) fn main_axis(&self) -> usize {
        let size = self.camera_bounds.size();
        if size.y > size.x { 1 } else { 0 }
    }

    /// The filter of nodes that have none of their own.
    pub fn effective_filter(&self) -> Filter {
        self.filter.unwrap_or(if self.policy == Policy::PixelPerfect { Filter::Nearest } else { Filter::Linear })
    }
}

impl Policy {
    /// The plain policy that it comes to in a window that is wider than the design, or else taller.
    fn for_window(self, is_wider: bool) -> Self {
        match (self, is_wider) {
            (Self::Expand | Self::ExpandWidth, true) => Self::FixedHeight,
            (Self::Expand | Self::ExpandHeight, false) => Self::FixedWidth,
            (Self::ExpandWidth | Self::ExpandHeight, _) => Self::ShowAll,
            _ => self,
        }
    }

    /// Whether the effective design size can differ from the design size.
    pub(crate) fn follows_window(self) -> bool {
        !matches!(self, Self::ExactFit | Self::ShowAll | Self::NoBorder | Self::PixelPerfect)
    }
}

impl Viewport {
    pub(super) fn new(settings: &Settings, window: UVec2) -> Self {
        let window = window.max(UVec2::ONE);
        let pixels = window.as_dvec2();
        let wanted = settings.design_size;
        let fit = pixels / wanted;
        // A quotient that is a whole number must not be rounded up for its last bits.
        let follow = (pixels * DVec2::new(wanted.y, wanted.x) / DVec2::new(pixels.y, pixels.x) * (1.0 - 1e-14)).ceil();
        let policy = settings.policy.for_window(fit.x >= fit.y);
        let scale = match policy {
            Policy::ExactFit => fit,
            Policy::ShowAll | Policy::Expand | Policy::ExpandWidth | Policy::ExpandHeight => {
                DVec2::splat(fit.min_element())
            }
            Policy::NoBorder => DVec2::splat(fit.max_element()),
            Policy::FixedHeight => DVec2::splat(fit.y),
            Policy::FixedWidth => DVec2::splat(fit.x),
            Policy::PixelPerfect => DVec2::splat(fit.min_element().floor().max(1.0)),
            Policy::NoScale => DVec2::ONE,
        };
        let design = match policy {
            Policy::FixedHeight => wanted.with_x(follow.x),
            Policy::FixedWidth => wanted.with_y(follow.y),
            Policy::NoScale => pixels,
            _ => wanted,
        };
        let centred = (pixels - design * scale) / 2.0;
        let origin = match policy {
            Policy::ShowAll | Policy::NoBorder => centred,
            Policy::PixelPerfect => centred.floor(),
            _ => DVec2::ZERO,
        };
        let all = Rect { min: DVec2::ZERO, max: design };
        let visible = match policy {
            Policy::NoBorder | Policy::PixelPerfect => {
                Rect { min: all.clamp(-origin / scale), max: all.clamp((pixels - origin) / scale) }
            }
            _ => all,
        };
        let toward_eye = match settings.projection {
            Projection::Perspective => 30_f64.to_radians().tan() / (design.y / 2.0),
            Projection::Orthographic => 0.0,
        };
        Self { window, design, visible, scale, origin, toward_eye }
    }

    /// The point of the root's space under a pixel position, counted from the window's top left.
    pub fn to_world(&self, pixel: DVec2) -> DVec2 {
        (pixel.with_y(f64::from(self.window.y) - pixel.y) - self.origin) / self.scale
    }

    /// The inverse of [`Self::to_world`].
    pub fn to_pixel(&self, point: DVec2) -> DVec2 {
        let pixel = point * self.scale + self.origin;
        pixel.with_y(f64::from(self.window.y) - pixel.y)
    }

    /// The pixels between the bars.
    pub(crate) fn content_area(&self) -> Rect {
        let low = self.to_pixel(self.visible.min);
        let high = self.to_pixel(self.visible.max);
        let window = Rect { min: DVec2::ZERO, max: self.window.as_dvec2() };
        let edge = |corner: DVec2| window.clamp((corner - 0.5).ceil());
        Rect { min: edge(low.min(high)), max: edge(low.max(high)) }
    }
}
