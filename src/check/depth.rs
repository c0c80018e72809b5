//! Layers that are out of place in depth: never seen, or slower than one behind.

use std::collections::BTreeMap;

use super::{
    Fault, at_least,
    stage::{Stage, Travel},
    stratum::{Piece, Stratum},
};
use crate::{
    base::Rect,
    scene::{Content, FindingKind, Slot},
};

/// How many layers back one looks for another that it overlaps.
const LOOK_BACK: usize = 16;
/// Beyond this many layers, only those that are out of view are found to be unseen.
const MOST_SOLVED: usize = 512;

/// Each layer that has yet to show, with the cause in the window where it comes nearest.
pub(super) struct Unseen(BTreeMap<Slot, Option<Cause>>);

struct Cause {
    /// The points by which it misses the view.
    distance: f64,
    what: String,
    remedy: String,
}

impl Unseen {
    pub fn new(stage: &Stage<'_>) -> Self {
        let is_known = |stratum: &&Stratum| is_layer(stage, stratum) && stratum.plane.is_whole && is_steady(stratum);
        Self(stage.strata.iter().filter(is_known).map(|stratum| (stratum.plane.owner, None)).collect())
    }

    pub fn look(&mut self, stage: &Stage<'_>) {
        for (index, stratum) in stage.strata.iter().enumerate() {
            let Some(known) = self.0.remove(&stratum.plane.owner) else { continue };
            let cause = match stratum.bounds {
                None => Some(Cause::new("its image is wholly transparent", "export it again, or remove the layer")),
                Some(bounds) => out_of_view(stage, stratum, bounds)
                    .or_else(|| hidden(stage, (index < MOST_SOLVED).then_some(stratum)?)),
            };
            if let Some(cause) = cause {
                self.0.insert(
                    stratum.plane.owner,
                    known.filter(|known| known.distance <= cause.distance).or(Some(cause)),
                );
            }
        }
    }

    pub fn finish(self) -> impl Iterator<Item = Fault> {
        self.0.into_iter().filter_map(|(slot, cause)| {
            let Cause { what, remedy: hint, .. } = cause?;
            Some(Fault {
                kind: FindingKind::Unseen,
                slot,
                message: format!("can never be seen: {what}"),
                hint,
                witness: None,
            })
        })
    }
}

impl Cause {
    fn new(what: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { distance: 0.0, what: what.into(), remedy: remedy.into() }
    }
}

fn out_of_view(stage: &Stage<'_>, stratum: &Stratum, bounds: Rect) -> Option<Cause> {
    (0..2).filter(|&axis| stratum.plane.period[axis].is_none()).find_map(|axis| {
        let (rate, start, view) = (stratum.plane.by_camera[axis], stage.start().camera[axis], stage.view);
        let ends = stage.scene.camera_range().span(axis);
        let [a, b] = ends.map(|end| if rate == 0.0 { 0.0 } else { (end - start) * rate });
        let short = [view.min[axis] - bounds.max[axis] - a.max(b), bounds.min[axis] + a.min(b) - view.max[axis]];
        let end = short.iter().position(|&pixels| pixels >= 0.0)?;
        let (place, way) =
            [[("left of", "right"), ("right of", "left")], [("above", "down"), ("below", "up")]][axis][end];
        let distance = at_least(stage.points(short[end], axis));
        let remedy = format!("move it more than {distance} points {way}, or widen the camera's bounds");
        Some(Cause { distance, ..Cause::new(format!("it stays {place} the view"), remedy) })
    })
}

fn hidden(stage: &Stage<'_>, stratum: &Stratum) -> Option<Cause> {
    let (paint, travel) = (stratum.painted(), Travel::Camera(stage.scene.camera_range()));
    let is_in_front = |other: &Stratum| other.ranks[0] > stratum.ranks[1] && is_steady(other);
    let is_hidden = |by: &dyn Fn(&Stratum) -> bool| stage.can_show((&paint, stratum), travel, by) == Some(false);
    // Paint that is finer than a pixel is lost to the solver, with or without anything in front.
    let in_front = (is_hidden(&is_in_front) && !is_hidden(&|_| false))
        .then(|| stage.strata.iter().filter(|other| is_in_front(other)))?;
    let cover = in_front.take(LOOK_BACK).find(|cover| is_hidden(&|other| std::ptr::eq(other, *cover)));
    Some(match cover.and_then(|cover| cover.pieces.first()) {
        Some(piece) => Cause::new(
            format!("{} hides it", stage.scene.node_label(piece.stamp.node(stage.scene))),
            "list it after that one, or remove it",
        ),
        None => Cause::new("the layers in front hide it", "move it, list it after them, or remove it"),
    })
}

/// Light, haze and what is fixed to the screen have no depth to speak of, and are left out.
pub(super) fn slower(stage: &Stage<'_>) -> Vec<Fault> {
    let (scene, axis) = (&*stage.scene, stage.scene.settings().main_axis());
    let ratio = |stratum: &Stratum| scene.node_at(stratum.plane.owner).layer().map_or(0.0, |layer| layer.ratio[axis]);
    let has_depth = |stratum: &&Stratum| {
        // A plain fill may stand in for art that is yet to come, but a smooth sky is finished.
        let is_sky = |piece: &Piece| {
            !matches!(scene.node_at(piece.stamp.slot).content(), Content::Fill(_))
                && piece.stamp.is_uniform(scene, stratum.plane.period[axis], axis)
        };
        ratio(stratum) > 0.0 && stratum.pieces.iter().any(|piece| piece.hides && !is_sky(piece))
    };
    let mut layers: Vec<_> = stage.strata.iter().filter(has_depth).collect();
    // A few nodes with a `global_z` do not move their layer.
    layers.sort_by_cached_key(|stratum| {
        let mut ranks: Vec<_> = stratum.pieces.iter().map(|piece| piece.stamp.rank).collect();
        (scene.parent_of(stratum.plane.owner), *ranks.select_nth_unstable(stratum.pieces.len() / 2).1)
    });
    let fault = |index: usize| {
        let (layer, slot) = (layers[index], layers[index].plane.owner);
        let overlaps = |other: &&&Stratum| {
            let ([a, b], repeats) = (
                [layer, other].map(|one| one.bounds.map(|bounds| bounds.span(1 - axis))),
                [layer, other].map(|one| one.plane.period[1 - axis].is_some()),
            );
            repeats.contains(&true) || a.zip(b).is_some_and(|(a, b)| a[1].min(b[1]) - a[0].max(b[0]) > 2.0)
        };
        let siblings = layers[..index]
            .iter()
            .rev()
            .take_while(|other| scene.parent_of(other.plane.owner) == scene.parent_of(slot));
        let behind = siblings.take(LOOK_BACK).find(overlaps).filter(|behind| ratio(behind) > ratio(layer))?;
        let (name, own, other) = (scene.label(behind.plane.owner), ratio(layer), ratio(behind));
        Some(Fault {
            kind: FindingKind::Slower,
            slot,
            message: format!("moves slower than {name} behind it: its ratio is {own} against {other}"),
            hint: format!("give it a ratio of {other} or more, or list it before {name}"),
            witness: None,
        })
    };
    (0..layers.len()).filter_map(fault).collect()
}

fn is_layer(stage: &Stage<'_>, stratum: &Stratum) -> bool {
    stage.scene.node_at(stratum.plane.owner).layer().is_some()
}

/// Whether only the camera changes it.
fn is_steady(stratum: &Stratum) -> bool {
    !stratum.is_animated && stratum.plane.by_time == glam::DVec2::ZERO
}
