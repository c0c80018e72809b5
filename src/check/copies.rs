//! The bare strip that a repeat leaves in the view when it has too few `copies`.
//!
//! The other searches take every repeat to be endless. This one asks what such a scene shows beyond the last copy.

use std::{cmp::Reverse, collections::BTreeMap};

use glam::{BVec2, DVec2};

use super::{RawFinding, Remedy, Spot, Witness, at_least, coverage::PlaneCoverage, edges::Side, model::WindowModel};
use crate::{
    base::Rect,
    scene::{Copies, FindingKind, Node, Scene, Slot},
};

/// A change of colour that can just be seen.
const FAINT: f32 = 5.0 / 255.0;
/// A strip is looked at in this many places on each axis.
const SAMPLES: u32 = 12;
/// In periods from the start, each way. The far ones are for copies that fall behind the view.
const TRAVELS: [f64; 6] = [0.0, 0.5, 1.0, 2.0, 8.0, 32.0];
/// Across the view.
const MOST_COPIES: f64 = 128.0;
/// Only this many layers are searched.
const MOST_LAYERS: usize = 256;

pub(super) struct Search {
    /// The scene as it is drawn. `None` if all its repeats are endless.
    drawn: Option<Scene>,
    /// For each layer and axis, the strip that asks for the most copies.
    found: BTreeMap<(Slot, usize), Strip>,
}

/// A part of a view that lies beyond a layer's copies.
#[derive(Clone, Copy)]
struct Strip {
    witness: Witness,
    /// In pixels.
    area: Rect,
    side: Side,
    /// Its width in periods, and in points.
    periods: f64,
    points: f64,
}

/// One layer's repeat on one axis.
struct Row {
    layer: Slot,
    axis: usize,
    /// In pixels: the period, and the paint of the copy at rest.
    period: f64,
    paint: [f64; 2],
    /// The pixels that it moves for a step of the camera, and for a second.
    by_camera: f64,
    by_time: f64,
}

impl Search {
    /// Makes the repeats of `scene` endless, but for those that are so fine that they cannot be meant to fill the view.
    pub fn new(scene: &mut Scene) -> Self {
        let finest = scene.settings().design_size / MOST_COPIES;
        let is_coarse = |node: &Node| {
            let repeats = BVec2::from(node.layer().unwrap_or_default().repeat.axes());
            !(repeats & (node.size() * node.scale()).abs().cmplt(finest)).any()
        };
        let layers: Vec<_> =
            scene.node_ids().filter(|&id| scene[id].copies().is_some() && is_coarse(&scene[id])).collect();
        let drawn = (!layers.is_empty()).then(|| scene.duplicate());
        for id in layers {
            scene.edit_in_place(id, |node| node.set_copies(None)).expect("any repeat may be endless");
        }
        Self { drawn, found: BTreeMap::new() }
    }

    pub fn search_window(&mut self, model: &mut WindowModel<'_>) {
        let Some(drawn) = &mut self.drawn else { return };
        drawn.set_window(model.start().size);
        model.at_start();
        let has_end = |coverage: &&PlaneCoverage| {
            let owner = coverage.plane.owner;
            drawn.node_at(owner).copies() != model.scene.node_at(owner).copies()
        };
        let layers = model.coverages.iter().filter(has_end).take(MOST_LAYERS);
        let rows: Vec<_> = layers.flat_map(|layer| (0..2).filter_map(|axis| Row::of(model, layer, axis))).collect();
        for row in rows {
            let witnesses = row.witnesses(model, drawn);
            let mut strips: Vec<_> = witnesses.into_iter().flat_map(|view| row.strips(model, drawn, view)).collect();
            // Of those that are about as wide, the nearest comes first.
            strips.sort_by_key(|strip| Reverse((strip.periods * 20.0).ceil() as u64));
            let known = self.found.get(&(row.layer, row.axis)).map_or(0.0, |strip| strip.periods.ceil());
            strips.retain(|strip| strip.periods.ceil() > known);
            if let Some(strip) = strips.into_iter().find(|strip| strip.is_bare(model, row.layer)) {
                self.found.insert((row.layer, row.axis), strip);
            }
        }
    }

    pub fn finish(self) -> Vec<RawFinding> {
        let Some(drawn) = self.drawn else { return Vec::new() };
        let describe = |((layer, axis), strip): ((Slot, usize), Strip)| {
            let copies = drawn.node_at(layer).copies().unwrap_or_default();
            let more = strip.periods.ceil() as u32;
            let enough = match strip.side {
                Side::Low => Copies { before: copies.before.saturating_add(more), ..copies },
                Side::High => Copies { after: copies.after.saturating_add(more), ..copies },
            };
            let message =
                format!("has too few copies: they leave {} points bare {}", strip.points, strip.side.name(axis));
            let part = strip.side.of([format!("before: {}", enough.before), format!("after: {}", enough.after)]);
            let hint = format!("its `copies` need `{part}`, or else a longer period");
            RawFinding {
                witness: Some(strip.witness),
                spot: Some(Spot { area: strip.area, is_covered: false }),
                remedies: vec![Remedy::Copies { axis, enough }],
                ..RawFinding::new(FindingKind::Gap, layer, message, hint)
            }
        };
        self.found.into_iter().map(describe).collect()
    }
}

impl Row {
    /// `model` is at its start.
    fn of(model: &WindowModel<'_>, coverage: &PlaneCoverage, axis: usize) -> Option<Self> {
        let plane = &coverage.plane;
        let shift = model.scene.layer_shift(plane.owner)[axis];
        Some(Self {
            layer: plane.owner,
            axis,
            period: plane.period[axis]? / if plane.is_mirrored { 2.0 } else { 1.0 },
            paint: coverage.bounds?.span(axis).map(|end| end - shift),
            by_camera: plane.by_camera[axis],
            by_time: plane.by_time[axis],
        })
    }

    /// Some views on the camera's way and the clock's, and those between which the copies jump on by a period.
    fn witnesses(&self, model: &WindowModel<'_>, drawn: &mut Scene) -> Vec<Witness> {
        let start = model.start();
        let range = model.scene.camera_range();
        let mut witnesses = vec![start];
        if self.by_camera != 0.0 {
            for heading in [1.0, -1.0] {
                let lap = DVec2::AXES[self.axis] * heading * self.period / self.by_camera.abs();
                let at = |laps: f64| Witness { camera: range.clamp((start.camera + lap * laps).round()), ..start };
                witnesses.extend(self.around_jumps(drawn, at));
            }
        }
        if self.by_time != 0.0 {
            let lap = self.period / self.by_time.abs();
            let at = |laps: f64| Witness { time: (lap * laps * 100.0).round() / 100.0, ..start };
            witnesses.extend(self.around_jumps(drawn, at));
        }
        witnesses.dedup();
        witnesses
    }

    /// A strip is widest just before or after a jump. `at` gives the view after so many laps.
    fn around_jumps(&self, drawn: &mut Scene, at: impl Fn(f64) -> Witness) -> Vec<Witness> {
        let mut first_cell = |laps: f64| {
            let [first, _] = self.drawn_copies(drawn, at(laps));
            ((first - drawn.layer_shift(self.layer)[self.axis]) / self.period).round()
        };
        let mut witnesses = Vec::new();
        for pair in TRAVELS.windows(2) {
            let [mut early, mut late] = [pair[0], pair[1]];
            let cell = first_cell(early);
            while late - early > 1e-5 {
                let middle = early.midpoint(late);
                if first_cell(middle) == cell { early = middle } else { late = middle }
            }
            witnesses.extend([at(early), at(late)]);
        }
        witnesses
    }

    fn drawn_copies(&self, drawn: &mut Scene, witness: Witness) -> [f64; 2] {
        drawn.view_mut().camera = witness.camera;
        drawn.set_time(witness.time);
        drawn.drawn_copies(self.layer, self.axis).unwrap_or([f64::NEG_INFINITY, f64::INFINITY])
    }

    fn strips(&self, model: &WindowModel<'_>, drawn: &mut Scene, witness: Witness) -> Vec<Strip> {
        let [first, last] = self.drawn_copies(drawn, witness);
        let [low, high] = model.view.span(self.axis);
        let spans = [(Side::Low, [low, self.paint[0] + first]), (Side::High, [self.paint[1] + last, high])];
        // What the next copy would leave bare too is no fault of their number.
        let spacing = (self.period - (self.paint[1] - self.paint[0])).max(0.0);
        let strip = |(side, [from, to]): (Side, [f64; 2])| {
            let shown = [from.max(low), to.min(high)];
            let strip = Strip {
                witness,
                area: Rect::from_spans(self.axis, shown, model.view.span(1 - self.axis)),
                side,
                periods: (to - from - spacing) / self.period,
                points: at_least(model.points(shown[1] - shown[0], self.axis)),
            };
            (to - from - spacing >= 1.0).then_some(strip)
        };
        spans.into_iter().filter_map(strip).collect()
    }
}

impl Strip {
    /// Whether an endless repeat of `layer` would show in it.
    fn is_bare(&self, model: &mut WindowModel<'_>, layer: Slot) -> bool {
        let mut sampler = model.at(self.witness);
        let fraction = |number: u32| (f64::from(number) + 0.5) / f64::from(SAMPLES);
        let mut fractions = (0..SAMPLES * SAMPLES).map(|n| DVec2::new(fraction(n % SAMPLES), fraction(n / SAMPLES)));
        fractions.any(|fraction| sampler.effect(self.area.point(fraction), layer) >= FAINT)
    }
}
