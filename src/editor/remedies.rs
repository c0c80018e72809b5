//! Mending findings, and trying out which remedy is sound.

use glam::{DVec2, UVec2};

use super::{
    Editor,
    arranging::Destination,
    documents::OpenDocument,
    frames::painted_part,
    gestures::{Extent, FINE},
};
use crate::{
    art::Region,
    base::{Diagnostic, Rect},
    check::{Checked, Finding, Remedy},
    document::EditError,
    scene::{Content, FindingKind, Layer, NodeId, Repeat},
};

/// Art is enlarged by no more than this share of its length to close a gap. More would change the picture.
const MOST_CHANGE: f64 = 0.34;

impl Editor {
    /// A copy that has the same [`NodeId`]s, to try things on another thread. It is at the start view, with no history.
    pub(crate) fn fork(&self) -> Self {
        Self {
            scene: self.scene.duplicate(),
            origins: self.origins.clone(),
            documents: self.documents.iter().map(OpenDocument::fork).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn check(&self) -> Checked {
        self.scene.duplicate().into_checked(&[])
    }

    /// Whether `remedy` mends `finding`, which is among `all` of this scene's, and leaves fewer than there were.
    pub(crate) fn is_sound(&self, finding: &Finding, remedy: Remedy, all: &[Finding]) -> bool {
        let mut trial = self.fork();
        // Another inclusion of its file may be in plain sight.
        let is_shared = trial.spec_id(finding.node).is_some_and(|id| trial.instances(id).len() > 1);
        if is_shared && finding.kind == FindingKind::Unseen || trial.mend(finding.node, remedy).is_err() {
            return false;
        }
        let left = trial.scene.into_checked(&[]).findings;
        // Another layer is worth hiding only if it is the cause of several findings.
        let least_mended = if matches!(remedy, Remedy::Hide(_)) { 2 } else { 1 };
        let is_new = |after: &Finding| !all.iter().any(|before| before.is_like(after));
        let is_left = |after: &Finding| after.is_like(finding) || is_new(after) && after.path == finding.path;
        !left.iter().any(is_left) && left.len() + least_mended <= all.len()
    }

    /// As one undo step. The start view changes as little as it can.
    pub(crate) fn mend(&mut self, node: NodeId, remedy: Remedy) -> Result<(), EditError> {
        let own = self.scene.node(node).map_err(|_| EditError::NoSuchNode)?.clone();
        let layer = own.layer().unwrap_or_default();
        match remedy {
            Remedy::Ratio { axis, ratio } => {
                let mut ratios = layer.ratio;
                ratios[axis] = ratio;
                if ratio != 0.0 && layer.ratio.x == layer.ratio.y {
                    ratios = DVec2::splat(ratio);
                }
                let start = self.scene.camera_range().clamp(self.scene.settings().camera_start);
                let offset = (layer.offset + start * (ratios - layer.ratio)).map(|side| (side / FINE).round() * FINE);
                let offset = if start == DVec2::ZERO { layer.offset } else { offset };
                self.change(&[node], |spec| spec.node.set_layer(Layer { ratio: ratios, offset, ..layer }))
            }
            Remedy::Repeat { axis, mirrors } => {
                let mut axes = layer.repeat.axes();
                axes[axis] = true;
                let repeat = Repeat::from_axes(axes);
                self.change(&[node], |spec| {
                    spec.node.set_layer(Layer { repeat, mirror: layer.mirror || mirrors, ..layer })
                })
            }
            Remedy::Mirror => self.change(&[node], |spec| spec.change_layer(|layer| layer.mirror = true)),
            Remedy::Copies { enough, .. } => self.change(&[node], |spec| spec.node.set_copies(enough)),
            Remedy::Shift(points) => self.at_rest(|editor| {
                let step = editor.step_to_world(node).unwrap_or_default().inverse_or_zero() * points;
                editor.move_by(node, (step.abs() - FINE).ceil().max(DVec2::ZERO) * step.signum());
                Ok(())
            }),
            Remedy::Extend { axis, points } => self.at_rest(|editor| editor.extend(node, axis, points)),
            Remedy::Trim { axis } => self.at_rest(|editor| editor.trim(node, axis)),
            Remedy::LimitCamera { axis, is_max, limit } => self.change(&[self.scene.root()], |spec| {
                let bounds = &mut spec.scene_mut().settings.camera_bounds;
                let corner = if is_max { &mut bounds.max } else { &mut bounds.min };
                corner[axis] = limit;
            }),
            Remedy::PutBehind(other) => self.move_to(&[node], Destination::Behind(other)),
            Remedy::PutInFront(other) => self.move_to(&[node], Destination::InFrontOf(other)),
            Remedy::Hide(other) => self.change(&[other], |spec| spec.node.set_visible(false)),
            Remedy::Remove => self.remove(&[node]),
        }
    }

    /// Does `work` as one undo step, without the zoom and the dolly, so that the world's points are the design's.
    fn at_rest(&mut self, work: impl FnOnce(&mut Self) -> Result<(), EditError>) -> Result<(), EditError> {
        let view = std::mem::take(self.scene.view_mut());
        let outcome = self.step(work);
        *self.scene.view_mut() = view;
        outcome
    }

    /// The opposite edge stays. An image keeps its shape.
    fn extend(&mut self, node: NodeId, axis: usize, points: f64) -> Result<(), EditError> {
        let placed = self.scene.placed(node).map_err(|_| EditError::NoSuchNode)?;
        let paint = painted_part(&self.scene[node]);
        let corners = paint.corners().map(|corner| placed.to_world(placed.size * corner.with_y(1.0 - corner.y)));
        let bounds = Rect::around(corners);
        let growth = points.abs() / bounds.size()[axis];
        let from = self.extent(node);
        let factor = match from {
            Extent::Size(_) if growth.is_finite() => DVec2::ONE + DVec2::AXES[axis] * growth,
            Extent::Scale(_) if growth <= MOST_CHANGE && !self.is_crisp(node) => {
                DVec2::splat(((1.0 + growth) * 100.0).ceil() / 100.0)
            }
            _ => return Err(unsuited()),
        };
        let mut fixed = bounds.min;
        if points < 0.0 {
            fixed[axis] = bounds.max[axis];
        }
        let pin = self.pin_at(node, fixed).ok_or_else(unsuited)?;
        self.stretch(node, from, factor, pin);
        Ok(())
    }

    fn trim(&mut self, node: NodeId, axis: usize) -> Result<(), EditError> {
        let own = &self.scene[node];
        let (Content::Image(image), None) = (own.content(), own.region()) else { return Err(unsuited()) };
        let paint = image.paint_bounds();
        let mut region = Region { origin: UVec2::ZERO, size: image.size() };
        region.origin[axis] = paint.origin[axis];
        region.size[axis] = paint.size[axis];
        let size = own.own_size().map(|size| size * region.size.as_dvec2() / image.size().as_dvec2());
        self.batch(|batch| {
            let id = batch.id(node)?;
            batch.change(id, |spec| {
                spec.node.set_region(region);
                if let Some(size) = size {
                    spec.node.set_size(size);
                }
            })
        })
    }

    /// Makes the findings of `finding`'s kind keep quiet about its node.
    pub(crate) fn allow(&mut self, finding: &Finding) -> Result<(), EditError> {
        self.change(&[finding.node], |spec| spec.node.set_allow([spec.node.allow(), &[finding.kind]].concat()))
    }
}

fn unsuited() -> EditError {
    Diagnostic::error("this remedy does not suit the art").into()
}
