//! Seams: a repeating image whose two edges do not meet.

use glam::UVec2;
use rayon::prelude::*;

use super::{
    Fault, at_least,
    mask::HAIR,
    stage::Stage,
    stratum::{Piece, Stratum},
};
use crate::{
    art::Image,
    base::Rect,
    scene::{Content, FindingKind},
};

/// A joint is a seam if it differs this many times as much as nearly all the image's own neighbouring lines do.
const TOLERANCE: f64 = 2.0;
const NEARLY_ALL: f64 = 0.995;
/// A difference in levels that counts. Smaller ones are noise, or a gradient's steps.
const NOISE: u8 = 6;
/// A joint that differs along less of the view than this is not noticed.
const SHORTEST: f64 = 0.008;

pub(super) fn find(stage: &Stage<'_>) -> Vec<Fault> {
    let repeating = stage.strata.par_iter().filter(|stratum| !stratum.plane.is_mirrored);
    let joints = repeating.flat_map_iter(|stratum| {
        let fills_period = |&(piece, axis): &(&Piece, usize)| {
            let length = piece.stamp.place(Rect::UNIT).size()[axis];
            piece.stamp.is_upright() && stratum.plane.period[axis].is_some_and(|period| (period - length).abs() < HAIR)
        };
        let pieces = stratum.pieces.iter().flat_map(|piece| [(piece, 0), (piece, 1)]);
        pieces.filter(fills_period).filter_map(|(piece, axis)| seam(stage, stratum, piece, axis))
    });
    joints.collect()
}

fn seam(stage: &Stage<'_>, stratum: &Stratum, piece: &Piece, axis: usize) -> Option<Fault> {
    let node = stage.scene.node_at(piece.stamp.slot);
    let Content::Image(image) = node.content() else { return None };
    let region = Some(node.shown_region(image, piece.stamp.frame)).filter(|_| node.shader().is_none())?;
    let (image, place) = (image.cut(region, region.size), piece.stamp.place(Rect::UNIT));
    let (last, breadth) = (region.size[axis] - 1, region.size[1 - axis]);
    let at = |line: u32, along: u32| image.pixel(UVec2::AXES[axis] * line + UVec2::AXES[1 - axis] * along);
    let steps: Vec<_> = (0..breadth).map(|along| step(at(last, along), at(0, along))).collect();
    let (joint, length) = (steps.iter().sum::<u32>(), steps.iter().filter(|&&step| step > 0).count());
    let pixels = length as f64 / f64::from(breadth) * place.size()[1 - axis];
    if length < 2 || pixels < stage.view.size().min_element() * SHORTEST {
        return None;
    }
    let usual = usual_difference(&image, axis);
    if f64::from(joint) <= f64::from(usual) * TOLERANCE {
        return None;
    }

    // The camera that puts a joint in the middle of the view, or as near as its bounds allow.
    let (mut witness, rate) = (stage.start(), stratum.plane.by_camera[axis]);
    let (middle, period) = (stage.view.point(glam::DVec2::splat(0.5))[axis], place.size()[axis]);
    let ahead = (place.min[axis] - middle).rem_euclid(period);
    witness.camera[axis] += if rate == 0.0 { 0.0 } else { (-ahead / rate).round() };
    witness.camera = stage.scene.camera_range().clamp(witness.camera);
    let joint = (place.min[axis] + (witness.camera - stage.start().camera)[axis] * rate - stage.view.min[axis] - 1.0)
        .rem_euclid(period);
    // A wider window may bring a joint into view, but a taller one is rare.
    if axis == 1 && stratum.plane.by_time.y == 0.0 && joint > stage.view.size().y - 2.0 {
        return None;
    }
    let (edges, lines) = [("left and right", "rows"), ("top and bottom", "columns")][axis];
    Some(Fault {
        kind: FindingKind::Seam,
        slot: piece.stamp.slot,
        message: format!(
            "has a seam: its {edges} edges do not meet along {} points",
            at_least(stage.points(pixels, 1 - axis))
        ),
        hint: format!("repaint the {length} {lines} of the image that differ there, or give the layer `mirror: true`"),
        witness: Some(witness),
    })
}

/// How much one line of pixels differs from the next at the most, but for a few outliers.
fn usual_difference(image: &Image, axis: usize) -> u32 {
    let (size, mut differences) = (image.size(), vec![0; image.size()[axis] as usize]);
    let mut above = Vec::new();
    for y in 0..size.y {
        let row = image.row(y).to_vec(size.x);
        if axis == 0 {
            row.windows(2).zip(&mut differences).for_each(|(pair, sum)| *sum += step(pair[0], pair[1]));
        } else {
            differences[y as usize] = row.iter().zip(&above).map(|(&a, &b)| step(a, b)).sum();
        }
        above = row;
    }
    let rank = (differences.len() as f64 * NEARLY_ALL) as usize;
    *differences.select_nth_unstable(rank).1
}

fn step(a: [u8; 4], b: [u8; 4]) -> u32 {
    (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0).saturating_sub(NOISE).into()
}
