//! Layers that are the frames of an animation, side by side or one under another.

use glam::{DVec2, UVec2, Vec4};

use super::{
    Candidate,
    samples::{FAINT_ALPHA, SampledImage},
    words,
};
use crate::art::Region;

const MOST_FRAMES: u32 = 64;
/// Wide scenery may repeat a motif a few times. So a strip has this many frames, unless its name says that it is one.
const FEWEST_UNNAMED_FRAMES: u32 = 5;
/// In pixels. A thinner row of squares that are much alike is ground made of tiles.
const THINNEST_UNNAMED: f64 = 65.0;
/// Of a frame's width to its height.
const FRAME_SHAPES: std::ops::RangeInclusive<f64> = 0.5..=3.0;

/// How an image is divided into frames.
#[derive(Clone, Copy)]
struct Division {
    axis: usize,
    frames: u32,
}

/// Leaves each strip with its first frame. A strip whose frames are all the same is known only by another of its size.
pub(super) fn cut(layers: &mut [Candidate]) {
    let moving: Vec<_> =
        layers.iter().filter_map(|layer| Some((layer.sampled.size(), find_division(layer)?))).collect();
    for layer in layers {
        let fits = |&&(size, division): &&(DVec2, Division)| {
            size == layer.sampled.size() && division.unlikeness(&layer.sampled, 1.0) < 0.5
        };
        if let Some(&(_, division)) = moving.iter().find(fits) {
            let size = division.frame_size(&layer.sampled);
            *layer = Candidate {
                frames: division.frames as u16,
                ..Candidate::new(layer.path.clone(), layer.sampled.image.cut(Region::of_size(size), size))
            };
        }
    }
}

/// The division into frames that are much alike, and yet not the same.
fn find_division(layer: &Candidate) -> Option<Division> {
    let sampled = &layer.sampled;
    let is_named_so = layer.name.says(words::STRIPS);
    if !is_named_so && sampled.size().min_element() < THINNEST_UNNAMED {
        return None;
    }
    let fewest = if is_named_so { 2 } else { FEWEST_UNNAMED_FRAMES };
    let axis = sampled.size().max_position();
    let is_sound = |division: &Division| {
        let frame = division.frame_size(sampled).as_dvec2();
        sampled.image.size()[axis].is_multiple_of(division.frames) && FRAME_SHAPES.contains(&(frame.x / frame.y))
    };
    // What is the same all along, such as flat ground, is as alike at any other distance.
    let are_frames = |division: &Division| {
        let elsewhere = division.unlikeness(sampled, 0.37).min(division.unlikeness(sampled, 0.83));
        elsewhere > 0.0 && division.unlikeness(sampled, 1.0) < elsewhere * 0.4
    };
    let mut divisions = (fewest..=MOST_FRAMES).rev().map(|frames| Division { axis, frames }).filter(is_sound);
    let division = divisions.find(are_frames)?;
    let changes = division.share_of_pairs(sampled, 1.0, |color, next| !color.abs_diff_eq(next, 0.01));
    (changes > 0.0).then_some(division)
}

impl Division {
    fn frame_size(self, sampled: &SampledImage) -> UVec2 {
        let mut size = sampled.image.size();
        size[self.axis] /= self.frames;
        size
    }

    /// The share of the paint that is gone `frames` further on. Stars twinkle, so only an opaque image goes by colour.
    fn unlikeness(self, sampled: &SampledImage, frames: f64) -> f64 {
        self.share_of_pairs(sampled, frames, |color, next| {
            if sampled.is_opaque { !color.abs_diff_eq(next, 0.01) } else { next.w <= FAINT_ALPHA }
        })
    }

    /// The share of the paint for which `holds` does, of its colour and that `frames` further on.
    fn share_of_pairs(self, sampled: &SampledImage, frames: f64, holds: impl Fn(Vec4, Vec4) -> bool) -> f64 {
        let distance = (f64::from(self.frame_size(sampled)[self.axis]) * frames).round();
        sampled.share(|mut at, color| {
            at[self.axis] = (at[self.axis] + distance) % sampled.size()[self.axis];
            holds(color, sampled.color(at))
        })
    }
}
