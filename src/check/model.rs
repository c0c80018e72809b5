//! A scene in one window: the coverage of its planes to reason about, and the scene itself to try the answers on.

use std::ops::ControlFlow::{self, Break, Continue};

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use super::{
    coverage::PlaneCoverage,
    mask::{Mask, Span},
    shape::Shapes,
    solver::{Cell, MovingMask, Polygon, StepBudget, solve},
};
use crate::{
    base::{Blend, Rect},
    check::Witness,
    scene::{Scene, Slot, planes::PixelHit},
};

/// Only this many planes, those that hide the most, count as hiding anything until an answer is tried.
const MOST_OCCLUDERS: usize = 48;
/// The solver's steps that one question may take.
const MAX_STEPS: usize = 400_000;
/// The steps that one try on the scene counts as.
const STEPS_PER_TRY: usize = 200;
/// The distances from the start, in views, within which answers are looked for. Near ones are easier to follow.
const SEARCH_RADII: [f64; 4] = [2.0, 32.0, 1024.0, 1e6];
/// A rasteriser may take a pixel's centre that is nearer to an edge than this for either side.
const MARGIN: f64 = 0.01;

pub(super) struct WindowModel<'a> {
    pub scene: &'a mut Scene,
    /// The pixels between the bars.
    pub view: Rect,
    /// From the back to the front.
    pub coverages: Vec<PlaneCoverage>,
    /// The indices of those that hide the most.
    occluders: Vec<usize>,
    /// Whether a search has run out of steps without an answer.
    pub has_given_up: bool,
}

/// What changes while something is looked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Travel {
    /// The camera, within these bounds.
    Camera(Rect),
    /// The clock, with the camera at its start. Only what it does on this axis is solved for.
    Clock(usize),
}

/// A pixel of a view, and how clearly it shows what was looked for, from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    pub witness: Witness,
    pub pixel: DVec2,
    pub strength: f32,
}

/// The scene, set to the view that is being tried.
pub(super) struct PixelSampler<'a>(&'a mut Scene);

impl<'a> WindowModel<'a> {
    pub fn new(scene: &'a mut Scene, size: UVec2, shapes: &mut Shapes) -> Self {
        let mut model =
            Self { scene, view: Rect::UNIT, coverages: Vec::new(), occluders: Vec::new(), has_given_up: false };
        model.survey(size, shapes);
        model
    }

    pub fn resize(&mut self, size: UVec2, shapes: &mut Shapes) {
        if size != self.scene.viewport().window {
            self.survey(size, shapes);
        }
    }

    fn survey(&mut self, size: UVec2, shapes: &mut Shapes) {
        self.scene.set_window(size);
        self.at_start();
        let planes = self.scene.survey();
        shapes.add_planes(self.scene, &planes);
        let scene = &*self.scene;
        let square = planes.into_par_iter().filter(|plane| plane.is_regular());
        self.coverages = square.map(|plane| PlaneCoverage::new(scene, plane, shapes)).collect();
        self.coverages.sort_by_key(|coverage| coverage.ranks);
        let mut areas: Vec<_> = self
            .coverages
            .iter()
            .map(PlaneCoverage::hiding_area)
            .zip(0..)
            .filter(|hiding_area| hiding_area.0 > 0.0)
            .collect();
        areas.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.occluders = areas.into_iter().take(MOST_OCCLUDERS).map(|(_, index)| index).collect();
        self.view = self.scene.viewport().content_area();
    }

    /// The view that the scene opens on.
    pub fn start(&self) -> Witness {
        let camera = self.scene.camera_range().clamp(self.scene.start_camera());
        Witness { size: self.scene.viewport().window, camera, time: 0.0 }
    }

    pub fn at_start(&mut self) -> PixelSampler<'_> {
        self.at(self.start())
    }

    pub fn at(&mut self, witness: Witness) -> PixelSampler<'_> {
        PixelSampler::new(self.scene, witness)
    }

    /// A length on `axis`, from pixels to points.
    pub fn points(&self, pixels: f64, axis: usize) -> f64 {
        pixels / self.scene.viewport().scale[axis]
    }

    /// Whether `subject`, a mask and the plane that it moves with, can show through the occluders that are `in_the_way`.
    /// `None` if that could not be settled.
    pub fn can_show(
        &self,
        subject: (&Mask, &PlaneCoverage),
        travel: Travel,
        in_the_way: impl Fn(&PlaneCoverage) -> bool,
    ) -> Option<bool> {
        let masks = masks(&self.coverages, &self.occluders, Some(subject), travel, in_the_way);
        let mut shows = false;
        let has_tried_all = self.cells(travel).iter().try_for_each(|cell| {
            solve(cell, &masks, &mut StepBudget(MAX_STEPS), &mut |_, _| {
                shows = true;
                Break(())
            })
        });
        (shows || has_tried_all.is_continue()).then_some(shows)
    }

    /// As [`Self::can_show`], with the plane's index. Returns the answer that `judge` scores highest.
    pub fn find(
        &mut self,
        subject: Option<(&Mask, usize)>,
        travel: Travel,
        in_the_way: impl Fn(&PlaneCoverage) -> bool,
        judge: impl Fn(&mut PixelSampler<'_>, DVec2) -> f32,
    ) -> Option<Evidence> {
        let cells = self.cells(travel);
        let start = self.start();
        let view = self.view;
        let subject = subject.map(|(mask, carrier)| (mask, &self.coverages[carrier]));
        let masks = masks(&self.coverages, &self.occluders, subject, travel, in_the_way);
        // A try goes through every plane.
        let cost = STEPS_PER_TRY + self.coverages.len();
        let mut best: Option<Evidence> = None;
        let mut try_out = |cell: &Cell, budget: &mut StepBudget| -> ControlFlow<()> {
            let origin = if let Travel::Camera(_) = travel { start.camera } else { DVec2::ZERO };
            let [columns, rows] = [0, 1].map(|axis| candidates(&cell[axis], view.span(axis), origin[axis]));
            for (x, y) in columns.iter().flat_map(|x| rows.iter().map(move |y| (x, y))) {
                let pixel = DVec2::new(x.x, y.x);
                let reached = DVec2::new(x.y, y.y);
                let witness = match travel {
                    Travel::Camera(bounds) => Witness { camera: bounds.clamp(reached), ..start },
                    Travel::Clock(axis) => Witness { time: reached[axis], ..start },
                };
                let strength = judge(&mut PixelSampler::new(self.scene, witness), pixel);
                if strength > best.map_or(0.0, |best| best.strength) {
                    best = Some(Evidence { witness, pixel, strength });
                }
                if strength >= 0.99 {
                    return Break(());
                }
                // Once there is an answer, a better one is not worth as much.
                budget.spend(if best.is_some() { cost * 8 } else { cost })?;
            }
            Continue(())
        };
        let budget = &mut StepBudget(MAX_STEPS);
        let searched = cells.iter().try_for_each(|cell| solve(cell, &masks, budget, &mut try_out));
        self.has_given_up |= searched.is_break() && best.is_none();
        best
    }

    /// The pixels of the view, with more and more of the travel.
    fn cells(&self, travel: Travel) -> Vec<Cell> {
        let start = self.start().camera;
        let view = self.scene.viewport().visible.size().max_element();
        let mut ranges = Vec::from(SEARCH_RADII.map(|views| {
            [0, 1].map(|axis| match travel {
                Travel::Camera(bounds) => {
                    bounds.span(axis).map(|end| (end - start[axis]).clamp(-views * view, views * view))
                }
                Travel::Clock(moving) => [0.0, if axis == moving { views * 10.0 } else { 0.0 }],
            })
        }));
        ranges.dedup();
        let centres = |axis| [self.view.min[axis] + 0.5 - MARGIN, self.view.max[axis] - 0.5 + MARGIN];
        ranges.into_iter().map(|ranges| [0, 1].map(|axis| Polygon::new(centres(axis), ranges[axis]))).collect()
    }
}

/// The masks that a pixel must lie in to show `subject`: that itself, and the see-through parts of what is in the way.
fn masks<'a>(
    coverages: &'a [PlaneCoverage],
    occluders: &[usize],
    subject: Option<(&'a Mask, &PlaneCoverage)>,
    travel: Travel,
    in_the_way: impl Fn(&PlaneCoverage) -> bool,
) -> Vec<MovingMask<'a>> {
    let occluders: Vec<_> =
        occluders.iter().map(|&index| &coverages[index]).filter(|coverage| in_the_way(coverage)).collect();
    let occluders: Vec<_> = occluders.into_par_iter().map(|coverage| (coverage.see_through(), coverage)).collect();
    let moving = |(mask, coverage): (&'a Mask, &PlaneCoverage)| MovingMask { mask, rate: travel.rate(coverage) };
    subject.map(moving).into_iter().chain(occluders.into_iter().map(moving)).collect()
}

impl Travel {
    /// The pixels that a plane moves for each unit of this travel.
    pub fn rate(self, coverage: &PlaneCoverage) -> DVec2 {
        if let Self::Camera(_) = self { coverage.plane.by_camera } else { coverage.plane.by_time }
    }
}

/// Points of `polygon` whose pixel is a pixel's centre and whose travel, from `origin`, is round if it can be.
/// Those deepest in the `view` come first.
fn candidates(polygon: &Polygon, view: Span, origin: f64) -> Vec<DVec2> {
    let middle = polygon.corners().iter().sum::<DVec2>() / polygon.corners().len() as f64;
    let centre = |pixel: f64| pixel.floor() + 0.5;
    let inside = |[low, high]: Span| low + MARGIN / 2.0..=high - MARGIN / 2.0;
    let mut points = Vec::new();
    for travel in std::iter::once(middle).chain(polygon.corners().iter().copied()).map(|point| origin + point.y) {
        for travel in [travel.floor(), travel.ceil(), travel] {
            let slice @ [low, high] = polygon.slice(1, travel - origin);
            let pixels = [(low + high) / 2.0, low + 0.5, high - 0.5].map(centre);
            let count = points.len();
            points.extend(pixels.iter().filter(|pixel| inside(slice).contains(pixel)).map(|&x| DVec2::new(x, travel)));
            if points.len() > count {
                break;
            }
        }
    }
    if points.is_empty() {
        // A slit that is narrower than a pixel shows only while it lies on a pixel's centre.
        let [first, last] = polygon.slice(0, centre(middle.x));
        if first <= last {
            points.push(DVec2::new(centre(middle.x), origin + (first + last) / 2.0));
        }
    }
    let depth = |point: &DVec2| (point.x - view[0]).min(view[1] - point.x).min((view[1] - view[0]) / 4.0);
    points.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    let mut distinct = Vec::new();
    for point in points {
        if !distinct.contains(&point) {
            distinct.push(point);
        }
    }
    distinct
}

impl<'a> PixelSampler<'a> {
    fn new(scene: &'a mut Scene, witness: Witness) -> Self {
        scene.view_mut().camera = witness.camera;
        scene.set_time(witness.time);
        Self(scene)
    }

    /// How much of the background shows at `pixel`. A shader or text counts as hiding it if `trusts_unknown`.
    pub fn background(&mut self, pixel: DVec2, trusts_unknown: bool) -> f32 {
        let hits = self.0.pixel_hits(pixel);
        let alpha = |hit: &PixelHit| hit.color.map_or(f32::from(trusts_unknown), |color| color.w);
        hits.iter().filter(|hit| self.is_normal(hit)).map(|hit| 1.0 - alpha(hit)).product()
    }

    /// How much of the node in `slot` comes through those in front of it at `pixel`, from 0 to 1.
    pub fn clearness(&mut self, pixel: DVec2, slot: Slot) -> f32 {
        let hits = self.0.pixel_hits(pixel);
        let in_front = hits.iter().rev().take_while(|hit| hit.slot != slot).filter(|hit| self.is_normal(hit));
        in_front.map(|hit| 1.0 - hit.color.map_or(0.0, |color| color.w)).product()
    }

    /// Whether no node's box shows at `pixel`.
    pub fn is_empty(&mut self, pixel: DVec2) -> bool {
        self.0.pixel_hits(pixel).is_empty()
    }

    /// The owner of the backmost plane that is opaque at `pixel`.
    pub fn backdrop(&mut self, pixel: DVec2) -> Option<Slot> {
        let is_opaque = |hit: &PixelHit| hit.color.is_some_and(|color| color.w > 0.95);
        self.0.pixel_hits(pixel).into_iter().find(|hit| is_opaque(hit) && self.is_normal(hit)).map(|hit| hit.owner)
    }

    /// How much the plane of `owner` changes the colour of `pixel`, from 0 to 1. It is 0 behind a shader or text.
    pub fn effect(&mut self, pixel: DVec2, owner: Slot) -> f32 {
        let hits = self.0.pixel_hits(pixel);
        if hits.iter().skip_while(|hit| hit.owner != owner).any(|hit| hit.color.is_none()) {
            return 0.0;
        }
        let without = self.0.blended(hits.iter().filter(|hit| hit.owner != owner));
        (self.0.blended(hits.iter()) - without).abs().max_element()
    }

    fn is_normal(&self, hit: &PixelHit) -> bool {
        self.0.node_at(hit.slot).blend() == Blend::Normal
    }
}
