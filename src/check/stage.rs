//! A scene in one window: its strata to reason about, and the scene itself to try the answers on.

use std::ops::ControlFlow::{self, Break, Continue};

use glam::{DVec2, UVec2, Vec4};
use rayon::prelude::*;

use super::{
    mask::{Mask, Span},
    shape::Shapes,
    solver::{Cell, Effort, Moving, Polygon, solve},
    stratum::Stratum,
};
use crate::{
    base::{Blend, Rect},
    check::Witness,
    scene::{Scene, Slot, planes::Dab},
};

/// Only this many strata, the bulkiest, count as hiding anything until an answer is tried.
const MOST_COVERS: usize = 48;
/// What one question may take, and what of that each try on the scene does.
const EFFORT: usize = 400_000;
const TRY: usize = 200;
/// The distances from the start, in views, within which answers are looked for. Near ones are easier to follow.
const REACHES: [f64; 4] = [2.0, 32.0, 1024.0, 1e6];
/// A rasteriser may take a pixel's centre that is nearer to an edge than this for either side.
const MARGIN: f64 = 0.01;

pub(super) struct Stage<'a> {
    pub scene: &'a mut Scene,
    pub view: Rect,
    /// From the back to the front.
    pub strata: Vec<Stratum>,
    /// Those of them that hide the most.
    covers: Vec<usize>,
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

/// A pixel of a view, and how plainly it shows what was looked for, from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub witness: Witness,
    pub pixel: DVec2,
    pub strength: f32,
}

/// The scene, set to the view that is being tried.
pub(super) struct Trial<'a>(&'a mut Scene);

impl<'a> Stage<'a> {
    pub fn new(scene: &'a mut Scene, size: UVec2, shapes: &mut Shapes) -> Self {
        let mut stage = Self { scene, view: Rect::UNIT, strata: Vec::new(), covers: Vec::new(), has_given_up: false };
        stage.survey(size, shapes);
        stage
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
        shapes.learn(self.scene, &planes);
        let (scene, square) = (&*self.scene, planes.into_par_iter().filter(|plane| plane.is_square));
        self.strata = square.map(|plane| Stratum::new(scene, plane, shapes)).collect();
        self.strata.sort_by_key(|stratum| stratum.ranks);
        let mut bulks: Vec<_> = self.strata.iter().map(Stratum::bulk).zip(0..).filter(|bulk| bulk.0 > 0.0).collect();
        bulks.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.covers = bulks.into_iter().take(MOST_COVERS).map(|(_, index)| index).collect();
        self.view = self.scene.viewport().stage();
    }

    /// The view that the scene opens on.
    pub fn start(&self) -> Witness {
        let camera = self.scene.camera_range().clamp(self.scene.settings().camera_start);
        Witness { size: self.scene.viewport().window, camera, time: 0.0 }
    }

    pub fn at_start(&mut self) -> Trial<'_> {
        self.at(self.start())
    }

    pub fn at(&mut self, witness: Witness) -> Trial<'_> {
        Trial::new(self.scene, witness)
    }

    pub fn points(&self, pixels: f64, axis: usize) -> f64 {
        pixels / self.scene.viewport().scale[axis]
    }

    /// Whether `probe`, which moves with `carrier`, can show through the covers that are `in_the_way`.
    /// `None` if that could not be settled.
    pub fn can_show(
        &self,
        probe: (&Mask, &Stratum),
        travel: Travel,
        in_the_way: impl Fn(&Stratum) -> bool,
    ) -> Option<bool> {
        let (masks, mut shows) = (masks(&self.strata, &self.covers, Some(probe), travel, in_the_way), false);
        let has_tried_all = self.cells(travel).iter().try_for_each(|cell| {
            solve(cell, &masks, &mut Effort(EFFORT), &mut |_, _| {
                shows = true;
                Break(())
            })
        });
        (shows || has_tried_all.is_continue()).then_some(shows)
    }

    /// As [`Self::can_show`], with the index of the carrier. The answers are put to `judge`, and its favourite is returned.
    pub fn find(
        &mut self,
        probe: Option<(&Mask, usize)>,
        travel: Travel,
        in_the_way: impl Fn(&Stratum) -> bool,
        judge: impl Fn(&mut Trial<'_>, DVec2) -> f32,
    ) -> Option<Sighting> {
        let (cells, start, view) = (self.cells(travel), self.start(), self.view);
        let probe = probe.map(|(mask, carrier)| (mask, &self.strata[carrier]));
        let masks = masks(&self.strata, &self.covers, probe, travel, in_the_way);
        // A try goes through every plane.
        let (mut best, cost) = (None::<Sighting>, TRY + self.strata.len());
        let mut try_out = |cell: &Cell, effort: &mut Effort| -> ControlFlow<()> {
            let origin = if let Travel::Camera(_) = travel { start.camera } else { DVec2::ZERO };
            let [columns, rows] = [0, 1].map(|axis| candidates(&cell[axis], view.span(axis), origin[axis]));
            for (x, y) in columns.iter().flat_map(|x| rows.iter().map(move |y| (x, y))) {
                let (pixel, reached) = (DVec2::new(x.x, y.x), DVec2::new(x.y, y.y));
                let witness = match travel {
                    Travel::Camera(bounds) => Witness { camera: bounds.clamp(reached), ..start },
                    Travel::Clock(axis) => Witness { time: reached[axis], ..start },
                };
                let strength = judge(&mut Trial::new(self.scene, witness), pixel);
                if strength > best.map_or(0.0, |best| best.strength) {
                    best = Some(Sighting { witness, pixel, strength });
                }
                // Once there is an answer, a better one is not worth as much.
                effort.spend(if strength >= 0.99 { EFFORT } else { cost * if best.is_some() { 8 } else { 1 } })?;
            }
            Continue(())
        };
        let effort = &mut Effort(EFFORT);
        let searched = cells.iter().try_for_each(|cell| solve(cell, &masks, effort, &mut try_out));
        self.has_given_up |= searched.is_break() && best.is_none();
        best
    }

    /// The pixels of the view, with more and more of the travel.
    fn cells(&self, travel: Travel) -> Vec<Cell> {
        let (start, view) = (self.start().camera, self.scene.viewport().visible.size().max_element());
        let mut ranges = Vec::from(REACHES.map(|views| {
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

fn masks<'a>(
    strata: &'a [Stratum],
    covers: &[usize],
    probe: Option<(&'a Mask, &Stratum)>,
    travel: Travel,
    in_the_way: impl Fn(&Stratum) -> bool,
) -> Vec<Moving<'a>> {
    let covers: Vec<_> = covers.iter().map(|&index| &strata[index]).filter(|stratum| in_the_way(stratum)).collect();
    let covers: Vec<_> = covers.into_par_iter().map(|stratum| (stratum.see_through(), stratum)).collect();
    let moving = |(mask, stratum): (&'a Mask, &Stratum)| Moving { mask, rate: travel.rate(stratum) };
    probe.map(moving).into_iter().chain(covers.into_iter().map(moving)).collect()
}

impl Travel {
    pub fn rate(self, stratum: &Stratum) -> DVec2 {
        if let Self::Camera(_) = self { stratum.plane.by_camera } else { stratum.plane.by_time }
    }
}

/// Points of `polygon` whose pixel is a pixel's centre and whose travel, from `origin`, is round if it can be.
/// Those deepest in the `view` come first.
fn candidates(polygon: &Polygon, view: Span, origin: f64) -> Vec<DVec2> {
    let middle = polygon.corners().iter().sum::<DVec2>() / polygon.corners().len() as f64;
    let (centre, inside) =
        (|pixel: f64| pixel.floor() + 0.5, |[low, high]: Span| low + MARGIN / 2.0..=high - MARGIN / 2.0);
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
        points.extend((first <= last).then(|| DVec2::new(centre(middle.x), origin + (first + last) / 2.0)));
    }
    let depth = |point: &DVec2| (point.x - view[0]).min(view[1] - point.x).min((view[1] - view[0]) / 4.0);
    points.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    let mut distinct = Vec::new();
    points.into_iter().for_each(|point| distinct.extend((!distinct.contains(&point)).then_some(point)));
    distinct
}

impl<'a> Trial<'a> {
    fn new(scene: &'a mut Scene, witness: Witness) -> Self {
        scene.view_mut().camera = witness.camera;
        scene.set_time(witness.time);
        Self(scene)
    }

    /// How much of the background shows at `pixel`. A shader or text counts as hiding it if `trusts_unknown`.
    pub fn background(&mut self, pixel: DVec2, trusts_unknown: bool) -> f32 {
        let dabs = self.0.dabs(pixel);
        let alpha = |dab: &Dab| dab.color.map_or(f32::from(trusts_unknown), |color| color.w);
        dabs.iter().filter(|dab| self.is_normal(dab)).map(|dab| 1.0 - alpha(dab)).product()
    }

    /// Whether no node's box shows at `pixel`.
    pub fn is_empty(&mut self, pixel: DVec2) -> bool {
        self.0.dabs(pixel).is_empty()
    }

    /// The owner of the backmost plane that is opaque at `pixel`.
    pub fn backdrop(&mut self, pixel: DVec2) -> Option<Slot> {
        let is_opaque = |dab: &Dab| dab.color.is_some_and(|color| color.w > 0.95);
        self.0.dabs(pixel).into_iter().find(|dab| is_opaque(dab) && self.is_normal(dab)).map(|dab| dab.owner)
    }

    /// How much the plane of `owner` changes the colour of `pixel`, from 0 to 1. It is 0 behind a shader or text.
    pub fn effect(&mut self, pixel: DVec2, owner: Slot) -> f32 {
        let dabs = self.0.dabs(pixel);
        if dabs.iter().skip_while(|dab| dab.owner != owner).any(|dab| dab.color.is_none()) {
            return 0.0;
        }
        let over =
            |behind: Vec4, dab: &Dab| self.0.node_at(dab.slot).blend().draw(dab.color.unwrap_or_default(), behind);
        let background = crate::base::color::premultiply(self.0.settings().background.to_vec4());
        let without = dabs.iter().filter(|dab| dab.owner != owner).fold(background, over);
        (dabs.iter().fold(background, over) - without).abs().max_element()
    }

    fn is_normal(&self, dab: &Dab) -> bool {
        self.0.node_at(dab.slot).blend() == Blend::Normal
    }
}
