//! Seams: a repeating image whose two edges do not meet.

use glam::UVec2;
use rayon::prelude::*;

use super::{
    RawFinding, at_least,
    coverage::{NodeCoverage, PlaneCoverage},
    mask::EPSILON,
    model::WindowModel,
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

pub(super) fn find(model: &WindowModel<'_>) -> Vec<RawFinding> {
    let repeating = model.coverages.par_iter().filter(|coverage| !coverage.plane.is_mirrored);
    let joints = repeating.flat_map_iter(|coverage| {
        let fills_period = |&(member, axis): &(&NodeCoverage, usize)| {
            let length = member.snapshot.place(Rect::UNIT).size()[axis];
            member.snapshot.is_upright()
                && coverage.plane.period[axis].is_some_and(|period| (period - length).abs() < EPSILON)
        };
        let members = coverage.members.iter().flat_map(|member| [(member, 0), (member, 1)]);
        members.filter(fills_period).filter_map(|(member, axis)| seam(model, coverage, member, axis))
    });
    joints.collect()
}

fn seam(model: &WindowModel<'_>, coverage: &PlaneCoverage, member: &NodeCoverage, axis: usize) -> Option<RawFinding> {
    let node = model.scene.node_at(member.snapshot.slot);
    let Content::Image(image) = node.content() else { return None };
    if node.shader().is_some() {
        return None;
    }
    let region = node.shown_region(image, member.snapshot.frame);
    let image = image.cut(region, region.size);
    let place = member.snapshot.place(Rect::UNIT);
    let last = region.size[axis] - 1;
    let breadth = region.size[1 - axis];
    let at = |line: u32, along: u32| image.pixel(UVec2::AXES[axis] * line + UVec2::AXES[1 - axis] * along);
    let steps: Vec<_> = (0..breadth).map(|along| step(at(last, along), at(0, along))).collect();
    let joint = steps.iter().sum::<u32>();
    let length = steps.iter().filter(|&&step| step > 0).count();
    let pixels = length as f64 / f64::from(breadth) * place.size()[1 - axis];
    if length < 2 || pixels < model.view.size().min_element() * SHORTEST {
        return None;
    }
    let usual = usual_difference(&image, axis);
    if f64::from(joint) <= f64::from(usual) * TOLERANCE {
        return None;
    }

    // The camera that puts a joint in the middle of the view, or as near as its bounds allow.
    let mut witness = model.start();
    let rate = coverage.plane.by_camera[axis];
    let middle = model.view.point(glam::DVec2::splat(0.5))[axis];
    let period = place.size()[axis];
    let ahead = (place.min[axis] - middle).rem_euclid(period);
    if rate != 0.0 {
        witness.camera[axis] += (-ahead / rate).round();
    }
    witness.camera = model.scene.camera_range().clamp(witness.camera);
    let moved = (witness.camera - model.start().camera)[axis] * rate;
    let joint = (place.min[axis] + moved - model.view.min[axis] - 1.0).rem_euclid(period);
    // A wider window may bring a joint into view, but a taller one is rare.
    if axis == 1 && coverage.plane.by_time.y == 0.0 && joint > model.view.size().y - 2.0 {
        return None;
    }
    let edges = if axis == 0 { "left and right" } else { "top and bottom" };
    let lines = if axis == 0 { "rows" } else { "columns" };
    Some(RawFinding {
        kind: FindingKind::Seam,
        slot: member.snapshot.slot,
        message: format!(
            "has a seam: its {edges} edges do not meet along {} points",
            at_least(model.points(pixels, 1 - axis))
        ),
        hint: format!("repaint the {length} {lines} of the image that differ there, or give the layer `mirror: true`"),
        witness: Some(witness),
    })
}

/// How much one line of pixels differs from the next at the most, but for a few outliers.
fn usual_difference(image: &Image, axis: usize) -> u32 {
    let size = image.size();
    let mut differences = vec![0; size[axis] as usize];
    let mut above = Vec::new();
    for y in 0..size.y {
        let row = image.row(y).to_vec(size.x);
        if axis == 0 {
            for (pair, sum) in row.windows(2).zip(&mut differences) {
                *sum += step(pair[0], pair[1]);
            }
        } else {
            differences[y as usize] = row.iter().zip(&above).map(|(&a, &b)| step(a, b)).sum();
        }
        above = row;
    }
    let rank = (differences.len() as f64 * NEARLY_ALL) as usize;
    *differences.select_nth_unstable(rank).1
}

/// By how many levels two pixels differ, beyond the noise.
fn step(a: [u8; 4], b: [u8; 4]) -> u32 {
    (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0).saturating_sub(NOISE).into()
}
