//! Finds the pixels and cameras at which several moving masks all have a point.
//!
//! A mask moves linearly, so on each axis the pairs (pixel, camera) that fall in one of its spans form a strip,
//! and those that fall in one span of each mask form a convex polygon. The search takes the masks one by one,
//! always the one that leaves the fewest choices. No camera is sampled, so no slit is too narrow to be found.

use std::ops::ControlFlow::{self, Break, Continue};

use glam::DVec2;

use super::mask::{Mask, Span};

/// Choices are counted no further than this.
const MANY: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct MovingMask<'a> {
    pub mask: &'a Mask,
    /// Pixels for each unit of travel.
    pub rate: DVec2,
}

/// A convex set of points (pixel, travel) on one axis. It is a line if there is no room to travel.
#[derive(Clone)]
pub(super) struct Polygon(Vec<DVec2>);

/// One for X and one for Y.
pub(super) type Cell = [Polygon; 2];

/// The steps that a search may still take. Some questions have no answer short of trying every pair of pixels.
pub(super) struct StepBudget(pub usize);

impl StepBudget {
    pub fn spend(&mut self, steps: usize) -> ControlFlow<()> {
        self.0 = self.0.saturating_sub(steps);
        if self.0 == 0 { Break(()) } else { Continue(()) }
    }
}

/// Calls `found` for the parts of `cell` that lie in all `masks`. It continues only if it has gone through them all.
pub(super) fn solve(
    cell: &Cell,
    masks: &[MovingMask<'_>],
    budget: &mut StepBudget,
    found: &mut dyn FnMut(&Cell, &mut StepBudget) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut next = 0;
    let mut fewest = MANY;
    for (index, moving) in masks.iter().enumerate() {
        let choices = moving.choices(cell, fewest, budget)?;
        if choices == 0 {
            return Continue(());
        }
        if choices < fewest {
            next = index;
            fewest = choices;
        }
    }
    let Some(&MovingMask { mask, rate }) = masks.get(next) else { return found(cell, budget) };
    let rest = [&masks[..next], &masks[next + 1..]].concat();
    'bands: for (rows, spans) in mask.bands(cell[1].mask_span(rate.y)) {
        budget.spend(4)?;
        let mut part = [cell[0].clone(), cell[1].clip(rate.y, rows)];
        for moving in &rest {
            if moving.choices(&part, 1, budget)? == 0 {
                continue 'bands;
            }
        }
        for span in mask.spans(spans, cell[0].mask_span(rate.x)) {
            budget.spend(4)?;
            part[0] = cell[0].clip(rate.x, span);
            solve(&part, &rest, budget, found)?;
        }
    }
    Continue(())
}

impl MovingMask<'_> {
    /// How many of its rectangles reach into `cell`, up to `most`.
    fn choices(&self, cell: &Cell, most: usize, budget: &mut StepBudget) -> ControlFlow<(), usize> {
        let columns = cell[0].mask_span(self.rate.x);
        let mut count = 0;
        for (_, spans) in self.mask.bands(cell[1].mask_span(self.rate.y)) {
            budget.spend(1)?;
            count += self.mask.spans(spans, columns).take(most - count).count();
            if count == most {
                break;
            }
        }
        Continue(count)
    }
}

impl Polygon {
    pub fn new([left, right]: Span, [first, last]: Span) -> Self {
        Self([(left, first), (right, first), (right, last), (left, last)].map(DVec2::from).to_vec())
    }

    pub fn corners(&self) -> &[DVec2] {
        &self.0
    }

    /// Where it has `value` on `axis`, what it spans on the other one.
    pub fn slice(&self, axis: usize, value: f64) -> Span {
        let line = self.cut(|point| point[axis] - value + 1e-9).cut(|point| value + 1e-9 - point[axis]);
        line.range(|point| point[1 - axis])
    }

    /// The places in a mask of this `rate` that it takes in.
    pub fn mask_span(&self, rate: f64) -> Span {
        self.range(|point| point.x - rate * point.y)
    }

    fn clip(&self, rate: f64, [low, high]: Span) -> Self {
        self.cut(|point| point.x - rate * point.y - low).cut(|point| high - point.x + rate * point.y)
    }

    fn range(&self, measure: impl Fn(DVec2) -> f64) -> Span {
        let values = self.0.iter().map(|&point| measure(point));
        values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
    }

    /// The part in which the linear `height` is not negative.
    fn cut(&self, height: impl Fn(DVec2) -> f64) -> Self {
        let mut kept = Vec::with_capacity(self.0.len() + 1);
        for (&from, &to) in self.0.iter().zip(self.0.iter().cycle().skip(1)) {
            let here = height(from);
            let there = height(to);
            if here >= 0.0 {
                kept.push(from);
            }
            if here * there < 0.0 {
                kept.push(from.lerp(to, here / (here - there)));
            }
        }
        Self(kept)
    }
}
