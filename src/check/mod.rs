//! Finds what a player would notice, without drawing: gaps, seams, and layers or marks that are out of place.
//!
//! Each plane becomes a `PlaneCoverage`: rectangles of paint that move linearly with the camera. Whether something can
//! show through them is then a question for the `solver`. A `WindowModel` asks it, and tries each answer on the scene.

mod copies;
mod coverage;
mod depth;
mod edges;
mod finding;
mod gap_advice;
mod gaps;
mod marks;
mod mask;
mod model;
mod seams;
mod shape;
mod solver;

use foldhash::HashSet;
use glam::UVec2;

pub use self::finding::{Checked, Finding, Witness};
pub(crate) use self::finding::{Remedy, Spot};
use self::{model::WindowModel, shape::Shapes};
use crate::{
    base::Diagnostic,
    scene::{FindingKind, NodePaths, Policy, Scene, Settings, Slot},
};

/// No one reads more of one kind than this.
const MOST_OF_A_KIND: usize = 50;
/// The narrowest, the commonest and the widest screen.
const SHAPES: [f64; 3] = [16.0 / 9.0, 4.0 / 3.0, 21.0 / 9.0];

/// A finding before it is known whether its node allows it.
struct RawFinding {
    kind: FindingKind,
    slot: Slot,
    /// Follows the node's name.
    message: String,
    hint: String,
    witness: Option<Witness>,
    spot: Option<Spot>,
    remedies: Vec<Remedy>,
}

impl RawFinding {
    fn new(kind: FindingKind, slot: Slot, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind, slot, message: message.into(), hint: hint.into(), witness: None, spot: None, remedies: Vec::new() }
    }
}

impl Scene {
    /// What a player would notice anywhere in the camera's range, in windows of these `sizes`.
    /// Without any, it tries the design size and the common shapes from 4:3 to 21:9.
    ///
    /// ```
    /// use multiplane::{FindingKind, Scene};
    /// let scene: Scene = r##"(children: [(layers: [(fill: "#3060c0", size: (1280, 720), ratio: 0)])])"##.parse()?;
    /// let findings = scene.check(&[]);
    /// assert_eq!(findings[0].kind, FindingKind::Gap);
    /// assert_eq!(findings[0].witness.unwrap().size, (1680, 720).into());
    /// # Ok::<(), multiplane::Diagnostics>(())
    /// ```
    pub fn check(&self, sizes: &[UVec2]) -> Vec<Finding> {
        self.duplicate().into_checked(sizes).findings
    }

    pub(crate) fn into_checked(mut self, sizes: &[UVec2]) -> Checked {
        let sizes = if sizes.is_empty() { &self.common_sizes() } else { sizes };
        let overflow = sizes.iter().find_map(|&size| self.overflow(size));
        if let Some(fault) = overflow
            && !self.allows(&fault)
        {
            let notes = vec!["nothing else was looked for, since the scene cannot be drawn".to_owned()];
            return Checked {
                findings: vec![self.finding(&fault, &mut self.node_paths())],
                notes,
                ..Checked::default()
            };
        }
        let mut copies = copies::Search::new(&mut self);
        let mut shapes = Shapes::default();
        let design = design_window(self.settings());
        let mut model = WindowModel::new(&mut self, design, &mut shapes);
        let mut faults = seams::find(&mut model);
        faults.extend(depth::slower(&model));
        let mut gaps = gaps::Search::new(&mut model);
        let mut unseen = depth::Search::new(&model);
        let mut marks = marks::Search::new(&mut model);
        for &size in sizes {
            model.resize(size, &mut shapes);
            gaps.search_window(&mut model);
            copies.search_window(&mut model);
            unseen.search_window(&model);
            marks.search_window(&mut model);
        }
        let background_is_sky = gaps.background_is_sky();
        faults.extend(gaps.finish());
        faults.extend(copies.finish());
        faults.extend(unseen.finish());
        faults.extend(marks.finish());
        let mut notes = Vec::new();
        if model.has_given_up {
            notes.push("a search for gaps was too long to finish, so one may have been missed".to_owned());
        }

        // Nothing else about a layer matters if it is never seen.
        let unseen: HashSet<_> =
            faults.iter().filter(|fault| fault.kind == FindingKind::Unseen).map(|fault| fault.slot).collect();
        faults.retain(|fault| {
            !self.allows(fault) && (fault.kind == FindingKind::Unseen || !unseen.contains(&fault.slot))
        });
        faults.sort_by_key(|fault| (fault.kind, fault.slot));
        let mut findings = Vec::new();
        let mut paths = self.node_paths();
        for of_a_kind in faults.chunk_by(|a, b| a.kind == b.kind) {
            findings.extend(of_a_kind.iter().take(MOST_OF_A_KIND).map(|fault| self.finding(fault, &mut paths)));
            if of_a_kind.len() > MOST_OF_A_KIND {
                let more = of_a_kind.len() - MOST_OF_A_KIND;
                notes.push(format!("{more} more of the kind {:?} are not listed", of_a_kind[0].kind));
            }
        }
        Checked { findings, notes, background_is_sky }
    }

    fn allows(&self, fault: &RawFinding) -> bool {
        self.lineage(self.id_at(fault.slot)).any(|node| self.node_at(node.slot).allow().contains(&fault.kind))
    }

    /// At the start camera.
    fn overflow(&mut self, size: UVec2) -> Option<RawFinding> {
        self.set_window(size);
        let camera = self.camera_range().clamp(self.start_camera());
        self.view_mut().camera = camera;
        let message = "has more copies or tiles in one view than can be drawn";
        let hint = "make them larger, or paint many of them into one image";
        let fault = RawFinding::new(FindingKind::Overflow, self.overflowing_node()?, message, hint);
        Some(RawFinding { witness: Some(Witness { size, camera, time: 0.0 }), ..fault })
    }

    /// An upright design gets upright windows. A game would not show a level in one that is larger than all of it.
    fn common_sizes(&mut self) -> Vec<UVec2> {
        let design = design_window(self.settings());
        let shaped = |shape: f64| {
            let long = (f64::from(design.min_element()) * shape).round() as u32;
            if design.x >= design.y { design.with_x(long) } else { design.with_y(long) }
        };
        let Settings { camera_bounds, camera_holds_edges, .. } = *self.settings();
        let mut sizes = vec![design];
        for size in SHAPES.map(shaped) {
            self.set_window(size);
            let fits = !camera_holds_edges || self.viewport().visible.size().cmple(camera_bounds.size()).all();
            if fits && size != design {
                sizes.push(size);
            }
        }
        sizes
    }

    fn finding(&self, fault: &RawFinding, paths: &mut NodePaths<'_>) -> Finding {
        let node = self.id_at(fault.slot);
        let diagnostic = Diagnostic::warning(format!("{} {}", paths.label(node), fault.message)).hint(&fault.hint);
        Finding {
            kind: fault.kind,
            node,
            path: paths.path(node),
            diagnostic,
            witness: fault.witness,
            spot: fault.spot,
            remedies: fault.remedies.clone(),
        }
    }
}

/// The design size, as large as it is usually played: pixel art is magnified, and a huge canvas shrunk.
fn design_window(settings: &Settings) -> UVec2 {
    let size = settings.design_size;
    let scale = match settings.policy {
        Policy::NoScale => 1.0,
        _ if size.max_element() > 4096.0 => 4096.0 / size.max_element(),
        _ => (720.0 / size.min_element()).floor().clamp(1.0, (4096.0 / size.max_element()).floor()),
    };
    (size * scale).ceil().as_uvec2().clamp(UVec2::ONE, UVec2::splat(16_384))
}

/// A length for a remedy: whole, and never too short.
fn at_least(points: f64) -> f64 {
    (points - 0.01).ceil().max(1.0)
}
