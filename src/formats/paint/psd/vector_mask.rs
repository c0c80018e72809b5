//! The outlines that cut out a layer or a shape.

use glam::{UVec2, Vec2};
use image::GrayImage;
use resvg::tiny_skia::{self, FillRule, Path, PathBuilder, Transform};

use super::{
    super::PixelBudget,
    Result,
    reader::{Bounds, Reader},
    sections::Record,
};
use crate::art::painting::Mask;

const RECORD_LENGTH: usize = 26;

pub(super) struct VectorMask {
    canvas: UVec2,
    parts: Vec<(Operation, Path)>,
    is_inverted: bool,
}

/// How a part goes together with those before it.
#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Exclude,
    Unite,
    Subtract,
    Intersect,
}

/// A point that an outline passes through, between its two control points.
type Knot = [Vec2; 3];

impl VectorMask {
    /// `None` if the layer has none that is switched on.
    pub fn of(record: &Record<'_>, canvas: UVec2) -> Option<Self> {
        const INVERTED: u32 = 1;
        const DISABLED: u32 = 4;
        let mut reader = record.blocks.first_of(&[b"vmsk", b"vsms"])?;
        reader.skip(4).ok()?; // The version.
        let flags = reader.u32().ok().filter(|flags| flags & DISABLED == 0)?;
        let parts = read_parts(reader, canvas.as_vec2()).ok()?;
        Some(Self { canvas, parts, is_inverted: flags & INVERTED != 0 })
    }

    /// Around all that it shows on the canvas. `None` if it shows what is outside its outlines.
    pub fn shown_bounds(&self) -> Option<Bounds> {
        Some(self.outline_bounds()).filter(|bounds| self.outside() == 0 && !bounds.is_empty())
    }

    pub fn draw(&self, budget: &PixelBudget) -> Result<Mask> {
        let Bounds { origin, size } = self.outline_bounds();
        budget.spend(size)?;
        let mut values = GrayImage::from_pixel(size.x, size.y, [self.start()].into());
        for (operation, path) in &self.parts {
            let Some(mut part) = tiny_skia::Mask::new(size.x, size.y) else { break };
            part.fill_path(
                path,
                FillRule::EvenOdd,
                true,
                Transform::from_translate(-origin.x as f32, -origin.y as f32),
            );
            for (value, &covered) in values.iter_mut().zip(part.data()) {
                *value = operation.apply(*value, covered);
            }
        }
        if self.is_inverted {
            image::imageops::invert(&mut values);
        }
        Ok(Mask { origin, values: values.into(), outside: self.outside() })
    }

    /// The value before the first part. One that takes away needs something to take from.
    fn start(&self) -> u8 {
        if matches!(self.parts.first(), Some((Operation::Unite | Operation::Exclude, _))) { 0 } else { u8::MAX }
    }

    fn outside(&self) -> u8 {
        let value = self.parts.iter().fold(self.start(), |value, (operation, _)| operation.apply(value, 0));
        if self.is_inverted { u8::MAX - value } else { value }
    }

    /// Cut off at the canvas.
    fn outline_bounds(&self) -> Bounds {
        let rects = || self.parts.iter().map(|(_, path)| path.bounds());
        let start = rects().map(|rect| Vec2::new(rect.left(), rect.top())).reduce(Vec2::min).unwrap_or_default();
        let end = rects().map(|rect| Vec2::new(rect.right(), rect.bottom())).reduce(Vec2::max).unwrap_or_default();
        let [start, end] = [start.floor(), end.ceil()].map(|corner| corner.as_uvec2().min(self.canvas));
        Bounds { origin: start.as_ivec2(), size: end.saturating_sub(start) }
    }
}

impl Operation {
    fn apply(self, before: u8, covered: u8) -> u8 {
        let both = ((u16::from(before) * u16::from(covered) + 127) / 255) as u8;
        match self {
            Self::Exclude => (before - both).saturating_add(covered - both),
            Self::Unite => before.saturating_add(covered - both),
            Self::Subtract => before - both,
            Self::Intersect => both,
        }
    }
}

/// Each outline is a record with its length and operation, and then one for each knot.
fn read_parts(mut reader: Reader<'_>, canvas: Vec2) -> Result<Vec<(Operation, Path)>> {
    const CLOSED_OUTLINE: u16 = 0;
    const OPEN_OUTLINE: u16 = 3;
    let mut parts: Vec<(Operation, PathBuilder)> = Vec::new();
    while let Ok(mut head) = reader.bytes(RECORD_LENGTH).map(Reader) {
        let kind = head.u16()?;
        if !matches!(kind, CLOSED_OUTLINE | OPEN_OUTLINE) {
            continue;
        }
        let knots: Vec<_> = (0..head.u16()?).map(|_| read_knot(&mut reader, canvas)).collect::<Result<_>>()?;
        let operation = match head.i16()? {
            0 => Some(Operation::Exclude),
            1 => Some(Operation::Unite),
            2 => Some(Operation::Subtract),
            3 => Some(Operation::Intersect),
            // It is a hole or an island of the part before.
            _ => None,
        };
        if operation.is_some() || parts.is_empty() {
            parts.push((operation.unwrap_or(Operation::Unite), PathBuilder::new()));
        }
        let (_, builder) = parts.last_mut().expect("there is one by now");
        add_outline(builder, &knots, kind == CLOSED_OUTLINE);
    }
    Ok(parts.into_iter().filter_map(|(operation, builder)| Some((operation, builder.finish()?))).collect())
}

/// Its numbers are fractions of the canvas, with 24 bits after the point.
fn read_knot(reader: &mut Reader<'_>, canvas: Vec2) -> Result<Knot> {
    reader.skip(2)?; // Whether the control points are linked.
    let mut knot = Knot::default();
    for point in &mut knot {
        let y = reader.i32()? as f32;
        *point = Vec2::new(reader.i32()? as f32, y) / (1 << 24) as f32 * canvas;
    }
    Ok(knot)
}

fn add_outline(builder: &mut PathBuilder, knots: &[Knot], is_closed: bool) {
    let Some(first) = knots.first() else { return };
    builder.move_to(first[1].x, first[1].y);
    let next_knots = knots[1..].iter().chain(is_closed.then_some(first));
    for ([_, _, leaving], [arriving, point, _]) in knots.iter().zip(next_knots) {
        builder.cubic_to(leaving.x, leaving.y, arriving.x, arriving.y, point.x, point.y);
    }
    builder.close();
}
