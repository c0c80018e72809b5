//! Seams: a repeating image whose two edges do not meet.

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use super::{
    RawFinding, Remedy, Spot, Witness, at_least,
    coverage::{NodeCoverage, PlaneCoverage},
    mask::EPSILON,
    model::WindowModel,
};
use crate::{
    art::Image,
    base::Rect,
    scene::{Content, FindingKind, Slot},
};

/// A joint is a seam if it differs this many times as much as nearly all the image's own neighbouring lines do.
const TOLERANCE: f64 = 2.0;
const NEARLY_ALL: f64 = 0.995;
/// A difference in levels that counts. Smaller ones are noise, or a gradient's steps.
const NOISE: u8 = 6;
/// A joint that differs along less of the view than this is not noticed.
const SHORTEST: f64 = 0.008;

/// In the search for a view that shows a seam: the joints that are tried, and where in the view each is put.
const JOINTS_TRIED: u32 = 12;
const VIEW_FRACTIONS: [f64; 3] = [0.5, 0.3, 0.7];
/// The distances from a joint, in pixels, at which nothing should be in the way.
const SURROUNDINGS: [f64; 4] = [-24.0, -2.0, 2.0, 24.0];
const SAMPLED_LINES: usize = 8;
const CLEAR: f32 = 0.9;

/// In pixels, at the start camera.
struct Seam {
    slot: Slot,
    axis: usize,
    /// Of the image's first copy.
    place: Rect,
    /// The places on the other axis at which the edges differ.
    lines: Vec<f64>,
    /// The image's pixels on that axis.
    breadth: u32,
    /// How far it moves on its axis for a step of the camera.
    rate: f64,
    /// Whether the clock brings its joints into view.
    drifts: bool,
}

/// A view of a seam.
struct Sighting {
    witness: Witness,
    /// Where the joint lies on the seam's axis.
    joint: f64,
    clearness: f32,
}

pub(super) fn find(model: &mut WindowModel<'_>) -> Vec<RawFinding> {
    seams(model).into_iter().filter_map(|seam| describe(model, &seam)).collect()
}

fn seams(model: &WindowModel<'_>) -> Vec<Seam> {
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

fn seam(model: &WindowModel<'_>, coverage: &PlaneCoverage, member: &NodeCoverage, axis: usize) -> Option<Seam> {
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
    let is_flipped = member.snapshot.is_flipped(1 - axis);
    let line = |along: u32| {
        let fraction = (f64::from(along) + 0.5) / f64::from(breadth);
        place.point(DVec2::splat(if is_flipped { 1.0 - fraction } else { fraction }))[1 - axis]
    };
    let lines = (0..breadth).filter(|&along| steps[along as usize] > 0).map(line).collect();
    let rate = coverage.plane.by_camera[axis];
    Some(Seam {
        slot: member.snapshot.slot,
        axis,
        place,
        lines,
        breadth,
        rate,
        drifts: coverage.plane.by_time[axis] != 0.0,
    })
}

fn describe(model: &mut WindowModel<'_>, seam: &Seam) -> Option<RawFinding> {
    let Seam { slot, axis, .. } = *seam;
    let Sighting { witness, joint, clearness } = clearest_sighting(model, seam);
    // A wider window may bring a joint into view, but a taller one is rare.
    if axis == 1 && !seam.drifts && !(model.view.min.y + 1.0..=model.view.max.y - 1.0).contains(&joint) {
        return None;
    }
    let edges = if axis == 0 { "left and right" } else { "top and bottom" };
    let kind_of_line = if axis == 0 { "rows" } else { "columns" };
    let count = seam.lines.len();
    let pixels = count as f64 / f64::from(seam.breadth) * seam.place.size()[1 - axis];
    let message =
        format!("has a seam: its {edges} edges do not meet along {} points", at_least(model.points(pixels, 1 - axis)));
    let hint =
        format!("repaint the {count} {kind_of_line} of the image that differ there, or give the layer `mirror: true`");
    let [first, last] = [seam.lines[0], seam.lines[count - 1]];
    let area = Rect::from_spans(axis, [joint; 2], [first.min(last), first.max(last)]);
    Some(RawFinding {
        witness: Some(witness),
        spot: Some(Spot { area, is_covered: clearness < CLEAR }),
        remedies: vec![Remedy::Mirror],
        ..RawFinding::new(FindingKind::Seam, slot, message, hint)
    })
}

/// The first view with a joint that nothing covers, or else the one in which least does.
fn clearest_sighting(model: &mut WindowModel<'_>, seam: &Seam) -> Sighting {
    let mut best = sight(model, seam, 0, VIEW_FRACTIONS[0]);
    let others = (0..JOINTS_TRIED).flat_map(|number| VIEW_FRACTIONS.map(|fraction| (number, fraction)));
    for (number, fraction) in others.skip(1) {
        if best.clearness >= CLEAR || seam.rate == 0.0 {
            break;
        }
        let sighting = sight(model, seam, number, fraction);
        if sighting.clearness > best.clearness {
            best = sighting;
        }
    }
    best
}

/// The view that has the joint of this `number` at `fraction` of its length, or as near as the camera's bounds allow.
fn sight(model: &mut WindowModel<'_>, seam: &Seam, number: u32, fraction: f64) -> Sighting {
    let Seam { axis, place, rate, .. } = *seam;
    let start = model.start();
    let view = model.view;
    let wanted = view.point(DVec2::splat(fraction))[axis];
    let period = place.size()[axis];
    let mut witness = start;
    if rate != 0.0 {
        let ahead = (place.min[axis] - wanted).rem_euclid(period) + period * f64::from(number);
        witness.camera[axis] += (-ahead / rate).round();
    }
    witness.camera = model.scene.camera_range().clamp(witness.camera);
    let moved = place.min[axis] + (witness.camera - start.camera)[axis] * rate;
    let joint = moved + ((wanted - moved) / period).round() * period;

    let lines = seam.lines.iter().step_by(seam.lines.len().div_ceil(SAMPLED_LINES));
    let pixel = |along: f64, line: f64| DVec2::AXES[axis] * along + DVec2::AXES[1 - axis] * line;
    let pixels: Vec<_> = lines.flat_map(|&line| SURROUNDINGS.map(|distance| pixel(joint + distance, line))).collect();
    let mut sampler = model.at(witness);
    let in_view = pixels.iter().filter(|&&pixel| view.clamp(pixel) == pixel);
    let clearness = in_view.map(|&pixel| sampler.clearness(pixel, seam.slot)).sum::<f32>() / pixels.len() as f32;
    Sighting { witness, joint, clearness }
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
